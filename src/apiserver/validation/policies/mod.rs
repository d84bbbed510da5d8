//! What only the later rules ask of an object, so that work that was saved under the first still replays.

mod autoscaler;
mod job;
mod limit_range;
mod pod;
mod storage;

use super::field::Field;
use crate::api::zone::Zone;
use crate::api::{Kind, Object, PriorityClass};
use crate::apiserver::Rule;
use std::net::Ipv4Addr;

const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

pub fn check(kind: Kind, root: &Field, old: Option<&Object>) {
    let spec = root.get("spec");
    match kind {
        Kind::LimitRange => limit_range::check(&spec),
        Kind::PriorityClass => priority_class(root, old),
        Kind::HorizontalPodAutoscaler => autoscaler::check(&spec),
        Kind::PersistentVolumeClaim => old.into_iter().for_each(|old| storage::claim_update(&spec, old)),
        Kind::Secret => storage::secret(root),
        Kind::Endpoints => root.each("subsets").iter().for_each(endpoint_addresses),
        Kind::Job => job::check(&spec, old),
        Kind::CronJob => {
            spec.given("timeZone").iter().for_each(time_zone);
            job::check(&spec.get("jobTemplate.spec"), None);
        }
        _ => {}
    }
    kind.pod_spec_path().iter().for_each(|path| pod::check(&root.get(path)));
}

fn endpoint_addresses(subset: &Field) {
    for ip in ["addresses", "notReadyAddresses"].iter().flat_map(|list| subset.each(list)).map(|it| it.get("ip")) {
        match ip.str().parse::<Ipv4Addr>() {
            Ok(address) if address.is_loopback() => {
                ip.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)")
            }
            Err(_) if !ip.str().contains(':') => {
                ip.invalid("must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
                ip.invalid("must be a valid IP address");
            }
            _ => {}
        }
    }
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
