//! Which part of the timeline a command has read and written.

use super::Trace;
use crate::api::Kind;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// The latest position that it started from or went to without making it.
    pub last_read: usize,
    /// The earliest position that it made. All that was recorded from there on is gone.
    pub first_written: Option<usize>,
    pub has_written_secret: bool,
}

impl Footprint {
    pub fn reading(position: usize) -> Footprint {
        Footprint { last_read: position, ..Footprint::default() }
    }

    pub fn writing(position: usize, trace: &Trace) -> Footprint {
        let has_written_secret = trace.writes.iter().any(|write| write.kind() == Kind::Secret);
        Footprint { last_read: 0, first_written: Some(position), has_written_secret }
    }

    /// Adds what the same command did next.
    pub fn extend(&mut self, later: Footprint) {
        // Once it has written, what lies further on is of its own making.
        if self.first_written.is_none() {
            self.last_read = self.last_read.max(later.last_read);
        }
        self.first_written = self.first_written.into_iter().chain(later.first_written).min();
        self.has_written_secret |= later.has_written_secret;
    }
}
