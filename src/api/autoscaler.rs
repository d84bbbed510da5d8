//! What the tree of a HorizontalPodAutoscaler means.

use super::view::view;
use super::{Duration, Object, Reference};
use crate::value::Value;
use crate::value::quantity::Quantity;

/// Each type of metric, with the field that describes it.
pub const METRIC_SOURCES: [(&str, &str); 5] = [
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

view! {
    pub(crate) Autoscaler(Object) {
        target: Reference<'a> = "spec.scaleTargetRef";
        min_replicas: i64 = "spec.minReplicas";
        max_replicas: i64 = "spec.maxReplicas";
        metrics: Vec<Metric<'a>> = "spec.metrics";
        behaviour: Option<&'a Value> = "spec.behavior";
        scale_up: ScalingRules<'a> = "spec.behavior.scaleUp";
        scale_down: ScalingRules<'a> = "spec.behavior.scaleDown";
        /// In the order of `metrics`.
        current_metrics: Vec<Metric<'a>> = "status.currentMetrics";
    }
}

view! {
    pub(crate) Metric(Value) {
        source_type: &'a str = "type";
    }
}

impl<'a> Metric<'a> {
    /// Empty if its type is unknown.
    pub fn source_field(self) -> &'static str {
        METRIC_SOURCES.iter().find(|(name, _)| *name == self.source_type()).map_or("", |(_, field)| field)
    }

    pub fn source(self) -> MetricSource<'a> {
        MetricSource(self.0.get(self.source_field()))
    }
}

view! {
    pub(crate) MetricSource(Value) {
        /// Absent in a custom or external metric, which has a `metric_name`.
        resource: Option<&'a str> = "name";
        container: Option<&'a str> = "container";
        metric_name: &'a str = "metric.name";
        described_object: Reference<'a> = "describedObject";
        target: Amounts<'a> = "target";
        current: Amounts<'a> = "current";
    }
}

view! {
    pub(crate) Amounts(Value) {
        /// In percent of what the pods request.
        utilisation: Option<i64> = "averageUtilization";
        average: Option<Quantity> = "averageValue";
        total: Option<Quantity> = "value";
    }
}

view! {
    pub(crate) ScalingRules(Value) {
        window: Option<Duration> = "stabilizationWindowSeconds";
        select_policy: &'a str = "selectPolicy";
        policies: Vec<ScalingPolicy<'a>> = "policies";
    }
}

view! {
    /// At most `value` `Pods` or `Percent` in any `period`.
    pub(crate) ScalingPolicy(Value) {
        unit: &'a str = "type";
        value: i64 = "value";
        period: Duration = "periodSeconds";
    }
}
