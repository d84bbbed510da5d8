//! An autoscaler's metrics and its `behavior`.

use crate::api::autoscaler::{METRIC_SOURCES, Metric};
use crate::apiserver::validation::field::Field;
use crate::value::quantity::Quantity;

const LONGEST_WINDOW_SECONDS: i64 = 3600;
const LONGEST_PERIOD_SECONDS: i64 = 1800;

pub fn check(spec: &Field) {
    let version = spec.get("scaleTargetRef.apiVersion");
    if !version.str().contains('/') && spec.str_at("scaleTargetRef.kind") != "ReplicationController" {
        version.invalid_as(&version.str().into(), "apiVersion must specify API group");
    }
    spec.each("metrics").iter().for_each(metric);
    ["behavior.scaleUp", "behavior.scaleDown"]
        .iter()
        .filter_map(|path| spec.given(path))
        .for_each(|it| scaling_rules(&it));
}

fn metric(metric: &Field) {
    if metric.at("type").is_zero() {
        metric.get("type").required("must specify a metric source type");
    }
    metric.get("type").one_of(&METRIC_SOURCES.map(|(name, _)| name));
    let field = Metric(metric.value).source_field();
    match metric.get(field) {
        _ if field.is_empty() => {}
        source if source.is_null() => source.required("must populate information for the given metric source"),
        source => metric_source(field, &source),
    }
}

fn metric_source(field: &str, source: &Field) {
    let is_resource = ["resource", "containerResource"].contains(&field);
    if is_resource && source.at("name").is_zero() {
        source.get("name").required("must specify a resource name");
    }
    if field == "containerResource" && source.at("container").is_zero() {
        source.get("container").required("must specify a container");
    }
    let target = source.get("target");
    if !["Utilization", "Value", "AverageValue"].contains(&target.str_at("type")) {
        target.get("type").invalid("must be either Utilization, Value, or AverageValue");
    }
    for amount in ["value", "averageValue"].iter().filter_map(|name| target.given(name)) {
        if Quantity::of(&amount).millis() <= 0 {
            amount.invalid("must be positive");
        }
    }
    match (target.has("averageUtilization"), target.has("averageValue")) {
        _ if !is_resource => {}
        (false, false) => {
            target.get("averageUtilization").required("must set either a target raw value or a target utilization")
        }
        (true, true) => {
            target.get("averageValue").forbidden("may not set both a target raw value and a target utilization")
        }
        _ => {}
    }
}

fn scaling_rules(rules: &Field) {
    let window = rules.get("stabilizationWindowSeconds");
    if window.int().is_some_and(i64::is_negative) {
        window.invalid("must be greater than or equal to zero");
    }
    at_most(&window, LONGEST_WINDOW_SECONDS);
    rules.get("selectPolicy").one_of(&["Disabled", "Max", "Min"]);
    if rules.at("policies").is_zero() {
        rules.get("policies").required("must specify at least one Policy");
    }
    for policy in rules.each("policies") {
        policy.get("type").one_of(&["Percent", "Pods"]);
        for name in ["value", "periodSeconds"].into_iter().filter(|name| policy.int_at(name) <= 0) {
            policy.get(name).invalid("must be greater than zero");
        }
        at_most(&policy.get("periodSeconds"), LONGEST_PERIOD_SECONDS);
    }
}

fn at_most(field: &Field, most: i64) {
    if field.int() > Some(most) {
        field.invalid(&format!("must be less than or equal to {most}"));
    }
}
