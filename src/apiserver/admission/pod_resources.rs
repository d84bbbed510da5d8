//! The defaults of `spec.resources`, the budget that a pod's containers share.

use crate::api::{Rules, pod};
use crate::value::Value;

/// A pod with limits of its own requests what its containers do between them or, if they are silent, its limits.
pub(super) fn fill_requests(spec: &mut Value) {
    let Some(limits) = spec.at("resources").entry("limits").cloned() else { return };
    for resource in pod::SHARED_RESOURCES {
        let is_stated = pod::all_containers(spec).any(|it| it.at("resources.requests").has(resource));
        let sum = is_stated.then(|| pod::container_total(spec, "requests", resource).to_string());
        let amount = sum.map_or_else(|| limits.get(resource).clone(), Value::from);
        spec.fill(&format!("resources.requests.{resource}"), amount);
    }
}

/// A pod's own resources decide its class, in the place of its containers'.
pub(super) fn quality_of_service(spec: &Value, rules: Rules) -> &'static str {
    let has_own = rules.enforces_policies() && !spec.get("resources").is_zero();
    if has_own { pod::quality_among(&[spec]) } else { pod::quality_of_service(spec) }
}
