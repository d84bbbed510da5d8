//! A container's files: those of its image, what it has written, and the volumes that are mounted over them.

mod disks;
mod generated;
mod mounts;
mod operations;
mod projection;
mod tree;

pub(super) use disks::Disk;
pub(crate) use projection::Settings;
pub(super) use tree::{Files, Owner};
