//! Which claims may grow.

use crate::api::{Claim, Kind, Object, StorageClass};
use crate::apiserver::{ApiError, ApiResult, ApiServer};
use crate::value::Value;
use crate::value::quantity::Quantity;

impl ApiServer {
    pub(in crate::apiserver) fn check_resize(&self, old: &Object, new: &Value) -> ApiResult<()> {
        if old.kind() != Kind::PersistentVolumeClaim || !self.rules.enforces_policies() {
            return Ok(());
        }
        let grows = Quantity::of(new.at("spec.resources.requests.storage")).exceeds(Quantity::of(Claim(old).size()));
        let class = self.store.find(Kind::StorageClass, "", Claim(old).class_name()).map(StorageClass);
        if grows && !class.is_some_and(StorageClass::allows_expansion) {
            let why = "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must \
                       support resize";
            return Err(ApiError::forbidden(old.key(), why));
        }
        Ok(())
    }
}
