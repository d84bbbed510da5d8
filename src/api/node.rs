//! Which nodes a pod may be on: taints, tolerations and node selection.

use super::view::view;
use super::{Field, Object, Selector};
use crate::map;
use crate::value::Value;
use crate::value::quantity::Quantity;

pub const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

view! {
    pub(crate) Node(Object) {
        is_cordoned: bool = "spec.unschedulable";
        taints: Vec<Taint<'a>> = "spec.taints";
    }
}

view! {
    pub(crate) Taint(Value) {
        key: &'a str = "key";
        effect: &'a str = "effect";
    }
}

impl<'a> Node<'a> {
    pub fn allocatable(self) -> &'a Value {
        self.0.field(Field::Allocatable)
    }

    /// How much of a resource, such as `cpu` or `pods`, its pods may have between them.
    pub fn room_for(self, resource: &str) -> Quantity {
        Quantity::of(self.allocatable().get(resource))
    }

    pub fn most_pods(self) -> i64 {
        // The scheduler asks this of every node for every pod, and it is nearly always a plain number.
        self.allocatable().get("pods").str().parse().unwrap_or_else(|_| self.room_for("pods").units())
    }
}

pub fn tolerates(toleration: &Value, taint: &Value) -> bool {
    let agrees = |field: &str| !toleration.has(field) || toleration.get(field) == taint.get(field);
    let any_value = toleration.str_at("operator") == "Exists";
    agrees("effect") && agrees("key") && (any_value || toleration.str_at("value") == taint.str_at("value"))
}

pub fn is_tolerated(pod_spec: &Value, taint: &Value) -> bool {
    pod_spec.items_at("tolerations").iter().any(|toleration| tolerates(toleration, taint))
}

/// The node's first taint with one of these effects that the pod does not tolerate.
pub fn untolerated<'a>(pod_spec: &Value, node: &'a Object, effects: &[&str]) -> Option<&'a Value> {
    let mut taints = node.spec().items_at("taints").iter();
    taints.find(|taint| effects.contains(&taint.str_at("effect")) && !is_tolerated(pod_spec, taint))
}

/// `key=value:effect`.
pub fn taint_text(taint: &Value) -> String {
    let equals = if taint.has("value") { "=" } else { "" };
    format!("{}{equals}{}:{}", taint.str_at("key"), taint.str_at("value"), taint.str_at("effect"))
}

pub fn matches_term(term: &Value, node: &Object) -> bool {
    !term.is_zero()
        && Selector::of_expressions(term.get("matchExpressions")).matches(node.labels())
        && Selector::of_expressions(term.get("matchFields")).matches(&map! {"metadata.name": node.name()})
}

/// Whether the pod names no node, or this one.
pub(crate) fn is_named_or_any(pod_spec: &Value, node: &Object) -> bool {
    pod_spec.entry("nodeName").is_none_or(|name| name.str() == node.name())
}

/// The only node that the pod's affinity can allow, if it names one as a DaemonSet does.
pub(crate) fn pinned_to(pod_spec: &Value) -> Option<&str> {
    let [term] = pod_spec.at("affinity.nodeAffinity").get(REQUIRED).items_at("nodeSelectorTerms") else { return None };
    let field = term.get("matchFields").find("key", "metadata.name");
    match (field.str_at("operator"), field.items_at("values")) {
        ("In", [name]) => Some(name.str()),
        _ => None,
    }
}

/// Whether the pod's `nodeSelector` and required node affinity allow this node.
pub fn is_selected(pod_spec: &Value, node: &Object) -> bool {
    let terms = pod_spec.at("affinity.nodeAffinity").get(REQUIRED).items_at("nodeSelectorTerms");
    pod_spec.get("nodeSelector").entries().iter().all(|(key, value)| node.labels().get(key) == value)
        && (terms.is_empty() || terms.iter().any(|term| matches_term(term, node)))
}
