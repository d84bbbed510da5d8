//! The namespace controller empties a namespace that is being deleted, and then lets it go.

use crate::api::{Key, Kind, Object};
use crate::apiserver::ApiResult;
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::say;
use crate::value::Value;

pub const CONTROLLER: Controller = Controller {
    name: "namespace",
    title: || say!("Namespace controller"),
    component: "namespace-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        let object = change.object();
        let name = if object.kind() == Kind::Namespace { object.name() } else { object.namespace() };
        let is_news = object.kind() == Kind::Namespace || change.after.is_none();
        if let Some(doomed) =
            is_news.then(|| watch.cache.find(Kind::Namespace, "", name)).flatten().filter(|it| it.is_deleting())
        {
            watch.wake(doomed.key());
        }
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(namespace) = cx.get(key) else { return cx.gone(key) };
    let kinds = cx.cache().kinds().into_iter().filter(|kind| kind.is_namespaced());
    let contents: Vec<Object> = kinds.flat_map(|kind| cx.cache().list(kind, &key.name)).collect();
    let (name, count) = (namespace.name(), contents.len());
    cx.actual(say!("{count:object} in {name}", count, name));
    cx.desired(say!("None, since the namespace is being deleted"));
    if contents.is_empty() {
        cx.update(&namespace, namespace.with("spec.finalizers", Value::Null))?;
        cx.did(say!("Namespace {name} is empty, so its finalizer was removed.", name));
        return Ok(Requeue::Done);
    }
    let untouched: Vec<&Object> = contents.iter().filter(|object| !object.is_deleting()).collect();
    for object in &untouched {
        cx.delete(object)?;
    }
    if !untouched.is_empty() {
        cx.did(say!("Deleted {count:object} in {name}.", count = untouched.len(), name));
    }
    cx.rest(say!("It waits for {count:object} to finish going.", count))
}
