//! The Deployment's status: its counts, its conditions, and the progress deadline.

use super::Rollout;
use crate::api::workload::ReplicaCounts;
use crate::api::{Condition, Duration, Time, conditions};
use crate::apiserver::ApiResult;
use crate::phrase::Phrase;
use crate::runtime::{Context, Requeue};
use crate::say;
use crate::value::Value;

const COMPLETE: &str = "NewReplicaSetAvailable";
const UPDATED: &str = "ReplicaSetUpdated";
const TIMED_OUT: &str = "ProgressDeadlineExceeded";
const PAUSED: &str = "DeploymentPaused";

/// A condition that says something new moves to the end of the list. Each sign of progress counts as new, since the
/// deadline runs from the last one.
fn set_condition(deployment: &mut Value, name: &str, status: &str, reason: &str, message: &str, now: Time) {
    let current = Condition::of(deployment, name);
    if current.status() == status && current.reason() == reason && reason != UPDATED {
        return;
    }
    let mut condition = conditions::new(name, status, reason, message, now).with("lastUpdateTime", now);
    if current.status() == status {
        condition.set("lastTransitionTime", current.since());
    }
    conditions::remove(deployment, name);
    conditions::set(deployment, condition);
}

pub(super) fn set_progress(
    cx: &Context,
    rollout: &Rollout,
    deployment: &mut Value,
    status: &str,
    reason: &str,
    message: &str,
) {
    if rollout.deployment().progress_deadline().is_some() {
        set_condition(deployment, "Progressing", status, reason, message, cx.now());
    }
}

/// Marks a pause and its end, so that the time between does not count toward the deadline.
pub(super) fn note_pause(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<()> {
    let (deployment, mut changed) = (rollout.deployment(), rollout.object.value().clone());
    match (deployment.is_paused(), deployment.progress()) {
        (_, TIMED_OUT) | (true, PAUSED) => return Ok(()),
        (true, _) => set_progress(cx, rollout, &mut changed, "Unknown", PAUSED, "Deployment is paused"),
        (false, PAUSED) => {
            set_progress(cx, rollout, &mut changed, "Unknown", "DeploymentResumed", "Deployment is resumed")
        }
        (false, _) => return Ok(()),
    }
    let has_just_paused = deployment.is_paused() && changed != *deployment.value();
    rollout.save(cx, &changed)?;
    if has_just_paused {
        cx.did(say!("Marked the Deployment as paused. Changes to the template will wait."));
    }
    Ok(())
}

/// The Deployment with its counts summed from its ReplicaSets, and the `Available` condition that follows from them.
fn counted(rollout: &Rollout, now: Time) -> Value {
    let (mut deployment, available) = (rollout.object.value().clone(), rollout.sum(|set| set.available()));
    let counts = [
        ("status.observedGeneration", rollout.object.generation()),
        ("status.replicas", rollout.sum(|set| set.counts().all())),
        ("status.updatedReplicas", rollout.new.map_or(0, |new| rollout.set(new).counts().all())),
        ("status.readyReplicas", rollout.sum(|set| set.counts().ready())),
        ("status.availableReplicas", available),
        ("status.unavailableReplicas", (rollout.total() - available).clamp(0, i32::MAX.into())),
    ];
    for (path, count) in counts {
        deployment.set(path, Value::from(count).nonzero());
    }
    let (status, reason, message) = match available >= rollout.deployment().minimum_available() {
        true => ("True", "MinimumReplicasAvailable", "Deployment has minimum availability."),
        false => ("False", "MinimumReplicasUnavailable", "Deployment does not have minimum availability."),
    };
    set_condition(&mut deployment, "Available", status, reason, message, now);
    deployment
}

pub(super) fn report_counts(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<Requeue> {
    rollout.save(cx, &counted(rollout, cx.now())).map(|()| Requeue::Done)
}

fn has_progressed(before: ReplicaCounts, after: ReplicaCounts) -> bool {
    after.all() - after.updated() < before.all() - before.updated()
        || after.updated() > before.updated()
        || after.ready() > before.ready()
        || after.available() > before.available()
}

/// When the rollout counts as failed, if it is still under way.
fn deadline(rollout: &Rollout) -> Option<Time> {
    let deployment = rollout.deployment();
    let last_progress = Condition::of(&deployment, "Progressing").last_update()?;
    let is_running = ![COMPLETE, TIMED_OUT].contains(&deployment.progress());
    deployment.progress_deadline().filter(|_| is_running).map(|allowed| last_progress + allowed)
}

/// Sets the `Progressing` condition from the new counts in `changed`. Returns the news, if the rollout has just ended.
fn judge_progress(cx: &Context, rollout: &Rollout, changed: &mut Value) -> Option<Phrase> {
    let (deployment, status) = (rollout.deployment(), ReplicaCounts::of(changed).0.clone());
    let counts = ReplicaCounts(&status);
    // Once complete, it stays so through scaling and lost pods: those are not a rollout.
    if deployment.progress() == COMPLETE && counts.all() == counts.updated() {
        return None;
    }
    let mut conclude = |status: &str, reason: &str, verdict: &str| {
        let (kind, name) =
            rollout.new.map_or(("Deployment", rollout.object.name()), |new| ("ReplicaSet", rollout.sets[new].name()));
        set_progress(cx, rollout, changed, status, reason, &format!("{kind} \"{name}\" {verdict}."));
    };
    if deployment.is_complete_with(&status) {
        conclude("True", COMPLETE, "has successfully progressed");
        let replicas = deployment.replicas();
        (!deployment.is_complete())
            .then(|| say!("The rollout is complete: {replicas} of {replicas} up to date and available.", replicas))
    } else if has_progressed(deployment.counts(), counts) {
        conclude("True", UPDATED, "is progressing");
        None
    } else if deadline(rollout).is_some_and(|deadline| deadline < cx.now()) {
        conclude("False", TIMED_OUT, "has timed out progressing");
        let allowed = deployment.progress_deadline().unwrap_or_default();
        Some(say!("No progress for {allowed}: reported `ProgressDeadlineExceeded`. It does not roll back.", allowed))
    } else {
        None
    }
}

pub(super) fn report_progress(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<Requeue> {
    let (deployment, mut changed) = (rollout.deployment(), counted(rollout, cx.now()));
    let news = judge_progress(cx, rollout, &mut changed);
    if deployment.progress_deadline().is_none() {
        conditions::remove(&mut changed, "Progressing");
    }
    let newest_first = rollout.new.into_iter().chain(rollout.old());
    match newest_first.map(|index| Condition::of(&rollout.sets[index], "ReplicaFailure")).find(|it| !it.is_null()) {
        Some(failure) => {
            set_condition(&mut changed, "ReplicaFailure", "True", failure.reason(), failure.message(), cx.now());
        }
        None => conditions::remove(&mut changed, "ReplicaFailure"),
    }
    rollout.save(cx, &changed)?;
    news.into_iter().for_each(|news| cx.did(news));
    Ok(Requeue::at(deadline(rollout).map(|deadline| deadline + Duration::from_seconds(1))))
}
