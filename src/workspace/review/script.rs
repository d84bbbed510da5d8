//! What is wrong with an operator's script, and what Run would do with it.

use super::{Level, Review};
use crate::operator;
use crate::say;
use crate::shell::File;
use crate::sim::World;
use crate::value::yaml::Note;

/// The text that the operator of this file had when it was started, if it is running.
fn running_source<'a>(world: &'a World, file: &File) -> Option<&'a str> {
    let name = file.name.strip_suffix(".rhai")?.rsplit('/').next()?;
    Some(world.worker(name)?.settings.entry("source")?.str())
}

/// Whether the file is a script that has changed since its operator was started.
pub(crate) fn is_stale(world: &World, file: &File) -> bool {
    running_source(world, file).is_some_and(|source| *source != *file.text)
}

pub(super) fn review(world: &World, file: &File) -> Review {
    let mut review = Review { object_count: 1, ..Review::default() };
    match operator::is_loaded().then(|| operator::settings(&file.text)) {
        None => review.effects.push(say!("Loading the interpreter…")),
        Some(Err(fault)) => review.add(Level::Error, Note::new(fault.line, fault.why), ""),
        Some(Ok(settings)) => {
            for flaw in operator::flaws(&settings, &world.store().kinds()) {
                review.add(Level::Error, flaw.note, "");
            }
            review.changes_anything = is_stale(world, file) && review.first_error().is_none();
            review.effects.push(match running_source(world, file) {
                None => say!("Starts this reconciler for {kind}.", kind = settings.str_at("reconciles")),
                Some(_) if is_stale(world, file) => {
                    say!("Your changes are not running yet: the operator still has the earlier script.")
                }
                Some(_) => say!("This script is running. Run starts it again."),
            });
        }
    }
    review
}
