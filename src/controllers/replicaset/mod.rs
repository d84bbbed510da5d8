//! The ReplicaSet controller keeps a number of pods in being. It knows nothing of rollouts.

mod headcount;
pub mod victims;

use super::pods;
use crate::api::workload::min_ready;
use crate::api::{Key, Kind, Object, conditions};
use crate::apiserver::{ApiError, ApiResult};
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::say;
use crate::value::Value;
use headcount::{Headcount, active_pods_of};

pub const CONTROLLER: Controller = Controller {
    name: "replicaset",
    title: || say!("ReplicaSet controller"),
    component: "replicaset-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        watch.own(change, Kind::ReplicaSet);
        watch.owned(change, Kind::Pod, Kind::ReplicaSet);
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(set) = cx.get(key) else { return cx.gone(key) };
    let count = Headcount::take(cx, &set)?;
    let (have, want) = (count.active, set.replicas());
    cx.actual(say!("{have:pod}, {ready} ready", have, ready = count.ready));
    if count.terminating > 0 {
        cx.actual(say!("{terminating} more terminating, not counted", terminating = count.terminating));
    }
    cx.desired(say!("{want:pod}", want));

    let mut outcome = Ok(());
    if let Some(why) = pods::unmet_expectations(cx) {
        cx.remark(why);
    } else if set.is_deleting() {
        cx.remark(say!("The ReplicaSet is being deleted, so it replaces no pod."));
    } else if have == want {
        cx.remark(say!("It wants {want:pod} and has {have}: nothing to create or delete.", want, have));
    } else {
        outcome = resize(cx, &set, &count);
    }
    report(cx, &set, &count, outcome.as_ref().err())?;
    outcome?;
    Ok(Requeue::at(count.next_available))
}

fn resize(cx: &mut Context, set: &Object, headcount: &Headcount) -> ApiResult<()> {
    let (have, want) = (headcount.active, set.replicas());
    let gap = (want - have).abs();
    let count = gap.min(pods::BURST as i64) as usize;
    cx.reason(match want > have {
        true => say!("{want} − {have} = {gap:pod} too few.", want, have, gap),
        false => say!("{have} − {want} = {gap:pod} too many.", want, have, gap),
    });
    if (count as i64) < gap {
        cx.reason(say!("One reconcile handles at most {count}.", count));
    }
    if want > have {
        return pods::create_with_slow_start(cx, set, vec![pods::from_template(set, set.template()); count]);
    }
    let active = headcount.active_pods(cx.cache(), set);
    let (victims, why) = victims::choose(&active, &relatives(cx, set, &active), count, cx.now());
    why.into_iter().for_each(|why| cx.reason(why));
    pods::delete(cx, set, &victims)
}

/// The pods of all the ReplicaSets of the same Deployment.
fn relatives<'a>(cx: &'a Context, set: &Object, own: &[&'a Object]) -> Vec<&'a Object> {
    let Some(deployment) = set.controller_key(Kind::Deployment).and_then(|key| cx.get(&key)) else {
        return own.to_vec();
    };
    let sets = cx.cache().owned(&deployment, Kind::ReplicaSet);
    let siblings = sets.iter().filter(|sibling| sibling.born() != set.born());
    siblings.flat_map(|sibling| active_pods_of(cx.cache(), sibling)).chain(own.iter().copied()).collect()
}

/// The status counts the pods as they were before this reconcile. Its own writes wake it again to count those.
fn report(cx: &mut Context, set: &Object, count: &Headcount, failure: Option<&ApiError>) -> ApiResult<()> {
    let Headcount { active, ready, available, fully_labelled, .. } = *count;
    let (wait, now) = (min_ready(set), cx.now());
    let mut updated = set.value().clone();
    updated.set("status.replicas", active);
    updated.set("status.fullyLabeledReplicas", Value::from(fully_labelled).nonzero());
    updated.set("status.readyReplicas", Value::from(ready).nonzero());
    updated.set("status.availableReplicas", Value::from(available).nonzero());
    updated.set("status.observedGeneration", set.generation());
    match failure {
        Some(_) if conditions::holds(set, "ReplicaFailure") => {}
        Some(error) => {
            let reason = if active < set.replicas() { "FailedCreate" } else { "FailedDelete" };
            conditions::set(&mut updated, conditions::new("ReplicaFailure", "True", reason, &error.message, now));
        }
        None => conditions::remove(&mut updated, "ReplicaFailure"),
    }
    if available < ready {
        let waiting = ready - available;
        cx.reason(say!(
            "{waiting:pod} {waiting|has|have} not been ready for `minReadySeconds` ({wait}) yet.",
            waiting,
            wait
        ));
    }
    if updated != *set.value() && cx.memory.unseen() == 0 {
        cx.remark(say!(
            "Reported {count:pod}, {ready} ready, {available} available.",
            count = active,
            ready,
            available
        ));
    }
    cx.update_status(set, &updated).map(drop)
}
