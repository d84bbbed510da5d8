//! The parts of a pod spec that the scheduler reads.

use super::field::Field;
use super::metadata;
use crate::api::node::{PREFERRED, REQUIRED};
use crate::apiserver::formats::Format;

pub const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub fn affinity(affinity: &Field) {
    let nodes = affinity.get("nodeAffinity");
    if let Some(required) = nodes.given(REQUIRED) {
        if !required.has("nodeSelectorTerms") {
            required.get("nodeSelectorTerms").required("must have at least one node selector term");
        }
        required.each("nodeSelectorTerms").iter().for_each(node_term);
    }
    for preferred in nodes.each(PREFERRED) {
        weight(&preferred);
        node_term(&preferred.get("preference"));
    }
    for pods in ["podAffinity", "podAntiAffinity"].map(|name| affinity.get(name)) {
        pods.each(REQUIRED).iter().for_each(pod_term);
        for preferred in pods.each(PREFERRED) {
            weight(&preferred);
            pod_term(&preferred.get("podAffinityTerm"));
        }
    }
}

fn weight(preferred: &Field) {
    if !(1..=100).contains(&preferred.int_at("weight")) {
        preferred.get("weight").invalid("must be in the range 1-100");
    }
}

fn node_term(term: &Field) {
    term.each("matchExpressions").iter().for_each(|expression| metadata::requirement(expression, true));
}

fn pod_term(term: &Field) {
    metadata::selector(&term.get("labelSelector"));
    let key = term.get("topologyKey");
    if key.is_zero() {
        key.required("can not be empty");
    }
    key.format(Format::QualifiedName);
}

pub fn spread(constraint: &Field) {
    if constraint.int_at("maxSkew") <= 0 {
        constraint.get("maxSkew").invalid("must be greater than zero");
    }
    if constraint.at("topologyKey").is_zero() {
        constraint.get("topologyKey").required("can not be empty");
    }
    constraint.get("whenUnsatisfiable").one_of(&["DoNotSchedule", "ScheduleAnyway"]);
    metadata::selector(&constraint.get("labelSelector"));
}

pub fn toleration(toleration: &Field) {
    let [key, operator, effect] = ["key", "operator", "effect"].map(|name| toleration.get(name));
    key.format_if_set(Format::QualifiedName);
    if key.is_zero() && operator.str() != "Exists" {
        let rule = "operator must be Exists when `key` is empty, which means \"match all values and all keys\"";
        operator.invalid_as(&operator.str().into(), rule);
    }
    if toleration.has("tolerationSeconds") && effect.str() != "NoExecute" {
        effect.invalid_as(&effect.str().into(), "effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    match operator.str() {
        "" | "Equal" => operator.format_of(toleration.str_at("value"), Format::LabelValue),
        "Exists" if toleration.has("value") => {
            operator.invalid_as(toleration.at("value"), "value must be empty when `operator` is 'Exists'");
        }
        _ => operator.one_of(&["Equal", "Exists"]),
    }
    effect.one_of_if_set(&EFFECTS);
}
