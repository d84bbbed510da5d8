//! The arithmetic of a PodDisruptionBudget, which evictions and its controller share.

use super::Store;
use super::index::{Class, Query, Term};
use crate::api::workload::{Rounding, Share};
use crate::api::{Key, Kind, Object, Selector};

const HEALTHY: Class = Class::named("healthy");
const CONTROLLER: &str = "controller";

pub struct Budget {
    pub expected: i64,
    pub healthy: i64,
    pub desired_healthy: i64,
}

impl Budget {
    pub fn of(store: &Store, budget: &Object) -> Budget {
        let (selector, least) = (Selector::of(budget.at("spec.selector")), budget.at("spec.minAvailable"));
        let file = |pod: &Object| {
            let controller = pod.built_in_controller().map(Key::to_string).unwrap_or_default();
            let healthy = (pod.is_ready() && !pod.is_deleting()).then(|| HEALTHY.entry());
            healthy
                .into_iter()
                .chain([Class::of(CONTROLLER, &*controller).entry()])
                .filter(|_| covers(budget, pod))
                .collect()
        };
        let query = Query::new("budget", &[budget.at("spec.selector")]);
        let pods = store.index(store.scope_around(budget.namespace(), &selector), query, &file);
        let (healthy, families) = (pods.size(&HEALTHY) as i64, pods.classes(Term::Word(CONTROLLER)));
        let expected = match least.int() {
            Some(_) => families.map(|family| pods.size(family) as i64).sum(),
            None => {
                intended_pods(store, &families.filter_map(|family| pods.members(family).next()).collect::<Vec<_>>())
            }
        };
        let share = |value| Share::of(value, expected, Rounding::Up).pods;
        let desired_healthy = match budget.at("spec.maxUnavailable") {
            most if most.is_null() => share(least),
            most => (expected - share(most)).max(0),
        };
        Budget { expected, healthy, desired_healthy }
    }

    pub fn allowed(&self) -> i64 {
        if self.expected > 0 { (self.healthy - self.desired_healthy).max(0) } else { 0 }
    }
}

pub fn covers(budget: &Object, pod: &Object) -> bool {
    budget.has("spec.selector") && Selector::of(budget.at("spec.selector")).matches(pod.labels())
}

/// The replicas that the pods' owners ask for, whatever has become of the pods.
fn intended_pods(store: &Store, pods: &[&Object]) -> i64 {
    let scalable_owner = |child: &Object| store.get(child.built_in_controller().filter(|key| key.kind.is_scalable())?);
    let mut owners: Vec<&Object> = Vec::new();
    for pod in pods {
        let direct = scalable_owner(pod);
        let top = direct.map(|set| scalable_owner(set).unwrap_or(set));
        owners.extend(top.filter(|owner| !owners.contains(owner)));
    }
    owners.iter().map(|owner| owner.replicas()).sum()
}

pub fn allows_eviction(store: &Store, pod: &Object) -> bool {
    store.selecting(Kind::PodDisruptionBudget, pod.namespace(), pod.labels()).into_iter().all(|object| {
        let budget = Budget::of(store, object);
        let lets_sick_pods_go = object.str_at("spec.unhealthyPodEvictionPolicy") == "AlwaysAllow"
            || budget.healthy >= budget.desired_healthy && budget.desired_healthy > 0;
        budget.allowed() > 0 || !pod.is_ready() && lets_sick_pods_go
    })
}
