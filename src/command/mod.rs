//! What a command of the terminal is given: the session, its arguments, its streams, and a way to wait.

mod connections;
pub(crate) mod download;
pub(crate) mod folders;
pub(crate) mod io;
mod state;
pub(crate) mod wait;
pub(crate) mod web;

pub(crate) use crate::args;
pub(crate) use connections::{Attachment, Forward, PortJob, RunOptions};
pub use state::{Editing, File, ShellState, is_manifest};

use crate::sim::Sim;
use io::{Failure, Outcome};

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
    pub desk: ShellState,
}

pub fn read(desk: &ShellState, tool: &str, path: &str) -> Outcome<String> {
    desk.read(path)
        .map(|text| text.to_string())
        .ok_or_else(|| Failure::plain(format!("{tool}: {path}: No such file or directory")))
}
