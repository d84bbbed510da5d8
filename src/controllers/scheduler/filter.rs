//! The reasons for which a node cannot take a pod, in the order that the real scheduler checks them.

use super::Refusal;
use super::topology::Topology;
use super::volumes::Volumes;
use crate::api::node::{self, UNSCHEDULABLE};
use crate::api::{Node, Object, Pod, Rules, pod};
use crate::apiserver::{Group, Store, Tally};
use crate::phrase::Arg;

use crate::value::quantity::Quantity;
use crate::{map, say};

/// A pod in search of a node, with what is the same for every node worked out once.
pub struct Candidate<'a> {
    pub store: &'a Store,
    pub pod: Pod<'a>,
    pub topology: Topology<'a>,
    pub volumes: Volumes<'a>,
    requests: Vec<(&'a str, Quantity)>,
    host_ports: Vec<i64>,
    /// It has a `nodeSelector` or an affinity.
    is_choosy: bool,
}

/// A node that can take the pod, and what it holds already.
pub struct Offer<'a> {
    pub node: &'a Object,
    pub milli_cpu: i64,
    pub pods: i64,
}

/// A resource of which a node has too little free.
struct Lack<'a> {
    resource: &'a str,
    wanted: Quantity,
    free: Quantity,
    capacity: Quantity,
}

fn host_ports(pod: Pod) -> Vec<i64> {
    pod.declared_ports().filter_map(|port| port.on_host()).collect()
}

impl<'a> Candidate<'a> {
    pub fn new(store: &'a Store, pod: Pod<'a>, rules: Rules) -> Candidate<'a> {
        let mut requests: Vec<(&str, Quantity)> = Vec::new();
        let shared = pod.spec().at("resources.requests").entries().iter().filter(|_| rules.enforces_policies());
        for resource in pod.requested_resources().chain(shared.map(|(resource, _)| &**resource)) {
            // The simulated nodes state no disk size, so any amount of it fits.
            if resource != "ephemeral-storage" && requests.iter().all(|(known, _)| *known != resource) {
                requests.push((resource, pod::total(pod.spec(), "requests", resource)));
            }
        }
        requests.retain(|(_, wanted)| wanted.millis() > 0);
        let is_choosy = pod.node_selector().is_some() || pod.affinity().is_some();
        let (topology, volumes) = (Topology::new(store, pod), Volumes::of(store, pod, rules));
        Candidate { store, pod, topology, volumes, requests, host_ports: host_ports(pod), is_choosy }
    }

    /// Whether [`Candidate::refusals`] would be empty.
    pub fn fits(&self, node: &Object) -> bool {
        self.offer_of(node).is_some()
    }

    /// `None` unless the pod fits there.
    pub fn offer_of<'n>(&self, node: &'n Object) -> Option<Offer<'n>> {
        if !self.topology.allows(node) || self.forbidden(node).is_some() || self.volumes.refusal(node).is_some() {
            return None;
        }
        let tally = self.store.tally(Group::OnNode(node.name()));
        let has_room = tally.pods < Node(node).most_pods() && self.lacks(node, &tally).next().is_none();
        has_room.then_some(Offer { node, milli_cpu: tally.milli_cpu, pods: tally.pods })
    }

    /// Empty if the node can take the pod. Only a lack of resources can give several.
    pub fn refusals(&self, node: &Object) -> Vec<Refusal> {
        if let Some(refusal) = self.forbidden(node) {
            return vec![refusal];
        }
        let shortages = self.shortages(node);
        let later = || self.volumes.refusal(node).or_else(|| self.topology.refusal(node));
        if shortages.is_empty() { later().into_iter().collect() } else { shortages }
    }

    fn forbidden(&self, node: &Object) -> Option<Refusal> {
        let is_plain = node.spec().is_zero() && !self.is_choosy && self.host_ports.is_empty();
        if is_plain { None } else { self.objection(node) }
    }

    #[cold]
    fn objection(&self, node: &Object) -> Option<Refusal> {
        let spec = self.pod.spec();
        if Node(node).is_cordoned() && !node::is_tolerated(spec, &map! {"key": UNSCHEDULABLE, "effect": "NoSchedule"}) {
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
        let is_taken = |port: &&i64| self.neighbours(node).any(|other| host_ports(Pod(other)).contains(port));
        let port = self.host_ports.iter().find(is_taken)?;
        Some(Refusal::by_others(
            "node(s) didn't have free ports for the requested pod ports",
            say!("its host port {port} is taken", port),
        ))
    }

    fn neighbours(&self, node: &Object) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.store.members(Group::OnNode(node.name())).filter(|other| !other.is_finished())
    }

    fn shortages(&self, node: &Object) -> Vec<Refusal> {
        let tally = self.store.tally(Group::OnNode(node.name()));
        let most = Node(node).most_pods();
        let mut shortages = Vec::new();
        if tally.pods >= most {
            shortages = vec![Refusal::by_others(
                "Too many pods",
                say!("it holds {most:pod} already, which is its limit", most),
            )];
        }
        for Lack { resource, wanted, free, capacity } in self.lacks(node, &tally) {
            let is_about_others = !wanted.exceeds(capacity);
            let [wanted, free, capacity] =
                [wanted, free, capacity].map(|amount| Arg::Amount(amount.to_string().into()));
            let explanation = say!(
                "the pod requests {wanted} of {resource}, and {free} of its {capacity} is free",
                wanted,
                resource,
                free,
                capacity
            );
            shortages
                .push(Refusal { is_about_others, ..Refusal::new(&format!("Insufficient {resource}"), explanation) });
        }
        shortages
    }

    fn lacks(&self, node: &Object, tally: &Tally) -> impl Iterator<Item = Lack<'a>> {
        self.requests.iter().filter_map(move |&(resource, wanted)| {
            let capacity = Node(node).room_for(resource);
            let free = match resource {
                "cpu" => Quantity::from_millis(capacity.millis().saturating_sub(tally.milli_cpu)),
                "memory" => Quantity::from_bytes(capacity.units().saturating_sub(tally.memory)),
                _ => {
                    let used = self.neighbours(node).map(|other| pod::total(Pod(other).spec(), "requests", resource));
                    Quantity::from_millis(
                        capacity.millis().saturating_sub(used.fold(Quantity::default(), Quantity::plus).millis()),
                    )
                }
            };
            wanted.exceeds(free).then_some(Lack { resource, wanted, free, capacity })
        })
    }
}
