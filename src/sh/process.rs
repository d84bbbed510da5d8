//! A running command with its children, and the scheduler that takes turns among them.

use super::machine::{Machine, Round};
use super::scope::Scope;
use super::streams::Pipe;
use super::task::{Frame, OWN_INPUT, Origin, Pid, Task};
use super::{Dialect, Host, Launcher, Signal, Status};
use crate::api::Time;

/// Tasks that may live at once. One more is out of memory.
pub(crate) const MOST_TASKS: usize = 256;
/// The id of a first task that is not process 1.
pub(super) const ORDINARY_PID: Pid = 100;

/// A plain value, so that it can be kept in the world and Back and replay hold.
#[derive(Clone, PartialEq)]
pub(crate) struct Process {
    /// The first task comes first. The running one is taken out for its turn.
    pub(super) tasks: Vec<Task>,
    pub(super) pipes: Vec<Pipe>,
    pub(super) first_pid: Pid,
    /// That of its programs, and of `sh`.
    pub(super) dialect: Dialect,
    pub(super) memory: usize,
    pub(super) is_input_closed: bool,
    pub(super) is_interactive: bool,
    /// It is the terminal's own shell.
    pub(super) is_terminal: bool,
    /// One step of the terminal's command has passed the limit on work, which ends all of the command.
    pub is_overworked: bool,
    pub(super) wants_input: bool,
    pub(super) is_at_prompt: bool,
    /// Work that is done and not yet paid for: a single command can cost more than is left.
    pub(super) debt: usize,
    /// The index of the task whose turn is next.
    turn: usize,
    /// When it first ran, for `$SECONDS`.
    pub(super) started: Option<Time>,
    pub(super) end: Option<Status>,
    /// The first task's, once it has ended.
    last_scope: Scope,
}

impl Process {
    /// As execve. Standard input is open and empty.
    pub fn new(words: &[String], launcher: &Launcher) -> Process {
        let pid = if launcher.is_init { 1 } else { ORDINARY_PID };
        let scope = Scope::new(launcher.environment, launcher.folder);
        let mut task = Task::first(pid, words.into(), scope, launcher.dialect);
        task.frames.push(Frame::Exec);
        Process::of(task, launcher.memory)
    }

    pub(super) fn of(task: Task, memory: usize) -> Process {
        Process {
            pipes: vec![Pipe::new(OWN_INPUT, String::new())],
            first_pid: task.pid,
            dialect: task.dialect,
            memory,
            is_input_closed: false,
            is_interactive: false,
            is_terminal: false,
            is_overworked: false,
            wants_input: false,
            is_at_prompt: false,
            debt: 0,
            turn: 0,
            started: None,
            end: None,
            last_scope: Scope::default(),
            tasks: vec![task],
        }
    }

    /// Runs until it ends, blocks, or has used `fuel`. One unit is about one simple command, or 64 bytes handled.
    pub fn run(&mut self, host: &mut dyn Host, fuel: &mut usize) -> Status {
        self.started.get_or_insert(host.now());
        // A pass that starts in the middle has not seen every task.
        let mut round = Round { has_progressed: self.turn > 0, ..Round::default() };
        loop {
            let paid = self.debt.min(*fuel);
            self.debt -= paid;
            *fuel -= paid;
            if let Some(end) = self.end {
                self.finish(host);
                return end;
            }
            if self.turn >= self.tasks.len() {
                self.turn = 0;
                if !std::mem::take(&mut round.has_progressed) {
                    return Status::Waiting(round.wake);
                }
                round.wake = None;
            }
            if *fuel == 0 {
                self.is_at_prompt = false;
                return Status::Busy;
            }
            if self.turn == 0 {
                self.wants_input = false;
                self.is_at_prompt = false;
            }
            self.take_turn(host, &mut round);
        }
    }

    fn take_turn(&mut self, host: &mut dyn Host, round: &mut Round) {
        let mut task = self.tasks.remove(self.turn);
        let is_alive = Machine::new(self, &mut task, host, round).take_turn();
        if is_alive || task.pid == self.first_pid {
            self.end = self.end.or((!is_alive).then_some(Status::Exited(task.status)));
            self.tasks.insert(self.turn, task);
            self.turn += 1;
        } else if let Some(parent) = self.tasks.iter_mut().find(|parent| parent.pid == task.parent) {
            // Nobody may ever wait for a background job.
            if parent.ended.len() > MOST_TASKS {
                parent.ended.remove(0);
            }
            parent.ended.push((task.pid, task.status));
        }
        self.close_unused_pipes();
    }

    /// Ends every task, as when the machine is switched off. No trap runs.
    pub fn kill(&mut self, host: &mut dyn Host) {
        self.end.get_or_insert(Status::Exited(Signal::Kill.status()));
        self.finish(host);
    }

    fn finish(&mut self, host: &mut dyn Host) {
        for mut task in std::mem::take(&mut self.tasks) {
            task.receive(host, Signal::Kill);
            if task.pid == self.first_pid {
                self.last_scope = task.scope;
            }
        }
        self.pipes.clear();
        self.wants_input = false;
        self.is_at_prompt = false;
    }

    /// Sends a signal to its first task. `Int` also goes to the foreground tasks, as Ctrl-C does.
    pub fn signal(&mut self, host: &mut dyn Host, signal: Signal) {
        let Some((first, others)) = self.tasks.split_first_mut() else { return };
        let is_shell = self.is_interactive && first.origin == Origin::Interactive;
        if signal == Signal::Int {
            others.iter_mut().filter(|task| !task.is_background).for_each(|task| task.receive(host, signal));
        }
        if is_shell && signal == Signal::Int {
            first.return_to_prompt(signal.status());
            self.pipes.iter_mut().filter(|pipe| pipe.id == OWN_INPUT).for_each(|pipe| _ = pipe.take_all());
        }
        let is_shielded = self.first_pid == 1 || is_shell && signal != Signal::Hup;
        if signal == Signal::Kill || !is_shielded || first.handles(signal) {
            first.receive(host, signal);
        }
    }

    pub fn feed(&mut self, input: &str) {
        self.is_at_prompt &= input.is_empty();
        if let Some(pipe) = self.pipe(OWN_INPUT) {
            pipe.write(input);
        }
    }

    pub fn close_input(&mut self) {
        self.is_input_closed = true;
    }

    /// A shell that reads commands from its input survives syntax errors and `Int` once this is set.
    pub fn make_interactive(&mut self) {
        self.is_interactive = true;
    }

    /// Such a shell has run all that it was fed, and waits for the next command.
    pub fn is_at_prompt(&self) -> bool {
        self.is_at_prompt
    }

    /// Something other than the prompt, such as `read` or `cat`, waits for the process's own input.
    pub fn wants_input(&self) -> bool {
        self.wants_input
    }

    /// The first task's variables, functions and folder.
    pub fn scope(&self) -> &Scope {
        self.tasks.first().map_or(&self.last_scope, |task| &task.scope)
    }

    pub fn folder(&self) -> &str {
        self.scope().folder()
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Whether all that it waits for is inside a `while` or `until` loop, so that it may go on for ever.
    pub fn is_looping(&self) -> bool {
        let is_childless = |task: &&Task| self.tasks.iter().all(|other| other.parent != task.pid);
        !self.tasks.is_empty() && self.tasks.iter().filter(is_childless).all(Task::is_looping)
    }

    /// Whether the first task would act on this signal by a trap.
    pub fn traps(&self, signal: Signal) -> bool {
        self.tasks.first().and_then(|task| task.traps.get(signal.name())).is_some_and(|action| !action.is_empty())
    }

    /// The command lines of its live tasks, the first task first, with their process ids.
    pub fn tasks(&self) -> Vec<(u32, String)> {
        self.tasks.iter().map(|task| (task.pid, task.words.join(" "))).collect()
    }
}
