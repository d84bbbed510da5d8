//! What a kustomization does to all of its objects, in kustomize's order.

use super::fields::{SELECTORS, TEMPLATES, change_at, is_among, paths};
use super::resource::Resource;
use super::{Kustomization, check_keys, mistyped, patches};
use crate::command::io::{Failure, Outcome};
use crate::map;
use crate::value::Value;
use crate::value::text::join;

const SCALED_KINDS: &str = "Deployment StatefulSet ReplicaSet ReplicationController";

pub(super) fn run(own: &Kustomization, all: &mut Vec<Resource>) -> Outcome<()> {
    let list = |field| own.fields.items_at(field).iter();
    list("patchesStrategicMerge").try_for_each(|entry| patches::apply_untargeted(own, entry.str(), all))?;
    list("patches").try_for_each(|entry| patches::apply(own, entry, all))?;
    all.iter_mut().for_each(|resource| rename(&own.fields, resource));
    let common = map! {"pairs": own.fields.get("commonLabels"), "includeSelectors": true};
    list("labels").chain([&common]).try_for_each(|entry| label(entry, all))?;
    let annotations = texts(own.fields.get("commonAnnotations"), "Kustomization.commonAnnotations")?;
    for Resource { value, .. } in all.iter_mut() {
        add_at(value, "metadata.annotations", annotations);
        paths(TEMPLATES, value)
            .iter()
            .for_each(|path| add_at(value, &format!("{path}.metadata.annotations"), annotations));
    }
    list("patchesJson6902").try_for_each(|entry| patches::apply(own, entry, all))?;
    list("replicas").try_for_each(|entry| scale(entry, all))?;
    for entry in list("images").chain(list("imageTags")) {
        check_keys(entry, "name newName newTag digest tagSuffix")?;
        texts(entry, "Image.images.newTag")?;
        all.iter_mut().for_each(|resource| retag(entry, &mut resource.value));
    }
    Ok(())
}

/// A map whose values must be strings, where `1.28` without quotes is a common slip.
fn texts<'a>(pairs: &'a Value, field: &str) -> Outcome<&'a Value> {
    match pairs.children().find(|value| !value.is_str()) {
        Some(value) => Err(mistyped(value, &format!("struct field {field} of type string"))),
        None => Ok(pairs),
    }
}

fn rename(fields: &Value, resource: &mut Resource) {
    if let namespace @ Value::Str(_) = fields.get("namespace").clone().nonzero() {
        if resource.is_namespaced() {
            resource.value.set("metadata.namespace", &namespace);
        } else if resource.kind() == "Namespace" {
            resource.value.set("metadata.name", &namespace);
        }
        change_at(&mut resource.value, "subjects", &mut |subject| {
            if subject.str_at("name") == "default" {
                subject.set("namespace", &namespace);
            }
        });
    }
    if !is_among(resource.kind(), "Namespace CustomResourceDefinition APIService") {
        let name = [fields.str_at("namePrefix"), resource.name(), fields.str_at("nameSuffix")].concat();
        resource.value.set("metadata.name", name);
    }
}

/// A path that ends in `?` is not created.
fn add_at(object: &mut Value, path: &str, pairs: &Value) {
    for (key, value) in pairs.entries() {
        match path.strip_suffix('?') {
            Some(path) => change_at(object, path, &mut |held| held.put(key, value.clone())),
            None => object.slot_at(path).put(key, value.clone()),
        }
    }
}

fn label(entry: &Value, all: &mut [Resource]) -> Outcome<()> {
    check_keys(entry, "pairs includeSelectors includeTemplates fields")?;
    if entry.has("fields") {
        return Err(Failure::error("labels.fields in a kustomization is not simulated"));
    }
    let (pairs, selects) = (texts(entry.get("pairs"), "Label.labels.pairs")?, entry.bool_at("includeSelectors"));
    for Resource { value, .. } in all {
        add_at(value, "metadata.labels", pairs);
        if selects {
            paths(SELECTORS, value).iter().for_each(|path| add_at(value, path, pairs));
        }
        if selects || entry.bool_at("includeTemplates") {
            paths(TEMPLATES, value).iter().for_each(|path| add_at(value, &format!("{path}.metadata.labels"), pairs));
            change_at(value, "spec.volumeClaimTemplates", &mut |claim| add_at(claim, "metadata.labels", pairs));
        }
    }
    Ok(())
}

fn scale(entry: &Value, all: &mut [Resource]) -> Outcome<()> {
    check_keys(entry, "name count")?;
    let (name, mut is_found) = (entry.str_at("name"), false);
    for resource in
        all.iter_mut().filter(|it| is_among(it.kind(), SCALED_KINDS) && it.names().any(|each| each.1 == name))
    {
        resource.value.set("spec.replicas", entry.int_at("count"));
        is_found = true;
    }
    if is_found {
        return Ok(());
    }
    let kinds = join(SCALED_KINDS.split(' ').map(|kind| format!("{kind}.[noVer].[noGrp]")), " ");
    Err(Failure::error(format!("resource with name {name} does not match a config with the following GVK [{kinds}]")))
}

/// Finds containers at any depth, so also those in custom kinds.
fn retag(entry: &Value, value: &mut Value) {
    if value.is_list() {
        value.items_mut().iter_mut().for_each(|item| retag(entry, item));
    } else if value.is_map() {
        for (key, child) in value.entries_mut() {
            match &**key {
                "containers" | "initContainers" => change_at(child, "image", &mut |image| replace_image(entry, image)),
                _ => retag(entry, child),
            }
        }
    }
}

fn replace_image(entry: &Value, image: &mut Value) {
    let version = image.str().strip_prefix(entry.str_at("name"));
    let Some(version) = version.filter(|it| it.is_empty() || it.starts_with([':', '@']) && !it.contains('/')) else {
        return;
    };
    let given = |mark: char, field| entry.entry(field).map(|it| format!("{mark}{it}")).unwrap_or_default();
    let (name, new) =
        (entry.entry("newName").unwrap_or(entry.get("name")), [given(':', "newTag"), given('@', "digest")].concat());
    *image = format!("{name}{}{}", if new.is_empty() { version } else { &new }, entry.str_at("tagSuffix")).into();
}
