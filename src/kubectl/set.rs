//! `kubectl set`: images, variables and resources of containers, and the account of pods.

use super::generate::pairs;
use super::{Kubectl, kind_named};
use crate::api::{Key, Kind, Object};
use crate::command::io::{Failure, Outcome};
use crate::phrase::Phrase;
use crate::value::quantity::Quantity;
use crate::value::text::join;
use crate::value::{Value, patch};
use crate::{map, say};

pub const ENV_FLAGS: &str = "containers,c= env,e= from= keys= prefix= list overwrite";

/// Whether a container's name fits a pattern with at most one `*`.
fn fits(pattern: &str, name: &str) -> bool {
    pattern
        .split_once('*')
        .map_or(pattern == name, |(start, end)| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)))
}

fn pod_spec_path(object: &Object) -> Outcome<String> {
    let unfit = || Failure::error(format!("{} the object is not a pod or does not have a pod template", object.key()));
    object.kind().pod_spec_path().ok_or_else(unfit)
}

/// Changes the containers in `lists` whose names fit the pattern. If none does, returns a hint that names them all.
fn change_containers(
    object: &Object,
    changed: &mut Value,
    lists: &[&str],
    pattern: &str,
    change: &mut dyn FnMut(&mut Value),
) -> Outcome<Option<Phrase>> {
    let (spec, mut names, mut found) = (changed.slot_at(&pod_spec_path(object)?), Vec::new(), false);
    for list in lists {
        for container in spec.each_at(list) {
            names.push(container.get("name").text());
            if fits(pattern, container.str_at("name")) {
                found = true;
                change(container);
            }
        }
    }
    Ok((!found).then(|| say!("Its containers are {all}.", all = join(&names, ", "))))
}

/// Like the real kubectl, it says nothing when nothing changes. `what` names the patch in a refusal.
fn send(kubectl: &mut Kubectl, object: &Object, changed: Value, what: &str, done: &str) -> Outcome<()> {
    if changed == *object.value() && !kubectl.args.is("record") {
        kubectl.afterthoughts.push(say!("That is how {name} is already, so nothing changed.", name = object.name()));
        return Ok(());
    }
    patch_and_report(kubectl, object, changed, what, done)
}

fn patch_and_report(kubectl: &mut Kubectl, object: &Object, changed: Value, what: &str, done: &str) -> Outcome<()> {
    let refusal = |error| Failure::error(format!("failed to patch {what} {error}"));
    let updated = kubectl.send(object, changed).map_err(refusal)?;
    kubectl.report(object.key(), &updated, done)
}

pub(super) fn image(kubectl: &mut Kubectl) -> Outcome {
    let (names, images) = kubectl.split_pairs();
    let objects = kubectl.targets(&names)?;
    if images.is_empty() && kubectl.failures.is_empty() {
        return Err(Failure::error("at least one image update is required"));
    }
    let images = pairs(images.iter().map(String::as_str).collect())?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (mut changed, mut has_found) = (object.value().clone(), false);
        for (name, image) in images.entries() {
            let lists = ["initContainers", "containers"];
            match change_containers(object, &mut changed, &lists, name, &mut |it| it.set("image", image))? {
                Some(all) => {
                    kubectl.defer(Failure::error(format!("unable to find container named \"{name}\"")).hint(all))
                }
                None => has_found = true,
            }
        }
        if !has_found {
            return Ok(());
        }
        send(kubectl, object, changed, "image update to pod template:", "image updated")
    })
}

/// The variables that `--from` makes of a ConfigMap's or a Secret's keys.
fn variables_from(kubectl: &mut Kubectl, source: &str) -> Outcome<Vec<Value>> {
    let (kind, name) = source.split_once('/').ok_or_else(|| Failure::error("--from must be in resource/name form"))?;
    let source = kubectl.world.api.get(&Key::new(kind_named(kubectl.world, kind)?, &kubectl.namespace, name))?;
    let reference = if source.kind() == Kind::Secret { "valueFrom.secretKeyRef" } else { "valueFrom.configMapKeyRef" };
    let wanted = kubectl.args.list("keys");
    let mut variable = |key: &str| {
        let upper = key.to_ascii_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if upper != key {
            kubectl.io.error(&format!("Warning: key {key} transferred to {upper}"));
        }
        map! {"name": upper}.with(reference, map! {"name": name, "key": key})
    };
    Ok(source
        .get("data")
        .entries()
        .iter()
        .filter(|(key, _)| wanted.is_empty() || wanted.contains(&&**key))
        .map(|(key, _)| variable(key))
        .collect())
}

/// kubectl's rule, which is stricter than the API server's.
fn check_variable_name(name: &str) -> Outcome<()> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    if name.chars().all(is_allowed) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Ok(());
    }
    Err(Failure::error(format!(
        "\"{name}\" is not a valid key name: a valid environment variable name must consist of alphabetic characters, \
         digits, '_', '-', or '.', and must not start with a digit (e.g. 'my.env-name',  or 'MY_ENV.NAME',  or \
         'MyEnvName1', regex used for validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')"
    )))
}

/// A variable's line in `--list`.
fn listed(variable: &Value) -> String {
    let name = variable.str_at("name");
    let Some((source, from)) = variable.get("valueFrom").entries().first() else {
        return format!("{name}={}\n", variable.str_at("value"));
    };
    let [holder, key, container, resource] = ["name", "key", "containerName", "resource"].map(|it| from.str_at(it));
    let origin = match &**source {
        "configMapKeyRef" => format!("configmap {holder}, key {key}"),
        "secretKeyRef" => format!("secret {holder}, key {key}"),
        "fieldRef" => format!("field path {}", from.str_at("fieldPath")),
        _ => format!("resource field {container}{}{resource}", if container.is_empty() { "" } else { "/" }),
    };
    format!("# {name} from {origin}\n")
}

pub(super) fn env(kubectl: &mut Kubectl) -> Outcome {
    let ((names, given), args) = (kubectl.split_pairs(), kubectl.args.clone());
    let given: Vec<&str> = given.iter().map(String::as_str).chain(args.all("env")).collect();
    let removed: Vec<&str> =
        given.iter().filter(|word| !word.contains('=')).filter_map(|word| word.strip_suffix('-')).collect();
    let mut added: Vec<Value> = given
        .iter()
        .filter_map(|word| word.split_once('='))
        .map(|(name, value)| map! {"name": name, "value": value})
        .collect();
    added.iter().try_for_each(|variable| check_variable_name(variable.str_at("name")))?;
    if let Some(source) = args.get("from") {
        added.extend(variables_from(kubectl, source)?);
    }
    added
        .iter_mut()
        .for_each(|variable| variable.set("name", format!("{}{}", args.text("prefix"), variable.str_at("name"))));
    let objects = kubectl.targets(&names)?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (mut changed, mut listing, mut clash) = (object.value().clone(), String::new(), None);
        let pattern = args.get("containers").unwrap_or("*");
        let unmatched = change_containers(object, &mut changed, &["containers"], pattern, &mut |container| {
            let mut env = container.items_at("env").to_vec();
            env.retain(|variable| !removed.contains(&variable.str_at("name")));
            for variable in &added {
                match env.iter_mut().find(|each| each.get("name") == variable.get("name")) {
                    Some(held) if args.get("overwrite") == Some("false") && held != variable => {
                        clash = Some(held.clone())
                    }
                    Some(held) => *held = variable.clone(),
                    None => env.push(variable.clone()),
                }
            }
            listing +=
                &format!("# {} {}, container {}\n", object.kind().name(), object.name(), container.str_at("name"));
            listing.extend(env.iter().map(listed));
            container.set("env", Value::from(env).nonzero());
        })?;
        if let Some(all) = unmatched {
            let (kind, name) = (object.kind().name(), object.name());
            kubectl.io.error(&format!("Warning: {kind}/{name} does not have any containers matching \"{pattern}\""));
            kubectl.afterthoughts.push(all);
            return Ok(());
        }
        if let Some(held) = clash {
            return Err(Failure::error(format!(
                "{}/{} '{}' already has a value ({}), and --overwrite is false",
                object.kind().plural(),
                object.name(),
                held.str_at("name"),
                held.str_at("value")
            )));
        }
        if args.is("list") {
            kubectl.io.print(&listing);
            return Ok(());
        }
        send(kubectl, object, changed, "env update to pod template:", "env updated")
    })
}

/// `cpu=1,memory=1Gi` as a map.
fn amounts(given: Vec<&str>) -> Outcome<Value> {
    for pair in &given {
        let bad_syntax = || Failure::error(format!("Invalid argument syntax {pair}, expected <resource>=<value>"));
        Quantity::parse(pair.split_once('=').ok_or_else(bad_syntax)?.1).map_err(Failure::error)?;
    }
    pairs(given)
}

pub(super) fn resources(kubectl: &mut Kubectl) -> Outcome {
    let wanted =
        map! {"limits": amounts(kubectl.args.list("limits"))?, "requests": amounts(kubectl.args.list("requests"))?};
    if wanted.is_zero() {
        return Err(Failure::error(
            "you must specify an update to requests or limits (in the form of --requests/--limits)",
        ));
    }
    let objects = kubectl.named_targets()?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (mut changed, pattern) = (object.value().clone(), kubectl.args.get("containers").unwrap_or("*"));
        let unmatched = change_containers(object, &mut changed, &["containers"], pattern, &mut |it| {
            it.set("resources", patch::merge(it.get("resources"), &wanted))
        })?;
        if let Some(all) = unmatched {
            return Err(Failure::error(format!("unable to find container named {pattern}")).hint(all));
        }
        send(kubectl, object, changed, "resources update to pod template", "resource requirements updated")
    })
}

pub(super) fn service_account(kubectl: &mut Kubectl) -> Outcome {
    let mut names = kubectl.args.positional.clone();
    let account = names.pop().ok_or_else(|| Failure::error("serviceaccount is required"))?;
    let objects = kubectl.targets(&names)?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let changed = object.with(&format!("{}.serviceAccountName", pod_spec_path(object)?), account.as_str());
        patch_and_report(kubectl, object, changed, "ServiceAccountName", "serviceaccount updated")
    })
}

pub(super) fn selector(kubectl: &mut Kubectl) -> Outcome {
    let (names, given) = kubectl.split_pairs();
    let labels = pairs(given.iter().flat_map(|word| word.split(',')).collect())?;
    if labels.is_null() {
        return Err(Failure::error("one selector is required"));
    }
    let objects = kubectl.targets(&names)?;
    kubectl.for_each(&objects, &mut |kubectl, object| match object.kind() {
        Kind::Service => kubectl.send_and_report(object, object.with("spec.selector", &labels), "selector updated"),
        _ => Err(Failure::error("setting a selector is only supported for Services")),
    })
}
