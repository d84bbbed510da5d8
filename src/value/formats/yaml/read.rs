//! One YAML document to a tree. serde_yaml parses; this adds YAML 1.1's scalars, `<<` merges and the limits.

use super::{Limit, MAX_BYTES, MAX_DEPTH, MAX_NODES, scalar};
use crate::value::{Text, Value};
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use std::fmt::{self, Write};

/// Each mark holds its whole path, so long keys over many short ones would fill memory.
const LONGEST_MARK: usize = 400;

/// A key and its line, such as `spec.containers[0].image` on line 12.
#[derive(Clone, Debug)]
pub struct Mark {
    pub path: String,
    pub line: usize,
}

pub enum Failure {
    Limit(Limit),
    /// `message` is kubectl's. `line` counts from the document's first, and is where to look.
    Syntax {
        message: String,
        problem: String,
        line: usize,
    },
}

/// What a file has used so far, with aliases expanded.
#[derive(Default)]
pub struct Budget {
    nodes: usize,
    text_bytes: usize,
}

impl Budget {
    fn spend(&mut self, depth: usize, text_bytes: usize) -> Result<(), Limit> {
        self.nodes += 1;
        self.text_bytes += text_bytes;
        match () {
            () if depth > MAX_DEPTH => Err(Limit::Depth),
            () if self.nodes > MAX_NODES => Err(Limit::Nodes),
            () if self.text_bytes > MAX_BYTES => Err(Limit::Bytes),
            () => Ok(()),
        }
    }
}

/// Holds a tree that did not come through the YAML reader to the same limits.
pub fn check_size(value: &Value) -> Result<(), Limit> {
    fn count(value: &Value, depth: usize, budget: &mut Budget) -> Result<(), Limit> {
        budget.spend(depth, value.str().len())?;
        value.children().try_for_each(|child| count(child, depth + 1, budget))
    }
    count(value, 0, &mut Budget::default())
}

pub fn document(text: &str, budget: &mut Budget) -> Result<Value, Failure> {
    Reader::new(text, budget, None).read()
}

pub fn marks(text: &str) -> Vec<Mark> {
    let mut offsets = Vec::new();
    _ = Reader::new(text, &mut Budget::default(), Some(&mut offsets)).read();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    offsets.into_iter().map(|(path, at)| Mark { path, line: line_ends.partition_point(|end| *end < at) + 1 }).collect()
}

struct Reader<'a> {
    text: &'a str,
    budget: &'a mut Budget,
    depth: usize,
    /// Where the string that was read last starts in `text`.
    last_offset: Option<usize>,
    path: String,
    offsets: Option<&'a mut Vec<(String, usize)>>,
    passed_limit: Option<Limit>,
    /// A failure that Go words in its own way.
    refusal: Option<String>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, budget: &'a mut Budget, offsets: Option<&'a mut Vec<(String, usize)>>) -> Reader<'a> {
        let path = String::new();
        Reader { text, budget, depth: 0, last_offset: None, path, offsets, passed_limit: None, refusal: None }
    }

    fn read(mut self) -> Result<Value, Failure> {
        // Like kubectl, this reads up to a `...` and no further.
        let Some(first) = serde_yaml::Deserializer::from_str(self.text).next() else { return Ok(Value::Null) };
        (&mut self).deserialize(first).map_err(|error| self.failure(&error))
    }

    fn failure(&mut self, error: &serde_yaml::Error) -> Failure {
        let said = error.to_string();
        if let Some(limit) = self.passed_limit.or(said.contains("repetition limit").then_some(Limit::Nodes)) {
            return Failure::Limit(limit);
        }
        let (mut line, offset) = error.location().map_or((1, 0), |place| (place.line(), place.index()));
        let problem = said.split(" at line ").next().and_then(|head| head.split(" at position ").next());
        let problem = problem.and_then(|head| head.split(", while ").next()).unwrap_or(&said).to_string();
        let detail = if let Some(refusal) = self.refusal.take() {
            refusal
        } else if problem.ends_with("unknown anchor") {
            let alias = self.text.get(offset + 1..).and_then(|rest| rest.split([' ', '\n', ',', ']', '}']).next());
            format!("yaml: unknown anchor '{}' referenced", alias.unwrap_or_default())
        } else if line == 1 {
            format!("yaml: {problem}")
        } else {
            // Go counts lines from 0 in the errors of its parser, and from 1 in those of its scanner.
            let from_parser = said.contains("while parsing a") && !said.contains("quoted scalar");
            format!("yaml: line {}: {problem}", line - usize::from(from_parser))
        };
        if let Some((_, opened)) = said.split_once("while scanning").and_then(|(_, rest)| rest.split_once(" at line "))
        {
            let is_about_opening = problem.contains("end of stream") || problem.contains("expected ':'");
            line = opened.split(' ').next().and_then(|n| n.parse().ok()).filter(|_| is_about_opening).unwrap_or(line);
        }
        Failure::Syntax { message: format!("error converting YAML to JSON: {detail}"), problem, line }
    }

    fn spend<E: de::Error>(&mut self, text_bytes: usize) -> Result<(), E> {
        self.budget.spend(self.depth, text_bytes).map_err(|limit| {
            self.passed_limit = Some(limit);
            E::custom("limit")
        })
    }

    fn refuse<E: de::Error>(&mut self, message: String) -> E {
        let error = E::custom(&message);
        self.refusal = Some(message);
        error
    }

    fn key_text<E: de::Error>(&mut self, key: &Value) -> Result<Text, E> {
        match key {
            Value::Str(text) => Ok(text.clone()),
            Value::Map(_) | Value::List(_) => {
                let inner = key.entries().first().map_or("", |(name, _)| name);
                let go_form = format!("map[interface {{}}]interface {{}}{{\"{inner}\":interface {{}}(nil)}}");
                Err(self.refuse(format!("yaml: invalid map key: {go_form}")))
            }
            other => Ok(other.to_string().into()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        self.spend(0)?;
        self.last_offset = None;
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Value, E> {
        Ok(Value::Float(number as f64))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Value, E> {
        Ok(Value::Float(number as f64))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        let go_form = if number.is_nan() {
            "NaN"
        } else if number > 0.0 {
            "+Inf"
        } else {
            "-Inf"
        };
        if number.is_finite() {
            Ok(number.into())
        } else {
            Err(self.refuse(format!("json: unsupported value: {go_form}")))
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.budget.text_bytes += text.len();
        Ok(text.into())
    }

    /// A string that is borrowed from the input shows, by what stands around it, whether it was quoted.
    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Value, E> {
        let offset = (text.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let Some(before) = self.text.get(..offset) else { return self.visit_str(text) };
        self.last_offset = Some(offset);
        let is_plain = !before.ends_with(['"', '\'']) && !before.trim_ascii_end().ends_with("!!str");
        let in_block = || ["|-", ">-"].iter().any(|header| before.trim_ascii_end().ends_with(header));
        scalar::resolve(text).filter(|_| is_plain && !in_block()).map_or_else(|| self.visit_str(text), Ok)
    }

    /// kubectl ignores tags that it does not know.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        let (de::IgnoredAny, content) = tagged.variant()?;
        content.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let (mut items, parent) = (Vec::<Value>::new(), self.path.len());
        self.depth += 1;
        loop {
            if self.offsets.is_some() {
                _ = write!(self.path, "[{}]", items.len());
            }
            let item = input.next_element_seed(&mut *self)?;
            self.path.truncate(parent);
            let Some(item) = item else { break };
            items.push(item);
        }
        self.depth -= 1;
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let (mut merged, mut own, parent) = (Vec::new(), Vec::new(), self.path.len());
        self.depth += 1;
        while let Some(key) = input.next_key_seed(&mut *self)? {
            let key = self.key_text(&key)?;
            if let Some(offsets) = &mut self.offsets {
                _ = write!(self.path, "{}{key}", if parent == 0 { "" } else { "." });
                offsets.extend(
                    self.last_offset
                        .filter(|_| self.path.len() <= LONGEST_MARK)
                        .map(|offset| (self.path.clone(), offset)),
                );
            }
            let value = input.next_value_seed(&mut *self)?;
            self.path.truncate(parent);
            if &*key != "<<" {
                own.push((key, value));
            } else if value.is_map() || value.is_list() && value.items().iter().all(Value::is_map) {
                merged.extend(value.items().iter().rev().chain([&value]).flat_map(Value::entries).cloned());
            } else {
                return Err(self.refuse("yaml: map merge requires map or sequence of maps as the value".into()));
            }
        }
        self.depth -= 1;
        merged.append(&mut own);
        Ok(Value::from_entries(merged))
    }
}
