//! Carrying out a pod's next move: the status, the events and the explanation.

use super::plan::{self, Move, Transition};
use crate::api::pod::{self, is_sidecar};
use crate::api::{Duration, Object, Pod, Time, conditions};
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
                        apply(cx, pod, spec, status, &change);
                    }
                }
            }
        }
    }
    summarise(&mut changed, now);
    report(cx, pod, changed)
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

/// Changes one container's status.
fn apply(cx: &mut Context, pod: Pod, spec: &Value, status: &mut Value, change: &Transition) {
    let (name, container, image, now) = (pod.name(), spec.str_at("name"), spec.str_at("image"), cx.now());
    if status.has("state.terminated") {
        status.set("lastState", status.get("state").clone());
    }
    let is_repeat = cx.memory.notes.int_at("pulls") > 1 || status.int_at("restartCount") > 1;
    let mut wait = |reason: &str, message: &str| {
        status.set("state", map! {"waiting": map! {"reason": reason, "message": message}})
    };
    let outcome = match change {
        Transition::Block(reason, message) => {
            wait(reason, message);
            cx.warn(&pod, "Failed", &format!("Error: {message}"));
            say!("Pod {name} cannot start: {why}.", name, why = message)
        }
        Transition::FailToPull => {
            let why = format!("failed to pull and unpack image \"{image}\": not found");
            wait("ErrImagePull", &why);
            let pulls = cx.memory.notes.int_at("pulls") + i64::from(cx.memory.notes.int_at("tried") != now.0);
            cx.memory.notes = map! {"pulls": pulls, "tried": now.0};
            cx.event(&pod, "Pulling", &format!("Pulling image \"{image}\""));
            cx.warn(&pod, "Failed", &format!("Failed to pull image \"{image}\": {why}"));
            cx.warn(&pod, "Failed", "Error: ErrImagePull");
            say!("Could not pull {image} for {name}: there is no such image.", image, name)
        }
        Transition::BackOffPull => {
            let message = format!("Back-off pulling image \"{image}\"");
            wait("ImagePullBackOff", &message);
            cx.event(&pod, "BackOff", &message);
            cx.warn(&pod, "Failed", "Error: ImagePullBackOff");
            cx.reason(say!("The wait doubles after each failure, from 10 seconds up to 5 minutes."));
            say!("Will try to pull {image} again in {delay}.", image, delay = plan::pull_backoff(&cx.memory.notes))
        }
        Transition::BackOffRestart(delay) => {
            let whose = format!("{name}_{}({})", pod.namespace(), pod.uid());
            wait("CrashLoopBackOff", &format!("back-off {delay} restarting failed container={container} pod={whose}"));
            cx.warn(&pod, "BackOff", &format!("Back-off restarting failed container {container} in pod {whose}"));
            cx.reason(say!("The wait doubles after each failure, from 10 seconds up to 5 minutes."));
            say!("Container {container} of {name} keeps crashing. Will restart it in {delay}.", container, name, delay)
        }
        Transition::Start { is_ready } => start(cx, pod, spec, status, *is_ready),
        Transition::PassProbe => {
            status.set("ready", true);
            say!("Container {container} of {name} passed its readiness probe.", container, name)
        }
        Transition::Exit(code) => {
            exit(status, *code, now);
            status.set("ready", *code == 0 && !pod.at("spec.initContainers").find("name", container).is_null());
            say!("Container {container} of {name} exited with code {code}.", container, name, code)
        }
    };
    let is_failing = !matches!(change, Transition::Start { is_ready: true } | Transition::PassProbe);
    let is_pulling_again = *change == Transition::FailToPull && cx.memory.notes.int_at("pulls") > 1;
    if is_failing && is_repeat || is_pulling_again { cx.remark(outcome) } else { cx.did(outcome) }
}

fn start(cx: &mut Context, pod: Pod, spec: &Value, status: &mut Value, is_ready: bool) -> crate::phrase::Phrase {
    let (name, container, image) = (pod.name(), spec.str_at("name"), spec.str_at("image"));
    let is_restart = status.has("lastState.terminated");
    status.set("restartCount", status.int_at("restartCount") + i64::from(is_restart));
    status.set("state", map! {"running": map! {"startedAt": cx.now()}});
    status.set("image", spec.get("image"));
    status.set("started", true);
    status.set("ready", is_ready);
    cx.memory.notes = Value::Null;
    if is_restart {
        cx.event(&pod, "Pulled", &format!("Container image \"{image}\" already present on machine"));
    } else {
        cx.event(&pod, "Pulling", &format!("Pulling image \"{image}\""));
        cx.event(&pod, "Pulled", &format!("Successfully pulled image \"{image}\" in 1s (1s including waiting)"));
    }
    cx.event(&pod, "Created", &format!("Created container: {container}"));
    cx.event(&pod, "Started", &format!("Started container {container}"));
    let delay = plan::probe_delay(spec);
    if cx.environment.image(image) == crate::runtime::ImageBehaviour::Unready {
        cx.warn(&pod, "Unhealthy", "Readiness probe failed");
        cx.reason(say!("{image} is set to run but never turn ready.", image));
    } else if delay > Duration::ZERO {
        cx.reason(say!("It has a probe, which will first pass in {delay}.", delay));
    } else if is_ready {
        cx.reason(say!("It has no readiness probe, so running counts as ready."));
    }
    match (is_ready, is_restart) {
        (true, _) if pod.items_at("spec.containers").len() == 1 && !is_sidecar(spec) => {
            say!("Pod {name} is running and ready.", name)
        }
        (_, true) => say!("Restarted container {container} of {name}.", container, name),
        (true, _) => say!("Started container {container} of {name}.", container, name),
        (false, _) => say!("Started container {container} of {name}. It is not ready yet.", container, name),
    }
}

fn exit(status: &mut Value, code: i64, now: Time) {
    let (reason, started) =
        (if code == 0 { "Completed" } else { "Error" }, status.at("state.running.startedAt").clone());
    status.set(
        "state",
        map! {"terminated": map! {"exitCode": code, "reason": reason, "startedAt": started, "finishedAt": now}},
    );
    status.set("started", false);
    status.set("ready", false);
}

/// Derives the pod's phase and conditions from its containers.
fn summarise(pod: &mut Value, now: Time) {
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
    let unready = crate::value::text::join(unready, " ");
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
fn report(cx: &mut Context, pod: Pod, mut changed: Value) -> ApiResult<()> {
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

fn stop(cx: &mut Context, pod: Pod) -> ApiResult<()> {
    let (mut changed, now) = (pod.value().clone(), cx.now());
    let is_clean = pod.phase() == "Running" && pod.str_at("spec.restartPolicy") == "Always";
    for status in changed.each_at("status.containerStatuses").iter_mut().filter(|status| status.has("state.running")) {
        cx.event(&pod, "Killing", &format!("Stopping container {}", status.str_at("name")));
        exit(status, if is_clean { 0 } else { 143 }, now);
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
    report(cx, pod, changed)?;
    cx.delete_with(&pod, DeleteOptions { grace_seconds: Some(0), ..DeleteOptions::default() })?;
    cx.did(say!("Pod {name} has stopped.", name));
    Ok(())
}

/// The status that a healthy kubelet reports for its node.
pub fn node_status(now: Time) -> Value {
    let room = map! {"cpu": "4", "memory": "8Gi", "pods": "110"};
    let ready = conditions::new("Ready", "True", "KubeletReady", "kubelet is posting ready status", now);
    let info = map! {"kubeletVersion": crate::api::VERSION, "operatingSystem": "linux", "architecture": "amd64"};
    map! {"capacity": &room, "allocatable": room, "conditions": vec![ready], "nodeInfo": info}
}

pub fn report_node(cx: &mut Context, node: &Object) -> ApiResult<()> {
    let name = node.name();
    if cx.environment.silent_since(name).is_some() {
        cx.remark(say!("Node {name} is down, so its kubelet says nothing.", name));
        return Ok(());
    }
    cx.actual(say!("Node {name} is not marked Ready", name));
    cx.desired(say!("Its true status reported"));
    let mut status = node_status(cx.now());
    for room in ["capacity", "allocatable"] {
        status.set(
            room,
            crate::value::patch::merge(status.get(room), &node.get("status").entry(room).cloned().unwrap_or(map! {})),
        );
    }
    cx.update_status(node, &node.with("status", status))?;
    cx.did(say!("Node {name} reported that it is Ready.", name));
    Ok(())
}
