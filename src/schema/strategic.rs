//! Strategic merge: lists of containers, ports and the like merge by key, where plain merging would replace them.

use super::{Field, Shape};
use crate::map;
use crate::value::text::join;
use crate::value::{NULL, Value};

/// What `kubectl patch` does by default, directives included.
pub fn patch(shape: Shape, live: &Value, change: &Value) -> Result<Value, String> {
    Merge { shape, field: None, is_apply: false }.value(NULL, change, live)
}

/// What `kubectl apply` does: it sets what `wanted` has, removes what only `last` had, and leaves the rest of `live`.
pub fn three_way(shape: Shape, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
    Merge { shape, field: None, is_apply: true }.value(last, wanted, live)
}

#[derive(Clone, Copy)]
struct Merge {
    shape: Shape,
    field: Option<&'static Field>,
    is_apply: bool,
}

impl Merge {
    fn value(self, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        match self.field {
            _ if wanted.is_map() => self.map(last, wanted, live),
            Some(field) if wanted.is_list() && field.merges() => self.list(field.merge_key, last, wanted, live),
            _ => Ok(wanted.clone()),
        }
    }

    fn map(self, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        let mut merged = match wanted.get("$patch").str() {
            "delete" => return Ok(Value::Null),
            "" | "merge" if live.is_map() => live.clone(),
            "" | "merge" | "replace" => map! {},
            other => return Err(format!("unknown patch type: {other} in map: {}", go_map(wanted))),
        };
        for (key, _) in last.entries().iter().filter(|(key, _)| wanted.entry(key).is_none()) {
            merged.put(key, Value::Null);
        }
        for (key, child) in wanted.entries() {
            if let Some(list) = key.strip_prefix("$deleteFromPrimitiveList/") {
                merged.slot(list).items_mut().retain(|item| !child.items().contains(item));
            } else if !key.starts_with('$') {
                let field = self.shape.field(key);
                let inner = Merge { shape: field.map_or(Shape::ANY, |field| field.shape), field, ..self };
                merged.put(key, inner.value(last.get(key), child, merged.get(key))?);
            }
        }
        let is_union = self.is_apply && self.field.is_some_and(Field::retains_keys) && !wanted.is_zero();
        if is_union {
            merged.entries_mut().retain(|(key, _)| wanted.entry(key).is_some());
        } else if let Some(kept) = wanted.entry("$retainKeys") {
            merged.entries_mut().retain(|(key, _)| kept.holds(key));
        }
        Ok(merged)
    }

    fn list(self, key: &str, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        if wanted.items().iter().any(|item| item.get("$patch").str() == "replace") {
            return Ok(Value::list(wanted.items().iter().filter(|item| item.entry("$patch").is_none())));
        }
        let identity = |item: &Value| if key.is_empty() { item.clone() } else { item.get(key).clone() };
        let place = |list: &Value, item: &Value| list.items().iter().position(|each| identity(each) == identity(item));
        let twin = |list: &Value, item: &Value| place(list, item).map_or(Value::Null, |at| list.items()[at].clone());
        let is_unmentioned = |(_, item): &(usize, &Value)| place(wanted, item).or(place(last, item)).is_none();
        let mut untouched = live.items().iter().enumerate().filter(is_unmentioned).peekable();
        let mut merged: Vec<Value> = Vec::new();
        for item in wanted.items() {
            if identity(item).is_null() {
                return Err(format!("map: {} does not contain declared merge key: {key}", go_map(item)));
            }
            // Items that the patch does not name stay ahead of those that they were ahead of; new ones go first.
            while let Some((_, earlier)) = untouched.next_if(|(at, _)| Some(*at) < place(live, item)) {
                merged.push(earlier.clone());
            }
            let is_twin = |other: &&Value| identity(other) == identity(item);
            let has_twins = wanted.items().iter().filter(is_twin).count() > 1;
            let base = if has_twins { Value::Null } else { twin(live, item) };
            let item = if item.is_map() { self.map(&twin(last, item), item, &base)? } else { item.clone() };
            merged.extend(Some(item).filter(|item| !item.is_null()));
        }
        merged.extend(untouched.map(|(_, item)| item.clone()));
        Ok(merged.into())
    }
}

/// A value as Go's `%v` prints it.
pub fn go_map(value: &Value) -> String {
    match value {
        Value::Map(entries) => {
            format!("map[{}]", join(entries.iter().map(|(key, each)| format!("{key}:{}", go_map(each))), " "))
        }
        Value::List(items) => format!("[{}]", join(items.iter().map(go_map), " ")),
        Value::Null => "<nil>".into(),
        other => other.to_string(),
    }
}
