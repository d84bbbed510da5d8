//! The CPU and memory that a pod's containers ask for between them.

use super::Kind;
use crate::value::Value;
use crate::value::quantity::Quantity;

/// What a pod takes from its node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demands {
    pub milli_cpu: i64,
    pub memory: i64,
    /// It keeps other pods away by anti-affinity.
    pub repels: bool,
}

impl Demands {
    pub(super) fn of(kind: Kind, object: &Value) -> Demands {
        if kind != Kind::Pod {
            return Demands::default();
        }
        let spec = object.get("spec");
        Demands {
            milli_cpu: total(spec, "requests", "cpu").millis(),
            memory: total(spec, "requests", "memory").units(),
            repels: spec.has("affinity.podAntiAffinity"),
        }
    }
}

/// An init container that keeps running beside the others.
pub fn is_sidecar(container: &Value) -> bool {
    container.str_at("restartPolicy") == "Always"
}

/// Those that a pod can state for all its containers together.
pub(crate) const SHARED_RESOURCES: [&str; 2] = ["cpu", "memory"];

/// A pod's `requests` or `limits` of one resource: its own, or else what its containers need between them.
pub fn total(spec: &Value, side: &str, resource: &str) -> Quantity {
    spec.get("resources").get(side).entry(resource).map_or_else(|| container_total(spec, side, resource), Quantity::of)
}

/// The containers' sum, or the largest init container's amount if that is more.
pub(crate) fn container_total(spec: &Value, side: &str, resource: &str) -> Quantity {
    let of = |container: &Value| Quantity::of(container.get("resources").get(side).get(resource));
    let (mut sum, mut peak) = (Quantity::default(), Quantity::default());
    for container in spec.items_at("initContainers") {
        let during = sum.plus(of(container));
        peak = if during.exceeds(peak) { during } else { peak };
        sum = if is_sidecar(container) { during } else { sum };
    }
    let sum = spec.items_at("containers").iter().fold(sum, |sum, container| sum.plus(of(container)));
    if peak.exceeds(sum) { peak } else { sum }
}
