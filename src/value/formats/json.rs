//! JSON out, byte for byte as Go writes it, and JSON in.

use crate::value::{Text, Value};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt::{self, Write};

pub fn parse(text: &str) -> Result<Value, serde_json::Error> {
    serde_json::from_str(text).map(|AsWritten(value)| with_sorted_keys(&value))
}

/// Values that follow one another.
pub fn parse_stream(text: &str) -> Result<Vec<Value>, serde_json::Error> {
    Ok(parse_stream_in_order(text)?.iter().map(with_sorted_keys).collect())
}

/// The same, with keys in the order of the text, as `jq` keeps them. The values are fit only for reading.
pub fn parse_stream_in_order(text: &str) -> Result<Vec<Value>, serde_json::Error> {
    serde_json::Deserializer::from_str(text).into_iter().map(|read| read.map(|AsWritten(value)| value)).collect()
}

fn with_sorted_keys(value: &Value) -> Value {
    match value {
        Value::List(items) => Value::list(items.iter().map(with_sorted_keys)),
        Value::Map(entries) => {
            Value::from_entries(entries.iter().map(|(key, each)| (key.clone(), with_sorted_keys(each))).collect())
        }
        other => other.clone(),
    }
}

pub fn compact(value: &Value) -> String {
    Style { indent: 0, escape_markup: true }.write(value)
}

/// As `kubectl -o json` prints it.
pub fn pretty(value: &Value) -> String {
    Style { indent: 4, escape_markup: true }.write(value)
}

/// A string in double quotes, as Go's `%q` prints it.
pub fn quote(text: &str) -> String {
    let mut out = String::new();
    Style { indent: 0, escape_markup: false }.string(text, &mut out);
    out
}

#[derive(Clone, Copy)]
pub struct Style {
    pub indent: usize,
    /// Go writes `<`, `>` and `&` as `\u00XX`.
    pub escape_markup: bool,
}

impl Style {
    pub fn write(self, value: &Value) -> String {
        let mut out = String::new();
        self.value(value, 0, &mut out);
        out
    }

    fn value(self, value: &Value, depth: usize, out: &mut String) {
        match value {
            Value::Null => out.push_str("null"),
            Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Value::Int(number) => _ = write!(out, "{number}"),
            Value::Float(number) => out.push_str(&float(*number)),
            Value::Str(text) => self.string(text, out),
            Value::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.separate(index > 0, depth + 1, out);
                    self.value(item, depth + 1, out);
                }
                self.close(']', items.is_empty(), depth, out);
            }
            Value::Map(entries) => {
                out.push('{');
                for (index, (key, item)) in entries.iter().enumerate() {
                    self.separate(index > 0, depth + 1, out);
                    self.string(key, out);
                    out.push_str(if self.indent > 0 { ": " } else { ":" });
                    self.value(item, depth + 1, out);
                }
                self.close('}', entries.is_empty(), depth, out);
            }
        }
    }

    fn separate(self, comma: bool, depth: usize, out: &mut String) {
        out.push_str(if comma { "," } else { "" });
        if self.indent > 0 {
            out.push('\n');
            out.extend(std::iter::repeat_n(' ', depth * self.indent));
        }
    }

    fn close(self, bracket: char, empty: bool, depth: usize, out: &mut String) {
        if !empty {
            self.separate(false, depth, out);
        }
        out.push(bracket);
    }

    fn string(self, text: &str, out: &mut String) {
        out.push('"');
        for letter in text.chars() {
            match letter {
                '"' => out.push_str("\\\""),
                '\\' => out.push_str("\\\\"),
                '\n' => out.push_str("\\n"),
                '\r' => out.push_str("\\r"),
                '\t' => out.push_str("\\t"),
                '<' | '>' | '&' if !self.escape_markup => out.push(letter),
                '<' | '>' | '&' | '\0'..='\x1f' | '\u{2028}' | '\u{2029}' => {
                    _ = write!(out, "\\u{:04x}", letter as u32)
                }
                _ => out.push(letter),
            }
        }
        out.push('"');
    }
}

pub fn float(number: f64) -> String {
    serde_json::Number::from_f64(number).map_or("null".into(), |number| number.to_string())
}

/// A string as it is; anything else as compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Value::Str(text) = self { f.write_str(text) } else { f.write_str(&compact(self)) }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&compact(self))
    }
}

struct AsWritten(Value);

impl<'de> Deserialize<'de> for AsWritten {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<AsWritten, D::Error> {
        input.deserialize_any(AnyValue).map(AsWritten)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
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

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut items: Vec<Value> = Vec::new();
        while let Some(AsWritten(item)) = input.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut entries: Vec<(Text, Value)> = Vec::new();
        while let Some((AsWritten(key), AsWritten(value))) = input.next_entry()? {
            entries.push((key.text(), value));
        }
        Ok(Value::in_given_order(entries))
    }
}
