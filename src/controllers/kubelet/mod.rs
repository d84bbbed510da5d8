//! The kubelets: one on each node, running the pods that are bound to it in the container runtime of [`crate::node`].
//!
//! Whenever something about a pod changes, `plan` works out its next move and when that is due. `moves` carries it out.

mod admission;
mod assumed;
mod exits;
mod findings;
mod moves;
pub mod needs;
mod node;
mod plan;
mod probes;
mod standing;
mod starts;
mod status;
mod stops;
mod transitions;

pub(crate) use findings::{describe_finding, probe_name};
pub use node::node_status;
pub(crate) use node::with_addresses;

use crate::api::{Duration, Key, Kind, Object, Pod};
use crate::apiserver::{ApiResult, Change, Group};
use crate::node::Settings;
use crate::runtime::{Context, Controller, Pace, Requeue, Urgency, Watch};
use crate::say;
use plan::{Move, Surroundings};

pub const CONTROLLER: Controller =
    Controller { name: "kubelet", title: || say!("Kubelet"), component: "kubelet", pace: Pace::Last, watch, reconcile };

/// A real kubelet looks at each pod's volumes about once a minute, and at once when the pod itself changes.
const SYNC_PERIOD: Duration = Duration::from_seconds(60);

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    match (object.kind(), &change.after) {
        (Kind::Pod, None) => {
            watch.forget(object.key());
            watch.erase_memory(object.key());
            watch.nodes.close_sandbox(object);
        }
        (Kind::Pod, Some(pod)) => {
            let pod = cache.latest(pod).unwrap_or(pod);
            let is_relabelled =
                change.before.is_some() && (change.alters(Object::labels) || change.alters(Object::annotations));
            let sandbox = is_relabelled.then(|| watch.nodes.sandbox(pod)).flatten();
            if sandbox.is_some_and(|it| it.refresh_at.is_some() || it.settings.miss_metadata_of(Pod(pod))) {
                schedule_refresh(watch, pod, Duration::ZERO);
            }
            line_up(watch, pod);
        }
        (Kind::Node, Some(node)) if change.touches("status.conditions") => {
            if !node.is_ready() && watch.environment.silent_since(node.name()).is_none() {
                watch.line_up(node.key(), (plan::FIRST, node.born()), watch.now, Urgency::Soon);
            }
            cache.members(Group::OnNode(node.name())).for_each(|pod| line_up(watch, pod));
        }
        (Kind::Node | Kind::PersistentVolume, None) => watch.nodes.erase(object),
        (Kind::ConfigMap | Kind::Secret, Some(_)) => {
            for pod in cache.each(Kind::Pod, object.namespace()) {
                let is_mounted =
                    Settings::are_drawn_from(Pod(pod), object) && schedule_refresh(watch, pod, SYNC_PERIOD);
                if is_mounted || Pod(pod).phase() == "Pending" || needs::lacks_settings(Pod(pod)) {
                    line_up(watch, pod);
                }
            }
        }
        (Kind::Service | Kind::EndpointSlice, _) => {
            if object.kind() == Kind::Service {
                watch.nodes.forget_service_links();
            }
            // A script that waits for a Service to appear may be about to get on.
            for key in watch.nodes.attend_callers(watch.now) {
                cache.get(&key).into_iter().for_each(|pod| line_up(watch, pod));
            }
        }
        _ => {}
    }
}

/// Returns whether the pod has volumes mounted, and so something to refresh.
fn schedule_refresh(watch: &mut Watch, pod: &Object, delay: Duration) -> bool {
    let due = watch.now + delay;
    let sandbox = watch.nodes.sandbox_mut(pod.born()).filter(|_| watch.rules.runs_containers());
    sandbox
        .map(|sandbox| sandbox.refresh_at = Some(sandbox.refresh_at.map_or(due, |earlier| earlier.min(due))))
        .is_some()
}

/// Works out the pod's next move, and when it is due.
fn line_up(watch: &mut Watch, pod: &Object) {
    probes::review(&mut watch.runtime(), Pod(pod));
    let notes = watch.memory(pod.key()).notes;
    let Watch { cache: store, environment, rules, now, .. } = *watch;
    let around = Surroundings { store, environment, nodes: watch.nodes, rules, notes: &notes, now };
    let Some(plan) = plan::next(Pod(pod), &around) else { return watch.forget(pod.key()) };
    if matches!(plan.next, Move::Containers(_)) && plan.due > now {
        watch.give_reason(say!("a check on the containers of {name}", name = pod.key().name));
    }
    watch.line_up(pod.key(), (plan.next.rank(), pod.born()), plan.due, plan.urgency);
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    if key.kind == Kind::Node {
        return node::report_node(cx, &object).map(|()| Requeue::Done);
    }
    let Context { environment, rules, .. } = *cx;
    let around =
        Surroundings { store: cx.cache(), environment, nodes: cx.nodes, rules, notes: &cx.memory.notes, now: cx.now() };
    let is_due = |plan: &plan::Plan| plan.due <= around.now || !rules.runs_containers();
    match plan::next(Pod(&object), &around).filter(is_due) {
        Some(plan) => moves::carry_out(cx, Pod(&object), plan.next)?,
        None => cx.remark(say!("Pod {name} needs nothing from its kubelet.", name = key.name)),
    }
    // With nothing written, no watch event will bring the next move.
    if cx.live().store.get(key) == Some(&object) {
        cx.nodes.stir(key);
    }
    Ok(Requeue::Done)
}
