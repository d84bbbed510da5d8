//! What a workload that is not getting anywhere is waiting for, in plain words.

use crate::api::{Deployment, Key, Kind, Object, Pod, conditions};
use crate::apiserver::{Group, Severity};
use crate::controllers::kubelet::needs;
use crate::controllers::scheduler;
use crate::phrase::Phrase;
use crate::runtime::ImageBehaviour;
use crate::say;
use crate::sim::World;

/// `holders` are the objects that own its pods: its ReplicaSets, or the workload itself.
pub fn obstacle(world: &World, workload: &Object, holders: &[Object]) -> Option<Phrase> {
    if workload.kind().is_custom() && world.operator_for(workload.kind()).is_none() {
        return Some(say!(
            "No controller watches {kind}, so this object is only stored and nothing comes of it.",
            kind = workload.kind()
        ));
    }
    let pods = || holders.iter().rev().flat_map(|holder| world.store().members(Group::OwnedBy(holder.uid())).take(600));
    let cause = (pods().filter(|pod| pod.kind() == Kind::Pod).find_map(|pod| {
        Some(say!("Waiting for pod {name}. {trouble}", name = pod.name(), trouble = pod_trouble(world, Pod(pod))?))
    }))
    .or_else(|| holders.iter().find_map(|holder| refusal(world, holder)))
    .or_else(|| stopped_controller(world, workload, holders))
    .or_else(|| {
        workload.bool_at("spec.paused").then(|| say!("It is paused. Changes to the template wait until you resume it."))
    })?;
    let is_overdue = workload.kind() == Kind::Deployment && Deployment(workload).has_timed_out();
    Some(if is_overdue {
        say!("{cause} The progress deadline has passed, but nothing rolls back by itself.", cause)
    } else {
        cause
    })
}

fn stopped_controller(world: &World, workload: &Object, holders: &[Object]) -> Option<Phrase> {
    let is_ours = |key: &Key| {
        let is_child =
            |object: &Object| holders.iter().any(|holder| holder.key() == key || object.is_controlled_by(holder));
        key == workload.key() || world.store().get(key).is_some_and(is_child)
    };
    let stopped = world
        .workers()
        .iter()
        .find(|worker| worker.is_stopped() && worker.queue.iter().take(200).any(|item| is_ours(&item.key)))?;
    if !stopped.is_paused {
        return Some(say!("Waiting for its operator, whose pod is not ready."));
    }
    Some(say!("Waiting for the {title}, which you have paused.", title = stopped.controller.title()))
}

/// The API server's reason for refusing the holder's pods, if that was the last thing to happen to it.
fn refusal(world: &World, holder: &Object) -> Option<Phrase> {
    let failure = conditions::get(holder, "ReplicaFailure").entry("message").map(ToString::to_string);
    let last = world.api.events.about(holder, world.now()).pop().filter(|_| holder.kind() != Kind::ReplicaSet);
    let warning = last
        .filter(|event| event.severity == Severity::Warning && &*event.reason == "FailedCreate")
        .map(|event| event.message.to_string());
    failure.or(warning).map(|why| say!("The API server refuses its pods: {why}", why))
}

pub fn pod_trouble(world: &World, pod: Pod) -> Option<Phrase> {
    let node = pod.node();
    if pod.is_finished() {
        return None;
    }
    if world.environment.silent_since(node).is_some() {
        return Some(say!("It is on {node}, which is down. No one can tell whether it still runs.", node));
    }
    if pod.is_ready() || pod.is_deleting() {
        return None;
    }
    if let Some(message) = conditions::get(&pod, "PodScheduled").entry("message").filter(|_| node.is_empty()) {
        return Some(
            match scheduler::verdicts(world.store(), &pod).into_iter().find_map(|(node, why)| Some((node, why?))) {
                Some((node, why)) => {
                    say!("No node can take it. On {node}, for one, {why}.", node = node.name(), why = why.explanation)
                }
                None => say!("It cannot be scheduled: {why}", why = message.str()),
            },
        );
    }
    if node.is_empty() {
        let other = Some(pod.str_at("spec.schedulerName")).filter(|scheduler| *scheduler != "default-scheduler");
        return other.map(|scheduler| say!("It asks for the scheduler {scheduler}, and there is none.", scheduler));
    }
    if let Some(why) = needs::unmountable_volume(world.store(), pod).filter(|_| pod.phase() == "Pending") {
        return Some(say!("It cannot start: {why}.", why));
    }
    pod.container_statuses().find_map(|status| {
        let (image, waiting) = (status.str_at("image"), status.at("state.waiting"));
        Some(match (waiting.str_at("reason"), world.environment.image(image)) {
            ("ErrImagePull" | "ImagePullBackOff", _) => {
                say!("Its image {image} does not exist. Change the image, or undo.", image)
            }
            ("ContainerCreating" | "PodInitializing", _) => return None,
            (_, ImageBehaviour::Crash) if status.int_at("restartCount") > 0 => {
                say!("Its image {image} keeps crashing.", image)
            }
            ("", ImageBehaviour::Unready) => {
                say!("Its image {image} runs but never turns ready.", image)
            }
            ("", _) => return None,
            _ => say!("It cannot start: {why}.", why = waiting.str_at("message")),
        })
    })
}
