//! LimitRange: the defaults that a namespace gives to containers, and its bounds on containers, pods and claims.

use crate::api::limit_range::{LimitRange, Limits};
use crate::api::{Key, Kind, pod};
use crate::apiserver::{ApiError, ApiResult, Store, validation};
use crate::map;
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::value::text::join;

const NOTE: &str = "kubernetes.io/limit-ranger";

fn ranges<'a>(store: &'a Store, key: &'a Key) -> impl Iterator<Item = LimitRange<'a>> {
    store.each(Kind::LimitRange, &key.namespace).map(LimitRange)
}

pub(super) fn fill_defaults(store: &Store, key: &Key, pod: &mut Value) {
    for limits in ranges(store, key).flat_map(LimitRange::limits).filter(|limits| limits.subject() == "Container") {
        let mut notes = Vec::new();
        for (list, noun) in [("spec.containers", "container"), ("spec.initContainers", "init container")] {
            for container in pod.each_at(list) {
                for (side, defaults) in [("request", limits.default_request()), ("limit", limits.default_limit())] {
                    let filled = fill_side(container, &format!("resources.{side}s"), defaults);
                    if !filled.is_empty() {
                        notes.push(format!("{filled} {side} for {noun} {}", container.str_at("name")));
                    }
                }
            }
        }
        if !notes.is_empty() {
            let note = format!("LimitRanger plugin set: {}", notes.join("; "));
            pod.slot_at("metadata.annotations").put(NOTE, note.into());
        }
    }
}

/// Returns the resources that it filled in, such as `cpu, memory`.
fn fill_side(container: &mut Value, path: &str, defaults: &Value) -> String {
    let mut filled = Vec::new();
    for (resource, amount) in defaults.entries() {
        if container.at(path).entry(resource).is_none() {
            container.slot_at(path).put(resource, amount.clone());
            filled.push(resource);
        }
    }
    join(filled, ", ")
}

pub(super) fn check_pod(store: &Store, key: &Key, pod: &Value) -> ApiResult<()> {
    if pod.at("metadata.annotations").entry(NOTE).is_some() {
        // A default limit can be below a request, so even a pod from a valid template needs another look.
        validation::check_resources(key, pod)?;
    }
    let spec = pod.get("spec");
    check(store, key, &|limits| match limits.subject() {
        "Container" => {
            let containers = spec.items_at("containers").iter().chain(spec.items_at("initContainers"));
            containers.flat_map(|container| breaches(limits, container.get("resources"))).collect()
        }
        "Pod" => breaches(limits, &totals(spec, limits)),
        _ => Vec::new(),
    })
}

pub(super) fn check_claim(store: &Store, key: &Key, claim: &Value) -> ApiResult<()> {
    let requests = claim.at("spec.resources.requests");
    check(store, key, &|limits| match limits.subject() {
        "PersistentVolumeClaim" => breaches(limits, &map! {"requests": requests}),
        _ => Vec::new(),
    })
}

/// The first LimitRange that objects is the one that is heard.
fn check(store: &Store, key: &Key, breaches_of: &dyn Fn(Limits) -> Vec<String>) -> ApiResult<()> {
    for range in ranges(store, key) {
        let mut all = Vec::new();
        for breach in range.limits().into_iter().flat_map(breaches_of) {
            if !all.contains(&breach) {
                all.push(breach);
            }
        }
        match &all[..] {
            [] => {}
            [only] => return Err(ApiError::forbidden(key, only)),
            _ => return Err(ApiError::forbidden(key, &format!("[{}]", all.join(", ")))),
        }
    }
    Ok(())
}

/// A pod's requests and limits of the bounded resources, in the form of a container's.
fn totals(spec: &Value, limits: Limits) -> Value {
    let mut totals = Value::Null;
    for side in ["requests", "limits"] {
        for resource in limits.resources() {
            let states_it = |holder: &Value| holder.get("resources").get(side).entry(resource).is_some();
            if states_it(spec) || pod::all_containers(spec).any(states_it) {
                totals.slot(side).put(resource, pod::total(spec, side, resource).to_string().into());
            }
        }
    }
    totals
}

fn breaches(limits: Limits, resources: &Value) -> Vec<String> {
    let subject = limits.subject();
    let stated = |side: &str, resource: &str| resources.get(side).entry(resource).map(Quantity::of);
    let mut found = Vec::new();
    for (extreme, bounds) in [("minimum", limits.min()), ("maximum", limits.max())] {
        // The side that a bound is about must be stated. A claim has only requests.
        let is_about_requests = extreme == "minimum" || subject == "PersistentVolumeClaim";
        let sides = if is_about_requests { ["request", "limit"] } else { ["limit", "request"] };
        for (resource, bound) in bounds.entries() {
            let rule = format!("{extreme} {resource} usage per {subject} is {bound}");
            let bound = Quantity::of(bound);
            let is_past = |it: &Quantity| if extreme == "minimum" { bound.exceeds(*it) } else { it.exceeds(bound) };
            let amount_of = |side: &str| stated(&format!("{side}s"), resource);
            if amount_of(sides[0]).is_none() {
                found.push(format!("{rule}.  No {} is specified", sides[0]));
                continue;
            }
            let past = sides.into_iter().find_map(|side| Some((side, amount_of(side).filter(is_past)?)));
            found.extend(past.map(|(side, amount)| format!("{rule}, but {side} is {amount}")));
        }
    }
    for (resource, most) in limits.max_ratio().entries().iter().filter(|_| subject != "PersistentVolumeClaim") {
        let [request, limit] = ["requests", "limits"].map(|side| stated(side, resource).unwrap_or_default().millis());
        let ratio = limit as f64 / request as f64;
        let but = match () {
            () if request == 0 => "no request is specified or request is 0".into(),
            () if limit == 0 => "no limit is specified or limit is 0".into(),
            () if ratio * 1000.0 > Quantity::of(most).millis() as f64 => format!("provided ratio is {ratio:.6}"),
            () => continue,
        };
        found.push(format!("{resource} max limit to request ratio per {subject} is {most}, but {but}"));
    }
    found
}
