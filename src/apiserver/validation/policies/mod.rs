//! The fields that set a policy. Under rules that ignore those fields, nothing here is asked of them.

mod autoscaler;
mod job;
mod limit_range;
mod pod;

use super::field::Field;
use crate::api::zone::Zone;
use crate::api::{Kind, Object, PriorityClass};
use crate::apiserver::Rule;

const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

pub fn check(kind: Kind, root: &Field, old: Option<&Object>) {
    let spec = root.get("spec");
    match kind {
        Kind::LimitRange => limit_range::check(&spec),
        Kind::PriorityClass => priority_class(root, old),
        Kind::HorizontalPodAutoscaler => autoscaler::check(&spec),
        Kind::Job => job::check(&spec, old),
        Kind::CronJob => {
            spec.given("timeZone").iter().for_each(time_zone);
            job::check(&spec.get("jobTemplate.spec"), None);
        }
        _ => {}
    }
    kind.pod_spec_path().iter().for_each(|path| pod::check(&root.get(path)));
}

fn time_zone(zone: &Field) {
    match zone.str() {
        "" => zone.invalid("timeZone must be nil or non-empty string"),
        name if name.eq_ignore_ascii_case("Local") => {
            zone.invalid("timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones")
        }
        name if Zone::named(name).is_none() => zone.invalid(&format!("unknown time zone {name}")),
        _ => {}
    }
}

fn priority_class(root: &Field, old: Option<&Object>) {
    let name = root.get("metadata.name");
    if name.str().starts_with("system-") {
        if !PriorityClass::SYSTEM.contains(&name.str()) {
            name.forbidden(&format!(
                "priority class names with 'system-' prefix are reserved for system use only. \
                 error: {} is not a known system priority class",
                name.str()
            ));
        }
    } else if root.int_at("value") > HIGHEST_USER_PRIORITY {
        root.get("value")
            .forbidden(&format!("maximum allowed value of a user defined priority is {HIGHEST_USER_PRIORITY}"));
    }
    root.get("preemptionPolicy").one_of(&["PreemptLowerPriority", "Never"]);
    let changed =
        |path: &str| old.filter(|old| old.at(path) != root.at(path)).map(|_| root.get(path).under(Rule::Immutable));
    changed("value").inspect(|value| value.forbidden("may not be changed in an update."));
    changed("preemptionPolicy").inspect(|policy| policy.invalid("field is immutable"));
}
