//! Which volumes a claim can have. The volume controller asks, and so does the scheduler for a claim that waits for a pod.

use crate::api::{Claim, Kind, Object, PersistentVolume, Reference, Rules, Selector, StorageClass};
use crate::apiserver::Store;
use crate::apiserver::index::{Class, Query, Scope, Term};
use crate::value::Value;
use crate::value::quantity::Quantity;

/// With it, the scheduler asks for a volume to be provisioned.
pub const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";

/// Whether its volume is chosen only with the node of the first pod that uses it.
pub fn waits_for_pod(store: &Store, claim: Claim, rules: Rules) -> bool {
    rules.enforces_policies()
        && claim.volume_name().is_none()
        && store.class_of(claim).is_some_and(StorageClass::waits_for_pod)
}

/// The one that is kept for the claim, or else the one with the fewest access modes, and of those the smallest.
pub fn best_volume<'a>(
    store: &'a Store,
    claim: Claim,
    rules: Rules,
    is_allowed: &dyn Fn(PersistentVolume) -> bool,
) -> Option<PersistentVolume<'a>> {
    let is_thorough = rules.enforces_policies();
    let size = |volume: PersistentVolume| Quantity::of(volume.size()).units();
    let is_enough = |volume: PersistentVolume| {
        size(volume) >= Quantity::of(claim.size()).units()
            && claim.access_modes().items().iter().all(|mode| volume.access_modes().holds(mode.str()))
    };
    let is_wanted = |volume: PersistentVolume| {
        volume.volume_mode() == claim.volume_mode()
            && (claim.selector().is_null() || Selector::of(claim.selector()).matches(volume.labels()))
    };
    let names_it = |holder: Reference| (holder.namespace(), holder.name()) == (claim.namespace(), claim.name());
    let suits = |volume: &PersistentVolume| match (volume.claim(), claim.volume_name()) {
        (Some(holder), _) if holder.uid().is_empty() => is_thorough && names_it(holder) && is_enough(*volume),
        (Some(holder), _) => holder.uid() == claim.uid(),
        (None, Some(wanted)) => wanted == volume.name(),
        (None, None) => {
            volume.class_name() == claim.class_name() && is_enough(*volume) && (!is_thorough || is_wanted(*volume))
        }
    };
    let file = |volume: &Object| {
        let holder = PersistentVolume(volume).holder().map_or(Term::None, |claim| claim.uid().into());
        vec![Class::of("claim", holder).at(&volume.key().name)]
    };
    let index = store.index(Scope::All(Kind::PersistentVolume, ""), Query::new("claims", &[]), &file);
    let volumes = index.members(&Class::of("claim", claim.uid())).chain(index.members(&Class::named("claim")));
    let modes = |volume: &PersistentVolume| if is_thorough { volume.access_modes().items().len() } else { 0 };
    let suitable = volumes.map(PersistentVolume).filter(|volume| suits(volume) && is_allowed(*volume));
    suitable.min_by_key(|volume| (volume.claim().is_none(), modes(volume), size(*volume)))
}

/// The volume, as it is once a controller has given it to the claim.
pub fn given_to(volume: PersistentVolume, claim: Claim) -> Value {
    let mut given = volume.with("spec.claimRef", claim.reference());
    if volume.claim().is_none() {
        given.slot_at("metadata.annotations").put(super::BOUND_BY_CONTROLLER, "yes".into());
    }
    given
}
