//! Asking questions of a tree, comparing two, and patching one.

pub mod diff;
pub mod fuel;
pub mod jsonpath;
pub mod patch;
