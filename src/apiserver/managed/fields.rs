//! Sets of fields, and their two spellings: `fieldsV1`, and the paths of error messages.

use super::layout::Layout;
use crate::map;
use crate::value::text::join;
use crate::value::{Text, Value, json, sorted};

/// Comes before each step of a path. It sorts first, so all that is within a field directly follows it.
const SEPARATOR: char = '\0';

/// Fields of `metadata` that have no manager.
const UNMANAGED: [&str; 9] = [
    "name",
    "namespace",
    "uid",
    "creationTimestamp",
    "generation",
    "resourceVersion",
    "selfLink",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

pub(super) fn descend(path: &str, step: &str) -> String {
    format!("{path}{SEPARATOR}{step}")
}

pub(super) fn annotation_path(name: &str) -> String {
    ["metadata", "annotations", name].iter().fold(String::new(), |path, key| descend(&path, &format!("f:{key}")))
}

pub(super) fn is_in_status(path: &str) -> bool {
    steps(path).next() == Some("f:status")
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(SEPARATOR).skip(1)
}

pub(super) fn is_managed(path: &str) -> bool {
    let mut keys = steps(path).map(|step| step.trim_start_matches("f:"));
    match keys.next() {
        Some("apiVersion" | "kind") => false,
        Some("metadata") => keys.next().is_some_and(|key| !UNMANAGED.contains(&key)),
        _ => true,
    }
}

/// Such as `.spec.containers[name="web"].image`.
pub(super) fn spell(path: &str) -> String {
    let spell_step = |step: &str| match step.split_at_checked(2) {
        Some(("k:", keys)) => {
            let keys = json::parse(keys).unwrap_or_default();
            format!("[{}]", join(keys.entries().iter().map(|(key, value)| format!("{key}={value:?}")), ","))
        }
        Some(("v:", value)) => format!("[={value}]"),
        _ => format!(".{}", step.trim_start_matches("f:")),
    };
    steps(path).map(spell_step).collect()
}

fn visit(layout: Layout, value: &Value, path: &str, see: &mut dyn FnMut(&str, Layout, &Value)) {
    for part in layout.parts(value) {
        let path = descend(path, &part.step);
        if is_managed(&path) {
            see(&path, part.layout, part.value);
        }
        visit(part.layout, part.value, &path, see);
    }
}

/// A map from the path of every field to its value, with `{}` for those that have parts.
fn flatten(layout: Layout, object: &Value) -> Value {
    let (mut found, holder) = (Vec::new(), map! {});
    visit(layout, object, "", &mut |path, layout, value| {
        found.push((path.into(), if layout.has_parts(value) { holder.clone() } else { value.clone() }));
    });
    Value::from_entries(found)
}

/// What a write does to an object's fields.
pub(super) struct Comparison {
    /// Added, or given another value.
    pub changed: FieldSet,
    pub removed: FieldSet,
}

impl Comparison {
    pub fn of(layout: Layout, old: &Value, new: &Value) -> Comparison {
        let (old, new) = (flatten(layout, old), flatten(layout, new));
        let changed = new.entries().iter().filter(|(path, value)| old.entry(path) != Some(value));
        let removed = old.entries().iter().filter(|(path, _)| new.entry(path).is_none());
        Comparison {
            changed: FieldSet(changed.map(|(path, _)| path.clone()).collect()),
            removed: FieldSet(removed.map(|(path, _)| path.clone()).collect()),
        }
    }
}

/// Sorted paths.
#[derive(Clone, Default, PartialEq)]
pub(super) struct FieldSet(Vec<Text>);

impl FieldSet {
    pub fn new(paths: Vec<Text>) -> FieldSet {
        let mut paths = sorted(paths, &Ord::cmp);
        paths.dedup();
        FieldSet(paths)
    }

    /// What applying `manifest` claims. Naming a field of a struct does not claim the struct.
    pub fn claimed_by(layout: Layout, manifest: &Value) -> FieldSet {
        let mut paths = Vec::new();
        visit(layout, manifest, "", &mut |path, layout, value| {
            if !layout.is_field || !layout.has_parts(value) || value.is_map() && value.is_zero() {
                paths.push(path.into());
            }
        });
        FieldSet::new(paths)
    }

    /// The fields that `manifest` spells as `null`, and that `live` lacks.
    pub fn nulls_in(layout: Layout, manifest: &Value, live: &Value) -> FieldSet {
        let (wanted, live) = (flatten(layout, manifest), flatten(layout, live));
        let nulls = wanted.entries().iter().filter(|(path, value)| value.is_null() && live.entry(path).is_none());
        FieldSet(nulls.map(|(path, _)| path.clone()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn first_from(&self, path: &str) -> &str {
        self.0.get(self.0.partition_point(|each| **each < *path)).map_or("", |found| found)
    }

    pub fn has(&self, path: &str) -> bool {
        self.first_from(path) == path
    }

    pub fn has_within(&self, path: &str) -> bool {
        let prefix = descend(path, "");
        self.first_from(&prefix).starts_with(&prefix)
    }

    pub fn only(&self, is_kept: &dyn Fn(&str) -> bool) -> FieldSet {
        FieldSet(self.0.iter().filter(|path| is_kept(path)).cloned().collect())
    }

    pub fn without(&self, other: &FieldSet) -> FieldSet {
        self.only(&|path| !other.has(path))
    }

    pub fn with(&self, other: &FieldSet) -> FieldSet {
        FieldSet::new([&self.0[..], &other.0].concat())
    }

    /// In the order of the server's messages: at each level, plain fields come before what is within others.
    pub fn spelled(&self) -> Vec<String> {
        let rank = |path: &Text| path.rsplit_once(SEPARATOR).map(|(parent, last)| format!("{parent}\0\0{last}"));
        sorted(self.0.clone(), &|a, b| rank(a).cmp(&rank(b))).iter().map(|path| spell(path)).collect()
    }

    pub fn to_fields_v1(&self) -> Value {
        let mut tree = map! {};
        for path in &self.0 {
            let node = steps(path).fold(&mut tree, Value::slot);
            *node = if self.has_within(path) {
                map! {".": map! {}}
            } else {
                map! {}
            };
        }
        tree
    }

    pub fn from_fields_v1(tree: &Value) -> FieldSet {
        fn gather(tree: &Value, path: &str, paths: &mut Vec<Text>) {
            for (step, inner) in tree.entries().iter().filter(|(step, _)| **step != *".") {
                let path = descend(path, step);
                if inner.is_zero() || inner.entry(".").is_some() {
                    paths.push(path.as_str().into());
                }
                gather(inner, &path, paths);
            }
        }
        let mut paths = Vec::new();
        gather(tree, "", &mut paths);
        FieldSet::new(paths)
    }
}
