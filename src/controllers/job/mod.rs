//! The Job controller runs pods until enough have succeeded, or too many have failed.

mod ending;
mod ledger;
mod policy;
mod retries;
mod staffing;

pub(super) use ledger::TRACKING;

use super::ownership::ClaimedPods;
use super::pods;
use crate::api::{Job, Key, Kind, Object, Time, conditions};
use crate::apiserver::index::{Class, Query};
use crate::apiserver::{ApiResult, Change, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;
use crate::value::Value;
use ending::Ending;
use ledger::Ledger;
use policy::Policy;
use staffing::Staff;

pub const CONTROLLER: Controller = Controller {
    name: "job",
    title: || say!("Job controller"),
    component: "job-controller",
    pace: Pace::Single,
    watch,
    reconcile,
};

fn watch(watch: &mut Watch, change: &Change) {
    watch.own(change, Kind::Job);
    watch.owned(change, Kind::Pod, Kind::Job);
    let is_abandoned =
        |pod: &&Object| pod.kind() == Kind::Pod && pod.has_finalizer(TRACKING) && !is_tracked(watch.cache, pod);
    if let Some(pod) = change.after.as_ref().filter(is_abandoned) {
        watch.wake(pod.key());
    }
}

/// Whether a Job is still there to count this pod.
fn is_tracked(store: &Store, pod: &Object) -> bool {
    let job = pod.controller_key(Kind::Job).and_then(|key| store.get(&key));
    job.is_some_and(|job| pod.is_controlled_by(job) && !job.is_deleting() && Job(job).finished_at().is_none())
}

fn release_abandoned(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(pod) = cx.get(key) else { return cx.gone(key) };
    if !is_tracked(&cx.live().store, &pod) {
        cx.patch(key, &|pod| pod.without_finalizer(TRACKING))?;
    }
    cx.rest(say!("No Job will count {name} any more, so it needs no finalizer.", name = key.name))
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    if key.kind == Kind::Pod {
        return release_abandoned(cx, key);
    }
    let Some(job) = cx.get(key) else { return cx.gone(key) };

    if Job(&job).finished_at().is_some() || job.is_deleting() {
        return cx.rest(say!("Job {name} is over, so there is nothing to do.", name = key.name));
    }
    let policy = Policy::of(Job(&job), cx.rules);
    let all = pods_that_matter(cx, &job, &policy)?;
    let (job, ledger) = Ledger::settle(cx, Job(&job), &policy, &all)?;
    let job = Job(&job);
    let active: Vec<Object> = all.iter().filter(|pod| pod.is_active()).cloned().collect();
    cx.actual(say!(
        "{active} active, {succeeded} succeeded, {failed} failed",
        active = active.len(),
        succeeded = ledger.succeeded,
        failed = ledger.failed
    ));
    let parallelism = job.parallelism();
    cx.desired(match job.completions() {
        Some(completions) => say!("{completions:completion}, {parallelism} at a time", completions, parallelism),
        None => say!("One success, from {parallelism:pod} at a time", parallelism),
    });

    let mut changed = job.value().clone();
    let started = note_suspension(cx, job, &mut changed);
    let terminating: Vec<Object> = all.iter().filter(|pod| pod.is_deleting() && !pod.is_finished()).cloned().collect();
    changed.set("status.active", Value::from(active.len()).nonzero());
    changed.set("status.ready", pods::count(&active, |pod| pod.is_ready()));
    changed.set("status.terminating", terminating.len());
    let deadline = started.zip(job.active_deadline()).filter(|_| !job.is_suspended());
    let deadline = deadline.map(|(start, allowed)| start + allowed);

    let outcome = if let Some(why) = pods::unmet_expectations(cx) {
        cx.remark(why);
        Ok(None)
    } else if let Some(ending) = Ending::decided(job)
        .or_else(|| ending::by_limits(cx, job, &ledger, &active, deadline))
        .or_else(|| ending::by_results(cx, job, &policy, &ledger, &active))
    {
        let unsettled = terminating.len() + ledger.held.len();
        ending::wind_up(cx, job, &mut changed, &ending, &active, unsettled).map(|()| None)
    } else {
        Staff { job, policy: &policy, ledger: &ledger, active: &active, terminating: &terminating }.adjust(cx)
    };
    cx.update_status(&job, &changed)?;
    Ok(Requeue::at(outcome?.into_iter().chain(deadline.filter(|deadline| *deadline > cx.now())).min()))
}

/// A finished pod that has been counted matters no more, except as the successor of another with its index.
fn pods_that_matter(cx: &mut Context, job: &Object, policy: &Policy) -> ApiResult<Vec<Object>> {
    const OPEN: Class = Class::named("open");
    let is_open = |pod: &Object| !pod.is_finished() || pod.has_finalizer(TRACKING);
    let counted_class = |pod: &Object| Some(Class::of("counted", ledger::index(pod)?));
    let file = |pod: &Object| {
        let class = if is_open(pod) { Some(OPEN) } else { counted_class(pod) };
        Vec::from_iter(class.map(Class::entry))
    };
    let claimed = ClaimedPods::of(cx, job)?;
    let index = claimed.index(Query::new("job", &[]), &Vec::new, &file);
    let kin = index.members(&OPEN).filter(|_| policy.limit_per_index.is_some()).filter_map(counted_class);
    let mut pods = claimed.in_order(&mut index.members(&OPEN).chain(kin.flat_map(|class| index.members(&class))));
    pods.dedup();
    Ok(pods)
}

fn condition(name: &str, holds: bool, reason: &str, message: &str, now: Time) -> Value {
    conditions::new(name, conditions::truth(holds), reason, message, now).with("lastProbeTime", now)
}

/// Returns the Job's start time, which a resumption moves to now.
fn note_suspension(cx: &mut Context, job: Job, changed: &mut Value) -> Option<Time> {
    let (suspend, now) = (job.is_suspended(), cx.now());
    let has_switched = suspend != conditions::holds(&job, "Suspended");
    if has_switched {
        let (reason, message) = if suspend { ("Suspended", "Job suspended") } else { ("Resumed", "Job resumed") };
        conditions::set(changed, condition("Suspended", suspend, &format!("Job{reason}"), message, now));
        cx.event(&job, reason, message);
    }
    if suspend || job.started().is_some() && !has_switched {
        return job.started();
    }
    changed.set("status.startTime", now);
    Some(now)
}

/// Deletes pods that are not needed. Without the finalizer, their end is not counted as a failure.
fn dismiss(cx: &mut Context, job: Job, surplus: &[Object]) -> ApiResult<()> {
    for pod in surplus {
        cx.patch(pod.key(), &|latest| latest.without_finalizer(TRACKING))?;
    }
    pods::delete(cx, &job, surplus)
}
