//! kube-proxy turns Services and their EndpointSlices into the rules by which the nodes forward connections.
//!
//! While it is neither delayed nor paused, its rules are the store itself and it takes no steps.

use crate::api::{Key, Kind, Object};
use crate::apiserver::{ApiResult, Change, Store};
use crate::node::network::{SERVICE_NAME, endpoints, slices};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;

pub const CONTROLLER: Controller = Controller {
    name: "kube-proxy",
    title: || say!("kube-proxy"),
    component: "kube-proxy",
    pace: Pace::Single,
    watch,
    reconcile,
};

pub(crate) fn is_watched(change: &Change) -> bool {
    matches!(change.kind(), Kind::Service | Kind::EndpointSlice)
}

fn watch(watch: &mut Watch, change: &Change) {
    if watch.environment.proxy_rules.is_some() && is_watched(change) {
        for object in change.sides() {
            let name = if object.kind() == Kind::Service { object.name() } else { object.label(SERVICE_NAME) };
            watch.wake(&object.key().sibling(Kind::Service, name));
        }
    }
}

fn ready_pods<'a>(rules: &'a Store, service: &Key) -> Vec<&'a str> {
    let all = rules.get(service).into_iter().flat_map(|service| endpoints(rules, service));
    all.filter(|endpoint| endpoint.is_ready()).map(|endpoint| endpoint.pod_name()).collect()
}

/// It only explains: the rules are not in the API, so the world calls [`program`] after it.
fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let (cache, live, name) = (cx.cache().clone(), cx.live().store.clone(), &key.name);
    let rules = cx.environment.proxy_rules.as_ref().unwrap_or(&cache);
    let (old, new) = (ready_pods(rules, key), ready_pods(&cache, key));
    cx.actual(say!("Rules that send requests to {count:pod}", count = old.len()));
    cx.desired(say!("{count:ready endpoint} in its cache", count = new.len()));
    for pod in new.iter().filter(|pod| !old.contains(pod)) {
        cx.did(say!("Began to send requests for {name} to {pod}.", name, pod));
    }
    for pod in old.iter().filter(|pod| !new.contains(pod)) {
        if live.find(Kind::Pod, &key.namespace, pod).is_none() {
            cx.reason(say!("{pod} has already stopped, so the requests that it got since then have failed.", pod));
        }
        cx.did(say!("Stopped sending requests for {name} to {pod}.", name, pod));
    }
    cx.rest(say!("Requests for {name} go to the same pods as before.", name))
}

/// Brings the rules of one Service up to what the cache holds.
pub(crate) fn program(rules: &mut Store, cache: &Store, service: &Key) {
    let objects =
        |store: &Store| -> Vec<Object> { slices(store, service).chain(store.get(service)).cloned().collect() };
    objects(rules).into_iter().for_each(|old| rules.apply(&Change { before: Some(old), after: None }));
    objects(cache).into_iter().for_each(|new| rules.apply(&Change { before: None, after: Some(new) }));
}
