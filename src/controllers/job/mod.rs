//! The Job controller runs pods until enough have succeeded, or too many have failed.

mod ending;
mod ledger;

use super::replicaset::victims;
use super::{ownership, pods};
use crate::api::{Duration, Job, Key, Kind, Object, Time, conditions};
use crate::apiserver::{ApiResult, Change, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::{Value, sorted};
use crate::{map, say};
use ledger::{INDEX, Ledger, TRACKING};

const FIRST_BACKOFF: Duration = Duration::from_seconds(10);
const LONGEST_BACKOFF: Duration = Duration::from_seconds(600);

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
    let all = ownership::claim(cx, &job, Kind::Pod)?;
    let (job, ledger) = Ledger::settle(cx, &job, &all)?;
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
    let terminating = pods::count(&all, |pod| pod.is_deleting() && !pod.is_finished());
    changed.set("status.active", Value::from(active.len()).nonzero());
    changed.set("status.ready", pods::count(&active, |pod| pod.is_ready()));
    changed.set("status.terminating", terminating);
    let deadline = started.zip(job.active_deadline()).filter(|_| !job.is_suspended());
    let deadline = deadline.map(|(start, allowed)| start + allowed);

    let outcome = if let Some(why) = pods::unmet_expectations(cx) {
        cx.remark(why);
        Ok(None)
    } else if let Some(ending) = ending::decide(cx, job, &ledger, &active, deadline) {
        ending::wind_up(cx, job, &mut changed, ending, &active, terminating).map(|()| None)
    } else {
        staff(cx, job, &ledger, &active, terminating)
    };
    cx.update_status(&job, &changed)?;
    Ok(Requeue::at(outcome?.into_iter().chain(deadline.filter(|deadline| *deadline > cx.now())).min()))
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

/// Creates or deletes pods until the right number are active. Returns the end of a back-off that it has to wait for.
fn staff(cx: &mut Context, job: Job, ledger: &Ledger, active: &[Object], terminating: i64) -> ApiResult<Option<Time>> {
    let (have, parallelism, succeeded) = (active.len() as i64, job.parallelism(), ledger.succeeded);
    let want = match job.completions() {
        _ if job.is_suspended() => {
            cx.reason(say!("The Job is suspended, so no pod should run."));
            0
        }
        Some(completions) => {
            let (left, want) = (completions - succeeded, (completions - succeeded).clamp(0, parallelism));
            cx.reason(say!(
                "{completions} − {succeeded} = {left} to go, at most {parallelism} at a time: {want} should be active.",
                completions,
                succeeded,
                left,
                parallelism,
                want
            ));
            want
        }
        None if succeeded > 0 => have,
        None => parallelism,
    };
    cx.remark(say!("The right number of pods is active, {have}, so it waits.", have));
    if have > want {
        let active: Vec<&Object> = active.iter().collect();
        let (surplus, _) = victims::choose(&active, &active, (have - want) as usize, cx.now());
        for pod in &surplus {
            // Without the finalizer, the pod's end is not counted as a failure.
            cx.patch(pod.key(), &|latest| latest.without_finalizer(TRACKING))?;
        }
        return pods::delete(cx, &job, &surplus).map(|()| None);
    }
    let still_occupied = if job.waits_for_terminating_pods() { terminating } else { 0 };
    let missing = (want - have - still_occupied).clamp(0, pods::BURST as i64) as usize;
    let (streak, last_failure) = (cx.memory.notes.int_at("streak"), Time(cx.memory.notes.int_at("lastFailure")));
    let delay = Duration::backoff(FIRST_BACKOFF, streak - 1, LONGEST_BACKOFF);
    if missing > 0 && streak > 0 && last_failure + delay > cx.now() {
        cx.remark(say!(
            "After {streak:failure} in a row it waits {delay} before the next pod. The wait doubles each time.",
            streak,
            delay
        ));
        return Ok(Some(last_failure + delay));
    }
    let mut plain = pods::from_template(&job, job.template());
    plain.slot_at("metadata.finalizers").items_mut().push(TRACKING.into());
    let new_pods = if job.is_indexed() {
        let taken = sorted(active.iter().filter_map(ledger::index).collect(), &Ord::cmp);
        ledger
            .unfinished_indexes(job.completions().unwrap_or(0))
            .filter(|index| taken.binary_search(index).is_err())
            .take(missing)
            .map(|index| with_index(&job, &plain, index))
            .collect()
    } else {
        vec![plain; missing]
    };
    pods::create_with_slow_start(cx, &job, new_pods).map(|()| None)
}

fn with_index(job: &Object, plain: &Value, index: i64) -> Value {
    let mut pod = plain.with("metadata.generateName", format!("{}-{index}-", job.name()));
    pod.set("spec.hostname", format!("{}-{index}", job.name()));
    for place in ["metadata.labels", "metadata.annotations"] {
        pod.slot_at(place).put(INDEX, index.to_string().into());
    }
    let source = map! {"fieldRef": map! {"apiVersion": "v1", "fieldPath": format!("metadata.labels['{INDEX}']")}};
    for container in pod.each_at("spec.containers") {
        container.slot("env").items_mut().push(map! {"name": "JOB_COMPLETION_INDEX", "valueFrom": &source});
    }
    pod
}
