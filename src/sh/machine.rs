//! One turn of one task, with all that it can reach: its process, its host, and the accounts of fuel and memory.

use super::syntax::tree::Node;
use super::task::{Channel, Frame, Origin, Pid, STDERR, Task, bytes_of};
use super::{Dialect, FileError, Host, Metadata, Process, Signal, Status, resolve};
use crate::api::Time;
use crate::phrase::Phrase;
use crate::value::Text;

/// The bytes that one unit of fuel pays for.
const BYTES_PER_UNIT: usize = 64;
/// The fuel after which the next task has its turn.
const TURN: usize = 200;
/// The fuel that a single step may cost.
const LONGEST_STEP: usize = 5_000_000;
/// Of a task's stack. A call of a function takes about four.
const MOST_FRAMES: usize = 4000;

/// Why a step did not simply go on.
pub enum Stop {
    /// Until this time or, if `None`, until something else has happened.
    Blocked(Option<Time>),
    /// The program or builtin is done.
    Exit(i32),
    /// It is done, with this message after its name.
    Failed(String, i32),
    /// An error of the shell's own, which ends a script.
    Fatal(String),
    /// The expansion needs the output of these commands.
    Substitute(Node),
    OutOfMemory,
    /// A single step has cost too much.
    Overworked,
}

pub type Step<T = ()> = Result<T, Stop>;

pub fn failed(message: impl Into<String>) -> Stop {
    Stop::Failed(message.into(), 1)
}

pub fn misused(message: impl Into<String>) -> Stop {
    Stop::Failed(message.into(), 2)
}

pub fn not_simulated(what: &str) -> Stop {
    misused(format!("{what} is not simulated"))
}

/// What one call of `Process::run` has seen.
#[derive(Default)]
pub struct Round {
    pub has_progressed: bool,
    /// The earliest time that a blocked task has asked for.
    pub wake: Option<Time>,
    pub resumed: Vec<Resumed>,
}

/// A host's program that is waiting. It is not asked again in this round unless its input changes.
pub struct Resumed {
    pub pid: Pid,
    pub unread: usize,
    pub is_input_closed: bool,
    pub until: Option<Time>,
}

impl Round {
    pub fn forget(&mut self, pid: Pid) {
        self.resumed.retain(|resumed| resumed.pid != pid);
    }
}

pub(crate) struct Machine<'a> {
    pub process: &'a mut Process,
    pub task: &'a mut Task,
    pub host: &'a mut dyn Host,
    pub round: &'a mut Round,
    /// The program or builtin that is running, for its messages.
    pub command: Text,
    /// Standard output that is not written yet.
    pub printed: String,
    pub is_pipe_broken: bool,
    pub has_write_failed: bool,
    pub is_turn_over: bool,
    /// The status of the running builtin is being tested, which `eval` and `source` pass on.
    pub is_tested: bool,
}

impl<'a> Machine<'a> {
    pub fn new(process: &'a mut Process, task: &'a mut Task, host: &'a mut dyn Host, round: &'a mut Round) -> Self {
        let command = task.name.clone();
        Machine {
            process,
            task,
            host,
            round,
            command,
            printed: String::new(),
            is_pipe_broken: false,
            has_write_failed: false,
            is_turn_over: false,
            is_tested: false,
        }
    }

    /// Returns whether the task lives on.
    pub fn take_turn(&mut self) -> bool {
        self.spend(self.process.tasks.len() / 16);
        let is_alive = loop {
            self.task.start_trap();
            if self.task.frames.is_empty() {
                self.round.has_progressed = true;
                break false;
            }
            if self.is_turn_over || self.is_tired() || self.is_output_full() {
                break true;
            }
            self.advance();
        };
        self.weigh();
        is_alive
    }

    fn advance(&mut self) {
        let Some(frame) = self.task.frames.pop() else { return };
        let outcome = if self.task.frames.len() > MOST_FRAMES {
            self.task.leave(frame);
            Err(Stop::Fatal("functions and scripts nest too deeply".into()))
        } else {
            self.resume(frame)
        };
        self.flush();
        if !matches!(outcome, Err(Stop::Blocked(_))) {
            self.round.has_progressed = true;
            self.spend(1);
        }
        if let Err(stop) = outcome {
            self.handle(stop);
        }
        if std::mem::take(&mut self.has_write_failed) {
            if self.task.origin == Origin::Program {
                self.task.receive(self.host, Signal::Kill);
            }
            self.task.status = 1;
        }
        if std::mem::take(&mut self.is_pipe_broken) {
            self.task.receive(self.host, Signal::Kill);
            self.task.status = super::streams::BROKEN_PIPE;
        }
    }

    fn handle(&mut self, stop: Stop) {
        match stop {
            Stop::Blocked(until) => {
                self.is_turn_over = true;
                self.round.wake = self.round.wake.into_iter().chain(until).min();
            }
            Stop::Exit(status) => self.task.status = status,
            Stop::Failed(message, status) => {
                self.complain(&message);
                self.task.status = status;
            }
            Stop::Fatal(message) => {
                self.shell_error(&message);
                self.abort(if self.task.dialect == Dialect::Bash { 1 } else { 2 });
            }
            Stop::Substitute(commands) => {
                if let Err(stop) = self.start_substitution(&commands) {
                    self.handle(stop);
                }
            }
            Stop::Overworked if self.process.is_terminal => {
                self.process.is_overworked = true;
                self.abort(1);
            }
            Stop::Overworked => self.handle(Stop::Fatal("one command is over kubestep's limit on work".into())),
            Stop::OutOfMemory => {
                self.process.end = Some(Status::OutOfMemory);
                self.is_turn_over = true;
            }
        }
    }

    /// Ends a script, or the line of an interactive shell.
    pub fn abort(&mut self, status: i32) {
        if matches!(self.task.origin, Origin::Interactive | Origin::Pasted) && self.task.pid == self.task.shell_pid {
            self.task.return_to_prompt(status);
        } else {
            self.task.exit(status);
        }
    }

    fn weigh(&mut self) {
        let task = &mut *self.task;
        let frames: usize = task.frames.iter().map(Frame::bytes).sum();
        task.frame_bytes = frames + bytes_of(&task.words) + bytes_of(&task.arguments);
        self.process.debt += (task.frames.len() + task.words.len() + task.arguments.len()) / BYTES_PER_UNIT;
        if self.reserve(0).is_err() {
            self.handle(Stop::OutOfMemory);
        }
    }

    /// Fails if the process has no room for this many more bytes.
    pub fn reserve(&self, bytes: usize) -> Step {
        let tasks: usize = self.process.tasks.iter().map(Task::bytes).sum();
        let pipes: usize = self.process.pipes.iter().map(|pipe| pipe.unread().len()).sum();
        let used = tasks + pipes + self.task.bytes() + self.printed.len();
        if used.saturating_add(bytes) > self.process.memory { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    pub fn spend(&mut self, fuel: usize) {
        self.process.debt = self.process.debt.saturating_add(fuel);
    }

    pub fn spend_on(&mut self, bytes: usize) {
        self.spend(bytes / BYTES_PER_UNIT);
    }

    /// For the loops inside a step, which cannot give up their turn.
    pub fn check_work(&self) -> Step {
        if self.process.debt > LONGEST_STEP {
            return Err(Stop::Overworked);
        }
        Ok(())
    }

    /// Whether the task has had its share of fuel for this turn.
    pub fn is_tired(&self) -> bool {
        self.process.debt >= TURN
    }

    pub fn is_busybox(&self) -> bool {
        self.process.dialect == Dialect::Busybox
    }

    /// The wording of the programs that this process has.
    pub fn wording<'t>(&self, gnu: &'t str, busybox: &'t str) -> &'t str {
        if self.is_busybox() { busybox } else { gnu }
    }

    /// Reports an error of the running program or builtin, which may go on but will fail in the end.
    pub fn complain(&mut self, message: &str) {
        self.task.has_complained = true;
        let (Task { name, line, .. }, command) = (&*self.task, &self.command);
        match (self.task.dialect, self.task.origin) {
            (_, Origin::Program) => self.error_line(&format!("{command}: {message}")),
            // Busybox counts the lines of `sh -c` from 0.
            (Dialect::Busybox, origin @ (Origin::File | Origin::Argument)) => {
                let line = line.saturating_sub((origin == Origin::Argument).into());
                self.error_line(&format!("{name}: {command}: line {line}: {message}"))
            }
            _ => self.shell_error(&format!("{command}: {message}")),
        }
    }

    /// The status of a program that has done all that it could.
    pub fn outcome(&self) -> i32 {
        i32::from(self.task.has_complained)
    }

    pub fn shell_error(&mut self, message: &str) {
        let Task { name, line, .. } = &*self.task;
        self.error_line(&match (self.task.dialect, self.task.origin) {
            (Dialect::Dash, _) => format!("{name}: {line}: {message}"),
            (_, Origin::File) | (Dialect::Bash, Origin::Argument) => format!("{name}: line {line}: {message}"),
            _ => format!("{name}: {message}"),
        });
    }

    pub fn error_line(&mut self, line: &str) {
        self.write(STDERR, &format!("{line}\n"));
    }

    pub fn hint(&mut self, advice: Phrase) {
        if self.shows_hints() {
            self.flush();
            self.host.hint(advice);
        }
    }

    /// A hint is dropped with the message that it explains, when that goes to a file.
    pub fn shows_hints(&self) -> bool {
        !matches!(self.task.channel(STDERR), Channel::File(_) | Channel::Null)
    }

    pub fn path(&self, name: &str) -> String {
        resolve(&self.task.scope.folder, name)
    }

    pub fn metadata(&mut self, name: &str) -> Result<Metadata, FileError> {
        self.spend(1);
        match self.path(name).as_str() {
            _ if name.is_empty() => Err(FileError::NotFound),
            "/dev/null" => {
                Ok(Metadata { is_folder: false, size: 0, mode: 0o666, user: 0, group: 0, modified: self.host.now() })
            }
            path => self.host.metadata(path),
        }
    }

    pub fn is_folder(&mut self, name: &str) -> bool {
        self.metadata(name).is_ok_and(|metadata| metadata.is_folder)
    }

    pub fn read_file(&mut self, name: &str) -> Result<Text, FileError> {
        let text = match self.path(name).as_str() {
            _ if name.is_empty() => return Err(FileError::NotFound),
            "/dev/null" => Text::default(),
            path => self.host.read_file(path)?,
        };
        self.spend_on(text.len());
        Ok(text)
    }

    pub fn list_folder(&mut self, name: &str) -> Result<Vec<Text>, FileError> {
        let names = self.host.list_folder(&self.path(name))?;
        self.spend(1 + names.len());
        Ok(names)
    }
}
