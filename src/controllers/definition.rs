//! The CRD finalizer deletes the objects of a definition that is being deleted, and then lets it go.

use crate::api::{CLEANUP_FINALIZER, Definition, Key, Kind};
use crate::apiserver::ApiResult;
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::say;

pub const CONTROLLER: Controller = Controller {
    name: "crd-finalizer",
    title: || say!("CRD finalizer"),
    component: "crd-finalizer",
    pace: Pace::Single,
    watch: |watch, change| {
        let key = match change.kind() {
            Kind::CustomResourceDefinition => change.object().key().clone(),
            kind if kind.is_custom() && change.after.is_none() => Definition::key_for(kind),
            _ => return,
        };
        if watch.cache.get(&key).is_some_and(|definition| definition.is_deleting()) {
            watch.wake(&key);
        }
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(definition) = cx.get(key) else { return cx.gone(key) };
    let kind = Definition(&definition).kind();
    let objects = cx.cache().list(kind, "");
    cx.actual(say!("{count:object} of the kind {kind}", count = objects.len(), kind));
    cx.desired(say!("None, since its definition is being deleted"));
    if objects.is_empty() {
        cx.update(&definition, definition.without_finalizer(CLEANUP_FINALIZER))?;
        cx.did(say!("No {kind} is left, so the kind was removed.", kind));
    }
    for object in objects.iter().filter(|object| !object.is_deleting()) {
        cx.delete(object)?;
        cx.did(say!("Deleted {kind} {name}.", kind, name = object.name()));
    }
    cx.rest(say!("It waits for {count:object} to finish going.", count = objects.len()))
}
