//! What applying a file would do, and what is wrong with it, found by applying it to a copy of the cluster.

use crate::api::LAST_APPLIED;
use crate::apiserver::Strictness;
use crate::kubectl::manifests::{self, Manifest, Rejection, is_simulated};
use crate::kubectl::{Applied, apply_manifest};
use crate::phrase::Phrase;
use crate::runtime::ImageBehaviour;
use crate::shell::File;
use crate::sim::World;
use crate::value::diff;
use crate::value::yaml::{self, Note};
use crate::{operator, say};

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
}

/// Valid fields that have no effect here, by the end of their path.
const NOT_SIMULATED: &str = "livenessProbe postStart securityContext ].command ].args workingDir resources.limits resizePolicy \
    restartPolicyRules readinessGates runtimeClassName priorityClassName preemptionPolicy dnsPolicy dnsConfig hostAliases hostNetwork \
    hostPID hostIPC hostUsers shareProcessNamespace imagePullSecrets resourceClaims template.spec.activeDeadlineSeconds \
    podFailurePolicy successPolicy backoffLimitPerIndex maxFailedIndexes managedBy timeZone .policies selectPolicy tolerance \
    x-kubernetes-validations scopes scopeSelector sessionAffinity externalTrafficPolicy internalTrafficPolicy loadBalancerIP volumeBindingMode dataSource";

impl Review {
    pub fn first_error(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.level == Level::Error)
    }

    fn add(&mut self, level: Level, note: Note, message: &str) {
        self.findings.push(Finding { level, note, message: message.chars().take(400).collect() });
    }
}

pub fn review(world: &World, file: &File, namespace: &str) -> Review {
    if file.is_script() {
        return review_script(file);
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
        if manifest.key.name.is_empty() {
            review.add(Level::Error, manifest.source().note("metadata", say!("Add a `name` under `metadata`.")), "");
            continue;
        }
        match apply_manifest(&mut api, &manifest, Strictness::Strict) {
            Ok(applied) => review.effects.extend(effect(&applied)),
            Err(error) => {
                let cures = manifest.cures(&error);
                if cures.is_empty() {
                    review.add(
                        Level::Error,
                        manifest.source().note("", say!("The API server would refuse this.")),
                        &error.message,
                    );
                }
                for (index, note) in cures.into_iter().enumerate() {
                    review.add(
                        Level::Error,
                        note,
                        error.causes.get(index).map_or(&error.message, |cause| &cause.message),
                    );
                }
            }
        }
        if review.findings.len() < 200 && review.object_count < 100 {
            mark_limits(world, &manifest, &mut review);
        }
    }
    for note in yaml::suspects(&file.text) {
        if review.findings.iter().all(|finding| finding.note != note) {
            review.add(Level::Warning, note, "");
        }
    }
    review.changes_anything = !review.effects.is_empty() && review.first_error().is_none();
    review
}

fn review_script(file: &File) -> Review {
    let mut review = Review { object_count: 1, ..Review::default() };
    match operator::is_loaded().then(|| operator::settings(&file.text)) {
        Some(Err(fault)) => {
            review.add(Level::Error, Note::new(fault.line, say!("{message}", message = fault.message)), "")
        }
        Some(Ok(settings)) => review
            .effects
            .push(say!("Starts this reconciler for {kind}, or starts it again.", kind = settings.str_at("reconciles"))),
        None => review.effects.push(say!("Loading the interpreter…")),
    }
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
    let lines: Vec<&str> = manifest.file.text.lines().collect();
    for mark in manifest.document.marks().iter().filter(|mark| mark.path.starts_with("spec.")) {
        let name = mark.path.rsplit('.').next().unwrap_or_default();
        let is_on_line = |image: &str| {
            lines.get(mark.line - 1).is_some_and(|line| line.split([' ', '"', '\'']).any(|word| word == image))
        };
        let odd_image = world.environment.images.iter().find(|(image, _)| name == "image" && is_on_line(image));
        if NOT_SIMULATED.split(' ').any(|end| mark.path.ends_with(end)) {
            review.add(
                Level::NotSimulated,
                Note::new(mark.line, say!("Not simulated: {name} is valid, but has no effect here.", name)),
                "",
            );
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
        ImageBehaviour::Ok => say!("runs"),
        ImageBehaviour::Missing => say!("is missing"),
        ImageBehaviour::Unready => say!("never turns ready"),
        ImageBehaviour::Crash => say!("crashes"),
        ImageBehaviour::Forever => say!("never exits"),
    }
}

fn effect(Applied { before, after, .. }: &Applied) -> Option<Phrase> {
    let (kind, name) = (after.kind(), after.name());
    let Some(before) = before else { return Some(say!("Creates {kind} {name}.", kind, name)) };
    let short = |path: &str| path.rsplit("].").next().unwrap_or(path).trim_start_matches("spec.").to_string();
    let scaling = (before.replicas() != after.replicas())
        .then(|| say!("Scales {name} from {from} to {to}.", name, from = before.replicas(), to = after.replicas()));
    let Some(change) = diff::fields(before.template(), after.template()).into_iter().next() else {
        let is_news = |change: &diff::FieldChange| {
            !["resourceVersion", "generation", LAST_APPLIED].iter().any(|end| change.path.ends_with(end))
        };
        let other = diff::fields(before, after).into_iter().find(is_news);
        return scaling.or(other
            .map(|change| say!("Changes {field} of {name}. No pod is replaced.", field = short(&change.path), name)));
    };
    let (field, from, to) = (short(&change.path), change.before.to_string(), change.after.to_string());
    let cause = match (change.before.is_null(), change.after.is_null()) {
        (true, _) => say!("{field} is new", field),
        (_, true) => say!("{field} is gone", field),
        _ => say!("{field} changes from {from} to {to}", field, from, to),
    };
    let rollout = match kind {
        _ if after.bool_at("spec.paused") => {
            say!("Starts a rollout of {name} once it is resumed: {cause}.", name, cause)
        }
        _ if kind.rollout().is_some() => {
            say!("Starts a rollout of {name}: {cause}.", name, cause)
        }
        _ => say!("Changes only the later pods of {name}: {cause}.", name, cause),
    };
    Some(scaling.map_or(rollout.clone(), |scaling| say!("{first} {second}", first = scaling, second = rollout)))
}
