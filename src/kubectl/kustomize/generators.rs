//! `configMapGenerator` and `secretGenerator`.

use super::resource::{Resource, id};
use super::{Kustomization, check_keys};
use crate::command::io::{Failure, Outcome};
use crate::kubectl::create::data::{content_hash, env_pairs, key_and_path};
use crate::map;
use crate::value::text::join;
use crate::value::{Value, base64, patch};

const BASE64_LINE: usize = 70;

pub(super) fn run(own: &Kustomization, all: &mut Vec<Resource>) -> Outcome<()> {
    for (field, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
        for entry in own.fields.items_at(field) {
            absorb(generate(own, kind, entry)?, entry.str_at("behavior"), all)?;
        }
    }
    Ok(())
}

fn generate(own: &Kustomization, kind: &str, entry: &Value) -> Outcome<Resource> {
    check_keys(entry, "name namespace behavior literals files envs env options type")?;
    if entry.str_at("name").is_empty() {
        return Err(Failure::error(format!("a {} must have a name", kind.to_ascii_lowercase())));
    }
    let (shared, is_secret) = (own.fields.get("generatorOptions"), kind == "Secret");
    let options = entry.entry("options").map_or(shared.clone(), |options| patch::merge(shared, options));
    let mut data = Value::Null;
    for (key, text) in pairs(own, entry)? {
        if data.entry(&key).is_some() {
            return Err(Failure::error(format!("configmap {} illegally repeats the key `{key}`", entry.get("name"))));
        }
        data.put(&key, if is_secret { wrapped_base64(&text) } else { text }.into());
    }
    let metadata = map! {
        "name": entry.get("name"),
        "namespace": entry.get("namespace"),
        "labels": options.get("labels"),
        "annotations": options.get("annotations"),
    };
    let mut resource = Resource::new(map! {
        "apiVersion": "v1",
        "kind": kind,
        "metadata": metadata,
        "data": data,
        "immutable": options.get("immutable").clone().nonzero(),
        "type": is_secret.then(|| entry.entry("type").map_or("Opaque", Value::str)),
    });
    resource.needs_hash = !options.bool_at("disableNameSuffixHash");
    Ok(resource)
}

fn pairs(own: &Kustomization, entry: &Value) -> Outcome<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for path in entry.items_at("envs").iter().chain(entry.entry("env")) {
        pairs.extend(env_pairs(&own.read(path.str())?).map(|(key, text)| (key.into(), text.into())));
    }
    for literal in entry.items_at("literals") {
        let (key, text) = literal.str().split_once('=').ok_or_else(|| {
            let all = join(entry.items_at("literals").iter().map(Value::to_string), " ");
            Failure::error(format!(
                "loading KV pairs: literal sources [{all}]: invalid literal source {literal}, expected key=value"
            ))
        })?;
        let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
        pairs.push((key.into(), unquoted.unwrap_or(text).into()));
    }
    for (key, path) in entry.items_at("files").iter().map(|source| key_and_path(source.str())) {
        pairs.push((key.into(), own.read(path)?.to_string()));
    }
    Ok(pairs)
}

fn wrapped_base64(text: &str) -> String {
    let encoded = base64::encode(text.as_bytes());
    let lines = encoded.as_bytes().chunks(BASE64_LINE).map(|line| String::from_utf8_lossy(line) + "\n");
    if encoded.len() < BASE64_LINE { encoded } else { lines.collect() }
}

/// Adds a generated object, or lets it change one that a base has.
fn absorb(new: Resource, behavior: &str, all: &mut Vec<Resource>) -> Outcome<()> {
    let refuse = |why: &str| Err(Failure::error(format!("merging from generator: id {} {why}", id(&new.value))));
    let changes = matches!(behavior, "merge" | "replace");
    let old = match all.iter_mut().find(|old| old.is_meant_by(&new.value)) {
        None if changes => return refuse("does not exist; cannot merge or replace"),
        None => return new.add_to(all),
        Some(_) if !changes => return refuse("exists; behavior must be merge or replace"),
        Some(old) => old,
    };
    if behavior == "replace" {
        old.value.remove("data");
    }
    let unnamed = new.value.with("metadata.name", Value::Null).with("metadata.namespace", Value::Null);
    old.value = patch::merge(&old.value, &unnamed);
    old.needs_hash &= new.needs_hash;
    Ok(())
}

pub(super) fn append_hash(resource: &mut Resource) {
    if resource.needs_hash {
        // Unlike kubectl's own `--append-hash`, it leaves the name out.
        let (object, nothing) = (&resource.value, Value::from(""));
        let hash = content_hash(object, "", object.entry("data").unwrap_or(&nothing));
        resource.value.set("metadata.name", format!("{}-{hash}", resource.name()));
    }
}
