//! A pod's priority comes from its PriorityClass, or from the cluster's default one.

use crate::api::{Key, Kind, Object, PriorityClass};
use crate::apiserver::{ApiError, ApiResult, Store};
use crate::value::{Text, Value};

pub(super) fn is_default(class: &Object) -> bool {
    PriorityClass(class).is_default()
}

fn default_class(store: &Store) -> Option<&Object> {
    store.each(Kind::PriorityClass, "").find(|class| is_default(class))
}

fn class_of<'a>(store: &'a Store, spec: &Value) -> Option<PriorityClass<'a>> {
    store.find(Kind::PriorityClass, "", spec.entry("priorityClassName")?.str()).map(|class| PriorityClass(class))
}

pub(super) fn fill_default(store: &Store, spec: &mut Value) {
    spec.fill("priorityClassName", default_class(store).map(Object::name));
}

/// A pod may state its priority and its policy only as its class does. An unknown class is refused by [`resolve`].
pub(super) fn check_pod(store: &Store, key: &Key, spec: &Value) -> ApiResult<()> {
    let class = class_of(store, spec);
    if class.is_none() && spec.has("priorityClassName") {
        return Ok(());
    }
    let (priority, policy) = granted_by(class);
    let (field, stated, computed) = match (spec.get("priority").int(), spec.entry("preemptionPolicy")) {
        (Some(stated), _) if stated != priority => {
            ("integer value of priority", stated.to_string(), priority.to_string())
        }
        (_, Some(stated)) if stated.str() != policy => {
            ("string value of PreemptionPolicy", stated.to_string(), policy.into())
        }
        _ => return Ok(()),
    };
    let why = format!(
        "the {field} ({stated}) must not be provided in pod spec; \
         priority admission controller computed {computed} from the given PriorityClass name"
    );
    Err(ApiError::forbidden(key, &why))
}

fn granted_by(class: Option<PriorityClass<'_>>) -> (i64, &str) {
    class.map_or((0, "PreemptLowerPriority"), |class| (class.priority(), class.preemption_policy()))
}

/// The priority of the pod, and its policy on preemption.
pub(super) fn resolve(store: &Store, key: &Key, spec: &Value) -> ApiResult<(i64, Text)> {
    let (name, class) = (spec.str_at("priorityClassName"), class_of(store, spec));
    if class.is_none() && !name.is_empty() {
        return Err(ApiError::forbidden(key, &format!("no PriorityClass with name {name} was found")));
    }
    let (priority, policy) = granted_by(class);
    Ok((priority, policy.into()))
}

pub(super) fn check_class(store: &Store, key: &Key, class: &Value) -> ApiResult<()> {
    match default_class(store).filter(|other| PriorityClass(class).is_default() && other.key() != key) {
        Some(other) => {
            let why =
                format!("PriorityClass {} is already marked as default. Only one default can exist", other.name());
            Err(ApiError::forbidden(key, &why))
        }
        None => Ok(()),
    }
}
