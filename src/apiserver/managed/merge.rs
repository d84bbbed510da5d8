//! What server-side apply does to a tree: check the manifest, merge it in, and drop what nobody wants any more.

use super::fields::{FieldSet, descend, is_managed, spell};
use super::layout::{Layout, Part};
use crate::schema::Form;
use crate::value::{NULL, Value};

/// The first thing in a manifest that does not fit its schema.
pub(super) fn check(layout: Layout, value: &Value, path: &str) -> Result<(), String> {
    let refuse = |path: &str, why: &str| Err(format!("{}: {why}", spell(path)));
    let in_go = || format!("&value.valueUnstructured{{Value:{value:?}}}");
    match (layout.form(), value) {
        (Form::Int32 | Form::Int64, Value::Str(_)) => {
            return refuse(path, "expected numeric (int or float), got string");
        }
        (Form::String, Value::Int(_) | Value::Float(_) | Value::Bool(_)) => {
            return refuse(path, &format!("expected string, got {}", in_go()));
        }
        (Form::Bool, Value::Int(_) | Value::Str(_)) => {
            return refuse(path, &format!("expected boolean, got {}", in_go()));
        }
        _ => {}
    }
    let mut seen = Value::Null;
    for part in layout.parts(value) {
        let inner = descend(path, &part.step);
        if part.step.strip_prefix("f:").is_some_and(|key| !layout.admits(key)) {
            return refuse(&inner, "field not declared in schema");
        }
        if !std::mem::replace(seen.slot(&part.step), true.into()).is_null() {
            return refuse(path, &format!("duplicate entries for key {}", spell(&descend("", &part.step))));
        }
        check(part.layout, part.value, &inner)?;
    }
    Ok(())
}

pub(super) fn merge(layout: Layout, live: &Value, wanted: &Value) -> Value {
    if wanted.is_null() && layout.has_parts(live) {
        return live.clone();
    }
    if !layout.has_parts(wanted) {
        return wanted.clone();
    }
    if wanted.is_list() {
        return merge_lists(&layout.parts(live), &layout.parts(wanted));
    }
    let mut merged = Value::from_entries(live.entries().to_vec());
    for (key, child) in wanted.entries() {
        merged.put(key, merge(layout.entry(key), live.get(key), child));
    }
    merged
}

/// The manifest's items keep their order. Any other item stays ahead of the shared item that followed it.
fn merge_lists(live: &[Part], wanted: &[Part]) -> Value {
    let places = |parts: &[Part]| {
        Value::from_entries(parts.iter().enumerate().map(|(at, part)| (part.step.as_str().into(), at.into())).collect())
    };
    let (live_places, wanted_places) = (places(live), places(wanted));
    let twins: Vec<Option<usize>> =
        wanted.iter().map(|part| live_places.get(&part.step).int().map(|at| at as usize)).collect();
    let mut shared = twins.iter().flatten().copied().peekable();
    let mut others = live.iter().enumerate().filter(|(_, part)| wanted_places.entry(&part.step).is_none()).peekable();
    let mut merged = Vec::new();
    for (part, twin) in wanted.iter().zip(&twins) {
        let next_shared = if twin.is_some() { shared.next() } else { shared.peek().copied() };
        while let Some((_, other)) = others.next_if(|(at, _)| next_shared.is_none_or(|next| *at < next)) {
            merged.push(other.value.clone());
        }
        merged.push(merge(part.layout, twin.map_or(NULL, |at| live[at].value), part.value));
    }
    merged.extend(others.map(|(_, other)| other.value.clone()));
    merged.into()
}

/// Drops what the manager applied last time, unless someone still owns it.
pub(super) fn prune(layout: Layout, value: &Value, path: &str, last: &FieldSet, owned: &FieldSet) -> Value {
    if !last.has_within(path) || !layout.has_parts(value) {
        return value.clone();
    }
    let kept = layout.parts(value).into_iter().filter_map(|part| {
        let path = descend(path, &part.step);
        let is_in = |set: &FieldSet| set.has(&path) || part.layout.is_field && set.has_within(&path);
        let is_dropped = is_managed(&path) && is_in(last) && !is_in(owned);
        (!is_dropped).then(|| (part.step["f:".len()..].into(), prune(part.layout, part.value, &path, last, owned)))
    });
    if value.is_list() { Value::list(kept.map(|(_, item)| item)) } else { Value::from_entries(kept.collect()) }
}
