//! Counts of a workload's pods by revision, taken whenever they change. The chart is drawn from them.

use crate::api::workload::{REVISION_HASH, WORKLOAD_KINDS, min_ready};
use crate::api::{Deployment, Key, Kind, Object, Pod, ReplicaSet, Service, Time};
use crate::apiserver::index::{Class, Query, Scope, Term};
use crate::apiserver::{Change, Group, Store};
use crate::controllers::revisions;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub workload: Key,
    pub desired: i64,
    /// The bounds of a rolling update.
    pub ceiling: Option<i64>,
    pub floor: Option<i64>,
    /// Whether a Service selects these pods.
    pub is_exposed: bool,
    pub(crate) services: Vec<Key>,
    pub bands: Vec<Band>,
}

/// The pods of one revision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band {
    pub revision: i64,
    /// Stays with a template when an undo renumbers it.
    pub colour: i64,
    pub available: i64,
    /// Ready pods get traffic, even while they wait to count as available.
    pub ready: i64,
    /// Neither available nor terminating.
    pub unavailable: i64,
    pub terminating: i64,
}

/// The top-level workload that an object belongs to.
fn workload_of<'a>(store: &'a Store, object: &Object) -> Option<&'a Object> {
    let is_workload = |key: &&Key| key.kind.count_paths().is_some();
    let mut top = Some(object.key()).filter(is_workload).and_then(|key| store.get(key));
    for _ in 0..2 {
        top = top.unwrap_or(object).built_in_controller().filter(is_workload).and_then(|key| store.get(key)).or(top);
    }
    top
}

/// A sample of each workload whose picture these writes may have changed.
pub fn after(store: &Store, writes: &[Change], now: Time) -> Vec<Sample> {
    let standing = |pod: &Object| (pod.is_ready(), pod.is_deleting(), pod.is_finished());
    let mut affected: Vec<&Object> = Vec::new();
    for write in writes {
        let object = write.object();
        match object.kind() {
            Kind::Pod
                if write.before.as_ref().map(standing) != write.after.as_ref().map(standing)
                    || write.touches_owners() =>
            {
                affected.extend(write.sides())
            }
            Kind::Service => {
                let kinds = WORKLOAD_KINDS.iter().filter(|workload| workload.rollout.is_some());
                for (workload, service) in kinds.flat_map(|kind| write.sides().map(move |side| (kind, side))) {
                    let selected = |selector| store.making_selected(workload.kind, object.namespace(), &selector);
                    affected.extend(Service(service).selector().map(selected).unwrap_or_default());
                }
            }
            // Without `replicas`, the desired number is in the status.
            kind if kind.count_paths().is_some()
                && (!kind.is_scalable() || write.alters(Object::spec) || min_ready(object).0 > 0) =>
            {
                affected.extend(write.sides())
            }
            _ => {}
        }
    }
    // One pod of a crowd stands for its siblings.
    affected.dedup_by(|a, b| a.kind() == Kind::Pod && b.kind() == Kind::Pod && a.is_like(b));
    let mut workloads: Vec<&Object> = Vec::new();
    for workload in affected.into_iter().filter_map(|each| workload_of(store, each)) {
        if workloads.iter().rev().all(|known| known.born() != workload.born()) {
            workloads.push(workload);
        }
    }
    let is_top = |it: &&Object| it.kind().count_paths().is_some() && it.built_in_controller().is_none();
    let removed = writes.iter().filter(|write| write.after.is_none()).map(Change::object).filter(is_top);
    let last_samples = removed.map(|workload| Sample {
        desired: 0,
        ceiling: None,
        floor: None,
        bands: Vec::new(),
        ..Sample::of(store, workload, now)
    });
    last_samples.chain(workloads.into_iter().map(|workload| Sample::of(store, workload, now))).collect()
}

impl Sample {
    pub fn of(store: &Store, workload: &Object, now: Time) -> Sample {
        let limits = (workload.kind() == Kind::Deployment).then(|| Deployment(workload).limits()).flatten();
        let mut bands: Vec<Band> = match workload.kind() {
            Kind::Deployment => {
                store.owned(workload, Kind::ReplicaSet).iter().map(|set| Band::of_replica_set(store, set)).collect()
            }
            kind if kind.revision_kind() == Some(Kind::ControllerRevision) => Band::of_revisions(store, workload, now),
            _ => vec![Band::of_replica_set(store, workload)],
        };
        bands.retain(|band| band.available + band.unavailable + band.terminating > 0);
        let labels = workload.template().at("metadata.labels");
        let services = store.selecting(Kind::Service, workload.namespace(), labels);
        let services: Vec<Key> = services.iter().map(|service| service.key().clone()).collect();
        Sample {
            workload: workload.key().clone(),
            desired: workload.kind().count_paths().map_or(workload.replicas(), |paths| workload.int_at(paths.desired)),
            ceiling: limits.map(|limits| limits.ceiling()),
            floor: limits.map(|limits| limits.floor()),
            is_exposed: !services.is_empty(),
            services,
            bands,
        }
    }
}

impl Band {
    fn of_replica_set(store: &Store, set: &Object) -> Band {
        let (tally, view) = (store.tally(Group::OwnedBy(set.uid())), ReplicaSet(set));
        let available = if min_ready(set).0 > 0 { tally.ready.min(view.available()) } else { tally.ready };
        Band {
            revision: view.revision(),
            colour: view.first_revision(),
            available,
            ready: tally.ready,
            unavailable: tally.pods - tally.terminating - available,
            terminating: tally.terminating,
        }
    }

    fn of_revisions(store: &Store, workload: &Object, now: Time) -> Vec<Band> {
        const STATES: [&str; 3] = ["terminating", "ready", "unready"];
        let file = |pod: &Object| {
            let state = STATES[if pod.is_deleting() {
                0
            } else if pod.is_ready() {
                1
            } else {
                2
            }];
            let ready_since = Pod(pod).ready_since().map_or(i64::MAX, |since| since.0);
            Vec::from_iter((!pod.is_finished()).then(|| Class::of(state, pod.label(REVISION_HASH)).at(ready_since)))
        };
        let (pods, wait) =
            (store.index(Scope::PodsOf(workload.uid()), Query::new("census", &[]), &file), min_ready(workload));
        let band = |revision: &Object| {
            let classes = STATES.map(|state| Class::of(state, revisions::pod_label(revision)));
            let [terminating, ready, unready] = classes.each_ref().map(|class| pods.size(class) as i64);
            let fresh = pods.members_from(&classes[1], Term::Number(now.0 - wait.0 + 1));
            let waiting = if wait.0 == 0 { 0 } else { fresh.count() as i64 };
            Band {
                revision: revisions::number(revision),
                colour: revisions::colour(store, revision),
                available: ready - waiting,
                ready,
                unavailable: unready + waiting,
                terminating,
            }
        };
        store.owned(workload, Kind::ControllerRevision).iter().map(band).collect()
    }
}
