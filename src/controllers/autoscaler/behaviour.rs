//! What holds a proposal back: the stabilisation windows, the policies on the rate of change, and the bounds.

use super::Report;
use crate::api::autoscaler::{ScalingPolicy, ScalingRules};
use crate::api::{Autoscaler, Duration, Time, conditions};
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

const SCALE_DOWN_WINDOW: Duration = Duration::from_seconds(300);
const LONGEST_PERIOD: Duration = Duration::from_seconds(1800);

#[derive(Clone, Copy)]
pub struct Windows {
    down: Duration,
    up: Duration,
}

impl Windows {
    pub fn of(autoscaler: Autoscaler) -> Windows {
        let down = autoscaler.scale_down().window().unwrap_or(SCALE_DOWN_WINDOW);
        Windows { down, up: autoscaler.scale_up().window().unwrap_or_default() }
    }
}

/// The amounts in a list of its memory that are younger than `window`.
fn recent(list: &Value, window: Duration, now: Time) -> impl Iterator<Item = i64> {
    list.items().iter().filter(move |note| now - Time(note.int_at("at")) < window).map(|note| note.int_at("amount"))
}

fn remember(cx: &mut Context, list: &str, amount: i64, kept: Duration) {
    let now = cx.now();
    let notes = cx.memory.notes.slot(list).items_mut();
    notes.retain(|note| now - Time(note.int_at("at")) < kept);
    notes.push(map! {"at": now.0, "amount": amount});
}

/// The size that it first finds counts as a proposal, so that a controller that has restarted does not shrink at once.
pub fn note_first_size(cx: &mut Context, current: i64) {
    if !cx.memory.notes.has("proposals") {
        remember(cx, "proposals", current, Duration::ZERO);
    }
}

pub fn note_move(cx: &mut Context, change: i64) {
    remember(cx, "moves", change, LONGEST_PERIOD);
}

/// The size nearest to the present one among the proposals of the windows.
pub fn stabilise(cx: &mut Context, windows: Windows, current: i64, proposal: i64) -> i64 {
    note_first_size(cx, current);
    let within = |window| recent(cx.memory.notes.get("proposals"), window, cx.now());
    let (highest, lowest) =
        (within(windows.down).fold(proposal, i64::max), within(windows.up).fold(proposal, i64::min));
    remember(cx, "proposals", proposal, windows.down.max(windows.up));
    let steady = current.clamp(lowest, highest);
    if steady > proposal {
        cx.reason(say!(
            "The highest proposal of the last {down_window} is {highest}, and it shrinks no further than that.",
            down_window = windows.down,
            highest
        ));
    } else if steady < proposal {
        cx.reason(say!(
            "The lowest proposal of the last {up_window} is {lowest}, and it grows no further than that.",
            up_window = windows.up,
            lowest
        ));
    }
    steady
}

pub fn restrain(cx: &mut Context, autoscaler: Autoscaler, current: i64, proposal: i64, report: &mut Report) -> i64 {
    let steady = stabilise(cx, Windows::of(autoscaler), current, proposal);
    let (reason, message) = match steady.cmp(&proposal) {
        std::cmp::Ordering::Equal => ("ReadyForNewScale", "recommended size matches current size"),
        std::cmp::Ordering::Less => (
            "ScaleUpStabilized",
            "recent recommendations were lower than current one, applying the lowest recent recommendation",
        ),
        std::cmp::Ordering::Greater => (
            "ScaleDownStabilized",
            "recent recommendations were higher than current one, applying the highest recent recommendation",
        ),
    };
    report.condition("AbleToScale", true, reason, message);
    let bounded = steady.clamp(autoscaler.min_replicas(), autoscaler.max_replicas());
    if bounded != steady {
        cx.reason(say!("Its bounds make that {wanted}.", wanted = bounded));
    }
    let wanted = match autoscaler.behaviour() {
        Some(_) if bounded > current => within_rate(cx, autoscaler.scale_up(), current, bounded),
        Some(_) if bounded < current => within_rate(cx, autoscaler.scale_down(), current, bounded),
        _ if bounded > (current * 2).max(4) => {
            let fastest = (current * 2).max(4);
            cx.reason(say!("In one move it grows to at most {fastest}.", fastest));
            fastest
        }
        _ => bounded,
    };
    // A size that its own policy forbids for good is not worth waiting for.
    let rules = if proposal > current { autoscaler.scale_up() } else { autoscaler.scale_down() };
    report.is_provisional &= rules.select_policy() != "Disabled";
    report_limit(&mut report.autoscaler, autoscaler, steady, wanted, report.now);
    cx.remark(say!("The size stays at {current}.", current));
    wanted
}

/// As far from `current` toward `wanted` as the policies allow.
fn within_rate(cx: &mut Context, rules: ScalingRules, current: i64, wanted: i64) -> i64 {
    let (sign, choice) = ((wanted - current).signum(), rules.select_policy());
    let field = if sign > 0 { "scaleUp" } else { "scaleDown" };
    let reach = |policy: ScalingPolicy<'_>| {
        let start = current - recent(cx.memory.notes.get("moves"), policy.period(), cx.now()).sum::<i64>();
        let step = if policy.unit() == "Pods" { policy.value() } else { (start * policy.value() + 99) / 100 };
        (start, start + sign * step)
    };
    let boldness = |policy: &ScalingPolicy| sign * reach(*policy).1 * if choice == "Min" { -1 } else { 1 };
    let Some(policy) = rules.policies().into_iter().max_by_key(boldness).filter(|_| choice != "Disabled") else {
        cx.reason(say!("The `selectPolicy` of {field} is `Disabled`.", field));
        return current;
    };
    let (start, furthest) = reach(policy);
    let allowed = furthest.clamp(current.min(wanted), current.max(wanted));
    if allowed != wanted {
        cx.reason(say!(
            "Its {field} policy allows {value} {unit} in {period}. That began with {start}, so it goes no further than {allowed}.",
            field,
            value = policy.value(),
            unit = policy.unit(),
            period = policy.period(),
            start,
            allowed
        ));
    }
    allowed
}

/// Sets `ScalingLimited`, and returns its reason.
pub fn report_limit(changed: &mut Value, autoscaler: Autoscaler, steady: i64, wanted: i64, now: Time) -> &'static str {
    let (reason, why) = match () {
        () if wanted == steady => ("DesiredWithinRange", "count is within the acceptable range"),
        () if wanted > steady && wanted == autoscaler.min_replicas() => {
            ("TooFewReplicas", "replica count is less than the minimum replica count")
        }
        () if wanted > steady => ("ScaleDownLimit", "replica count is decreasing faster than the maximum scale rate"),
        () if wanted == autoscaler.max_replicas() => {
            ("TooManyReplicas", "replica count is more than the maximum replica count")
        }
        () => ("ScaleUpLimit", "replica count is increasing faster than the maximum scale rate"),
    };
    let truth = conditions::truth(wanted != steady);
    conditions::set(changed, conditions::new("ScalingLimited", truth, reason, &format!("the desired {why}"), now));
    reason
}
