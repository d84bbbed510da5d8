//! The autoscaler of the first rules, for the work that was saved under them. It knows only CPU, and only after `sim load`.

use super::behaviour::{self, Windows};
use super::{PERIOD, TOLERANCE_PERCENT};
use crate::api::{Autoscaler, Key, Kind, Object, Pod, Workload, conditions, pod};
use crate::apiserver::ApiResult;
use crate::phrase::Arg;
use crate::runtime::{Context, Requeue, Urgency};
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::{map, say};

pub fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(autoscaler) = cx.get(key) else { return cx.gone(key) };
    let autoscaler = Autoscaler(&autoscaler);
    let (mut changed, now) = (autoscaler.value().clone(), cx.now());
    let Some(workload) = super::target(&autoscaler).and_then(|target| cx.get(&target)) else {
        let name = autoscaler.target().name();
        let message = format!("the HPA controller was unable to get the target's current scale: \"{name}\" not found");
        conditions::set(&mut changed, conditions::new("AbleToScale", "False", "FailedGetScale", &message, now));
        cx.update_status(&autoscaler, &changed)?;
        cx.remark(say!("Its target, {name}, does not exist.", name));
        return Ok(Requeue::At(now + PERIOD, Urgency::Endless));
    };
    let (current, least, most) = (workload.replicas(), autoscaler.min_replicas(), autoscaler.max_replicas());
    cx.actual(say!("{current:replica}", current));
    cx.desired(say!("From {least} to {most} replicas", least, most));
    conditions::set(
        &mut changed,
        conditions::new("AbleToScale", "True", "ReadyForNewScale", "recommended size matches current size", now),
    );
    let mut proposal = current;
    let (wanted, why) = if current == 0 {
        cx.remark(say!("The workload is scaled to zero, which switches autoscaling off."));
        (0, "")
    } else if current < least {
        (least, "Current number of replicas below Spec.MinReplicas")
    } else if current > most {
        (most, "Current number of replicas above Spec.MaxReplicas")
    } else if let Some(proposed) = propose(cx, autoscaler, &workload, &mut changed) {
        proposal = proposed.clamp(least, most);
        let wanted = restrain(cx, autoscaler, current, proposed, &mut changed);
        (
            wanted,
            if wanted > current {
                "cpu resource utilization (percentage of request) above target"
            } else {
                "All metrics below target"
            },
        )
    } else {
        (current, "")
    };
    if wanted != current {
        cx.update(&workload, workload.with("spec.replicas", wanted))?;
        cx.event(&autoscaler, "SuccessfulRescale", &format!("New size: {wanted}; reason: {why}"));
        cx.did(say!("Scaled {name} from {current} to {wanted}.", name = workload.name(), current, wanted));
        changed.set("status.lastScaleTime", now);
    }
    changed.set("status.currentReplicas", Value::from(current).nonzero());
    if wanted != current || conditions::holds(&changed, "ScalingActive") {
        changed.set("status.desiredReplicas", wanted);
    }
    cx.update_status(&autoscaler, &changed)?;
    Ok(Requeue::At(
        now + PERIOD,
        if wanted == current && proposal == current { Urgency::Endless } else { Urgency::Later },
    ))
}

/// The formula: replicas = ⌈ready pods × use ÷ target⌉. `None` if there is nothing to measure.
fn propose(cx: &mut Context, autoscaler: Autoscaler, workload: &Object, changed: &mut Value) -> Option<i64> {
    let (selector, now) = (Workload(workload).selector(), cx.now());
    let mut pods = cx.cache().list(Kind::Pod, workload.namespace());
    pods.retain(|pod| pod.is_active() && pod.is_ready() && selector.matches(pod.labels()));
    let goal = autoscaler.metrics().into_iter().find(|metric| metric.str_at("resource.name") == "cpu");
    let goal = goal.map(|metric| metric.source().target());
    let requested =
        pods.iter().fold(0i64, |sum, it| sum.saturating_add(pod::total(Pod(it).spec(), "requests", "cpu").millis()));
    let (count, percent_goal) = (pods.len() as i64, goal.and_then(|goal| goal.utilisation()));
    let served = pods.iter().filter_map(|pod| cx.environment.request_usage(pod, now));
    let load = served.chain(cx.environment.load(workload.key())).reduce(i64::saturating_add);
    let obstacle = match load {
        _ if goal.is_none() => {
            Some(("only CPU is simulated", say!("Only CPU metrics are simulated, so it leaves the size alone.")))
        }
        None => Some((
            "no metrics returned from resource metrics API",
            say!("No load has been set, so there is nothing to measure."),
        )),
        _ if count == 0 => Some((
            "did not receive metrics for targeted pods (pods might be unready)",
            say!("No pod is ready to be measured."),
        )),
        _ if requested == 0 && percent_goal.is_some() => Some((
            "missing request for cpu",
            say!("The pods request no CPU, so no percentage of it can be worked out."),
        )),
        _ => None,
    };
    if let Some((message, remark)) = obstacle {
        let message =
            format!("the HPA was unable to compute the replica count: failed to get cpu utilization: {message}");
        conditions::set(changed, conditions::new("ScalingActive", "False", "FailedGetResourceMetric", &message, now));
        changed.remove("status.currentMetrics");
        cx.remark(remark);
        return None;
    }
    let message = "the HPA was able to successfully calculate a replica count from cpu resource utilization (percentage of request)";
    conditions::set(changed, conditions::new("ScalingActive", "True", "ValidMetricFound", message, now));
    let (load, unit) = (load?, if percent_goal.is_some() { "%" } else { "m" });
    let usage = if percent_goal.is_some() { load * 100 / requested } else { load / count };
    let goal = percent_goal.unwrap_or(goal?.average().unwrap_or_default().millis()).clamp(1, i32::MAX.into());
    let current = map! {"averageValue": Quantity::from_millis(load / count).to_string(), "averageUtilization": percent_goal.map(|_| usage)};
    changed.set(
        "status.currentMetrics",
        vec![map! {"type": "Resource", "resource": map! {"name": "cpu", "current": current}}],
    );

    let [used, aim] = [usage, goal].map(|amount| Arg::Amount(format!("{amount}{unit}").into()));
    cx.actual(say!("{count:ready pod} at {used} CPU", count, used));
    cx.desired(say!("{aim} CPU on average", aim));
    if (usage - goal).abs() * 100 <= goal * TOLERANCE_PERCENT {
        cx.reason(say!("{used} is within the tolerance, a tenth of {aim}, so the size stands.", used, aim));
        return Some(workload.replicas());
    }
    let proposal = (count * usage + goal - 1) / goal;
    cx.reason(say!("{count} × {used} / {aim} rounds up to {proposal}.", count, used, aim, proposal));
    // Pods that are still starting will take their share, so high use is no reason to shrink.
    Some(if usage > goal { proposal.max(workload.replicas()) } else { proposal })
}

/// Holds a proposal to the stabilisation windows, the fastest rate of growth, and the autoscaler's bounds.
fn restrain(cx: &mut Context, autoscaler: Autoscaler, current: i64, proposal: i64, changed: &mut Value) -> i64 {
    let now = cx.now();
    let steady = behaviour::stabilise(cx, Windows::of(autoscaler), current, proposal);
    let fastest = (current * 2).max(if autoscaler.behaviour().is_none() { 4 } else { current + 4 });
    let (least, most) = (autoscaler.min_replicas(), autoscaler.max_replicas());
    let wanted = steady.min(fastest).clamp(least, most);
    let reason = behaviour::report_limit(changed, autoscaler, steady, wanted, now);
    if reason == "ScaleUpLimit" {
        cx.reason(say!("In one move it grows to at most {fastest}.", fastest));
    } else if wanted != steady {
        cx.reason(say!("Its bounds make that {wanted}.", wanted));
    }
    cx.remark(say!("The size stays at {current}.", current));
    wanted
}
