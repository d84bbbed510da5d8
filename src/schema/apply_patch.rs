//! The strategic patch that client-side apply sends.
//!
//! It is made of two comparisons: what the file has dropped since the last apply, and where the live object differs from
//! the file. Items of a list are named by their merge key alone, so a patch cannot tell two that share one apart.

use super::strategic::{DELETE_FROM_LIST, ORDER, check_order, identity, in_order_of, require_merge_key};
use super::{Field, Shape};
use crate::map;
use crate::value::{Value, sorted};
use std::cmp::Ordering;

/// An empty map if there is nothing to send. For a custom kind it is a merge patch.
pub(crate) fn between(shape: Shape, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
    let dropped = Pass::Dropped.maps(shape, false, last, wanted)?;
    combine(shape, dropped, &Pass::Changed.maps(shape, false, live, wanted)?)
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Dropped,
    Changed,
}

impl Pass {
    fn maps(self, shape: Shape, is_union: bool, from: &Value, to: &Value) -> Result<Value, String> {
        let mut patch = map! {};
        for (key, new) in to.entries() {
            let (old, field) = (from.get(key), shape.field(key));
            match field.filter(|field| field.merges()) {
                Some(field) if !old.items().is_empty() && new.is_list() => self.lists(field, old, new, &mut patch)?,
                _ if old.is_map() && new.is_map() => {
                    let (shape, is_union) = field.map_or((Shape::ANY, false), |it| (it.shape, it.retains_keys()));
                    patch.put(key, self.maps(shape, is_union, old, new)?.nonzero());
                }
                _ if self == Pass::Changed && from.entry(key) != Some(new) => *patch.slot(key) = new.clone(),
                _ => {}
            }
        }
        let mut has_extra = false;
        for (key, old) in from.entries().iter().filter(|(key, _)| to.entry(key).is_none()) {
            has_extra |= !old.is_null();
            if self == Pass::Dropped {
                patch.slot(key);
            }
        }
        if is_union && (has_extra || !patch.is_zero()) {
            let kept = to.entries().iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key);
            patch.put("$retainKeys", Value::list(kept).nonzero());
        }
        Ok(patch)
    }

    fn lists(self, field: &Field, from: &Value, to: &Value, patch: &mut Value) -> Result<(), String> {
        let key = field.merge_key;
        from.items().iter().chain(to.items()).try_for_each(|item| require_merge_key(item, key))?;
        let compare = |a: &Value, b: &Value| identity(a, key).to_string().cmp(&identity(b, key).to_string());
        // kubectl's sort turns items with one key around, so those are paired from the last on.
        let by_key =
            |list: &Value| sorted(list.items().iter().rev().cloned().collect(), &compare).into_iter().peekable();
        let named = |item: &Value| if key.is_empty() { item.clone() } else { map! {}.with(key, item.get(key)) };
        let (mut olds, mut news, mut changed, mut dropped) = (by_key(from), by_key(to), Vec::new(), Vec::new());
        loop {
            let order = match (olds.peek(), news.peek()) {
                (None, None) => break,
                (Some(old), Some(new)) => compare(old, new),
                (old, _) => {
                    if old.is_some() {
                        Ordering::Less
                    } else {
                        Ordering::Greater
                    }
                }
            };
            match (olds.next_if(|_| order.is_le()), news.next_if(|_| order.is_ge())) {
                (Some(old), Some(new)) => {
                    let change = self.maps(field.shape, field.retains_keys(), &old, &new)?;
                    changed.extend((!change.is_zero()).then(|| change.with(key, new.get(key))));
                }
                (Some(old), None) if self == Pass::Dropped => dropped.push(named(&old)),
                (None, new) if self == Pass::Changed => changed.extend(new),
                _ => {}
            }
        }
        let order = Value::list(to.items().iter().map(named));
        let is_reordered = self == Pass::Changed && order != Value::list(from.items().iter().map(named));
        if is_reordered || !changed.is_empty() || !dropped.is_empty() {
            patch.put(&format!("{ORDER}{}", field.name), order);
        }
        let mut items = in_order_of(changed, to.items(), key);
        if key.is_empty() {
            patch.put(&format!("{DELETE_FROM_LIST}{}", field.name), Value::from(dropped).nonzero());
        } else {
            items.extend(dropped.iter().map(|item| item.with("$patch", "delete")));
        }
        patch.put(field.name, Value::from(items).nonzero());
        Ok(())
    }
}

/// Merges the second patch into the first. Nulls and directives stay, for the server to act on.
fn combine(shape: Shape, mut first: Value, second: &Value) -> Result<Value, String> {
    for (name, new) in second.entries() {
        let (old, field) = (first.get(name).clone(), shape.field(name));
        let inner = field.map_or(Shape::ANY, |field| field.shape);
        let (order, key) = (second.get(&format!("{ORDER}{name}")), field.map_or("", |field| field.merge_key));
        check_order(new, order, key)?;
        *first.slot(name) = if old.is_map() && new.is_map() {
            combine(inner, old, new)?
        } else if old.is_list() && order.is_list() {
            let mut items = old.items().to_vec();
            for item in new.items() {
                match items.iter_mut().find(|each| identity(each, key) == identity(item, key)) {
                    Some(twin) => *twin = combine(inner, twin.clone(), item)?,
                    None => items.push(item.clone()),
                }
            }
            in_order_of(items, order.items(), key).into()
        } else {
            new.clone()
        };
    }
    Ok(first)
}
