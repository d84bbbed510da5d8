//! A Job's limits for each index, its `podFailurePolicy` and its `successPolicy`.

use crate::api::{Indexes, Object, pod};
use crate::apiserver::Rule;
use crate::apiserver::validation::field::Field;
use crate::value::text::join;
use crate::value::{Value, json};

const NEEDS_INDEXES: &str = "requires indexed completion mode";
const MOST_RULES: usize = 20;

pub fn check(spec: &Field, old: Option<&Object>) {
    let is_indexed = spec.str_at("completionMode") == "Indexed";
    let limits = ["backoffLimitPerIndex", "maxFailedIndexes"];
    spec.not_negative(&limits);
    if spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex") {
        spec.get("backoffLimitPerIndex").required("when maxFailedIndexes is specified");
    }
    if !is_indexed {
        limits.iter().filter_map(|name| spec.given(name)).for_each(|limit| limit.invalid(NEEDS_INDEXES));
    } else if spec.has("completions") && spec.int_at("maxFailedIndexes") > spec.int_at("completions") {
        spec.get("maxFailedIndexes").invalid("must be less than or equal to completions");
    }
    rules(spec, "podFailurePolicy.rules").iter().for_each(|rule| failure_rule(rule, spec));
    match spec.given("successPolicy") {
        Some(policy) if !is_indexed => {
            policy.complain(format!("Invalid value: {}: {NEEDS_INDEXES}", as_go_struct(&policy)))
        }
        Some(policy) if policy.items_at("rules").is_empty() => {
            policy.get("rules").required("at least one rules must be specified when the successPolicy is specified")
        }
        _ => rules(spec, "successPolicy.rules").iter().for_each(|rule| success_rule(rule, spec.int_at("completions"))),
    }
    let replacement: &[&str] =
        if spec.has("podFailurePolicy") { &["Failed"] } else { &["Failed", "TerminatingOrFailed"] };
    spec.get("podReplacementPolicy").one_of_if_set(replacement);
    for name in ["podFailurePolicy", "backoffLimitPerIndex", "successPolicy"] {
        if old.is_some_and(|old| old.spec().get(name) != spec.at(name)) {
            spec.get(name).under(Rule::Immutable).invalid("field is immutable");
        }
    }
}

fn rules<'a>(spec: &Field<'a>, path: &str) -> Vec<Field<'a>> {
    let all = spec.each(path);
    if all.len() > MOST_RULES {
        spec.get(path).complain(format!("Too many: {}: must have at most {MOST_RULES} items", all.len()));
    }
    all
}

fn as_go_struct(success_policy: &Value) -> String {
    let rule = |rule: &Value| {
        let [indexes, count] = ["succeededIndexes", "succeededCount"].map(|name| json::compact(rule.get(name)));
        format!("{{\"SucceededIndexes\":{indexes},\"SucceededCount\":{count}}}")
    };
    format!("{{\"Rules\":[{}]}}", join(success_policy.items_at("rules").iter().map(rule), ","))
}

fn required_choice(field: &Field, choices: &[&str]) {
    if field.is_zero() {
        field.required(&format!("valid values: [{}]", join(choices.iter().map(|choice| json::quote(choice)), " ")));
    } else {
        field.one_of(choices);
    }
}

fn failure_rule(rule: &Field, spec: &Field) {
    let action = rule.get("action");
    required_choice(&action, &["Count", "FailIndex", "FailJob", "Ignore"]);
    if action.str() == "FailIndex" && !spec.has("backoffLimitPerIndex") {
        action.invalid("requires the backoffLimitPerIndex to be set");
    }
    rule.given("onExitCodes").iter().for_each(|codes| exit_codes(codes, spec.at("template.spec")));
    for pattern in rule.each("onPodConditions") {
        required_choice(&pattern.get("status"), &["False", "True", "Unknown"]);
    }
    match (rule.has("onExitCodes"), !rule.items_at("onPodConditions").is_empty()) {
        (true, true) => {
            rule.complain("Invalid value: specifying both OnExitCodes and OnPodConditions is not supported".into())
        }
        (false, false) => {
            rule.complain("Invalid value: specifying one of OnExitCodes and OnPodConditions is required".into())
        }
        _ => {}
    }
}

fn exit_codes(codes: &Field, pod_spec: &Value) {
    required_choice(&codes.get("operator"), &["In", "NotIn"]);
    let is_unknown = |name: &Field| pod::all_containers(pod_spec).all(|container| container.get("name") != name.value);
    if let Some(name) = codes.given("containerName").filter(is_unknown) {
        name.invalid("must be one of the container or initContainer names in the pod template");
    }
    let (values, mut seen) = (codes.get("values"), Value::Null);
    if values.is_zero() {
        values.invalid("at least one value is required");
    }
    for code in codes.each("values") {
        if code.int() == Some(0) && codes.str_at("operator") == "In" {
            code.invalid("must not be 0 for the In operator");
        }
        code.unique(&mut seen);
    }
    if !values.items().is_sorted_by_key(Value::int) {
        values.invalid("must be ordered");
    }
}

fn success_rule(rule: &Field, completions: i64) {
    if rule.is_zero() {
        rule.required("at least one of succeededCount or succeededIndexes must be specified");
    }
    let listed = rule.given("succeededIndexes").map(|indexes| {
        let parsed = Indexes::parse(indexes.str(), completions);
        parsed
            .inspect_err(|why| indexes.invalid(&format!("error parsing succeededIndexes: {why}")))
            .unwrap_or_default()
            .count()
    });
    rule.not_negative(&["succeededCount"]);
    for (most, what) in
        [(Some(completions), "specified completions"), (listed, "indexes in the specified succeededIndexes field")]
    {
        if let Some(most) = most.filter(|most| rule.int_at("succeededCount") > *most) {
            rule.get("succeededCount").invalid(&format!("must be less than or equal to {most} (the number of {what})"));
        }
    }
}
