//! The kubelet's own check of a pod that arrives, which matters when `nodeName` has bypassed the scheduler.

use super::plan::Surroundings;
use crate::api::{Node, Object, Pod, node};
use crate::apiserver::Group;
use crate::runtime::Urgency;

/// An owner replaces each rejected pod, for ever. After this many, that is no longer worth waiting for.
const MOST_AWAITED_REJECTIONS: i64 = 5;

pub struct Rejection {
    pub reason: String,
    pub message: String,
}

pub fn rejection(around: &Surroundings, pod: Pod, node: &Object) -> Option<Rejection> {
    if !around.rules.runs_containers() {
        return None;
    }
    // Pods that a kubelet has not taken on yet count in the tally, so it can only rule a shortage out.
    let (room, tally) = (Node(node), around.store.tally(Group::OnNode(node.name())));
    let shortage = |resource: &str, capacity: fn(Node) -> i64, all: i64, demand: fn(Pod) -> i64| {
        let requested = Some(demand(pod)).filter(|requested| *requested > 0)?;
        let capacity = Some(capacity(room)).filter(|capacity| all > *capacity)?;
        let neighbours = around.store.members(Group::OnNode(node.name())).map(Pod);
        let used: i64 = neighbours.filter(|it| !it.is_finished() && it.accepted_at().is_some()).map(demand).sum();
        (used.saturating_add(requested) > capacity).then(|| Rejection {
            reason: format!("OutOf{resource}"),
            message: format!(
                "Node didn't have enough resource: {resource}, requested: {requested}, used: {used}, capacity: {capacity}"
            ),
        })
    };
    let is_choosy = pod.node_selector().or(pod.affinity()).is_some();
    let mismatch = || {
        (is_choosy && !node::is_selected(pod.spec(), node)).then(|| Rejection {
            reason: "NodeAffinity".into(),
            message: "Predicate NodeAffinity failed: node(s) didn't match Pod's node affinity/selector".into(),
        })
    };
    shortage("pods", |node| node.most_pods(), tally.pods, |_| 1)
        .or_else(|| {
            shortage("cpu", |node| node.room_for("cpu").millis(), tally.milli_cpu, |pod| pod.demands().milli_cpu)
        })
        .or_else(|| {
            shortage("memory", |node| node.room_for("memory").units(), tally.memory, |pod| pod.demands().memory)
        })
        .or_else(mismatch)
}

pub fn urgency(around: &Surroundings, pod: Pod) -> Urgency {
    let rejected = around.store.tally(Group::OwnedBy(pod.controller_uid())).finished;
    if rejected < MOST_AWAITED_REJECTIONS { Urgency::Soon } else { Urgency::Endless }
}
