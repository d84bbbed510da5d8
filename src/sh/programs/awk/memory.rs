//! What an awk program keeps between records: variables, arrays, and the record with its fields.

use super::value::Value;
use crate::sh::machine::{Machine, Step, misused, not_simulated};
use crate::sh::regex::{Flavour, Regex};
use crate::sh::scope::{ENTRY_BYTES, Table, Weighed};
use crate::value::Text;
use crate::value::text::join;

const MOST_FIELDS: usize = 100_000;
/// Elements are kept among the variables, under their array's name, this sign and their subscript.
const ELEMENT_SIGN: char = '[';

/// A place whose subscript or index has been evaluated.
pub enum Slot {
    Named(Text),
    Field(usize),
}

impl Slot {
    pub fn element(array: &str, subscript: &str) -> Slot {
        Slot::Named(format!("{array}{ELEMENT_SIGN}{subscript}").into())
    }

    pub fn field(index: f64) -> Step<Slot> {
        match (0.0..=MOST_FIELDS as f64).contains(&index) {
            true => Ok(Slot::Field(index as usize)),
            false => Err(misused(format!("a field's index must be from 0 to {MOST_FIELDS}"))),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Memory {
    pub variables: Table<Value>,
    record: Text,
    fields: Vec<Value>,
    /// The last expression that was made from a text, since the next record is likely to need it again.
    last_regex: Option<(Text, Regex)>,
}

impl Memory {
    pub fn new() -> Memory {
        let mut memory = Memory::default();
        for (name, text) in [("FS", " "), ("OFS", " "), ("ORS", "\n"), ("RS", "\n"), ("SUBSEP", "\x1c")] {
            memory.variables.insert(name, Value::Text(text.into()));
        }
        memory.variables.insert("NR", Value::Number(0.0));
        memory
    }

    pub fn bytes(&self) -> usize {
        self.variables.bytes + self.record.len() + self.fields.len() * ENTRY_BYTES
    }

    pub fn variable(&self, name: &str) -> Value {
        if name == "NF" { self.fields.len().into() } else { self.variables.get(name).cloned().unwrap_or_default() }
    }

    pub fn get(&self, slot: &Slot) -> Value {
        match slot {
            Slot::Named(name) => self.variable(name),
            Slot::Field(0) => Value::Input(self.record.clone()),
            Slot::Field(index) => self.fields.get(index - 1).cloned().unwrap_or(Value::Input(Text::default())),
        }
    }

    pub fn set(&mut self, machine: &mut Machine, slot: &Slot, value: Value) -> Step {
        machine.reserve(self.bytes() + value.bytes())?;
        match slot {
            Slot::Named(name) if matches!(&**name, "OFMT" | "CONVFMT" | "IGNORECASE") => {
                return Err(not_simulated(name));
            }
            Slot::Named(name) if &**name == "NF" => {
                let Slot::Field(count) = Slot::field(value.number())? else { return Ok(()) };
                self.fields.resize(count, Value::Unset);
                return self.join_fields(machine);
            }
            Slot::Named(name) => {
                machine.spend(self.variables.entries().len() / 4096);
                self.variables.insert(name, value);
            }
            Slot::Field(0) => {
                self.record = value.text();
                self.fields = self.split(machine, &value.text(), &self.variable("FS").text())?;
            }
            Slot::Field(index) => {
                self.fields.resize(self.fields.len().max(*index), Value::Unset);
                self.fields[index - 1] = value;
                return self.join_fields(machine);
            }
        }
        Ok(())
    }

    fn join_fields(&mut self, machine: &mut Machine) -> Step {
        let separator = self.variable("OFS").text();
        machine.reserve(separator.len().saturating_mul(self.fields.len()))?;
        self.record = join(self.fields.iter().map(Value::text), &separator).into();
        machine.spend_on(self.record.len() + self.fields.len());
        Ok(())
    }

    pub fn subscripts(&self, machine: &mut Machine, array: &str) -> Vec<Text> {
        let prefix = format!("{array}{ELEMENT_SIGN}");
        let entries = self.variables.entries();
        let later = &entries[entries.partition_point(|(name, _)| **name < *prefix)..];
        let subscripts: Vec<Text> =
            later.iter().map_while(|(name, _)| name.strip_prefix(&prefix)).map(Text::from).collect();
        machine.spend(subscripts.len() / 8);
        subscripts
    }

    pub fn delete(&mut self, array: &str, subscript: &str) {
        self.variables.remove(&format!("{array}{ELEMENT_SIGN}{subscript}"));
    }

    pub fn has(&self, array: &str, subscript: &str) -> bool {
        self.variables.get(&format!("{array}{ELEMENT_SIGN}{subscript}")).is_some()
    }

    pub fn clear(&mut self, machine: &mut Machine, array: &str) {
        self.subscripts(machine, array).iter().rev().for_each(|subscript| self.delete(array, subscript));
    }

    pub fn regex(&mut self, machine: &mut Machine, pattern: &Text) -> Step<Regex> {
        match &self.last_regex {
            Some((known, regex)) if known == pattern => Ok(regex.clone()),
            _ => {
                Ok(self.last_regex.insert((pattern.clone(), Regex::new(machine, pattern, Flavour::Escaped)?)).1.clone())
            }
        }
    }

    pub fn split(&mut self, machine: &mut Machine, text: &str, separator: &Text) -> Step<Vec<Value>> {
        match &**separator {
            _ if text.is_empty() => Ok(Vec::new()),
            " " => fields(machine, &mut text.split_ascii_whitespace()),
            "" => fields(machine, &mut text.split_inclusive(|_| true)),
            sign if sign.chars().count() == 1 => fields(machine, &mut text.split(sign)),
            _ => split_at_matches(&self.regex(machine, separator)?, machine, text),
        }
    }
}

fn fields(machine: &mut Machine, pieces: &mut dyn Iterator<Item = &str>) -> Step<Vec<Value>> {
    let fields: Vec<Value> = pieces.take(MOST_FIELDS + 1).map(|piece| Value::Input(piece.into())).collect();
    machine.spend(fields.len() / 8);
    Slot::field(fields.len() as f64).map(|_| fields)
}

pub fn split_at_matches(regex: &Regex, machine: &mut Machine, text: &str) -> Step<Vec<Value>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    regex.each_match(machine, text, &mut |_, _, range| {
        if !range.is_empty() {
            pieces.push(&text[std::mem::replace(&mut start, range.end)..range.start]);
        }
        Ok(true)
    })?;
    pieces.extend((!text.is_empty()).then_some(&text[start..]));
    fields(machine, &mut pieces.into_iter())
}
