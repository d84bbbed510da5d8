//! Starting tasks, waiting for them, and sending them signals.

use super::machine::{Machine, Step, Stop};
use super::process::MOST_TASKS;
use super::task::{Frame, Origin, Pid, Script, Task};
use super::{Dialect, Host, Signal};

/// The name of the trap that runs when a shell ends.
pub const EXIT: &str = "EXIT";

impl Task {
    /// Whether the signal reaches code of its own, so that even process 1 is told.
    pub fn handles(&self, signal: Signal) -> bool {
        self.traps.get(signal.name()).is_some() || matches!(self.frames.last(), Some(Frame::Hosted(_)))
    }

    pub fn receive(&mut self, host: &mut dyn Host, signal: Signal) {
        if let Some(action) = self.traps.get(signal.name()).filter(|_| signal != Signal::Kill) {
            if !action.is_empty() && !self.pending.contains(&signal) {
                self.pending.push(signal);
            }
            return;
        }
        if let Some(Frame::Hosted(program)) = self.frames.last() {
            host.signal(*program, signal);
            if signal != Signal::Kill {
                return;
            }
        }
        // Only bash runs its EXIT trap when a signal ends it.
        if signal == Signal::Kill || self.dialect != Dialect::Bash {
            self.traps.remove(EXIT);
        }
        self.pending.clear();
        self.exit(signal.status());
    }

    /// Drops the command that an interactive shell is running.
    pub fn return_to_prompt(&mut self, status: i32) {
        self.exit(status);
        self.frames.push(if self.origin == Origin::Pasted {
            Frame::AwaitCommand
        } else {
            Frame::Prompt(String::new())
        });
    }

    /// Starts the trap that is due, if there is one. A trap waits for the foreground command.
    pub fn start_trap(&mut self) {
        let action = match self.frames.last() {
            Some(Frame::Children(_) | Frame::Capture(..) | Frame::Program(..)) => None,
            _ if !self.pending.is_empty() => self.traps.get(self.pending.remove(0).name()).cloned(),
            Some(_) => None,
            None => self.traps.remove(EXIT),
        };
        if let Some(action) = action {
            self.frames.extend([Frame::RestoreStatus(self.status), Frame::Script(Script::of(action))]);
        }
    }
}

impl Machine<'_> {
    /// Starts a copy of the running task, to do what `frame` says.
    pub fn fork(&mut self, frame: Frame) -> Step<&mut Task> {
        if self.process.tasks.len() + 1 >= MOST_TASKS {
            return Err(Stop::OutOfMemory);
        }
        // Ids are used again, so that each pass of a loop leaves the same value behind.
        let highest_known = |task: &Task| task.ended.iter().map(|(pid, _)| *pid).fold(task.pid, Pid::max);
        let highest = self.process.tasks.iter().map(highest_known).fold(highest_known(self.task), Pid::max);
        let highest = self.host.lasting_jobs().iter().map(|(pid, _)| *pid).fold(highest, Pid::max);
        self.spend(1 + (self.task.frames.len() + self.task.scope.variables.entries().len()) / 32);
        let index = self.process.tasks.len();
        self.process.tasks.push(self.task.fork(highest.wrapping_add(1), frame));
        Ok(&mut self.process.tasks[index])
    }

    /// Starts a program as a child.
    pub fn spawn(&mut self, words: &[String]) -> Step<&mut Task> {
        let child = self.fork(Frame::Exec)?;
        child.words = words.into();
        Ok(child)
    }

    pub fn is_running(&self, pid: Pid) -> bool {
        self.process.tasks.iter().any(|task| task.pid == pid)
    }

    /// The status of a child that has ended, which is then forgotten.
    pub fn reap(&mut self, pid: Pid) -> Option<i32> {
        let at = self.task.ended.iter().position(|(each, _)| *each == pid)?;
        Some(self.task.ended.remove(at).1)
    }

    /// Ends a builtin that is waiting, if a trap is due.
    pub fn yield_to_trap(&self) -> Step {
        self.task.pending.first().map_or(Ok(()), |signal| Err(Stop::Exit(signal.status())))
    }

    /// To a task and all that it has started, as to a process group.
    pub fn send_to_family(&mut self, pid: Pid, signal: Signal) {
        let mut family = vec![pid];
        // A child always comes after its parent.
        for task in &self.process.tasks {
            family.extend(family.contains(&task.parent).then_some(task.pid));
        }
        family.into_iter().for_each(|pid| _ = self.send(pid, signal));
    }

    /// Returns whether there is such a task.
    pub fn send(&mut self, pid: Pid, signal: Signal) -> bool {
        let mut tasks = self.process.tasks.iter_mut().chain([&mut *self.task]);
        let Some(task) = tasks.find(|task| task.pid == pid) else { return false };
        if pid != 1 || signal != Signal::Kill && task.handles(signal) {
            task.receive(self.host, signal);
        }
        self.round.forget(pid);
        true
    }
}
