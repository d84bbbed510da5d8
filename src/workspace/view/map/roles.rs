//! What each controller is for, and which of them matter to the objects that there are.

use super::central;
use crate::api::Kind;
use crate::phrase::Phrase;
use crate::runtime::{Pace, Worker};
use crate::say;
use crate::sim::World;
use crate::value::sorted;

/// With the row that the others share, that is as many as stay legible.
const MOST_FEATURED: usize = 6;

/// The controllers that can have a row without being broken, in the order in which work passes through them.
const CHAIN: [(&str, &[Kind]); 14] = [
    ("horizontal-pod-autoscaler", &[Kind::HorizontalPodAutoscaler]),
    ("cronjob", &[Kind::CronJob]),
    ("job", &[Kind::Job, Kind::CronJob]),
    ("deployment", &[Kind::Deployment]),
    ("replicaset", &[Kind::ReplicaSet, Kind::Deployment]),
    ("statefulset", &[Kind::StatefulSet]),
    ("daemonset", &[Kind::DaemonSet]),
    ("scheduler", &[]),
    ("node-lifecycle", &[]),
    ("taint-eviction", &[]),
    ("endpointslice", &[]),
    ("persistentvolume-binder", &[Kind::PersistentVolumeClaim]),
    ("disruption", &[Kind::PodDisruptionBudget]),
    ("resourcequota", &[Kind::ResourceQuota]),
];

fn has_any(world: &World, kinds: &[Kind]) -> bool {
    kinds.iter().any(|kind| world.store().each(*kind, "").next().is_some())
}

fn has_workloads(world: &World) -> bool {
    use Kind::*;
    has_any(world, &[Pod, ReplicaSet, Deployment, StatefulSet, DaemonSet, Job, CronJob])
}

fn is_operator(worker: &Worker) -> bool {
    worker.controller.pace == Pace::Scripted
}

fn is_broken(worker: &Worker) -> bool {
    worker.is_paused || worker.is_doomed || worker.delay().0 > 0
}

pub(super) fn needs_nodes(world: &World) -> bool {
    has_workloads(world) || !world.environment.silent_nodes.is_empty() || !world.workers().iter().any(is_operator)
}

/// The controllers that have a row of their own, from top to bottom.
pub(super) fn featured(world: &World) -> Vec<&Worker> {
    let place = |worker: &Worker| CHAIN.iter().position(|(name, _)| *name == worker.controller.name);
    let matters = |worker: &Worker| match worker.controller.name {
        "scheduler" => needs_nodes(world),
        // An empty cluster shows who would take up a first Deployment.
        "deployment" | "replicaset" if !has_workloads(world) => needs_nodes(world),
        "node-lifecycle" | "taint-eviction" => !world.environment.silent_nodes.is_empty(),
        "endpointslice" => world.store().each(Kind::Service, "").any(|service| service.has("spec.selector")),
        _ => is_operator(worker) || place(worker).is_some_and(|place| has_any(world, CHAIN[place].1)),
    };
    let order = |worker: &Worker| (!is_operator(worker), place(worker).unwrap_or(CHAIN.len()));
    let claim = |worker: &Worker| (!is_broken(worker), worker.controller.name != "scheduler", order(worker));
    let candidates = central(world).filter(|worker| is_broken(worker) || matters(worker)).collect();
    let mut featured = sorted(candidates, &|a: &&Worker, b| claim(a).cmp(&claim(b)));
    featured.truncate(MOST_FEATURED);
    sorted(featured, &|a, b| order(a).cmp(&order(b)))
}

/// What it watches, and what it does about it.
pub(super) fn purpose(worker: &Worker) -> Option<Phrase> {
    if is_operator(worker) {
        let kind = worker.settings.str_at("reconciles");
        return Some(say!("It watches each {kind}, and runs its script to bring about what the spec asks for.", kind));
    }
    Some(match worker.controller.name {
        "deployment" => say!(
            "It keeps a ReplicaSet for each version of a Deployment, and resizes them to roll out a new one. It never touches a pod."
        ),
        "replicaset" => {
            say!("It counts the pods of each ReplicaSet, and creates or deletes some until the number is right.")
        }
        "statefulset" => say!(
            "It gives a StatefulSet numbered pods, each with its own claims, and creates and replaces them in order."
        ),
        "daemonset" => say!("It keeps one pod of each DaemonSet on every node that may run it."),
        "job" => say!("It creates pods for a Job until enough have succeeded, or too many have failed."),
        "cronjob" => say!("It creates a Job each time that a CronJob's schedule is due."),
        "horizontal-pod-autoscaler" => {
            say!("It compares the load on a workload's pods with the target, and sets the number of replicas.")
        }
        "scheduler" => say!(
            "It watches for pods that have no node, chooses one with room, and records its name in the pod. It starts nothing."
        ),
        "endpointslice" => {
            say!("It lists the addresses of each Service's pods, and whether they are ready, in EndpointSlices.")
        }
        "endpointslice-mirroring" => {
            say!("It copies the Endpoints of each Service that has no selector into EndpointSlices.")
        }
        "disruption" => say!("It works out how many pods each disruption budget allows to be evicted."),
        "resourcequota" => say!("It adds up what each namespace uses of its quotas."),
        "persistentvolume-binder" => say!("It finds or makes a volume for each claim, and binds the two."),
        "node-lifecycle" => {
            say!("When a node stops reporting, it marks the node and its pods as not ready, and taints the node.")
        }
        "taint-eviction" => {
            say!("It deletes the pods that do not, or no longer, tolerate a `NoExecute` taint of their node.")
        }
        "garbage-collector" => say!("It deletes the objects whose owners are gone."),
        "ttl-after-finished" => say!("It deletes a finished Job when its time to live is over."),
        "namespace" => say!("It empties a namespace that is being deleted."),
        "crd-finalizer" => say!("It deletes the objects of a custom kind whose definition is being deleted."),
        "kubelet" => say!(
            "Each node has one. It runs the containers of the pods that are bound to its node, and reports their status."
        ),
        "kube-proxy" => say!(
            "Each node has one. It watches Services and EndpointSlices, and sets the rules that pass a Service's requests on to its pods."
        ),
        _ => return None,
    })
}
