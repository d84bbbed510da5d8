//! What the trees of quotas and priority classes mean.

use super::Object;
use super::view::view;
use crate::value::Value;

view! {
    pub(crate) ResourceQuota(Object) {
        hard: &'a Value = "spec.hard";
    }
}

view! {
    pub(crate) PriorityClass(Value) {
        priority: i64 = "value";
        is_default: bool = "globalDefault";
        preemption_policy: &'a str = "preemptionPolicy";
    }
}

impl PriorityClass<'_> {
    pub const SYSTEM: [&'static str; 2] = ["system-cluster-critical", "system-node-critical"];
}
