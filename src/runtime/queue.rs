//! A work queue. It holds a key once, however many changes have asked for it.

use crate::api::{Key, Kind, Time};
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
    /// Each item's place, after the number of its key. It holds no pointers, so history copies its nodes cheaply.
    places: Tree<(u64, Turn), ()>,
    numbers_pods_by_birth: bool,
    by_urgency: [usize; 3],
}

impl WorkQueue {
    /// For a controller that forgets each pod when it goes, and so never takes one for a later pod of the same name.
    /// Pods that move together then lie together, and a step visits few of the nodes of `places`.
    pub(super) fn of_particular_pods() -> WorkQueue {
        WorkQueue { numbers_pods_by_birth: true, ..WorkQueue::default() }
    }

    fn number(&self, key: &Key) -> u64 {
        if self.numbers_pods_by_birth && key.kind == Kind::Pod { key.likely_birth() } else { key.digest }
    }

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
        self.find(key).map(|(_, item)| item)
    }

    /// Two keys can share a number, so the item has the last word.
    fn find(&self, key: &Key) -> Option<(Turn, &Item)> {
        if self.is_empty() {
            return None;
        }
        let number = self.number(key);
        // A key that was not taken from its pod has no birth.
        if number == 0 {
            return self.items.iter().find(|(_, item)| item.key == *key).map(|(place, item)| (*place, &**item));
        }
        let mut places = self.places.iter_from(&(number, (i64::MIN, 0)));
        loop {
            let (&(_, place), ()) = places.next().filter(|((each, _), ())| *each == number)?;
            if let Some(item) = self.items.get(&place).filter(|item| item.key == *key) {
                return Some((place, item));
            }
        }
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut Item> {
        let (place, _) = self.find(key)?;
        self.items.get_mut(&place).map(Rc::make_mut)
    }

    pub fn has(&self, patience: Urgency) -> bool {
        self.by_urgency[patience as usize] > 0
    }

    /// Takes the place of any item with the same key.
    pub fn insert(&mut self, place: Turn, item: Item) {
        self.remove(&item.key);
        self.insert_absent(place, item);
    }

    /// [`WorkQueue::insert`], for a key that is known not to be queued.
    pub(super) fn insert_absent(&mut self, place: Turn, item: Item) {
        self.places.insert((self.number(&item.key), place), ());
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
            None => self.insert_absent(item.turn, item),
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<Item> {
        let (place, _) = self.find(key)?;
        self.vacate(place)
    }

    pub fn pop_if(&mut self, wanted: impl FnOnce(&Item) -> bool) -> Option<Item> {
        let (&place, _) = self.items.first_entry().filter(|(_, first)| wanted(first))?;
        self.vacate(place)
    }

    fn vacate(&mut self, place: Turn) -> Option<Item> {
        let item = self.items.remove_present(&place)?;
        self.places.remove_present(&(self.number(&item.key), place));
        self.by_urgency[item.patience as usize] -= 1;
        Some(Rc::unwrap_or_clone(item))
    }
}
