//! A key that is written twice in one map. kubectl keeps the last, and says nothing.

use super::Source;
use crate::say;
use crate::value::yaml::{Mark, Note};
use std::collections::BTreeMap;

const MOST_NOTES: usize = 20;

/// Each key that an earlier one of its map has already, after that earlier one. What is inside the two is not compared.
pub(super) fn repeats(marks: &[Mark]) -> Vec<(&Mark, &Mark)> {
    let mut seen: BTreeMap<&str, &Mark> = BTreeMap::new();
    let mut repeats: Vec<(&Mark, &Mark)> = Vec::new();
    for mark in marks {
        let is_inside = |outer: &Mark| mark.path.strip_prefix(&outer.path).is_some_and(|it| it.starts_with(['.', '[']));
        let is_in_repeat = repeats.last().is_some_and(|(_, outer)| is_inside(outer));
        // An alias brings its anchor's keys again, with the anchor's lines.
        let earlier = seen.insert(&mark.path, mark).filter(|_| !is_in_repeat && !mark.path.contains("<<"));
        repeats.extend(earlier.map(|earlier| (earlier, mark)));
    }
    repeats
}

impl Source<'_> {
    pub(crate) fn repeated_keys(&self) -> Vec<Note> {
        let note = |(earlier, again): (&Mark, &Mark)| {
            let advice = say!(
                "{path} is written twice, so what line {line} gives it is lost. Keep one, or join the two.",
                path = again.path,
                line = earlier.line
            );
            Note::new(again.line, advice)
        };
        repeats(&self.marks).into_iter().take(MOST_NOTES).map(note).collect()
    }
}
