//! What one run of a script may use. Each is counted, never timed, so a run ends the same way on every machine.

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
#[derive(Clone, Copy, Debug)]
pub enum Overrun {
    Operations,
    Visits,
    BytesMade,
    ValueSize,
    Depth,
    ClosureDepth,
    CallLevels,
    Source,
    /// One of the host's, which knows which.
    Host,
}

impl Overrun {
    /// Its name and its size, which the host puts into words.
    pub fn limit(self) -> (&'static str, u64) {
        match self {
            Overrun::Operations => ("operations", MOST_OPERATIONS),
            Overrun::Visits => ("visits", MOST_VISITS),
            Overrun::BytesMade => ("mebibytesMade", MOST_BYTES_MADE >> 20),
            Overrun::ValueSize => ("valueSize", MOST_ITEMS as u64),
            Overrun::Depth => ("depth", MOST_DEPTH as u64),
            Overrun::ClosureDepth => ("closureDepth", MOST_DEPTH as u64),
            Overrun::CallLevels => ("callLevels", MOST_CALL_LEVELS as u64),
            Overrun::Source => ("source", MOST_SOURCE_BYTES as u64 >> 20),
            Overrun::Host => ("host", 0),
        }
    }
}
