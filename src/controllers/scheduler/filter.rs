//! The reasons for which a node cannot take a pod, in the order that the real scheduler checks them.

use super::topology::Topology;
use crate::api::node::{self, UNSCHEDULABLE};
use crate::api::{Kind, Object, Pod, pod};
use crate::apiserver::{Group, Store};
use crate::phrase::{Arg, Phrase};
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::{map, say};

pub struct Refusal {
    /// What the scheduler's event says.
    pub message: String,
    pub explanation: Phrase,
}

impl Refusal {
    pub(super) fn new(message: &str, explanation: Phrase) -> Refusal {
        Refusal { message: message.into(), explanation }
    }
}

/// A pod in search of a node, with what is the same for every node worked out once.
pub struct Candidate<'a> {
    pub store: &'a Store,
    pub pod: Pod<'a>,
    pub topology: Topology<'a>,
    requests: Vec<(&'a str, Quantity)>,
    host_ports: Vec<i64>,
    /// It has a `nodeSelector` or an affinity.
    is_choosy: bool,
}

fn host_ports(pod: &Value) -> Vec<i64> {
    let ports = pod.items_at("spec.containers").iter().flat_map(|container| container.items_at("ports"));
    ports.filter_map(|port| port.get("hostPort").int()).collect()
}

impl<'a> Candidate<'a> {
    pub fn new(store: &'a Store, pod: Pod<'a>) -> Candidate<'a> {
        let mut requests: Vec<(&str, Quantity)> = Vec::new();
        for (resource, _) in
            pod::all_containers(pod.spec()).flat_map(|container| container.at("resources.requests").entries())
        {
            // The simulated nodes state no disk size, so any amount of it fits.
            if &**resource != "ephemeral-storage" && requests.iter().all(|(known, _)| **known != **resource) {
                requests.push((resource, pod::total(pod.spec(), "requests", resource)));
            }
        }
        let is_choosy = pod.has("spec.nodeSelector") || pod.has("spec.affinity");
        Candidate { store, pod, topology: Topology::new(store, pod), requests, host_ports: host_ports(&pod), is_choosy }
    }

    /// Empty if the node can take the pod. Only a lack of resources can give several.
    pub fn refusals(&self, node: &Object) -> Vec<Refusal> {
        if let Some(refusal) = self.forbidden(node) {
            return vec![refusal];
        }
        let shortages = self.shortages(node);
        if shortages.is_empty() { self.topology.refusal(node).into_iter().collect() } else { shortages }
    }

    fn forbidden(&self, node: &Object) -> Option<Refusal> {
        if node.get("spec").is_zero() && !self.is_choosy && self.host_ports.is_empty() {
            return None;
        }
        let spec = self.pod.spec();
        if node.bool_at("spec.unschedulable")
            && !node::is_tolerated(spec, &map! {"key": UNSCHEDULABLE, "effect": "NoSchedule"})
        {
            return Some(Refusal::new("node(s) were unschedulable", say!("it is cordoned")));
        }
        if let Some(taint) = node::untolerated(spec, node, &["NoSchedule", "NoExecute"]) {
            let message = "node(s) had untolerated taint(s)";
            return Some(Refusal::new(
                message,
                say!("the pod does not tolerate its taint {taint}", taint = node::taint_text(taint)),
            ));
        }
        if !node::is_selected(spec, node) {
            let explanation = say!("it does not match the pod's `nodeSelector` or node affinity");
            return Some(Refusal::new("node(s) didn't match Pod's node affinity/selector", explanation));
        }
        let is_taken = |port: &&i64| self.neighbours(node).any(|other| host_ports(other).contains(port));
        let port = self.host_ports.iter().find(is_taken)?;
        Some(Refusal::new(
            "node(s) didn't have free ports for the requested pod ports",
            say!("its host port {port} is taken", port),
        ))
    }

    fn neighbours(&self, node: &Object) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.store.members(Group::OnNode(node.name())).filter(|other| !other.is_finished())
    }

    fn shortages(&self, node: &Object) -> Vec<Refusal> {
        let (room, tally) = (node.at("status.allocatable"), self.store.tally(Group::OnNode(node.name())));
        let most = room.str_at("pods").parse().unwrap_or_else(|_| Quantity::of(room.get("pods")).units());
        let mut shortages = Vec::new();
        if tally.pods >= most {
            shortages
                .push(Refusal::new("Too many pods", say!("it holds {most:pod} already, which is its limit", most)));
        }
        for (resource, wanted) in self.requests.iter().filter(|(_, wanted)| wanted.millis() > 0) {
            let capacity = Quantity::of(room.get(resource));
            let free = match *resource {
                "cpu" => Quantity::from_millis(capacity.millis().saturating_sub(tally.milli_cpu)),
                "memory" => Quantity::from_bytes(capacity.units().saturating_sub(tally.memory)),
                _ => {
                    let used = self.neighbours(node).map(|other| pod::total(Pod(other).spec(), "requests", resource));
                    Quantity::from_millis(
                        capacity.millis().saturating_sub(used.fold(Quantity::default(), Quantity::plus).millis()),
                    )
                }
            };
            if wanted.exceeds(free) {
                let [wanted, free, capacity] =
                    [*wanted, free, capacity].map(|amount| Arg::Amount(amount.to_string().into()));
                let explanation = say!(
                    "the pod requests {wanted} of {resource}, and {free} of its {capacity} is free",
                    wanted,
                    resource,
                    free,
                    capacity
                );
                shortages.push(Refusal::new(&format!("Insufficient {resource}"), explanation));
            }
        }
        shortages
    }
}

/// The scheduler's message if one of the pod's claims is missing or has no volume.
pub fn unusable_claim(store: &Store, pod: Pod) -> Option<String> {
    pod.claim_names().find_map(|name| match store.find(Kind::PersistentVolumeClaim, pod.namespace(), name) {
        None => Some(format!("persistentvolumeclaim \"{name}\" not found")),
        Some(claim) if claim.is_deleting() => Some(format!("persistentvolumeclaim \"{name}\" is being deleted")),
        Some(claim) if claim.str_at("status.phase") != "Bound" => {
            Some("pod has unbound immediate PersistentVolumeClaims".into())
        }
        Some(_) => None,
    })
}
