//! The OpenAPI schema of a CustomResourceDefinition: pruning, defaults and rules. CEL rules are not run.

use crate::value::text::join;
use crate::value::{NULL, Value, json};

/// The schema of one field of an object, if it has one.
fn field_schema<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
    schema.get("properties").entry(name).or(schema.entry("additionalProperties"))
}

fn child_path(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// Drops the fields that the schema does not have, adding their paths to `unknown`, and fills in defaults.
pub fn conform(schema: &Value, value: &mut Value, path: &str, unknown: &mut Vec<String>) {
    if value.is_list() && schema.has("items") {
        for (index, item) in value.items_mut().iter_mut().enumerate() {
            conform(schema.get("items"), item, &format!("{path}[{index}]"), unknown);
        }
    }
    if !value.is_map() || !schema.is_map() {
        return;
    }
    let keeps_unknown = schema.get("x-kubernetes-preserve-unknown-fields") == &true.into();
    let is_resource = path.is_empty() || schema.get("x-kubernetes-embedded-resource") == &true.into();
    let is_standard = |name: &str| is_resource && ["apiVersion", "kind", "metadata"].contains(&name);
    value.entries_mut().retain(|(name, child)| match field_schema(schema, name) {
        Some(field) => !child.is_null() || field.bool_at("nullable"),
        None if keeps_unknown || is_standard(name) => true,
        None => {
            unknown.push(child_path(path, name));
            false
        }
    });
    for (name, field) in
        schema.get("properties").entries().iter().filter(|(name, _)| value.entry(name).is_none()).collect::<Vec<_>>()
    {
        value.put(name, field.get("default").clone());
    }
    for (name, child) in value.entries_mut().iter_mut().filter(|(name, _)| !is_standard(name)) {
        conform(field_schema(schema, name).unwrap_or(NULL), child, &child_path(path, name), unknown);
    }
}

/// A rule of the schema that a value breaks.
pub(crate) struct Problem {
    pub path: String,
    pub keyword: Keyword,
    pub message: String,
}

pub(crate) enum Keyword {
    /// With the list of choices.
    Enum(Value),
    Required,
    Other,
}

pub(crate) fn problems(schema: &Value, value: &Value, path: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    find_problems(schema, value, path, &mut problems);
    problems
}

/// Adds the path and the message of each broken rule to `found`.
pub fn check(schema: &Value, value: &Value, path: &str, found: &mut Vec<(String, String)>) {
    found.extend(problems(schema, value, path).into_iter().map(|problem| (problem.path, problem.message)));
}

fn find_problems(schema: &Value, value: &Value, path: &str, problems: &mut Vec<Problem>) {
    if value.is_null() || !schema.is_map() || problems.len() > 100 {
        return;
    }
    let mut report = |keyword, message| problems.push(Problem { path: path.into(), keyword, message });
    let invalid =
        |shown: &dyn std::fmt::Debug, rule: String| format!("Invalid value: {shown:?}: {path} in body {rule}");
    let either = schema.get("x-kubernetes-int-or-string") == &true.into();
    let (wanted, found) = (if either { "integer,string" } else { schema.str_at("type") }, value.type_name());
    if !(wanted.is_empty() || wanted.contains(found) || wanted == "number" && found == "integer") {
        report(Keyword::Other, invalid(&Value::from(found), format!("must be of type {wanted}: \"{found}\"")));
    }
    if schema.has("enum") && !schema.items_at("enum").contains(value) {
        let all = join(schema.items_at("enum").iter().map(|choice| json::quote(&choice.to_string())), ", ");
        report(
            Keyword::Enum(schema.get("enum").clone()),
            format!("Unsupported value: {value:?}: supported values: {all}"),
        );
    }
    let mut broken = |message| report(Keyword::Other, message);
    for (bound, exclusive, side, sign) in
        [("minimum", "exclusiveMinimum", "greater", 1.0), ("maximum", "exclusiveMaximum", "less", -1.0)]
    {
        let margin = value.number().zip(schema.get(bound).number()).map(|(number, limit)| (number - limit) * sign);
        if margin.is_some_and(|margin| margin < 0.0 || margin == 0.0 && schema.bool_at(exclusive)) {
            let or_equal = if schema.bool_at(exclusive) { "" } else { " or equal to" };
            broken(invalid(value, format!("should be {side} than{or_equal} {}", schema.get(bound))));
        }
    }
    let size = (value.str().chars().count() + value.items().len()) as i64;
    let limit = |name: &str, applies: bool| schema.get(name).int().filter(|_| applies);
    if let Some(most) = limit("maxLength", value.is_str()).filter(|most| size > *most) {
        broken(format!("Too long: may not be more than {most} bytes"));
    }
    if let Some(least) = limit("minLength", value.is_str()).filter(|least| size < *least) {
        broken(invalid(value, format!("should be at least {least} chars long")));
    }
    if let Some(most) = limit("maxItems", value.is_list()).filter(|most| size > *most) {
        broken(format!("Too many: {size}: must have at most {most} item{}", if most == 1 { "" } else { "s" }));
    }
    if let Some(least) = limit("minItems", value.is_list()).filter(|least| size < *least) {
        broken(invalid(&Value::from(size), format!("should have at least {least} items")));
    }
    let pattern = schema.str_at("pattern");
    if value.is_str()
        && !pattern.is_empty()
        && regex_lite::Regex::new(pattern).is_ok_and(|regex| !regex.is_match(value.str()))
    {
        broken(invalid(value, format!("should match '{pattern}'")));
    }
    for (index, item) in value.items().iter().enumerate() {
        find_problems(schema.get("items"), item, &format!("{path}[{index}]"), problems);
    }
    for (name, child) in value.entries() {
        find_problems(field_schema(schema, name).unwrap_or(NULL), child, &child_path(path, name), problems);
    }
    let missing = schema.items_at("required").iter().filter(|name| value.is_map() && value.entry(name.str()).is_none());
    problems.extend(missing.map(|name| Problem {
        path: child_path(path, name.str()),
        keyword: Keyword::Required,
        message: "Required value".into(),
    }));
}
