//! `$name`, and `${name…}` with each of its operations.

use super::{Expansion, Piece};
use crate::api::Time;
use crate::sh::Dialect;
use crate::sh::machine::{Machine, Step, Stop};
use crate::sh::pattern::Pattern;
use crate::sh::scope::PIPEFAIL;
use crate::sh::syntax::tree::{Operation, Part, Word};
use crate::value::Text;

const RANDOM_VALUES: u64 = 32_768;

impl Machine<'_> {
    /// The value of a variable, an argument or a special parameter, if it is set.
    pub fn parameter(&mut self, name: &str) -> Option<Text> {
        let task = &*self.task;
        if let Some(value) = task.scope.get(name) {
            return Some(value.clone());
        }
        let text = match name {
            "?" => task.status.to_string(),
            "#" => task.arguments.len().to_string(),
            "$" => task.shell_pid.to_string(),
            "!" => task.last_job?.to_string(),
            "-" => task.scope.options.replace(PIPEFAIL, ""),
            "@" | "*" if task.arguments.is_empty() => return None,
            "@" | "*" => {
                let separators = task.scope.get("IFS").filter(|_| name == "*").map_or(" ", |it| it);
                task.arguments.join(&separators.chars().take(1).collect::<String>())
            }
            "0" => return Some(task.name.clone()),
            "PWD" => return Some(task.scope.folder.clone()),
            "IFS" => super::DEFAULT_SEPARATORS.into(),
            "LINENO" => task.line.to_string(),
            "RANDOM" if task.dialect != Dialect::Dash => (self.host.random() % RANDOM_VALUES).to_string(),
            "SECONDS" if task.dialect == Dialect::Bash => {
                (self.host.now() - self.process.started.unwrap_or(Time::START)).seconds().to_string()
            }
            _ => match name.parse::<usize>() {
                Ok(position) => task.arguments.get(position.checked_sub(1)?)?.clone(),
                Err(_) => return self.host.variable(name),
            },
        };
        Some(text.into())
    }
}

impl Expansion<'_, '_> {
    fn look_up(&mut self, name: &str) -> Step<Option<Text>> {
        self.recall(&mut |machine| Ok(machine.parameter(name)))
    }

    /// An unset parameter is empty, or an error under `set -u`.
    fn value(&mut self, name: &str) -> Step<Text> {
        match self.look_up(name)? {
            None if self.machine.task.scope.is_on('u') && !matches!(name, "@" | "*") => {
                let is_bash = self.machine.task.dialect == Dialect::Bash;
                Err(Stop::Fatal(format!("{name}: {}", if is_bash { "unbound variable" } else { "parameter not set" })))
            }
            value => Ok(value.unwrap_or_default()),
        }
    }

    pub(super) fn parameter(
        &mut self,
        name: &str,
        operation: &Operation,
        is_quoted: bool,
        pieces: &mut Vec<Piece>,
    ) -> Step {
        let is_list = name == "@" || name == "*" && !is_quoted;
        let text = match operation {
            Operation::Value if is_list => {
                return self.add_arguments(&self.machine.task.arguments.clone(), is_quoted, pieces);
            }
            Operation::Slice(offset, length) if is_list => {
                let all = [&[self.machine.task.name.to_string()], &*self.machine.task.arguments].concat();
                let range = self.range(all.len(), offset, length.as_ref())?;
                return self.add_arguments(&all[range], is_quoted, pieces);
            }
            Operation::Length if matches!(name, "@" | "*") => self.value("#")?,
            Operation::Default { sign, has_colon, word } => {
                let value = self.look_up(name)?.filter(|value| !has_colon || !value.is_empty());
                match (sign, value) {
                    ('-', None) | ('+', Some(_)) => return self.add_word(word, is_quoted, pieces),
                    ('+', None) => Text::default(),
                    (_, Some(_)) => return self.parameter(name, &Operation::Value, is_quoted, pieces),
                    ('=', None) => {
                        let value = self.text(word)?.into();
                        self.assign_once(name, &value)?;
                        value
                    }
                    (_, None) => return Err(self.required(name, word)?),
                }
            }
            Operation::Bad => return Err(self.bad_substitution(name)),
            operation => {
                let value = self.value(name)?;
                self.machine.spend_on(value.len());
                self.operate(value, operation)?
            }
        };
        self.add_piece(text, is_quoted, pieces)
    }

    fn add_arguments(&mut self, arguments: &[String], is_quoted: bool, pieces: &mut Vec<Piece>) -> Step {
        for (index, argument) in arguments.iter().enumerate() {
            pieces.extend((index > 0).then_some(Piece::Break));
            self.add_piece(argument.as_str().into(), is_quoted, pieces)?;
        }
        Ok(())
    }

    /// The word of `${x:-word}` keeps its own quotes, and the rest of it is treated as a value.
    fn add_word(&mut self, word: &[Part], is_quoted: bool, pieces: &mut Vec<Piece>) -> Step {
        self.add_piece(Text::default(), is_quoted, pieces)?;
        for piece in self.pieces(word)? {
            match piece {
                Piece::Bare(text) | Piece::Loose(text) => self.add_piece(text, is_quoted, pieces)?,
                piece => pieces.push(piece),
            }
        }
        Ok(())
    }

    fn required(&mut self, name: &str, message: &[Part]) -> Step<Stop> {
        let message = match self.machine.task.dialect {
            _ if !message.is_empty() => self.text(message)?,
            Dialect::Bash => "parameter null or not set".into(),
            Dialect::Dash | Dialect::Busybox => "parameter not set or null".into(),
        };
        Ok(Stop::Fatal(format!("{name}: {message}")))
    }

    fn bad_substitution(&self, inside: &str) -> Stop {
        Stop::Fatal(match self.machine.task.dialect {
            Dialect::Bash if inside.contains('[') => format!("${{{inside}}}: an array is not simulated"),
            Dialect::Bash => format!("${{{inside}}}: bad substitution"),
            Dialect::Dash => "Bad substitution".into(),
            Dialect::Busybox => "syntax error: bad substitution".into(),
        })
    }

    fn operate(&mut self, value: Text, operation: &Operation) -> Step<Text> {
        Ok(match operation {
            Operation::Length => value.chars().count().to_string().into(),
            Operation::Indirect => self.value(&value)?,
            Operation::Trim(sign, pattern) => {
                let pattern = Pattern::new(&self.pattern(pattern)?);
                let is_start = sign.starts_with('#');
                let found = if is_start {
                    pattern.prefixes(self.machine, &value)
                } else {
                    pattern.suffixes(self.machine, &value)
                };
                let length =
                    found?.map_or(0, |lengths| if sign.len() == 1 { *lengths.start() } else { *lengths.end() });
                if is_start { &value[length..] } else { &value[..value.len() - length] }.into()
            }
            Operation::Replace(sign, pattern, replacement) => {
                let pattern = Pattern::new(&self.pattern(pattern)?);
                let replacement = self.text(replacement)?;
                self.replace(&value, sign, &pattern, &replacement)?.into()
            }
            Operation::Slice(offset, length) => {
                let range = self.range(value.chars().count(), offset, length.as_ref())?;
                value.chars().take(range.end).skip(range.start).collect::<String>().into()
            }
            Operation::Case(sign) => {
                let end = if sign.len() == 1 { value.chars().next().map_or(0, char::len_utf8) } else { value.len() };
                let (start, rest) = value.split_at(end);
                (if sign.starts_with('^') { start.to_ascii_uppercase() } else { start.to_ascii_lowercase() } + rest)
                    .into()
            }
            Operation::Value | Operation::Default { .. } | Operation::Bad => value,
        })
    }

    /// A negative offset or length counts from the end.
    fn range(&mut self, count: usize, offset: &Word, length: Option<&Word>) -> Step<std::ops::Range<usize>> {
        let count = count as i64;
        let start = match self.number(offset)? {
            offset if offset < -count => count,
            offset @ ..0 => count + offset,
            offset => offset.min(count),
        };
        let end = match length.map(|length| self.number(length)).transpose()? {
            Some(length @ ..0) => count + length,
            Some(length) => start.saturating_add(length),
            None => count,
        };
        Ok(start as usize..end.clamp(start, count) as usize)
    }

    fn replace(&mut self, value: &str, sign: &str, pattern: &Pattern, replacement: &str) -> Step<String> {
        if sign == "/#" {
            let found = pattern.prefixes(self.machine, value)?;
            return Ok(found.map_or(value.into(), |lengths| [replacement, &value[*lengths.end()..]].concat()));
        }
        if sign == "/%" {
            let found = pattern.suffixes(self.machine, value)?;
            return Ok(found.map_or(value.into(), |it| [&value[..value.len() - it.end()], replacement].concat()));
        }
        let mut replaced = String::new();
        let mut rest = value;
        while let Some(letter) = rest.chars().next() {
            let Some(length) = pattern.prefixes(self.machine, rest)?.map(|it| *it.end()).filter(|it| *it > 0) else {
                replaced.push(letter);
                rest = &rest[letter.len_utf8()..];
                continue;
            };
            self.account_for(replacement.len())?;
            replaced.push_str(replacement);
            rest = &rest[length..];
            if sign == "/" {
                break;
            }
        }
        Ok(replaced + rest)
    }
}
