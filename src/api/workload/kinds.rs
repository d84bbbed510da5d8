//! How the workloads differ. Code that serves them all asks this table, and names no kind.

use crate::api::Kind;

pub(crate) struct WorkloadKind {
    pub kind: Kind,
    pub template_path: &'static str,
    /// Without one, it is only stored.
    pub has_controller: bool,
    /// The kind that it makes, which in turn makes the pods.
    pub intermediary: Option<Kind>,
    /// Whether `spec.replicas` is its size, for an autoscaler to set and a disruption budget to count on.
    pub is_scalable: bool,
    /// In the kinds that keep a number of pods running.
    pub counts: Option<CountPaths>,
    /// In the kinds that replace their pods when the template changes.
    pub rollout: Option<RolloutKind>,
}

pub(crate) struct CountPaths {
    pub desired: &'static str,
    pub updated: Option<&'static str>,
    pub available: &'static str,
}

pub(crate) struct RolloutKind {
    /// The kind that holds each of its templates.
    pub revision_kind: Kind,
    /// The field of its spec.
    pub strategy_field: &'static str,
    /// The strategy that it has besides `RollingUpdate`.
    pub other_strategy: &'static str,
    /// The fields of `rollingUpdate`.
    pub rolling_fields: &'static [&'static str],
}

const REPLICAS: CountPaths = CountPaths {
    desired: "spec.replicas",
    updated: Some("status.updatedReplicas"),
    available: "status.availableReplicas",
};

const BY_CONTROLLER_REVISIONS: RolloutKind = RolloutKind {
    revision_kind: Kind::ControllerRevision,
    strategy_field: "updateStrategy",
    other_strategy: "OnDelete",
    rolling_fields: &["maxSurge", "maxUnavailable"],
};

const fn plain(kind: Kind) -> WorkloadKind {
    WorkloadKind {
        kind,
        template_path: "spec.template",
        has_controller: true,
        intermediary: None,
        is_scalable: false,
        counts: None,
        rollout: None,
    }
}

pub(crate) const WORKLOAD_KINDS: &[WorkloadKind] = &[
    WorkloadKind {
        intermediary: Some(Kind::ReplicaSet),
        is_scalable: true,
        counts: Some(REPLICAS),
        rollout: Some(RolloutKind {
            revision_kind: Kind::ReplicaSet,
            strategy_field: "strategy",
            other_strategy: "Recreate",
            rolling_fields: &["maxSurge", "maxUnavailable"],
        }),
        ..plain(Kind::Deployment)
    },
    WorkloadKind {
        is_scalable: true,
        counts: Some(CountPaths { updated: None, ..REPLICAS }),
        ..plain(Kind::ReplicaSet)
    },
    WorkloadKind {
        is_scalable: true,
        counts: Some(REPLICAS),
        rollout: Some(RolloutKind { rolling_fields: &["partition"], ..BY_CONTROLLER_REVISIONS }),
        ..plain(Kind::StatefulSet)
    },
    WorkloadKind {
        counts: Some(CountPaths {
            desired: "status.desiredNumberScheduled",
            updated: Some("status.updatedNumberScheduled"),
            available: "status.numberAvailable",
        }),
        rollout: Some(BY_CONTROLLER_REVISIONS),
        ..plain(Kind::DaemonSet)
    },
    plain(Kind::Job),
    WorkloadKind {
        template_path: "spec.jobTemplate.spec.template",
        intermediary: Some(Kind::Job),
        ..plain(Kind::CronJob)
    },
    WorkloadKind { has_controller: false, ..plain(Kind::ReplicationController) },
];

impl Kind {
    pub(crate) fn workload(self) -> Option<&'static WorkloadKind> {
        WORKLOAD_KINDS.iter().find(|workload| workload.kind == self)
    }

    pub(crate) fn is_scalable(self) -> bool {
        self.workload().is_some_and(|workload| workload.is_scalable)
    }

    pub(crate) fn intermediary(self) -> Option<Kind> {
        self.workload()?.intermediary
    }

    pub(crate) fn count_paths(self) -> Option<&'static CountPaths> {
        self.workload()?.counts.as_ref()
    }

    pub(crate) fn rollout(self) -> Option<&'static RolloutKind> {
        self.workload()?.rollout.as_ref()
    }

    pub(crate) fn revision_kind(self) -> Option<Kind> {
        Some(self.rollout()?.revision_kind)
    }

    /// Where the pod template is, in the kinds that make pods.
    pub fn template_path(self) -> Option<&'static str> {
        Some(self.workload()?.template_path)
    }

    pub fn pod_spec_path(self) -> Option<String> {
        if self == Kind::Pod { Some("spec".into()) } else { self.template_path().map(|path| format!("{path}.spec")) }
    }
}
