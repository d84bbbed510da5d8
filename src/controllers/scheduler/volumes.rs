//! What a pod's claims ask of its node.

use super::Refusal;
use crate::api::{Claim, Kind, Object, PersistentVolume, Pod, Rules, StorageClass};
use crate::apiserver::{ApiResult, Store};
use crate::controllers::volume::matching::{self, SELECTED_NODE};
use crate::runtime::Context;
use crate::say;
use crate::value::Value;

/// The scheduler's message if one of the pod's claims is missing, or lacks a volume that it should have by now.
pub fn unusable_claim(store: &Store, pod: Pod, rules: Rules) -> Option<String> {
    pod.claim_names().find_map(|name| match store.find(Kind::PersistentVolumeClaim, pod.namespace(), name).map(Claim) {
        None => Some(format!("persistentvolumeclaim \"{name}\" not found")),
        Some(claim) if claim.is_deleting() => Some(format!("persistentvolumeclaim \"{name}\" is being deleted")),
        Some(claim) if claim.is_bound() || matching::waits_for_pod(store, claim, rules) => None,
        Some(_) => Some("pod has unbound immediate PersistentVolumeClaims".into()),
    })
}

pub struct Volumes<'a> {
    store: &'a Store,
    /// The volumes of its bound claims that only some nodes can reach.
    tied: Vec<PersistentVolume<'a>>,
    waiting: Vec<Claim<'a>>,
}

/// What the scheduler writes so that a waiting claim gets its volume.
pub type Reservation = (Object, Value);

impl<'a> Volumes<'a> {
    pub fn of(store: &'a Store, pod: Pod, rules: Rules) -> Volumes<'a> {
        let mut volumes = Volumes { store, tied: Vec::new(), waiting: Vec::new() };
        for name in pod.claim_names().filter(|_| rules.enforces_policies()) {
            let Some(claim) = store.find(Kind::PersistentVolumeClaim, pod.namespace(), name).map(Claim) else {
                continue;
            };
            let bound = claim.volume_name().and_then(|name| store.find(Kind::PersistentVolume, "", name));
            volumes.tied.extend(bound.map(PersistentVolume).filter(|volume| !volume.node_terms().is_empty()));
            volumes.waiting.extend(matching::waits_for_pod(store, claim, rules).then_some(claim));
        }
        volumes
    }

    pub fn refusal(&self, node: &Object) -> Option<Refusal> {
        if self.tied.is_empty() && self.waiting.is_empty() { None } else { self.objection(node) }
    }

    #[cold]
    fn objection(&self, node: &Object) -> Option<Refusal> {
        if let Some(volume) = self.tied.iter().find(|volume| !volume.is_reachable_from(node)) {
            let explanation = say!("it cannot reach the pod's volume {volume}", volume = volume.name());
            return Some(Refusal::new("node(s) didn't match PersistentVolume's node affinity", explanation));
        }
        let claim = self.reservations(node).err()?.0.name();
        let explanation = say!("it can reach no free volume that suits claim {claim}", claim);
        Some(Refusal::new("node(s) didn't find available persistent volumes to bind", explanation))
    }

    /// Fails with the first claim that can get no volume there.
    pub fn reservations(&self, node: &Object) -> Result<Vec<Reservation>, Claim<'a>> {
        let mut reservations: Vec<Reservation> = Vec::new();
        for &claim in &self.waiting {
            let is_usable = |volume: PersistentVolume| {
                volume.is_reachable_from(node) && reservations.iter().all(|(taken, _)| taken.key() != volume.key())
            };
            reservations.push(match matching::best_volume(self.store, claim, Rules::default(), &is_usable) {
                Some(volume) => (volume.0.clone(), matching::given_to(volume, claim)),
                None if self.store.class_of(claim).is_some_and(StorageClass::can_provision) => {
                    let mut marked = claim.value().clone();
                    marked.slot_at("metadata.annotations").put(SELECTED_NODE, node.name().into());
                    (claim.0.clone(), marked)
                }
                None => return Err(claim),
            });
        }
        Ok(reservations)
    }
}

pub fn reserve(cx: &mut Context, reservations: Vec<Reservation>) -> ApiResult<()> {
    for (old, new) in reservations {
        cx.update(&old, new)?;
        cx.reason(match old.kind() {
            Kind::PersistentVolume => say!("It keeps volume {name} for a claim of the pod.", name = old.name()),
            _ => say!("It asks for a volume on that node for claim {name}.", name = old.name()),
        });
    }
    Ok(())
}
