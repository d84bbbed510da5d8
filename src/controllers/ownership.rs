//! Adoption and release: an owner's children are whatever its selector matches, not what it once created.

use super::job::TRACKING;
use crate::api::{Kind, Object, Selector, Workload};
use crate::apiserver::index::{Class, Filing, Index, Query, Scope};
use crate::apiserver::{ApiError, ApiResult, Change, Group, Store};
use crate::runtime::Context;
use crate::say;
use crate::value::{Value, sorted};

const STRAYS: Class = Class::named("strays");

fn is_held_by(owner: &Object, child: &Object) -> bool {
    child.is_controlled_by(owner) && child.namespace() == owner.namespace()
}

/// The owner's children of one kind, oldest first, after adopting matching orphans and releasing strays.
pub fn claim(cx: &mut Context, owner: &Object, kind: Kind) -> ApiResult<Vec<Object>> {
    let selector = Workload(owner).selector();
    let mut children = cx.cache().owned(owner, kind);
    let (mut known_match, mut strays) = (None, Vec::new());
    children.retain(|child| {
        if !is_held_by(owner, child) {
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
    let adoptions = release_and_adopt(cx, owner, kind, &selector, &strays)?;
    children.extend(adoptions.into_iter().filter_map(|adoption| adoption.after));
    Ok(children)
}

/// The pods that [`claim`] would return, to be read through an index and not one by one.
pub(crate) struct ClaimedPods<'a> {
    owner: &'a Object,
    selector: Selector,
    /// The cache before this reconcile's writes, but for its adoptions.
    pub store: Store,
    adopted: Vec<u64>,
}

impl<'a> ClaimedPods<'a> {
    pub fn of(cx: &mut Context, owner: &'a Object) -> ApiResult<ClaimedPods<'a>> {
        let (selector, mut store) = (Workload(owner).selector(), cx.cache().clone());
        let is_stray = |pod: &Object| is_held_by(owner, pod) && !selector.matches(pod.labels());
        let query = Query::new("strays", &[Workload(owner).selector_as_written()]);
        let index = store.index(Scope::PodsOf(owner.uid()), query, &|pod| {
            is_stray(pod).then(|| STRAYS.entry()).into_iter().collect()
        });
        let strays: Vec<Object> = index.members(&STRAYS).cloned().collect();
        let adoptions = release_and_adopt(cx, owner, Kind::Pod, &selector, &strays)?;
        adoptions.iter().for_each(|adoption| store.apply(adoption));
        let adopted = adoptions.iter().map(|adoption| adoption.object().born()).collect();
        Ok(ClaimedPods { owner, selector, store, adopted })
    }

    /// As [`Store::index_expecting`].
    pub fn index(&self, query: Query, expected: &dyn Fn() -> Vec<Class>, file: Filing) -> Index<'_> {
        let is_claimed = |pod: &Object| is_held_by(self.owner, pod) && self.selector.matches(pod.labels());
        let query = query.given(Workload(self.owner).selector_as_written());
        let file = |pod: &Object| if is_claimed(pod) { file(pod) } else { Vec::new() };
        self.store.index_expecting(Scope::PodsOf(self.owner.uid()), query, expected, &file)
    }

    /// Oldest first, but those that have just been adopted last.
    pub fn in_order(&self, pods: &mut dyn Iterator<Item = &Object>) -> Vec<Object> {
        let order = |pod: &Object| (self.adopted.binary_search(&pod.born()).is_ok(), pod.born());
        sorted(pods.cloned().collect(), &|a, b| order(a).cmp(&order(b)))
    }
}

/// Returns the adoptions, oldest orphan first.
fn release_and_adopt(
    cx: &mut Context,
    owner: &Object,
    kind: Kind,
    selector: &Selector,
    strays: &[Object],
) -> ApiResult<Vec<Change>> {
    let (uid, mut adoptions) = (owner.uid(), Vec::new());
    if owner.is_deleting() {
        return Ok(adoptions);
    }
    // A Job counts a pod by its finalizer, also one that had finished before it was adopted.
    let is_tracking = owner.kind() == Kind::Job && cx.live().rules.enforces_policies();
    for stray in strays {
        if is_tracking {
            cx.patch(stray.key(), &|latest| latest.without_finalizer(TRACKING))?;
        }
        cx.patch(stray.key(), &|latest| latest.without_owner(uid))?;
        cx.did(say!(
            "Released {name}: its labels no longer match {selector}.",
            name = stray.name(),
            selector = selector.to_string()
        ));
    }
    let orphans = cx.cache().members(Group::Orphans(kind, owner.namespace()));
    let is_of_use = |orphan: &Object| if is_tracking { !orphan.is_deleting() } else { orphan.is_active() };
    let is_wanted =
        |orphan: &&Object| is_of_use(orphan) && selector.matches(orphan.labels()) && may_carry(owner, orphan);
    for orphan in orphans.filter(is_wanted).cloned().collect::<Vec<_>>() {
        // An owner that has just been deleted must not take back what the garbage collector is setting free.
        if cx.live().store.get(owner.key()).is_none_or(|live| live.uid() != uid || live.is_deleting()) {
            return Err(ApiError::conflict(owner.key()));
        }
        let owners = orphan.owner_references().iter().cloned().chain([owner.as_controller()]);
        let mut owned = orphan.with("metadata.ownerReferences", Value::list(owners));
        if is_tracking && !orphan.has_finalizer(TRACKING) {
            owned.slot_at("metadata.finalizers").items_mut().push(TRACKING.into());
        }
        let adopted = cx.update(&orphan, owned)?;
        cx.did(say!(
            "Adopted {name}: it matches {selector} and had no controller.",
            name = orphan.name(),
            selector = selector.to_string()
        ));
        adoptions.push(Change { before: Some(orphan), after: Some(adopted) });
    }
    Ok(adoptions)
}

/// A StatefulSet takes only pods that are named as its own would be.
fn may_carry(owner: &Object, orphan: &Object) -> bool {
    let stem = orphan.name().rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok());
    owner.kind() != Kind::StatefulSet
        || orphan.kind() != Kind::Pod
        || stem.is_some_and(|(stem, _)| stem == owner.name())
}
