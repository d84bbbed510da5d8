//! A work queue. It holds a key once, however many changes have asked for it.

use crate::api::{Key, KeyMap, Time};
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::value::tree::Tree;
use std::rc::Rc;

/// Why a key is in the queue.
#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    Change(Change),
    Timer,
    /// After this many failures in a row.
    Retry(i64),
    /// Something that is not in the API, such as a restart.
    Outside(Phrase),
}

/// Who is willing to wait for a timer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Urgency {
    /// Part of a pod's start or stop: `sim settle` waits for it.
    Soon,
    /// A deadline or a schedule: Play goes on to it.
    Later,
    /// A retry that may repeat for ever: nobody waits for it alone.
    Endless,
}

/// A place in line: by rank, then by age.
pub type Turn = (i64, u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub key: Key,
    /// The latest reason.
    pub wake: Trigger,
    /// How many earlier reasons it absorbed.
    pub merged: usize,
    pub turn: Turn,
    pub due: Time,
    pub patience: Urgency,
}

/// Items in an order, at most one for each key.
#[derive(Clone, Default, PartialEq)]
pub struct WorkQueue {
    items: Tree<Turn, Rc<Item>>,
    places: KeyMap<Turn>,
    by_urgency: [usize; 3],
}

impl WorkQueue {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn first(&self) -> Option<&Item> {
        self.items.first().map(Rc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().map(|(_, item)| &**item)
    }

    pub fn get(&self, key: &Key) -> Option<&Item> {
        self.items.get(self.places.get(key)?).map(Rc::as_ref)
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut Item> {
        self.items.get_mut(self.places.get(key)?).map(Rc::make_mut)
    }

    pub fn has(&self, patience: Urgency) -> bool {
        self.by_urgency[patience as usize] > 0
    }

    /// Takes the place of any item with the same key.
    pub fn insert(&mut self, place: Turn, item: Item) {
        if let Some(former) = self.places.insert(&item.key, place) {
            self.vacate(former);
        }
        self.by_urgency[item.patience as usize] += 1;
        self.items.insert(place, Rc::new(item));
    }

    /// A key that is queued already keeps its place.
    pub(super) fn enqueue(&mut self, item: Item) {
        match self.get_mut(&item.key) {
            Some(queued) => {
                queued.wake = item.wake;
                queued.merged += 1;
            }
            None => self.insert(item.turn, item),
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<Item> {
        let place = self.places.remove(key)?;
        self.vacate(place).map(Rc::unwrap_or_clone)
    }

    pub fn pop_if(&mut self, wanted: impl FnOnce(&Item) -> bool) -> Option<Item> {
        let key = self.first().filter(|first| wanted(first))?.key.clone();
        self.remove(&key)
    }

    fn vacate(&mut self, place: Turn) -> Option<Rc<Item>> {
        self.items.remove(&place).inspect(|item| self.by_urgency[item.patience as usize] -= 1)
    }
}
