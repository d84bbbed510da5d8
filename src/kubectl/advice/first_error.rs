//! The first error of a file is the one that people act on, so its advice is tried out before it is given.

use super::fit::Fit;
use super::indentation::{LARGEST_DOCUMENT, repair};
use crate::apiserver::ApiServer;
use crate::value::yaml::{self, Note};

const MOST_SUSPECTS_TRIED: usize = 4;

/// The best advice for a document, given the notes on what the parser or the server refused in it.
pub(crate) fn reconsider(api: &ApiServer, file: &str, notes: Vec<Note>) -> Vec<Note> {
    let Some(line) = notes.iter().map(|note| note.line).min().filter(|line| *line > 0) else { return notes };
    let errors_of = |file: &str| {
        let (_, document) = yaml::document_at(file, line).filter(|(_, text)| text.len() <= LARGEST_DOCUMENT)?;
        Some(Fit::of(api, &document)?.errors())
    };
    let before = errors_of(file);
    let after = |note: &Note| errors_of(&note.applied_to(file));
    // An accident of pasting can parse, and then shows only as a strange field or a missing one.
    let is_cause = |suspect: &Note| {
        if suspect.fix.is_empty() {
            return suspect.line == line;
        }
        after(suspect).is_some_and(|after| before.is_none_or(|before| after < before))
    };
    let accident = yaml::suspects(file).into_iter().take(MOST_SUSPECTS_TRIED).find(is_cause);
    if let Some(cause) = accident.or_else(|| repair(api, file, line)) {
        return vec![cause];
    }
    let checked = |note: Note| {
        if note.fix.is_empty() {
            note
        } else if only_indents(&note, file) {
            // The search has found no such shift that helps.
            Note::new(note.line, yaml::does_not_fit())
        } else if before.is_some_and(|before| after(&note).is_none_or(|after| after > before)) {
            Note::new(note.line, note.advice)
        } else {
            note
        }
    };
    notes.into_iter().map(checked).collect()
}

fn only_indents(note: &Note, file: &str) -> bool {
    note.fix.iter().all(|(line, text)| {
        let written = yaml::lines(file).nth(line - 1).unwrap_or_default();
        text.as_ref().is_some_and(|text| text.trim_start_matches(' ') == written.trim_start_matches(' '))
    })
}
