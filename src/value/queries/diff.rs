//! What differs between two trees, field by field, or between two texts, line by line.

use crate::value::{NULL, Value};
use similar::{Algorithm, ChangeTag, DiffOp};
use std::fmt::Write;
use std::ops::Range;

/// The unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 3;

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

/// The hunks of `diff -u`. Like Git's, the search settles for a longer answer where the shortest would cost too much.
pub fn unified(before: &str, after: &str) -> String {
    let old: Vec<&str> = before.lines().collect();
    let new: Vec<&str> = after.lines().collect();
    let edits = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut out = String::new();
    for hunk in similar::group_diff_ops(edits, CONTEXT) {
        _ = writeln!(out, "@@ -{} +{} @@", span(&hunk, DiffOp::old_range), span(&hunk, DiffOp::new_range));
        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            let mark = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            _ = writeln!(out, "{mark}{}", change.value());
        }
    }
    out
}

/// `first line,length` of one side of a hunk. An empty side is placed by the line before it.
fn span(hunk: &[DiffOp], side: fn(&DiffOp) -> Range<usize>) -> String {
    let start = hunk.first().map_or(0, |edit| side(edit).start);
    let length: usize = hunk.iter().map(|edit| side(edit).len()).sum();
    format!("{},{length}", start + usize::from(length > 0))
}
