//! Changing a tree. A part that other trees share is copied first, so they never see the change.

use super::{Text, Value, index_of, position, split_first_key, text};
use std::rc::Rc;

impl Value {
    /// Turns anything but a map into an empty map first.
    pub fn entries_mut(&mut self) -> &mut Vec<(Text, Value)> {
        if !self.is_map() {
            *self = Value::Map(Rc::default());
        }
        let Value::Map(entries) = self else { unreachable!("just made a map") };
        Rc::make_mut(entries)
    }

    /// Turns anything but a list into an empty list first.
    pub fn items_mut(&mut self) -> &mut Vec<Value> {
        if !self.is_list() {
            *self = Value::List(Rc::default());
        }
        let Value::List(items) = self else { unreachable!("just made a list") };
        Rc::make_mut(items)
    }

    /// The entry under `key`, added as null if it is absent.
    pub fn slot(&mut self, key: &str) -> &mut Value {
        let at = index_of(self.entries(), key).unwrap_or_else(|| self.add_key(key));
        &mut self.entries_mut()[at].1
    }

    /// Returns the place of the new entry.
    fn add_key(&mut self, key: &str) -> usize {
        let (Ok(at) | Err(at)) = position(self.entries(), key);
        if let Value::Map(shared) = self
            && Rc::strong_count(shared) > 1
        {
            let mut copy = Vec::with_capacity(shared.len() + 1);
            copy.extend_from_slice(shared);
            *shared = Rc::new(copy);
        }
        let entries = self.entries_mut();
        // Doubling would leave nearly half of each stored pod empty.
        if entries.len() == entries.capacity() {
            entries.reserve_exact(2 + entries.len() / 16);
        }
        entries.insert(at, (text::shared(key), Value::Null));
        at
    }

    pub fn slot_at(&mut self, path: &str) -> &mut Value {
        match split_first_key(path) {
            Some((key, deeper)) => self.slot(key).slot_at(deeper),
            None => self.slot(path),
        }
    }

    /// The items of the list at `path`, to change in place. An absent list stays absent.
    pub fn each_at(&mut self, path: &str) -> &mut [Value] {
        if self.items_at(path).is_empty() { &mut [] } else { self.slot_at(path).items_mut() }
    }

    /// Sets one key, which may contain dots. Null removes it.
    pub fn put(&mut self, key: &str, value: Value) {
        if !value.is_null() {
            *self.slot(key) = value;
        } else if let Some(at) = index_of(self.entries(), key) {
            self.entries_mut().remove(at);
        }
    }

    /// Sets the value at a dotted path. Null removes it.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        self.set_value(path, value.into());
    }

    fn set_value(&mut self, path: &str, value: Value) {
        if value.is_null() {
            return self.remove(path);
        }
        // Leaving an equal value alone keeps the tree shared with its copies.
        if *self.at(path) != value {
            *self.slot_at(path) = value;
        }
    }

    pub fn remove(&mut self, path: &str) {
        match path.rsplit_once('.') {
            Some((parent, key)) if self.at(parent).entry(key).is_some() => self.slot_at(parent).put(key, Value::Null),
            Some(_) => {}
            None => self.put(path, Value::Null),
        }
    }

    #[must_use]
    pub fn with(&self, path: &str, value: impl Into<Value>) -> Value {
        let mut copy = self.clone();
        copy.set(path, value);
        copy
    }

    /// Sets the value at `path` unless there is one.
    pub fn fill(&mut self, path: &str, value: impl Into<Value>) {
        if !self.has(path) {
            self.set(path, value);
        }
    }
}
