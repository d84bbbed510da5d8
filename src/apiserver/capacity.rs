//! How much the cluster may hold. A runaway controller is refused by name, long before memory runs out.

use super::{ApiError, ApiResult, Change};
use crate::api::{Key, Kind, Object};
use crate::value::tree::Tree;
use crate::value::{NULL, Text, Value};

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

/// How much larger `after` is than `before`. It does not go into the parts that they share.
fn growth(before: &Value, after: &Value) -> i64 {
    let size = |value: &Value| value.size() as i64;
    match (before, after) {
        _ if before.is_same(after) => 0,
        (Value::Map(old), Value::Map(new)) => {
            let whole = |(field, value): &(Text, Value)| field.len() as i64 + size(value);
            let gained = new.iter().map(|it| before.entry(&it.0).map_or_else(|| whole(it), |was| growth(was, &it.1)));
            gained.sum::<i64>() - old.iter().filter(|it| after.entry(&it.0).is_none()).map(whole).sum::<i64>()
        }
        (Value::List(old), Value::List(new)) => {
            let (mut old, mut new, mut sum) = (&old[..], &new[..], 0);
            while let ([was, older @ ..], [is, newer @ ..]) = (old, new) {
                // Stepping over one item that came or went keeps the rest of a long list in line.
                (sum, old, new) = match () {
                    () if was.is_same(is) => (sum, older, newer),
                    () if older.first().is_some_and(|next| next.is_same(is)) => (sum - size(was), older, new),
                    () if newer.first().is_some_and(|next| next.is_same(was)) => (sum + size(is), old, newer),
                    () => (sum + growth(was, is), older, newer),
                };
            }
            sum + new.iter().map(size).sum::<i64>() - old.iter().map(size).sum::<i64>()
        }
        _ => size(after) - size(before),
    }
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
        self.bytes = self.bytes.saturating_add_signed(growth(before, after));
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

#[cfg(test)]
mod tests {
    use super::growth;
    use crate::map;
    use crate::value::Value;
    use crate::value::text::scramble;

    #[test]
    fn growth_is_the_difference_in_size_whatever_is_shared() {
        let parts: Vec<Value> =
            (0..12).map(|n| map! {"name": "x".repeat(n), "more": (n % 3 == 0).then_some(n)}).collect();
        let version = |seed: u64| {
            let kept = parts.iter().enumerate().filter(|(at, _)| scramble(seed) >> at & 3 != 0).map(|(_, part)| part);
            let odd = if seed.is_multiple_of(3) { Value::Null } else { parts[scramble(!seed) as usize % 12].clone() };
            map! {"list": Value::list(kept), "odd": odd, "number": seed as i64}
        };
        for (before, after) in (0..300).map(|seed| (version(seed), version(seed + 1))) {
            assert_eq!(growth(&before, &after), after.size() as i64 - before.size() as i64);
        }
    }
}
