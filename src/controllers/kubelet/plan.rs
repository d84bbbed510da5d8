//! What happens to a pod next, and when. It follows from the pod's status, so a kubelet needs almost no memory.

use super::needs;
use crate::api::pod::{is_image_name, is_sidecar};
use crate::api::{Duration, Kind, Pod, Time};
use crate::apiserver::Store;
use crate::runtime::{Environment, ImageBehaviour, Urgency};
use crate::value::{NULL, Value};

const START_TIME: Duration = Duration::from_seconds(2);
const STOP_TIME: Duration = Duration::from_seconds(1);
/// How long a container that is meant to finish runs.
const WORK_TIME: Duration = Duration::from_seconds(2);
const MOMENT: Duration = Duration::from_seconds(1);
const FIRST_BACKOFF: Duration = Duration::from_seconds(10);
const LONGEST_BACKOFF: Duration = Duration::from_seconds(300);
pub const MOUNT_RETRY: Duration = Duration::from_seconds(122);
/// The rank of moves that take no time.
pub const FIRST: i64 = 0;

pub struct Surroundings<'a> {
    pub store: &'a Store,
    pub environment: &'a Environment,
    /// `pulls`, the failed attempts at its images, and `tried`, the time of the last failure to pull or mount.
    pub notes: &'a Value,
    pub now: Time,
}

pub struct Plan {
    pub next: Move,
    pub due: Time,
    pub patience: Urgency,
}

pub enum Move {
    Accept,
    FailToMount(String),
    /// Each is the name of a container, and what happens to it.
    Containers(Vec<(Value, Transition)>),
    /// The pod was marked as not ready while its node was silent.
    Reassure,
    Stop,
}

#[derive(Clone, PartialEq)]
pub enum Transition {
    /// It cannot be created, for this reason and with this message.
    Block(&'static str, String),
    FailToPull,
    BackOffPull,
    Start {
        is_ready: bool,
    },
    PassProbe,
    Exit(i64),
    BackOffRestart(Duration),
}

impl Plan {
    /// Stopping pods go first, then starting ones, then finishing ones.
    pub fn rank(&self) -> i64 {
        match &self.next {
            Move::Accept | Move::Reassure => FIRST,
            Move::Stop => 1,
            Move::Containers(changes) if changes.iter().all(|(_, change)| matches!(change, Transition::Exit(_))) => 3,
            Move::Containers(_) | Move::FailToMount(_) => 2,
        }
    }
}

pub fn next(pod: Pod, around: &Surroundings) -> Option<Plan> {
    let plan = |next, due| Some(Plan { next, due, patience: Urgency::Soon });
    if pod.node().is_empty() || around.environment.silent_since(pod.node()).is_some() {
        return None;
    }
    around.store.find(Kind::Node, "", pod.node())?;
    if let Some(since) = pod.stopping_since() {
        let grace = Duration::from_seconds(pod.int_at("metadata.deletionGracePeriodSeconds"));
        return if grace > Duration::ZERO {
            plan(Move::Stop, since + (pre_stop_sleep(pod) + STOP_TIME).min(grace))
        } else {
            None
        };
    }
    if pod.is_finished() {
        return None;
    }
    let Some(accepted) = Time::of(pod.at("status.startTime")) else { return plan(Move::Accept, around.now) };
    if let Some(why) = (pod.phase() == "Pending").then(|| needs::unmountable_volume(around.store, pod)).flatten() {
        return match around.notes.get("tried").int() {
            Some(tried) => {
                Some(Plan { next: Move::FailToMount(why), due: Time(tried) + MOUNT_RETRY, patience: Urgency::Endless })
            }
            None => plan(Move::FailToMount(why), accepted + START_TIME),
        };
    }
    let (mut changes, mut first) = (Vec::new(), None);
    for container in current_containers(pod) {
        let Some((change, due, patience)) = container.next(pod, accepted, around) else { continue };
        let due = due.max(around.now);
        if first.is_none_or(|(earliest, _)| due < earliest) {
            (changes, first) = (Vec::new(), Some((due, patience)));
        }
        if first.is_some_and(|(earliest, _)| due == earliest) {
            changes.push((container.spec.get("name").clone(), change));
        }
    }
    let are_all_ready = |(ready, all): (usize, usize)| ready == all;
    match first {
        _ if !pod.is_ready() && are_all_ready(pod.ready_containers()) => plan(Move::Reassure, around.now),
        Some((due, patience)) => Some(Plan { next: Move::Containers(changes), due, patience }),
        None => None,
    }
}

/// How long the pod's `preStop` hooks sleep, with the `sleep` action or the `sleep` command.
pub fn pre_stop_sleep(pod: Pod) -> Duration {
    let of = |container: &Value| {
        let hook = container.at("lifecycle.preStop");
        let mut words = hook.items_at("exec.command").iter().flat_map(|part| part.str().split([' ', ';']));
        let slept =
            words.find(|word| word.ends_with("sleep")).and_then(|_| words.next()?.trim_end_matches('s').parse().ok());
        slept.unwrap_or(hook.int_at("sleep.seconds"))
    };
    let running = pod.items_at("spec.containers").iter().filter(|_| pod.phase() == "Running");
    Duration::from_seconds(running.map(of).max().unwrap_or(0).max(0))
}

pub struct Container<'a> {
    pub spec: &'a Value,
    pub status: &'a Value,
    /// An init container that must finish before the next may start.
    pub is_blocking: bool,
}

impl Container<'_> {
    fn has_done_its_part(&self) -> bool {
        if self.is_blocking {
            self.status.at("state.terminated.exitCode").int() == Some(0)
        } else {
            self.status.bool_at("started")
        }
    }
}

fn containers<'a>(
    pod: Pod<'a>,
    specs: &str,
    statuses: &str,
    is_init: bool,
) -> impl Iterator<Item = Container<'a>> + use<'a> {
    let statuses = pod.0.items_at(statuses);
    pod.0.items_at(specs).iter().enumerate().map(move |(index, spec)| Container {
        spec,
        status: statuses.get(index).unwrap_or(NULL),
        is_blocking: is_init && !is_sidecar(spec),
    })
}

/// The containers whose turn has come: init containers one at a time, then all the others.
fn current_containers(pod: Pod<'_>) -> Vec<Container<'_>> {
    let mut current = Vec::new();
    for container in containers(pod, "spec.initContainers", "status.initContainerStatuses", true) {
        let is_done = container.has_done_its_part();
        current.push(container);
        if !is_done {
            return current;
        }
    }
    current.extend(containers(pod, "spec.containers", "status.containerStatuses", false));
    current
}

/// How long after its start a container passes its probes. With no probe, it is ready at once.
pub fn probe_delay(container: &Value) -> Duration {
    let delay = |probe: &Value| {
        let repeats = (probe.int_at("successThreshold") - 1) * probe.int_at("periodSeconds");
        if probe.is_null() { 0 } else { (probe.int_at("initialDelaySeconds") + repeats).max(1) }
    };
    Duration::from_seconds(delay(container.get("readinessProbe")).max(delay(container.get("startupProbe"))))
}

impl Container<'_> {
    fn next(&self, pod: Pod, accepted: Time, around: &Surroundings) -> Option<(Transition, Time, Urgency)> {
        let soon = |change, due| Some((change, due, Urgency::Soon));
        let (state, image) = (self.status.get("state"), self.spec.str_at("image"));
        let (behaviour, policy) = (around.environment.image(image), pod.str_at("spec.restartPolicy"));
        let is_meant_to_finish = self.is_blocking || policy != "Always" && !is_sidecar(self.spec);
        let can_be_ready = !self.is_blocking && behaviour != ImageBehaviour::Unready;

        if let Some(started) = Time::of(state.at("running.startedAt")) {
            return match behaviour {
                _ if self.status.str_at("image") != image => soon(Transition::Exit(0), around.now),
                ImageBehaviour::Crash => soon(Transition::Exit(1), started + MOMENT),
                ImageBehaviour::Ok | ImageBehaviour::Unready if is_meant_to_finish => {
                    soon(Transition::Exit(0), started + if self.is_blocking { MOMENT } else { WORK_TIME })
                }
                _ if can_be_ready && !self.status.bool_at("ready") => {
                    soon(Transition::PassProbe, started + probe_delay(self.spec))
                }
                _ => None,
            };
        }
        let restarts = self.status.int_at("restartCount");
        let backoff = Duration::backoff(FIRST_BACKOFF, restarts - 1, LONGEST_BACKOFF);
        let mut due = accepted + START_TIME;
        if let Some(finished) = Time::of(state.at("terminated.finishedAt")) {
            let has_failed = state.int_at("terminated.exitCode") != 0;
            if is_meant_to_finish && (!has_failed || policy == "Never") {
                return None;
            }
            due = finished + MOMENT;
            if restarts > 0 && has_failed {
                return soon(Transition::BackOffRestart(backoff), due);
            }
        }

        let reason = state.str_at("waiting.reason");
        let block = |new_reason, message| {
            if reason == new_reason { None } else { soon(Transition::Block(new_reason, message), due) }
        };
        if !is_image_name(image) {
            let why = format!("couldn't parse image name \"{image}\": invalid reference format");
            return block("InvalidImageName", format!("Failed to apply default image tag \"{image}\": {why}"));
        }
        if behaviour == ImageBehaviour::Missing {
            let tried = Time(around.notes.int_at("tried"));
            return match reason {
                _ if self.spec.str_at("imagePullPolicy") == "Never" => block(
                    "ErrImageNeverPull",
                    format!("Container image \"{image}\" is not present with pull policy of Never"),
                ),
                "ErrImagePull" => soon(Transition::BackOffPull, tried + MOMENT),
                "ImagePullBackOff" => {
                    Some((Transition::FailToPull, tried + pull_backoff(around.notes), Urgency::Endless))
                }
                _ => soon(Transition::FailToPull, due),
            };
        }
        if let Some(why) = needs::unset_variable(around.store, pod, self.spec) {
            return block("CreateContainerConfigError", why);
        }
        let will_crash = behaviour == ImageBehaviour::Crash;
        let is_ready = can_be_ready && probe_delay(self.spec) == Duration::ZERO && (!will_crash || policy == "Never");
        if reason == "CrashLoopBackOff" && will_crash {
            let crashed = Time::of(self.status.at("lastState.terminated.finishedAt")).unwrap_or(accepted);
            let patience = if policy == "Always" { Urgency::Endless } else { Urgency::Later };
            return Some((Transition::Start { is_ready }, crashed + backoff, patience));
        }
        soon(Transition::Start { is_ready }, due)
    }
}

pub fn pull_backoff(notes: &Value) -> Duration {
    Duration::backoff(FIRST_BACKOFF, notes.int_at("pulls") - 1, LONGEST_BACKOFF)
}
