//! How large a script's value is. The figures are fixed, and near those of a 64-bit machine.

use super::limits::{MOST_DEPTH, MOST_VISITS, Overrun};
use rhai::{Array, Blob, Dynamic, FnPtr, ImmutableString, Map};

const ITEM_BYTES: u64 = 32;
const ENTRY_BYTES: u64 = 32;
/// A map's first node has room for eleven entries.
const MAP_BYTES: u64 = 480;
/// A map is slower to go through than a list.
const MAP_VISITS: u64 = 8;
const ENTRY_VISITS: u64 = 2;
/// Going through this much text takes as long as going through an item.
pub const BYTES_PER_VISIT: u64 = 16;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// What a copy takes. A copy of a closure shares the variables that it has captured.
    pub bytes: u64,
    /// The items to go through, those of captured variables included.
    pub visits: u64,
}

/// One link of `pod.spec.containers[0]`.
#[derive(Clone)]
pub enum Link {
    Field(ImmutableString),
    /// It may lead to any item.
    Index,
}

impl Size {
    pub fn of(value: &Dynamic) -> Result<Size, Overrun> {
        let mut size = Size::default();
        size.add(value, 0).map(|()| size)
    }

    pub fn of_text(length: usize) -> Size {
        Size { bytes: length as u64, visits: length as u64 / BYTES_PER_VISIT }
    }

    /// The bytes of the largest part of `value` that `links` can lead to, and the visits that it takes to find it.
    pub fn of_part(value: &Dynamic, links: &[Link]) -> Result<Size, Overrun> {
        let Some((link, rest)) = links.split_first() else { return Size::of(value) };
        let larger = |so_far: Size, part: &Dynamic| {
            let size = Size::of_part(part, rest)?;
            Ok(Size { bytes: so_far.bytes.max(size.bytes), visits: so_far.visits + ENTRY_VISITS + size.visits })
        };
        match (link, value.read_lock::<Map>(), value.read_lock::<Array>()) {
            (Link::Field(name), Some(map), _) => map.get(name.as_str()).into_iter().try_fold(Size::default(), larger),
            (Link::Index, Some(map), _) => map.values().try_fold(Size::default(), larger),
            (Link::Index, _, Some(items)) => items.iter().try_fold(Size::default(), larger),
            // Such as a letter of a text, or the length of a list.
            _ => Ok(Size { bytes: 0, ..Size::of(value)? }),
        }
    }

    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), Overrun> {
        if depth > MOST_DEPTH {
            return Err(Overrun::Depth);
        }
        // Closures can reach one variable by very many ways.
        if self.visits > MOST_VISITS {
            return Err(Overrun::Visits);
        }
        self.bytes += ITEM_BYTES;
        self.visits += 1;
        if value.is_int() {
            return Ok(());
        }
        if let Some(text) = value.read_lock::<ImmutableString>() {
            self.add_text(text.len());
        } else if let Some(map) = value.read_lock::<Map>() {
            self.bytes += MAP_BYTES;
            self.visits += MAP_VISITS;
            for (key, part) in map.iter() {
                self.bytes += ENTRY_BYTES;
                self.visits += ENTRY_VISITS;
                self.add_text(key.len());
                self.add(part, depth + 1)?;
            }
        } else if let Some(items) = value.read_lock::<Array>() {
            items.iter().try_for_each(|item| self.add(item, depth + 1))?;
        } else if let Some(blob) = value.read_lock::<Blob>() {
            self.add_text(blob.len());
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            for argument in function.curry() {
                let bytes = self.bytes;
                self.add(argument, depth + 1).map_err(|overrun| match overrun {
                    Overrun::Depth => Overrun::ClosureDepth,
                    other => other,
                })?;
                if argument.is_shared() {
                    self.bytes = bytes + ITEM_BYTES;
                }
            }
        }
        Ok(())
    }

    fn add_text(&mut self, length: usize) {
        let text = Size::of_text(length);
        self.bytes += text.bytes;
        self.visits += text.visits;
    }
}
