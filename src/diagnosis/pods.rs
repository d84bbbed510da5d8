//! Why a pod is not running and ready, or does not go.

use super::{Diagnosis, claim, containers};
use crate::api::conditions::Condition;
use crate::api::{Kind, Node, Object, Pod, conditions, pod};
use crate::controllers::kubelet::needs;
use crate::controllers::scheduler::{self, Refusal};
use crate::node::Stage;
use crate::sim::World;
use crate::value::json;
use crate::{map, say};

/// `workload` is what would have to change for the pod to be made differently.
pub(super) fn diagnose(world: &World, pod: Pod, workload: Option<&Object>) -> Option<Diagnosis> {
    let (node, in_containers) =
        (pod.node(), || pod.containers().find_map(|it| containers::diagnose(world, it, workload)));
    if pod.is_finished() {
        let given_up = || {
            let why = Some(pod.str_at("status.message")).filter(|why| !why.is_empty())?;
            let cure = say!("A pod that has failed never runs again. Only a new one can.");
            Some(Diagnosis::new(say!("Its kubelet gave it up: {why}", why), cure))
        };
        return if pod.phase() == "Failed" { given_up().or_else(in_containers) } else { None };
    }
    if let Some(down) = silent_node(world, node) {
        let cause = say!("It is on {node}, which is down. No one can tell whether it still runs.", node);
        return Some(Diagnosis { cause, ..down });
    }
    if pod.is_deleting() {
        return slow_to_stop(world, pod).or_else(|| super::finalizers(world, &pod));
    }
    if pod.is_ready() && pod.restarts() == 0 {
        return None;
    }
    if node.is_empty() {
        return unscheduled(world, pod);
    }
    if let Some(why) = (pod.phase() == "Pending").then(|| needs::unmountable_volume(world.store(), pod)).flatten() {
        return Some(containers::lacking(&why));
    }
    in_containers().or_else(|| gated(pod))
}

fn gated(pod: Pod) -> Option<Diagnosis> {
    let gate = pod.closed_gate().filter(|_| Condition::of(&pod, "Ready").reason() == "ReadinessGatesNotReady")?;
    let patch = json::compact(&map! {"status": map! {"conditions": vec![map! {"type": gate, "status": "True"}]}});
    let cause = say!("Its readiness gate {gate} is not `True`, so it is not ready.", gate);
    let cure = say!("In a real cluster another controller opens the gate. Here you can open it yourself.");
    Some(
        Diagnosis::new(cause, cure)
            .run_near(&pod, format!("kubectl patch pod {} --subresource=status -p '{patch}'", pod.name())),
    )
}

pub(super) fn silent_node(world: &World, node: &str) -> Option<Diagnosis> {
    world.environment.silent_since(node)?;
    let cure = say!("Bring the node back, or delete it so that its pods are given up.");
    Some(Diagnosis::new(say!("It has stopped reporting."), cure).run(format!("sim node {node} up")))
}

fn slow_to_stop(world: &World, pod: Pod) -> Option<Diagnosis> {
    pod.containers().find_map(|container| {
        let instance = world.nodes().instance(container.into()).filter(|instance| instance.is_alive())?;
        let Stage::Stopping(stopping) = instance.stage else { return None };
        let is_handled = instance.main().process().is_some_and(|process| process.traps(instance.image.stop_signal));
        let (container, left) = (container.name(), stopping.deadline - world.now());
        let cause =
            say!("Container {container} ignores the signal to stop, and will be killed in {left}.", container, left);
        let cure = say!("Let its process handle the signal, or shorten `terminationGracePeriodSeconds`.");
        (stopping.is_signalled && !is_handled).then(|| Diagnosis::new(cause, cure))
    })
}

fn unscheduled(world: &World, pod: Pod) -> Option<Diagnosis> {
    let (store, scheduler) = (world.store(), pod.scheduler_name());
    if let Some(gate) = pod.items_at("spec.schedulingGates").first() {
        let cause = say!("The scheduler leaves it alone while it has the gate {gate}.", gate = gate.str_at("name"));
        return Some(Diagnosis::new(cause, say!("Remove its `schedulingGates`.")));
    }
    if scheduler != "default-scheduler" {
        let cause = say!("It asks for the scheduler {scheduler}, and there is none.", scheduler);
        return Some(Diagnosis::new(cause, say!("Take out `schedulerName`.")));
    }
    // Until the scheduler has tried, the pod is only waiting for its turn.
    conditions::get(&pod, "PodScheduled").entry("message")?;
    let storage =
        pod.claim_names().find_map(|name| match store.find(Kind::PersistentVolumeClaim, pod.namespace(), name) {
            Some(found) => claim(world, found),
            None => Some(Diagnosis::new(
                say!("Its claim {name} does not exist.", name),
                say!("Create it, or mend the name."),
            )),
        });
    if storage.is_some() {
        return storage;
    }
    let verdicts = scheduler::verdicts(store, &pod).into_iter().map(|(node, refusal)| Some((node, refusal?)));
    let refusals: Vec<(Object, Refusal)> = verdicts.collect::<Option<_>>()?;
    let add_node = format!("sim nodes {}", refusals.len() + 1);
    let is_full = |refusal: &Refusal| refusal.message.starts_with("Insufficient") || refusal.message == "Too many pods";
    let telling = refusals.iter().find(|(_, refusal)| is_full(refusal)).or(refusals.first());
    let Some((node, refusal)) = telling else {
        return Some(Diagnosis::new(say!("The cluster has no node."), say!("Add one.")).run(add_node));
    };
    let cause = say!("No node can take it. On {node}, for one, {why}.", node = node.name(), why = refusal.explanation);
    let is_too_much =
        |resource: &str| pod::total(pod.spec(), "requests", resource).exceeds(Node(node).room_for(resource));
    let is_too_large = pod.requested_resources().any(|it| it != "ephemeral-storage" && is_too_much(it));
    let cordoned = refusals.iter().find(|(node, _)| Node(node).is_cordoned());
    Some(match cordoned {
        _ if is_too_large => {
            Diagnosis::new(cause, say!("Even an empty node has no room for that. Lower its requests."))
        }
        Some((node, _)) => {
            let cure = say!("Uncordon {node}, or add a node.", node = node.name());
            Diagnosis::new(cause, cure).run(format!("kubectl uncordon {}", node.name()))
        }
        None if is_full(refusal) => {
            Diagnosis::new(cause, say!("Make room: add a node, lower its requests, or let another pod go first."))
                .run(add_node)
        }
        None => Diagnosis::new(cause, say!("Change what the pod asks of a node, or the nodes' labels and taints.")),
    })
}
