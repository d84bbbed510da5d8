//! A task is what Unix calls a process: a shell, a subshell or a program. Its stack is a list of frames, so that it can
//! stop anywhere and be copied.

use super::programs::Program;
use super::scope::{ENTRY_BYTES, Scope, Table, Variable};
use super::syntax::Grammar;
use super::syntax::tree::Node;
use super::{Dialect, ProgramId, Signal, Stream};
use crate::value::Text;
use std::rc::Rc;

pub type Pid = u32;
pub type PipeId = u32;
pub type Words = Rc<[String]>;

pub const STDIN: u8 = 0;
pub const STDOUT: u8 = 1;
pub const STDERR: u8 = 2;
/// Where a shell reads the output of `$(…)`. No script can name it, and no child inherits it.
pub const CAPTURE: u8 = u8::MAX;
/// The pipe that `Process::feed` fills.
pub const OWN_INPUT: PipeId = 0;

/// What a descriptor leads to.
#[derive(Clone, PartialEq)]
pub enum Channel {
    Null,
    Own(Stream),
    ReadEnd(PipeId),
    WriteEnd(PipeId),
    File(Text),
}

/// Where a shell's commands come from, which decides how its messages start.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The terminal's command line.
    Pasted,
    Interactive,
    Argument,
    File,
    /// The task is a program, and no shell.
    Program,
}

/// A command, and how far it has come.
#[derive(Clone, PartialEq)]
pub struct Activation {
    pub node: Node,
    pub stage: usize,
    /// Its status is being tested, so `set -e` does not apply inside it.
    pub is_tested: bool,
    /// What its expansion has found so far. After each `$(…)` the expansion starts again, and reads these back.
    pub answers: Vec<Option<Text>>,
}

/// Text that is parsed a line at a time, as it runs.
#[derive(Clone, PartialEq)]
pub struct Script {
    pub text: Text,
    pub offset: usize,
    pub line: usize,
    pub is_tested: bool,
}

/// Variables as they were before `local` or `NAME=value command` hid them.
pub type Hidden = Vec<(Text, Option<Variable>)>;

#[derive(Clone, PartialEq)]
pub(crate) enum Frame {
    Command(Activation),
    /// A `while` loop in its body. Its condition is a `Command`.
    While(Activation),
    /// With its items, and their bytes.
    For(Activation, Words, usize),
    Script(Script),
    /// Reads commands from standard input. It holds the lines of one that is not complete yet.
    Prompt(String),
    /// The terminal's shell waits for its next command.
    AwaitCommand,
    /// Waits for the foreground command, or for all of a pipeline.
    Children(Vec<Pid>),
    /// Waits for a `$(…)`, and holds what it has printed.
    Capture(Pid, String),
    /// Replaces the task with the program that its words name.
    Exec,
    Program(Text, Box<dyn Program>),
    Hosted(ProgramId),
    /// A function or a sourced file, with the caller's arguments if it has its own.
    Call(Option<Words>, Hidden),
    RestoreVariables(Hidden),
    /// The number of bindings to keep.
    RestoreDescriptors(usize),
    RestoreStatus(i32),
    /// This alias is being run, and is not expanded again.
    Alias(Text),
    /// Ends the shell if the command above it fails, for `set -e`.
    ExitOnFailure,
    /// Keeps the last command from replacing the shell.
    End,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Task {
    pub pid: Pid,
    pub parent: Pid,
    pub words: Words,
    pub frames: Vec<Frame>,
    /// A stack of bindings: the last one for a descriptor counts.
    pub descriptors: Vec<(u8, Channel)>,
    pub scope: Scope,
    /// The part of the scope that it shares with its parent, and does not pay for.
    pub inherited_bytes: usize,
    /// What its frames held when they were last weighed.
    pub frame_bytes: usize,
    pub dialect: Dialect,
    pub origin: Origin,
    /// `$0`, `$@`, `$$`, `$?` and `$!`.
    pub name: Text,
    pub arguments: Words,
    pub shell_pid: Pid,
    pub status: i32,
    pub last_job: Option<Pid>,
    pub line: usize,
    /// The status of the present command's last `$(…)`.
    pub substitution_status: Option<i32>,
    /// The running program has reported an error and gone on.
    pub has_complained: bool,
    /// Commands by the name of a signal, or `EXIT`. An empty one ignores the signal.
    pub traps: Table<Text>,
    pub pending: Vec<Signal>,
    /// Children that have ended, with their statuses.
    pub ended: Vec<(Pid, i32)>,
    pub is_background: bool,
    /// It was started from inside a `while` loop.
    pub is_in_loop: bool,
}

pub fn bytes_of(words: &[String]) -> usize {
    words.iter().map(|word| word.len() + ENTRY_BYTES).sum()
}

impl Activation {
    pub fn of(node: &Node, is_tested: bool) -> Activation {
        Activation { node: node.clone(), stage: 0, is_tested, answers: Vec::new() }
    }
}

impl Script {
    pub fn of(text: Text) -> Script {
        Script { text, offset: 0, line: 1, is_tested: false }
    }
}

impl Frame {
    pub fn bytes(&self) -> usize {
        let hidden_bytes = |hidden: &Hidden| -> usize {
            hidden.iter().filter_map(|(_, variable)| variable.as_ref()?.value.as_deref()).map(str::len).sum()
        };
        match self {
            Frame::Command(command) => command.answers.iter().flatten().map(|answer| answer.len()).sum(),
            Frame::For(_, _, bytes) => *bytes,
            Frame::Script(script) => script.text.len(),
            Frame::Prompt(text) | Frame::Capture(_, text) => text.len(),
            Frame::Program(_, program) => program.bytes(),
            Frame::Call(arguments, hidden) => arguments.as_deref().map_or(0, bytes_of) + hidden_bytes(hidden),
            Frame::RestoreVariables(hidden) => hidden_bytes(hidden),
            _ => 0,
        }
    }
}

impl Task {
    pub fn first(pid: Pid, words: Words, scope: Scope, dialect: Dialect) -> Task {
        let own = [Channel::ReadEnd(OWN_INPUT), Channel::Own(Stream::Out), Channel::Own(Stream::Error)];
        Task {
            pid,
            parent: 0,
            words,
            frames: Vec::new(),
            descriptors: (STDIN..=STDERR).zip(own).collect(),
            scope,
            inherited_bytes: 0,
            frame_bytes: 0,
            dialect,
            origin: Origin::Program,
            name: "sh".into(),
            arguments: Rc::new([]),
            shell_pid: pid,
            status: 0,
            last_job: None,
            line: 1,
            substitution_status: None,
            has_complained: false,
            traps: Table::default(),
            pending: Vec::new(),
            ended: Vec::new(),
            is_background: false,
            is_in_loop: false,
        }
    }

    pub fn fork(&self, pid: Pid, frame: Frame) -> Task {
        let mut child = Task {
            parent: self.pid,
            frames: vec![frame],
            descriptors: self.descriptors.clone(),
            inherited_bytes: self.scope.bytes(),
            origin: self.origin,
            name: self.name.clone(),
            arguments: self.arguments.clone(),
            shell_pid: self.shell_pid,
            status: self.status,
            last_job: self.last_job,
            line: self.line,
            traps: self.ignored_signals(),
            is_background: self.is_background,
            is_in_loop: self.is_looping(),
            ..Task::first(pid, self.words.clone(), self.scope.clone(), self.dialect)
        };
        child.close_hidden_descriptors();
        child
    }

    /// The traps that outlast a fork or an exec.
    pub fn ignored_signals(&self) -> Table<Text> {
        let mut ignored = Table::default();
        for (name, action) in self.traps.entries().iter().filter(|(_, action)| action.is_empty()) {
            ignored.insert(name, action.clone());
        }
        ignored
    }

    pub fn is_looping(&self) -> bool {
        let is_loop = |frame: &Frame| match frame {
            Frame::Command(command) => matches!(*command.node, super::syntax::tree::Command::While { .. }),
            frame => matches!(frame, Frame::While(_)),
        };
        self.is_in_loop || self.frames.iter().any(is_loop)
    }

    pub fn grammar(&self) -> Grammar {
        if self.origin == Origin::Pasted { Grammar::Pasted } else { Grammar::Of(self.dialect) }
    }

    pub fn channel(&self, descriptor: u8) -> &Channel {
        self.descriptors.iter().rfind(|(each, _)| *each == descriptor).map_or(&Channel::Null, |(_, channel)| channel)
    }

    pub fn holds(&self, channel: &Channel) -> bool {
        self.descriptors.iter().any(|(_, each)| each == channel)
    }

    /// For a task that will never go back to its earlier bindings.
    pub fn close_hidden_descriptors(&mut self) {
        for (descriptor, channel) in std::mem::take(&mut self.descriptors) {
            self.descriptors.retain(|(each, _)| *each != descriptor);
            self.descriptors.extend((descriptor != CAPTURE).then_some((descriptor, channel)));
        }
    }

    pub fn bytes(&self) -> usize {
        self.scope.bytes().saturating_sub(self.inherited_bytes) + self.frame_bytes
    }

    /// Pops frames until `count` are left, and undoes what each has set up.
    pub fn unwind_to(&mut self, count: usize) {
        while self.frames.len() > count {
            if let Some(frame) = self.frames.pop() {
                self.leave(frame);
            }
        }
    }

    pub fn leave(&mut self, frame: Frame) {
        match frame {
            Frame::Call(arguments, hidden) => {
                self.arguments = arguments.unwrap_or(self.arguments.clone());
                self.reveal(hidden);
            }
            Frame::RestoreVariables(hidden) => self.reveal(hidden),
            Frame::RestoreDescriptors(count) => self.descriptors.truncate(count),
            Frame::Capture(..) => self.descriptors.retain(|(descriptor, _)| *descriptor != CAPTURE),
            _ => {}
        }
    }

    fn reveal(&mut self, hidden: Hidden) {
        for (name, variable) in hidden.into_iter().rev() {
            match variable {
                Some(variable) => self.scope.variables.insert(&name, variable),
                None => _ = self.scope.variables.remove(&name),
            }
        }
    }

    /// Ends the shell or program. Only a trap on `EXIT` still runs.
    pub fn exit(&mut self, status: i32) {
        self.unwind_to(0);
        self.status = status;
    }
}
