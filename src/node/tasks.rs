//! The processes of a container, and letting them run within the container's allowance.

use super::guest::Guest;
use super::log::Log;
use super::programs::{Command, Program};
use super::{ContainerId, ContainerRuntime, ExitReason};
use crate::api::container::Hook;
use crate::api::{Duration, Time};
use crate::sh::{Host, Launcher, Process, ProgramId, Progress, Signal, Status, Streams};

/// The bytes that one process may hold in its variables, pipes and arguments.
pub(crate) const PROCESS_MEMORY: usize = 4 << 20;
/// The work, in about one simple command each, that a container may do at once, and then in each second.
const BURST: i64 = 20_000;
const WORK_PER_SECOND: i64 = 500;
/// A container that has used up its allowance gets its next turn after this long.
const THROTTLE: Duration = Duration::from_seconds(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// Process 1. The container ends with it.
    Main,
    Hook(Hook),
    Probe,
    /// A `kubectl exec`, by its number.
    Session(u64),
}

#[derive(Clone, PartialEq)]
enum Body {
    Shell(Box<Process>),
    /// A server that needs no shell around it, which keeps a plain pod cheap.
    Program(ProgramId),
    /// It has ended, or is running at this moment.
    Absent,
}

/// A command with its children.
#[derive(Clone, PartialEq)]
pub(crate) struct Task {
    pub purpose: Purpose,
    /// Its exit code, and when it ended.
    pub exit: Option<(i32, Time)>,
    /// What it has printed. Process 1 prints into the container's log instead.
    pub output: Option<Box<Log>>,
    /// When it wants to go on, if it waits for a time.
    pub wake: Option<Time>,
    /// It has more to do, and no allowance left.
    pub is_throttled: bool,
    body: Body,
    /// The version of its sandbox that it has seen.
    seen: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Allowance {
    left: i64,
    at: Time,
}

impl Allowance {
    pub fn full(now: Time) -> Allowance {
        Allowance { left: BURST, at: now }
    }

    fn by(self, now: Time) -> usize {
        (self.left + (now - self.at).0.max(0) * WORK_PER_SECOND / 1000).min(BURST) as usize
    }
}

impl Task {
    pub(super) fn empty(purpose: Purpose) -> Task {
        Task { purpose, exit: None, output: None, wake: None, is_throttled: false, body: Body::Absent, seen: 0 }
    }

    pub(super) fn of_program(purpose: Purpose, program: ProgramId, wake: Option<Time>) -> Task {
        Task { body: Body::Program(program), wake, ..Task::empty(purpose) }
    }

    pub fn process(&self) -> Option<&Process> {
        if let Body::Shell(process) = &self.body { Some(process) } else { None }
    }

    pub(super) fn process_mut(&mut self) -> Option<&mut Process> {
        if let Body::Shell(process) = &mut self.body { Some(process) } else { None }
    }

    pub(super) fn program(&self) -> Option<ProgramId> {
        if let Body::Program(id) = self.body { Some(id) } else { None }
    }

    /// When it must run next. A shell that waits for no time may be waiting for a file that has changed.
    pub fn due(&self, version: u64, now: Time) -> Option<Time> {
        let may_notice = self.seen != version && self.process().is_some() && !self.is_throttled;
        if may_notice { Some(self.wake.map_or(now, |wake| wake.min(now))) } else { self.wake }
    }

    pub(super) fn end(&mut self, code: i32, time: Time) {
        self.exit.get_or_insert((code, time));
        self.body = Body::Absent;
        self.wake = None;
    }
}

impl ContainerRuntime<'_> {
    /// Adds a task, in the place of any that has its purpose. It first runs with the rest of its pod.
    pub(super) fn spawn(&mut self, id: ContainerId, purpose: Purpose, words: &[String]) {
        let (Some(container), Some(instance), now) = (self.spec(id), self.nodes.instance(id), self.now) else { return };
        let (image, folder) = (instance.image, container.working_folder().unwrap_or(instance.image.folder));
        let daemon = words.first().and_then(|first| image.own_program(first)).filter(|_| purpose == Purpose::Main);
        let mut process = daemon.is_none().then(|| {
            let launcher = Launcher {
                dialect: self.base(id).dialect(),
                environment: &self.environment(id),
                folder,
                is_init: purpose == Purpose::Main,
                memory: PROCESS_MEMORY,
            };
            Box::new(Process::new(words, &launcher))
        });
        let has_input =
            matches!(purpose, Purpose::Session(_)) || purpose == Purpose::Main && container.keeps_input_open();
        match &mut process {
            Some(process) if !has_input => process.close_input(),
            Some(process) if purpose == Purpose::Main && container.has_terminal() => process.make_interactive(),
            _ => {}
        }
        let Some(instance) = self.nodes.instance_mut(id) else { return };
        let task = match daemon {
            Some(tool) => {
                let command = Command { tool, words: words.into(), environment: None, folder: folder.into() };
                Task::of_program(purpose, instance.add_program(Program::Starting(Box::new(command))), Some(now))
            }
            None => Task { body: process.map_or(Body::Absent, Body::Shell), wake: Some(now), ..Task::empty(purpose) },
        };
        match instance.tasks.iter_mut().find(|each| each.purpose == purpose) {
            Some(former) => *former = task,
            None => instance.tasks.push(task),
        }
    }

    /// Lets each of the pod's tasks run up to the present moment, until none has anything new to look at.
    pub fn run_pod(&mut self, pod: u64) {
        while let Some((id, purpose)) = self.first_due(pod) {
            let Some(allowance) = self.nodes.instance(id).map(|instance| instance.allowance) else { return };
            let mut fuel = allowance.by(self.now);
            self.run_task(id, purpose, &mut fuel);
            if let Some(instance) = self.nodes.instance_mut(id) {
                instance.allowance = Allowance { left: fuel as i64, at: self.now };
            }
        }
    }

    fn first_due(&self, pod: u64) -> Option<(ContainerId, Purpose)> {
        let sandbox = self.nodes.sandboxes.get(&pod)?;
        let tasks = sandbox.instances().flat_map(|(index, it)| it.tasks.iter().map(move |task| (index, task)));
        let due = tasks.filter_map(|(index, task)| Some((task.due(sandbox.version, self.now)?, index, task.purpose)));
        // Of those that are due together the last goes first, so that a busy process 1 cannot starve a hook or a user.
        let (_, index, purpose) =
            due.filter(|(due, ..)| *due <= self.now).reduce(|a, b| if b.0 <= a.0 { b } else { a })?;
        Some((ContainerId { pod, index }, purpose))
    }

    /// Runs one task up to the present moment, or until its fuel is gone.
    pub(super) fn run_task(&mut self, id: ContainerId, purpose: Purpose, fuel: &mut usize) {
        let now = self.now;
        let Some(task) = self.task_mut(id, purpose) else { return };
        let mut body = std::mem::replace(&mut task.body, Body::Absent);
        let mut moment = task.wake.map_or(now, |wake| wake.min(now));
        let status = loop {
            let status = self.at(moment, |runtime| body.run(&mut Guest { runtime, id, purpose }, fuel));
            *fuel = fuel.saturating_sub(1);
            match status {
                Status::Waiting(Some(next)) if next <= now && *fuel > 0 => moment = moment.max(next),
                Status::Waiting(Some(next)) if next <= now => break Status::Busy,
                status => break status,
            }
        };
        let version = self.nodes.sandboxes.get(&id.pod).map_or(0, |sandbox| sandbox.version);
        let Some(task) = self.task_mut(id, purpose).filter(|task| task.exit.is_none()) else { return };
        task.body = body;
        task.seen = version;
        task.is_throttled = status == Status::Busy;
        match status {
            Status::Waiting(wake) => task.wake = wake,
            Status::Busy => task.wake = Some(now + THROTTLE),
            Status::Exited(code) => {
                self.at(moment, |runtime| runtime.finish_task(id, purpose, code, ExitReason::Ended))
            }
            Status::OutOfMemory => self.finish_task(id, purpose, Signal::Kill.status(), ExitReason::OutOfMemory),
        }
    }

    fn finish_task(&mut self, id: ContainerId, purpose: Purpose, code: i32, reason: ExitReason) {
        let now = self.now;
        let is_in_doubt = self.nodes.instance(id).is_some_and(|it| it.has_missed_a_file) && code != 0;
        if purpose == Purpose::Main && is_in_doubt && reason == ExitReason::Ended {
            return self.assume(id);
        }
        if let Some(task) = self.task_mut(id, purpose) {
            task.end(code, now);
        }
        if purpose == Purpose::Main {
            self.end(id, code.into(), reason);
        }
    }

    pub(super) fn signal_task(&mut self, id: ContainerId, purpose: Purpose, signal: Signal) {
        let now = self.now;
        let Some(task) = self.task_mut(id, purpose).filter(|task| task.exit.is_none()) else { return };
        let mut body = std::mem::replace(&mut task.body, Body::Absent);
        let mut guest = Guest { runtime: self, id, purpose };
        match &mut body {
            Body::Shell(process) => process.signal(&mut guest, signal),
            Body::Program(program) => guest.signal(*program, signal),
            Body::Absent => return,
        }
        if let Some(task) = self.task_mut(id, purpose) {
            task.body = body;
            task.wake = Some(now);
        }
        self.top_up(id);
    }

    /// What a user or the kubelet asks of a container is not refused because a loop in it is busy.
    pub(super) fn top_up(&mut self, id: ContainerId) {
        if let Some(instance) = self.nodes.instance_mut(id) {
            instance.allowance = Allowance::full(self.now);
        }
    }

    pub(super) fn task_mut(&mut self, id: ContainerId, purpose: Purpose) -> Option<&mut Task> {
        self.nodes.instance_mut(id)?.tasks.iter_mut().find(|task| task.purpose == purpose)
    }

    /// Kills a task that is not process 1, and takes it out of the container.
    pub(super) fn remove_task(&mut self, id: ContainerId, purpose: Purpose) -> Option<Task> {
        let mut body = std::mem::replace(&mut self.task_mut(id, purpose)?.body, Body::Absent);
        if let Body::Shell(process) = &mut body {
            process.signal(&mut Guest { runtime: self, id, purpose }, Signal::Kill);
        }
        let tasks = &mut self.nodes.instance_mut(id)?.tasks;
        Some(tasks.remove(tasks.iter().position(|task| task.purpose == purpose)?))
    }
}

impl Body {
    fn run(&mut self, guest: &mut Guest, fuel: &mut usize) -> Status {
        match self {
            Body::Shell(process) => process.run(guest, fuel),
            Body::Program(program) => {
                let mut streams = Streams { is_input_closed: true, ..Streams::default() };
                let progress = guest.resume(*program, &mut streams);
                streams.output.iter().for_each(|(stream, text)| guest.print(*stream, text));
                match progress {
                    Progress::Exited(code) => Status::Exited(code),
                    Progress::Waiting(until) => Status::Waiting(until),
                }
            }
            Body::Absent => Status::Waiting(None),
        }
    }
}
