//! What differs between two trees, field by field.

use super::{NULL, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct FieldChange {
    pub path: String,
    pub before: Value,
    pub after: Value,
}

/// The leaves that differ. List items are paired by their `name` or `type` where they have one.
pub fn fields(before: &Value, after: &Value) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    compare(String::new(), before, after, &mut changes);
    changes
}

fn compare(path: String, before: &Value, after: &Value, changes: &mut Vec<FieldChange>) {
    if before == after {
        return;
    }
    let both = |is: fn(&Value) -> bool| [before, after].iter().all(|side| side.is_null() || is(side));
    let count = changes.len();
    if both(Value::is_map) {
        let removed = before.entries().iter().filter(|(key, _)| after.entry(key).is_none());
        for (key, _) in after.entries().iter().chain(removed) {
            let path = if path.is_empty() { key.to_string() } else { format!("{path}.{key}") };
            compare(path, before.get(key), after.get(key), changes);
        }
    } else if both(|side| side.is_list() && side.items().iter().all(Value::is_map)) {
        compare_lists(&path, before, after, changes);
    }
    if changes.len() == count {
        changes.push(FieldChange { path, before: before.clone(), after: after.clone() });
    }
}

fn compare_lists(path: &str, before: &Value, after: &Value, changes: &mut Vec<FieldChange>) {
    let all = || before.items().iter().chain(after.items());
    if let Some(label) = ["name", "type"].into_iter().find(|label| all().all(|item| item.get(label).is_str())) {
        let removed = before.items().iter().filter(|item| after.find(label, item.str_at(label)).is_null());
        for name in after.items().iter().chain(removed).map(|item| item.str_at(label)) {
            compare(format!("{path}[{name}]"), before.find(label, name), after.find(label, name), changes);
        }
        return;
    }
    for index in 0..before.items().len().max(after.items().len()) {
        let [before, after] = [before, after].map(|side| side.items().get(index).unwrap_or(NULL));
        compare(format!("{path}[{index}]"), before, after, changes);
    }
}
