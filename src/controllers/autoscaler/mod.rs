//! The HorizontalPodAutoscaler controller sets a workload's `replicas` from what its pods use, every 15 seconds.

mod behaviour;
mod first_rules;
mod formula;
mod proposal;

use crate::api::workload::ReplicaCounts;
use crate::api::{Autoscaler, Duration, Key, Kind, Object, Time, conditions, split_api_version};
use crate::apiserver::{ApiError, ApiResult, Change, Scale, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Urgency, Watch};
use crate::say;
use crate::value::Value;

const PERIOD: Duration = Duration::from_seconds(15);
const TOLERANCE_PERCENT: i64 = 10;

pub const CONTROLLER: Controller = Controller {
    name: "horizontal-pod-autoscaler",
    title: || say!("Autoscaler"),
    component: "horizontal-pod-autoscaler",
    pace: Pace::Single,
    watch,
    reconcile,
};

/// The workload that an autoscaler scales, if it is of a built-in kind.
pub fn target(autoscaler: &Object) -> Option<Key> {
    let reference = Autoscaler(autoscaler).target();
    let kind = Kind::built_in(reference.kind()).filter(|kind| kind.is_scalable())?;
    Some(autoscaler.key().sibling(kind, reference.name()))
}

/// It polls, so a change only makes sure that the next poll is worth waiting for.
fn watch(watch: &mut Watch, change: &Change) {
    let object = change.object();
    let is_resized = || change.alters(|workload| (workload.replicas(), ReplicaCounts::of(workload).ready()));
    match object.kind() {
        Kind::HorizontalPodAutoscaler if change.after.is_none() => {
            watch.forget(object.key());
            watch.erase_memory(object.key());
        }
        Kind::HorizontalPodAutoscaler if change.alters(Object::spec) => {
            watch.wake_by(object.key(), watch.now + PERIOD, Urgency::Later)
        }
        kind if kind.is_scalable() && is_resized() || kind.is_custom() && watch.rules.enforces_policies() => {
            for autoscaler in watch.cache.each(Kind::HorizontalPodAutoscaler, object.namespace()) {
                let target = Autoscaler(autoscaler).target();
                if (target.kind(), target.name()) == (kind.name(), object.name()) {
                    watch.wake_by(autoscaler.key(), watch.now + PERIOD, Urgency::Later);
                }
            }
        }
        _ => {}
    }
}

/// An autoscaler's status, as one poll rewrites it.
struct Report {
    autoscaler: Value,
    now: Time,
    /// Whether the next poll may find something else, though nothing changes meanwhile.
    is_provisional: bool,
}

impl Report {
    fn condition(&mut self, name: &str, holds: bool, reason: &str, message: &str) {
        conditions::set(
            &mut self.autoscaler,
            conditions::new(name, conditions::truth(holds), reason, message, self.now),
        );
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    if !cx.rules.enforces_policies() {
        return first_rules::reconcile(cx, key);
    }
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let autoscaler = Autoscaler(&object);
    let mut report = Report { autoscaler: object.value().clone(), now: cx.now(), is_provisional: false };
    match find_target(cx.cache(), autoscaler) {
        Ok((workload, scale)) => rescale(cx, autoscaler, &workload, &scale, &mut report)?,
        Err(why) => {
            cx.warn(&object, "FailedGetScale", &why);
            let message = format!("the HPA controller was unable to get the target's current scale: {why}");
            report.condition("AbleToScale", false, "FailedGetScale", &message);
            cx.remark(say!("It cannot read the size of its target: {why}.", why));
        }
    }
    cx.update_status(&object, &report.autoscaler)?;
    Ok(Requeue::At(report.now + PERIOD, if report.is_provisional { Urgency::Later } else { Urgency::Endless }))
}

fn find_target(store: &Store, autoscaler: Autoscaler) -> Result<(Object, Scale), String> {
    let (reference, version) = (autoscaler.target(), autoscaler.target().api_version());
    let kind = store.kind_in_group(version, reference.kind()).ok_or_else(|| {
        format!("no matches for kind \"{}\" in group \"{}\"", reference.kind(), split_api_version(version).0)
    })?;
    let key = autoscaler.key().sibling(kind, reference.name());
    if !kind.is_custom() && !kind.is_scalable() {
        return Err(ApiError::no_such_path().message);
    }
    let workload = store.get(&key).ok_or_else(|| ApiError::not_found(&key).message)?;
    Ok((workload.clone(), Scale::of(store, workload).ok_or_else(|| ApiError::not_found(&key).message)?))
}

fn rescale(
    cx: &mut Context,
    autoscaler: Autoscaler,
    workload: &Object,
    scale: &Scale,
    report: &mut Report,
) -> ApiResult<()> {
    let (current, least, most) = (scale.replicas, autoscaler.min_replicas(), autoscaler.max_replicas());
    cx.actual(say!("{current:replica}", current));
    cx.desired(say!("From {least} to {most} replicas", least, most));
    report.condition(
        "AbleToScale",
        true,
        "SucceededGetScale",
        "the HPA controller was able to get the target's current scale",
    );
    report.autoscaler.set("status.currentReplicas", Value::from(current).nonzero());
    report.autoscaler.remove("status.currentMetrics");
    behaviour::note_first_size(cx, current);
    let (wanted, why) = if current == 0 {
        let message = "scaling is disabled since the replica count of the target is zero";
        report.condition("ScalingActive", false, "ScalingDisabled", message);
        cx.remark(say!("The workload is scaled to zero, which switches autoscaling off."));
        (0, String::new())
    } else if current < least {
        (least, "Current number of replicas below Spec.MinReplicas".into())
    } else if current > most {
        (most, "Current number of replicas above Spec.MaxReplicas".into())
    } else {
        let Some(proposal) = proposal::propose(cx, autoscaler, scale, report) else { return Ok(()) };
        report.is_provisional |= proposal.replicas.clamp(least, most) != current;
        let wanted = behaviour::restrain(cx, autoscaler, current, proposal.replicas, report);
        let is_growing = proposal.replicas > current;
        (
            wanted,
            if is_growing { format!("{} above target", proposal.metric) } else { "All metrics below target".into() },
        )
    };
    report.autoscaler.set("status.desiredReplicas", wanted);
    if wanted != current {
        cx.update(workload, workload.with(&scale.replicas_path, wanted))?;
        behaviour::note_move(cx, wanted - current);
        let message = format!("the HPA controller was able to update the target scale to {wanted}");
        report.condition("AbleToScale", true, "SucceededRescale", &message);
        report.autoscaler.set("status.lastScaleTime", report.now);
        report.is_provisional = true;
        cx.event(&autoscaler, "SuccessfulRescale", &format!("New size: {wanted}; reason: {why}"));
        cx.did(say!("Scaled {name} from {current} to {wanted}.", name = workload.name(), current, wanted));
    }
    Ok(())
}
