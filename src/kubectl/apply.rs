//! The commands that send files: apply, diff, create and replace.

use super::manifests::{Manifest, is_simulated};
use super::request_log::status_of;
use super::{DryRun, Kubectl, delete, verbs};
use crate::api::{Kind, LAST_APPLIED, Object};
use crate::apiserver::{ApiError, ApiResult, ApiServer, OnConflict, Reason, Strictness};
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::print::Format;
use crate::schema::{apply_patch, strategic};
use crate::value::{Value, diff, json, patch, yaml};
use crate::{map, say};

const CONFLICT_ADVICE: &str = "Please review the fields above--they currently have other managers. Here
are the ways you can resolve this warning:
* If you intend to manage all of these fields, please re-run the apply
  command with the `--force-conflicts` flag.
* If you do not intend to manage all of the fields, please edit your
  manifest to remove references to the fields that should keep their
  current managers.
* You may co-own fields by updating your manifest to match the existing
  value; in this case, you'll become the manager if the other manager(s)
  stop managing the field (remove it from their configuration).
See https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts";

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

fn last_applied(live: &Object) -> Value {
    json::parse(live.annotation(LAST_APPLIED)).unwrap_or_default()
}

fn patch_for(manifest: &Manifest, live: &Object) -> Result<Value, String> {
    apply_patch::between(live.kind().shape(), &last_applied(live), &with_own_copy(&manifest.value), live)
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
    let (shape, unmergeable) = (key.kind.shape(), |why| ApiError::new(Reason::Unknown, why));
    let (merged, change) = if api.rules.runs_containers() {
        let change = patch_for(manifest, &live).map_err(unmergeable)?;
        let merged = if key.kind.is_custom() {
            Ok(patch::merge(&live, &change))
        } else {
            strategic::patch(shape, &live, &change)
        };
        (merged.map_err(unmergeable)?, change)
    } else {
        let merged = strategic::three_way(shape, &last_applied(&live), &wanted, &live).map_err(unmergeable)?;
        (merged.clone(), patch::between(&live, &merged))
    };
    if change.is_zero() {
        return Ok(Applied { before: Some(live.clone()), after: live, outcome: "unchanged" });
    }
    let after = api.put_patched(key, &merged, Some(&change), strictness)?;
    Ok(Applied { before: Some(live), after, outcome: "configured" })
}

/// Then it takes over the fields of any earlier client-side apply, so that those that the file has dropped go.
fn apply_on_server(api: &mut ApiServer, manifest: &Manifest, on_conflict: OnConflict) -> ApiResult {
    let (key, value) = (&manifest.key, &manifest.value);
    let applied = api.apply(key, value, on_conflict)?;
    if api.upgrade_client_side_apply(&applied) { api.apply(key, value, on_conflict) } else { Ok(applied) }
}

fn doing(verb: &str, manifest: &Manifest) -> String {
    format!("error when {verb} \"{}\": ", manifest.file.name)
}

/// How kubectl's messages name the object of a manifest.
fn coordinates(Manifest { key, .. }: &Manifest) -> String {
    let (version, kind) = (format!("{}/{}", key.kind.group(), key.kind.version()), key.kind);
    format!(
        "Resource: \"{version}, Resource={}\", GroupVersionKind: \"{version}, Kind={}\"\nName: \"{}\", Namespace: \"{}\"",
        kind.plural(),
        kind.name(),
        key.name,
        key.namespace,
    )
}

impl Kubectl<'_> {
    /// `None` for client-side apply.
    fn on_conflict(&self) -> Outcome<Option<OnConflict>> {
        match (self.args.is("server-side"), self.args.is("force-conflicts")) {
            (false, false) => Ok(None),
            (false, true) => Err(Failure::error("--force-conflicts only works with --server-side")),
            _ if self.dry_run == DryRun::Client => Err(Failure::error(
                "--dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)",
            )),
            (true, is_forced) => Ok(Some(if is_forced { OnConflict::Force } else { OnConflict::Refuse })),
        }
    }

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
        if self.dry_run != DryRun::Client {
            self.warn_if_deprecated(manifest.key.kind);
        }
        match sent {
            Ok((object, done)) => self.report(object.key(), &object, done)?,
            Err(error) => {
                self.defer_refusal(manifest, doing, error);
                return Ok(());
            }
        }
        let hint = say!("{kind} is stored, but has no effect here: it is not simulated.", kind = manifest.key.kind);
        if is_simulated(manifest.key.kind) {
            self.mention_inert_fields(manifest);
        } else if !self.afterthoughts.contains(&hint) {
            self.afterthoughts.push(hint);
        }
        Ok(())
    }
}

fn unsent(manifest: &Manifest) -> Object {
    Object::new(manifest.key.clone(), manifest.value.clone(), 0)
}

pub(super) fn apply(kubectl: &mut Kubectl) -> Outcome {
    let (strictness, on_conflict, pruned) = (kubectl.strictness()?, kubectl.on_conflict()?, kubectl.kinds_to_prune()?);
    let manifests = kubectl.manifests_to_send()?;
    for manifest in &manifests {
        let live = kubectl.world.store().get(&manifest.key).cloned();
        if live.as_ref().is_some_and(Object::is_deleting) {
            kubectl.io.error(&format!(
                "Warning: Detected changes to resource {} which is currently being deleted.",
                manifest.key.name
            ));
        }
        match on_conflict {
            _ if manifest.key.name.is_empty() => kubectl.defer(nameless(kubectl, manifest)),
            Some(on_conflict) => send_whole(kubectl, manifest, live.is_some(), on_conflict)?,
            None => send_patch(kubectl, manifest, live, strictness)?,
        }
    }
    if kubectl.failures.is_empty() && !pruned.is_empty() {
        kubectl.prune(&pruned, &manifests)?;
    }
    Ok(Flow::Done)
}

fn send_patch(kubectl: &mut Kubectl, manifest: &Manifest, live: Option<Object>, strictness: Strictness) -> Outcome<()> {
    let key = &manifest.key;
    kubectl.log_get(key);
    if live.as_ref().is_some_and(|live| live.annotation(LAST_APPLIED).is_empty()) {
        kubectl.io.error(&format!(
            "Warning: resource {}/{} is missing the {LAST_APPLIED} annotation which is required by kubectl apply. kubectl apply \
             should only be used on resources created declaratively by either kubectl create --save-config or kubectl apply. \
             The missing annotation will be patched automatically.",
            key.kind.plural(),
            key.name,
        ));
    }
    let sent = match apply_manifest(&mut kubectl.world.api, manifest, strictness) {
        // A client-side dry run never reaches the server, so nothing is refused or defaulted.
        _ if kubectl.dry_run == DryRun::Client && live.is_none() => Ok((unsent(manifest), "created")),
        Err(_) if kubectl.dry_run == DryRun::Client => Ok((unsent(manifest), "configured")),
        sent => sent.map(|applied| (applied.after, applied.outcome)),
    };
    if !matches!(sent, Ok((_, "unchanged"))) {
        kubectl.log_write(if live.is_some() { "PATCH" } else { "POST" }, key, status_of(&sent));
    }
    let doing = match live.filter(|_| sent.is_err()) {
        Some(live) => {
            let change = patch_for(manifest, &live).map(|change| json::compact(&change)).unwrap_or_default();
            let (object, file) = (coordinates(manifest), &manifest.file.name);
            format!(
                "error when applying patch:\n{change}\nto:\n{object}\nfor: \"{file}\": {}",
                doing("patching", manifest)
            )
        }
        None => doing("creating", manifest),
    };
    kubectl.report_sent(manifest, &doing, sent)
}

fn send_whole(kubectl: &mut Kubectl, manifest: &Manifest, exists: bool, on_conflict: OnConflict) -> Outcome<()> {
    if exists && manifest.key.kind != Kind::CustomResourceDefinition && !kubectl.world.rules().runs_containers() {
        kubectl.defer(verbs::too_old());
        return Ok(());
    }
    let sent = apply_on_server(&mut kubectl.world.api, manifest, on_conflict);
    kubectl.log_write("PATCH", &manifest.key, if sent.is_ok() && !exists { 201 } else { status_of(&sent) });
    match sent {
        Err(error) if error.reason == Reason::Conflict => {
            kubectl.defer(Failure::error(format!("{error}\n{CONFLICT_ADVICE}")))
        }
        sent => kubectl.report_sent(manifest, "", sent.map(|object| (object, "serverside-applied")))?,
    }
    Ok(())
}

fn nameless(kubectl: &Kubectl, manifest: &Manifest) -> Failure {
    let prefix = manifest.value.str_at("metadata.generateName");
    if !prefix.is_empty() {
        return Failure::error(format!("from {prefix}: cannot use generate name with apply"))
            .hint(say!("Use `kubectl create -f`."));
    }
    let failure = Failure::error(format!(
        "error when retrieving current configuration of:\n{}\nfrom server for: \"{}\": resource name may not be empty",
        coordinates(manifest),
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
        kubectl.log_write("POST", &manifest.key, status_of(&created));
        kubectl.report_sent(&manifest, &doing("creating", &manifest), created.map(|object| (object, "created")))?;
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
        kubectl.log_write("PUT", &manifest.key, status_of(&replaced));
        kubectl.report_sent(&manifest, &doing("replacing", &manifest), replaced.map(|object| (object, "replaced")))?;
    }
    Ok(Flow::Done)
}

fn replace_by_force(kubectl: &mut Kubectl, manifests: Vec<Manifest>, strictness: Strictness) -> Outcome {
    let existing: Vec<Object> =
        manifests.iter().filter_map(|manifest| kubectl.world.store().get(&manifest.key).cloned()).collect();
    let mut wait = delete::remove_all(kubectl, &existing)?;
    let (mut is_gone, manager) = (wait.poll, kubectl.field_manager());
    wait.poll = Box::new(move |session, io, is_over| {
        if !is_gone(session, io, is_over)? {
            return Ok(false);
        }
        for Manifest { key, value, .. } in &manifests {
            let fresh = value.with("metadata.resourceVersion", Value::Null);
            session.sim.act("kubectl replace --force", |world| {
                world.api.as_manager(&manager, |api| api.post(key.kind, &fresh, strictness))
            })?;
            io.line(&format!("{key} replaced"));
        }
        Ok(true)
    });
    Ok(Flow::Wait(wait))
}

pub(super) fn diff(kubectl: &mut Kubectl) -> Outcome {
    let (mut api, on_conflict, mut differs) = (kubectl.world.api.clone(), kubectl.on_conflict()?, false);
    for manifest in kubectl.manifests_to_send()? {
        let before = api.store.get(&manifest.key).cloned();
        let after = match on_conflict {
            Some(on_conflict) => api.apply(&manifest.key, &manifest.value, on_conflict),
            None => apply_manifest(&mut api, &manifest, Strictness::Warn).map(|applied| applied.after),
        };
        let after = after.map_err(|error| Failure::from(error).status(2))?;
        let (before, after) = match kubectl.args.is("show-managed-fields") {
            true => (before.map(|live| kubectl.world.api.with_managed_fields(&live)), api.with_managed_fields(&after)),
            false => (before, after),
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
