//! What happens to a pod next, and when.

use super::admission::{self, Rejection};
use super::standing::closed_gates;
use super::transitions::{self, Transition};
use super::{assumed, needs, stops};
use crate::api::conditions::Condition;
use crate::api::container::{Container, Role};
use crate::api::{Duration, Kind, Pod, Time};
use crate::apiserver::Store;
use crate::node::{Instance, Nodes, Purpose, Sandbox, Stage, Task};
use crate::runtime::{BACKGROUND_RANK, Environment, Rules, Urgency};
use crate::value::Value;

/// From a pod's arrival to the start of its first container.
pub const START_TIME: Duration = Duration::from_seconds(2);
/// How long the kubelet takes to notice that a container has ended, and to act on that.
pub const MOMENT: Duration = Duration::from_seconds(1);
const MOUNT_RETRY: Duration = Duration::from_seconds(122);
/// A script that ends this soon after its start is part of that start. Play goes on to one that ends within the second.
const BRIEF_SCRIPT: Duration = Duration::from_seconds(5);
const WATCHABLE_SCRIPT: Duration = Duration::from_seconds(600);
/// The rank of moves that take no time.
pub const FIRST: i64 = 0;

pub struct Surroundings<'a> {
    pub store: &'a Store,
    pub environment: &'a Environment,
    pub nodes: &'a Nodes,
    pub rules: Rules,
    /// `pulls`, the failed attempts at its images, and `tried`, the time of the last failure to pull or mount.
    pub notes: &'a Value,
    pub now: Time,
}

pub struct Plan {
    pub next: Move,
    pub due: Time,
    /// That of the most urgent move in sight, which may come after this one.
    pub urgency: Urgency,
}

pub enum Move {
    /// Its processes go on, which the kubelet has no part in.
    Run,
    Accept,
    Reject(Rejection),
    FailToMount(String),
    RefreshVolumes,
    /// Each is the index of a container, and what happens to it.
    Containers(Vec<(usize, Transition)>),
    /// The pod was marked as not ready while its node was silent.
    Reassure,
    /// One of its readiness gates has opened or closed.
    FollowGates,
    /// Its `activeDeadlineSeconds` have passed, and no container is running.
    Expire,
    Stop,
}

/// Keeps the earliest of the moves that it is offered.
pub struct Planner {
    now: Time,
    best: Option<Plan>,
}

impl Move {
    /// Stopping pods go first, then starting ones, then finishing ones.
    pub fn rank(&self) -> i64 {
        let all = |changes: &[(usize, Transition)], is: fn(&Transition) -> bool| changes.iter().all(|(_, it)| is(it));
        match self {
            Move::Run => BACKGROUND_RANK,
            Move::Containers(changes) if all(changes, Transition::is_routine) => BACKGROUND_RANK,
            Move::Accept | Move::Reject(_) | Move::Reassure | Move::FollowGates | Move::RefreshVolumes => FIRST,
            Move::Stop | Move::Expire => 1,
            Move::Containers(changes) if all(changes, Transition::is_part_of_a_stop) => 1,
            Move::Containers(changes) if all(changes, Transition::is_exit) => 3,
            Move::Containers(_) | Move::FailToMount(_) => 2,
        }
    }
}

impl Planner {
    /// Of moves that are due together, the one that was offered first goes first. Containers change together.
    pub fn offer(&mut self, next: Move, due: Time, urgency: Urgency) {
        let due = due.max(self.now);
        let Some(best) = &mut self.best else { return self.best = Some(Plan { next, due, urgency }) };
        if urgency < best.urgency {
            best.urgency = urgency;
        }
        match (&mut best.next, next) {
            (Move::Containers(changes), Move::Containers(more)) if due == best.due => changes.extend(more),
            (_, next) if due < best.due => *best = Plan { next, due, urgency: best.urgency },
            _ => {}
        }
    }

    pub fn change(&mut self, container: Container, change: Transition, due: Time, urgency: Urgency) {
        self.offer(Move::Containers(vec![(container.index, change)]), due, urgency);
    }
}

impl Surroundings<'_> {
    /// The container's present life, unless the pod's status has its end already.
    pub fn current(&self, container: Container) -> Option<&Instance> {
        self.nodes.instance(container.into()).filter(|instance| instance.stage != Stage::Reported)
    }

    /// When the pod's `activeDeadlineSeconds` end.
    pub fn deadline(&self, pod: Pod) -> Option<Time> {
        let deadline = pod.active_deadline().filter(|_| self.rules.runs_containers())?;
        Some(pod.accepted_at()? + deadline)
    }

    pub fn is_overdue(&self, pod: Pod) -> bool {
        self.deadline(pod).is_some_and(|deadline| deadline <= self.now)
    }
}

pub fn next(pod: Pod, around: &Surroundings) -> Option<Plan> {
    if pod.node().is_empty() || around.environment.silent_since(pod.node()).is_some() {
        return None;
    }
    let node = around.store.birth_of(Kind::Node, "", pod.node())?;
    let mut planner = Planner { now: around.now, best: None };
    match (pod.stopping_since(), pod.accepted_at()) {
        (Some(since), _) if pod.deletion_grace() > Duration::ZERO => plan_deletion(&mut planner, pod, since, around),
        (Some(_), _) => {}
        _ if pod.is_finished() => {}
        (None, Some(accepted)) => plan_life(&mut planner, pod, accepted, around),
        (None, None) => match admission::rejection(around, pod, around.store.born_at(node)?) {
            Some(rejection) => {
                planner.offer(Move::Reject(rejection), pod.created() + MOMENT, admission::urgency(around, pod))
            }
            None => planner.offer(Move::Accept, around.now, Urgency::Soon),
        },
    }
    planner.best
}

fn plan_life(planner: &mut Planner, pod: Pod, accepted: Time, around: &Surroundings) {
    let sandbox = around.nodes.sandbox(&pod);
    if let Some(sandbox) = sandbox {
        plan_processes(planner, pod, sandbox, around);
    }
    let has_current = || pod.containers().any(|container| around.current(container).is_some());
    match around.deadline(pod) {
        Some(deadline) if deadline > around.now || !has_current() => {
            planner.offer(Move::Expire, deadline, Urgency::Later)
        }
        _ => {}
    }
    if (sandbox.is_none() || !around.rules.runs_containers())
        && pod.phase() == "Pending"
        && let Some(why) = needs::unmountable_volume(around.store, pod)
    {
        return match around.notes.get("tried").int() {
            Some(tried) => planner.offer(Move::FailToMount(why), Time(tried) + MOUNT_RETRY, Urgency::Endless),
            None => planner.offer(Move::FailToMount(why), accepted + START_TIME, Urgency::Soon),
        };
    }
    if let Some(correction) = readiness_correction(pod, around.rules) {
        planner.offer(correction, around.now, Urgency::Soon);
    }
    if let Some(due) = sandbox.and_then(|sandbox| sandbox.refresh_at) {
        planner.offer(Move::RefreshVolumes, due, Urgency::Later);
    }
    for container in pod.containers().take(reach(pod)) {
        match around.current(container) {
            Some(instance) => transitions::plan_running(planner, container, instance, around),
            None if around.is_overdue(pod) || stops::is_work_done(container, around) => {}
            None => transitions::plan_start(planner, container, accepted, around),
        }
    }
}

/// What to do if all its containers are ready, and its `Ready` condition does not say what follows from that.
fn readiness_correction(pod: Pod, rules: Rules) -> Option<Move> {
    let (correction, is_stale) = if rules.runs_containers() && pod.readiness_gates().next().is_some() {
        let closed = closed_gates(pod, rules);
        (Move::FollowGates, pod.is_ready() != closed.is_empty() || Condition::of(&pod, "Ready").message() != closed)
    } else {
        (Move::Reassure, !pod.is_ready())
    };
    let are_all_ready = |(ready, all): (usize, usize)| ready == all;
    (is_stale && are_all_ready(pod.ready_containers())).then_some(correction)
}

/// How many containers' turn has come: init containers one at a time, then all the others.
fn reach(pod: Pod) -> usize {
    let holds_back = |container: &Container| match container.role {
        Role::Init => container.status().exit_code() != Some(0),
        // A sidecar that fails later does not hold back what has started since.
        Role::Sidecar => {
            !container.status().is_started()
                && !pod.containers().skip(container.index + 1).any(|it| it.status().has_ever_run())
        }
        Role::Main => false,
    };
    pod.containers().find(holds_back).map_or(usize::MAX, |container| container.index + 1)
}

fn plan_deletion(planner: &mut Planner, pod: Pod, since: Time, around: &Surroundings) {
    let current = || pod.containers().filter_map(|container| Some((container, around.current(container)?)));
    if current().any(|(container, instance)| stops::takes_steps(container, instance, around)) {
        if let Some(sandbox) = around.nodes.sandbox(&pod) {
            plan_processes(planner, pod, sandbox, around);
        }
        let simulated = current().filter(|(container, instance)| !assumed::is_assumed(*container, instance, around));
        return simulated
            .for_each(|(container, instance)| transitions::plan_running(planner, container, instance, around));
    }
    let ends = current().map(|(container, instance)| match &instance.exit {
        Some(exit) => exit.time,
        None => since + assumed::pre_stop_sleep(container),
    });
    let last_end = ends.fold(since, Time::max);
    planner.offer(Move::Stop, (last_end + MOMENT).min(since + pod.deletion_grace()), Urgency::Soon);
}

/// Processes are woken on whole seconds at most, and then live through every moment that they asked for.
fn plan_processes(planner: &mut Planner, pod: Pod, sandbox: &Sandbox, around: &Surroundings) {
    for (container, instance) in pod.containers().filter_map(|container| Some((container, around.current(container)?)))
    {
        for task in instance.tasks() {
            let Some(due) = task.due(sandbox.version, around.now) else { continue };
            let due = if due > around.now { whole_second(due) } else { due };
            planner.offer(
                Move::Run,
                due,
                process_urgency(container, instance, task, due <= sandbox.attended_until, due),
            );
        }
    }
}

pub fn whole_second(time: Time) -> Time {
    time + Duration((-time.0).rem_euclid(MOMENT.0))
}

/// Whether it has restarted so seldom that what it does next is still news.
pub fn is_fresh(container: Container) -> bool {
    container.status().restarts() < 2
}

/// A loop may go on for ever, so `sim settle` follows one only for a while, and only if the pod is waiting for it.
fn process_urgency(container: Container, instance: &Instance, task: &Task, is_attended: bool, due: Time) -> Urgency {
    let is_looping = task.is_throttled || task.process().is_some_and(|process| process.is_looping());
    let is_awaited = container.is_meant_to_finish() || !container.status().is_ready();
    let (age, is_fresh) = (due - instance.started, is_fresh(container));
    if matches!(task.purpose, Purpose::Session(_)) {
        Urgency::Endless
    } else if is_fresh && (is_attended && is_awaited || !is_looping && age <= BRIEF_SCRIPT) {
        Urgency::Soon
    } else if !is_looping && age <= WATCHABLE_SCRIPT && (is_fresh || container.is_meant_to_finish()) {
        Urgency::Later
    } else {
        Urgency::Endless
    }
}
