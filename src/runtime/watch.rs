//! What a controller may do when it hears of a change: queue keys, and tick off what it was expecting.

use super::memory::Memories;
use super::{Environment, Item, Memory, Rules, Trigger, Turn, Urgency, WorkQueue};
use crate::api::{Duration, Key, Kind, Object, Time, Workload};
use crate::apiserver::{Change, Store};
use crate::node::{ContainerRuntime, Nodes};
use crate::phrase::Phrase;
use crate::say;
use crate::value::{Value, sorted};

/// A turn that is due later than this is put down to a timer. Under the first rules, an earlier one holds up the line.
const LONGEST_HOLD: Duration = Duration::from_seconds(2);

pub struct Watch<'a> {
    pub(super) queue: &'a mut WorkQueue,
    pub(super) timers: &'a mut WorkQueue,
    pub(super) memories: &'a mut Memories,
    pub(super) is_held: &'a mut bool,
    pub(super) settings: &'a Value,
    pub(super) change: &'a Change,
    /// Stands in the place of the change as the cause of a wake-up.
    pub(super) reason: Option<Trigger>,
    /// Numbers the wake-ups of all controllers, which run in that order.
    pub(super) sequence: &'a mut u64,
    pub(super) seen: Vec<&'static str>,
    pub(crate) nodes: &'a mut Nodes,
    pub(crate) rules: Rules,
    pub cache: &'a Store,
    pub environment: &'a Environment,
    pub now: Time,
}

/// A key can wait long, and would keep its deleted object in memory. So a large one leaves only its name behind.
fn trigger_for(change: &Change) -> Trigger {
    const LARGE_BYTES: u64 = 32 << 10;
    let (kind, object) = (change.kind(), change.object());
    if change.after.is_none() && kind != Kind::Pod && object.size() > LARGE_BYTES {
        return Trigger::Outside(say!("the removal of {kind} {name}", kind, name = object.name()));
    }
    Trigger::Change(change.clone())
}

impl Watch<'_> {
    fn item(&mut self, key: &Key, due: Time, patience: Urgency) -> Item {
        *self.sequence += 1;
        let wake = self.reason.clone().unwrap_or_else(|| trigger_for(self.change));
        Item { key: key.clone(), wake, merged: 0, turn: (0, *self.sequence), due, patience }
    }

    pub fn wake(&mut self, key: &Key) {
        let item = self.item(key, self.now, Urgency::Soon);
        self.queue.enqueue(item);
    }

    /// Sets the key's timer, unless it has an earlier one, which then takes on `patience`.
    pub fn wake_by(&mut self, key: &Key, latest: Time, patience: Urgency) {
        let due = self.timers.get(key).map_or(latest, |timer| timer.due.min(latest));
        let item = Item { wake: Trigger::Timer, ..self.item(key, due, patience) };
        self.timers.insert((due.0, item.turn.1), item);
    }

    /// Gives the key a chosen place in line, in place of any that it had.
    pub fn line_up(&mut self, key: &Key, turn: Turn, due: Time, patience: Urgency) {
        self.forget(key);
        let item = Item { turn, ..self.item(key, due, patience) };
        if due - self.now > LONGEST_HOLD {
            self.timers.insert_absent((due.0, *self.sequence), Item { wake: Trigger::Timer, ..item });
        } else if due > self.now && self.rules.runs_containers() {
            self.timers.insert_absent((due.0, *self.sequence), item);
        } else {
            self.queue.insert_absent(turn, item);
        }
    }

    pub(crate) fn runtime(&mut self) -> ContainerRuntime<'_> {
        self.environment.runtime(self.nodes, self.cache, self.now)
    }

    /// Names a better reason than the change itself for the wake-ups that follow.
    pub fn give_reason(&mut self, reason: Phrase) {
        self.reason = Some(Trigger::Outside(reason));
    }

    pub fn settings(&self) -> Value {
        self.settings.clone()
    }

    /// Stops or restarts the controller, whose queue goes on filling.
    pub fn hold(&mut self, is_held: bool) {
        *self.is_held = is_held;
    }

    pub fn forget(&mut self, key: &Key) {
        self.queue.remove(key);
        self.timers.remove(key);
    }

    /// True for the first change of a sort among those that arrive together. Guards work that each would repeat.
    pub fn is_first(&mut self, sort: &'static str) -> bool {
        let is_first = !self.seen.contains(&sort);
        self.seen.extend(is_first.then_some(sort));
        is_first
    }

    pub fn memory(&self, key: &Key) -> Memory {
        self.memories.get(key)
    }

    pub fn erase_memory(&mut self, key: &Key) {
        self.memories.set(key, Memory::default());
    }

    /// Wakes the changed object if it is of this kind.
    pub fn own(&mut self, change: &Change, kind: Kind) {
        if change.kind() == kind {
            if change.after.is_none() {
                self.erase_memory(change.object().key());
            }
            self.wake(change.object().key());
        }
    }

    /// If the changed object is a `child`, wakes its controller of kind `owner`, or those that could adopt it.
    pub fn owned(&mut self, change: &Change, child: Kind, owner: Kind) {
        if change.kind() != child {
            return;
        }
        let is_anothers = |side: &Object| side.built_in_controller().is_some_and(|key| key.kind != owner);
        if !owner.is_custom() && change.sides().all(is_anothers) {
            return;
        }
        let before = change.before.as_ref().and_then(|side| side.controller_key(owner));
        let after = change.after.as_ref().and_then(|side| side.controller_key(owner));
        if let Some(key) = &before {
            self.wake_owner(key, change);
        }
        if let Some(key) = after.as_ref().filter(|_| after != before) {
            self.wake_owner(key, change);
        }
        let is_news = || change.alters(Object::labels) || change.touches_owners();
        if let Some(orphan) = change.after.as_ref().filter(|it| it.is_orphan() && !it.is_deleting() && is_news()) {
            for suitor in self.cache.each(owner, orphan.namespace()) {
                if Workload(suitor).selector().matches(orphan.labels()) {
                    self.wake(suitor.key());
                }
            }
        }
    }

    fn wake_owner(&mut self, owner: &Key, change: &Change) {
        self.memories.observe(owner, change);
        if self.cache.get(owner).is_some() {
            self.wake(owner);
        }
    }

    /// Wakes the objects of a kind whose selector matches either side of the change, by name.
    pub(crate) fn selecting(&mut self, change: &Change, kind: Kind) {
        if !self.cache.may_have(kind) {
            return;
        }
        let (cache, sides) = (self.cache, change.sides().take(if change.alters(Object::labels) { 2 } else { 1 }));
        let found = sides.flat_map(|side| cache.selecting(kind, side.namespace(), side.labels()));
        let mut found = sorted(found.collect(), &|a, b| a.key().cmp(b.key()));
        found.dedup_by_key(|object| object.born());
        found.into_iter().for_each(|object| self.wake(object.key()));
    }

    /// Wakes every object of a kind in one namespace or, if that is empty, in all.
    pub fn all(&mut self, kind: Kind, namespace: &str) {
        self.cache.each(kind, namespace).for_each(|object| self.wake(object.key()));
    }
}
