//! A value of the wrong type for its field.

use super::Source;
use crate::say;
use crate::schema::decode::value_at;
use crate::schema::{Form, Shape};
use crate::value::text::indent_of;
use crate::value::yaml::Note;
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
                self.revalue(path, advice, &|value| json::quote(value))
            }
            Form::Int32 | Form::Int64 | Form::Bool if found.is_str() => {
                let advice = say!("{name} must be of type {wanted}, with no quotes.", name, wanted = expected.label());
                self.revalue(path, advice, &|value| value.trim_matches(['"', '\'']).into())
            }
            Form::Quantity => {
                let advice = say!("Write sizes as `512Mi` or `1Gi`, and CPU as `500m` or `2`: no `B`, and no space.");
                self.revalue(path, advice, &|value| {
                    let (number, unit) =
                        value.split_at(value.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(value.len()));
                    let size = unit.chars().next().filter(|first| "kmgtKMGT".contains(*first));
                    size.map_or(value.into(), |size| {
                        format!("{}{}i", number.trim_matches(['"', '\'', ' ']), size.to_ascii_uppercase())
                    })
                })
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
            Form::List(_) => self
                .revalue(path, say!("{name} is a list: put its items in `[ ]`.", name), &|value| format!("[{value}]")),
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
