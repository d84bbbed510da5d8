//! What a controller knows that is not in the API.

use crate::api::Object;
use crate::apiserver::Change;
use crate::value::Value;

/// What a controller remembers about one key, beyond what the API holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    /// Its expectations: objects, by birth, that it has created or deleted and its cache has not shown yet.
    pub unseen_creations: Vec<u64>,
    pub unseen_deletions: Vec<u64>,
    pub failures: i64,
    pub notes: Value,
}

impl Memory {
    pub fn unseen(&self) -> usize {
        self.unseen_creations.len() + self.unseen_deletions.len()
    }

    /// Ticks off what `change` shows.
    pub(super) fn observe(&mut self, change: &Change) {
        let tick_off = |unseen: &mut Vec<u64>| {
            if let Some(at) = unseen.iter().position(|each| *each == change.object().born()) {
                unseen.remove(at);
            }
        };
        tick_off(&mut self.unseen_creations);
        if change.after.as_ref().is_none_or(Object::is_deleting) {
            tick_off(&mut self.unseen_deletions);
        }
    }
}
