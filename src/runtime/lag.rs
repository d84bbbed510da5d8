//! A watch that delivers late, and the cache that it feeds.

use crate::api::{Duration, Time};
use crate::apiserver::{ApiServer, Change, Store};
use crate::value::tree::Tree;

/// Further behind than either of these, a watch catches up at once, as a real one is made to list afresh.
const MOST_CHANGES: usize = 50_000;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, PartialEq)]
struct Parcel {
    due: Time,
    change: Change,
    /// What the API server had received when it was sent.
    bytes_received: u64,
}

#[derive(Clone, PartialEq)]
pub(super) struct Lag {
    pub delay: Duration,
    pub cache: Store,
    /// In the order of sending.
    on_the_way: Tree<u64, Parcel>,
    sent: u64,
}

impl Lag {
    pub fn new(delay: Duration, cache: Store) -> Lag {
        Lag { delay, cache, on_the_way: Tree::default(), sent: 0 }
    }

    pub fn backlog(&self) -> usize {
        self.on_the_way.len()
    }

    pub fn next_delivery(&self) -> Option<Time> {
        Some(self.on_the_way.first()?.due)
    }

    pub fn send(&mut self, changes: &[Change], api: &ApiServer) {
        for change in changes {
            let parcel =
                Parcel { due: api.now + self.delay, change: change.clone(), bytes_received: api.bytes_received() };
            self.on_the_way.insert(self.sent, parcel);
            self.sent += 1;
        }
    }

    pub fn is_too_far_behind(&self, api: &ApiServer) -> bool {
        self.backlog() > MOST_CHANGES
            || self.on_the_way.first().is_some_and(|first| api.bytes_received() - first.bytes_received > MOST_BYTES)
    }

    /// Puts the changes that are due by `until` into the cache, and returns them.
    pub fn deliver(&mut self, until: Time) -> Vec<Change> {
        let mut arrived = Vec::new();
        while self.next_delivery().is_some_and(|due| due <= until) {
            let first = self.sent - self.backlog() as u64;
            arrived.extend(self.on_the_way.remove(&first).map(|parcel| parcel.change));
        }
        arrived.iter().for_each(|change| self.cache.apply(change));
        arrived
    }
}
