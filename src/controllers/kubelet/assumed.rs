//! Containers whose behaviour is not simulated but taken as given: by `sim image`, or because the image is unknown.

use super::plan::{MOMENT, Surroundings};
use super::transitions::Transition;
use crate::api::container::{Action, Container, Hook, ProbeKind, RestartPolicy, Role};
use crate::api::{Duration, Time};
use crate::node::images::assumed::work_time;
use crate::node::{ExitReason, Instance};
use crate::runtime::{Environment, ImageBehaviour, Rules};
use crate::sh::Signal;

/// What `sim image` has a running container do. That an image cannot be pulled does not affect one.
pub fn behaviour(container: Container, environment: &Environment, rules: Rules) -> Option<ImageBehaviour> {
    match environment.image_override(container.image()) {
        set_to if !rules.runs_containers() => set_to.or(Some(ImageBehaviour::Ok)),
        set_to => set_to.filter(|behaviour| *behaviour != ImageBehaviour::Missing),
    }
}

pub fn is_assumed(container: Container, instance: &Instance, around: &Surroundings) -> bool {
    instance.is_assumed || behaviour(container, around.environment, around.rules).is_some()
}

/// How a container with this behaviour ends a moment after each start, if it does.
pub fn fatal_exit(behaviour: ImageBehaviour) -> Option<Transition> {
    match behaviour {
        ImageBehaviour::Crash => Some(Transition::End(1, ExitReason::Overridden)),
        ImageBehaviour::Oom => Some(Transition::End(Signal::Kill.status().into(), ExitReason::OutOfMemory)),
        _ => None,
    }
}

/// The next transition of a running container, as far as it is assumed. A script in an unknown image really runs, and
/// only its probes are assumed.
pub fn next(container: Container, instance: &Instance, around: &Surroundings) -> Option<(Transition, Time)> {
    let (status, is_assumed) = (container.status(), is_assumed(container, instance, around));
    if !is_assumed && instance.image.is_known() {
        return None;
    }
    let started = status.running_since()?;
    let behaviour = behaviour(container, around.environment, around.rules).unwrap_or(ImageBehaviour::Ok);
    let finish = Transition::End(0, ExitReason::Ended);
    match behaviour {
        _ if *instance.reference != *container.image() => Some((finish, around.now)),
        ImageBehaviour::Crash | ImageBehaviour::Oom => Some((fatal_exit(behaviour)?, started + MOMENT)),
        ImageBehaviour::Ok | ImageBehaviour::Unready if is_assumed && container.is_meant_to_finish() => {
            Some((finish, started + work_time(container)))
        }
        _ if can_be_ready(container, behaviour) && !status.is_ready() => {
            Some((Transition::PassProbes, started + probe_delay(container)))
        }
        _ => None,
    }
}

fn can_be_ready(container: Container, behaviour: ImageBehaviour) -> bool {
    container.role != Role::Init && behaviour != ImageBehaviour::Unready
}

pub fn is_ready_at_once(container: Container, behaviour: ImageBehaviour) -> bool {
    let keeps_crashing = fatal_exit(behaviour).is_some() && container.pod.restart_policy() != RestartPolicy::Never;
    can_be_ready(container, behaviour) && probe_delay(container) == Duration::ZERO && !keeps_crashing
}

/// How long after its start it passes its probes. With no probe, it is ready at once.
pub fn probe_delay(container: Container) -> Duration {
    let delay = |kind| {
        let probe = container.probe(kind)?;
        let repeats = Duration::from_seconds((probe.success_threshold() - 1) * probe.period().seconds());
        Some((probe.initial_delay() + repeats).max(MOMENT))
    };
    delay(ProbeKind::Readiness).max(delay(ProbeKind::Startup)).unwrap_or_default()
}

/// How long its `preStop` hook sleeps, with the `sleep` action or the `sleep` command.
pub fn pre_stop_sleep(container: Container) -> Duration {
    let sleep = match container.hook(Hook::PreStop).filter(|_| container.pod.phase() == "Running") {
        Some(Action::Sleep(duration)) => Some(duration),
        Some(Action::Exec(command)) => {
            let mut words = command.iter().flat_map(|part| part.split([' ', ';']));
            let seconds = words
                .find(|word| word.ends_with("sleep"))
                .and_then(|_| words.next()?.trim_end_matches('s').parse().ok());
            seconds.map(Duration::from_seconds)
        }
        _ => None,
    };
    sleep.unwrap_or_default().max(Duration::ZERO)
}
