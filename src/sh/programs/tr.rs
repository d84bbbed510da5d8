//! tr.

use super::Program;
use super::input::Input;
use crate::sh::escapes::{Octal, unescape};
use crate::sh::machine::{Machine, Step, failed};
use crate::sh::options::Options;
use crate::sh::pattern::leading_class;

const MOST_LETTERS: usize = 1024;

#[derive(Clone, PartialEq)]
struct Translator {
    options: Options,
    input: Input,
    from: Vec<char>,
    to: Vec<char>,
    last: Option<char>,
}

fn letters_of(set: &str) -> Step<Vec<char>> {
    let set = unescape(set, Octal::Bare).text;
    let mut rest = set.as_str();
    let mut letters = Vec::new();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let last = after.strip_prefix('-').and_then(|end| end.chars().next());
        let (ranges, after) = leading_class(rest).unwrap_or_else(|| match last {
            Some(last) => (vec![first..=last], &after[1 + last.len_utf8()..]),
            None => (vec![first..=first], after),
        });
        letters.extend(ranges.into_iter().flatten().take(MOST_LETTERS + 1));
        if letters.len() > MOST_LETTERS {
            return Err(failed(format!("a set holds at most {MOST_LETTERS} letters here")));
        }
        rest = after;
    }
    Ok(letters)
}

pub fn start(machine: &mut Machine, mut options: Options) -> Step {
    let from = letters_of(&options.shift()?)?;
    let to = letters_of(&options.operands.concat())?;
    if to.is_empty() && !options.has_any("ds") {
        return Err(failed("missing operand"));
    }
    machine.start(Translator { options, input: Input::of(&[]), from, to, last: None });
    Ok(())
}

impl Program for Translator {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let piece = self.input.piece(machine)?;
        machine.spend_on(piece.len().saturating_mul(1 + self.from.len() / 16));
        let [is_complement, deletes, squeezes] = ['c', 'd', 's'].map(|letter| self.options.has(letter));
        let mut output = String::new();
        for letter in piece.chars() {
            let position = self.from.iter().rposition(|each| *each == letter);
            let is_chosen = position.is_some() != is_complement;
            if is_chosen && deletes {
                continue;
            }
            let replacement = position.and_then(|at| self.to.get(at)).or(self.to.last()).filter(|_| is_chosen);
            let letter = *replacement.unwrap_or(&letter);
            let is_repeat = self.last.replace(letter) == Some(letter);
            if !(squeezes && is_repeat && if self.to.is_empty() { is_chosen } else { self.to.contains(&letter) }) {
                output.push(letter);
            }
        }
        machine.print(&output);
        Ok(())
    }
}
