//! The node controller notices a node that has gone silent, taints it, and clears up after one that was removed.

use crate::api::node::{Taint, UNREACHABLE, UNSCHEDULABLE, taint_text};
use crate::api::{Condition, Duration, Key, Kind, Node, Object, Pod, Time, conditions};
use crate::apiserver::{ApiResult, Change, DeleteOptions, Group, disrupted};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::{map, say};

/// `--node-monitor-grace-period`.
const GRACE: Duration = Duration::from_seconds(50);
/// How long pods stay bound to a node that does not exist.
const QUARANTINE: Duration = Duration::from_seconds(40);

pub const CONTROLLER: Controller = Controller {
    name: "node-lifecycle",
    title: || say!("Node controller"),
    component: "node-controller",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn watch(watch: &mut Watch, change: &Change) {
    let object = change.object();
    if object.kind() == Kind::Node {
        if change.before.is_some()
            || !object.is_ready()
            || Node(object).is_cordoned()
            || watch.environment.silent_since(object.name()).is_some()
        {
            watch.wake(object.key());
        }
        if change.alters(Object::conditions) {
            let silent = watch.environment.silent_nodes.iter().map(|(name, _)| Key::new(Kind::Node, "", name));
            silent.for_each(|key| watch.wake(&key));
        }
    } else if object.kind() == Kind::Pod && change.before.is_none() && !Pod(object).node().is_empty() {
        let node = Key::new(Kind::Node, "", Pod(object).node());
        if watch.cache.get(&node).is_none() {
            watch.wake(&node);
        }
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(mut node) = cx.get(key) else { return collect_pods(cx, key) };
    let (name, now) = (&key.name, cx.now());
    let silence = cx.environment.silent_since(name).map(|since| now - since);
    cx.actual(match silence {
        Some(silence) => say!("No word from {name} for {silence}", name, silence),
        None => say!("{name} is reporting", name),
    });
    cx.desired(say!("Conditions and taints that tell the truth about it"));
    cx.remark(say!("The conditions and taints of {name} are right as they are.", name));
    let is_lost = silence >= Some(GRACE);
    if is_lost && node.is_ready() {
        let mut lost = node.value().clone();
        conditions::set(
            &mut lost,
            conditions::new("Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.", now),
        );
        node = cx.update_status(&node, &lost)?;
        cx.event(&node, "NodeNotReady", &format!("Node {name} status is now: NodeNotReady"));
        cx.did(say!(
            "Marked {name} NotReady after {grace} of silence, and its pods as not ready.",
            name,
            grace = GRACE
        ));
    }
    let doubted: Vec<Object> =
        cx.cache().members(Group::OnNode(name)).filter(|pod| is_lost && pod.is_ready()).cloned().collect();
    for pod in doubted {
        let mut changed = pod.value().clone();
        conditions::set(&mut changed, conditions::new("Ready", "False", "", "", now));
        cx.update_status(&pod, &changed)?;
        cx.warn(&pod, "NodeNotReady", "Node is not ready");
    }
    adjust_taints(cx, &node)?;
    let Some(silence) = silence.filter(|_| !is_lost) else { return Ok(Requeue::Done) };
    cx.remark(say!("A node may be silent for {grace} before it counts as lost, so it waits.", grace = GRACE));
    Ok(Requeue::after(now, Duration(GRACE.0 - silence.0)))
}

fn adjust_taints(cx: &mut Context, node: &Object) -> ApiResult<()> {
    let is_unreachable = Condition::of(node, "Ready").status() == "Unknown";
    // If every node is lost, the fault is more likely the control plane's own, so nothing is evicted.
    let evicts = is_unreachable && cx.cache().nodes().iter().any(Object::is_ready);
    let wanted = [
        (UNSCHEDULABLE, "NoSchedule", Node(node).is_cordoned()),
        (UNREACHABLE, "NoSchedule", is_unreachable),
        (UNREACHABLE, "NoExecute", evicts),
    ];
    let mut taints: Vec<Value> = Node(node).taints().iter().map(|taint| taint.0.clone()).collect();
    let (mut deeds, name) = (Vec::new(), node.name());
    for (key, effect, is_wanted) in wanted {
        let taint = map! {"key": key, "effect": effect, "timeAdded": cx.now()};
        match (taints.iter().map(Taint).position(|it| it.key() == key && it.effect() == effect), is_wanted) {
            (None, true) => {
                deeds.push(say!("Tainted {name} with {taint}.", name, taint = taint_text(&taint)));
                taints.push(taint);
            }
            (Some(at), false) => {
                deeds.push(say!("Took the taint {taint} off {name}.", name, taint = taint_text(&taints.remove(at))));
            }
            _ => {}
        }
    }
    if is_unreachable && !evicts {
        cx.reason(say!("Every node is lost, so there is nowhere to go and no pod is evicted."));
    }
    cx.update(node, node.with("spec.taints", Value::from(taints).nonzero()))?;
    deeds.into_iter().for_each(|deed| cx.did(deed));
    Ok(())
}

/// No kubelet will ever finish off the pods of a node that is gone.
fn collect_pods(cx: &mut Context, node: &Key) -> ApiResult<Requeue> {
    let pods: Vec<Object> = cx.cache().members(Group::OnNode(&node.name)).cloned().collect();
    if pods.is_empty() {
        return cx.gone(node);
    }
    let (name, count) = (&node.name, pods.len());
    cx.actual(say!("{count:pod} on {name}, which does not exist", count, name));
    cx.desired(say!("No pod on a node that is gone"));
    cx.memory.notes.fill("missed", cx.now().0);
    let until = Time(cx.memory.notes.int_at("missed")) + QUARANTINE;
    if until > cx.now() {
        cx.remark(say!("It gives the node {wait} to come back.", wait = QUARANTINE));
        return Ok(Requeue::at(Some(until)));
    }
    for pod in &pods {
        let marked = match cx.rules.enforces_policies() {
            true => disrupted(pod, "DeletionByPodGC", "PodGC: node no longer exists", cx.now()),
            false => pod.value().clone(),
        };
        let failed = if pod.is_finished() {
            pod.clone()
        } else {
            cx.update_status(pod, &marked.with("status.phase", "Failed"))?
        };
        cx.delete_with(&failed, DeleteOptions { grace_seconds: Some(0), ..DeleteOptions::default() })?;
    }
    cx.memory.notes = Value::Null;
    cx.did(say!("Deleted {count:pod} of the missing node {name}.", count, name));
    Ok(Requeue::Done)
}
