//! Counting each finished pod exactly once, even if the pod is deleted or the controller crashes.
//!
//! A pod keeps a finalizer until its UID is noted in the Job's status; only then does it move into the totals.

use crate::api::{Job, Object, Pod};
use crate::apiserver::ApiResult;
use crate::runtime::Context;
use crate::value::text::join;
use crate::value::{Value, sorted};
use crate::{map, say};

pub const TRACKING: &str = "batch.kubernetes.io/job-tracking";
pub const INDEX: &str = "batch.kubernetes.io/job-completion-index";
const UNCOUNTED: &str = "status.uncountedTerminatedPods";

pub struct Ledger {
    pub succeeded: i64,
    pub failed: i64,
    /// The completed indexes of an Indexed Job, as inclusive ranges.
    done: Vec<(i64, i64)>,
}

pub fn index(pod: &Object) -> Option<i64> {
    pod.annotation(INDEX).parse::<i32>().ok().map(i64::from)
}

/// The count that a pod belongs in, if its fate is known. By default, a pod that someone deletes has failed.
fn fate(job: &Object, pod: &Object) -> Option<&'static str> {
    match Pod(pod).phase() {
        "Succeeded" => Some("succeeded"),
        "Failed" => Some("failed"),
        _ => (pod.is_deleting() && !Job(job).waits_for_terminating_pods()).then_some("failed"),
    }
}

impl Ledger {
    /// The gaps between the completed ranges, in order.
    pub fn unfinished_indexes(&self, completions: i64) -> impl Iterator<Item = i64> {
        let starts = [0].into_iter().chain(self.done.iter().map(|(_, last)| last + 1));
        let ends = self.done.iter().map(|(first, _)| *first).chain([completions]);
        starts.zip(ends).flat_map(move |(start, end)| start.max(0)..end.min(completions))
    }

    /// Counts the pods that have ended since the last time, and returns the Job with its new totals.
    pub fn settle(cx: &mut Context, job: &Object, pods: &[Object]) -> ApiResult<(Object, Ledger)> {
        // The cache may still show a finalizer that has been removed, and that pod must not count twice.
        let is_tracked =
            |pod: &&Object| cx.live().store.get(pod.key()).is_some_and(|live| live.has_finalizer(TRACKING));
        let ended = pods.iter().filter(|pod| !pod.is_active()).filter(is_tracked);
        let ended: Vec<(&Object, &str)> = ended.filter_map(|pod| Some((pod, fate(job, pod)?))).collect();
        let (mut noted, mut done) = (job.value().clone(), parse_ranges(Job(job).completed_indexes()));
        noted.fill(UNCOUNTED, map! {});
        for (pod, fate) in &ended {
            let streak = if *fate == "failed" { cx.memory.notes.int_at("streak") + 1 } else { 0 };
            cx.memory.notes = map! {"streak": streak, "lastFailure": cx.now().0};
            if *fate == "succeeded" && Job(job).is_indexed() {
                done.extend(index(pod).map(|index| (index, index)));
            } else {
                let uids = noted.slot_at(UNCOUNTED).slot(fate);
                if !uids.holds(pod.uid()) {
                    uids.items_mut().push(pod.uid().into());
                }
            }
        }
        let done = merge_ranges(done);
        if Job(job).is_indexed() {
            let text = |&(first, last): &(i64, i64)| match last - first {
                0 => first.to_string(),
                1 => format!("{first},{last}"),
                _ => format!("{first}-{last}"),
            };
            noted.set("status.completedIndexes", Value::from(join(done.iter().map(text), ",")).nonzero());
            noted.set(
                "status.succeeded",
                Value::from(done.iter().map(|(first, last)| last - first + 1).sum::<i64>()).nonzero(),
            );
        }
        let job = if ended.is_empty() { job.clone() } else { cx.update_status(job, &noted)? };
        for (pod, fate) in &ended {
            cx.patch(pod.key(), &|latest| latest.without_finalizer(TRACKING))?;
            cx.reason(match *fate {
                "failed" => say!("Pod {name} counts as failed.", name = pod.name()),
                _ => say!("Pod {name} counts as succeeded.", name = pod.name()),
            });
        }
        let job = cx.update_status(&job, &with_noted_pods_counted(Job(&job)))?;
        let ledger = Ledger { succeeded: Job(&job).succeeded(), failed: Job(&job).failed(), done };
        Ok((job, ledger))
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

/// Reads `0-2,5`.
fn parse_ranges(text: &str) -> Vec<(i64, i64)> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some((first.parse::<i32>().ok()?.into(), last.parse::<i32>().ok()?.into()))
    };
    text.split(',').filter_map(range).filter(|(first, last)| first <= last).collect()
}

fn merge_ranges(ranges: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    let mut merged: Vec<(i64, i64)> = Vec::new();
    for (first, last) in sorted(ranges, &Ord::cmp) {
        match merged.last_mut() {
            Some((_, end)) if first <= *end + 1 => *end = last.max(*end),
            _ => merged.push((first, last)),
        }
    }
    merged
}
