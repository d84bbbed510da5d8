//! How many pods a ReplicaSet has. It looks after every change to one of them, so it must not count them each time.

use crate::api::workload::min_ready;
use crate::api::{Duration, Kind, Object, Selector, Template, Time, Workload};
use crate::apiserver::{ApiResult, Group, Store};
use crate::controllers::{ownership, pods};
use crate::runtime::Context;

pub struct Headcount {
    pub active: i64,
    pub terminating: i64,
    /// This and the next two are among the active pods.
    pub ready: i64,
    pub available: i64,
    pub fully_labelled: i64,
    pub next_available: Option<Time>,
    /// The active pods, if they had to be counted.
    pods: Option<Vec<Object>>,
}

impl Headcount {
    /// Adopts and releases pods first.
    pub fn take(cx: &mut Context, set: &Object) -> ApiResult<Headcount> {
        if let Some(tallied) = Headcount::from_tally(cx.cache(), set) {
            return Ok(tallied);
        }
        let mut active = ownership::claim(cx, set, Kind::Pod)?;
        let terminating = pods::count(&active, |pod| pod.is_deleting());
        active.retain(Object::is_active);
        let (wait, now, labels) = (min_ready(set), cx.now(), Template(set.template()).labels());
        let all_labels = Selector::of_labels(labels);
        Ok(Headcount {
            active: active.len() as i64,
            terminating,
            ready: pods::count(&active, |pod| pod.is_ready()),
            available: pods::count(&active, |pod| pod.is_available(wait, now)),
            fully_labelled: pods::count(&active, |pod| pod.labels() == labels || all_labels.matches(pod.labels())),
            next_available: pods::next_available(&active, wait, now),
            pods: Some(active),
        })
    }

    /// The store's running totals are enough if ready means available, and there is no pod to adopt or release.
    fn from_tally(cache: &Store, set: &Object) -> Option<Headcount> {
        let tally = cache.tally(Group::OwnedBy(set.uid()));
        let is_plain = min_ready(set) == Duration::ZERO
            && tally.are_all_as_made_by(set)
            && cache.tally(Group::Orphans(Kind::Pod, set.namespace())).pods == 0
            && Workload(set).selector().matches(Template(set.template()).labels());
        let (active, terminating, ready) = (tally.pods - tally.terminating, tally.terminating, tally.ready);
        is_plain.then_some(Headcount {
            active,
            terminating,
            ready,
            available: ready,
            fully_labelled: active,
            next_available: None,
            pods: None,
        })
    }

    /// Oldest first.
    pub fn active_pods<'a>(&'a self, cache: &'a Store, set: &Object) -> Vec<&'a Object> {
        self.pods.as_ref().map_or_else(|| active_pods_of(cache, set), |pods| pods.iter().collect())
    }
}

pub fn active_pods_of<'a>(cache: &'a Store, set: &Object) -> Vec<&'a Object> {
    cache.members(Group::OwnedBy(set.uid())).filter(|pod| pod.kind() == Kind::Pod && pod.is_active()).collect()
}
