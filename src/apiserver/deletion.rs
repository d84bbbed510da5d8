//! Deletion, which is a request: grace periods and finalizers decide when the object really goes.

use super::{ApiError, ApiResult, ApiServer, Reason, budget};
use crate::api::{
    CLEANUP_FINALIZER, Duration, FOREGROUND_FINALIZER, Key, Kind, ORPHAN_FINALIZER, Object, Pod, Time, conditions,
};
use crate::value::Value;

/// What becomes of the objects that the deleted one owns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Propagation {
    #[default]
    Background,
    Foreground,
    Orphan,
}

impl Propagation {
    /// By its name as a `propagationPolicy`.
    pub(crate) fn named(name: &str) -> Option<Propagation> {
        match name {
            "Background" => Some(Propagation::Background),
            "Foreground" => Some(Propagation::Foreground),
            "Orphan" => Some(Propagation::Orphan),
            _ => None,
        }
    }
}

/// Marks a pod that the cluster is about to end, so that a Job can tell that from a failure of its own.
pub(crate) fn disrupted(pod: &Object, reason: &str, message: &str, now: Time) -> Value {
    let mut marked = pod.value().clone();
    conditions::set(&mut marked, conditions::new("DisruptionTarget", "True", reason, message, now));
    marked
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DeleteOptions {
    pub propagation: Propagation,
    pub grace_seconds: Option<i64>,
}

/// Whether an object is being deleted, and nothing holds it any longer.
pub fn is_due(kind: Kind, object: &Value) -> bool {
    let metadata = object.get("metadata");
    metadata.has("deletionTimestamp")
        && metadata.int_at("deletionGracePeriodSeconds") == 0
        && metadata.items_at("finalizers").is_empty()
        && (kind != Kind::Namespace || object.items_at("spec.finalizers").is_empty())
}

impl ApiServer {
    /// For a request that names no policy. kubectl always names one, so only other clients meet the exception.
    pub(crate) fn default_propagation(&mut self, kind: Kind) -> Propagation {
        if kind != Kind::Job || !self.rules.enforces_policies() {
            return Propagation::Background;
        }
        let warning = "child pods are preserved by default when jobs are deleted; \
                       set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning";
        self.warnings.push(warning.into());
        Propagation::Orphan
    }

    pub fn delete(&mut self, key: &Key, options: DeleteOptions) -> ApiResult {
        let old = self.store.get(key).cloned().ok_or_else(|| ApiError::not_found(key))?;
        if key.kind == Kind::Namespace && ["default", "kube-system", "kube-public"].contains(&&*key.name) {
            return Err(ApiError::forbidden(key, "this namespace may not be deleted"));
        }
        let wanted = match options.propagation {
            _ if key.kind == Kind::CustomResourceDefinition && !old.is_deleting() => Some(CLEANUP_FINALIZER),
            Propagation::Background => None,
            Propagation::Foreground => Some(FOREGROUND_FINALIZER),
            Propagation::Orphan => Some(ORPHAN_FINALIZER),
        };
        let is_kept = |name: &&str| ![FOREGROUND_FINALIZER, ORPHAN_FINALIZER].contains(name);
        let finalizers = old.items_at("metadata.finalizers").iter().map(Value::str).filter(is_kept).chain(wanted);
        let mut object = old.with("metadata.finalizers", Value::list(finalizers).nonzero());

        // A second deletion can shorten the grace period, but never lengthen it.
        let grace = grace_seconds(&old, options);
        if !old.is_deleting() || grace < old.int_at("metadata.deletionGracePeriodSeconds") {
            let since = Pod(&old).stopping_since().unwrap_or(self.now);
            object.set("metadata.deletionTimestamp", since + Duration::from_seconds(grace));
            object.set("metadata.deletionGracePeriodSeconds", grace);
        }
        if !old.is_deleting() && old.generation() > 0 {
            object.set("metadata.generation", old.generation() + 1);
        }
        if key.kind == Kind::Namespace {
            object.set("status.phase", "Terminating");
        }
        if key.kind == Kind::CustomResourceDefinition {
            let message = "CustomResource deletion is in progress";
            conditions::set(
                &mut object,
                conditions::new("Terminating", "True", "InstanceDeletionInProgress", message, self.now),
            );
        }
        Ok(self.save(&old, object))
    }

    /// Deletes a pod, unless a PodDisruptionBudget forbids it.
    pub fn evict(&mut self, key: &Key, options: DeleteOptions) -> ApiResult {
        let pod = self.get(key)?;
        if pod.is_active() && Pod(&pod).phase() != "Pending" && !budget::allows_eviction(&self.store, &pod) {
            let message = "Cannot evict pod as it would violate the pod's disruption budget.";
            return Err(ApiError::new(Reason::TooManyRequests, message.into()));
        }
        if self.rules.enforces_policies() && pod.is_active() {
            self.update_status(key, &disrupted(&pod, "EvictionByEvictionAPI", "Eviction API: evicting", self.now))?;
        }
        self.delete(key, options)
    }
}

/// Only a pod that may still have processes gets time to stop.
fn grace_seconds(object: &Object, options: DeleteOptions) -> i64 {
    if object.kind() != Kind::Pod || Pod(object).node().is_empty() || object.is_finished() {
        return 0;
    }
    options.grace_seconds.unwrap_or(object.int_at("spec.terminationGracePeriodSeconds")).max(0)
}
