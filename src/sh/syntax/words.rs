//! Words: quotes, and the substitutions inside them.

use super::commands::list_of;
use super::tree::*;
use super::{Grammar, Missing, Parsed, Parser, SyntaxError};
use crate::sh::escapes::{Octal, unescape};

pub fn unclosed(closer: char) -> SyntaxError {
    SyntaxError::Incomplete(Missing::Closer(closer))
}

/// Text in which only `$`, backticks and backslashes are special.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Double,
    Heredoc,
}

impl<'a> Parser<'a> {
    /// It is empty if no word comes next.
    pub(super) fn word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        while self.rest.starts_with(|letter| !self.ends_word(letter)) {
            self.word_part(&mut word)?;
        }
        Ok(word)
    }

    /// The right side of `=~`, where brackets and bars are the expression's own.
    pub(super) fn regex_word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        let mut open_brackets = 0_usize;
        while let Some(letter) = self.rest.chars().next() {
            match letter {
                ' ' | '\t' | '\n' | ')' if open_brackets == 0 => break,
                '(' => open_brackets += 1,
                ')' => open_brackets -= 1,
                _ => {}
            }
            self.word_part(&mut word)?;
        }
        Ok(word)
    }

    /// Reads a letter, a quoted piece or an expansion.
    pub(super) fn word_part(&mut self, word: &mut Word) -> Parsed<()> {
        if self.eat("\\\n") {
            return if self.rest.is_empty() { Err(SyntaxError::Incomplete(Missing::Command)) } else { Ok(()) };
        }
        if !self.is_dash() && self.eat("$'") {
            let text = self.escaped_until('\'')?;
            push_literal(word, &unescape(text, Octal::Bare).text, true);
        } else if let Some(content) = self.expansion(None)? {
            word.push(Part { content, is_quoted: false });
        } else {
            match self.take_letter() {
                "\\" => push_literal(word, self.take_letter(), true),
                "'" => {
                    let end = self.rest.find('\'').ok_or(unclosed('\''))?;
                    push_literal(word, &self.take(end + 1)[..end], true);
                }
                "\"" => self.interpolated(word, Quoting::Double)?,
                letter => push_literal(word, letter, false),
            }
        }
        Ok(())
    }

    /// The text up to the next `closer` that has no backslash before it.
    fn escaped_until(&mut self, closer: char) -> Parsed<&'a str> {
        let mut letters = self.rest.char_indices();
        while let Some((at, letter)) = letters.next() {
            if letter == closer {
                return Ok(&self.take(at + 1)[..at]);
            } else if letter == '\\' {
                letters.next();
            }
        }
        Err(unclosed(closer))
    }

    pub(super) fn heredoc_word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        self.interpolated(&mut word, Quoting::Heredoc).map(|()| word)
    }

    pub(super) fn arithmetic_word(&mut self) -> Parsed<Word> {
        self.nested(|parser| {
            let mut word = Word::new();
            while !parser.rest.is_empty() {
                parser.word_part(&mut word)?;
            }
            Ok(word)
        })
    }

    fn interpolated(&mut self, word: &mut Word, quoting: Quoting) -> Parsed<()> {
        // `""` is a word, but `"$@"` may be none.
        if self.rest.starts_with('"') {
            push_literal(word, "", true);
        }
        loop {
            let plain = self.take(self.rest.find(['"', '\\', '$', '`']).unwrap_or(self.rest.len()));
            if !plain.is_empty() {
                push_literal(word, plain, true);
            }
            match quoting {
                Quoting::Heredoc if self.rest.is_empty() => return Ok(()),
                Quoting::Double if self.rest.is_empty() => return Err(unclosed('"')),
                Quoting::Double if self.eat("\"") => return Ok(()),
                _ if self.eat("\\\n") => continue,
                _ => {}
            }
            if let Some(content) = self.expansion(Some(quoting))? {
                word.push(Part { content, is_quoted: true });
                continue;
            }
            let escapable = if quoting == Quoting::Double { "$`\\\"" } else { "$`\\" };
            if self.rest.strip_prefix('\\').is_some_and(|after| after.starts_with(|next| escapable.contains(next))) {
                self.take(1);
            }
            push_literal(word, self.take_letter(), true);
        }
    }

    /// Reads a parameter or a substitution, if one starts here.
    fn expansion(&mut self, quoting: Option<Quoting>) -> Parsed<Option<Content>> {
        // In a pasted heredoc, backticks are Markdown.
        let is_markdown = quoting == Some(Quoting::Heredoc) && self.grammar == Grammar::Pasted;
        if !is_markdown && self.eat("`") {
            return self.backticks().map(Some);
        }
        let before = self.rest;
        if !self.eat("$") {
            return Ok(None);
        }
        if let Some(length) = self.arithmetic_length() {
            let text = self.take_arithmetic(length);
            return Ok(Some(Content::Arithmetic(self.inner(text).arithmetic_word()?)));
        }
        if self.eat("(") {
            return self.substitution().map(Some);
        }
        if self.eat("{") {
            return self.nested(|parser| parser.braced_parameter(quoting.is_some())).map(Some);
        }
        let length = if self.rest.starts_with(|it: char| it.is_ascii_digit()) { 1 } else { self.parameter_length() };
        if length == 0 {
            self.rest = before;
            return Ok(None);
        }
        Ok(Some(Content::Parameter(self.take(length).into(), Operation::Value)))
    }

    fn substitution(&mut self) -> Parsed<Content> {
        // A line break inside does not start the heredocs of the command around it.
        let outer_heredocs = std::mem::take(&mut self.heredocs);
        let commands = self.list()?;
        self.heredocs.splice(..0, outer_heredocs);
        match self.rest {
            "" => Err(unclosed(')')),
            _ => self.expect(")").map(|()| Content::Substitution(commands)),
        }
    }

    fn backticks(&mut self) -> Parsed<Content> {
        let pieces = self.escaped_until('`')?.split("\\\\");
        let text = crate::value::text::join(pieces.map(|it| it.replace("\\`", "`").replace("\\$", "$")), "\\");
        let lines = self.inner(&text).nested(|parser| {
            let mut lines = Vec::new();
            while let Some(line) = parser.next_line()? {
                lines.push((Condition::Always, line));
            }
            Ok(lines)
        });
        match lines {
            Err(SyntaxError::Incomplete(_)) => Err(SyntaxError::Unexpected("`".into())),
            lines => Ok(Content::Substitution(list_of(lines?))),
        }
    }

    /// The length of the expression, if `((…))` comes next and is not one subshell inside another.
    pub(super) fn arithmetic_length(&self) -> Option<usize> {
        let inside = self.rest.strip_prefix("((")?;
        let mut open_brackets = 0_usize;
        for (at, byte) in inside.bytes().enumerate() {
            match byte {
                b'(' => open_brackets += 1,
                b')' if open_brackets > 0 => open_brackets -= 1,
                b')' => return inside[at..].starts_with("))").then_some(at),
                _ => {}
            }
        }
        None
    }

    pub(super) fn take_arithmetic(&mut self, length: usize) -> &'a str {
        &self.take("(())".len() + length)["((".len()..][..length]
    }
}
