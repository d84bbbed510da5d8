//! The garbage collector deletes objects whose owners have gone, and carries out foreground and orphaning deletions.

use crate::api::{FOREGROUND_FINALIZER, Key, Kind, ORPHAN_FINALIZER, Object, Reference};
use crate::apiserver::{ApiResult, Change, DeleteOptions, Group, Propagation, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;
use crate::value::Value;

pub const CONTROLLER: Controller = Controller {
    name: "garbage-collector",
    title: || say!("Garbage collector"),
    component: "garbage-collector-controller",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn is_waiting(owner: &Object) -> bool {
    owner.is_deleting() && owner.has_finalizer(FOREGROUND_FINALIZER)
}

fn is_orphaning(owner: &Object) -> bool {
    owner.is_deleting() && owner.has_finalizer(ORPHAN_FINALIZER)
}

fn owner_of<'a>(store: &'a Store, dependent: &Object, reference: Reference) -> Option<&'a Object> {
    let kind = store.kind_in_group(reference.api_version(), reference.kind())?;
    store.find(kind, dependent.namespace(), reference.name()).filter(|owner| owner.uid() == reference.uid())
}

/// Whether the reference no longer keeps its holder alive. One to a kind that does not exist cannot be judged.
fn is_dangling(store: &Store, dependent: &Object, reference: Reference) -> bool {
    let is_known = || store.kind_in_group(reference.api_version(), reference.kind()).is_some();
    owner_of(store, dependent, reference).map_or_else(is_known, is_waiting)
}

fn watch(watch: &mut Watch, change: &Change) {
    let (object, store) = (change.object(), watch.cache);
    let starts_waiting = object.is_deleting() && change.alters(Object::finalizers);
    if change.after.is_none() || starts_waiting && is_waiting(object) {
        store.members(Group::OwnedBy(object.uid())).for_each(|dependent| watch.wake(dependent.key()));
    }
    if change.after.is_some() && starts_waiting && (is_waiting(object) || is_orphaning(object)) {
        watch.wake(object.key());
    }
    if !change.touches_owners() {
        return;
    }
    if change.after.is_some() && object.owners().any(|reference| is_dangling(store, object, reference)) {
        watch.wake(object.key());
    }
    if let Some(before) = &change.before {
        let owners = before.owners().filter_map(|reference| owner_of(store, before, reference));
        owners.filter(|owner| is_waiting(owner)).for_each(|owner| watch.wake(owner.key()));
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let dependents: Vec<Object> = cx.cache().members(Group::OwnedBy(object.uid())).cloned().collect();
    if is_orphaning(&object) {
        orphan(cx, &object, &dependents)
    } else if is_waiting(&object) {
        release_when_alone(cx, &object, &dependents)
    } else if object.is_deleting() {
        cx.rest(say!("{name} is being deleted already.", name = key.name))
    } else {
        collect(cx, &object, !dependents.is_empty())
    }
}

fn orphan(cx: &mut Context, owner: &Object, dependents: &[Object]) -> ApiResult<Requeue> {
    let (name, count) = (owner.name(), dependents.len());
    cx.actual(say!("{name} owns {count:object}", name, count));
    cx.desired(say!("{name} deleted, and what it owns left running", name));
    for dependent in dependents {
        cx.patch(dependent.key(), &|latest| latest.without_owner(owner.uid()))?;
    }
    cx.patch(owner.key(), &|latest| latest.without_finalizer(ORPHAN_FINALIZER))?;
    cx.did(say!("Set {count:object} free, and let {name} go.", count, name));
    Ok(Requeue::Done)
}

fn release_when_alone(cx: &mut Context, owner: &Object, dependents: &[Object]) -> ApiResult<Requeue> {
    let blocks = |dependent: &&Object| {
        dependent
            .owners()
            .find(|reference| reference.uid() == owner.uid())
            .is_some_and(Reference::blocks_owner_deletion)
    };
    let (name, count) = (owner.name(), dependents.iter().filter(blocks).count());
    cx.actual(say!("{name} owns {count:object}", name, count));
    cx.desired(say!("{name} deleted, after everything that it owns", name));
    if count > 0 {
        return cx.rest(say!("{name} must wait for {count:object} to go first.", name, count));
    }
    cx.patch(owner.key(), &|latest| latest.without_finalizer(FOREGROUND_FINALIZER))?;
    cx.did(say!("Nothing that {name} owns is left, so its finalizer was removed.", name));
    Ok(Requeue::Done)
}

fn collect(cx: &mut Context, object: &Object, has_dependents: bool) -> ApiResult<Requeue> {
    // A stale cache must never cost an object its life, so owners are looked up afresh.
    let (store, references) = (&cx.live().store, object.owner_references());
    let living: Vec<&Value> =
        references.iter().filter(|reference| !is_dangling(store, object, Reference(reference))).collect();
    let is_awaited = object.owners().filter_map(|reference| owner_of(store, object, reference)).any(is_waiting);
    let (kind, name) = (object.kind(), object.name());
    cx.actual(say!("{living} of its {count:owner} left", living = living.len(), count = references.len()));
    cx.desired(say!("No object outlives its owners"));
    if living.len() == references.len() {
        return cx.rest(say!("{name} has lost no owner, so it stays.", name));
    }
    if !living.is_empty() {
        cx.update(object, object.with("metadata.ownerReferences", Value::list(living)))?;
        cx.did(say!("{name} still has an owner. Removed only the reference to the lost one.", name));
        return Ok(Requeue::Done);
    }
    let in_foreground = is_awaited && has_dependents && object.kind() != Kind::Pod;
    let propagation = if in_foreground { Propagation::Foreground } else { Propagation::Background };
    cx.reason(say!(
        "Its `ownerReferences` name {owner}, which has been deleted.",
        owner = Reference(&references[0]).name()
    ));
    cx.delete_with(object, DeleteOptions { propagation, grace_seconds: None })?;
    cx.did(say!("Deleted {kind} {name}, whose owner is gone.", kind, name));
    Ok(Requeue::Done)
}
