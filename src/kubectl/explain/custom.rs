//! `kubectl explain` for a custom kind, whose fields come from its definition.

use super::layout::{choices_line, field_heading, wrapped};
use crate::command::io::{Failure, Outcome};
use crate::map;
use crate::value::Value;

fn inner(schema: &Value) -> Option<&Value> {
    schema.entry("items").or(schema.entry("additionalProperties")).filter(|inner| inner.is_map())
}

/// The schema that has the fields: for a list or a map, that of its elements.
fn element(schema: &Value) -> &Value {
    inner(schema).map_or(schema, element)
}

fn label(schema: &Value) -> String {
    match (schema.str_at("type"), inner(schema)) {
        ("array", Some(inner)) => format!("[]{}", label(inner)),
        (_, Some(inner)) => format!("map[string]{}", label(inner)),
        ("object" | "", None) => "Object".into(),
        (scalar, None) => scalar.into(),
    }
}

fn choices(schema: &Value) -> Vec<&str> {
    schema.items_at("enum").iter().filter(|choice| choice.is_str()).map(Value::str).collect()
}

fn list_fields(schema: &Value, is_recursive: bool, margin: &str, out: &mut String) {
    for (name, field) in schema.get("properties").entries() {
        let required = if schema.get("required").holds(name) { " -required-" } else { "" };
        *out += &format!("{margin}{name}\t<{}>{required}\n{}", label(field), choices_line(margin, &choices(field)));
        if is_recursive {
            list_fields(element(field), true, &format!("{margin}  "), out);
        } else {
            *out += &wrapped(field.entry("description").map_or("<no description>", Value::str), 4);
            out.push('\n');
        }
    }
}

pub fn explain<'a>(root: &Value, path: impl Iterator<Item = &'a str>, is_recursive: bool) -> Outcome<String> {
    let (mut schema, mut out) = (root.clone(), String::new());
    for (name, kind) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        schema.fill(&format!("properties.{name}"), map! {"type": kind});
    }
    for name in path {
        let field = element(&schema).get("properties").entry(name);
        schema = field.ok_or_else(|| Failure::error(format!("field \"{name}\" does not exist")))?.clone();
        out = field_heading(name, &label(&schema), &choices(&schema));
    }
    out += "DESCRIPTION:\n";
    out += &schema.entry("description").map_or("    <empty>".into(), |text| wrapped(text.str(), 4));
    out.push('\n');
    if element(&schema).has("properties") {
        out += "FIELDS:\n";
        list_fields(element(&schema), is_recursive, "  ", &mut out);
    }
    Ok(out)
}
