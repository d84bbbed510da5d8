//! What the trees of claims, volumes and storage classes mean.

use super::view::view;
use super::{Object, Reference, node};
use crate::value::Value;

view! {
    pub(crate) Claim(Object) {
        class_name: &'a str = "spec.storageClassName";
        size: &'a Value = "spec.resources.requests.storage";
        access_modes: &'a Value = "spec.accessModes";
        volume_mode: &'a Value = "spec.volumeMode";
        volume_name: Option<&'a str> = "spec.volumeName";
        selector: &'a Value = "spec.selector";
        phase: &'a str = "status.phase";
    }
}

impl Claim<'_> {
    pub fn is_bound(self) -> bool {
        self.phase() == "Bound"
    }
}

view! {
    pub(crate) PersistentVolume(Object) {
        class_name: &'a str = "spec.storageClassName";
        capacity: &'a Value = "spec.capacity";
        size: &'a Value = "spec.capacity.storage";
        access_modes: &'a Value = "spec.accessModes";
        claim: Option<Reference<'a>> = "spec.claimRef";
        reclaim_policy: &'a str = "spec.persistentVolumeReclaimPolicy";
        volume_mode: &'a Value = "spec.volumeMode";
        node_affinity: &'a Value = "spec.nodeAffinity";
    }
}

impl<'a> PersistentVolume<'a> {
    pub const PROTECTION: &'static str = "kubernetes.io/pv-protection";

    /// Its claim, unless that is only a name that the volume is reserved for.
    pub fn holder(self) -> Option<Reference<'a>> {
        self.claim().filter(|claim| !claim.uid().is_empty())
    }

    pub fn node_terms(self) -> &'a [Value] {
        self.node_affinity().items_at("required.nodeSelectorTerms")
    }

    pub fn is_reachable_from(self, node: &Object) -> bool {
        self.node_terms().is_empty() || self.node_terms().iter().any(|term| node::matches_term(term, node))
    }
}

view! {
    pub(crate) StorageClass(Object) {
        provisioner: &'a str = "provisioner";
        reclaim_policy: &'a Value = "reclaimPolicy";
        binding_mode: &'a str = "volumeBindingMode";
        allows_expansion: bool = "allowVolumeExpansion";
    }
}

impl StorageClass<'_> {
    pub fn can_provision(self) -> bool {
        self.provisioner() != "kubernetes.io/no-provisioner"
    }

    pub fn waits_for_pod(self) -> bool {
        self.binding_mode() == "WaitForFirstConsumer"
    }
}
