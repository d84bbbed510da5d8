//! The terminal's own programs while they run, and which of them moves the cluster when several wait.

use super::tools::Tool;
use super::{Session, quote};
use crate::api::Time;
use crate::command::PortJob;
use crate::command::io::{Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::sh::{Invocation, ProgramId, Progress, Signal, Streams};
use crate::value::text::join;
use crate::value::{Text, Value};

/// A command that has been started, and may have to wait.
pub(super) struct Running {
    title: String,
    pub wait: Option<Wait>,
    status: i32,
}

impl Running {
    pub fn new(title: String, outcome: Outcome, io: &mut Io) -> Running {
        let status = outcome.as_ref().err().map_or(0, |failure| io.fail(failure));
        Running { title, wait: if let Ok(Flow::Wait(wait)) = outcome { Some(wait) } else { None }, status }
    }

    /// Lets it look at the cluster. Returns its status once it has ended.
    pub fn poll(&mut self, session: &mut Session, io: &mut Io) -> Option<i32> {
        if let Some(wait) = &mut self.wait {
            let outcome = (wait.poll)(session, io, wait.is_exhausted);
            if matches!(outcome, Ok(false)) && !wait.is_exhausted {
                return None;
            }
            self.status = outcome.err().map_or(0, |failure| io.fail(&failure));
            self.wait = None;
        }
        Some(self.status)
    }

    /// Lets it do what it does at Ctrl-C.
    pub fn interrupt(&mut self, session: &mut Session, io: &mut Io) {
        if let Some(interrupt) = self.wait.as_mut().and_then(|wait| wait.on_interrupt.take()) {
            interrupt(session, io);
        }
    }

    pub fn push(&mut self, session: &mut Session) {
        if let Some(wait) = &mut self.wait {
            wait.push(session, &self.title);
        }
    }
}

enum Stage {
    /// It needs all of its input first.
    Reading,
    /// It needs these addresses first, the next one last.
    Fetching(Vec<Text>),
    Running(Running),
}

struct Program {
    id: ProgramId,
    tool: &'static Tool,
    words: Vec<String>,
    folder: Text,
    /// Its process id, if it runs in the background.
    job: Option<u32>,
    environment: Vec<(Text, Text)>,
    stage: Stage,
}

impl Program {
    fn running(&self) -> Option<&Running> {
        if let Stage::Running(running) = &self.stage { Some(running) } else { None }
    }

    fn wait(&self) -> Option<&Wait> {
        self.running()?.wait.as_ref()
    }

    fn resume(&mut self, session: &mut Session, streams: &mut Streams, io: &mut Io) -> Option<i32> {
        let reads_input = streams.is_input_redirected && (self.tool.reads_input)(&self.words[1..]);
        if matches!(self.stage, Stage::Reading) && (streams.is_input_closed || !reads_input) {
            self.stage = Stage::Fetching(self.tool.addresses(session, &self.words[1..]).into_iter().rev().collect());
        }
        // What it does not take is left for the next command.
        io.stdin = reads_input.then(|| std::mem::take(&mut streams.input));
        io.environment = self.environment.clone();
        if let Stage::Fetching(addresses) = &mut self.stage {
            addresses.retain(|address| session.desk.fetched.entry(address).is_none());
            if addresses.is_empty() {
                let title = join(self.words.iter().map(|word| quote(word)), " ");
                let earlier = session.desk.open_ports();
                let outcome = self.tool.start(session, &self.words, &title, io);
                let ports: Vec<i64> =
                    session.desk.open_ports().into_iter().filter(|port| !earlier.contains(port)).collect();
                let job =
                    self.job.filter(|_| !ports.is_empty()).map(|pid| PortJob { pid, command: title.clone(), ports });
                session.desk.connections.jobs.extend(job);
                session.desk.fetched = Value::Null;
                self.stage = Stage::Running(Running::new(title, outcome, io));
            }
        }
        let status = if let Stage::Running(running) = &mut self.stage { running.poll(session, io) } else { None };
        if let Some(unread) = io.stdin.take() {
            streams.input = unread;
        }
        status
    }
}

#[derive(Default)]
pub(super) struct Programs {
    all: Vec<Program>,
    started: u64,
}

impl Programs {
    pub fn add(
        &mut self,
        tool: &'static Tool,
        Invocation { words, folder, environment, job }: &Invocation,
    ) -> ProgramId {
        self.started += 1;
        let id = ProgramId(self.started);
        self.all.push(Program {
            id,
            tool,
            words: words.to_vec(),
            folder: (*folder).into(),
            environment: environment.to_vec(),
            job: *job,
            stage: Stage::Reading,
        });
        id
    }

    pub fn resume(&mut self, id: ProgramId, session: &mut Session, streams: &mut Streams) -> Progress {
        let Some(index) = self.all.iter().position(|program| program.id == id) else { return Progress::Exited(1) };
        let (program, mut io) = (&mut self.all[index], Io::default());
        // It may run in a subshell, which has a working folder of its own.
        let outer = session.desk.shell.folder().clone();
        session.desk.shell.set_folder(program.folder.clone());
        let status = program.resume(session, streams, &mut io);
        session.desk.shell.set_folder(outer);
        streams.output.extend(io.chunks.into_iter().map(|chunk| (chunk.stream, chunk.text)));
        status.inspect(|_| _ = self.all.remove(index)).map_or(Progress::Waiting(None), Progress::Exited)
    }

    /// Ctrl-C, for those in the foreground that hand the keys on to a container.
    pub fn pass_on_interrupt(&mut self, session: &mut Session, io: &mut Io) {
        for program in self.all.iter_mut().filter(|program| program.job.is_none()) {
            if let Stage::Running(running) = &mut program.stage {
                running.interrupt(session, io);
            }
        }
    }

    /// None of them handles a signal.
    pub fn signal(&mut self, id: ProgramId, session: &mut Session, signal: Signal) {
        let Some(index) = self.all.iter().position(|program| program.id == id) else { return };
        let program = &mut self.all[index];
        if matches!(program.stage, Stage::Fetching(_)) {
            session.desk.fetched = Value::Null;
        }
        let is_editing = program.wait().is_some_and(|wait| wait.mode == WaitMode::Editing);
        // The file of `kubectl edit` is its own, and that of `vi` is the user's.
        if let Some(editing) = session.desk.editing.take_if(|_| is_editing).filter(|_| program.tool.is_kubectl()) {
            session.desk.remove(&editing.file);
        }
        program.stage = Stage::Running(Running { title: String::new(), wait: None, status: signal.status() });
        if signal == Signal::Kill {
            self.all.remove(index);
        }
    }

    pub fn awaited_address(&self) -> Option<&Text> {
        self.all.iter().find_map(|it| if let Stage::Fetching(addresses) = &it.stage { addresses.last() } else { None })
    }

    /// Whether one waits for something that no step of the cluster brings.
    pub fn waits_outside(&self) -> bool {
        self.awaited_address().is_some() || self.all.iter().filter_map(Program::wait).any(|wait| !wait.is_on_cluster)
    }

    pub fn has_waiting(&self) -> bool {
        self.all.iter().any(|program| program.wait().is_some()) || self.awaited_address().is_some()
    }

    pub fn has_mode(&self, mode: WaitMode) -> bool {
        self.all.iter().filter_map(Program::wait).any(|wait| wait.mode == mode)
    }

    /// Takes one step for those that wait. `alarm` is the next time that the shell itself waits for.
    ///
    /// The clock must pass nobody's deadline, so the step is taken for whoever has the earliest.
    pub fn push(&mut self, session: &mut Session, alarm: Option<Time>) {
        for program in &mut self.all {
            if let Stage::Fetching(addresses) = &mut program.stage {
                return addresses.clear();
            }
        }
        let world = session.sim.world();
        let rank = |wait: &Wait| match wait.deadline(world.now()) {
            _ if wait.ends_at_next_push(world) => (0, Time(0)),
            Some(deadline) => (1, deadline),
            None => (if wait.mode == WaitMode::Watching { 3 } else { 2 }, Time(0)),
        };
        let waiting = self.all.iter_mut().filter_map(|program| Some((rank(program.wait()?), program)));
        match (waiting.min_by_key(|(rank, _)| *rank), alarm) {
            (Some((rank, Program { stage: Stage::Running(running), .. })), _)
                if alarm.is_none_or(|it| rank <= (1, it)) =>
            {
                running.push(session);
            }
            (_, Some(alarm)) => Wait::until(alarm).push(session, "sleep"),
            _ => {}
        }
    }
}
