//! The list in `status.conditions`.

use super::Time;
use super::view::view;
use crate::map;
use crate::value::text::digest;
use crate::value::{NULL, Value, position_of};
use std::cell::RefCell;

const SINCE: &str = "lastTransitionTime";

thread_local! {
    /// Recent conditions. Pods that move together get the same few, and so share them.
    static RECENT: RefCell<[Value; 32]> = RefCell::default();
}

view! {
    pub(crate) Condition(Value) {
        name: &'a str = "type";
        status: &'a str = "status";
        reason: &'a str = "reason";
        message: &'a str = "message";
        since: Option<Time> = "lastTransitionTime";
        last_update: Option<Time> = "lastUpdateTime";
    }
}

impl<'a> Condition<'a> {
    /// All its fields are empty if the object has no condition of this type.
    pub fn of(object: &'a Value, name: &str) -> Condition<'a> {
        Condition(get(object, name))
    }
}

/// The condition of this type on an object, or null.
pub fn get<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.at("status.conditions").find("type", name)
}

pub fn holds(object: &Value, name: &str) -> bool {
    get(object, name).str_at("status") == "True"
}

pub fn truth(holds: bool) -> &'static str {
    if holds { "True" } else { "False" }
}

/// A condition that changed just now. An empty reason or message is left out.
pub fn new(name: &str, status: &str, reason: &str, message: &str, now: Time) -> Value {
    let words = [("type", name), ("status", status), ("reason", reason), ("message", message)];
    let slot = words.iter().fold(0, |state, (_, word)| digest(state, word)) as usize;
    let since = Value::from(now);
    RECENT.with_borrow_mut(|recent| {
        let condition = &mut recent[slot % recent.len()];
        if *condition.get(SINCE) != since || words.iter().any(|(field, word)| condition.get(field).str() != *word) {
            let [reason, message] = [reason, message].map(|text| Value::from(text).nonzero());
            *condition =
                map! {"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": since};
        }
        condition.clone()
    })
}

/// Puts `condition` in the place of its type. The time of the transition stays while the status does.
pub fn set(object: &mut Value, condition: Value) {
    if let Some((at, condition)) = revision(object.items_at("status.conditions"), condition) {
        place(object.slot_at("status.conditions").items_mut(), at, condition);
    }
}

/// [`set`], for the list itself.
pub fn set_in(list: &mut Vec<Value>, condition: Value) {
    if let Some((at, condition)) = revision(list, condition) {
        place(list, at, condition);
    }
}

/// What to write and over which condition, unless that would change nothing.
fn revision(list: &[Value], mut condition: Value) -> Option<(Option<usize>, Value)> {
    let at = position_of(list, "type", condition.str_at("type"));
    let current = at.map_or(NULL, |at| &list[at]);
    if current.get("status") == condition.get("status") {
        condition.set(SINCE, current.get(SINCE));
    }
    (*current != condition).then_some((at, condition))
}

fn place(list: &mut Vec<Value>, at: Option<usize>, condition: Value) {
    match at {
        Some(at) => list[at] = condition,
        None => list.push(condition),
    }
}

pub fn remove(object: &mut Value, name: &str) {
    if !get(object, name).is_null() {
        let kept = Value::list(object.items_at("status.conditions").iter().filter(|each| each.str_at("type") != name));
        object.set("status.conditions", kept.nonzero());
    }
}
