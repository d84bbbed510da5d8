//! `matchLabelKeys` and `mismatchLabelKeys`: a new pod's own values of those labels are written into its selectors.

use crate::api::node::{PREFERRED, REQUIRED};
use crate::map;
use crate::value::Value;

pub(super) fn merge(pod: &mut Value) {
    if !pod.has("spec.affinity") && !pod.has("spec.topologySpreadConstraints") {
        return;
    }
    let labels = pod.at("metadata.labels").clone();
    for constraint in pod.each_at("spec.topologySpreadConstraints") {
        merge_into(constraint, &labels);
    }
    for affinity in ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"] {
        for term in pod.each_at(&format!("{affinity}.{REQUIRED}")) {
            merge_into(term, &labels);
        }
        for preference in pod.each_at(&format!("{affinity}.{PREFERRED}")) {
            if preference.has("podAffinityTerm") {
                merge_into(preference.slot("podAffinityTerm"), &labels);
            }
        }
    }
}

fn merge_into(term: &mut Value, labels: &Value) {
    if !term.has("labelSelector") {
        return;
    }
    for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        for key in term.get(field).clone().items() {
            if let Some(own) = labels.entry(key.str()) {
                let expression = map! {"key": key, "operator": operator, "values": vec![own.clone()]};
                term.slot_at("labelSelector.matchExpressions").items_mut().push(expression);
            }
        }
    }
}
