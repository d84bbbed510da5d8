//! The admission plugins that a cluster's own objects configure, in the order of the real API server.

use super::{claim, label_keys, limit_range, pod_resources, priority, security};
use crate::api::{Key, Kind, Object};
use crate::apiserver::{ApiError, ApiResult, ApiServer, Change};
use crate::value::Value;

/// How many stored objects could change or refuse a pod. With none, a new pod costs no search for them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::apiserver) struct PolicyCount(usize);

impl PolicyCount {
    pub fn apply(&mut self, change: &Change) {
        let count = |side: &Option<Object>| usize::from(side.as_ref().is_some_and(is_policy));
        self.0 = self.0 + count(&change.after) - count(&change.before);
    }

    fn is_zero(self) -> bool {
        self.0 == 0
    }
}

fn is_policy(object: &Object) -> bool {
    match object.kind() {
        Kind::LimitRange => true,
        Kind::PriorityClass => priority::is_default(object),
        Kind::Namespace => security::is_labelled(object),
        _ => false,
    }
}

impl ApiServer {
    /// Changes a new pod, before it is validated.
    pub(super) fn apply_policies(&self, key: &Key, pod: &mut Value) -> ApiResult<()> {
        if !self.rules.enforces_policies() {
            return Ok(());
        }
        let runtime = pod.get("spec").str_at("runtimeClassName");
        if !runtime.is_empty() && self.store.find(Kind::RuntimeClass, "", runtime).is_none() {
            return Err(ApiError::forbidden(key, &format!("pod rejected: RuntimeClass \"{runtime}\" not found")));
        }
        pod_resources::fill_requests(pod.slot("spec"));
        label_keys::merge(pod);
        if !self.policy_count.is_zero() {
            limit_range::fill_defaults(&self.store, key, pod);
            priority::fill_default(&self.store, pod.slot("spec"));
        }
        priority::check_pod(&self.store, key, pod.get("spec"))
    }

    /// Refuses a valid object, or warns of it.
    pub(in crate::apiserver) fn check_policies(
        &mut self,
        key: &Key,
        object: &Value,
        old: Option<&Object>,
    ) -> ApiResult<()> {
        let warnings = match key.kind {
            _ if !self.rules.enforces_policies() => return Ok(()),
            Kind::Namespace => security::check_namespace(&self.store, key, object, old)?,
            Kind::PersistentVolumeClaim => {
                limit_range::check_claim(&self.store, key, object)?;
                return old.map_or(Ok(()), |old| claim::check_resize(&self.store, old, object));
            }
            _ if self.policy_count.is_zero() => return Ok(()),
            Kind::PriorityClass => return priority::check_class(&self.store, key, object),
            Kind::Pod => {
                if old.is_none() {
                    limit_range::check_pod(&self.store, key, object)?;
                }
                security::check_pod(&self.store, key, object, old)?
            }
            _ => security::check_template(&self.store, key, object, old),
        };
        self.warnings.extend(warnings);
        Ok(())
    }
}
