//! A file under advice: where each field stands in it, and how its lines can be mended.

use crate::phrase::Phrase;
use crate::value::Value;
use crate::value::text::indent_of;
use crate::value::yaml::{self, Document, Mark, Note};

/// A document, with the text of its file, to point into and to mend.
pub struct Source<'a> {
    pub(super) value: &'a Value,
    lines: Vec<&'a str>,
    pub(super) marks: Vec<Mark>,
    first_line: usize,
}

impl<'a> Source<'a> {
    pub fn new(file_text: &'a str, document: &'a Document) -> Source<'a> {
        Source {
            value: &document.value,
            lines: yaml::lines(file_text).collect(),
            marks: document.marks(),
            first_line: document.first_line,
        }
    }

    pub fn note(&self, path: &str, advice: Phrase) -> Note {
        let first = self.marks.first().map_or(self.first_line, |mark| mark.line);
        Note::new(yaml::line_of(&self.marks, path).unwrap_or(first), advice)
    }

    pub(super) fn line(&self, number: usize) -> &'a str {
        self.lines.get(number.wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// The line of this very field, if the field has it to itself.
    pub(super) fn own_line(&self, path: &str) -> Option<usize> {
        let line = self.marks.iter().rfind(|mark| mark.path == path)?.line;
        (self.marks.iter().filter(|mark| mark.line == line).count() == 1).then_some(line)
    }

    /// A note that can replace the value on the field's line, if `change` knows a better one.
    pub(super) fn revalue(&self, path: &str, advice: Phrase, change: &dyn Fn(&str) -> Option<String>) -> Note {
        let note = self.note(path, advice);
        let Some((key, rest)) = self.own_line(path).and_then(|line| self.line(line).split_once(": ")) else {
            return note;
        };
        let code = rest.split(" #").next().unwrap_or(rest);
        // In JSON, a comma follows the value.
        let is_json = key.trim_start().starts_with('"');
        let (value, comment) =
            rest.split_at(if is_json { code.trim_end_matches([',', ' ']).len() } else { code.len() });
        match change(value.trim()).filter(|changed| changed != value.trim()) {
            Some(changed) => note.replacing_with(Some(format!("{key}: {changed}{comment}"))),
            None => note,
        }
    }

    /// The lines of a field: its own, and those indented under it.
    pub(super) fn block(&self, first: usize) -> std::ops::Range<usize> {
        let indent = indent_of(self.line(first));
        let is_inside =
            |line: &str| indent_of(line) > indent || indent_of(line) == indent && line.trim_start().starts_with("- ");
        first..(first + 1..).find(|number| !is_inside(self.line(*number))).unwrap_or(first)
    }
}
