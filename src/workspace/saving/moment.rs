//! A session at one time, as far as the journal needs it.

use crate::runtime::Rules;
use crate::shell::log::{FileChange, LogEntry};
use crate::shell::{File, Session};
use crate::sim::{Fingerprint, RunLimit};
use crate::value::Value;
use std::rc::Rc;

/// What an action starts from, or leaves behind.
#[derive(Clone)]
pub struct Moment {
    pub position: usize,
    pub(super) fingerprint: Fingerprint,
    pub(super) rules: Rules,
    pub(super) is_settled: bool,
    pub(super) files: Vec<File>,
    pub(super) settings: Value,
}

impl Moment {
    pub fn of(Session { sim, desk }: &Session) -> Moment {
        Moment {
            position: sim.position(),
            fingerprint: sim.fingerprint(),
            rules: sim.world().rules(),
            is_settled: sim.world().next_time(RunLimit::SETTLED).is_none(),
            files: desk.files.clone(),
            settings: desk.settings(),
        }
    }

    /// Whether nothing has happened since `earlier` but so many steps.
    pub(super) fn is_steps_after(&self, steps: usize, earlier: &Moment) -> bool {
        let is_same = |(a, b): (&File, &File)| a.name == b.name && (Rc::ptr_eq(&a.text, &b.text) || a.text == b.text);
        self.position == earlier.position + steps
            && self.files.len() == earlier.files.len()
            && self.files.iter().zip(&earlier.files).all(is_same)
            && self.settings == earlier.settings
    }

    /// The way here from `earlier`.
    pub(super) fn since(&self, earlier: &Moment) -> LogEntry {
        LogEntry {
            at: Some(self.position),
            is_settled: self.is_settled && self.position > earlier.position,
            files: FileChange::between(&earlier.files, &self.files),
            settings: if self.settings == earlier.settings { Value::Null } else { self.settings.clone() },
            ..LogEntry::default()
        }
    }
}
