//! The list in `status.conditions`.

use super::Time;
use crate::map;
use crate::value::Value;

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
    let [reason, message] = [reason, message].map(|text| Value::from(text).nonzero());
    map! {"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": now}
}

/// Puts `condition` in the place of its type. The time of the transition stays while the status does.
pub fn set(object: &mut Value, mut condition: Value) {
    let current = get(object, condition.str_at("type"));
    if current.get("status") == condition.get("status") {
        condition.set("lastTransitionTime", current.get("lastTransitionTime"));
    }
    if *current == condition {
        return;
    }
    let list = object.slot_at("status.conditions").items_mut();
    match list.iter_mut().find(|each| each.get("type") == condition.get("type")) {
        Some(slot) => *slot = condition,
        None => list.push(condition),
    }
}

pub fn remove(object: &mut Value, name: &str) {
    if !get(object, name).is_null() {
        let kept = Value::list(object.items_at("status.conditions").iter().filter(|each| each.str_at("type") != name));
        object.set("status.conditions", kept.nonzero());
    }
}
