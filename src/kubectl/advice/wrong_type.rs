//! A value of the wrong type for its field.

use super::Source;
use crate::say;
use crate::schema::decode::value_at;
use crate::schema::{Form, Shape};
use crate::value::quantity::Quantity;
use crate::value::text::indent_of;
use crate::value::yaml::{Note, half_width};
use crate::value::{Value, json};

impl Source<'_> {
    /// For a field of this document. The advice does not depend on the server's message.
    pub fn wrong_type(&self, path: &str, expected: Shape, _message: &str) -> Note {
        self.retype(path, expected, value_at(self.value, path))
    }

    pub(super) fn retype(&self, path: &str, expected: Shape, found: &Value) -> Note {
        let name = path.rsplit('.').next().unwrap_or(path);

        match expected.form() {
            Form::String if matches!(found, Value::Int(_) | Value::Float(_) | Value::Bool(_)) => {
                let advice = say!(
                    "Quote this: {name} must be a string, and YAML reads it as a number or as true or false.",
                    name
                );
                self.revalue(path, advice, &|value| Some(json::quote(value)))
            }
            Form::Int32 | Form::Int64 | Form::Bool if is_quoted_literal(found, expected) => {
                let advice = say!("{name} must be of type {wanted}, with no quotes.", name, wanted = expected.label());
                self.revalue(path, advice, &|_| Some(found.str().trim().into()))
            }
            Form::Int32 | Form::Int64 if found.is_str() => {
                let digits = half_width(found.str()).trim_end_matches([',', ';']).to_string();
                let advice = say!("{name} must be a whole number in digits, such as `3`.", name);
                self.revalue(path, advice, &|_| is_plain_number(&digits).then(|| digits.clone()))
            }
            Form::Bool if found.is_str() => self.note(path, say!("{name} must be `true` or `false`.", name)),
            Form::Quantity if name == "cpu" => {
                let advice = say!("Write CPU in cores, as `2` or `0.5`, or in thousandths, as `500m`, with no space.");
                self.revalue(path, advice, &|_| respell_quantity(found.str(), cpu_unit))
            }
            Form::Quantity => {
                let advice = say!("Write sizes as `512Mi` or `1Gi`: no `B`, and no space.");
                self.revalue(path, advice, &|_| respell_quantity(found.str(), size_unit))
            }
            Form::List(_) if found.is_map() => {
                let mut note = self.note(path, say!("{name} is a list: start each item with `- `.", name));
                for number in self.own_line(path).map_or(0..0, |line| line + 1..self.block(line).end) {
                    let (margin, text) = self.line(number).split_at(indent_of(self.line(number)));
                    note.fix.push((
                        number,
                        Some(format!("{margin}{}{text}", if note.fix.is_empty() { "- " } else { "  " })),
                    ));
                }
                note
            }
            Form::List(_) => {
                let advice = say!("{name} is a list: put its items in `[ ]`.", name);
                self.revalue(path, advice, &|value| (!value.is_empty()).then(|| format!("[{value}]")))
            }
            Form::Struct(_) | Form::Map(_) if found.is_list() => {
                self.note(path, say!("{name} is not a list: take away the `-` before its fields.", name))
            }
            Form::Struct(_) | Form::Map(_) => {
                self.note(path, say!("{name} holds fields. Each is `key: value`, with a space after the colon.", name))
            }
            Form::Bytes => self.note(path, say!("Values under `data` are Base64. Plain text goes under `stringData`.")),
            _ => self.note(path, say!("{name} must be of type {wanted}.", name, wanted = expected.label())),
        }
    }
}

/// Whether only its quotes keep `found` from being a number or a boolean, as `expected` is.
fn is_quoted_literal(found: &Value, expected: Shape) -> bool {
    match expected.form() {
        Form::Bool => ["true", "false"].contains(&found.str().trim().to_ascii_lowercase().as_str()),
        _ => is_plain_number(found.str().trim()),
    }
}

/// A leading zero would make it octal.
pub(super) fn is_plain_number(text: &str) -> bool {
    text.parse::<i32>().is_ok_and(|number| number.to_string() == text)
}

/// `suffix` takes a unit in lower case, and gives the one that Kubernetes has for it.
fn respell_quantity(written: &str, suffix: fn(&str) -> Option<&'static str>) -> Option<String> {
    let (number, unit) = written.split_at(written.find(char::is_alphabetic)?);
    let respelled = format!("{}{}", number.trim(), suffix(&unit.trim().to_lowercase())?);
    (!number.trim().is_empty() && Quantity::parse(&respelled).is_ok()).then_some(respelled)
}

fn cpu_unit(unit: &str) -> Option<&'static str> {
    match unit.strip_suffix('s').unwrap_or(unit) {
        "m" | "mcpu" | "milli" | "millicore" | "millicpu" | "毫核" => Some("m"),
        "c" | "core" | "cpu" | "vcpu" | "核" => Some(""),
        _ => None,
    }
}

fn size_unit(unit: &str) -> Option<&'static str> {
    let prefix = unit.trim_end_matches('b').trim_end_matches('i');
    ["Ki", "Mi", "Gi", "Ti"].into_iter().find(|suffix| suffix[..1].eq_ignore_ascii_case(prefix))
}
