//! What differs between two trees, field by field, or between two texts, line by line.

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

/// The hunks of `diff -u`.
pub fn unified(before: &str, after: &str) -> String {
    const CONTEXT: usize = 3;
    let lines = line_edits(&before.lines().collect::<Vec<_>>(), &after.lines().collect::<Vec<_>>());
    let changed: Vec<usize> = (0..lines.len()).filter(|at| lines[*at].0 != ' ').collect();
    let mut out = String::new();
    for hunk in changed.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1) {
        let (start, end) = (hunk[0].saturating_sub(CONTEXT), (hunk[hunk.len() - 1] + CONTEXT + 1).min(lines.len()));
        let [old, new] = ['+', '-'].map(|other| {
            let count = |lines: &[(char, &str)]| lines.iter().filter(|(mark, _)| *mark != other).count();
            let length = count(&lines[start..end]);
            format!("{},{length}", count(&lines[..start]) + usize::from(length > 0))
        });
        out += &format!("@@ -{old} +{new} @@\n");
        out.extend(lines[start..end].iter().map(|(mark, line)| format!("{mark}{line}\n")));
    }
    out
}

/// Each line with `-`, `+` or a space. After a difference it looks for the nearest pair of equal lines.
fn line_edits<'a>(mut old: &[&'a str], mut new: &[&'a str]) -> Vec<(char, &'a str)> {
    const FURTHEST: usize = 400;
    let mut edits = Vec::new();
    while !old.is_empty() || !new.is_empty() {
        let mut offsets = (0..FURTHEST).flat_map(|distance| (0..=distance).map(move |gone| (gone, distance - gone)));
        let meeting = offsets.find(|(gone, added)| old.get(*gone).is_some_and(|line| new.get(*added) == Some(line)));
        let (gone, added) = meeting.unwrap_or((old.len(), new.len()));
        let same = usize::from(meeting.is_some());
        for (mark, lines) in [('-', &old[..gone]), ('+', &new[..added]), (' ', &old[gone..gone + same])] {
            edits.extend(lines.iter().map(|line| (mark, *line)));
        }
        (old, new) = (&old[gone + same..], &new[added + same..]);
    }
    edits
}
