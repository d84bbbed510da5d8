//! The rules that an object must keep, with the messages and in the order of the real API server.

mod claim;
mod custom;
mod field;
pub mod formats;
mod metadata;
mod others;
mod placement;
mod pod;
mod workloads;

use super::{ApiError, ApiResult, Store};
use crate::api::{Key, Kind, Object};
use crate::value::Value;
use field::Field;
use std::cell::RefCell;

/// Checks a decoded and defaulted object, and with `old` also the rules about what may change.
pub fn check(store: &Store, key: &Key, object: &Value, old: Option<&Object>) -> ApiResult<()> {
    let causes = RefCell::default();
    let root = Field::root(object, &causes);
    metadata::check(key.kind, &root.get("metadata"));
    let spec = root.get("spec");
    match key.kind {
        Kind::Pod => pod::check_pod(&spec, old),
        Kind::Deployment => workloads::deployment(&spec),
        Kind::ReplicaSet => workloads::replica_set(&spec),
        Kind::StatefulSet => workloads::stateful_set(&spec, old),
        Kind::DaemonSet => workloads::daemon_set(&spec),
        Kind::Job => workloads::job(&spec),
        Kind::CronJob => workloads::cron_job(&root),
        Kind::CustomResourceDefinition => custom::definition(&root, old),
        Kind::Custom(_) => {
            store.definition(key.kind).into_iter().for_each(|definition| custom::object(&root, definition))
        }
        kind => others::check(kind, &root, old),
    }
    if let Some(old) = old {
        for path in immutable_fields(key.kind).iter().filter(|path| old.at(path) != object.at(path)) {
            root.get(path).invalid("field is immutable");
        }
    }
    let causes = causes.into_inner();
    if causes.is_empty() { Ok(()) } else { Err(ApiError::invalid(key, causes)) }
}

fn immutable_fields(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Deployment | Kind::ReplicaSet | Kind::DaemonSet => &["spec.selector"],
        Kind::Job => &["spec.completions", "spec.selector", "spec.template", "spec.completionMode"],
        Kind::Secret => &["type"],
        _ => &[],
    }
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
