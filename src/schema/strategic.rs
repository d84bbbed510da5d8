//! Strategic merge: lists of containers, ports and the like merge by key, where plain merging would replace them.

use super::{Field, Shape};
use crate::map;
use crate::value::text::join;
use crate::value::{NULL, Value, sorted};

pub(super) const ORDER: &str = "$setElementOrder/";
pub(super) const DELETE_FROM_LIST: &str = "$deleteFromPrimitiveList/";

/// What `kubectl patch` does by default, directives included.
pub fn patch(shape: Shape, live: &Value, change: &Value) -> Result<Value, String> {
    Merge { shape, field: None, is_apply: false }.value(NULL, change, live)
}

/// Apply under the first rules: it sets what `wanted` has, removes what only `last` had, and leaves the rest of `live`.
pub fn three_way(shape: Shape, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
    Merge { shape, field: None, is_apply: true }.value(last, wanted, live)
}

#[derive(Clone, Copy)]
struct Merge {
    shape: Shape,
    field: Option<&'static Field>,
    is_apply: bool,
}

impl Merge {
    fn inner(self, key: &str) -> Merge {
        let field = self.shape.field(key);
        Merge { shape: field.map_or(Shape::ANY, |field| field.shape), field, ..self }
    }

    fn value(self, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        match self.field {
            _ if wanted.is_map() => self.map(last, wanted, live),
            Some(field) if wanted.is_list() && field.merges() => self.list(field.merge_key, last, wanted, live),
            _ => Ok(wanted.clone()),
        }
    }

    fn map(self, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        let mut merged = match wanted.get("$patch").str() {
            "delete" => return Ok(Value::Null),
            "" | "merge" if live.is_map() => live.clone(),
            "" | "merge" | "replace" => map! {},
            other => return Err(format!("unknown patch type: {other} in map: {}", go_map(wanted))),
        };
        for (key, _) in last.entries().iter().filter(|(key, _)| wanted.entry(key).is_none()) {
            merged.put(key, Value::Null);
        }
        for (key, child) in wanted.entries() {
            if let Some(list) = key.strip_prefix(DELETE_FROM_LIST) {
                merged.slot(list).items_mut().retain(|item| !child.items().contains(item));
            } else if let Some(list) = key.strip_prefix(ORDER) {
                merged.put(list, self.inner(list).ordered_list(wanted.get(list), child, merged.get(list))?);
            } else if !key.starts_with('$') && wanted.entry(&format!("{ORDER}{key}")).is_none() {
                merged.put(key, self.inner(key).value(last.get(key), child, merged.get(key))?);
            }
        }
        let is_union = self.is_apply && self.field.is_some_and(Field::retains_keys) && !wanted.is_zero();
        if is_union {
            merged.entries_mut().retain(|(key, _)| wanted.entry(key).is_some());
        } else if let Some(kept) = wanted.entry("$retainKeys") {
            merged.entries_mut().retain(|(key, _)| kept.holds(key));
        }
        Ok(merged)
    }

    fn list(self, key: &str, last: &Value, wanted: &Value, live: &Value) -> Result<Value, String> {
        if wanted.items().iter().any(|item| item.get("$patch").str() == "replace") {
            return Ok(Value::list(wanted.items().iter().filter(|item| item.entry("$patch").is_none())));
        }
        let place = |list: &Value, item: &Value| place_in(list.items(), item, key);
        let twin = |list: &Value, item: &Value| place(list, item).map_or(Value::Null, |at| list.items()[at].clone());
        let is_unmentioned = |(_, item): &(usize, &Value)| place(wanted, item).or(place(last, item)).is_none();
        let mut untouched = live.items().iter().enumerate().filter(is_unmentioned).peekable();
        let mut merged: Vec<Value> = Vec::new();
        for item in wanted.items() {
            require_merge_key(item, key)?;
            // Items that the patch does not name stay ahead of those that they were ahead of; new ones go first.
            while let Some((_, earlier)) = untouched.next_if(|(at, _)| Some(*at) < place(live, item)) {
                merged.push(earlier.clone());
            }
            let is_twin = |other: &&Value| identity(other, key) == identity(item, key);
            let has_twins = wanted.items().iter().filter(is_twin).count() > 1;
            let base = if has_twins { Value::Null } else { twin(live, item) };
            let item = if item.is_map() { self.map(&twin(last, item), item, &base)? } else { item.clone() };
            merged.extend(Some(item).filter(|item| !item.is_null()));
        }
        merged.extend(untouched.map(|(_, item)| item.clone()));
        Ok(merged.into())
    }

    /// A list whose patch gives its order, as that of apply does.
    fn ordered_list(self, changes: &Value, order: &Value, live: &Value) -> Result<Value, String> {
        let key = self.field.map_or("", |field| field.merge_key);
        check_order(changes, order, key)?;
        let (deleted, changes): (Vec<Value>, Vec<Value>) = changes.items().iter().cloned().partition(is_deletion);
        let mut merged = live.items().to_vec();
        merged.retain(|item| place_in(&deleted, item, key).is_none());
        for change in &changes {
            require_merge_key(change, key)?;
            match place_in(&merged, change, key) {
                Some(at) if change.is_map() => merged[at] = self.map(NULL, change, &merged[at])?,
                Some(_) => {}
                None => merged.push(change.clone()),
            }
        }
        // The server deletes in place, so a new item that fills a gap counts as having been last.
        let former = merged[..merged.len().min(live.items().len())].to_vec();
        let (named, others) = merged.into_iter().partition(|item| place_in(order.items(), item, key).is_some());
        let (mut others, mut all) = (in_order_of(others, &former, key).into_iter().peekable(), Vec::new());
        for item in in_order_of(named, order.items(), key) {
            let is_ahead = |other: &Value| place_in(&former, other, key) < place_in(&former, &item, key);
            all.extend(std::iter::from_fn(|| others.next_if(is_ahead)));
            all.push(item);
        }
        Ok(Value::list(all.into_iter().chain(others)))
    }
}

/// What tells an item from the others of its list. With no merge key, that is all of it.
pub(super) fn identity<'a>(item: &'a Value, key: &str) -> &'a Value {
    if key.is_empty() { item } else { item.get(key) }
}

fn place_in(list: &[Value], item: &Value, key: &str) -> Option<usize> {
    let wanted = identity(item, key);
    list.iter().position(|each| identity(each, key) == wanted)
}

fn is_deletion(item: &Value) -> bool {
    item.str_at("$patch") == "delete"
}

/// Items that `order` lacks come last.
pub(crate) fn in_order_of(items: Vec<Value>, order: &[Value], key: &str) -> Vec<Value> {
    let placed = items
        .into_iter()
        .map(|item| Value::from(vec![place_in(order, &item, key).unwrap_or(order.len()).into(), item]));
    let place = |pair: &Value| pair.items()[0].int();
    sorted(placed.collect(), &|a, b| place(a).cmp(&place(b))).iter().map(|pair| pair.items()[1].clone()).collect()
}

pub(super) fn require_merge_key(item: &Value, key: &str) -> Result<(), String> {
    if identity(item, key).is_null() {
        return Err(format!("map: {} does not contain declared merge key: {key}", go_map(item)));
    }
    Ok(())
}

/// The items of a patch must come in the order that it gives for the list.
pub(super) fn check_order(changes: &Value, order: &Value, key: &str) -> Result<(), String> {
    let (mut changed, mut rest) = (changes.items().iter().filter(|item| !is_deletion(item)), order.items().iter());
    if order.is_zero() || changed.all(|item| rest.any(|each| identity(each, key) == identity(item, key))) {
        return Ok(());
    }
    let (changes, order) = (go_map(changes), go_map(order));
    Err(format!("The order in patch list:\n{changes}\n doesn't match $setElementOrder list:\n{order}\n"))
}

/// A value as Go's `%v` prints it.
pub fn go_map(value: &Value) -> String {
    match value {
        Value::Map(entries) => {
            format!("map[{}]", join(entries.iter().map(|(key, each)| format!("{key}:{}", go_map(each))), " "))
        }
        Value::List(items) => format!("[{}]", join(items.iter().map(go_map), " ")),
        Value::Null => "<nil>".into(),
        other => other.to_string(),
    }
}
