//! The shell language and its standard programs, over a trait for files, time and programs. It knows no Kubernetes.
#![allow(dead_code, unused_imports)]

mod host;

pub use host::Stream;
pub(crate) use host::{
    Dialect, FileError, Host, Invocation, Launch, Launcher, Metadata, ProgramId, Progress, Signal, Status, Streams,
    resolve,
};
