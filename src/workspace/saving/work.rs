//! The JSON of saved work, exported files and links. `docs/sharing.md` describes it.

use super::{VERSION, version_1};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;
use crate::shell::File;
use crate::shell::log::{FileChange, LogEntry, as_json};
use crate::value::{Text, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub(super) const MARK: &str = "work";
/// A larger file that a command made is not saved, but made again.
const LARGEST_COPIED_FILE: usize = 64 * 1024;

/// The entries of the log are read one by one, so that a damaged one can be named.
#[derive(Serialize, Deserialize)]
pub(super) struct Work<Entry> {
    pub kubestep: Text,
    pub version: i64,
    /// Version 1 has none, and was made under the first.
    pub rules: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Text>,
    #[serde(default, with = "as_json", skip_serializing_if = "Value::is_null")]
    pub lesson: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Text>,
    pub steps: Option<Text>,
    pub log: Vec<Entry>,
    /// The files at the end, so that none depends on how a replay goes. One has no text if the log wrote it last.
    #[serde(default)]
    pub files: Vec<FileChange>,
}

/// What every version has in common.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Label {
    #[serde(with = "as_json")]
    kubestep: Value,
    #[serde(with = "as_json")]
    version: Value,
}

/// An entry of the log, with how far it is from the end of the one before.
pub(super) struct Stage {
    pub steps: i64,
    pub entry: LogEntry,
}

fn label(text: &str) -> serde_json::Result<Label> {
    let whole: &RawValue = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    Ok(serde_json::from_str(whole.get()).unwrap_or_default())
}

pub(super) fn is_work(text: &str) -> bool {
    label(text).is_ok_and(|label| label.kubestep.str() == MARK)
}

fn damaged(error: serde_json::Error) -> Phrase {
    say!("It is damaged or cut short: {error}.", error = error.to_string())
}

fn entries<Entry: DeserializeOwned>(log: &[&RawValue]) -> Result<Vec<Entry>, Phrase> {
    let read = |(index, entry): (usize, &&RawValue)| {
        serde_json::from_str(entry.get()).map_err(|_| say!("Entry {number} of its log is damaged.", number = index + 1))
    };
    log.iter().enumerate().map(read).collect()
}

pub(super) fn stages(log: Vec<LogEntry>) -> Vec<Stage> {
    let mut reached = 0;
    let stage = |entry: LogEntry| {
        let start = entry.at.unwrap_or(reached);
        let steps = (start as i64).saturating_sub(reached as i64);
        reached = entry.to.unwrap_or(start);
        Stage { steps, entry }
    };
    log.into_iter().map(stage).collect()
}

pub(super) fn last_written<'a>(name: &Text, log: impl DoubleEndedIterator<Item = &'a LogEntry>) -> Option<&'a Text> {
    log.flat_map(|entry| &entry.files).rfind(|change| change.name == *name)?.text.as_ref()
}

/// The list for [`Work::files`].
pub(super) fn last_files(files: &[File], log: &[LogEntry]) -> Vec<FileChange> {
    let listed = |File { name, text }: &File| match last_written(name, log.iter()) {
        Some(written) if written == text => Some(FileChange { name: name.clone(), text: None }),
        _ => (text.len() <= LARGEST_COPIED_FILE).then(|| FileChange { name: name.clone(), text: Some(text.clone()) }),
    };
    files.iter().filter_map(listed).collect()
}

impl<Entry> Work<Entry> {
    pub fn with_log<Other>(self, log: Vec<Other>) -> Work<Other> {
        let Work { kubestep, version, rules, example, lesson, file, steps, files, .. } = self;
        Work { kubestep, version, rules, example, lesson, file, steps, log, files }
    }
}

impl Work<Stage> {
    pub fn read(text: &str) -> Result<Work<Stage>, Phrase> {
        let label = label(text).map_err(damaged)?;
        match label.version.int().filter(|_| label.kubestep.str() == MARK) {
            Some(1..=VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(say!("It is from a newer kubestep (format {version}). Reload to get the latest.", version));
            }
            _ => return Err(say!("It is not kubestep's saved work.")),
        }
        let work: Work<&RawValue> = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        let log = if work.version == 1 { version_1::stages(entries(&work.log)?) } else { stages(entries(&work.log)?) };
        Ok(work.with_log(log))
    }

    pub fn rules(&self) -> Result<Rules, Phrase> {
        let Some(number) = self.rules else { return Ok(Rules::AssumedImages) };
        Rules::try_from(number).map_err(|_| {
            say!("It is from a newer kubestep (rules {number}). Reload to get the latest.", number = i64::from(number))
        })
    }

    pub fn last_files(&self) -> Vec<File> {
        let file = |FileChange { name, text }: &FileChange| {
            let text = text.as_ref().or_else(|| last_written(name, self.log.iter().map(|stage| &stage.entry)))?;
            Some(File { name: name.clone(), text: text.clone() })
        };
        self.files.iter().filter_map(file).collect()
    }
}
