//! Adoption and release: an owner's children are whatever its selector matches, not what it once created.

use crate::api::{Kind, Object, Workload};
use crate::apiserver::{ApiError, ApiResult, Group};
use crate::runtime::Context;
use crate::say;
use crate::value::Value;

/// The owner's children of one kind, oldest first, after adopting matching orphans and releasing strays.
pub fn claim(cx: &mut Context, owner: &Object, kind: Kind) -> ApiResult<Vec<Object>> {
    let selector = Workload(owner).selector();
    let mut children = cx.cache().owned(owner, kind);
    let (uid, mut known_match, mut strays) = (owner.uid(), None, Vec::new());
    children.retain(|child| {
        if !child.is_controlled_by(owner) || child.namespace() != owner.namespace() {
            return false;
        }
        // Siblings share their labels, so this is nearly always one comparison of pointers.
        if known_match.as_ref() != Some(child.labels()) {
            if !selector.matches(child.labels()) {
                strays.push(child.clone());
                return false;
            }
            known_match = Some(child.labels().clone());
        }
        true
    });
    if owner.is_deleting() {
        return Ok(children);
    }
    for stray in strays {
        cx.patch(stray.key(), &|latest| latest.without_owner(uid))?;
        cx.did(say!(
            "Released {name}: its labels no longer match {selector}.",
            name = stray.name(),
            selector = selector.to_string()
        ));
    }
    let orphans = cx.cache().members(Group::Orphans(kind, owner.namespace()));
    let is_wanted =
        |orphan: &&Object| orphan.is_active() && selector.matches(orphan.labels()) && may_carry(owner, orphan);
    for orphan in orphans.filter(is_wanted).cloned().collect::<Vec<_>>() {
        // An owner that has just been deleted must not take back what the garbage collector is setting free.
        if cx.live().store.get(owner.key()).is_none_or(|live| live.uid() != uid || live.is_deleting()) {
            return Err(ApiError::conflict(owner.key()));
        }
        let owners = orphan.owner_references().iter().cloned().chain([owner.as_controller()]);
        children.push(cx.update(&orphan, orphan.with("metadata.ownerReferences", Value::list(owners)))?);
        cx.did(say!(
            "Adopted {name}: it matches {selector} and had no controller.",
            name = orphan.name(),
            selector = selector.to_string()
        ));
    }
    Ok(children)
}

/// A StatefulSet takes only pods that are named as its own would be.
fn may_carry(owner: &Object, orphan: &Object) -> bool {
    let stem = orphan.name().rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok());
    owner.kind() != Kind::StatefulSet
        || orphan.kind() != Kind::Pod
        || stem.is_some_and(|(stem, _)| stem == owner.name())
}
