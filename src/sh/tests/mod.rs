//! The shell on a host that is all in memory.

mod cases;
mod host;
mod processes;
