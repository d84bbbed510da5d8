//! The kubelets: one on each node, starting and stopping the pods that are bound to it. No container really runs.

mod container;
mod moves;
pub mod needs;
mod node;
mod plan;
mod status;

pub use node::node_status;

use crate::api::{Key, Kind, Object, Pod};
use crate::apiserver::{ApiResult, Change, Group};
use crate::runtime::{Context, Controller, Pace, Requeue, Urgency, Watch};
use crate::say;
use plan::{Move, Surroundings};

pub const CONTROLLER: Controller =
    Controller { name: "kubelet", title: || say!("Kubelet"), component: "kubelet", pace: Pace::Last, watch, reconcile };

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    match (object.kind(), &change.after) {
        (Kind::Pod, None) => {
            watch.forget(object.key());
            watch.erase_memory(object.key());
        }
        (Kind::Pod, Some(pod)) => line_up(watch, cache.get(pod.key()).unwrap_or(pod)),
        (Kind::Node, Some(node)) if change.touches("status.conditions") => {
            if !node.is_ready() && watch.environment.silent_since(node.name()).is_none() {
                watch.line_up(node.key(), (plan::FIRST, node.born()), watch.now, Urgency::Soon);
            }
            cache.members(Group::OnNode(node.name())).for_each(|pod| line_up(watch, pod));
        }
        (Kind::ConfigMap | Kind::Secret, Some(_)) => {
            cache
                .list(Kind::Pod, object.namespace())
                .iter()
                .filter(|pod| Pod(pod).phase() == "Pending")
                .for_each(|pod| line_up(watch, pod));
        }
        _ => {}
    }
}

/// Works out the pod's next move, and when it is due.
fn line_up(watch: &mut Watch, pod: &Object) {
    let notes = watch.memory(pod.key()).notes;
    let around = Surroundings { store: watch.cache, environment: watch.environment, notes: &notes, now: watch.now };
    match plan::next(Pod(pod), &around) {
        Some(plan) => {
            if matches!(plan.next, Move::Containers(_)) && plan.due > watch.now {
                watch.give_reason(say!("a check on the containers of {name}", name = pod.name()));
            }
            watch.line_up(pod.key(), (plan.rank(), pod.born()), plan.due, plan.patience);
        }
        None => watch.forget(pod.key()),
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    if key.kind == Kind::Node {
        return node::report_node(cx, &object).map(|()| Requeue::Done);
    }
    let around =
        Surroundings { store: cx.cache(), environment: cx.environment, notes: &cx.memory.notes, now: cx.now() };
    let Some(plan) = plan::next(Pod(&object), &around) else {
        return cx.rest(say!("Pod {name} needs nothing from its kubelet.", name = key.name));
    };
    moves::carry_out(cx, Pod(&object), plan.next)?;
    // A failed mount changes nothing in the pod, so no watch event will bring the next attempt.
    let is_silent = cx.live().store.get(key) == Some(&object);
    Ok(if is_silent { Requeue::At(cx.now() + plan::MOUNT_RETRY, Urgency::Endless) } else { Requeue::Done })
}
