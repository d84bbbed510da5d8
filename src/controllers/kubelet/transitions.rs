//! What happens to one container next, and when.

use super::plan::{MOMENT, Planner, START_TIME, Surroundings, whole_second};
use super::{assumed, needs, probes, stops};
use crate::api::container::{Container, Hook, ProbeKind, RestartPolicy};
use crate::api::{Duration, Time};
use crate::node::images::Listing;
use crate::node::{ExitReason, Instance, Purpose, Stage, StopCause};
use crate::runtime::{ImageBehaviour, Urgency};
use crate::value::Value;

const FIRST_BACKOFF: Duration = Duration::from_seconds(10);
const LONGEST_BACKOFF: Duration = Duration::from_seconds(300);

#[derive(Clone, PartialEq)]
pub enum Transition {
    /// It cannot be created, for this reason and with this message.
    Block(&'static str, String),
    FailToPull,
    BackOffPull,
    Start,
    FinishPostStart,
    /// A routine one cannot change the verdict.
    Probe {
        kind: ProbeKind,
        is_routine: bool,
    },
    /// An assumed container has passed its probes.
    PassProbes,
    BeginStop(StopCause),
    /// Its `preStop` hook has ended, or has had its time.
    Signal,
    Kill,
    /// The kubelet sees that it has ended.
    Exit,
    /// An assumed container ends with this code.
    End(i64, ExitReason),
    BackOffRestart(Duration),
}

impl Transition {
    pub fn is_routine(&self) -> bool {
        matches!(self, Transition::Probe { is_routine: true, .. })
    }

    pub fn is_part_of_a_stop(&self) -> bool {
        matches!(self, Transition::BeginStop(_) | Transition::Signal | Transition::Kill)
    }

    pub fn is_exit(&self) -> bool {
        matches!(self, Transition::Exit | Transition::End(..))
    }
}

pub fn plan_running(planner: &mut Planner, container: Container, instance: &Instance, around: &Surroundings) {
    let mut soon = |change, due| planner.change(container, change, due, Urgency::Soon);
    if let Some(exit) = &instance.exit {
        return soon(Transition::Exit, whole_second(exit.time).max(instance.started + MOMENT));
    }
    if let Stage::Stopping(stopping) = instance.stage {
        let (change, due) = stops::next(container, instance, stopping, around.now);
        soon(change, due);
    } else if let Some(cause) = stops::cause(container, instance, around) {
        return soon(Transition::BeginStop(cause), around.now);
    } else if instance.stage == Stage::Starting {
        if let Some((_, ended)) = instance.task(Purpose::Hook(Hook::PostStart)).and_then(|hook| hook.exit) {
            soon(Transition::FinishPostStart, ended);
        }
        return;
    } else if let Some((change, due)) = assumed::next(container, instance, around) {
        return soon(change, due);
    }
    if !assumed::is_assumed(container, instance, around) {
        probes::plan(planner, container, instance, around);
    }
}

/// For a container that has not started yet, or has ended.
pub fn plan_start(planner: &mut Planner, container: Container, accepted: Time, around: &Surroundings) {
    if let Some((change, due, urgency)) = next_start(container, accepted, around) {
        planner.change(container, change, due, urgency);
    }
}

fn next_start(container: Container, accepted: Time, around: &Surroundings) -> Option<(Transition, Time, Urgency)> {
    let soon = |change, due| Some((change, due, Urgency::Soon));
    let (status, image) = (container.status(), container.image());
    let (ended, backoff) = (Time::of(status.last_ending().get("finishedAt")), restart_backoff(container, around));
    let mut due = accepted + START_TIME;
    if let Some(code) = status.exit_code() {
        if !container.restarts_after(code) {
            return None;
        }
        due = ended.unwrap_or(accepted) + MOMENT;
        if let Some(backoff) = backoff {
            return soon(Transition::BackOffRestart(backoff), due);
        }
    }
    let reason = status.waiting_reason();
    let block = |new_reason, message| {
        if reason == new_reason { None } else { soon(Transition::Block(new_reason, message), due) }
    };
    let listing = container.listing();
    if !listing.is_well_formed {
        let why = format!("couldn't parse image name \"{image}\": invalid reference format");
        return block("InvalidImageName", format!("Failed to apply default image tag \"{image}\": {why}"));
    }
    if lacks_image(container, listing, around) {
        let tried = Time(around.notes.int_at("tried"));
        return match reason {
            _ if container.pull_policy() == "Never" => block(
                "ErrImageNeverPull",
                format!("Container image \"{image}\" is not present with pull policy of Never"),
            ),
            "ErrImagePull" => soon(Transition::BackOffPull, tried + MOMENT),
            "ImagePullBackOff" => Some((Transition::FailToPull, tried + pull_backoff(around.notes), Urgency::Endless)),
            _ => soon(Transition::FailToPull, due),
        };
    }
    let refusal = needs::unset_variable(around.store, container.pod, container.spec());
    if let Some(why) = refusal.or_else(|| needs::forbidden_root(container, around)) {
        return block(needs::CONFIG_ERROR, why);
    }
    match backoff.filter(|_| reason == "CrashLoopBackOff" && !is_cured(container, around)) {
        Some(backoff) => {
            let may_go_on_for_ever = container.pod.restart_policy() == RestartPolicy::Always;
            let urgency = if may_go_on_for_ever { Urgency::Endless } else { Urgency::Later };
            Some((Transition::Start, ended.unwrap_or(accepted) + backoff, urgency))
        }
        None => soon(Transition::Start, due),
    }
}

/// Whether the node neither has the image, as far as the pull policy lets that count, nor can get it.
fn lacks_image(container: Container, listing: Listing, around: &Surroundings) -> bool {
    let (image, policy) = (container.image(), container.pull_policy());
    let set_to = around.environment.image_override(image);
    if !around.rules.runs_containers() {
        return set_to == Some(ImageBehaviour::Missing);
    }
    let is_missing = set_to.map_or(listing.is_missing, |it| it == ImageBehaviour::Missing);
    // An image that we do not know and that is never pulled has been put on the node by hand, we assume.
    let cannot_pull = is_missing || policy == "Never" && set_to.is_none() && listing.image.is_known();
    cannot_pull && (policy == "Always" || !around.nodes.has_pulled(container.pod.node(), image))
}

/// The first restart is at once. After that the wait doubles each time.
fn restart_backoff(container: Container, around: &Surroundings) -> Option<Duration> {
    let status = container.status();
    let earlier_crashes = match around.rules.runs_containers() {
        true => around.nodes.slot(container.into())?.crashes - 1,
        false if status.last_ending().int_at("exitCode") != 0 => status.restarts(),
        false => 0,
    };
    (earlier_crashes > 0).then(|| Duration::backoff(FIRST_BACKOFF, earlier_crashes - 1, LONGEST_BACKOFF))
}

/// A new image, or a `sim image` that has been taken back, ends the wait.
fn is_cured(container: Container, around: &Surroundings) -> bool {
    let Some(last) = around.nodes.instance(container.into()) else { return false };
    let is_doomed = assumed::fatal_exit(around.environment.image(container.image())).is_some();
    !is_doomed && (last.is_assumed || *last.reference != *container.image())
}

pub fn pull_backoff(notes: &Value) -> Duration {
    Duration::backoff(FIRST_BACKOFF, notes.int_at("pulls") - 1, LONGEST_BACKOFF)
}
