//! Carrying out a pod's next move: the status, the events and the explanation.

use super::plan::{self, Move};
use super::{container, status};
use crate::api::pod::{self};
use crate::api::{Duration, Pod, Time, conditions};
use crate::apiserver::{ApiResult, DeleteOptions};
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

const STATUS_LISTS: [(&str, &str); 2] =
    [("spec.initContainers", "status.initContainerStatuses"), ("spec.containers", "status.containerStatuses")];

pub fn carry_out(cx: &mut Context, pod: Pod, next: Move) -> ApiResult<()> {
    let (name, node, now) = (pod.name(), pod.node(), cx.now());
    cx.actual(say!("Pod {name} is {state} on {node}", name, state = pod.summary(), node));
    cx.desired(match next {
        Move::Stop => say!("Stopped, since it has a `deletionTimestamp`"),
        _ => say!("{images} running", images = pod::images(pod.spec())),
    });
    let mut changed = pod.value().clone();
    match next {
        Move::Stop => return stop(cx, pod),
        Move::FailToMount(why) => {
            cx.warn(&pod, "FailedMount", &why);
            let outcome = say!("Pod {name} cannot start: {why}.", name, why);
            if cx.memory.notes.has("tried") {
                cx.remark(outcome)
            } else {
                cx.did(outcome)
            }
            cx.memory.notes.set("tried", now.0);
            return Ok(());
        }
        Move::Accept => {
            accept(pod, &mut changed, now);
            cx.reason(say!("The pod is bound to {node}, so its kubelet takes it on and pulls the image.", node));
            cx.did(say!("Began to create the containers of {name}.", name));
        }
        Move::Reassure => cx.did(say!("Pod {name} has been running all along, and is reported ready again.", name)),
        Move::Containers(changes) => {
            assign_address(pod, &mut changed);
            for (container, change) in changes {
                for (specs, statuses) in STATUS_LISTS {
                    let spec = pod.at(specs).find("name", container.str());
                    if let Some(status) =
                        changed.each_at(statuses).iter_mut().find(|status| *status.get("name") == container)
                    {
                        container::apply(cx, pod, spec, status, &change);
                    }
                }
            }
        }
    }
    status::summarise(&mut changed, now);
    status::report(cx, pod, changed)
}

fn accept(pod: Pod, changed: &mut Value, now: Time) {
    let reason = if pod.has("spec.initContainers") { "PodInitializing" } else { "ContainerCreating" };
    let waiting = |spec: &Value| {
        map! {
            "name": spec.get("name"),
            "image": spec.get("image"),
            "imageID": "",
            "ready": false,
            "started": false,
            "restartCount": 0,
            "state": map! {"waiting": map! {"reason": reason}},
            "lastState": map! {},
        }
    };
    for (specs, statuses) in STATUS_LISTS {
        changed.set(statuses, Value::list(pod.items_at(specs).iter().map(waiting)).nonzero());
    }
    changed.set("status.startTime", now);
}

fn assign_address(pod: Pod, changed: &mut Value) {
    if !pod.has("status.podIP") {
        let address = Value::from(format!("10.244.{}.{}", pod.born() / 250 % 256, pod.born() % 250 + 2));
        changed.set("status.podIPs", vec![map! {"ip": &address}]);
        changed.set("status.podIP", address);
    }
}

fn stop(cx: &mut Context, pod: Pod) -> ApiResult<()> {
    let (mut changed, now) = (pod.value().clone(), cx.now());
    let is_clean = pod.phase() == "Running" && pod.str_at("spec.restartPolicy") == "Always";
    for status in changed.each_at("status.containerStatuses").iter_mut().filter(|status| status.has("state.running")) {
        cx.event(&pod, "Killing", &format!("Stopping container {}", status.str_at("name")));
        container::exit(status, if is_clean { 0 } else { 143 }, now);
    }
    if !pod.is_finished() {
        changed.set("status.phase", if is_clean { "Succeeded" } else { "Failed" });
        conditions::set(&mut changed, conditions::new("Ready", "False", "PodCompleted", "", now));
    }
    let (name, sleep) = (pod.name(), plan::pre_stop_sleep(pod));
    if sleep > Duration::ZERO {
        cx.reason(say!("Its `preStop` hook sleeps for {sleep} first, as far as the grace period allows.", sleep));
    }
    cx.reason(say!("Once the containers have exited, the kubelet deletes the pod for good."));
    status::report(cx, pod, changed)?;
    cx.delete_with(&pod, DeleteOptions { grace_seconds: Some(0), ..DeleteOptions::default() })?;
    cx.did(say!("Pod {name} has stopped.", name));
    Ok(())
}
