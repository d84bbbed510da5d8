//! The kinds that make pods from a template: what they share, and a view of each.

mod daemon_set;
mod deployment;
mod job;
mod kinds;
mod limits;
mod replica_set;
mod stateful_set;

pub(crate) use daemon_set::DaemonSet;
pub use deployment::Deployment;
pub(crate) use job::{CronJob, FailureRule, Job, SuccessRule};
pub(crate) use kinds::{RolloutKind, WORKLOAD_KINDS};
pub use limits::{Limits, Rounding, Share, percent};
pub(crate) use replica_set::ReplicaCounts;
pub use replica_set::ReplicaSet;
pub(crate) use stateful_set::StatefulSet;

use super::view::view;
use super::{Duration, Object, Selector};
use crate::value::{NULL, Value};

pub const TEMPLATE_HASH: &str = "pod-template-hash";
pub const REVISION_HASH: &str = "controller-revision-hash";
pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";
pub const REVISION: &str = "deployment.kubernetes.io/revision";
pub const REVISION_HISTORY: &str = "deployment.kubernetes.io/revision-history";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

/// Whether an annotation belongs to one object, and is not passed between a Deployment and its ReplicaSets.
pub fn is_private_annotation(key: &str) -> bool {
    [super::LAST_APPLIED, REVISION, REVISION_HISTORY, DESIRED_REPLICAS, MAX_REPLICAS].contains(&key)
}

pub fn min_ready(workload: &Object) -> Duration {
    Duration::from_seconds(workload.int_at("spec.minReadySeconds"))
}

view! {
    /// The fields that several workloads have.
    pub(crate) Workload(Object) {
        selector: Selector = "spec.selector";
        selector_as_written: &'a Value = "spec.selector";
        min_ready_seconds: Option<i64> = "spec.minReadySeconds";
        history_limit: i64 = "spec.revisionHistoryLimit";
        collisions: i64 = "status.collisionCount";
        current_revision: &'a str = "status.currentRevision";
    }
}

view! {
    /// What a pod, a Job or a claim is made from.
    pub(crate) Template(Value) {
        name: &'a str = "metadata.name";
        labels: &'a Value = "metadata.labels";
        annotations: &'a Value = "metadata.annotations";
        finalizers: &'a Value = "metadata.finalizers";
        spec: &'a Value = "spec";
    }
}

impl Template<'_> {
    /// `first`, and then those of the pod's own volumes that have other names.
    pub fn volumes_after(self, first: Vec<Value>) -> Value {
        let is_free = |own: &&Value| first.iter().all(|volume| volume.get("name") != own.get("name"));
        Value::list(first.iter().chain(self.items_at("spec.volumes").iter().filter(is_free)))
    }
}

view! {
    pub(crate) ControllerRevision(Object) {
        number: i64 = "revision";
        /// With the `$patch` directive that makes it replace its owner's.
        template_patch: &'a Value = "data.spec.template";
    }
}

impl Object {
    /// Its pod template, or null.
    pub fn template(&self) -> &Value {
        self.kind().template_path().map_or(NULL, |path| self.at(path))
    }

    /// The likeness of a pod that is made from its template.
    #[doc(hidden)]
    pub fn likeness_of_pods(&self) -> u64 {
        super::object::likeness(self.uid(), self.namespace(), Template(self.template()).labels())
    }
}
