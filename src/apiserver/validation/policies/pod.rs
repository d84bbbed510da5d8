//! A pod's own resources, and the label keys of its placement rules.

use crate::api::node::{PREFERRED, REQUIRED};
use crate::api::pod::{self, SHARED_RESOURCES};
use crate::apiserver::formats::Format;
use crate::apiserver::validation::field::Field;
use crate::apiserver::validation::pod::requests_within_limits;
use crate::value::quantity::Quantity;

pub fn check(spec: &Field) {
    spec.given("resources").iter().for_each(|budget| resources(spec, budget));
    for affinity in ["affinity.podAffinity", "affinity.podAntiAffinity"].map(|path| spec.get(path)) {
        affinity.each(REQUIRED).iter().for_each(label_keys);
        affinity.each(PREFERRED).iter().for_each(|preference| label_keys(&preference.get("podAffinityTerm")));
    }
    spec.each("topologySpreadConstraints").iter().for_each(label_keys);
}

fn resources(spec: &Field, budget: &Field) {
    let (limits, requests) = (budget.get("limits"), budget.get("requests"));
    for side in [&limits, &requests] {
        for (name, _) in side.entries().iter().filter(|(name, _)| !name.starts_with("hugepages-")) {
            let [cpu, memory] = SHARED_RESOURCES;
            side.keyed(name).holding(&name.into()).one_of(&[cpu, "hugepages-", memory]);
        }
    }
    requests_within_limits(budget);
    for (name, request) in requests.entries() {
        let sum = pod::container_total(spec, "requests", name);
        if sum.exceeds(Quantity::of(request)) {
            let why = format!("must be greater than or equal to aggregate container requests of {sum}");
            requests.keyed(name).invalid(&why);
        }
    }
    for (index, container) in spec.items_at("containers").iter().enumerate() {
        for (name, own) in container.at("resources.limits").entries() {
            if let Some(limit) = limits.entry(name).filter(|limit| Quantity::of(own).exceeds(Quantity::of(limit))) {
                let place = budget.get("containers").keyed(&index.to_string()).keyed(name).get("limits");
                place.invalid_as(own, &format!("must be less than or equal to pod limits of {limit}"));
            }
        }
    }
}

/// A pod's keys have been merged into its selector by now, so a key that was there already shows twice.
fn label_keys(term: &Field) {
    let selector = term.at("labelSelector");
    for field in ["matchLabelKeys", "mismatchLabelKeys"] {
        if selector.is_null() && term.has(field) {
            term.get(field).forbidden("must not be specified when labelSelector is not set");
        } else {
            term.each(field).iter().for_each(|key| key.format(Format::QualifiedName));
        }
    }
    for (index, key) in term.each("matchLabelKeys").iter().enumerate() {
        let expressions = selector.items_at("matchExpressions").iter().filter(|it| it.get("key") == key.value);
        if expressions.count() + usize::from(selector.get("matchLabels").entry(key.str()).is_some()) > 1 {
            term.keyed(&index.to_string()).invalid_as(key, "exists in both matchLabelKeys and labelSelector");
        }
        if term.at("mismatchLabelKeys").holds(key.str()) {
            key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
        }
    }
}
