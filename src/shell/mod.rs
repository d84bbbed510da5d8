//! The terminal: its command lines, the `sim` commands, and the programs that reach the cluster.

mod complete;
mod execution;
mod host;
pub(crate) mod job;
pub(crate) mod log;
#[cfg(not(target_arch = "wasm32"))]
pub mod masking;
mod operators;
mod program;
mod script;
mod simulation;
mod tools;
pub mod transcript;
pub(crate) mod version_1;

pub use crate::command::download::Download;
pub use crate::command::io::{Chunk, Stream};
pub use crate::command::wait::WaitMode;
pub use crate::command::web::WebAnswer;
pub use crate::command::{Editing, File, Session, ShellState, is_manifest};
pub use crate::sh::{Missing, quote};
pub use complete::{Completion, complete};
pub use execution::{Execution, stays_in_terminal};
pub(crate) use operators::refusal_of_new;
pub use script::{Gatherer, commands_in, heredoc, what_is_missing};
pub use tools::etcd::etcd_key;

// The paths and names of earlier releases.
#[doc(hidden)]
pub use crate::kubectl::{self, advice, print};
#[doc(hidden)]
pub use {Execution as Job, ShellState as Desk, WaitMode as Manner};

#[derive(Debug, PartialEq)]
pub struct Reply {
    /// Standard output and standard error together.
    pub output: String,
    pub status: i32,
}

impl Session {
    /// The prompt of the container that typed lines go to, after `kubectl exec -it` and the like.
    pub fn container_prompt(&self) -> Option<String> {
        kubectl::containers::prompt(self)
    }

    /// Runs a command line to its end. A command that waits runs the cluster until it can answer.
    pub fn exec(&mut self, line: &str) -> Reply {
        let mut execution = Execution::new(line);
        let status = execution.finish(self);
        execution.into_reply(status)
    }
}
