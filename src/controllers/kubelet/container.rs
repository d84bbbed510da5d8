//! Carrying out one container's transition: its status, its events and the explanation.

use super::plan::{self, Transition};
use crate::api::pod::is_sidecar;
use crate::api::{Duration, Pod, Time};
use crate::phrase::Phrase;
use crate::runtime::{Context, ImageBehaviour};
use crate::value::Value;
use crate::{map, say};

/// Changes one container's status.
pub(super) fn apply(cx: &mut Context, pod: Pod, spec: &Value, status: &mut Value, change: &Transition) {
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

fn start(cx: &mut Context, pod: Pod, spec: &Value, status: &mut Value, is_ready: bool) -> Phrase {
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
    if cx.environment.image(image) == ImageBehaviour::Unready {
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

pub(super) fn exit(status: &mut Value, code: i64, now: Time) {
    let (reason, started) =
        (if code == 0 { "Completed" } else { "Error" }, status.at("state.running.startedAt").clone());
    status.set(
        "state",
        map! {"terminated": map! {"exitCode": code, "reason": reason, "startedAt": started, "finishedAt": now}},
    );
    status.set("started", false);
    status.set("ready", false);
}
