//! What a controller knows that is not in the API.

use crate::api::{Key, KeyMap, Object};
use crate::apiserver::{ApiError, Change};
use crate::value::Value;
use std::rc::Rc;

/// What a controller remembers about one key, beyond what the API holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    /// Its expectations: objects, by birth, that it has created or deleted and its cache has not shown yet.
    pub unseen_creations: Vec<u64>,
    pub unseen_deletions: Vec<u64>,
    pub failures: i64,
    /// The last of them.
    pub(crate) error: Option<Rc<ApiError>>,
    pub notes: Value,
}

impl Memory {
    pub fn unseen(&self) -> usize {
        self.unseen_creations.len() + self.unseen_deletions.len()
    }

    /// Ticks off what `change` shows.
    fn observe(&mut self, change: &Change) {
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

/// All that one controller remembers. An empty memory takes no room.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Memories(KeyMap<Memory>);

impl Memories {
    pub fn get(&self, key: &Key) -> Memory {
        self.0.get(key).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, key: &Key, memory: Memory) {
        if memory == Memory::default() {
            self.0.remove(key);
        } else {
            self.0.insert(key, memory);
        }
    }

    /// Ticks off what `change` shows among the expectations of `key`.
    pub fn observe(&mut self, key: &Key, change: &Change) {
        if self.0.get(key).is_some_and(|memory| memory.unseen() > 0)
            && let Some(memory) = self.0.get_mut(key)
        {
            memory.observe(change);
            if *memory == Memory::default() {
                self.0.remove(key);
            }
        }
    }
}
