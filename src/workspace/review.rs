//! What applying a file would do, and what is wrong with it, found by applying it to a copy of the cluster.

mod effects;
mod script;
mod setback;

pub(crate) use script::is_stale;

use crate::apiserver::{ApiError, ApiServer, Strictness};
use crate::kubectl::advice::reconsider;
use crate::kubectl::inert;
use crate::kubectl::manifests::{self, Manifest, Rejection, is_simulated};
use crate::kubectl::{Applied, apply_manifest};
use crate::phrase::Phrase;
use crate::runtime::ImageBehaviour;
use crate::say;
use crate::shell::File;
use crate::sim::World;
use crate::value::yaml::{self, Note};

/// Past this many errors and warnings, repeated keys are not looked for: each may start a search for a repair.
const MOST_SEARCHES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Error,
    Warning,
    NotSimulated,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub level: Level,
    pub note: Note,
    /// What kubectl or the API server would say.
    pub message: String,
}

#[derive(Default, PartialEq)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// What would happen to each object that would change.
    pub effects: Vec<Phrase>,
    pub changes_anything: bool,
    pub object_count: usize,
    /// Why applying it is no way forward.
    pub(crate) setback: Option<Phrase>,
}

impl Review {
    pub fn first_error(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.level == Level::Error)
    }

    fn add(&mut self, level: Level, note: Note, message: &str) {
        self.findings.push(Finding { level, note, message: message.chars().take(400).collect() });
    }

    fn warn(&mut self, note: Note) {
        if self.findings.iter().all(|finding| finding.note != note) {
            self.add(Level::Warning, note, "");
        }
    }

    fn add_refusal(&mut self, api: &ApiServer, file: &File, Refusal { mut notes, error }: Refusal) {
        if self.first_error().is_none() {
            notes = reconsider(api, &file.text, notes);
        }
        let is_one_for_each = error.as_ref().is_some_and(|error| error.causes.len() == notes.len() || notes.len() > 1);
        for (index, note) in notes.into_iter().enumerate() {
            let message = error.as_ref().map_or("", |error| {
                error.causes.get(index).filter(|_| is_one_for_each).map_or(&error.message, |cause| &cause.message)
            });
            self.add(Level::Error, note, message);
        }
    }
}

struct Refusal {
    notes: Vec<Note>,
    /// None if kubectl would not even ask the server.
    error: Option<ApiError>,
}

fn try_to_apply(api: &mut ApiServer, manifest: &Manifest) -> Result<Applied, Refusal> {
    if manifest.key.name.is_empty() {
        return Err(Refusal { notes: vec![manifest.source().nameless()], error: None });
    }
    apply_manifest(api, manifest, Strictness::Strict).map_err(|error| {
        let mut notes = manifest.cures(&error);
        if notes.is_empty() {
            notes.push(manifest.source().note("", say!("The API server would refuse this.")));
        }
        Refusal { notes, error: Some(error) }
    })
}

pub fn review(world: &World, file: &File, namespace: &str) -> Review {
    if file.is_script() {
        return script::review(world, file);
    }
    let (mut review, mut api) = (Review::default(), world.api.clone());
    for read in manifests::read(world, file, namespace) {
        review.object_count += 1;
        let manifest = match read {
            Ok(manifest) => manifest,
            Err(Rejection { message, note }) => {
                review.add(Level::Error, note, &message);
                continue;
            }
        };
        match try_to_apply(&mut api, &manifest) {
            Ok(applied) => {
                review.effects.extend(effects::of(&applied));
                review.setback = review.setback.or_else(|| setback::of(world, &applied));
            }
            Err(refusal) => review.add_refusal(&api, file, refusal),
        }
        if review.findings.iter().filter(|finding| finding.level != Level::NotSimulated).count() < MOST_SEARCHES {
            manifest.repeated_keys(&api).into_iter().for_each(|note| review.warn(note));
        }
        if review.findings.len() < 200 && review.object_count < 100 {
            mark_limits(world, &manifest, &mut review);
        }
    }
    yaml::suspects(&file.text).into_iter().for_each(|note| review.warn(note));
    review.changes_anything = !review.effects.is_empty() && review.first_error().is_none();
    review
}

fn mark_limits(world: &World, manifest: &Manifest, review: &mut Review) {
    let kind = manifest.key.kind;
    if !is_simulated(kind) {
        return review.add(
            Level::NotSimulated,
            manifest.source().note("kind", say!("Not simulated: {kind} is stored, but has no effect here.", kind)),
            "",
        );
    }
    let lines: Vec<&str> = yaml::lines(&manifest.file.text).collect();
    for mark in manifest.document.marks().iter().filter(|mark| mark.path.starts_with("spec.")) {
        let name = mark.path.rsplit('.').next().unwrap_or_default();
        let is_on_line = |image: &str| {
            lines.get(mark.line - 1).is_some_and(|line| line.split([' ', '"', '\'']).any(|word| word == image))
        };
        let odd_image = world.environment.images.iter().find(|(image, _)| name == "image" && is_on_line(image));
        if inert::has_no_effect(&mark.path) {
            review.add(Level::NotSimulated, Note::new(mark.line, inert::remark(name)), "");
        } else if let Some((image, behaviour)) = odd_image {
            review.add(
                Level::Warning,
                Note::new(mark.line, say!("{image} {does} in this cluster.", image, does = describe(*behaviour))),
                "",
            );
        }
    }
}

pub fn describe(behaviour: ImageBehaviour) -> Phrase {
    match behaviour {
        ImageBehaviour::Ok => say!("always works"),
        ImageBehaviour::Missing => say!("is missing"),
        ImageBehaviour::Unready => say!("never turns ready"),
        ImageBehaviour::Crash => say!("crashes"),
        ImageBehaviour::Forever => say!("never exits"),
        ImageBehaviour::Oom => say!("runs out of memory"),
    }
}
