//! A claim's storage class, and whether that lets it grow.

use crate::api::{Claim, Kind, Object, StorageClass};
use crate::apiserver::{ApiError, ApiResult, Store};
use crate::value::Value;
use crate::value::quantity::Quantity;

impl Store {
    pub(crate) fn class_of(&self, claim: Claim) -> Option<StorageClass<'_>> {
        self.find(Kind::StorageClass, "", claim.class_name()).map(StorageClass)
    }
}

pub(super) fn check_resize(store: &Store, old: &Object, new: &Value) -> ApiResult<()> {
    let grows = Quantity::of(new.at("spec.resources.requests.storage")).exceeds(Quantity::of(Claim(old).size()));
    if grows && !store.class_of(Claim(old)).is_some_and(StorageClass::allows_expansion) {
        let why = "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must \
                   support resize";
        return Err(ApiError::forbidden(old.key(), why));
    }
    Ok(())
}
