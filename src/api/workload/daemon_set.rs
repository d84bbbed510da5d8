//! What a DaemonSet's tree means.

use crate::api::Object;
use crate::api::view::view;
use crate::value::Value;

view! {
    pub(crate) DaemonSet(Object) {
        strategy: &'a str = "spec.updateStrategy.type";
        max_surge: &'a Value = "spec.updateStrategy.rollingUpdate.maxSurge";
        max_unavailable: &'a Value = "spec.updateStrategy.rollingUpdate.maxUnavailable";
    }
}

impl DaemonSet<'_> {
    pub fn is_rolling(self) -> bool {
        self.strategy() == "RollingUpdate"
    }

    /// Whether a node's new pod starts before its old one stops.
    pub fn surges(self) -> bool {
        self.is_rolling() && !self.max_surge().is_zero() && self.max_surge().str() != "0%"
    }
}
