//! From words to the fields and texts that a command is given.
//!
//! An expansion cannot wait in the middle. At a `$(…)` it stops, and once that has run it starts again from the first
//! word. All that it looked up or did on the way is kept as answers, so nothing happens twice.

mod braces;
mod fields;
mod parameters;
mod paths;

use super::machine::{Machine, Step, Stop};
use super::scope::ENTRY_BYTES;
use super::syntax::tree::{Assignment, Content, Part, Redirect, Word, bare};
use super::{Dialect, arithmetic, pattern};
use crate::value::Text;
pub use fields::DEFAULT_SEPARATORS;

/// The builtins whose `name=value` arguments are not split.
const DECLARING: [&str; 5] = ["export", "local", "readonly", "declare", "typeset"];

enum Piece {
    /// Written without quotes: it may hold wildcards.
    Bare(Text),
    Quoted(Text),
    /// The value of an unquoted expansion: it is also split.
    Loose(Text),
    /// Between two arguments of `$@`.
    Break,
}

pub struct Expansion<'a, 'm> {
    pub machine: &'a mut Machine<'m>,
    answers: &'a mut Vec<Option<Text>>,
    next_answer: usize,
    /// All that it has produced.
    bytes: usize,
}

impl<'a, 'm> Expansion<'a, 'm> {
    pub fn new(machine: &'a mut Machine<'m>, answers: &'a mut Vec<Option<Text>>) -> Self {
        Expansion { machine, answers, next_answer: 0, bytes: 0 }
    }

    /// The answer that `ask` gave before the expansion started again, or else its first.
    fn recall(&mut self, ask: &mut dyn FnMut(&mut Machine) -> Step<Option<Text>>) -> Step<Option<Text>> {
        if self.next_answer == self.answers.len() {
            self.answers.push(ask(self.machine)?);
        }
        self.next_answer += 1;
        Ok(self.answers[self.next_answer - 1].clone())
    }

    fn account_for(&mut self, bytes: usize) -> Step {
        self.bytes += bytes;
        self.machine.spend_on(bytes);
        if self.bytes > self.machine.process.memory { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    pub fn command_words(&mut self, words: &[Word]) -> Step<Vec<String>> {
        if !words.first().and_then(|word| bare(word)).is_some_and(|name| DECLARING.contains(&name)) {
            return self.fields(words);
        }
        let mut fields = Vec::new();
        for word in words {
            match Assignment::of(word) {
                Some(Assignment { name, value }) => fields.push(format!("{name}={}", self.text(&value)?)),
                None => fields.extend(self.fields(std::slice::from_ref(word))?),
            }
        }
        Ok(fields)
    }

    pub fn fields(&mut self, words: &[Word]) -> Step<Vec<String>> {
        let mut fields = Vec::new();
        for word in words {
            if self.machine.task.dialect == Dialect::Bash && braces::may_expand(word) {
                for word in braces::expand(self, word)? {
                    self.add_fields(&word, &mut fields)?;
                }
            } else {
                self.add_fields(word, &mut fields)?;
            }
        }
        Ok(fields)
    }

    fn add_fields(&mut self, word: &[Part], fields: &mut Vec<String>) -> Step {
        let pieces = self.pieces(word)?;
        let separators = self.machine.task.scope.get("IFS").cloned();
        let mut splitter = fields::Splitter::new(self.machine.process.memory / ENTRY_BYTES);
        splitter.split(&pieces, separators.as_deref().unwrap_or(DEFAULT_SEPARATORS))?;
        for field in splitter.fields {
            self.account_for(ENTRY_BYTES)?;
            let paths = match field.pattern.filter(|_| !self.machine.task.scope.is_on('f')) {
                Some(pattern) => paths::matching(self.machine, &pattern)?,
                None => Vec::new(),
            };
            self.account_for(super::task::bytes_of(&paths))?;
            if paths.is_empty() { fields.push(field.text) } else { fields.extend(paths) }
        }
        Ok(())
    }

    /// A word's text, neither split nor matched with files.
    pub fn text(&mut self, word: &[Part]) -> Step<String> {
        self.joined(word, |quoted, text| text.push_str(quoted))
    }

    /// The same, with what was quoted matching only itself.
    pub fn pattern(&mut self, word: &[Part]) -> Step<String> {
        self.joined(word, pattern::escape)
    }

    fn joined(&mut self, word: &[Part], add_quoted: fn(&str, &mut String)) -> Step<String> {
        let mut joined = String::new();
        for piece in self.pieces(word)? {
            match piece {
                Piece::Quoted(text) => add_quoted(&text, &mut joined),
                Piece::Bare(text) | Piece::Loose(text) => joined.push_str(&text),
                Piece::Break => joined.push(' '),
            }
        }
        Ok(joined)
    }

    pub fn targets(&mut self, redirects: &[Redirect]) -> Step<Vec<String>> {
        redirects.iter().map(|redirect| self.text(redirect.target.get().map_or(&[], Vec::as_slice))).collect()
    }

    /// The values before a command's name.
    pub fn values(&mut self, assignments: &[Assignment]) -> Step<Vec<(Text, Text)>> {
        assignments.iter().map(|it| Ok((it.name.clone(), self.text(&it.value)?.into()))).collect()
    }

    /// The same with no command: each is assigned at once, so that the next can use it.
    pub fn assign(&mut self, assignments: &[Assignment]) -> Step<Vec<(Text, Text)>> {
        let mut values = Vec::new();
        for Assignment { name, value } in assignments {
            let value = self.text(value)?.into();
            self.assign_once(name, &value)?;
            values.push((name.clone(), value));
        }
        Ok(values)
    }

    fn assign_once(&mut self, name: &str, value: &Text) -> Step {
        self.recall(&mut |machine| machine.assign(name, value.clone()).map(|()| None)).map(drop)
    }

    /// The words inside `[[ … ]]`. The right side of `==` is a pattern, and that of `=~` a regular expression.
    pub fn operands(&mut self, words: &[Word]) -> Step<Vec<String>> {
        let mut operands: Vec<String> = Vec::new();
        for word in words {
            let operand = match operands.get(1).map(String::as_str) {
                Some("=" | "==" | "!=") => self.pattern(word)?,
                Some("=~") => self.joined(word, |quoted, text| text.push_str(&regex_lite::escape(quoted)))?,
                _ => self.text(word)?,
            };
            operands.push(operand);
        }
        Ok(operands)
    }

    fn pieces(&mut self, word: &[Part]) -> Step<Vec<Piece>> {
        let mut pieces = Vec::new();
        for (index, part) in word.iter().enumerate() {
            let text = match &part.content {
                Content::Literal(text) if !part.is_quoted => {
                    let is_home = text.starts_with("~/") || text == "~" && index + 1 == word.len();
                    let home = if is_home && index == 0 { self.machine.parameter("HOME") } else { None };
                    self.account_for(text.len())?;
                    let rest = &text[usize::from(home.is_some())..];
                    pieces.extend(home.map(Piece::Quoted));
                    pieces.push(Piece::Bare(rest.into()));
                    continue;
                }
                Content::Literal(text) => text.as_str().into(),
                Content::Parameter(name, operation) => {
                    self.parameter(name, operation, part.is_quoted, &mut pieces)?;
                    continue;
                }
                Content::Substitution(commands) => {
                    self.recall(&mut |_| Err(Stop::Substitute(commands.clone())))?.unwrap_or_default()
                }
                Content::Arithmetic(expression) => self.number(expression)?.to_string().into(),
            };
            self.add_piece(text, part.is_quoted, &mut pieces)?;
        }
        Ok(pieces)
    }

    fn add_piece(&mut self, text: Text, is_quoted: bool, pieces: &mut Vec<Piece>) -> Step {
        self.account_for(text.len() + ENTRY_BYTES)?;
        pieces.push(if is_quoted { Piece::Quoted(text) } else { Piece::Loose(text) });
        Ok(())
    }

    fn number(&mut self, expression: &[Part]) -> Step<i64> {
        let text = self.text(expression)?;
        let value = self.recall(&mut |machine| Ok(Some(arithmetic::evaluate(machine, &text)?.to_string().into())))?;
        Ok(value.and_then(|value| value.parse().ok()).unwrap_or(0))
    }
}
