//! awk's built-in functions.

use super::evaluate::Evaluator;
use super::memory::{Slot, split_at_matches};
use super::tree::{Expression, Place};
use super::value::Value;
use crate::sh::format::{Arguments, format};
use crate::sh::machine::{Step, misused};
use crate::sh::scope::Weighed;
use std::ops::RangeInclusive;

/// Each with the numbers of arguments that it takes.
pub const FUNCTIONS: [(&str, RangeInclusive<usize>); 17] = [
    ("exp", 1..=1),
    ("fflush", 0..=1),
    ("gsub", 2..=3),
    ("index", 2..=2),
    ("int", 1..=1),
    ("length", 0..=1),
    ("log", 1..=1),
    ("match", 2..=2),
    ("rand", 0..=0),
    ("split", 2..=3),
    ("sprintf", 1..=usize::MAX),
    ("sqrt", 1..=1),
    ("srand", 0..=0),
    ("sub", 2..=3),
    ("substr", 2..=3),
    ("tolower", 1..=1),
    ("toupper", 1..=1),
];

impl Arguments for std::slice::Iter<'_, Value> {
    fn text(&mut self) -> String {
        self.next().map(|value| value.text().to_string()).unwrap_or_default()
    }

    fn integer(&mut self) -> i64 {
        self.float() as i64
    }

    fn float(&mut self) -> f64 {
        self.next().map_or(0.0, Value::number)
    }

    fn letter(&mut self) -> String {
        match self.next() {
            Some(Value::Number(code)) => char::from_u32(*code as u32).into_iter().collect(),
            value => value.and_then(|value| value.text().chars().next()).into_iter().collect(),
        }
    }
}

impl Evaluator<'_, '_> {
    pub fn call(&mut self, name: &str, arguments: &[Expression]) -> Step<Value> {
        match (name, arguments) {
            ("sub" | "gsub", [pattern, replacement, target @ ..]) => {
                let last = if name == "sub" { 1 } else { usize::MAX };
                return self.substitute(pattern, replacement, target.first(), 1..=last);
            }
            ("split", [text, Expression::Place(Place::Variable(array)), separator @ ..]) => {
                return self.split(text, array, separator.first());
            }
            ("split", _) => return Err(misused("the second argument of split must be an array")),
            ("match", [text, pattern]) => return self.find(text, pattern),
            ("length", [Expression::Place(Place::Variable(array))]) if self.memory.variable(array) == Value::Unset => {
                return Ok(self.memory.subscripts(self.machine, array).len().into());
            }
            _ => {}
        }
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.value(argument)?);
            self.machine.reserve(values.iter().map(Value::bytes).sum())?;
        }
        let first = values.first().cloned().unwrap_or_else(|| self.memory.get(&Slot::Field(0)));
        self.apply(name, &first, values.get(1..).unwrap_or_default())
    }

    fn apply(&mut self, name: &str, first: &Value, rest: &[Value]) -> Step<Value> {
        const RANDOM_STEPS: u64 = 1 << 32;
        let text = first.text();
        Ok(match name {
            "length" => text.chars().count().into(),
            "index" => text.find(&*rest[0].text()).map_or(0, |at| text[..at].chars().count() + 1).into(),
            "substr" => {
                let start = rest[0].number().round();
                let end = rest.get(1).map_or(f64::MAX, |length| start + length.number().round());
                text.chars().take((end - 1.0) as usize).skip((start - 1.0) as usize).collect::<String>().into()
            }
            "tolower" => text.to_ascii_lowercase().into(),
            "toupper" => text.to_ascii_uppercase().into(),
            "sprintf" => {
                let mut output = String::new();
                format(&text, &mut rest.iter(), &mut output, self.machine.process.memory)?;
                output.into()
            }
            "int" => Value::Number(first.number().trunc()),
            "sqrt" => Value::Number(first.number().sqrt()),
            "exp" => Value::Number(first.number().exp()),
            "log" => Value::Number(first.number().ln()),
            "rand" => Value::Number((self.machine.host.random() % RANDOM_STEPS) as f64 / RANDOM_STEPS as f64),
            // Output is never held back, and the host's series needs no seed.
            _ => Value::Number(0.0),
        })
    }

    fn substitute(
        &mut self,
        pattern: &Expression,
        replacement: &Expression,
        target: Option<&Expression>,
        wanted: RangeInclusive<usize>,
    ) -> Step<Value> {
        let slot = match target {
            None => Slot::Field(0),
            Some(Expression::Place(place)) => self.slot(place)?,
            Some(_) => return Err(misused("the third argument of sub must be a variable or a field")),
        };
        let regex = self.regex(pattern)?;
        let replacement = self.text(replacement)?;
        let (text, count) = regex.replace(self.machine, &self.memory.get(&slot).text(), wanted, &|captures, add| {
            for piece in replacement.split_inclusive('&') {
                match (piece.strip_suffix("\\&"), piece.strip_suffix('&')) {
                    (Some(before), _) => [before, "&"].into_iter().for_each(&mut *add),
                    (_, Some(before)) => [before, &captures[0]].into_iter().for_each(&mut *add),
                    _ => add(piece),
                }
            }
        })?;
        if count > 0 {
            self.memory.set(self.machine, &slot, text.into())?;
        }
        Ok(count.into())
    }

    fn split(&mut self, text: &Expression, array: &str, separator: Option<&Expression>) -> Step<Value> {
        let text = self.text(text)?;
        let pieces = match separator {
            Some(Expression::Regex(regex)) => split_at_matches(regex, self.machine, &text)?,
            separator => {
                let separator = separator.map_or(Ok(self.memory.variable("FS")), |given| self.value(given))?;
                self.memory.split(self.machine, &text, &separator.text())?
            }
        };
        self.memory.clear(self.machine, array);
        let count = pieces.len();
        for (number, piece) in (1_usize..).zip(pieces) {
            self.memory.set(self.machine, &Slot::element(array, &number.to_string()), piece)?;
        }
        Ok(count.into())
    }

    /// `match`.
    fn find(&mut self, text: &Expression, pattern: &Expression) -> Step<Value> {
        let text = self.text(text)?;
        let mut start = 0;
        let mut length = Value::Number(-1.0);
        self.regex(pattern)?.each_match(self.machine, &text, &mut |_, _, range| {
            start = text[..range.start].chars().count() + 1;
            length = text[range].chars().count().into();
            Ok(false)
        })?;
        self.memory.variables.insert("RSTART", start.into());
        self.memory.variables.insert("RLENGTH", length);
        Ok(start.into())
    }
}
