//! The commands and flags of the real kubectl, from a table that `tools/kubectl_flags.py` generates.

use crate::command::args::Flag;

const TABLE: &str = include_str!("real.txt");

fn own_flags(command: &str) -> Option<&'static str> {
    TABLE.lines().find_map(|line| line.strip_prefix(command)?.strip_prefix(':'))
}

pub fn has_command(command: &str) -> bool {
    own_flags(command).is_some()
}

/// With those that every command has.
pub fn flags(command: &str) -> impl Iterator<Item = Flag> {
    [command, ""].map(own_flags).into_iter().flatten().flat_map(Flag::list)
}

pub fn has_flag(command: &str, name: &str) -> bool {
    flags(command).any(|flag| flag.name == name)
}
