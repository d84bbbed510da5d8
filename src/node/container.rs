//! One life of a container, from its start to its exit.

use super::files::{Files, Settings};
use super::images::{self, Image};
use super::log::Log;
use super::programs::{Program, Server};
use super::tasks::{Allowance, Purpose, Task};
use super::variables::Variables;
use super::{ContainerId, ContainerRuntime, Prober};
use crate::api::container::{Container, ProbeKind};
use crate::api::{Duration, Time};
use crate::sh::quote;
use crate::sh::{ProgramId, Signal};
use crate::value::Text;
use crate::value::text::join;

/// The kubelet reads no more than this of a termination message, and of a log that stands in for one.
const MESSAGE_BYTES: usize = 4096;
const FALLBACK_BYTES: usize = 2048;
const FALLBACK_LINES: usize = 80;
/// Of a command or a line of output, an explanation shows no more than this.
pub(super) const SHOWN_CHARACTERS: usize = 100;

#[derive(Clone, PartialEq)]
pub(crate) struct Instance {
    /// The image as the pod named it at the start.
    pub reference: Text,
    pub image: &'static Image,
    pub started: Time,
    /// Nothing is simulated in it: it is taken to do what its pod expects.
    pub is_assumed: bool,
    pub stage: Stage,
    /// Set when process 1 has ended, which the kubelet may not have seen yet.
    pub exit: Option<Box<Exit>>,
    pub probers: Vec<Prober>,
    pub log: Log,
    /// Process 1 comes first.
    pub(super) tasks: Vec<Task>,
    pub(super) programs: Vec<(ProgramId, Program)>,
    /// Numbers its tasks and programs.
    pub(super) serial: u64,
    pub(super) allowance: Allowance,
    pub(super) files: Files,
    pub(super) variables: Variables,
    /// What its `subPath` mounts show, which never changes.
    pub(super) pinned: Option<Box<Settings>>,
    /// Its script has looked for a file that only the real image could have.
    pub(super) has_missed_a_file: bool,
}

/// How far the kubelet has taken it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    /// Its `postStart` hook has not ended.
    Starting,
    Running,
    Stopping(Stopping),
    /// Its exit is in the pod's status.
    Reported,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stopping {
    pub cause: StopCause,
    pub grace: Duration,
    /// When it is killed.
    pub deadline: Time,
    /// Until then its `preStop` hook runs.
    pub is_signalled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StopCause {
    PodDeleted,
    PodOverdue,
    /// It is a sidecar, and the containers that it served have ended.
    WorkDone,
    ImageChanged,
    FailedProbe(ProbeKind),
    FailedPostStart,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Exit {
    pub code: i64,
    pub time: Time,
    pub reason: ExitReason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExitReason {
    /// Process 1 ended, by itself or on a signal.
    Ended,
    /// Its command could not be run at all.
    StartError,
    OutOfMemory,
    /// `sim image` said so.
    Overridden,
}

impl Instance {
    pub fn is_alive(&self) -> bool {
        self.exit.is_none()
    }

    pub fn main(&self) -> &Task {
        &self.tasks[0]
    }

    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// Its command on one line, cut short if it is long.
    pub fn command_line(&self, container: Container) -> String {
        let words = self.image.command_for(container.command(), container.args());
        let line = join(words.iter().map(|word| quote(&join(word.split_whitespace(), " "))), " ");
        match line.char_indices().nth(SHOWN_CHARACTERS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }

    pub fn task(&self, purpose: Purpose) -> Option<&Task> {
        self.tasks.iter().find(|task| task.purpose == purpose)
    }

    pub fn prober(&self, kind: ProbeKind) -> Option<&Prober> {
        self.probers.iter().find(|prober| prober.kind == kind)
    }

    /// Whether process 1 is a server that ends as soon as it is asked to.
    pub fn stops_at_once(&self) -> bool {
        let server = self.main().program().and_then(|id| self.program(id)?.server());
        server.is_some_and(|server| server.daemon.exit_on_signal.is_some())
    }

    /// The ports on which it accepts connections.
    pub fn ports(&self) -> impl Iterator<Item = u16> {
        self.servers().flat_map(|server| server.ports.iter().copied())
    }

    /// Whether it listens there on 127.0.0.1 alone.
    pub fn keeps_local(&self, port: u16) -> bool {
        self.servers().any(|server| server.local_ports.contains(&port))
    }

    pub(super) fn speaks_tls(&self, port: u16) -> bool {
        self.servers().any(|server| server.secure_ports.contains(&port))
    }

    fn servers(&self) -> impl Iterator<Item = &Server> {
        self.programs.iter().filter_map(|(_, program)| program.server())
    }

    pub(super) fn program(&self, id: ProgramId) -> Option<&Program> {
        self.programs.iter().find(|(each, _)| *each == id).map(|(_, program)| program)
    }

    pub(super) fn program_mut(&mut self, id: ProgramId) -> Option<&mut Program> {
        self.programs.iter_mut().find(|(each, _)| *each == id).map(|(_, program)| program)
    }

    pub(super) fn add_program(&mut self, program: Program) -> ProgramId {
        self.serial += 1;
        self.programs.reserve_exact(1);
        self.programs.push((ProgramId(self.serial), program));
        ProgramId(self.serial)
    }
}

impl ContainerRuntime<'_> {
    /// Starts a container, and lets its command run as far as it can at once.
    pub fn start(&mut self, container: Container) {
        let Some(words) = self.create(container) else { return };
        let id = ContainerId::from(container);
        let image = container.listing().image;
        if !image.is_known() && !words.first().is_some_and(|first| self.simulates(id, first)) {
            return self.assume(id);
        }
        match self.check_command(id, &words) {
            Ok(()) => {
                self.spawn(id, Purpose::Main, &words);
                self.run_pod(id.pod);
            }
            Err(why) => {
                let message = format!(
                    "failed to create containerd task: failed to create shim task: OCI runtime create failed: \
                     runc create failed: unable to start container process: {why}: unknown"
                );
                self.end_with(id, Exit { code: 128, time: self.now, reason: ExitReason::StartError, message });
            }
        }
    }

    /// Starts a container in which nothing is simulated.
    pub fn start_assumed(&mut self, container: Container) {
        if self.create(container).is_some() {
            self.assume(container.into());
        }
    }

    /// Makes a new instance with no process yet. Returns the command that it should run.
    fn create(&mut self, container: Container) -> Option<Vec<String>> {
        let image = container.listing().image;
        let variables = self.variables_for(container);
        let words =
            image.command_for(variables.expand_all(container.command()), variables.expand_all(container.args()));
        let mut files = self.nodes.unpacked_files(image);
        if let Some(folder) = container.working_folder() {
            files.add_folders(&crate::sh::resolve("/", folder), self.now);
        }
        let sandbox = self.nodes.sandbox_mut(container.pod.born())?;
        let has_sub_path = container.mounts().any(|it| !it.sub_path().is_empty() || !it.sub_path_template().is_empty());
        let instance = Instance {
            reference: container.spec().get("image").text(),
            image,
            started: self.now,
            is_assumed: false,
            stage: Stage::Running,
            exit: None,
            probers: Vec::new(),
            log: Log::default(),
            tasks: vec![Task::empty(Purpose::Main)],
            programs: Vec::new(),
            serial: 0,
            allowance: Allowance::full(self.now),
            files,
            variables,
            pinned: has_sub_path.then(|| Box::new(sandbox.settings.clone())),
            has_missed_a_file: false,
        };
        let slot = sandbox.slots.get_mut(container.index)?;
        match slot.instance.replace(instance) {
            Some(previous) => slot.previous_log = Some(Box::new(previous.log)),
            None => sandbox.attend(self.now),
        }
        sandbox.version += 1;
        Some(words)
    }

    /// From now on the container is taken to work: it listens where its pod says, and ends when it is asked to.
    pub(super) fn assume(&mut self, id: ContainerId) {
        let Some(server) = self.spec(id).map(images::assumed::server) else { return };
        let Some(instance) = self.nodes.instance_mut(id) else { return };
        instance.is_assumed = true;
        instance.probers.clear();
        let program = instance.add_program(Program::Serving(server));
        instance.tasks[0] = Task::of_program(Purpose::Main, program, None);
    }

    /// Sends a signal to process 1, and lets it act on that.
    pub fn signal(&mut self, id: ContainerId, signal: Signal) {
        self.signal_task(id, Purpose::Main, signal);
        self.run_pod(id.pod);
    }

    /// Ends a container from outside.
    pub fn end(&mut self, id: ContainerId, code: i64, reason: ExitReason) {
        let message = self.termination_message(id, code);
        self.end_with(id, Exit { code, time: self.now, reason, message });
    }

    fn end_with(&mut self, id: ContainerId, exit: Exit) {
        let Some(instance) = self.nodes.instance_mut(id).filter(|instance| instance.is_alive()) else { return };
        instance.log.stop_repeating(None, exit.time);
        instance.tasks.iter_mut().for_each(|task| task.end(Signal::Kill.status(), exit.time));
        instance.programs = Vec::new();
        instance.files = Files::default();
        instance.exit = Some(Box::new(exit));
        self.touch(id.pod);
    }

    fn termination_message(&self, id: ContainerId, code: i64) -> String {
        let (Some(container), Some(instance)) = (self.spec(id), self.nodes.instance(id)) else { return String::new() };
        let written = self.read_file(id, container.termination_message_path()).unwrap_or_default();
        if !written.is_empty() || code == 0 || !container.falls_back_to_logs() {
            return tail(&written, MESSAGE_BYTES).into();
        }
        let log = instance.log.text(self.now);
        let lines: Vec<&str> = log.split_inclusive('\n').collect();
        tail(&lines[lines.len().saturating_sub(FALLBACK_LINES)..].concat(), FALLBACK_BYTES).into()
    }

    /// Notes that a file or a listener of the pod has changed.
    pub(super) fn touch(&mut self, pod: u64) {
        if let Some(sandbox) = self.nodes.sandbox_mut(pod) {
            sandbox.version += 1;
        }
    }
}

fn tail(text: &str, bytes: usize) -> &str {
    let start = (text.len().saturating_sub(bytes)..text.len()).find(|at| text.is_char_boundary(*at));
    &text[start.unwrap_or(text.len())..]
}
