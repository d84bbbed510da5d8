//! JSON Merge Patch (RFC 7386) and JSON Patch (RFC 6902).

use crate::map;
use crate::value::{Value, yaml};

pub fn merge(target: &Value, patch: &Value) -> Value {
    if !patch.is_map() {
        return patch.clone();
    }
    let mut merged = if target.is_map() {
        target.clone()
    } else {
        map! {}
    };
    for (key, change) in patch.entries() {
        merged.put(key, merge(target.get(key), change));
    }
    merged
}

/// The merge patch that turns `from` into `to`.
pub fn between(from: &Value, to: &Value) -> Value {
    if !from.is_map() || !to.is_map() {
        return to.clone();
    }
    let mut patch = map! {};
    for (key, _) in from.entries().iter().chain(to.entries()).filter(|(key, _)| from.get(key) != to.get(key)) {
        *patch.slot(key) = between(from.get(key), to.get(key));
    }
    patch
}

/// Applies the operations in order. The error says which one failed.
pub fn apply_operations(target: &Value, operations: &[Value]) -> Result<Value, String> {
    let mut document = target.clone();
    for operation in operations {
        apply_operation(&mut document, operation)
            .ok_or_else(|| format!("{} at {}", operation.get("op"), operation.get("path")))?;
        // Each `copy` can double the tree.
        yaml::check_size(&document).map_err(|limit| limit.to_string())?;
    }
    Ok(document)
}

fn apply_operation(document: &mut Value, operation: &Value) -> Option<()> {
    let path = operation.entry("path")?.str();
    let (from, value) = (operation.str_at("from"), operation.get("value").clone());
    match operation.str_at("op") {
        "add" => add(document, path, value),
        "remove" => take(document, path).map(drop),
        // The API server lets `replace` create the last key.
        "replace" => resolve(document, path).map(|old| *old = value.clone()).or_else(|| add(document, path, value)),
        "move" => take(document, from).and_then(|moved| add(document, path, moved)),
        "copy" => resolve(document, from).cloned().and_then(|copy| add(document, path, copy)),
        "test" => (resolve(document, path).cloned().unwrap_or_default() == value).then_some(()),
        _ => None,
    }
}

fn unescape(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}

fn resolve<'a>(document: &'a mut Value, pointer: &str) -> Option<&'a mut Value> {
    let mut segments = pointer.split('/');
    segments.next().filter(|first| first.is_empty())?;
    segments.map(unescape).try_fold(document, |parent, segment| {
        if parent.is_list() {
            parent.items_mut().get_mut(segment.parse::<usize>().ok()?)
        } else {
            parent.entry(&segment).is_some().then(|| parent.slot(&segment))
        }
    })
}

fn add(document: &mut Value, pointer: &str, value: Value) -> Option<()> {
    let (parent, last) = pointer.rsplit_once('/')?;
    let parent = resolve(document, parent)?;
    if !parent.is_list() {
        return parent.is_map().then(|| *parent.slot(&unescape(last)) = value);
    }
    let items = parent.items_mut();
    let index = if last == "-" { items.len() } else { last.parse().ok()? };
    (index <= items.len()).then(|| items.insert(index, value))
}

fn take(document: &mut Value, pointer: &str) -> Option<Value> {
    let taken = resolve(document, pointer)?.clone();
    let (parent, last) = pointer.rsplit_once('/')?;
    let parent = resolve(document, parent)?;
    if parent.is_list() {
        parent.items_mut().remove(last.parse().ok()?);
    } else {
        parent.put(&unescape(last), Value::Null);
    }
    Some(taken)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::parse;

    #[test]
    fn operations_apply_in_order_and_a_missing_path_fails() {
        let target = parse(r#"{"a/b":1,"list":[1,3]}"#).unwrap();
        let patch = r#"[{"op":"add","path":"/list/1","value":2},{"op":"move","from":"/a~1b","path":"/list/-"}]"#;
        assert_eq!(
            apply_operations(&target, parse(patch).unwrap().items()).unwrap().to_string(),
            r#"{"list":[1,2,3,1]}"#
        );
        assert!(apply_operations(&target, parse(r#"[{"op":"remove","path":"/x"}]"#).unwrap().items()).is_err());
    }
}
