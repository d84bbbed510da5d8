//! The Deployment controller never touches a pod. It keeps a ReplicaSet for each template, and sets their sizes.

mod recreate;
mod revision;
mod rolling;
mod scaling;
mod status;

use super::ownership;
use crate::api::workload::{DESIRED_REPLICAS, MAX_REPLICAS};
use crate::api::{Deployment, Key, Kind, Object, ReplicaSet, Template, pod};
use crate::apiserver::{ApiResult, Change, Group};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;
use crate::value::Value;

pub const CONTROLLER: Controller = Controller {
    name: "deployment",
    title: || say!("Deployment controller"),
    component: "deployment-controller",
    pace: Pace::Single,
    watch,
    reconcile,
};

fn watch(watch: &mut Watch, change: &Change) {
    watch.own(change, Kind::Deployment);
    watch.owned(change, Kind::ReplicaSet, Kind::Deployment);
    // Recreate waits for the last pod to vanish, which no ReplicaSet's status shows.
    if change.kind() == Kind::Pod && change.after.is_none() {
        let cache = watch.cache;
        let set = change.object().controller_key(Kind::ReplicaSet).and_then(|key| cache.get(&key));
        let deployment = set.and_then(|set| cache.get(&set.controller_key(Kind::Deployment)?));
        let is_empty = |set: &Object| cache.tally(Group::OwnedBy(set.uid())).pods == 0;
        let is_due =
            |it: &&Object| Deployment(it).limits().is_none() && cache.owned(it, Kind::ReplicaSet).iter().all(is_empty);
        if let Some(deployment) = deployment.filter(is_due) {
            watch.wake(deployment.key());
        }
    }
}

/// A Deployment and its ReplicaSets, kept current through the writes of one reconcile.
#[derive(Clone)]
struct Rollout {
    object: Object,
    /// Oldest first.
    sets: Vec<Object>,
    /// Which of them has the Deployment's template.
    new: Option<usize>,
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let sets = ownership::claim(cx, &object, Kind::ReplicaSet)?;
    let new = Deployment(&object).current_set(&sets).and_then(|new| sets.iter().position(|set| set == new));
    let mut rollout = Rollout { object, sets, new };
    rollout.describe(cx);

    if rollout.object.is_deleting() {
        cx.remark(say!("The Deployment is being deleted, so it only reports status."));
        return status::report_counts(cx, &mut rollout);
    }
    status::note_pause(cx, &mut rollout)?;
    revision::refresh(cx, &mut rollout)?;
    if rollout.deployment().is_paused() || rollout.was_rescaled() {
        // Kubernetes trims by the sizes from before the scaling, and so may delete the ReplicaSet that it just grew.
        let unscaled = rollout.clone();
        scaling::follow_replicas(cx, &mut rollout)?;
        if rollout.deployment().is_paused() {
            cx.remark(say!("The Deployment is paused: it follows `replicas`, but not the template."));
            revision::trim_history(cx, &unscaled)?;
        }
        return status::report_counts(cx, &mut rollout);
    }
    match rollout.deployment().limits() {
        Some(limits) => rolling::advance(cx, &mut rollout, limits)?,
        None if recreate::clear_the_way(cx, &mut rollout)? => recreate::start_new(cx, &mut rollout)?,
        None => return status::report_progress(cx, &mut rollout),
    }
    if rollout.deployment().is_complete() {
        revision::trim_history(cx, &rollout)?;
    }
    status::report_progress(cx, &mut rollout)
}

impl Rollout {
    fn deployment(&self) -> Deployment<'_> {
        Deployment(&self.object)
    }

    fn set(&self, index: usize) -> ReplicaSet<'_> {
        ReplicaSet(&self.sets[index])
    }

    /// The indexes of the ReplicaSets of earlier templates, oldest first.
    fn old(&self) -> Vec<usize> {
        (0..self.sets.len()).filter(|index| Some(*index) != self.new).collect()
    }

    /// The indexes of the ReplicaSets whose size is not zero.
    fn active(&self) -> Vec<usize> {
        (0..self.sets.len()).filter(|index| self.sets[*index].replicas() > 0).collect()
    }

    fn sum(&self, count: fn(ReplicaSet) -> i64) -> i64 {
        self.sets.iter().map(|set| count(ReplicaSet(set))).sum()
    }

    /// The pods that the ReplicaSets have been told to keep, whether or not they exist yet.
    fn total(&self) -> i64 {
        self.sum(|set| set.replicas())
    }

    /// Each ReplicaSet notes the `replicas` that it was last sized for, so a change shows without any memory.
    fn was_rescaled(&self) -> bool {
        let noted = |index: &usize| self.sets[*index].annotation(DESIRED_REPLICAS).parse::<i64>().ok();
        self.active().iter().filter_map(noted).any(|replicas| replicas != self.object.replicas())
    }

    fn describe(&self, cx: &mut Context) {
        for set in self.sets.iter().map(ReplicaSet).filter(|set| set.replicas() > 0 || set.counts().all() > 0) {
            let (revision, size, available) = (set.revision(), set.replicas(), set.available());
            cx.actual(say!("Revision {revision}: size {size}, {available} available", revision, size, available));
        }
        match self.new.map(|new| self.set(new)) {
            None => cx.actual(say!("No ReplicaSet has this template")),
            Some(new) if new.replicas() == 0 => {
                cx.actual(say!("Revision {revision}: size 0", revision = new.revision()))
            }
            Some(_) => {}
        }
        let images = pod::images(Template(self.object.template()).spec());
        cx.desired(say!("{replicas:pod} of {images}", replicas = self.object.replicas(), images));
    }

    fn note_sizing(&self, set: &mut Value) {
        let annotations = set.slot_at("metadata.annotations");
        annotations.put(DESIRED_REPLICAS, self.object.replicas().to_string().into());
        annotations.put(MAX_REPLICAS, self.deployment().ceiling().to_string().into());
    }

    fn resize(&mut self, cx: &mut Context, index: usize, to: i64) -> ApiResult<()> {
        let (from, revision) = (self.sets[index].replicas(), self.set(index).revision());
        let mut resized = self.sets[index].with("spec.replicas", to);
        self.note_sizing(&mut resized);
        self.sets[index] = cx.update(&self.sets[index], resized)?;
        if to != from {
            self.announce_size(cx, self.sets[index].name(), from, to);
            cx.did(match to > from {
                true => say!("Scaled revision {revision} up from {from} to {to}.", revision, from, to),
                false => say!("Scaled revision {revision} down from {from} to {to}.", revision, from, to),
            });
        }
        Ok(())
    }

    fn announce_size(&self, cx: &mut Context, set: &str, from: i64, to: i64) {
        let direction = if to > from { "up" } else { "down" };
        cx.event(
            &self.object,
            "ScalingReplicaSet",
            &format!("Scaled {direction} replica set {set} from {from} to {to}"),
        );
    }

    /// Writes the Deployment's status and annotations.
    fn save(&mut self, cx: &mut Context, changed: &Value) -> ApiResult<()> {
        self.object = cx.update_status(&self.object, changed)?;
        Ok(())
    }
}
