//! Work as text. It holds what was done, not the cluster: doing the same again gives the same cluster.
//!
//! Saved work, exported files and links all hold this JSON. `docs/sharing.md` describes it.

mod file_kind;
mod journal;
mod moment;
mod replay;
mod secrets;
mod transcript;
mod version_1;
mod work;

pub use crate::shell::log::Action;
pub use file_kind::{FileKind, identify};
pub use journal::Journal;
pub use moment::Moment;
pub use replay::Replay;
pub use secrets::holds_secret;
pub use transcript::transcript;

use super::Playground;
use crate::shell::log::LogEntry;
use crate::sim::Weight;
use work::Work;

pub const VERSION: i64 = 2;
/// The names of the weights that Step can stop at, lightest first.
const FOLDS: [&str; 3] = ["all", "writes", "key"];

pub fn fold_named(name: &str) -> Option<Weight> {
    let index = FOLDS.iter().position(|each| *each == name)?;
    Some([Weight::Quiet, Weight::Bookkeeping, Weight::Key][index])
}

pub fn encode(playground: &Playground) -> String {
    serde_json::to_string(&work_of(playground)).expect("work has only text as keys")
}

fn work_of(playground: &Playground) -> Work<LogEntry> {
    let Playground { journal, session, .. } = playground;
    let log = journal.to_log(session);
    Work {
        kubestep: work::MARK.into(),
        version: VERSION,
        rules: Some(journal.first_rules(session).into()),
        example: playground.example.map(|example| example.id.into()),
        lesson: playground.study.as_ref().map(|study| study.to_value()).unwrap_or_default(),
        file: playground.file().map(|file| file.name.clone()),
        steps: Some(FOLDS[playground.fold as usize].into()),
        files: work::last_files(&session.desk.files, &log),
        log,
    }
}
