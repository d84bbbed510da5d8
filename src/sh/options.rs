//! Options, read as getopt reads them.
//!
//! A program lists its options as words such as `c:count` or `e=regexp`: a letter, then `=` if it takes a value, then
//! its long name, if any. The word `+` ends the options at the first operand, and `#` reads `-5` as `-n 5`.

use super::machine::{Machine, Step, Stop, failed, misused};
use crate::say;
use crate::value::text::join;

#[derive(Clone, Default, PartialEq)]
pub struct Options {
    given: Vec<(char, String)>,
    pub operands: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Known {
    pub letter: char,
    pub long_name: &'static str,
    takes_value: bool,
}

pub fn known(spec: &'static str) -> impl Iterator<Item = Known> {
    spec.split_ascii_whitespace().filter(|word| !matches!(*word, "+" | "#")).map(|word| Known {
        letter: word.as_bytes()[0].into(),
        long_name: word.get(2..).unwrap_or_default(),
        takes_value: word.get(1..2) == Some("="),
    })
}

/// Real programs have far more options than these, so an unknown one is not blamed on the user.
fn lacking(machine: &mut Machine, spec: &'static str, option: &str) -> Stop {
    machine.complain(&format!("the option {option} is not simulated"));
    let letters = known(spec).filter(|it| it.letter.is_ascii_alphanumeric()).map(|it| format!("-{}", it.letter));
    let known = join(letters, " ");
    machine.hint(if known.is_empty() {
        say!("Here it takes no flags.")
    } else {
        say!("Here it takes only {known}.", known)
    });
    Stop::Exit(2)
}

impl Options {
    pub fn parse(machine: &mut Machine, spec: &'static str, words: &[String]) -> Step<Options> {
        let mut options = Options::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let letters = word.strip_prefix('-').unwrap_or_default();
            if letters == "-" {
                break;
            } else if letters.is_empty() {
                options.operands.push(word.clone());
                if spec.starts_with('+') {
                    break;
                }
            } else if spec.contains('#') && letters.bytes().all(|byte| byte.is_ascii_digit()) {
                options.given.push(('n', letters.into()));
            } else if let Some(long) = letters.strip_prefix('-') {
                let (name, attached) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                let option = known(spec).find(|option| option.long_name == name && !name.is_empty());
                let option = option.ok_or_else(|| lacking(machine, spec, &format!("--{name}")))?;
                options.add(option, attached, &mut words)?;
            } else {
                for (at, letter) in letters.char_indices() {
                    let option = known(spec).find(|option| option.letter == letter);
                    let option = option.ok_or_else(|| lacking(machine, spec, &format!("-{letter}")))?;
                    let attached = Some(&letters[at + 1..]).filter(|rest| option.takes_value && !rest.is_empty());
                    options.add(option, attached, &mut words)?;
                    if option.takes_value {
                        break;
                    }
                }
            }
        }
        options.operands.extend(words.cloned());
        Ok(options)
    }

    fn add(&mut self, option: Known, attached: Option<&str>, words: &mut std::slice::Iter<String>) -> Step {
        let value = attached.or_else(|| if option.takes_value { words.next().map(String::as_str) } else { Some("") });
        let value = value.ok_or_else(|| misused(format!("option requires an argument -- '{}'", option.letter)))?;
        self.given.push((option.letter, value.into()));
        Ok(())
    }

    pub fn set(&mut self, letter: char, value: String) {
        self.given.push((letter, value));
    }

    pub fn has(&self, letter: char) -> bool {
        self.get(letter).is_some()
    }

    pub fn has_any(&self, letters: &str) -> bool {
        letters.chars().any(|letter| self.has(letter))
    }

    pub fn get(&self, letter: char) -> Option<&str> {
        self.given.iter().rfind(|(each, _)| *each == letter).map(|(_, value)| value.as_str())
    }

    pub fn all(&self, letter: char) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |(each, _)| *each == letter).map(|(_, value)| value.as_str())
    }

    pub fn count(&self, letter: char) -> Step<Option<usize>> {
        self.get(letter).map(count).transpose()
    }

    /// Takes the first operand, such as a pattern that comes before the files.
    pub fn shift(&mut self) -> Step<String> {
        if self.operands.is_empty() { Err(failed("missing operand")) } else { Ok(self.operands.remove(0)) }
    }

    pub fn required_operands(&self) -> Step<&[String]> {
        if self.operands.is_empty() { Err(failed("missing operand")) } else { Ok(&self.operands) }
    }
}

/// The same on 32-bit and 64-bit machines.
pub fn count(text: &str) -> Step<usize> {
    let number = text.parse::<u64>().map_err(|_| failed(format!("invalid number '{text}'")))?;
    Ok(number.min(i32::MAX as u64) as usize)
}
