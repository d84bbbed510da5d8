//! The terminal: command lines, kubectl, the `sim` commands and a few Unix tools.

pub mod advice;
mod args;
mod complete;
mod desk;
mod io;
mod job;
pub mod kubectl;
#[cfg(not(target_arch = "wasm32"))]
pub mod masking;
mod operators;
pub mod print;
mod script;
mod simulation;
mod syntax;
mod tools;
pub mod transcript;
mod wait;

pub use complete::{Completion, complete};
pub use desk::{Desk, Editing, File, is_manifest};
pub use io::{Chunk, Stream};
pub use job::Job;
pub use script::{Gatherer, commands_in, heredoc};
pub use syntax::{Missing, quote, what_is_missing};
pub use tools::etcd::etcd_key;
pub use wait::Manner;

use crate::sim::Sim;

/// A cluster with a terminal on it.
///
/// ```
/// let mut session = kubestep::shell::Session::default();
/// session.exec("kubectl create deployment web --image=nginx --replicas=2; sim settle");
/// assert_eq!(session.exec("kubectl get pods --no-headers | wc -l").output, "2\n");
/// ```
#[derive(Clone, Default)]
pub struct Session {
    pub sim: Sim,
    pub desk: Desk,
}

#[derive(Debug, PartialEq)]
pub struct Reply {
    /// Standard output and standard error together.
    pub output: String,
    pub status: i32,
}

impl Session {
    /// Runs a command line to its end. A command that waits runs the cluster until it can answer.
    pub fn exec(&mut self, line: &str) -> Reply {
        let mut job = Job::new(line);
        let status = job.finish(self);
        job.into_reply(status)
    }
}
