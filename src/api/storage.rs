//! What the trees of claims, volumes and storage classes mean.

use super::view::view;
use super::{Object, Reference};
use crate::value::Value;

view! {
    pub(crate) Claim(Object) {
        class_name: &'a str = "spec.storageClassName";
        size: &'a Value = "spec.resources.requests.storage";
        access_modes: &'a Value = "spec.accessModes";
        volume_mode: &'a Value = "spec.volumeMode";
        volume_name: Option<&'a str> = "spec.volumeName";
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
    }
}

view! {
    pub(crate) StorageClass(Object) {
        provisioner: &'a str = "provisioner";
        reclaim_policy: &'a Value = "reclaimPolicy";
    }
}
