//! The commands that send files: apply, diff, create and replace.

use super::manifests::{Manifest, is_simulated};
use super::{DryRun, Kubectl, delete};
use crate::api::{Kind, LAST_APPLIED, Object};
use crate::apiserver::{ApiError, ApiResult, ApiServer, Reason, Strictness};
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::print::Format;
use crate::schema::strategic;
use crate::value::{Value, diff, json, patch, yaml};
use crate::{map, say};

pub struct Applied {
    pub before: Option<Object>,
    pub after: Object,
    /// `created`, `configured` or `unchanged`.
    pub outcome: &'static str,
}

/// The manifest with a copy of itself in an annotation, from which the next apply learns what was taken out.
pub(super) fn with_own_copy(manifest: &Value) -> Value {
    let mut plain = manifest.clone();
    plain.fill("metadata.annotations", map! {});
    plain.slot_at("metadata.annotations").put(LAST_APPLIED, Value::Null);
    let copy = json::compact(&plain) + "\n";
    plain.slot_at("metadata.annotations").put(LAST_APPLIED, copy.into());
    plain
}

/// In apply, null means "not there", also for a field that does not exist.
fn without_nulls(value: &Value) -> Value {
    if value.is_list() {
        return Value::list(value.items().iter().map(without_nulls));
    }
    let kept = value.entries().iter().filter(|(_, child)| !child.is_null());
    if value.is_map() {
        Value::from_entries(kept.map(|(key, child)| (key.clone(), without_nulls(child))).collect())
    } else {
        value.clone()
    }
}

pub fn apply_manifest(api: &mut ApiServer, manifest: &Manifest, strictness: Strictness) -> ApiResult<Applied> {
    let (key, wanted) = (&manifest.key, with_own_copy(&manifest.value));
    let Some(live) = api.store.get(key).cloned() else {
        return Ok(Applied {
            before: None,
            after: api.post(key.kind, &without_nulls(&wanted), strictness)?,
            outcome: "created",
        });
    };
    let last = json::parse(live.annotation(LAST_APPLIED)).unwrap_or_default();
    let merged = strategic::three_way(key.kind.shape(), &last, &wanted, &live)
        .map_err(|why| ApiError::new(Reason::Unknown, why))?;
    if merged == *live.value() {
        return Ok(Applied { before: Some(live.clone()), after: live, outcome: "unchanged" });
    }
    let after = api.put_patched(key, &merged, Some(&patch::between(&live, &merged)), strictness)?;
    Ok(Applied { before: Some(live), after, outcome: "configured" })
}

impl Kubectl<'_> {
    /// The objects of `-f`, with the command noted on them if `--record` asks for that.
    fn manifests_to_send(&mut self) -> Outcome<Vec<Manifest>> {
        if let Some(stray) = self.args.positional.first() {
            let failure = self.usage(&format!("Unexpected args: [{}]", self.args.positional.join(" ")));
            let command = format!("kubectl {} {stray}", self.verb.name);
            return Err(failure.hint(say!("{command} is not simulated. Give a file with `-f`.", command)));
        }
        if self.args.get("filename").is_none() {
            return Err(Failure::error("must specify one of -f and -k"));
        }
        let mut manifests = self.manifests()?;
        if manifests.is_empty() && self.failures.is_empty() {
            let hint = say!("The file is empty, or has only comments, or nothing in it matches `-l`.");
            return Err(Failure::error(format!("no objects passed to {}", self.verb.name)).hint(hint));
        }
        for manifest in &mut manifests {
            self.record_cause(&mut manifest.value);
            if self.args.is("save-config") {
                manifest.value = with_own_copy(&manifest.value);
            }
        }
        Ok(manifests)
    }

    fn report_sent(&mut self, manifest: &Manifest, doing: &str, sent: ApiResult<(Object, &str)>) -> Outcome<()> {
        match sent {
            Ok((object, done)) => self.report(object.key(), &object, done)?,
            Err(error) => {
                self.defer_refusal(manifest, doing, error);
                return Ok(());
            }
        }
        let hint = say!("{kind} is stored, but has no effect here: it is not simulated.", kind = manifest.key.kind);
        if !is_simulated(manifest.key.kind) && !self.afterthoughts.contains(&hint) {
            self.afterthoughts.push(hint);
        }
        Ok(())
    }
}

fn unsent(manifest: &Manifest) -> Object {
    Object::new(manifest.key.clone(), manifest.value.clone(), 0)
}

pub(super) fn apply(kubectl: &mut Kubectl) -> Outcome {
    let strictness = kubectl.strictness()?;
    for manifest in kubectl.manifests_to_send()? {
        let (key, live) = (&manifest.key, kubectl.world.store().get(&manifest.key).cloned());
        if key.name.is_empty() {
            kubectl.defer(nameless(kubectl, &manifest));
            continue;
        }
        if kubectl.args.is("server-side") {
            apply_on_server(kubectl, &manifest, live.is_some(), strictness)?;
            continue;
        }
        if live.as_ref().is_some_and(|live| live.annotation(LAST_APPLIED).is_empty()) {
            kubectl.io.error(&format!(
                "Warning: resource {}/{} is missing the {LAST_APPLIED} annotation which is required by kubectl apply. kubectl apply \
                 should only be used on resources created declaratively by either kubectl create --save-config or kubectl apply. \
                 The missing annotation will be patched automatically.",
                key.kind.plural(),
                key.name,
            ));
        }
        let sent = match apply_manifest(&mut kubectl.world.api, &manifest, strictness) {
            // A client-side dry run never reaches the server, so nothing is refused or defaulted.
            _ if kubectl.dry_run == DryRun::Client && live.is_none() => Ok((unsent(&manifest), "created")),
            Err(_) if kubectl.dry_run == DryRun::Client => Ok((unsent(&manifest), "configured")),
            sent => sent.map(|applied| (applied.after, applied.outcome)),
        };
        kubectl.report_sent(&manifest, if live.is_some() { "patching" } else { "creating" }, sent)?;
    }
    Ok(Flow::Done)
}

/// Fields have no owners here, so this covers only the cases that need none: a new object, and a whole definition.
fn apply_on_server(kubectl: &mut Kubectl, manifest: &Manifest, exists: bool, strictness: Strictness) -> Outcome<()> {
    let (key, value) = (&manifest.key, without_nulls(&manifest.value));
    if kubectl.dry_run == DryRun::Client {
        return Err(Failure::error(
            "--dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)",
        ));
    }
    let sent = match key.kind {
        _ if !exists => kubectl.world.api.post(key.kind, &value, strictness),
        Kind::CustomResourceDefinition => {
            let version = kubectl.world.api.get(key)?.at("metadata.resourceVersion").clone();
            kubectl.world.api.put(key, &value.with("metadata.resourceVersion", version), strictness)
        }
        _ => {
            let failure = Failure::error(format!("changing {key} with --server-side is not simulated"));
            kubectl.defer(failure.hint(say!("Apply it without the flag.")));
            return Ok(());
        }
    };
    kubectl.report_sent(manifest, "applying", sent.map(|object| (object, "serverside-applied")))
}

fn nameless(kubectl: &Kubectl, manifest: &Manifest) -> Failure {
    let (kind, prefix) = (manifest.key.kind, manifest.value.str_at("metadata.generateName"));
    if !prefix.is_empty() {
        return Failure::error(format!("from {prefix}: cannot use generate name with apply"))
            .hint(say!("Use `kubectl create -f`."));
    }
    let version = format!("{}/{}", kind.group(), kind.version());
    let failure = Failure::error(format!(
        "error when retrieving current configuration of:\nResource: \"{version}, Resource={}\", GroupVersionKind: \"{version}, Kind={}\"\n\
         Name: \"\", Namespace: \"{}\"\nfrom server for: \"{}\": resource name may not be empty",
        kind.plural(),
        kind.name(),
        manifest.key.namespace,
        manifest.file.name,
    ));
    Failure { hints: kubectl.hints(manifest, vec![manifest.source().nameless()]), ..failure }
}

pub(super) fn create(kubectl: &mut Kubectl) -> Outcome {
    let strictness = kubectl.strictness()?;
    for manifest in kubectl.manifests_to_send()? {
        let created = match kubectl.dry_run {
            DryRun::Client => Ok(unsent(&manifest)),
            _ => kubectl.world.api.post(manifest.key.kind, &manifest.value, strictness),
        };
        kubectl.report_sent(&manifest, "creating", created.map(|object| (object, "created")))?;
    }
    Ok(Flow::Done)
}

pub(super) fn replace(kubectl: &mut Kubectl) -> Outcome {
    let (strictness, manifests) = (kubectl.strictness()?, kubectl.manifests_to_send()?);
    if kubectl.args.is("force") && kubectl.dry_run == DryRun::No {
        return replace_by_force(kubectl, manifests, strictness);
    }
    if let Some(flag) =
        ["grace-period", "timeout", "cascade", "wait"].iter().find(|flag| kubectl.args.get(flag).is_some())
    {
        return Err(Failure::error(format!("--{flag} must have --force specified")));
    }
    for manifest in manifests {
        let replaced = match kubectl.dry_run {
            DryRun::Client => Ok(unsent(&manifest)),
            _ => kubectl.world.api.put(&manifest.key, &manifest.value, strictness),
        };
        kubectl.report_sent(&manifest, "replacing", replaced.map(|object| (object, "replaced")))?;
    }
    Ok(Flow::Done)
}

fn replace_by_force(kubectl: &mut Kubectl, manifests: Vec<Manifest>, strictness: Strictness) -> Outcome {
    let existing: Vec<Object> =
        manifests.iter().filter_map(|manifest| kubectl.world.store().get(&manifest.key).cloned()).collect();
    let mut wait = delete::remove_all(kubectl, &existing)?;
    let mut is_gone = wait.poll;
    wait.poll = Box::new(move |session, io, is_over| {
        if !is_gone(session, io, is_over)? {
            return Ok(false);
        }
        for Manifest { key, value, .. } in &manifests {
            let fresh = value.with("metadata.resourceVersion", Value::Null);
            session.sim.act("kubectl replace --force", |world| world.api.post(key.kind, &fresh, strictness))?;
            io.line(&format!("{key} replaced"));
        }
        Ok(true)
    });
    Ok(Flow::Wait(wait))
}

pub(super) fn diff(kubectl: &mut Kubectl) -> Outcome {
    let (mut api, mut differs) = (kubectl.world.api.clone(), false);
    for manifest in kubectl.manifests_to_send()? {
        let Applied { before, after, .. } = match apply_manifest(&mut api, &manifest, Strictness::Warn) {
            Ok(applied) => applied,
            Err(error) => return Err(Failure::from(error).status(2)),
        };
        // The comparison leaves out what only the real write would change.
        let mut after =
            after.with("metadata.resourceVersion", before.as_ref().map(|live| live.at("metadata.resourceVersion")));
        let mut annotations = after.at("metadata.annotations").clone();
        annotations.put(LAST_APPLIED, before.as_ref().map(|live| live.annotations().get(LAST_APPLIED)).into());
        after.set("metadata.annotations", annotations.nonzero());
        let hunks = diff::unified(&before.map(|live| yaml::write(&live)).unwrap_or_default(), &yaml::write(&after));
        if !hunks.is_empty() {
            let (key, kind) = (&manifest.key, manifest.key.kind);
            let name =
                format!("{}.{}.{}.{}", kind.api_version().replace('/', "."), kind.name(), key.namespace, key.name);
            kubectl
                .io
                .print(&format!("diff -u -N LIVE/{name} MERGED/{name}\n--- LIVE/{name}\n+++ MERGED/{name}\n{hunks}"));
            differs = true;
        }
    }
    if differs && kubectl.failures.is_empty() { Err(Failure::silent()) } else { Ok(Flow::Done) }
}

pub(super) fn view_last(kubectl: &mut Kubectl) -> Outcome {
    let objects = kubectl.named_targets()?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let missing = |_| {
            Failure::error(format!("no last-applied-configuration annotation found on resource: {}", object.name()))
        };
        let last = json::parse(object.annotation(LAST_APPLIED)).map_err(missing)?;
        kubectl
            .io
            .print(&if matches!(kubectl.format, Format::Json) { Format::Json } else { Format::Yaml }.render(&last)?);
        Ok(())
    })
}
