//! The StatefulSet controller: pods with fixed names and their own claims, started and replaced in order.

mod identity;

use super::muster::Muster;
use super::ownership::ClaimedPods;
use super::pods;
use super::revisions::{self, History};
use crate::api::workload::{REVISION_HASH, min_ready};
use crate::api::{Key, Kind, Object, Pod, StatefulSet, Template, Workload, pod};
use crate::apiserver::index::{Class, Query, Term};
use crate::apiserver::{ApiResult, Group};
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::value::{Value, sorted};
use crate::{map, say};
use identity::ordinal;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

pub const CONTROLLER: Controller = Controller {
    name: "statefulset",
    title: || say!("StatefulSet controller"),
    component: "statefulset-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        watch.own(change, Kind::StatefulSet);
        watch.owned(change, Kind::Pod, Kind::StatefulSet);
    },
    reconcile,
};

const ORDINAL: &str = "ordinal";
/// The pods whose ordinal is not wanted. Like those of a revision, they are in order from the highest down.
const SURPLUS: Class = Class::named("surplus");

struct Set<'a> {
    object: &'a Object,
    pods: Muster<'a>,
    ordinals: Range<i64>,
    is_ordered: bool,
    is_rolling: bool,
    /// The revision that pods below the partition keep, and the one that the others move to.
    current: &'a Object,
    update: &'a Object,
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let claimed = ClaimedPods::of(cx, &object)?;
    let pods = muster(cx, &object, &claimed);
    let replicas = object.replicas();
    cx.actual(say!("{have:pod}, {ready} ready", have = pods.count, ready = pods.ready));
    cx.desired(say!("{replicas:pod} of {images}", replicas, images = pod::images(Template(object.template()).spec())));
    if object.is_deleting() {
        return cx.rest(say!("{name} is being deleted, so it replaces no pod.", name = key.name));
    }
    let history = History::bring_up_to_date(cx, &object)?;
    let set = Set {
        object: &object,
        pods,
        ordinals: StatefulSet(&object).ordinals(),
        is_ordered: StatefulSet(&object).is_ordered(),
        is_rolling: StatefulSet(&object).is_rolling(),
        current: history.named(Workload(&object).current_revision()).unwrap_or(&history.latest),
        update: &history.latest,
    };
    cx.remark(say!("The actual state is the desired one, so there is nothing to do."));
    set.apply_retention(cx)?;
    let outcome = set.converge(cx);
    set.report(cx, outcome.as_ref().ok().copied().flatten())?;
    outcome?;
    history.trim(cx, &object, &set.pods)?;
    Ok(Requeue::at(pods::next_available(&set.pods.unhealthy, min_ready(&object), cx.now())))
}

fn muster<'a>(cx: &Context, set: &Object, claimed: &'a ClaimedPods) -> Muster<'a> {
    let (ordinals, tally) = (StatefulSet(set).ordinals(), claimed.store.tally(Group::OwnedBy(set.uid())));
    // That many ordinals have all the gaps that one reconcile can fill. It is rounded so that it seldom changes.
    let reach = ((tally.pods + tally.finished) as usize + pods::BURST).next_power_of_two() as i64;
    let in_reach = ordinals.start..ordinals.end.min(ordinals.start + reach);
    let query = Query::new("ordinals", &[&ordinals.start.into(), &ordinals.end.into(), &in_reach.end.into()]);
    let file = |pod: &Object| {
        let own = ordinal(pod);
        let mut entries = Muster::entries(pod, Term::Number(-own));
        entries.push(if ordinals.contains(&own) { Class::of(ORDINAL, own).entry() } else { SURPLUS.at(-own) });
        entries
    };
    let index = claimed.index(query, &|| in_reach.clone().map(|each| Class::of(ORDINAL, each)).collect(), &file);
    Muster::take(claimed, index, min_ready(set), cx.now())
}

impl Set<'_> {
    /// Returns the pod that it deleted for being out of date, if any.
    fn converge(&self, cx: &mut Context) -> ApiResult<Option<&Object>> {
        let may_roll = self.fill_gaps(cx)?.is_continue() && self.remove_surplus(cx)?.is_continue();
        if may_roll { self.roll(cx) } else { Ok(None) }
    }

    fn pod(&self, wanted: i64) -> Option<&Object> {
        self.pods.index.members(&Class::of(ORDINAL, wanted)).last()
    }

    /// The first `most` ordinals that have no pod, and all whose pod is not healthy.
    fn troubled(&self, most: usize) -> Vec<i64> {
        let missing = self.pods.index.vacancies(ORDINAL).take(most).map(Term::number);
        let unhealthy = self.pods.unhealthy.iter().map(ordinal).filter(|each| self.ordinals.contains(each));
        let mut troubled = sorted(missing.chain(unhealthy).collect(), &Ord::cmp);
        troubled.dedup();
        troubled
    }

    fn apply_retention(&self, cx: &mut Context) -> ApiResult<()> {
        if StatefulSet(self.object).claim_templates().is_empty() {
            return Ok(());
        }
        let unusual = identity::with_unusual_owners(cx.cache(), self.object);
        let singles_out_surplus = StatefulSet(self.object).retention_when_scaled() == "Delete";
        let surplus = self.pods.index.members(&SURPLUS).take_while(|_| singles_out_surplus || !unusual.is_empty());
        let pods = unusual.iter().filter_map(|each| self.pod(*each)).chain(surplus);
        let mut pods = sorted(pods.cloned().collect(), &|a, b| ordinal(a).cmp(&ordinal(b)));
        pods.dedup();
        identity::apply_retention(cx, self.object, &pods, &self.ordinals)
    }

    fn is_healthy(&self, cx: &Context, pod: &Object) -> bool {
        pod.is_active() && Pod(pod).is_available(min_ready(self.object), cx.now())
    }

    /// Pods below this ordinal stay on the current revision.
    fn partition(&self) -> i64 {
        self.ordinals.start + StatefulSet(self.object).partition().unwrap_or(0)
    }

    fn wait_for(&self, cx: &mut Context, pod: &Object) -> ControlFlow<()> {
        let name = pod.name();
        cx.remark(match pod.is_deleting() {
            true => say!("It waits for {name} to finish terminating.", name),
            false => say!("It waits for {name} to be available before it touches another pod.", name),
        });
        Break(())
    }

    fn fill_gaps(&self, cx: &mut Context) -> ApiResult<ControlFlow<()>> {
        let mut created = 0;
        for ordinal in self.troubled(if self.is_ordered { 1 } else { pods::BURST }) {
            match self.pod(ordinal) {
                None => {
                    if self.is_ordered && ordinal > self.ordinals.start {
                        cx.reason(say!(
                            "Every pod below ordinal {ordinal} is available, so its turn has come.",
                            ordinal
                        ));
                    }
                    let view = StatefulSet(self.object);
                    let kept = self.ordinals.start + view.partition().unwrap_or(view.current_replicas());
                    let revision = if self.is_rolling && ordinal < kept { self.current } else { self.update };
                    identity::create_pod(cx, self.object, revision, ordinal)?;
                    created += 1;
                    if self.is_ordered || created == pods::BURST {
                        return Ok(Break(()));
                    }
                }
                Some(pod) if pod.is_finished() && !pod.is_deleting() => {
                    cx.reason(say!("{name} has ended, and its name is needed for its replacement.", name = pod.name()));
                    return self.delete(cx, pod).map(Break);
                }
                Some(pod) if self.is_healthy(cx, pod) => {}
                Some(pod) => {
                    if Pod(pod).node().is_empty() {
                        identity::create_claims(cx, self.object, ordinal)?;
                    }
                    if self.is_ordered {
                        return Ok(self.wait_for(cx, pod));
                    }
                }
            }
        }
        Ok(Continue(()))
    }

    fn remove_surplus(&self, cx: &mut Context) -> ApiResult<ControlFlow<()>> {
        let first_sick = self.pods.unhealthy.iter().min_by_key(|pod| ordinal(pod));
        for pod in self.pods.index.members(&SURPLUS) {
            let must_wait = pod.is_deleting() || !self.is_healthy(cx, pod) && first_sick != Some(pod);
            if self.is_ordered && must_wait {
                return Ok(self.wait_for(cx, pod));
            }
            if !pod.is_deleting() {
                cx.reason(say!(
                    "With {replicas:replica} there are too many. The highest ordinal goes first.",
                    replicas = self.object.replicas()
                ));
                self.delete(cx, pod)?;
            }
            if self.is_ordered {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn roll(&self, cx: &mut Context) -> ApiResult<Option<&Object>> {
        let is_outdated = |pod: &Object| pod.label(REVISION_HASH) != self.update.name();
        let (outdated, revision) =
            (self.pods.count - self.pods.count_at(self.update.name()), revisions::number(self.update));
        if outdated > 0 && !self.is_rolling {
            cx.remark(say!(
                "{outdated:pod} {outdated|is|are} out of date, but under `OnDelete` only you replace them.",
                outdated
            ));
            return Ok(None);
        }
        if outdated > 0 {
            cx.remark(say!(
                "Pods below the partition, {partition}, keep their revision.",
                partition = self.partition()
            ));
        }
        let highest_of = |class: &Class| {
            let mut wanted = self.pods.index.members_from(class, Term::Number(1 - self.ordinals.end));
            wanted.find(|pod| ordinal(pod) < self.ordinals.start || self.pod(ordinal(pod)) == Some(pod)).map(ordinal)
        };
        let mut stops = self.troubled(pods::BURST);
        stops.extend(self.pods.outdated(self.update.name()).filter_map(highest_of));
        for ordinal in sorted(stops, &|a, b| b.cmp(a)).into_iter().take_while(|each| *each >= self.partition()) {
            let Some(pod) = self.pod(ordinal) else { break };
            if is_outdated(pod) && !pod.is_deleting() {
                cx.reason(say!(
                    "{name} is the highest pod that is not at revision {revision} yet.",
                    name = pod.name(),
                    revision
                ));
                return self.delete(cx, pod).map(|()| Some(pod));
            }
            if !self.is_healthy(cx, pod) {
                _ = self.wait_for(cx, pod);
                break;
            }
        }
        Ok(None)
    }

    fn delete(&self, cx: &mut Context, pod: &Object) -> ApiResult<()> {
        if cx.delete(pod)? {
            identity::announce(cx, self.object, "Delete", pod.name(), None);
            cx.did(say!("Deleted pod {name}.", name = pod.name()));
        }
        Ok(())
    }

    fn report(&self, cx: &mut Context, replaced: Option<&Object>) -> ApiResult<()> {
        let Muster { count, ready, available, .. } = self.pods;
        let replicas = self.object.replicas();
        let at = |revision: &Object| {
            let is_leaving = |pod: Pod| pod.is_deleting() && pod.label(REVISION_HASH) == revision.name();
            self.pods.count_at(revision.name()) - pods::count(&self.pods.unhealthy, is_leaving) as usize
        };
        let is_done = [count, at(self.update), ready] == [replicas as usize; 3];
        let current = if is_done && self.is_rolling { self.update } else { self.current };
        // With no partition, `currentReplicas` decides the revision of a new pod. One that had no node has gone at
        // once, and if it still counted, its replacement would be out of date too, and so on for ever.
        let has_vanished = replaced.is_some_and(|pod| {
            cx.live().rules.enforces_policies()
                && StatefulSet(self.object).partition().is_none()
                && pod.label(REVISION_HASH) == current.name()
                && cx.live().store.latest(pod).is_none()
        });
        let status = map! {
            "observedGeneration": self.object.generation(),
            "replicas": count,
            "readyReplicas": Value::from(ready).nonzero(),
            "availableReplicas": available,
            "currentReplicas": Value::from(at(current) - usize::from(has_vanished)).nonzero(),
            "updatedReplicas": Value::from(at(self.update)).nonzero(),
            "currentRevision": current.name(),
            "updateRevision": self.update.name(),
            "collisionCount": Workload(self.object).collisions(),
        };
        cx.update_status(self.object, &self.object.with("status", status))?;
        if current != self.current {
            cx.did(say!("The rollout is complete: {replicas} of {replicas} up to date and available.", replicas));
        }
        Ok(())
    }
}
