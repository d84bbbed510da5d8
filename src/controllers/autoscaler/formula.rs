//! The size that one metric of CPU or memory asks for: ⌈pods × use ÷ target⌉, with caution about pods that have no reading.

use super::TOLERANCE_PERCENT;
use crate::api::autoscaler::MetricSource;
use crate::api::{Condition, Duration, Object, Pod, Time, pod};
use crate::controllers::metrics::{Meter, lasting_containers};
use crate::phrase::{Arg, Phrase};
use crate::runtime::Context;
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::{map, say};

/// For this long after its start, the CPU of an unready pod is put down to starting.
const CPU_INITIALISATION: Duration = Duration::from_seconds(300);
const INITIAL_READINESS_DELAY: Duration = Duration::from_seconds(30);

/// Why a metric has no value.
pub struct Obstacle {
    pub message: String,
    pub explanation: Phrase,
}

/// Some pods, with their use and their requests in thousandths.
#[derive(Clone, Copy, Default)]
struct Sum {
    pods: i128,
    used: i128,
    requested: i128,
}

impl Sum {
    fn plus(self, other: Sum) -> Sum {
        Sum { pods: self.pods + other.pods, used: self.used + other.used, requested: self.requested + other.requested }
    }
}

/// The target, and the unit in which use is compared with it.
#[derive(Clone, Copy)]
struct Goal<'a> {
    resource: &'a str,
    is_percent: bool,
    level: i128,
}

impl Goal<'_> {
    fn level_of(self, sum: Sum) -> i128 {
        if self.is_percent { sum.used * 100 / sum.requested.max(1) } else { sum.used / sum.pods }
    }

    fn tolerates(self, level: i128) -> bool {
        (level - self.level).abs() * 100 <= self.level * i128::from(TOLERANCE_PERCENT)
    }

    fn replicas_for(self, pods: i128, level: i128) -> i64 {
        ((pods * level + self.level - 1) / self.level).min(i32::MAX.into()) as i64
    }

    fn show(self, level: i128) -> Arg {
        Arg::Amount(match self.resource {
            _ if self.is_percent => format!("{level}%").into(),
            "memory" => format!("{}Mi", (level / 1000) >> 20).into(),
            _ => format!("{level}m").into(),
        })
    }
}

/// Returns the size, and the metric's current value for the status.
pub fn apply(
    cx: &mut Context,
    meter: &Meter,
    source: MetricSource,
    pods: &[Object],
    current: i64,
) -> Result<(i64, Value), Obstacle> {
    let (resource, target) = (source.resource().unwrap_or_default(), source.target());
    let level = target.average().map(Quantity::millis).or(target.utilisation()).unwrap_or(1).max(1);
    let goal = Goal { resource, is_percent: target.average().is_none(), level: level.into() };
    let [measured, unready, missing] = survey(meter, source, goal, pods, cx.now()).map_err(|obstacle| {
        let what = if goal.is_percent { "utilization" } else { "usage" };
        Obstacle { message: format!("failed to get {resource} {what}: {}", obstacle.message), ..obstacle }
    })?;
    let level = goal.level_of(measured);
    let status = map! {
        "averageValue": Quantity::from_millis((measured.used / measured.pods) as i64).to_string(),
        "averageUtilization": goal.is_percent.then_some(level as i64),
    };
    let (count, used, aim) = (measured.pods as i64, goal.show(level), goal.show(goal.level));
    cx.actual(say!("{count:measured pod} at {used} of {resource}", count, used, resource));
    cx.desired(say!("{aim} of {resource} on average", aim, resource));
    Ok((size(cx, goal, [measured, unready, missing], current), status))
}

/// The pods that have a reading, those that are still starting, and those that have none.
fn survey(meter: &Meter, source: MetricSource, goal: Goal, pods: &[Object], now: Time) -> Result<[Sum; 3], Obstacle> {
    let obstacle = |message: &str, explanation| Err(Obstacle { message: message.into(), explanation });
    let (resource, [mut measured, mut unready, mut missing]) = (goal.resource, [Sum::default(); 3]);
    let (mut has_readings, mut unstated) = (false, None);
    for pod in pods {
        let usage = source.container().map_or_else(|| meter.usage(pod), |name| meter.container_usage(pod, name));
        let used = usage.and_then(|usage| match resource {
            "cpu" => Some(i128::from(usage.milli_cpu)),
            "memory" => Some(i128::from(usage.memory) * 1000),
            _ => None,
        });
        has_readings |= used.is_some();
        let requested = request(Pod(pod), source).unwrap_or_else(|container| {
            unstated.get_or_insert((container, pod.name()));
            0
        });
        let one = Sum { pods: 1, used: 0, requested: requested.into() };
        match used {
            _ if pod.is_deleting() || Pod(pod).phase() == "Failed" => {}
            _ if Pod(pod).phase() == "Pending" => unready = unready.plus(one),
            None => missing = missing.plus(one),
            Some(_) if resource == "cpu" && is_starting(Pod(pod), now) => unready = unready.plus(one),
            Some(used) => measured = measured.plus(Sum { used, ..one }),
        }
    }
    match unstated.filter(|_| goal.is_percent) {
        _ if !has_readings => obstacle(
            &format!("unable to get metrics for resource {resource}: no metrics returned from resource metrics API"),
            say!("No pod has a reading of {resource} yet. The first comes 30 seconds after a pod starts.", resource),
        ),
        _ if measured.pods == 0 => obstacle(
            "did not receive metrics for targeted pods (pods might be unready)",
            say!("No pod is ready to be measured."),
        ),
        Some((container, pod)) => obstacle(
            &format!("missing request for {resource} in container {container} of Pod {pod}"),
            say!(
                "Container {container} requests no {resource}, so no percentage of it can be worked out.",
                container,
                resource
            ),
        ),
        None if goal.is_percent && measured.requested == 0 => obstacle(
            "no metrics returned matched known pods",
            say!("The pods request no {resource}, so no percentage of it can be worked out.", resource),
        ),
        None => Ok([measured, unready, missing]),
    }
}

/// In thousandths, or else the container that states none.
fn request<'a>(pod: Pod<'a>, source: MetricSource) -> Result<i64, &'a str> {
    let resource = source.resource().unwrap_or_default();
    if source.container().is_none() && pod.spec().at("resources.requests").entry(resource).is_some() {
        return Ok(pod::total(pod.spec(), "requests", resource).millis());
    }
    let is_meant = |container: &&Value| source.container().is_none_or(|name| name == container.str_at("name"));
    lasting_containers(pod.spec()).filter(is_meant).try_fold(0i64, |sum, container| {
        let own = container.at("resources.requests").entry(resource).ok_or(container.str_at("name"))?;
        Ok(sum.saturating_add(Quantity::of(own).millis()))
    })
}

/// Whether it is unready, and either young or never yet ready.
fn is_starting(pod: Pod, now: Time) -> bool {
    let (start, unready_since) =
        (pod.accepted_at().unwrap_or(now), Condition::of(&pod, "Ready").since().unwrap_or(now));
    !pod.is_ready() && (now - start < CPU_INITIALISATION || unready_since - start < INITIAL_READINESS_DELAY)
}

fn size(cx: &mut Context, goal: Goal, [measured, unready, missing]: [Sum; 3], current: i64) -> i64 {
    let first = goal.level_of(measured);
    let (is_high, aim) = (first > goal.level, goal.show(goal.level));
    // Pods with no reading are taken to pull the other way, so that it never overshoots.
    let doubtful = if is_high { missing.plus(unready) } else { missing };
    let assumed = match () {
        () if is_high => 0,
        () if goal.is_percent => doubtful.requested * goal.level.max(100) / 100,
        () => doubtful.pods * goal.level,
    };
    let all = if first == goal.level { measured } else { measured.plus(Sum { used: assumed, ..doubtful }) };
    let (level, count) = (goal.level_of(all), all.pods as i64);
    let (used, unknown) = (goal.show(level), (all.pods - measured.pods) as i64);
    if unknown > 0 {
        cx.reason(match is_high {
            true => say!(
                "It takes {unknown:pod} with no reading yet as idle, which makes the average {used}.",
                unknown,
                used
            ),
            false => say!(
                "It takes {unknown:pod} with no reading yet as busy, which makes the average {used}.",
                unknown,
                used
            ),
        });
    }
    if goal.tolerates(level) {
        cx.reason(say!("{used} is within the tolerance, a tenth of {aim}, so the size stands.", used, aim));
        return current;
    }
    let proposal = goal.replicas_for(all.pods, level);
    cx.reason(say!("{count} × {used} / {aim} rounds up to {proposal}.", count, used, aim, proposal));
    let is_reversed = is_high != (level > goal.level) || proposal != current && is_high != (proposal > current);
    if unknown > 0 && is_reversed {
        cx.reason(say!("That points the other way than the readings do, so the size stands."));
        return current;
    }
    proposal
}
