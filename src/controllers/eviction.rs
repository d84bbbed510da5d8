//! The taint eviction controller deletes pods from a node whose `NoExecute` taints they do not tolerate, or no longer.

use crate::api::node::{Taint, taint_text, tolerates};
use crate::api::{Duration, Key, Kind, Node, Object, Pod, Time};
use crate::apiserver::{ApiResult, Change, Group, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;
use crate::value::Value;

pub const CONTROLLER: Controller = Controller {
    name: "taint-eviction",
    title: || say!("Taint eviction controller"),
    component: "taint-eviction-controller",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn watch(watch: &mut Watch, change: &Change) {
    let (Some(object), cache) = (&change.after, watch.cache) else { return };
    if object.kind() == Kind::Node && change.alters(|node| Node(node).taints()) {
        for pod in cache.members(Group::OnNode(object.name())) {
            if tolerance(cache, pod).is_some() || !watch.memory(pod.key()).notes.is_null() {
                watch.wake(pod.key());
            }
        }
    } else if object.kind() == Kind::Pod && change.alters(Object::spec) && tolerance(cache, object).is_some() {
        watch.wake(object.key());
    }
}

/// The taint that the pod can bear for the shortest time, and that time. `None` if it may stay for ever.
fn tolerance<'a>(store: &'a Store, pod: &Object) -> Option<(Duration, &'a Value)> {
    let node = store.find(Kind::Node, "", Pod(pod).node()).filter(|_| !pod.is_deleting())?;
    let taints = Node(node).taints().into_iter().filter(|taint| taint.effect() == "NoExecute");
    let bearable = |taint: Taint<'a>| match Pod(pod).tolerations().into_iter().find(|it| tolerates(it, &taint)) {
        Some(toleration) => Some((toleration.lasts()?, taint.0)),
        None => Some((Duration::ZERO, taint.0)),
    };
    taints.filter_map(bearable).min_by_key(|(time, _)| *time)
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(pod) = cx.get(key) else { return cx.gone(key) };
    let (name, node) = (pod.name(), Pod(&pod).node());
    let Some((allowed, taint)) = tolerance(cx.cache(), &pod).map(|(allowed, taint)| (allowed, taint_text(taint)))
    else {
        cx.memory.notes = Value::Null;
        return cx.rest(say!("No taint drives {name} away any more.", name));
    };
    cx.actual(say!("{name} is on {node}, which has the taint {taint}", name, node, taint));
    cx.desired(match allowed {
        Duration::ZERO => say!("Gone at once, since it does not tolerate that"),
        _ => say!("Gone after {allowed}, its `tolerationSeconds`", allowed),
    });
    cx.memory.notes.fill("since", cx.now().0);
    let until = Time(cx.memory.notes.int_at("since")) + allowed;
    if until > cx.now() {
        cx.remark(say!("Pod {name} may stay for another {left}.", name, left = until - cx.now()));
        return Ok(Requeue::at(Some(until)));
    }
    super::pods::mark_disrupted(cx, &pod, "DeletionByTaintManager", "Taint manager: deleting due to NoExecute taint")?;
    cx.delete(&pod)?;
    cx.memory.notes = Value::Null;
    cx.event(&pod, "TaintManagerEviction", &format!("Marking for deletion Pod {}/{name}", pod.namespace()));
    cx.did(say!("Evicted pod {name} from {node}.", name, node));
    Ok(Requeue::Done)
}
