//! Server-side apply: a manager states all the fields that it cares about, and may not change those of others.

use super::fields::{Comparison, FieldSet, annotation_path};
use super::layout::Layout;
use super::merge::{check, merge, prune};
use super::{Entry, Manager, Operation, Owners, Record};
use crate::api::{Key, Kind, LAST_APPLIED, Object};
use crate::apiserver::{ApiError, ApiResult, ApiServer, Reason, Strictness};
use crate::value::text::join;
use crate::value::{NULL, Value, json, sorted};

/// The one manager that may take over from client-side apply.
const KUBECTL: &str = "kubectl";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnConflict {
    Refuse,
    Force,
}

impl ApiServer {
    /// Applies a manifest in the name of the present client.
    pub(crate) fn apply(&mut self, key: &Key, manifest: &Value, on_conflict: OnConflict) -> ApiResult {
        let client = self.managers.client.clone().unwrap_or_else(|| Manager::updating(super::OPERATOR, ""));
        let manager = Manager { operation: Operation::Apply, ..client };
        let layout = Layout::of(&self.store, key.kind);
        check_manifest(layout, key, manifest)?;
        let is_reached = self.reaches(key.kind, &manager.subresource);
        let claimed = FieldSet::claimed_by(layout, manifest).only(&is_reached);
        let live = self.store.get(key).cloned();
        let mut owners = live.as_ref().map(|live| self.recorded_owners(live)).unwrap_or_default();
        let (owners_before, last) = (owners.clone(), owners.fields_of(&manager));
        let Some(live) = live else {
            if !manager.subresource.is_empty() {
                return Err(ApiError::not_found(key));
            }
            let created = self.post(key.kind, &merge(layout, NULL, manifest), Strictness::Warn)?;
            owners.set(&manager, claimed, self.now);
            self.managers.keep(key, Record::settled(owners));
            return Ok(created);
        };

        let mut others = self.owners(&live);
        others.0.retain(|entry| entry.manager != manager);
        let mut merged = prune(layout, &merge(layout, &live, manifest), "", &last, &others.all_fields().with(&claimed));
        let Comparison { changed, removed } = Comparison::of(layout, &live, &merged);
        let changed = changed.only(&is_reached);
        // No object stores a null, so a manifest that has one always differs there.
        let contested = changed.with(&FieldSet::nulls_in(layout, manifest, &live).only(&is_reached));
        let is_kubectl = *manager.name == *KUBECTL;
        if on_conflict == OnConflict::Refuse {
            let inherited = if is_kubectl { as_last_applied(layout, &live) } else { FieldSet::default() };
            refuse_conflicts(key.kind, others, &contested.without(&inherited))?;
        }
        let last_change = owners.0.iter().find(|entry| entry.manager == manager).map(|entry| entry.time);
        let time = last_change.filter(|_| claimed == last && changed.is_empty()).unwrap_or(self.now);
        owners.release(&contested.with(&removed));
        owners.set(&manager, claimed, time);
        if is_kubectl && !live.annotation(LAST_APPLIED).is_empty() {
            merged.slot_at("metadata.annotations").put(LAST_APPLIED, (json::compact(manifest) + "\n").into());
        }

        let mut applied = match &*manager.subresource {
            "status" => self.put_status(key, &merged)?,
            _ => self.put_patched(key, &merged, None, Strictness::Warn)?,
        };
        if applied == live && !owners.is_same_as(&owners_before) {
            // A change of managers alone is a write too.
            applied = self.commit(Some(&live), key.clone(), live.value().clone());
        }
        self.managers.keep(key, self.store.get(key).and(Record::settled(owners)));
        Ok(applied)
    }

    /// Hands the fields of client-side apply to the present client, as kubectl does after a server-side apply.
    /// Returns whether there were any.
    pub(crate) fn upgrade_client_side_apply(&mut self, object: &Object) -> bool {
        let Some(client) = self.managers.client.clone() else { return false };
        let (mut owners, annotation) = (self.recorded_owners(object), annotation_path(LAST_APPLIED));
        let is_client_side =
            |entry: &mut Entry| entry.manager.operation == Operation::Update && entry.fields.has(&annotation);
        let former = Owners(owners.0.extract_if(.., is_client_side).collect());
        if former.0.is_empty() {
            return false;
        }
        if *client.name == *KUBECTL {
            // The annotation would otherwise go with the next apply, and with it the way back.
            let keeper = Manager { name: "kubectl-last-applied".into(), operation: Operation::Apply, ..client.clone() };
            owners.add(&keeper, &FieldSet::new(vec![annotation.into()]), self.now);
        }
        owners.add(&Manager { operation: Operation::Apply, ..client }, &former.all_fields(), self.now);
        self.managers.keep(object.key(), Record::settled(owners));
        true
    }
}

fn check_manifest(layout: Layout, key: &Key, manifest: &Value) -> ApiResult<()> {
    if !manifest.items_at("metadata.managedFields").is_empty() {
        return Err(ApiError::new(Reason::BadRequest, "metadata.managedFields must be nil".into()));
    }
    // The table of fields has an autoscaler's newer version only.
    if manifest.str_at("apiVersion") != key.kind.api_version() {
        let message = format!("server-side apply is simulated only for {}", key.kind.api_version());
        return Err(ApiError::new(Reason::BadRequest, message));
    }
    check(layout, manifest, "").map_err(|why| {
        let (kind, namespace, name) = (key.kind, &key.namespace, &key.name);
        let what = format!("{namespace}/{name}; {}/{}, Kind={}", kind.group(), kind.version(), kind.name());
        ApiError::new(Reason::Unknown, format!("failed to create typed patch object ({what}): {why}"))
    })
}

/// The fields that client-side apply set, and that nobody has changed since.
fn as_last_applied(layout: Layout, live: &Object) -> FieldSet {
    let last = json::parse(live.annotation(LAST_APPLIED)).unwrap_or_default();
    FieldSet::claimed_by(layout, &last).without(&Comparison::of(layout, live, &last).changed)
}

fn refuse_conflicts(kind: Kind, others: Owners, changed: &FieldSet) -> ApiResult<()> {
    let conflicts: Vec<(String, Vec<String>)> = sorted(others.0, &|a, b| a.manager.cmp(&b.manager))
        .iter()
        .map(|entry| (describe(&entry.manager, kind), entry.fields.only(&|path| changed.has(path)).spelled()))
        .filter(|(_, paths)| !paths.is_empty())
        .collect();
    let message = match conflicts.iter().map(|(_, paths)| paths.len()).sum() {
        0_usize => return Ok(()),
        1 => format!("Apply failed with 1 conflict: conflict with {}: {}", conflicts[0].0, conflicts[0].1[0]),
        count => {
            let lists = conflicts.iter().map(|(who, paths)| format!("conflicts with {who}:\n- {}", paths.join("\n- ")));
            format!("Apply failed with {count} conflicts: {}", join(lists, "\n"))
        }
    };
    Err(ApiError::new(Reason::Conflict, message))
}

fn describe(manager: &Manager, kind: Kind) -> String {
    let mut text = json::quote(&manager.name);
    if !manager.subresource.is_empty() {
        text += &format!(" with subresource \"{}\"", manager.subresource);
    }
    if manager.operation == Operation::Update {
        text += &format!(" using {}", kind.api_version());
    }
    text
}
