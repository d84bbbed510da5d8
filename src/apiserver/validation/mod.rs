//! The rules that an object must keep, with the messages and in the order of the real API server.

mod claim;
mod custom;
mod duplicates;
mod field;
mod metadata;
mod others;
mod placement;
mod pod;
mod policies;
mod workloads;

use super::{ApiError, ApiResult, ApiServer, Cause, Rule};
use crate::api::{Key, Kind, Object};
use crate::value::Value;
use field::Field;
use std::cell::RefCell;

/// Checks a decoded and defaulted object, and with `old` also the rules about what may change.
pub fn check(api: &ApiServer, key: &Key, object: &Value, old: Option<&Object>) -> ApiResult<()> {
    let causes = RefCell::default();
    let root = Field::root(object, &causes);
    let workload = workloads::rules(key.kind);
    metadata::check(key.kind, workload.as_ref().map(|rules| rules.name_format), &root.get("metadata"));
    match key.kind {
        Kind::Pod => pod::check_pod(&root.get("spec"), old),
        Kind::CustomResourceDefinition => custom::definition(&root, old),
        Kind::Custom(_) => {
            api.store.definition(key.kind).into_iter().for_each(|definition| custom::object(&root, definition))
        }
        kind => match workload {
            Some(rules) => (rules.check)(&root, old),
            None => others::check(kind, &root, old),
        },
    }
    if api.rules.enforces_policies() {
        policies::check(key.kind, &root, old);
    }
    if let Some(old) = old {
        for path in immutable_fields(key.kind).iter().filter(|path| old.at(path) != object.at(path)) {
            root.get(path).under(Rule::Immutable).invalid("field is immutable");
        }
    }
    verdict(key, causes.into_inner())
}

/// Checks only a pod's requests and limits.
pub fn check_resources(key: &Key, pod: &Value) -> ApiResult<()> {
    let causes = RefCell::default();
    let spec = Field::root(pod, &causes).get("spec");
    for container in ["containers", "initContainers"].iter().flat_map(|list| spec.each(list)) {
        pod::requests_within_limits(&container.get("resources"));
    }
    verdict(key, causes.into_inner())
}

fn verdict(key: &Key, causes: Vec<Cause>) -> ApiResult<()> {
    if causes.is_empty() { Ok(()) } else { Err(ApiError::invalid(key, causes)) }
}

fn immutable_fields(kind: Kind) -> &'static [&'static str] {
    if kind == Kind::Secret { &["type"] } else { workloads::rules(kind).map_or(&[], |rules| rules.immutable) }
}

/// What the server accepts, but remarks on.
pub fn warnings(kind: Kind, object: &Value) -> Vec<String> {
    let annotations = object.at("metadata.annotations");
    if kind == Kind::Ingress
        && annotations.entry("kubernetes.io/ingress.class").is_some()
        && !object.has("spec.ingressClassName")
    {
        return vec![
            "annotation \"kubernetes.io/ingress.class\" is deprecated, please use 'spec.ingressClassName' instead"
                .into(),
        ];
    }
    let causes = RefCell::default();
    let spec = kind.pod_spec_path().map(|path| Field::root(object, &causes).get(&path));
    spec.map(|spec| pod::warnings(&spec)).unwrap_or_default()
}
