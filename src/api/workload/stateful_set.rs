//! What a StatefulSet's tree means.

use super::Template;
use crate::api::Object;
use crate::api::view::view;
use crate::value::Value;
use std::ops::Range;

view! {
    pub(crate) StatefulSet(Object) {
        first_ordinal: i64 = "spec.ordinals.start";
        service_name: &'a str = "spec.serviceName";
        match_labels: &'a Value = "spec.selector.matchLabels";
        claim_templates: Vec<Template<'a>> = "spec.volumeClaimTemplates";
        retention_when_deleted: &'a str = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted";
        retention_when_scaled: &'a str = "spec.persistentVolumeClaimRetentionPolicy.whenScaled";
        pod_management: &'a str = "spec.podManagementPolicy";
        strategy: &'a str = "spec.updateStrategy.type";
        /// Absent without `rollingUpdate`.
        partition: Option<i64> = "spec.updateStrategy.rollingUpdate.partition";
        current_replicas: i64 = "status.currentReplicas";
    }
}

impl StatefulSet<'_> {
    pub fn ordinals(self) -> Range<i64> {
        self.first_ordinal()..self.first_ordinal() + self.replicas()
    }

    pub fn is_ordered(self) -> bool {
        self.pod_management() == "OrderedReady"
    }

    pub fn is_rolling(self) -> bool {
        self.strategy() == "RollingUpdate"
    }
}
