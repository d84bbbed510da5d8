//! The EndpointSlice controller lists the pods behind each Service. It also writes the older Endpoints object.

use crate::api::{EndpointSlice, Key, Kind, Object, Pod, Service, ServicePort};
use crate::apiserver::index::{Class, Index, Query};
use crate::apiserver::{ApiResult, Change, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::{map, say};

const MANAGER: &str = "endpointslice-controller.k8s.io";
const SLICE_SIZE: usize = 100;
const MOST_ENDPOINTS: usize = 1000;

/// Each with its entry in a slice.
const LISTED: Class = Class::named("listed");
const TAKING_TRAFFIC: Class = Class::named("taking traffic");
/// Each with its entry in the Endpoints object.
const ADDRESSES: Class = Class::named("addresses");
const NOT_READY_ADDRESSES: Class = Class::named("notReadyAddresses");

pub const CONTROLLER: Controller = Controller {
    name: "endpointslice",
    title: || say!("EndpointSlice controller"),
    component: "endpoint-slice-controller",
    pace: Pace::Single,
    watch,
    reconcile,
};

/// What a Service cares about in a pod.
fn standing(pod: &Object) -> Option<(bool, bool, &Value)> {
    (!pod.is_finished() && Pod(pod).address().is_some()).then(|| (pod.is_ready(), pod.is_deleting(), pod.labels()))
}

fn watch(watch: &mut Watch, change: &Change) {
    match change.kind() {
        Kind::Service if change.sides().any(|service| Service(service).selected_labels().is_some()) => {
            watch.wake(change.object().key())
        }
        // Its Endpoints go with it, even if they were written by hand.
        Kind::Service if change.after.is_none() && watch.rules.runs_containers() => watch.wake(change.object().key()),
        Kind::EndpointSlice if change.after.is_none() => {
            change.object().controller_key(Kind::Service).iter().for_each(|it| watch.wake(it))
        }
        Kind::Pod if change.before.as_ref().and_then(standing) != change.after.as_ref().and_then(standing) => {
            watch.selecting(change, Kind::Service)
        }
        _ => {}
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let legacy = cx.get(&key.sibling(Kind::Endpoints, &key.name));
    let Some(service) = cx.get(key) else {
        legacy.iter().try_for_each(|endpoints| cx.delete(endpoints).map(drop))?;
        return cx.gone(key);
    };
    let store = cx.cache().clone();
    let pods = pods_behind(&store, &service);
    let slices = cx.cache().owned(&service, Kind::EndpointSlice);
    let was_ready = slices.iter().flat_map(|slice| EndpointSlice(slice).endpoints()).filter(|it| it.is_ready()).count();
    let (name, ready) = (service.name(), pods.size(&TAKING_TRAFFIC));
    let selector = Service(&service).selector().unwrap_or_default().to_string();
    cx.actual(say!("{was_ready:ready endpoint} listed", was_ready));
    cx.desired(say!("{ready:ready pod} with {selector}", ready, selector));
    cx.reason(say!("Only a pod that is ready and not terminating gets traffic."));

    let listed: Vec<&Value> = pods.notes(&LISTED).collect();
    let chunks: Vec<&[&Value]> = if listed.is_empty() { vec![&[]] } else { listed.chunks(SLICE_SIZE).collect() };
    let content = |chunk: &&[&Value]| {
        let first = chunk.first().and_then(|it| store.find(Kind::Pod, &key.namespace, it.str_at("targetRef.name")));
        let endpoints = Value::list(chunk.iter().copied()).nonzero();
        map! {"addressType": "IPv4", "endpoints": endpoints, "ports": ports(&service, first)}
    };
    write_slices(cx, &slices, &slice_metadata(&service, MANAGER), &chunks.iter().map(content).collect::<Vec<_>>())?;
    let mut labels = service.labels().clone();
    labels.put("endpoints.kubernetes.io/managed-by", "endpoint-controller".into());
    let metadata = map! {"name": name, "namespace": service.namespace(), "labels": labels};
    write(cx, legacy.as_ref(), Kind::Endpoints, metadata, &legacy_content(&service, &pods), &["subsets"])?;

    match ready {
        0 if was_ready > 0 => cx.did(say!("Service {name} has no ready endpoint left: requests to it fail.", name)),
        1.. if was_ready == 0 => cx.did(say!("Service {name} now sends traffic to {ready:pod}.", name, ready)),
        _ => cx.remark(say!("Service {name} sends traffic to {ready:pod}.", name, ready)),
    }
    Ok(Requeue::Done)
}

/// The pods that the Service selects and that have an address, oldest first.
fn pods_behind<'a>(store: &'a Store, service: &Object) -> Index<'a> {
    let (selector, view) = (Service(service).selector().unwrap_or_default(), Service(service));
    let file = |pod: &Object| {
        if standing(pod).is_none() || !view.selects(pod.labels()) {
            return Vec::new();
        }
        let (endpoint, is_ready) = (endpoint(service, pod), takes_traffic(service, pod));
        let mut entries = Vec::from_iter(is_ready.then(|| TAKING_TRAFFIC.entry()));
        if !pod.is_deleting() {
            let address = map! {"hostname": endpoint.get("hostname"), "ip": Pod(pod).address(), "nodeName": endpoint.get("nodeName"), "targetRef": endpoint.get("targetRef")};
            entries.push(if is_ready { ADDRESSES } else { NOT_READY_ADDRESSES }.entry().noting(address));
        }
        entries.push(LISTED.entry().noting(endpoint));
        entries
    };
    let query = Query::new(
        "endpoints",
        &[&view.selected_labels().into(), &view.publishes_unready().into(), service.at("metadata.name")],
    );
    store.index(store.scope_around(service.namespace(), &selector), query, &file)
}

/// Leaves one slice for each of the contents.
pub(super) fn write_slices(cx: &mut Context, slices: &[Object], metadata: &Value, contents: &[Value]) -> ApiResult<()> {
    for (index, content) in contents.iter().enumerate() {
        let fields = ["addressType", "endpoints", "ports"];
        write(cx, slices.get(index), Kind::EndpointSlice, metadata.clone(), content, &fields)?;
    }
    slices.iter().skip(contents.len()).try_for_each(|surplus| cx.delete(surplus).map(drop))
}

fn write(
    cx: &mut Context,
    old: Option<&Object>,
    kind: Kind,
    metadata: Value,
    content: &Value,
    fields: &[&str],
) -> ApiResult {
    let Some(old) = old else { return cx.create(kind, content.with("metadata", metadata)) };
    cx.update(old, fields.iter().fold(old.value().clone(), |object, field| object.with(field, content.get(field))))
}

fn takes_traffic(service: &Object, pod: &Object) -> bool {
    Service(service).publishes_unready() || pod.is_ready() && !pod.is_deleting()
}

/// `owner` is a Service, or the Endpoints of its name.
pub(super) fn slice_metadata(owner: &Object, manager: &str) -> Value {
    let mut labels = owner.labels().clone();
    labels.put("kubernetes.io/service-name", owner.name().into());
    labels.put("endpointslice.kubernetes.io/managed-by", manager.into());
    let owners = vec![owner.as_controller()];
    map! {"generateName": format!("{}-", owner.name()), "namespace": owner.namespace(), "labels": labels, "ownerReferences": owners}
}

fn endpoint(service: &Object, pod: &Object) -> Value {
    map! {
        "addresses": Value::list(Pod(pod).address()),
        "conditions": map! {"ready": takes_traffic(service, pod), "serving": pod.is_ready(), "terminating": pod.is_deleting()},
        "hostname": hostname(service, pod),
        "nodeName": Pod(pod).node(),
        "targetRef": pod.reference().with("apiVersion", Value::Null),
    }
}

/// The pod's own name in DNS, which it has if it names the Service as its subdomain.
fn hostname<'a>(service: &Object, pod: &'a Object) -> Option<&'a str> {
    Pod(pod).spec().entry("hostname").filter(|_| Pod(pod).subdomain() == Some(service.name())).map(Value::str)
}

/// The pods' ports. One that the Service names by a word is looked up in the first pod.
fn ports(service: &Object, first_pod: Option<&Object>) -> Value {
    let resolve = |port: ServicePort| {
        let mut declared = Pod(first_pod?).declared_ports();
        let number = port.target().int().or_else(|| declared.find(|it| it.name() == port.target())?.number())?;
        Some(map! {"name": port.name(), "port": number, "protocol": port.protocol()})
    };
    Value::list(Service(service).ports().into_iter().filter_map(resolve)).nonzero()
}

fn legacy_content(service: &Object, pods: &Index) -> Value {
    let addresses = |class: &Class| Value::list(pods.notes(class).take(MOST_ENDPOINTS)).nonzero();
    let subset = map! {"addresses": addresses(&ADDRESSES), "notReadyAddresses": addresses(&NOT_READY_ADDRESSES)};
    let named = ports(service, pods.members(&LISTED).next());
    let named = Value::list(
        named.items().iter().map(|port| port.with("name", Value::from(ServicePort(port).name()).nonzero())),
    );
    map! {"subsets": (!subset.is_zero()).then(|| vec![subset.with("ports", named.nonzero())])}
}
