//! A learner's progress as JSON: by itself in the browser's storage, and with more detail in saved work.

use super::drafts::Draft;
use super::{LessonProgress, Part};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::File;
use crate::value::text::hash;
use crate::value::{Text, Value, json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// Parts are given by their index in `ids`. Earlier releases wrote no `ids`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Progress {
    version: u32,
    part: usize,
    parts: usize,
    done: Vec<usize>,
    ids: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Text>,
    solved: usize,
    /// A question that has not been answered has -1.
    answers: Vec<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drafts: Vec<StoredDraft>,
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    part: usize,
    name: Text,
    text: Text,
}

fn to_value(stored: &impl Serialize) -> Value {
    serde_json::to_string(stored).and_then(|text| json::parse(&text)).unwrap_or_default()
}

fn from_value<Stored: DeserializeOwned>(value: &Value) -> serde_json::Result<Stored> {
    serde_json::from_str(&json::compact(value))
}

impl Progress {
    /// Where a part is now, in a lesson that may have changed since.
    fn locate(&self, index: usize, ids: &[String]) -> Option<usize> {
        if self.ids.is_empty() {
            return (index < ids.len()).then_some(index);
        }
        let id = self.ids.get(index)?;
        let earlier_twins = self.ids[..index].iter().filter(|each| *each == id).count();
        (0..ids.len()).filter(|at| ids[*at] == *id).nth(earlier_twins)
    }

    /// The same, or else whichever part has taken its place.
    fn nearest(&self, index: usize, ids: &[String]) -> usize {
        self.locate(index, ids).unwrap_or(index.min(ids.len() - 1))
    }
}

impl LessonProgress {
    /// A part is known by its title. In the course, whose titles differ by language, it is known by its checks.
    fn part_ids(&self) -> Vec<String> {
        let id = |part: &Part| {
            let checks = part.tasks.iter().flat_map(|task| &task.check).map(|check| check.command.as_str());
            let marks = if self.source.is_some() { vec![part.title.as_str()] } else { checks.collect() };
            format!("{:08x}", hash(&marks) as u32)
        };
        self.lesson.parts.iter().map(id).collect()
    }

    /// What is remembered of a lesson apart from any work.
    pub fn progress(&self) -> Value {
        let parts = self.lesson.parts.len();
        to_value(&Progress { version: VERSION, part: self.part, parts, done: self.done.clone(), ids: self.part_ids() })
    }

    /// Takes up remembered progress, as far as it fits a lesson that may have changed since.
    pub fn recall(&mut self, progress: &Value) {
        let (progress, ids) = (from_value::<Progress>(progress).unwrap_or_default(), self.part_ids());
        self.part = progress.nearest(progress.part, &ids);
        let done: Vec<usize> = progress.done.iter().filter_map(|part| progress.locate(*part, &ids)).collect();
        self.done = (0..ids.len()).filter(|part| done.contains(part)).collect();
        self.begin_part();
    }

    pub fn to_value(&self) -> Value {
        let stored = |Draft { part, file }: &Draft| StoredDraft {
            part: *part,
            name: file.name.clone(),
            text: file.text.clone(),
        };
        let place = to_value(&Place {
            id: self.source.is_none().then(|| self.id.clone()),
            source: self.source.clone(),
            solved: self.solved,
            answers: self.answers.iter().map(|answer| answer.map_or(-1, |choice| choice as i64)).collect(),
            drafts: self.drafts.iter().map(stored).collect(),
        });
        Value::from_entries([self.progress().entries(), place.entries()].concat())
    }

    /// `course_text` is the Markdown of the lesson that `saved` names, if it names one of the course.
    pub fn from_value(saved: &Value, course_text: &str) -> Result<LessonProgress, Phrase> {
        let (progress, place) = from_value::<Progress>(saved)
            .and_then(|progress| Ok((progress, from_value::<Place>(saved)?)))
            .map_err(|error| say!("It is damaged or cut short: {error}.", error = error.to_string()))?;
        let source = place.source.as_deref().unwrap_or(course_text);
        let mut study = LessonProgress::new(place.id.as_deref().unwrap_or_default(), source)?;
        study.recall(saved);
        study.solved = place.solved.min(study.answers.len());
        for (answer, choice) in study.answers.iter_mut().zip(place.answers) {
            *answer = usize::try_from(choice).ok();
        }
        let ids = study.part_ids();
        let draft =
            |StoredDraft { part, name, text }| Draft { part: progress.nearest(part, &ids), file: File { name, text } };
        study.drafts = place.drafts.into_iter().map(draft).collect();
        Ok(study)
    }
}
