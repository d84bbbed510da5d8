//! Work as text. It holds what was done, not the cluster: doing the same again gives the same cluster.
//!
//! Saved work, exported files and links all hold this JSON. `docs/sharing.md` describes it.

mod journal;
mod replay;
mod transcript;

pub use journal::{Action, Journal, Moment};
pub use replay::Replay;
pub use transcript::transcript;

use super::Playground;
use crate::api::Kind;
use crate::map;
use crate::sim::Weight;
use crate::value::json;

pub const VERSION: i64 = 1;
/// The names of the weights that Step can stop at, lightest first.
const FOLDS: [&str; 3] = ["all", "writes", "key"];

pub fn fold_named(name: &str) -> Option<Weight> {
    let index = FOLDS.iter().position(|each| *each == name)?;
    Some([Weight::Quiet, Weight::Bookkeeping, Weight::Key][index])
}

pub fn encode(playground: &Playground) -> String {
    json::compact(&map! {
        "kubestep": "work",
        "version": VERSION,
        "example": playground.example.map(|example| example.id),
        "lesson": playground.study.as_ref().map(|study| study.to_value()),
        "file": playground.file().map(|file| &file.name),
        "steps": FOLDS[playground.fold as usize],
        "log": playground.journal.to_value(&playground.session),
    })
}

/// Whether the work holds a Secret anywhere: in the cluster, in a file, or in a command of its past.
pub fn holds_secret(playground: &Playground) -> bool {
    let mut letters = encode(playground).replace("\\n", "").to_ascii_lowercase();
    letters.retain(|letter| letter.is_ascii_alphabetic());
    ["kindsecret", "secretgeneric", "secrettls", "secretdockerregistry"].iter().any(|sign| letters.contains(sign))
        || !playground.session.sim.world().store().list(Kind::Secret, "").is_empty()
}
