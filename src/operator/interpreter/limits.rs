//! What one run of a script may use. Each is counted, never timed, so a run ends the same way on every machine.

use std::fmt;

pub const MOST_OPERATIONS: u64 = 300_000;
/// One operation can go through a large value, so the items that operations go through are counted too.
pub const MOST_VISITS: u64 = 100_000_000;
/// Every value that it makes or copies counts, also after it is dropped. So this bounds both memory and time.
pub const MOST_BYTES_MADE: u64 = 512 << 20;
pub const MOST_STRING_BYTES: usize = 1 << 20;
pub const MOST_ITEMS: usize = 50_000;
pub const MOST_DEPTH: usize = 100;
pub const MOST_CALL_LEVELS: usize = 16;
pub const MOST_EXPRESSION_DEPTH: usize = 48;
pub const MOST_VARIABLES: usize = 200;
pub const MOST_SOURCE_BYTES: usize = 1 << 20;

/// A limit that has been passed. A script cannot catch it.
#[derive(Clone, Debug)]
pub enum Overrun {
    Operations,
    Visits,
    BytesMade,
    ValueSize,
    Depth,
    ClosureDepth,
    CallLevels,
    Source,
    /// One of the host's, in its words.
    Host(String),
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Overrun::Operations => {
                write!(f, "it ran for more than {MOST_OPERATIONS} operations. Is there an endless loop?")
            }
            Overrun::Visits => {
                write!(f, "it went through more than {MOST_VISITS} items. Is a large value used in a loop?")
            }
            Overrun::BytesMade => {
                write!(f, "it made more than {} MiB of values. Is a large one copied in a loop?", MOST_BYTES_MADE >> 20)
            }
            Overrun::ValueSize => {
                write!(f, "a value grew past {} MiB of text or {MOST_ITEMS} items", MOST_STRING_BYTES >> 20)
            }
            Overrun::Depth => write!(f, "a value nests more than {MOST_DEPTH} deep"),
            Overrun::ClosureDepth => {
                write!(f, "closures hold one another more than {MOST_DEPTH} deep, which keeps too much memory in use")
            }
            Overrun::CallLevels => f.write_str("its calls nest too deep. Is there an endless recursion?"),
            Overrun::Source => write!(f, "the script is over kubestep's limit of {} MiB", MOST_SOURCE_BYTES >> 20),
            Overrun::Host(message) => f.write_str(message),
        }
    }
}
