//! What was done to a session, as saved work and transcripts hold it. `docs/sharing.md` describes the keys.

use crate::command::{File, ShellState};
use crate::sim::Fingerprint;
use crate::value::{Text, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// A command line, to its end or until it was stopped after `limit` steps.
    Run {
        line: Text,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        limit: Option<usize>,
    },
    /// A line that still waits while other things are done. The next three concern it.
    Start(Text),
    /// It takes this many steps. With none, it only looks at the cluster.
    Wait(usize),
    Save,
    Stop,
    /// The set-up ends here, and with it any line that still waits.
    HandOver,
}

impl Action {
    pub(crate) fn line(&self) -> Option<&Text> {
        match self {
            Action::Run { line, .. } | Action::Start(line) => Some(line),
            _ => None,
        }
    }
}

/// Where to go, what to change, and then what to do.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LogEntry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// The steps up to `at` ended in a settled cluster. Under other rules, that may take more of them.
    #[serde(rename = "settled", skip_serializing_if = "is_default")]
    pub is_settled: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileChange>,
    #[serde(rename = "shell", with = "as_json", skip_serializing_if = "Value::is_null")]
    pub settings: Value,
    /// The number of the waiting line that the action concerns.
    #[serde(skip_serializing_if = "is_default")]
    pub job: usize,
    #[serde(rename = "do", skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// It had to do without a [`Download`](super::Download).
    #[serde(rename = "offline", skip_serializing_if = "is_default")]
    pub is_offline: bool,
    /// How often the cluster then goes one position on, and the action is done again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: usize,
    /// The position at which it ends, if that is not `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<usize>,
    /// The cluster's fingerprint at its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Fingerprint>,
}

impl LogEntry {
    /// Makes its changes to the files and the shell's settings.
    pub fn arrange(&self, desk: &mut ShellState) {
        for FileChange { name, text } in &self.files {
            match text {
                Some(text) => desk.write(name, text),
                None => _ = desk.remove(name),
            }
        }
        if !self.settings.is_null() {
            desk.restore_settings(&self.settings);
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileChange {
    pub name: Text,
    /// Without a text, the file is removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Text>,
}

impl FileChange {
    pub fn writing(file: &File) -> FileChange {
        FileChange { name: file.name.clone(), text: Some(file.text.clone()) }
    }

    /// The changes that make `later` of `earlier`, in the same order. A new file comes last, so one that has moved is
    /// removed and written again.
    pub fn between(earlier: &[File], later: &[File]) -> Vec<FileChange> {
        let (mut changes, mut rest) = (Vec::new(), later.iter().peekable());
        for old in earlier {
            match rest.next_if(|new| new.name == old.name) {
                Some(new) if new == old => {}
                Some(new) => changes.push(FileChange::writing(new)),
                None => changes.push(FileChange { name: old.name.clone(), text: None }),
            }
        }
        changes.extend(rest.map(FileChange::writing));
        changes
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A [`Value`] as a field of a serde type.
pub(crate) mod as_json {
    use crate::value::{Value, json};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
    use serde_json::value::RawValue;

    pub fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(json::compact(value)).map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        json::parse(<&RawValue>::deserialize(deserializer)?.get()).map_err(de::Error::custom)
    }
}
