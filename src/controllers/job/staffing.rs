//! Creating and deleting a Job's pods until the right number are active.

use super::dismiss;
use super::ledger::{self, INDEX, Ledger, TRACKING};
use super::policy::Policy;
use super::retries::{self, Failures};
use crate::api::{Job, Object, Pod, Time};
use crate::apiserver::ApiResult;
use crate::controllers::pods;
use crate::controllers::replicaset::victims;
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

pub(super) struct Staff<'a> {
    pub job: Job<'a>,
    pub policy: &'a Policy<'a>,
    pub ledger: &'a Ledger,
    pub active: &'a [Object],
    pub terminating: &'a [Object],
}

impl Staff<'_> {
    /// Returns the end of a back-off that it has to wait for.
    pub fn adjust(&self, cx: &mut Context) -> ApiResult<Option<Time>> {
        let (job, have, want) = (self.job, self.active.len() as i64, self.wanted(cx));
        cx.remark(say!("The right number of pods is active, {have}, so it waits.", have));
        if have > want {
            let active: Vec<&Object> = self.active.iter().collect();
            let (surplus, _) = victims::choose(&active, &active, (have - want) as usize, cx.now());
            return dismiss(cx, job, &surplus).map(|()| None);
        }
        let missing = (want - have - self.lingering().len() as i64).clamp(0, pods::BURST as i64) as usize;
        let backs_off_as_one = missing > 0 && self.policy.limit_per_index.is_none();
        if let Some(end) = backs_off_as_one.then(|| retries::job_backoff(cx)).flatten() {
            return Ok(Some(end));
        }
        let mut plain = pods::from_template(&job, job.template());
        plain.slot_at("metadata.finalizers").items_mut().push(TRACKING.into());
        let (new_pods, wait) =
            if job.is_indexed() { self.indexed_pods(cx, &plain, missing) } else { (vec![plain; missing], None) };
        pods::create_with_slow_start(cx, &job, new_pods).map(|()| wait)
    }

    /// The terminating pods that keep their place until they have stopped.
    fn lingering(&self) -> &[Object] {
        if self.job.waits_for_terminating_pods() { self.terminating } else { &[] }
    }

    fn wanted(&self, cx: &mut Context) -> i64 {
        let (parallelism, ended) = (self.job.parallelism(), self.ledger.succeeded + self.ledger.failed_indexes.count());
        match self.job.completions() {
            _ if self.job.is_suspended() => {
                cx.reason(say!("The Job is suspended, so no pod should run."));
                0
            }
            Some(completions) => {
                let (left, want) = (completions - ended, (completions - ended).clamp(0, parallelism));
                cx.reason(say!(
                    "{completions} − {succeeded} = {left} to go, at most {parallelism} at a time: {want} should be active.",
                    completions,
                    succeeded = ended,
                    left,
                    parallelism,
                    want
                ));
                want
            }
            None if ended > 0 => self.active.len() as i64,
            None => parallelism,
        }
    }

    /// Pods for the lowest free indexes, and the first end of a back-off among them. A waiting index keeps its place.
    fn indexed_pods(&self, cx: &mut Context, plain: &Value, missing: usize) -> (Vec<Value>, Option<Time>) {
        let lingering = self.lingering().iter().filter(|_| cx.rules.enforces_policies());
        let taken: Vec<i64> = self.active.iter().chain(lingering).filter_map(ledger::index).collect();
        let closed = self.ledger.completed_indexes.union(&self.ledger.failed_indexes).with(&taken);
        let (mut new_pods, mut waits) = (Vec::new(), Vec::new());
        for index in closed.gaps(self.job.completions().unwrap_or(0)).take(missing) {
            let last = self.ledger.held.iter().find(|pod| ledger::index(pod) == Some(index));
            let failures = last.map(|pod| Failures::through(pod, self.policy)).unwrap_or_default();
            if let Some(end) = last.and_then(|pod| failures.backoff(cx, index, Pod(pod))) {
                waits.push(end);
                continue;
            }
            let mut pod = with_index(&self.job, plain, index);
            if self.policy.limit_per_index.is_some() {
                failures.hand_on(&mut pod);
            }
            new_pods.push(pod);
        }
        (new_pods, waits.into_iter().min())
    }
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
