//! What the trees of autoscalers and quotas mean.

use super::view::view;
use super::{Duration, Object, Reference};
use crate::value::Value;
use crate::value::quantity::Quantity;

view! {
    pub(crate) Autoscaler(Object) {
        target: Reference<'a> = "spec.scaleTargetRef";
        min_replicas: i64 = "spec.minReplicas";
        max_replicas: i64 = "spec.maxReplicas";
        metrics: Vec<Metric<'a>> = "spec.metrics";
        behaviour: Option<&'a Value> = "spec.behavior";
        scale_down_window: Option<Duration> = "spec.behavior.scaleDown.stabilizationWindowSeconds";
        scale_up_window: Duration = "spec.behavior.scaleUp.stabilizationWindowSeconds";
    }
}

view! {
    pub(crate) Metric(Value) {
        resource: &'a str = "resource.name";
        /// In percent of what the pods request.
        target_utilisation: Option<i64> = "resource.target.averageUtilization";
        target_amount: Quantity = "resource.target.averageValue";
    }
}

view! {
    pub(crate) ResourceQuota(Object) {
        hard: &'a Value = "spec.hard";
    }
}
