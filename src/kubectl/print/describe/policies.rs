//! Autoscalers, LimitRanges and PriorityClasses.

use super::Page;
use crate::api::limit_range::LimitRange;
use crate::api::{Autoscaler, Object, PriorityClass, Time};
use crate::kubectl::print::cells::computed;
use crate::kubectl::print::{metrics, or, plain};
use crate::value::text::join;

const LIMIT_HEADERS: &str = "Type\tResource\tMin\tMax\tDefault Request\tDefault Limit\tMax Limit/Request Ratio";

pub(super) fn autoscaler(page: &mut Page, object: &Object, now: Time) {
    let autoscaler = Autoscaler(object);
    page.time("CreationTimestamp", object.at("metadata.creationTimestamp"));
    page.row("Reference", &computed(object, "REFERENCE", now));
    page.row("Metrics", "( current / target )");
    for (label, value) in metrics::readings(object).iter().map(metrics::Reading::in_full) {
        page.row(&format!("  {label}"), &value);
    }
    page.fields(object, "Min replicas=spec.minReplicas,Max replicas=spec.maxReplicas");
    if autoscaler.behaviour().is_some() {
        page.line("Behavior:");
        for (direction, rules) in [("Up", autoscaler.scale_up()), ("Down", autoscaler.scale_down())] {
            page.line(&format!("  Scale {direction}:"));
            rules
                .window()
                .inspect(|window| page.line(&format!("    Stabilization Window: {} seconds", window.seconds())));
            page.line(&format!("    Select Policy: {}\n    Policies:", rules.select_policy()));
            for policy in rules.policies() {
                let (unit, value, period) = (policy.unit(), policy.value(), policy.period().seconds());
                page.line(&format!("      - Type: {unit}\tValue: {value}\tPeriod: {period} seconds"));
            }
        }
    }
    let [current, desired] = ["status.currentReplicas", "status.desiredReplicas"].map(|path| object.int_at(path));
    page.row(&format!("{} pods", autoscaler.target().kind()), &format!("{current} current / {desired} desired"));
    page.conditions(object, "Type\tStatus\tReason\tMessage");
}

pub(super) fn limit_ranges(page: &mut Page, ranges: &[Object], margin: &str) {
    let rule = join(LIMIT_HEADERS.split('\t').map(|header| "-".repeat(header.len())), "\t");
    page.line(&format!("{margin}{LIMIT_HEADERS}\n{margin}{rule}"));
    for limits in ranges.iter().flat_map(|range| LimitRange(range).limits()) {
        for resource in limits.resources() {
            let amounts =
                [limits.min(), limits.max(), limits.default_request(), limits.default_limit(), limits.max_ratio()];
            let cells = join(amounts.map(|amounts| or(plain(amounts.get(resource)), "-")), "\t");
            page.line(&format!("{margin}{}\t{resource}\t{cells}", limits.subject()));
        }
    }
}

pub(super) fn priority_class(page: &mut Page, class: &Object) {
    page.row("Value", &PriorityClass(class).priority().to_string());
    page.row("GlobalDefault", &PriorityClass(class).is_default().to_string());
    page.fields(class, "PreemptionPolicy=preemptionPolicy,Description=description");
    page.annotations("Annotations", class.annotations());
}
