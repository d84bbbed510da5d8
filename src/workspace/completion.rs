//! What may be typed at the cursor of a YAML file. It goes by indentation, since the text is rarely valid just then.

use crate::api::Kind;
use crate::schema::{Field, Form, Shape};
use crate::value::text::key_column;

#[derive(Debug, PartialEq)]
pub struct Suggestion {
    pub label: String,
    /// What to insert in the place of the word that has been started.
    pub text: String,
    pub detail: String,
}

/// The column of a line's key, and the key.
fn key_of(line: &str) -> (usize, Option<&str>) {
    let column = key_column(line);
    (column, line[column..].split_once(':').map(|(key, _)| key))
}

pub fn suggest(before: &str, after: &str) -> Vec<Suggestion> {
    let (before, after) =
        (before.rsplit("\n---").next().unwrap_or(before), after.split("\n---").next().unwrap_or(after));
    let kind_name =
        before.lines().chain(after.lines()).find_map(|line| line.strip_prefix("kind:")).unwrap_or_default().trim();
    let kind = Kind::BUILT_IN.iter().find(|kind| kind.name() == kind_name);
    let (above, line) = before.rsplit_once('\n').unwrap_or(("", before));
    let (column, key) = key_of(line);
    let (mut limit, mut path) = (column, Vec::new());
    for (indent, key) in above.lines().rev().filter(|line| !line.trim_start().starts_with('#')).map(key_of) {
        if let Some(key) = key.filter(|_| indent < limit) {
            path.push(key);
            limit = indent;
        }
    }
    let root = kind.map_or(Kind::Namespace.shape(), |kind| kind.shape());
    let shape =
        path.iter().rev().try_fold(root, |shape, key| shape.field(key).map(|field| field.shape)).unwrap_or(Shape::ANY);
    let Some(key) = key else {
        let field = |field: &Field| {
            let inner = match field.shape.form() {
                Form::List(_) => format!("\n{}- ", " ".repeat(column)),
                Form::Map(_) | Form::Struct(_) => format!("\n{}", " ".repeat(column + 2)),
                _ => " ".into(),
            };
            Suggestion {
                label: field.name.into(),
                text: format!("{}:{inner}", field.name),
                detail: field.shape.label(),
            }
        };
        return shape.element().map(|of| of.fields.iter().map(field).collect()).unwrap_or_default();
    };
    let values = match shape.field(key) {
        _ if path.is_empty() && key == "kind" => Kind::BUILT_IN.iter().map(|kind| kind.name()).collect(),
        _ if path.is_empty() && key == "apiVersion" => {
            kind.map_or(vec!["v1", "apps/v1", "batch/v1"], |kind| vec![kind.api_version()])
        }
        Some(field) if matches!(field.shape.form(), Form::Bool) => vec!["true", "false"],
        field => field.map(|field| field.choices()).unwrap_or_default(),
    };
    values
        .into_iter()
        .map(|value| Suggestion { label: value.into(), text: value.into(), detail: String::new() })
        .collect()
}
