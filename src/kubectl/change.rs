//! The commands that change a few fields of any kind: patch, scale, label and annotate.

use super::{Kubectl, rest};
use crate::apiserver::{ApiError, Patch, Reason, formats};
use crate::command::io::{Failure, Outcome};
use crate::command::read;
use crate::kubectl::print::Format;
use crate::say;
use crate::value::{json, yaml};

pub(super) fn patch(kubectl: &mut Kubectl) -> Outcome {
    let args = kubectl.args.clone();
    let text = match (args.get("patch"), args.get("patch-file")) {
        (Some(text), None) => text.to_string(),
        (None, Some(path)) => read(kubectl.desk, "error", path)?,
        _ => return Err(Failure::error("must specify --patch or --patch-file containing the contents of the patch")),
    };
    let change = match json::parse(&text) {
        Err(why) if text.trim_start().starts_with('{') => {
            let message =
                if why.is_eof() { "unexpected end of JSON input".into() } else { format!("invalid JSON: {why}") };
            return Err(ApiError::new(Reason::BadRequest, message).into());
        }
        _ => yaml::parse_one(&text)
            .map_err(|error| Failure::error(format!("unable to parse {}: {}", json::quote(&text), error.message)))?,
    };
    let patch = match args.text("type") {
        "" | "strategic" => Patch::Strategic(change),
        "merge" => Patch::Merge(change),
        "json" => Patch::Json(change),
        other => return Err(Failure::error(format!("--type must be one of [json merge strategic], not \"{other}\""))),
    };
    let objects = kubectl.named_targets()?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let explain = |error: ApiError| match error.reason {
            Reason::UnsupportedMediaType => Failure::error(format!(
                "{error}: the body of the request was in an unknown format - accepted media types include: \
                 application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml"
            ))
            .hint(say!("For a custom kind, add `--type=merge`.")),
            _ => error.into(),
        };
        let patched = match args.is("local") {
            true => patch.applied_to(object.kind(), object).map(|value| object.revised(value)),
            false => rest::patch(&mut kubectl.world.api, object, args.text("subresource"), &patch),
        };
        kubectl.log_write("PATCH", object.key(), super::request_log::status_of(&patched));
        let mut patched = patched.map_err(explain)?;
        let done = if patched == *object { "patched (no change)" } else { "patched" };
        if args.is("record") && kubectl.world.store().get(object.key()).is_some() {
            patched = kubectl.send(&patched, patched.value().clone())?;
        }
        if args.text("subresource") == "scale" && matches!(kubectl.format, Format::Table { .. }) {
            kubectl.io.line(&format!("scale.autoscaling/{} {done}{}", object.name(), kubectl.dry_run_note()));
            return Ok(());
        }
        kubectl.report(object.key(), &patched, done)
    })
}

pub(super) fn scale(kubectl: &mut Kubectl) -> Outcome {
    kubectl.require_flag("replicas")?;
    let replicas = kubectl.args.int("replicas").filter(|count| *count >= 0);
    let replicas = replicas.ok_or_else(|| {
        Failure::error("The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0")
    })?;
    let objects = kubectl.named_targets()?;
    if objects.is_empty() {
        let hints = kubectl.failures.pop().map(|(failure, _)| failure.hints).unwrap_or_default();
        let why = kubectl.last_missing.as_ref().map(|error| format!(" {error}")).unwrap_or_default();
        return Err(Failure { hints, ..Failure::error(format!("no objects passed to scale{why}")) });
    }
    kubectl.world.api.set_subresource("scale");
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let path = rest::replicas_path(kubectl.world.store(), object)?;
        let current = object.int_at(&path);
        if let Some(expected) =
            kubectl.args.int("current-replicas").filter(|expected| *expected >= 0 && *expected != current)
        {
            return Err(Failure::error(format!("Expected replicas to be {expected}, was {current}")));
        }
        kubectl.send_and_report(object, object.with(&path, replicas), "scaled")
    })
}

/// `label` and `annotate`.
pub(super) fn label(kubectl: &mut Kubectl) -> Outcome {
    let is_label = kubectl.verb.name == "label";
    let (noun, path) = if is_label { ("label", "metadata.labels") } else { ("annotation", "metadata.annotations") };
    let (names, pairs) = kubectl.split_pairs();
    if pairs.is_empty() && !kubectl.args.is("list") {
        return Err(Failure::error(format!("at least one {noun} update is required")));
    }
    for pair in pairs.iter().filter(|_| is_label) {
        if let Some(problem) = pair.split_once('=').and_then(|(_, value)| formats::label_value(value).pop()) {
            return Err(Failure::error(format!("invalid label value: \"{pair}\": {problem}")));
        }
    }
    let objects = kubectl.targets(&names)?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (old, mut new) = (object.at(path), object.at(path).clone());
        for pair in &pairs {
            let (key, value) =
                pair.split_once('=').map_or((&pair[..pair.len() - 1], None), |(key, value)| (key, Some(value)));
            match (old.entry(key), value) {
                (Some(held), Some(value)) if held.str() != value && !kubectl.args.is("overwrite") => {
                    let clash = format!("'{key}' already has a value ({held})");
                    return Err(Failure::error(match is_label {
                        true => format!("{clash}, and --overwrite is false"),
                        false => {
                            format!("--overwrite is false but found the following declared annotation(s): {clash}")
                        }
                    }));
                }
                (None, None) if is_label => kubectl.io.line(&format!("label \"{key}\" not found.")),
                _ => new.put(key, value.into()),
            }
        }
        let done = match () {
            () if !is_label => "annotated",
            // kubectl takes the change from no labels to an empty map of them for a real one.
            () if new == *old && !old.is_null() => "not labeled",
            () if new.entries().len() < old.entries().len() => "unlabeled",
            () => "labeled",
        };
        let updated = kubectl.send(object, object.with(path, new.nonzero()))?;
        if !kubectl.args.is("list") {
            return kubectl.report(object.key(), &updated, done);
        }
        let has_heading =
            is_label && (objects.len() > 1 || kubectl.args.is("all") || kubectl.args.get("selector").is_some());
        if has_heading {
            let kind = object.kind();
            kubectl.io.error(&format!("Listing labels for {}.{}/{}:", kind.name(), kind.group(), object.name()));
        }
        let margin = if has_heading { " " } else { "" };
        updated.at(path).entries().iter().for_each(|(key, value)| kubectl.io.line(&format!("{margin}{key}={value}")));
        Ok(())
    })
}
