//! Counting each finished pod exactly once, even if the pod is deleted or the controller crashes.
//!
//! A pod keeps a finalizer until its UID is noted in the Job's status; only then does it move into the totals.

use super::ending::Ending;
use super::policy::Policy;
use super::retries::{self, Failures};
use crate::api::{Indexes, Job, Object, Pod};
use crate::apiserver::ApiResult;
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

pub const TRACKING: &str = "batch.kubernetes.io/job-tracking";
pub const INDEX: &str = "batch.kubernetes.io/job-completion-index";
const UNCOUNTED: &str = "status.uncountedTerminatedPods";

pub struct Ledger {
    pub succeeded: i64,
    pub failed: i64,
    pub completed_indexes: Indexes,
    pub failed_indexes: Indexes,
    /// Failed pods that stay uncounted until their index has its next pod, since only they know how often it failed.
    pub held: Vec<Object>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Succeeded,
    Failed,
    Ignored,
}

pub fn index(pod: &Object) -> Option<i64> {
    pod.annotation(INDEX).parse::<i32>().ok().map(i64::from)
}

/// `None` while it is not known. By default, a pod that someone deletes has failed.
fn fate(job: Job, policy: &Policy, pod: &Object) -> Option<Fate> {
    match Pod(pod).phase() {
        "Succeeded" => Some(Fate::Succeeded),
        "Failed" if policy.ignores(pod) && Ending::decided(job).is_none() => Some(Fate::Ignored),
        "Failed" => Some(Fate::Failed),
        _ => (pod.is_deleting() && !job.waits_for_terminating_pods()).then_some(Fate::Failed),
    }
}

impl Ledger {
    /// Counts the pods that have ended since the last time, and returns the Job with its new totals.
    pub fn settle(cx: &mut Context, job: Job, policy: &Policy, pods: &[Object]) -> ApiResult<(Object, Ledger)> {
        // The cache may still show a finalizer that has been removed, and that pod must not count twice.
        let is_tracked = |pod: &&Object| cx.live().store.latest(pod).is_some_and(|live| live.has_finalizer(TRACKING));
        let ended = pods.iter().filter(|pod| !pod.is_active()).filter(is_tracked);
        let mut ended: Vec<(&Object, Fate)> = ended.filter_map(|pod| Some((pod, fate(job, policy, pod)?))).collect();
        let successes = ended.iter().filter(|(_, fate)| *fate == Fate::Succeeded && job.is_indexed());
        let successes: Vec<i64> = successes.filter_map(|(pod, _)| index(pod)).collect();
        let mut ledger = Ledger {
            succeeded: 0,
            failed: 0,
            completed_indexes: Indexes::read(job.completed_indexes()).with(&successes),
            failed_indexes: Indexes::read(job.failed_indexes()),
            held: Vec::new(),
        };
        let mut noted = job.value().clone();
        if Ending::decided(job).is_none() {
            let failures = ended.iter().filter(|(_, fate)| *fate != Fate::Succeeded);
            failures.for_each(|(pod, _)| ledger.judge(cx, policy, pod, &mut noted));
            ledger.hold(policy, pods, &mut ended);
        }
        note(cx, job, &ended, &mut noted);
        if job.is_indexed() {
            noted.set("status.completedIndexes", Value::from(ledger.completed_indexes.to_string()).nonzero());
            noted.set("status.succeeded", Value::from(ledger.completed_indexes.count()).nonzero());
        }
        if policy.limit_per_index.is_some() {
            noted.set("status.failedIndexes", ledger.failed_indexes.to_string());
        }
        let has_news = !ended.is_empty() || policy.limit_per_index.is_some();
        let job = if has_news { cx.update_status(&job, &noted)? } else { job.0.clone() };
        for (pod, fate) in &ended {
            cx.patch(pod.key(), &|latest| latest.without_finalizer(TRACKING))?;
            cx.reason(match fate {
                Fate::Succeeded => say!("Pod {name} counts as succeeded.", name = pod.name()),
                Fate::Failed => say!("Pod {name} counts as failed.", name = pod.name()),
                Fate::Ignored => say!("Pod {name} does not count as failed.", name = pod.name()),
            });
        }
        let job = cx.update_status(&job, &with_noted_pods_counted(Job(&job)))?;
        Ok((job.clone(), Ledger { succeeded: Job(&job).succeeded(), failed: Job(&job).failed(), ..ledger }))
    }

    /// Fails the Job or the pod's index, if the policy says so. That is written before the pod can go.
    fn judge(&mut self, cx: &mut Context, policy: &Policy, pod: &Object, noted: &mut Value) {
        let matched = policy.matching(pod);
        matched.iter().for_each(|found| cx.reason(found.explanation.clone()));
        let action = matched.as_ref().map_or("Count", |found| found.action);
        if let Some(found) = matched.as_ref().filter(|_| action == "FailJob") {
            Ending::failure("PodFailurePolicy", &found.message).announce(noted, cx.now());
        }
        let Some((index, limit)) = index(pod).zip(policy.limit_per_index) else { return };
        let failures = Failures::through(pod, policy).counted;
        if !self.is_open(index) || action != "FailIndex" && failures <= limit {
            return;
        }
        if failures > limit {
            cx.reason(say!(
                "Index {index} has had {failures:failure}, which is more than `backoffLimitPerIndex` ({limit}).",
                index,
                failures,
                limit
            ));
        }
        self.failed_indexes = self.failed_indexes.with(&[index]);
        cx.did(say!("Gave up on index {index}.", index));
    }

    fn is_open(&self, index: i64) -> bool {
        !self.completed_indexes.contains(index) && !self.failed_indexes.contains(index)
    }

    /// Moves the newest pod of each open index out of `ended`. `pods` are oldest first.
    fn hold(&mut self, policy: &Policy, pods: &[Object], ended: &mut Vec<(&Object, Fate)>) {
        if policy.limit_per_index.is_none() {
            return;
        }
        ended.retain(|(pod, _)| {
            let mut later = pods.iter().rev().take_while(|other| other.born() != pod.born());
            let is_held = index(pod).is_some_and(|own| self.is_open(own) && later.all(|it| index(it) != Some(own)));
            self.held.extend(is_held.then(|| (*pod).clone()));
            !is_held
        });
    }
}

fn note(cx: &mut Context, job: Job, ended: &[(&Object, Fate)], noted: &mut Value) {
    noted.fill(UNCOUNTED, map! {});
    for (pod, fate) in ended {
        if *fate == Fate::Succeeded {
            retries::note_success(cx)
        } else {
            retries::note_failure(cx)
        }
        let list = match fate {
            Fate::Succeeded if !job.is_indexed() => "succeeded",
            Fate::Failed => "failed",
            _ => continue,
        };
        let uids = noted.slot_at(UNCOUNTED).slot(list);
        if !uids.holds(pod.uid()) {
            uids.items_mut().push(pod.uid().into());
        }
    }
}

fn with_noted_pods_counted(job: Job) -> Value {
    let mut counted = job.with(UNCOUNTED, map! {});
    for (path, total, noted) in [
        ("status.succeeded", job.succeeded(), job.uncounted_successes()),
        ("status.failed", job.failed(), job.uncounted_failures()),
    ] {
        if !noted.is_empty() {
            counted.set(path, total + noted.len() as i64);
        }
    }
    counted
}
