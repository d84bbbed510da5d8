//! How much the cluster may hold. A runaway controller is refused by name, long before memory runs out.

use super::{ApiError, ApiResult, Change};
use crate::api::{Key, Kind, Object};
use crate::value::tree::Tree;
use crate::value::{NULL, Value};

const MOST_OBJECTS: usize = 300_000;
const MOST_BYTES: u64 = 256 << 20;

/// How many objects of a kind there may be, and that number in words.
fn most_of(kind: Kind) -> (usize, &'static str) {
    match kind {
        // Kubernetes documents 150,000 pods, 10,000 Services and namespaces, and 5,000 nodes as its maximum.
        Kind::Pod => (200_000, "200,000"),
        Kind::Service | Kind::Namespace | Kind::Custom(_) => (10_000, "10,000"),
        Kind::Node => (5_000, "5,000"),
        Kind::CustomResourceDefinition => (500, "500"),
        _ => (50_000, "50,000"),
    }
}

/// The pods of a workload share their template, so only their number is limited.
fn is_weighed(object: &Object) -> bool {
    object.kind() != Kind::Pod || object.built_in_controller().is_none_or(|owner| owner.kind.workload().is_none())
}

/// The size of those fields of `object` that `other` does not have as they are.
fn size_apart_from(object: &Value, other: &Value) -> u64 {
    let own = object.entries().iter().filter(|(field, value)| other.entry(field) != Some(value));
    own.map(|(field, value)| field.len() as u64 + value.size()).sum()
}

/// What the stored objects use.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Usage {
    pub objects: usize,
    by_kind: Tree<Kind, usize>,
    bytes: u64,
}

impl Usage {
    pub fn apply(&mut self, change: &Change) {
        if change.before.is_none() {
            self.objects += 1;
            *self.by_kind.slot(&change.kind()) += 1;
        } else if change.after.is_none() {
            self.objects -= 1;
            *self.by_kind.slot(&change.kind()) -= 1;
        }
        let [before, after] = [&change.before, &change.after]
            .map(|side| side.as_ref().filter(|it| is_weighed(it)).map_or(NULL, Object::value));
        self.bytes = self.bytes + size_apart_from(after, before) - size_apart_from(before, after);
    }

    /// Whether there is room for one more object.
    pub fn admit(&self, key: &Key) -> ApiResult<()> {
        let (most, in_words) = most_of(key.kind);
        if self.by_kind.get(&key.kind).is_some_and(|count| *count >= most) {
            return Err(ApiError::over_limit(key, &format!("{in_words} {}", key.kind.plural())));
        }
        if self.objects >= MOST_OBJECTS {
            return Err(ApiError::over_limit(key, "300,000 objects"));
        }
        self.require_free_bytes(key)
    }

    /// A full cluster still takes a write that makes an object no larger, so that finalizers can be removed.
    pub fn admit_update(&self, old: &Object, new: &Value) -> ApiResult<()> {
        self.require_free_bytes(old.key()).or_else(|full| if new.size() > old.size() { Err(full) } else { Ok(()) })
    }

    fn require_free_bytes(&self, key: &Key) -> ApiResult<()> {
        if self.bytes >= MOST_BYTES { Err(ApiError::over_limit(key, "256 MiB of objects")) } else { Ok(()) }
    }
}
