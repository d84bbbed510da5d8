//! A container's exit: reporting it, and waiting before the next start.

use super::starts::tell;
use super::status::Draft;
use crate::api::Duration;
use crate::api::container::{Container, RestartPolicy, Role};
use crate::node::{Exit, ExitReason, Instance, Stage, StopCause};
use crate::phrase::Phrase;
use crate::runtime::Context;
use crate::say;

/// A container that has run for this long starts with a clean record.
const BACKOFF_RESET: Duration = Duration::from_seconds(600);

/// Puts the exit into the status, and counts it toward the back-off.
pub fn record(cx: &mut Context, container: Container, draft: &mut Draft) {
    let Some(slot) = cx.nodes.slot_mut(container.into()) else { return };
    let Some((instance, exit)) = slot.instance.as_mut().and_then(|it| it.exit.clone().map(|exit| (it, exit))) else {
        return;
    };
    draft.terminate(container, instance.started, &exit);
    if cx.rules.runs_containers() && container.role == Role::Main && !container.restarts_after(exit.code) {
        match is_replaced(container, instance) {
            true => draft.wait(container, "ContainerCreating", ""),
            false => draft.forget_earlier_lives(container),
        }
    }
    slot.crashes = match instance.stage {
        _ if *instance.reference != *container.image() => 0,
        _ if exit.time - instance.started >= BACKOFF_RESET => 1,
        _ => slot.crashes + 1,
    };
    instance.stage = Stage::Reported;
}

/// A container that was stopped for a new image is started again, whatever the restart policy.
fn is_replaced(container: Container, instance: &Instance) -> bool {
    *instance.reference != *container.image() && !container.pod.is_deleting()
}

pub fn report(cx: &mut Context, container: Container, draft: &mut Draft) {
    let Some((instance, exit)) = cx.nodes.instance(container.into()).and_then(|it| Some((it, it.exit.as_deref()?)))
    else {
        return;
    };
    let (name, code, reason) = (container.pod.name(), exit.code, exit.reason);
    let thoughts = [cause(container, instance, exit), consequence(container, instance, exit)];
    thoughts.into_iter().flatten().for_each(|thought| cx.reason(thought));
    record(cx, container, draft);
    let outcome = match reason {
        ExitReason::StartError => {
            say!("Container {container} of {name} could not start.", container = container.name(), name)
        }
        ExitReason::OutOfMemory => {
            say!(
                "Container {container} of {name} ran out of memory, and was killed.",
                container = container.name(),
                name
            )
        }
        _ => say!("Container {container} of {name} exited with code {code}.", container = container.name(), name, code),
    };
    tell(cx, container, outcome);
}

fn cause(container: Container, instance: &Instance, exit: &Exit) -> Option<Phrase> {
    let command = || instance.command_line(container);
    match exit.reason {
        ExitReason::StartError => {
            Some(say!("The image cannot run {command}. The first word must name a program.", command = command()))
        }
        _ if instance.is_assumed || matches!(instance.stage, Stage::Stopping(_)) => None,
        ExitReason::OutOfMemory => {
            Some(say!("Here a process may hold 4 MiB in its variables and pipes, whatever its limits."))
        }
        ExitReason::Overridden => None,
        ExitReason::Ended if exit.code == 0 && !command().contains(' ') && command().ends_with("sh") => Some(say!(
            "Its command is a shell with no input, which ends at once. A container lasts only as long as its command."
        )),
        ExitReason::Ended => Some(match instance.log.last_line(Default::default()) {
            Some(line) => say!(
                "Its command ended after {time}. The last line of its log is {line}",
                time = exit.time - instance.started,
                line
            ),
            None => say!("Its command ended after {time}.", time = exit.time - instance.started),
        }),
    }
}

fn consequence(container: Container, instance: &Instance, exit: &Exit) -> Option<Phrase> {
    if let Stage::Stopping(stopping) = instance.stage
        && matches!(stopping.cause, StopCause::PodDeleted | StopCause::PodOverdue | StopCause::WorkDone)
    {
        return None;
    }
    if is_replaced(container, instance) && container.role == Role::Main {
        return Some(say!("Its image has changed, so it is started again, whatever the restart policy."));
    }
    match (container.restarts_after(exit.code), container.role, container.pod.restart_policy()) {
        (true, Role::Sidecar, _) => Some(say!("A sidecar is always started again.")),
        (true, Role::Init, _) => Some(say!("An init container is tried again until it succeeds.")),
        (true, Role::Main, RestartPolicy::Always) => {
            Some(say!("With `restartPolicy: Always` it is started again, even after code 0."))
        }
        (true, Role::Main, _) => {
            Some(say!("With `restartPolicy: OnFailure` it is started again until it exits with 0."))
        }
        (false, ..) if exit.code != 0 => Some(say!("With `restartPolicy: Never` it is not started again.")),
        (false, ..) => None,
    }
}

pub fn back_off(cx: &mut Context, container: Container, draft: &mut Draft, delay: Duration) {
    let (pod, name) = (container.pod, container.name());
    let whose = format!("{}_{}({})", pod.name(), pod.namespace(), pod.uid());
    draft.wait(
        container,
        "CrashLoopBackOff",
        &format!("back-off {delay} restarting failed container={name} pod={whose}"),
    );
    cx.warn_of(container, "BackOff", &format!("Back-off restarting failed container {name} in pod {whose}"));
    cx.reason(say!("The wait doubles after each failure, from 10 seconds up to 5 minutes."));
    let outcome = say!(
        "Container {container} of {name} has stopped again. Will restart it in {delay}.",
        container = name,
        name = pod.name(),
        delay
    );
    tell(cx, container, outcome);
}
