//! What a Deployment's tree means.

use super::limits::{Limits, Rounding, Share};
use super::replica_set::{ReplicaCounts, ReplicaSet};
use crate::api::view::view;
use crate::api::{Duration, Object, conditions};
use crate::value::Value;

view! {
    pub Deployment(Object) {
        counts: ReplicaCounts<'a> = "status";
    }
}

impl<'a> Deployment<'a> {
    pub fn is_paused(self) -> bool {
        self.bool_at("spec.paused")
    }

    /// `None` under the Recreate strategy.
    pub fn limits(self) -> Option<Limits> {
        let (rolling, replicas) = (self.at("spec.strategy.rollingUpdate"), self.replicas());
        rolling.is_map().then(|| Limits {
            replicas,
            surge: Share::of(rolling.get("maxSurge"), replicas, Rounding::Up),
            unavailable: Share::of(rolling.get("maxUnavailable"), replicas, Rounding::Down),
        })
    }

    pub fn ceiling(self) -> i64 {
        self.limits().map_or(self.replicas(), Limits::ceiling)
    }

    /// How many pods the `Available` condition asks for.
    pub fn minimum_available(self) -> i64 {
        self.limits().map_or(self.replicas(), Limits::floor)
    }

    pub fn progress_deadline(self) -> Option<Duration> {
        let seconds = self.int_at("spec.progressDeadlineSeconds");
        (seconds != i64::from(i32::MAX)).then(|| Duration::from_seconds(seconds))
    }

    /// The reason on its `Progressing` condition.
    pub fn progress(self) -> &'a str {
        conditions::get(self.0, "Progressing").str_at("reason")
    }

    pub fn has_timed_out(self) -> bool {
        self.progress() == "ProgressDeadlineExceeded"
    }

    /// Whether `status` says that every pod is up to date and available, and no old one is left.
    pub fn is_complete_with(self, status: &Value) -> bool {
        let counts = ["replicas", "updatedReplicas", "availableReplicas"];
        counts.iter().all(|count| status.int_at(count) == self.replicas())
            && status.int_at("observedGeneration") >= self.generation()
    }

    pub fn is_complete(self) -> bool {
        self.is_complete_with(self.get("status"))
    }

    /// The oldest of `sets` that has the Deployment's template.
    pub fn current_set(self, sets: &[Object]) -> Option<&Object> {
        sets.iter().filter(|set| ReplicaSet(set).has_template(self.template())).min_by_key(|set| set.born())
    }
}
