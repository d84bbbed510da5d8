//! The EndpointSlice mirroring controller copies Endpoints that were written by hand into the slices that kube-proxy reads.

use super::endpoints::{slice_metadata, write_slices};
use crate::api::{Key, Kind, Object, Service};
use crate::apiserver::{ApiResult, Change, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::{map, say};

const MANAGER: &str = "endpointslicemirroring-controller.k8s.io";
const SKIP: &str = "endpointslice.kubernetes.io/skip-mirror";

pub const CONTROLLER: Controller = Controller {
    name: "endpointslice-mirroring",
    title: || say!("EndpointSlice mirroring controller"),
    component: "endpoint-slice-mirroring-controller",
    pace: Pace::Single,
    watch,
    reconcile,
};

fn is_mirrored(store: &Store, endpoints: &Object) -> bool {
    let service = store.find(Kind::Service, endpoints.namespace(), endpoints.name());
    service.is_some_and(|service| Service(service).selected_labels().is_none()) && endpoints.label(SKIP) != "true"
}

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    let key = match object.kind() {
        _ if !watch.rules.runs_containers() => None,
        Kind::Endpoints | Kind::Service => Some(object.key().sibling(Kind::Endpoints, object.name())),
        Kind::EndpointSlice if change.after.is_none() => object.controller_key(Kind::Endpoints),
        _ => None,
    };
    let Some(endpoints) = key.and_then(|key| cache.get(&key)) else { return };
    if is_mirrored(cache, endpoints) || cache.owned_by(endpoints.uid(), Kind::EndpointSlice).next().is_some() {
        watch.wake(endpoints.key());
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(endpoints) = cx.get(key) else { return cx.gone(key) };
    let (name, slices) = (endpoints.name(), cx.cache().owned(&endpoints, Kind::EndpointSlice));
    let subsets = if is_mirrored(cx.cache(), &endpoints) { endpoints.items_at("subsets") } else { &[] };
    let contents: Vec<Value> = subsets.iter().map(slice_content).collect();
    let (copied, count) = (count_addresses(slices.iter().map(Object::value)), count_addresses(contents.iter()));
    cx.actual(say!("Addresses in its slices: {copied}", copied));
    cx.desired(say!("Addresses to copy: {count}", count));
    cx.reason(say!("kube-proxy reads only EndpointSlices, so the Endpoints of a Service with no selector are copied."));
    write_slices(cx, &slices, &slice_metadata(&endpoints, MANAGER), &contents)?;
    let outcome = say!("Brought the slices of Service {name} in line with its Endpoints.", name);
    if copied == count {
        cx.remark(outcome)
    } else {
        cx.did(outcome)
    }
    Ok(Requeue::Done)
}

fn count_addresses<'a>(slices: impl Iterator<Item = &'a Value>) -> usize {
    slices.map(|slice| slice.items_at("endpoints").len()).sum()
}

fn slice_content(subset: &Value) -> Value {
    let entries = |list: &str, is_ready: bool| {
        subset.items_at(list).iter().map(move |address| {
            let entry = address.with("ip", Value::Null).with("addresses", Value::list([address.get("ip")]));
            entry.with("conditions.ready", is_ready)
        })
    };
    let ports = subset.items_at("ports").iter().map(|port| port.with("name", port.str_at("name")));
    map! {
        "addressType": "IPv4",
        "endpoints": Value::list(entries("addresses", true).chain(entries("notReadyAddresses", false))).nonzero(),
        "ports": Value::list(ports).nonzero(),
    }
}
