//! YAML in and out, as kubectl reads and prints it.

mod read;
mod scalar;
mod source;
mod suspects;
mod write;

pub use read::{Mark, check_size};
pub use source::decode_bytes;
pub(crate) use source::{document_at, is_blank_or_comment, lines, structural_lines};
pub use suspects::{Note, suspects};
pub(crate) use suspects::{does_not_fit, half_width};
pub use write::write;

use crate::phrase::Phrase;
use crate::say;
use crate::value::{Value, json};
use std::fmt;

pub const MAX_BYTES: usize = 8 << 20;
pub const MAX_DEPTH: usize = 100;
pub const MAX_NODES: usize = 1_000_000;

/// One document of a file, with the text that it came from.
#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    text: std::rc::Rc<str>,
    /// The line of the file, from 1, on which `text` starts.
    pub first_line: usize,
    /// The path of `value` in the text, with a dot after it, if it is an item of a List.
    prefix: String,
}

/// A file's documents up to the first that cannot be read, since kubectl acts on those before it stops.
#[derive(Default)]
pub struct Parsed {
    pub documents: Vec<Document>,
    pub error: Option<ParseError>,
}

#[derive(Clone, Debug)]
pub struct ParseError {
    /// What kubectl says.
    pub message: String,
    /// The line and the cure.
    pub note: Note,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Bytes,
    Depth,
    Nodes,
}

impl Limit {
    fn cure(self) -> Phrase {
        match self {
            Limit::Bytes => say!("Split the input into smaller files."),
            Limit::Depth => say!("No Kubernetes object nests this deep. Check the brackets and the indentation."),
            Limit::Nodes => say!("Each alias counts as a full copy of its anchor. Use fewer, or split the input."),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Bytes => "the input is over kubestep's limit of 8 MiB",
            Limit::Depth => "the input is over kubestep's limit of 100 levels of nesting",
            Limit::Nodes => "the input is over kubestep's limit of 1,000,000 nodes after aliases",
        })
    }
}

/// Reads YAML or JSON with any number of documents. Past a limit, none is returned.
pub fn parse(text: &str) -> Parsed {
    parse_within_limits(text).unwrap_or_else(|limit| {
        let error = ParseError { message: limit.to_string(), note: Note::new(0, limit.cure()) };
        Parsed { documents: Vec::new(), error: Some(error) }
    })
}

/// Reads one value, such as a patch given on the command line.
pub fn parse_one(text: &str) -> Result<Value, ParseError> {
    let parsed = parse(text);
    parsed.error.map_or_else(|| Ok(parsed.documents.first().map(|first| first.value.clone()).unwrap_or_default()), Err)
}

fn parse_within_limits(original: &str) -> Result<Parsed, Limit> {
    if original.len() > MAX_BYTES {
        return Err(Limit::Bytes);
    }
    let text = source::tidy(original);
    source::check_outline(&text)?;
    let mut parsed = Parsed::default();
    if let Some(values) = text.trim_start().starts_with('{').then(|| json::parse_stream(&text).ok()).flatten() {
        check_size(&Value::list(&values))?;
        let text = std::rc::Rc::<str>::from(text);
        parsed.documents.extend(values.into_iter().map(|value| Document {
            value,
            text: text.clone(),
            first_line: 1,
            prefix: String::new(),
        }));
        return Ok(parsed);
    }
    let mut budget = read::Budget::default();
    for (first_line, part) in source::split(&text) {
        match read::document(part, &mut budget) {
            Ok(Value::Null) => {}
            Ok(value) => {
                parsed.documents.push(Document { value, text: part.into(), first_line, prefix: String::new() })
            }
            Err(read::Failure::Limit(limit)) => return Err(limit),
            Err(read::Failure::Syntax { message, problem, line }) => {
                let note = suspects::explain(original, &problem, first_line + line - 1);
                parsed.error = Some(ParseError { message, note });
                break;
            }
        }
    }
    Ok(parsed)
}

impl Document {
    /// The items of a `kind: List`, each as a document; any other document as it is.
    pub fn items(&self) -> Vec<Document> {
        if !self.value.str_at("kind").ends_with("List") || self.value.entry("items").is_none() {
            return vec![self.clone()];
        }
        let item = |(index, value): (usize, &Value)| Document {
            value: value.clone(),
            prefix: format!("items[{index}]."),
            ..self.clone()
        };
        self.value.items_at("items").iter().enumerate().map(item).collect()
    }

    /// Where each key stands in the file. It reads the text again, so only errors and the editor pay for it.
    pub fn marks(&self) -> Vec<Mark> {
        let placed = |mark: Mark| {
            Some(Mark { path: mark.path.strip_prefix(&self.prefix)?.into(), line: mark.line + self.first_line - 1 })
        };
        read::marks(&self.text).into_iter().filter_map(placed).collect()
    }
}

/// The line of the field at `path`, or else of its nearest ancestor that the text has.
pub fn line_of(marks: &[Mark], path: &str) -> Option<usize> {
    let mut path = path;
    loop {
        let is_item = |mark: &&Mark| path.ends_with(']') && mark.path.starts_with(path);
        if let Some(mark) = marks.iter().rfind(|mark| mark.path == path).or_else(|| marks.iter().find(is_item)) {
            return Some(mark.line);
        }
        path = &path[..path.rfind(['.', '['])?];
    }
}

#[cfg(test)]
mod tests;
