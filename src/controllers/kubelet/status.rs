//! A pod's phase and conditions, and writing them.

use crate::api::{Pod, Time, conditions};
use crate::apiserver::ApiResult;
use crate::runtime::Context;
use crate::value::Value;
use crate::value::text::join;

/// Derives the pod's phase and conditions from its containers.
pub(super) fn summarise(pod: &mut Value, now: Time) {
    let (inits, mains) = (pod.at("status.initContainerStatuses").clone(), pod.at("status.containerStatuses").clone());
    let code = |status: &Value| status.at("state.terminated.exitCode").int();
    let has_run = |status: &Value| !status.has("state.waiting") || status.has("lastState.terminated");
    let policy = pod.str_at("spec.restartPolicy");
    let has_failed = |list: &Value| {
        policy == "Never" && list.items().iter().any(|status| code(status).is_some_and(|code| code != 0))
    };
    let phase = match () {
        () if has_failed(&inits) || has_failed(&mains) && mains.items().iter().all(|status| code(status).is_some()) => {
            "Failed"
        }
        () if policy != "Always" && mains.items().iter().all(|status| code(status) == Some(0)) => "Succeeded",
        () if mains.items().iter().all(has_run) => "Running",
        () => "Pending",
    };
    let is_initialised = inits.items().iter().all(|status| status.bool_at("ready"));
    let unready = mains.items().iter().filter(|status| !status.bool_at("ready")).map(|status| status.str_at("name"));
    let unready = join(unready, " ");
    let (reason, message) = match phase {
        _ if unready.is_empty() => ("", String::new()),
        "Succeeded" => ("PodCompleted", String::new()),
        "Failed" => ("PodFailed", String::new()),
        _ => ("ContainersNotReady", format!("containers with unready status: [{unready}]")),
    };
    pod.set("status.phase", phase);
    let (scheduled, has_address) = (conditions::get(pod, "PodScheduled").clone(), pod.has("status.podIP"));
    let list = pod.slot_at("status.conditions").items_mut();
    list.retain(|each| each.str_at("type") != "PodScheduled");
    for (name, holds) in [("PodReadyToStartContainers", has_address), ("Initialized", is_initialised)] {
        conditions::set_in(list, conditions::new(name, conditions::truth(holds), "", "", now));
    }
    for name in ["Ready", "ContainersReady"] {
        conditions::set_in(list, conditions::new(name, conditions::truth(unready.is_empty()), reason, &message, now));
    }
    list.push(if scheduled.is_null() { conditions::new("PodScheduled", "True", "", "", now) } else { scheduled });
}

/// Pods that move together report the same but for their addresses, so they keep one copy of it.
pub(super) fn report(cx: &mut Context, pod: Pod, mut changed: Value) -> ApiResult<()> {
    for path in ["status.conditions", "status.containerStatuses"] {
        if changed.has(path) {
            changed.slot_at(path).share();
        }
    }
    if !changed.has("status.podIP") {
        changed.slot("status").share();
    }
    cx.update_status(&pod, &changed).map(drop)
}
