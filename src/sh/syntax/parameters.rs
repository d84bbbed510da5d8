//! `${name}`, and the operations that may follow the name.

use super::tree::*;
use super::words::unclosed;
use super::{Parsed, Parser};

impl Parser<'_> {
    /// The length of the name, number or special sign that comes next.
    pub(super) fn parameter_length(&self) -> usize {
        match self.rest.bytes().next() {
            Some(b'0'..=b'9') => self.rest.bytes().take_while(u8::is_ascii_digit).count(),
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => name_length(self.rest),
        }
    }

    /// What follows `${`.
    pub(super) fn braced_parameter(&mut self, is_quoted: bool) -> Parsed<Content> {
        let written = self.rest;
        let is_alone = self.rest.get(1..2) == Some("}");
        let prefix = if is_alone { None } else { self.eat_any(&["#", "!"]) };
        let name = self.take(self.parameter_length());
        let operation = match prefix {
            _ if name.is_empty() => Operation::Bad,
            Some("#") => Operation::Length,
            Some(_) if self.is_bash() => Operation::Indirect,
            Some(_) => Operation::Bad,
            None => self.operation(is_quoted)?,
        };
        if operation != Operation::Bad && self.eat("}") {
            return Ok(Content::Parameter(name.into(), operation));
        }
        self.operand("}")?;
        let inside = &written[..written.len() - self.rest.len()];
        self.eat("}");
        Ok(Content::Parameter(inside.into(), Operation::Bad))
    }

    fn operation(&mut self, is_quoted: bool) -> Parsed<Operation> {
        if let Some(signs) = self.eat_any(&[":-", ":=", ":?", ":+", "-", "=", "?", "+"]) {
            let word = if is_quoted { self.quoted_operand()? } else { self.operand("}")? };
            let sign = signs.chars().next_back().unwrap_or('-');
            return Ok(Operation::Default { sign, has_colon: signs.starts_with(':'), word });
        }
        if let Some(sign) = self.eat_any(&["##", "#", "%%", "%"]) {
            return Ok(Operation::Trim(sign, self.operand("}")?));
        }
        if self.is_dash() {
            return Ok(Operation::Value);
        }
        if let Some(sign) = self.eat_any(&["//", "/#", "/%", "/"]) {
            let pattern = self.operand("/}")?;
            self.eat("/");
            return Ok(Operation::Replace(sign, pattern, self.operand("}")?));
        }
        if self.eat(":") {
            let offset = self.operand(":}")?;
            return Ok(Operation::Slice(offset, if self.eat(":") { Some(self.operand("}")?) } else { None }));
        }
        let case = if self.is_bash() { self.eat_any(&["^^", "^", ",,", ","]) } else { None };
        Ok(case.map_or(Operation::Value, Operation::Case))
    }

    /// A word that may hold blanks, up to one of `closers`.
    fn operand(&mut self, closers: &str) -> Parsed<Word> {
        let mut word = Word::new();
        while !closers.contains(self.rest.chars().next().ok_or(unclosed('}'))?) {
            self.word_part(&mut word)?;
        }
        Ok(word)
    }

    /// Inside double quotes, single quotes and most backslashes are plain.
    fn quoted_operand(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        loop {
            match self.rest.as_bytes() {
                [] => return Err(unclosed('}')),
                [b'}', ..] => return Ok(word),
                [b'\\', b'$' | b'`' | b'"' | b'\\' | b'}' | b'\n', ..] => self.word_part(&mut word)?,
                [b'\'' | b'\\', ..] => push_literal(&mut word, self.take(1), true),
                _ => self.word_part(&mut word)?,
            }
        }
    }
}
