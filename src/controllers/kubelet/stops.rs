//! Stopping a container: its `preStop` hook, the signal, the grace period, and the kill.

use super::plan::Surroundings;
use super::status::{self, Draft};
use super::transitions::Transition;
use super::{assumed, exits};
use crate::api::container::{Container, Hook, RestartPolicy, Role};
use crate::api::{Duration, Pod, Time};
use crate::apiserver::{ApiResult, DeleteOptions};
use crate::node::{ContainerId, ExitReason, Instance, Purpose, Stage, StopCause, Stopping};
use crate::phrase::Phrase;
use crate::runtime::Context;
use crate::say;
use crate::sh::Signal;

/// However short the grace period, and however long the hook took, a container gets this long to act on its signal.
const LEAST_GRACE: Duration = Duration::from_seconds(2);
pub const DEADLINE_MESSAGE: &str = "Pod was active on the node longer than the specified deadline";

/// Whether a sidecar has nothing left to serve.
pub fn is_work_done(container: Container, around: &Surroundings) -> bool {
    let is_over = |other: Container| other.status().exit_code().is_some_and(|code| !other.restarts_after(code));
    let has_failed =
        |other: Container| other.role == Role::Init && is_over(other) && other.status().exit_code() != Some(0);
    let others = || container.pod.containers();
    container.role == Role::Sidecar
        && around.rules.runs_containers()
        && (others().filter(|other| other.role == Role::Main).all(is_over) || others().any(has_failed))
}

/// Why a running container should stop now, if it should.
pub fn cause(container: Container, instance: &Instance, around: &Surroundings) -> Option<StopCause> {
    let pod = container.pod;
    let cause = if pod.is_deleting() {
        StopCause::PodDeleted
    } else if around.is_overdue(pod) {
        StopCause::PodOverdue
    } else if is_work_done(container, around) {
        StopCause::WorkDone
    } else {
        let is_changed = *instance.reference != *container.image() && !assumed::is_assumed(container, instance, around);
        return is_changed.then_some(StopCause::ImageChanged);
    };
    // Sidecars stop last, in the reverse of their order. An assumed container goes with its deleted pod.
    let still_runs = |later: Container| {
        around
            .current(later)
            .is_some_and(|it| it.is_alive() && !(pod.is_deleting() && assumed::is_assumed(later, it, around)))
    };
    let must_wait = container.role == Role::Sidecar && pod.containers().skip(container.index + 1).any(still_runs);
    (!must_wait).then_some(cause)
}

/// Whether the stop of a deleted pod has more to show than that the container went when it was asked to.
pub fn takes_steps(container: Container, instance: &Instance, around: &Surroundings) -> bool {
    let is_simple = instance.stops_at_once() && container.hook(Hook::PreStop).is_none();
    instance.is_alive() && !is_simple && !assumed::is_assumed(container, instance, around)
}

pub fn next(container: Container, instance: &Instance, stopping: Stopping, now: Time) -> (Transition, Time) {
    // A deletion, or a second one, can shorten the grace period.
    let of_pod = container.pod.stopping_since().map(|since| since + container.pod.deletion_grace() + LEAST_GRACE);
    let deadline = of_pod.map_or(stopping.deadline, |of_pod| of_pod.min(stopping.deadline));
    match instance.task(Purpose::Hook(Hook::PreStop)) {
        _ if stopping.is_signalled => (Transition::Kill, deadline),
        Some(hook) if hook.exit.is_none() => (Transition::Signal, deadline),
        _ => (Transition::Signal, now),
    }
}

pub fn announce_deadline(cx: &mut Context, pod: Pod) {
    cx.event(&pod, "DeadlineExceeded", DEADLINE_MESSAGE);
}

fn killing_message(container: Container, cause: StopCause) -> String {
    let name = container.name();
    match cause {
        StopCause::PodDeleted | StopCause::PodOverdue | StopCause::WorkDone => format!("Stopping container {name}"),
        StopCause::ImageChanged => format!("Container {name} definition changed, will be restarted"),
        StopCause::FailedPostStart => "FailedPostStartHook".into(),
        StopCause::FailedProbe(kind) => {
            let then = if container.restarts_after(1) { ", will be restarted" } else { "" };
            format!("Container {name} failed {} probe{then}", kind.name().to_ascii_lowercase())
        }
    }
}

pub fn begin(cx: &mut Context, container: Container, cause: StopCause) {
    let (pod, id, now) = (container.pod, ContainerId::from(container), cx.now());
    let (since, grace) = match (cause, pod.stopping_since()) {
        (_, Some(since)) => (since, pod.deletion_grace()),
        (StopCause::FailedProbe(kind), _) => {
            (now, container.probe(kind).and_then(|probe| probe.grace_period()).unwrap_or(pod.grace_period()))
        }
        _ => (now, pod.grace_period()),
    };
    match cause {
        StopCause::PodOverdue => {
            announce_deadline(cx, pod);
            cx.reason(say!("The pod's `activeDeadlineSeconds` have passed."));
        }
        StopCause::WorkDone => cx.reason(say!("The containers that this sidecar serves have ended.")),
        StopCause::ImageChanged => cx.reason(say!("Its image has changed, so it is replaced within the same pod.")),
        _ => {}
    }
    cx.event_of(container, "Killing", &killing_message(container, cause));
    let Some(instance) = cx.nodes.instance_mut(id) else { return };
    instance.stage = Stage::Stopping(Stopping { cause, grace, deadline: since + grace, is_signalled: false });
    if instance.is_assumed || !cx.runtime().start_hook(id, Hook::PreStop) {
        return signal(cx, container);
    }
    cx.reason(say!("The signal waits for the hook, but the grace period of {grace} is already running.", grace));
    cx.did(say!(
        "Ran the `preStop` hook of container {container} of {name}.",
        container = container.name(),
        name = pod.name()
    ));
}

pub fn signal(cx: &mut Context, container: Container) {
    let (id, now) = (ContainerId::from(container), cx.now());
    let Some(instance) = cx.nodes.instance_mut(id) else { return };
    let Stage::Stopping(stopping) = &mut instance.stage else { return };
    stopping.is_signalled = true;
    stopping.deadline = stopping.deadline.max(now + LEAST_GRACE);
    let (left, signal) = (stopping.deadline - now, instance.image.stop_signal);
    let is_trapped = instance.main().process().is_some_and(|process| process.traps(signal));
    match instance.task(Purpose::Hook(Hook::PreStop)).map(|hook| hook.exit) {
        Some(None) => cx.reason(say!("Its `preStop` hook has used up the grace period.")),
        Some(Some((code, _))) if code != 0 => {
            cx.warn_of(container, "FailedPreStopHook", "PreStopHook failed");
            cx.reason(say!("Its `preStop` hook exited with code {code}.", code = i64::from(code)));
        }
        _ => {}
    }
    cx.runtime().signal(id, signal);
    let signal = format!("SIG{}", signal.name());
    match cx.nodes.instance(id).is_some_and(Instance::is_alive) {
        true if is_trapped => cx.reason(say!("It handles {signal}, and has {left} to finish.", signal, left)),
        true => {
            cx.reason(say!("Process 1 ignores a signal that it does not handle, so it will be killed in {left}.", left))
        }
        false => {}
    }
    cx.did(say!(
        "Sent {signal} to container {container} of {name}.",
        signal,
        container = container.name(),
        name = container.pod.name()
    ));
}

pub fn kill(cx: &mut Context, container: Container) {
    let id = ContainerId::from(container);
    if let Some(Stage::Stopping(Stopping { grace, .. })) = cx.nodes.instance(id).map(|instance| instance.stage) {
        cx.reason(say!("Its grace period of {grace} is over.", grace));
    }
    cx.runtime().end(id, Signal::Kill.status().into(), ExitReason::Ended);
    cx.did(say!(
        "Killed container {container} of {name} with SIGKILL.",
        container = container.name(),
        name = container.pod.name()
    ));
}

/// The last move of a deleted pod.
pub fn finish(cx: &mut Context, pod: Pod, mut draft: Draft) -> ApiResult<()> {
    let mut thoughts: Vec<Phrase> = Vec::new();
    for container in pod.containers() {
        let Some(instance) = cx.nodes.instance(container.into()).filter(|it| it.stage != Stage::Reported) else {
            continue;
        };
        if instance.is_alive() {
            let is_assumed = instance.is_assumed || assumed::behaviour(container, cx.environment, cx.rules).is_some();
            let is_clean = pod.phase() == "Running" && pod.restart_policy() == RestartPolicy::Always;
            let sleep = assumed::pre_stop_sleep(container);
            if sleep > Duration::ZERO {
                thoughts.push(say!(
                    "Its `preStop` hook sleeps for {sleep} first, as far as the grace period allows.",
                    sleep
                ));
            }
            cx.event_of(container, "Killing", &killing_message(container, StopCause::PodDeleted));
            match is_assumed {
                true => cx.runtime().end(
                    container.into(),
                    if is_clean { 0 } else { Signal::Term.status().into() },
                    ExitReason::Ended,
                ),
                false => cx.runtime().signal(container.into(), Signal::Term),
            }
        }
        exits::record(cx, container, &mut draft);
    }
    draft.conclude(cx.now());
    thoughts.into_iter().for_each(|thought| cx.reason(thought));
    cx.reason(say!("Once the containers have exited, the kubelet deletes the pod for good."));
    status::report(cx, draft)?;
    cx.delete_with(&pod, DeleteOptions { grace_seconds: Some(0), ..DeleteOptions::default() })?;
    cx.did(say!("Pod {name} has stopped.", name = pod.name()));
    Ok(())
}
