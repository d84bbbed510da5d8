//! Splitting a word's pieces into fields at the letters of `IFS`.

use super::Piece;
use crate::sh::machine::{Step, Stop};
use crate::sh::pattern;

pub const DEFAULT_SEPARATORS: &str = " \t\n";

pub struct Field {
    pub text: String,
    /// The field as a pattern, if it has a wildcard that is not quoted.
    pub pattern: Option<String>,
}

pub struct Splitter {
    pub fields: Vec<Field>,
    most_fields: usize,
    /// The field that is being built. Quotes start one even if they are empty.
    open: Option<Field>,
    /// Blanks have just ended a field, so a separator such as `:` after them makes no empty one.
    is_after_blank: bool,
}

impl Splitter {
    pub fn new(most_fields: usize) -> Splitter {
        Splitter { fields: Vec::new(), most_fields, open: None, is_after_blank: false }
    }

    pub(super) fn split(&mut self, pieces: &[Piece], separators: &str) -> Step {
        for piece in pieces {
            match piece {
                Piece::Quoted(text) => self.add_quoted(text),
                Piece::Bare(text) => self.add_bare(text),
                Piece::Loose(text) => self.add_loose(text, separators)?,
                Piece::Break => self.fields.extend(self.open.take()),
            }
        }
        self.fields.extend(self.open.take());
        Ok(())
    }

    fn field(&mut self) -> &mut Field {
        self.is_after_blank = false;
        self.open.get_or_insert(Field { text: String::new(), pattern: None })
    }

    fn add_quoted(&mut self, text: &str) {
        let field = self.field();
        field.text.push_str(text);
        field.pattern.iter_mut().for_each(|pattern| pattern::escape(text, pattern));
    }

    fn add_bare(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let field = self.field();
        if field.pattern.is_none() && text.contains(['*', '?', '[']) {
            pattern::escape(&field.text, field.pattern.insert(String::new()));
        }
        field.text.push_str(text);
        field.pattern.iter_mut().for_each(|pattern| pattern.push_str(text));
    }

    fn add_loose(&mut self, mut text: &str, separators: &str) -> Step {
        while let Some((at, separator)) = text.char_indices().find(|(_, letter)| separators.contains(*letter)) {
            self.add_bare(&text[..at]);
            text = &text[at + separator.len_utf8()..];
            if DEFAULT_SEPARATORS.contains(separator) {
                self.is_after_blank |= self.open.is_some();
            } else if !std::mem::take(&mut self.is_after_blank) {
                self.field();
            }
            self.fields.extend(self.open.take());
            if self.fields.len() > self.most_fields {
                return Err(Stop::OutOfMemory);
            }
        }
        self.add_bare(text);
        Ok(())
    }
}
