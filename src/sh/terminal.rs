//! The terminal's own shell. It is handed one command at a time, and sleeps between command lines as a plain value.

use super::machine::{Machine, Step, Stop};
use super::scope::{Scope, Table};
use super::task::{Frame, Origin, Pid, Script, Task};
use super::{Dialect, Host, Process, Signal};
use crate::value::{Text, Value};
use std::rc::Rc;

pub(crate) const HOME: &str = "/home/user";

/// What the terminal's shell keeps from one command line to the next.
#[derive(Clone, PartialEq)]
pub(crate) struct LoginShell {
    scope: Scope,
    traps: Table<Text>,
    /// `$!`.
    last_job: Option<Pid>,
    /// `$?`.
    pub status: i32,
}

impl Default for LoginShell {
    fn default() -> LoginShell {
        LoginShell { scope: Scope::new(&[], HOME), traps: Table::default(), last_job: None, status: 0 }
    }
}

impl LoginShell {
    pub fn folder(&self) -> &Text {
        &self.scope.folder
    }

    pub fn set_folder(&mut self, folder: Text) {
        self.scope.folder = folder;
    }

    /// The names of its functions and aliases.
    pub fn command_names(&self) -> impl Iterator<Item = &str> {
        self.scope.command_names()
    }

    pub fn alias(&self, name: &str) -> Option<&Text> {
        self.scope.aliases.get(name)
    }

    /// As a map for saved work, without what is as in a new shell.
    pub fn to_value(&self) -> Value {
        let mut saved = self.scope.to_value(HOME);
        for (name, action) in self.traps.entries() {
            saved.slot("traps").put(name, action.into());
        }
        if let Some(pid) = self.last_job {
            saved.set("lastJob", i64::from(pid));
        }
        if self.status != 0 {
            saved.set("status", i64::from(self.status));
        }
        saved
    }

    pub fn from_value(saved: &Value) -> LoginShell {
        let mut traps = Table::default();
        saved.get("traps").entries().iter().for_each(|(name, action)| traps.insert(name, action.text()));
        LoginShell {
            scope: Scope::from_value(saved, HOME),
            traps,
            last_job: saved.get("lastJob").int().map(|pid| pid as Pid),
            status: (saved.int_at("status") as u8).into(),
        }
    }
}

impl Process {
    /// It has no input, and waits for [`Process::enter`].
    pub fn terminal(memory: usize) -> Process {
        let mut task =
            Task::first(super::process::ORDINARY_PID, Rc::new(["sh".into()]), Scope::default(), Dialect::Bash);
        task.origin = Origin::Pasted;
        task.frames.push(Frame::AwaitCommand);
        let mut process = Process::of(task, memory);
        process.is_terminal = true;
        process.close_input();
        process
    }

    /// Takes over the variables and all else, which another command line may have changed meanwhile.
    pub fn load(&mut self, shell: &LoginShell) {
        if let Some(task) = self.tasks.first_mut() {
            task.scope = shell.scope.clone();
            task.traps = shell.traps.clone();
            task.last_job = shell.last_job;
        }
    }

    pub fn store(&self, shell: &mut LoginShell) {
        shell.scope = self.scope().clone();
        shell.last_job = self.tasks.first().and_then(|task| task.last_job);
        shell.traps = self.tasks.first().map(|task| task.traps.clone()).unwrap_or_default();
    }

    /// Starts a command. `status` is that of the one before.
    pub fn enter(&mut self, command: &str, status: i32) {
        if let Some(task) = self.tasks.first_mut() {
            task.status = status;
            task.frames.push(Frame::Script(Script::of(command.into())));
        }
    }

    /// The status of the command that was entered, once that has ended.
    pub fn command_status(&self) -> Option<i32> {
        self.tasks.first().filter(|task| task.frames == [Frame::AwaitCommand]).map(|task| task.status)
    }

    pub fn has_background_jobs(&self) -> bool {
        self.tasks.iter().any(|task| task.is_background)
    }

    /// Ctrl-C: ends the command and every job. A trap on `INT` is the next to run.
    pub fn cancel_command(&mut self, host: &mut dyn Host) {
        let Some((shell, others)) = self.tasks.split_first_mut() else { return };
        others.iter_mut().for_each(|task| task.receive(host, Signal::Kill));
        if shell.origin != Origin::Pasted {
            return self.kill(host);
        }
        shell.return_to_prompt(Signal::Int.status());
        if shell.handles(Signal::Int) {
            shell.receive(host, Signal::Int);
        }
        self.debt = 0;
    }
}

impl Machine<'_> {
    pub fn await_command(&mut self) -> Step {
        self.task.frames.push(Frame::AwaitCommand);
        Err(Stop::Blocked(None))
    }
}
