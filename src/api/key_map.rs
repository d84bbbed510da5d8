//! A persistent map from keys, for look-ups that need no order.

use super::{Key, KeyRef};
use crate::value::tree::{Probe, Tree};
use std::cmp::Ordering;

/// A `Tree<Key, V>` that compares digests first, so that a look-up reads the names of only one key.
#[derive(Clone)]
pub(crate) struct KeyMap<V>(Tree<(u64, Key), V>);

/// A digest, and the key that settles a tie.
struct Lookup<'a, P>(u64, &'a P);

impl<P: Probe<Key>> Probe<(u64, Key)> for Lookup<'_, P> {
    fn compare(&self, (digest, key): &(u64, Key)) -> Ordering {
        self.0.cmp(digest).then_with(|| self.1.compare(key))
    }
}

impl<V> Default for KeyMap<V> {
    fn default() -> Self {
        KeyMap(Tree::default())
    }
}

impl<V: Clone + PartialEq> PartialEq for KeyMap<V> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<V: Clone> KeyMap<V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &Key) -> Option<&V> {
        self.0.get(&Lookup(key.digest, key))
    }

    pub fn find(&self, key: &KeyRef) -> Option<&V> {
        self.0.get(&Lookup(key.digest(), key))
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut V> {
        self.0.get_mut(&Lookup(key.digest, key))
    }

    /// Returns the value that the key had.
    pub fn insert(&mut self, key: &Key, value: V) -> Option<V> {
        self.0.insert((key.digest, key.clone()), value)
    }

    pub fn remove(&mut self, key: &Key) -> Option<V> {
        self.0.remove(&Lookup(key.digest, key))
    }
}
