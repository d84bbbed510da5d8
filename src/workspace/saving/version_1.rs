//! The log of version 1, which counts steps from the last command and has no fingerprints.

use super::work::Stage;
use crate::shell::log::{Action, FileChange, LogEntry, as_json};
use crate::shell::version_1::line_of_version_1;
use crate::value::{Text, Value};
use serde::Deserialize;

/// It had one waiting line at most, which is job 0. Its other lines run beside that.
const SIDE_JOB: usize = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Entry {
    steps: i32,
    settled: bool,
    files: Vec<FileChange>,
    #[serde(with = "as_json")]
    shell: Value,
    run: Option<Text>,
    limit: Option<usize>,
    start: Option<Text>,
    wait: Option<usize>,
    save: bool,
    stop: bool,
    hand_over: bool,
}

impl Entry {
    fn action(&self) -> Option<Action> {
        let as_then = |line: &Text| Text::from(line_of_version_1(line));
        (self.run.as_ref().map(as_then).map(|line| Action::Run { line, limit: self.limit }))
            .or(self.start.as_ref().map(as_then).map(Action::Start))
            .or(self.wait.map(Action::Wait))
            .or(self.save.then_some(Action::Save))
            .or(self.stop.then_some(Action::Stop))
            .or(self.hand_over.then_some(Action::HandOver))
    }
}

pub(super) fn stages(log: Vec<Entry>) -> Vec<Stage> {
    let mut stages = Vec::new();
    for old in log {
        let (action, is_run) = (old.action(), old.run.is_some());
        let job = if is_run { SIDE_JOB } else { 0 };
        let entry = LogEntry {
            is_settled: old.settled,
            files: old.files,
            settings: old.shell,
            job,
            action,
            ..LogEntry::default()
        };
        stages.push(Stage { steps: old.steps.into(), entry });
        // The waiting line looked at the cluster after each other line, without an entry.
        if is_run {
            stages.push(Stage { steps: 0, entry: LogEntry { action: Some(Action::Wait(0)), ..LogEntry::default() } });
        }
    }
    stages
}
