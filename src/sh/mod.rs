//! The shell language and its standard programs, over a trait for files, time and programs. It knows no Kubernetes.
//!
//! A `Process` is a set of tasks and pipes. `process.rs` gives each task a turn, `interpreter.rs` takes one step of a
//! task's stack, and `programs/` has what a command can turn into.

mod arithmetic;
mod builtins;
mod escapes;
mod exec;
mod expansion;
mod format;
mod host;
mod interpreter;
mod machine;
mod options;
mod pattern;
mod process;
mod programs;
mod reader;
mod regex;
mod scope;
mod signals;
mod simple;
mod streams;
mod syntax;
mod task;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use format::{Arguments, format};
pub use host::Stream;
pub(crate) use host::{
    Dialect, FileError, Host, Invocation, Launch, Launcher, Metadata, ProgramId, Progress, Signal, Status, Streams,
    resolve,
};
pub(crate) use process::{MOST_TASKS, Process};
pub(crate) use programs::{command_names, has_program, interval, long_options};
pub(crate) use syntax::tree::name_length;
pub(crate) use syntax::{Grammar, SyntaxError, bare_words, check, first_command, without_prompt};
pub use syntax::{Missing, quote};
pub(crate) use terminal::{HOME, LoginShell};
