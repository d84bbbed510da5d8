//! `patches`, and the two older fields that it replaced.

use super::resource::{Resource, id};
use super::{Kustomization, check_keys, parse_all, parse_one};
use crate::api::{Kind, Selector, split_api_version};
use crate::command::io::{Failure, Outcome};
use crate::schema::{Shape, strategic};
use crate::value::{NULL, Value, patch};
use regex_lite::Regex;

/// An entry of `patchesStrategicMerge`: a path, or the patch itself.
pub(super) fn apply_untargeted(own: &Kustomization, entry: &str, all: &mut Vec<Resource>) -> Outcome<()> {
    let text = if entry.contains(':') { entry.into() } else { own.read(entry)? };
    parse_all(&text, "invalid patch")?.iter().try_for_each(|change| merge_into_namesake(change, "", all))
}

/// An entry of `patches` or `patchesJson6902`.
pub(super) fn apply(own: &Kustomization, entry: &Value, all: &mut Vec<Resource>) -> Outcome<()> {
    check_keys(entry, "path patch target options")?;
    let text = match (entry.entry("path"), entry.entry("patch")) {
        (Some(path), None) => own.read(path.str())?,
        (None, Some(text)) => text.text(),
        _ => return Err(Failure::error("must specify one of patch and path")),
    };
    let first = parse_one(&text, "invalid patch").unwrap_or_default();
    let changes = if first.is_list() { vec![first] } else { parse_all(&text, "invalid patch")? };
    for change in &changes {
        match entry.entry("target") {
            Some(target) => {
                for at in targets(target, all)?.into_iter().rev() {
                    change_one(all, at, change, entry.get("options"))?;
                }
            }
            None if change.is_list() => return Err(Failure::error("must specify a target for JSON patch")),
            None => {
                let preface = format!("no resource matches strategic merge patch \"{}\": ", id(change));
                merge_into_namesake(change, &preface, all)?;
            }
        }
    }
    Ok(())
}

fn merge_into_namesake(change: &Value, preface: &str, all: &mut Vec<Resource>) -> Outcome<()> {
    let found: Vec<usize> = (0..all.len()).filter(|at| all[*at].is_meant_by(change)).collect();
    if let [at] = found[..] {
        return change_one(all, at, change, NULL);
    }
    let (id, count) = (id(change), if found.is_empty() { "no" } else { "multiple" });
    Err(Failure::error(format!("{preface}{count} matches for Id {id}; failed to find unique target for patch {id}")))
}

/// The places of the objects that a `target` selects.
fn targets(target: &Value, all: &[Resource]) -> Outcome<Vec<usize>> {
    check_keys(target, "group version kind name namespace labelSelector annotationSelector")?;
    let pattern = |field| {
        let given = target.entry(field).map_or(".*".into(), Value::to_string);
        Regex::new(&format!("^(?:{})$", if given.is_empty() { ".*" } else { &given })).map_err(Failure::error)
    };
    let selector = |field| Selector::parse(target.str_at(field)).map_err(Failure::error);
    let (group, version, kind) = (pattern("group")?, pattern("version")?, pattern("kind")?);
    let (name, namespace) = (pattern("name")?, pattern("namespace")?);
    let (labels, annotations) = (selector("labelSelector")?, selector("annotationSelector")?);
    let is_selected = |resource: &Resource| {
        let (its_group, its_version) = split_api_version(resource.value.str_at("apiVersion"));
        group.is_match(its_group)
            && version.is_match(its_version)
            && kind.is_match(resource.kind())
            && resource.names().any(|each| namespace.is_match(each.0))
            && resource.names().any(|each| name.is_match(each.1))
            && labels.matches(resource.value.at("metadata.labels"))
            && annotations.matches(resource.value.at("metadata.annotations"))
    };
    Ok((0..all.len()).filter(|at| is_selected(&all[*at])).collect())
}

fn change_one(all: &mut Vec<Resource>, at: usize, change: &Value, options: &Value) -> Outcome<()> {
    let object = &all[at].value;
    let changed = if change.is_list() {
        patch::apply_operations(object, change.items())
            .map_err(|failed| Failure::error(format!("operation does not apply to {}: {failed}", id(object))))?
    } else {
        let mut change = change.clone();
        for (path, option) in [
            ("apiVersion", ""),
            ("kind", "allowKindChange"),
            ("metadata.name", "allowNameChange"),
            ("metadata.namespace", ""),
        ] {
            if !options.bool_at(option) {
                change.remove(path);
            }
        }
        let shape = Kind::built_in(all[at].kind()).map_or(Shape::ANY, Kind::shape);
        let mut merged = strategic::patch(shape, object, &change).map_err(Failure::error)?;
        lead_with_patched(shape, &mut merged, &change);
        merged
    };
    if changed.is_null() {
        all.remove(at);
    } else {
        all[at].value = changed;
    }
    Ok(())
}

/// Unlike the API server, kustomize moves the items that a patch names to the front of their list.
fn lead_with_patched(shape: Shape, merged: &mut Value, change: &Value) {
    for (name, inner) in change.entries() {
        let Some(field) = shape.field(name).filter(|_| merged.has(name)) else { continue };
        let (value, key) = (merged.slot(name), field.merge_key);
        if key.is_empty() || !value.is_list() {
            lead_with_patched(field.shape, value, inner);
            continue;
        }
        *value = strategic::in_order_of(value.items().to_vec(), inner.items(), key).into();
        for item in value.items_mut() {
            let twin = inner.items().iter().find(|each| each.get(key) == item.get(key));
            lead_with_patched(field.shape, item, twin.unwrap_or(NULL));
        }
    }
}
