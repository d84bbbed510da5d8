//! Revisions: making a ReplicaSet for a new template, renumbering one that returns, and forgetting old ones.

use super::{Rollout, status};
use crate::api::workload::{REVISION, REVISION_HISTORY, TEMPLATE_HASH, is_private_annotation};
use crate::api::{Kind, ReplicaSet, Template, Workload};
use crate::apiserver::{ApiResult, Reason, names};
use crate::runtime::Context;
use crate::value::{Value, sorted};
use crate::{map, say};

const LONGEST_HISTORY_NOTE: usize = 2000;

fn next_number(rollout: &Rollout) -> i64 {
    rollout.old().into_iter().map(|old| rollout.set(old).revision()).max().unwrap_or(0) + 1
}

/// The Deployment's annotations go to its newest ReplicaSet, which is how a change cause stays with its revision.
fn inherit_annotations(rollout: &Rollout, set: &mut Value) {
    for (key, value) in rollout.object.annotations().entries().iter().filter(|(key, _)| !is_private_annotation(key)) {
        if Template(set).annotations().get(key) != value {
            set.slot_at("metadata.annotations").put(key, value.clone());
        }
    }
}

/// Brings the ReplicaSet that has the Deployment's template up to date. After an undo, that gives it the next number.
pub(super) fn refresh(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<()> {
    let Some(new) = rollout.new else { return Ok(()) };
    let (set, number) = (rollout.set(new), next_number(rollout));
    let mut changed = set.with("spec.minReadySeconds", Workload(&rollout.object).min_ready_seconds());
    inherit_annotations(rollout, &mut changed);
    let (was, name) = (set.revision(), set.key().name.clone());
    if was < number {
        changed.slot_at("metadata.annotations").put(REVISION, number.to_string().into());
    }
    if (1..number).contains(&was) {
        let mut history = format!("{},{was}", set.annotation(REVISION_HISTORY));
        while history.len() > LONGEST_HISTORY_NOTE || history.starts_with(',') {
            history = history.split_once(',').map(|(_, later)| later.into()).unwrap_or_default();
        }
        changed.slot_at("metadata.annotations").put(REVISION_HISTORY, history.into());
    }
    rollout.sets[new] = cx.update(&rollout.sets[new], changed)?;
    if (1..number).contains(&was) {
        cx.reason(say!("{name} has this template already, so it is used again.", name));
        cx.did(say!("Renumbered revision {was} to {number}.", was, number));
    }
    let mut deployment = with_revision(rollout, rollout.set(new).revision());
    if rollout.deployment().progress().is_empty() {
        status::set_progress(
            cx,
            rollout,
            &mut deployment,
            "True",
            "FoundNewReplicaSet",
            &format!("Found new replica set \"{name}\""),
        );
    }
    rollout.save(cx, &deployment)
}

fn with_revision(rollout: &Rollout, number: i64) -> Value {
    let mut deployment = rollout.object.value().clone();
    if rollout.object.annotation(REVISION).parse() != Ok(number) {
        deployment.slot_at("metadata.annotations").put(REVISION, number.to_string().into());
    }
    deployment
}

/// Creates the ReplicaSet for the Deployment's template, and returns its index.
pub(super) fn create(cx: &mut Context, rollout: &mut Rollout, size: i64) -> ApiResult<usize> {
    let (deployment, revision) = (rollout.object.clone(), next_number(rollout));
    let collisions = Workload(&deployment).collisions();
    let hash = names::template_hash(deployment.template(), collisions);
    let name = format!("{}-{hash}", deployment.name().get(..242).unwrap_or(deployment.name()));
    let (mut template, mut selector) =
        (deployment.template().clone(), Workload(&deployment).selector_as_written().clone());
    template.slot_at("metadata.labels").put(TEMPLATE_HASH, hash.as_str().into());
    selector.slot("matchLabels").put(TEMPLATE_HASH, hash.as_str().into());
    let metadata = map! {
        "name": name.as_str(),
        "namespace": deployment.namespace(),
        "labels": Template(&template).labels(),
        "ownerReferences": vec![deployment.as_controller()],
    };
    let wait = Workload(&deployment).min_ready_seconds();
    let mut set = map! {
        "metadata": metadata,
        "spec": map! {"replicas": size, "minReadySeconds": wait, "selector": selector, "template": template},
    };
    set.slot_at("metadata.annotations").put(REVISION, revision.to_string().into());
    inherit_annotations(rollout, &mut set);
    rollout.note_sizing(&mut set);

    let created = match cx.create(Kind::ReplicaSet, set) {
        Ok(created) => created,
        Err(error) if error.reason == Reason::AlreadyExists => {
            let is_ours = |other: &_| {
                ReplicaSet(other).has_template(deployment.template()) && other.is_controlled_by(&deployment)
            };
            if cx.get(&deployment.key().sibling(Kind::ReplicaSet, &name)).is_some_and(|other| !is_ours(&other)) {
                rollout.save(cx, &deployment.with("status.collisionCount", collisions + 1))?;
                cx.did(say!(
                    "The name {name} belongs to another ReplicaSet. Raised `collisionCount`, which changes the hash.",
                    name
                ));
            }
            return Err(error);
        }
        Err(error) => {
            let (mut failed, message) =
                (deployment.value().clone(), format!("Failed to create new replica set \"{name}\": {error}"));
            status::set_progress(cx, rollout, &mut failed, "False", "ReplicaSetCreateError", &message);
            cx.warn(&deployment, "ReplicaSetCreateError", &message);
            return rollout.save(cx, &failed).and(Err(error));
        }
    };
    cx.did(say!("Created ReplicaSet {name} as revision {revision}, with size {size}.", name, revision, size));
    if size > 0 {
        rollout.announce_size(cx, &name, 0, size);
    }
    let mut changed = with_revision(rollout, revision);
    status::set_progress(
        cx,
        rollout,
        &mut changed,
        "True",
        "NewReplicaSetCreated",
        &format!("Created new replica set \"{name}\""),
    );
    rollout.save(cx, &changed)?;
    rollout.new = Some(rollout.sets.len());
    rollout.sets.push(created);
    Ok(rollout.sets.len() - 1)
}

/// Deletes the oldest empty ReplicaSets beyond `revisionHistoryLimit`.
pub(super) fn trim_history(cx: &mut Context, rollout: &Rollout) -> ApiResult<()> {
    let old: Vec<ReplicaSet> =
        rollout.old().into_iter().map(|old| rollout.set(old)).filter(|set| !set.is_deleting()).collect();
    let (count, limit) = (old.len(), Workload(&rollout.object).history_limit());
    let surplus =
        sorted(old, &|a, b| a.revision().cmp(&b.revision())).into_iter().take(count.saturating_sub(limit as usize));
    for set in surplus.filter(|set| set.replicas() == 0 && set.counts().all() == 0 && set.is_observed()) {
        cx.reason(say!(
            "There {count|is|are} {count:old ReplicaSet}, and `revisionHistoryLimit` is {limit}.",
            count,
            limit
        ));
        cx.delete(set.0)?;
        cx.did(say!(
            "Deleted the ReplicaSet of revision {revision}. There is no undoing to it now.",
            revision = set.revision()
        ));
    }
    Ok(())
}
