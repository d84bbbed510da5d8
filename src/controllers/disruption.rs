//! The disruption controller reports how many evictions each PodDisruptionBudget can spare.

use crate::api::{Key, Kind, conditions};
use crate::apiserver::ApiResult;
use crate::apiserver::budget::Budget;
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::say;

pub const CONTROLLER: Controller = Controller {
    name: "disruption",
    title: || say!("Disruption controller"),
    component: "disruption-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        watch.own(change, Kind::PodDisruptionBudget);
        if change.kind() == Kind::Pod {
            watch.selecting(change, Kind::PodDisruptionBudget);
        }
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    let budget = Budget::of(cx.cache(), &object);
    let (Budget { expected, healthy, desired_healthy }, allowed) = (&budget, budget.allowed());
    cx.actual(say!("{healthy} of {expected:pod} healthy", healthy, expected));
    cx.desired(say!("At least {desired_healthy} healthy", desired_healthy));
    cx.reason(say!(
        "With {healthy} healthy and {desired_healthy} needed, {allowed} can be spared.",
        healthy,
        desired_healthy,
        allowed
    ));
    let mut changed = object.value().clone();
    let counts = [("expectedPods", *expected), ("currentHealthy", *healthy), ("desiredHealthy", *desired_healthy)];
    for (field, count) in
        counts.into_iter().chain([("disruptionsAllowed", allowed), ("observedGeneration", object.generation())])
    {
        changed.slot("status").set(field, count);
    }
    let reason = if allowed > 0 { "SufficientPods" } else { "InsufficientPods" };
    conditions::set(
        &mut changed,
        conditions::new("DisruptionAllowed", conditions::truth(allowed > 0), reason, "", cx.now()),
    );
    cx.update_status(&object, &changed)?;
    cx.rest(say!("Budget {name} allows {allowed:eviction} now.", name = key.name, allowed))
}
