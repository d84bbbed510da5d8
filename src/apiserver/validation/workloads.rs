//! The kinds that make pods.

use super::field::Field;
use super::{claim, metadata, pod};
use crate::api::cron::Schedule;
use crate::api::workload::percent;
use crate::api::{Kind, Object, Selector};
use crate::apiserver::Rule;
use crate::apiserver::formats::{self, Format};
use crate::map;
use crate::value::Value;

pub struct Rules {
    /// Takes the whole object and, for an update, the stored one.
    pub check: fn(&Field, Option<&Object>),
    pub name_format: Format,
    pub immutable: &'static [&'static str],
}

pub fn rules(kind: Kind) -> Option<Rules> {
    let usual = |check| Rules { check, name_format: Format::DnsSubdomain, immutable: &["spec.selector"] };
    Some(match kind {
        Kind::Deployment => usual(|root, _| deployment(&root.get("spec"))),
        Kind::ReplicaSet => usual(|root, _| replica_set(&root.get("spec"))),
        Kind::DaemonSet => usual(|root, _| daemon_set(&root.get("spec"))),
        Kind::StatefulSet => Rules {
            check: |root, old| stateful_set(&root.get("spec"), old),
            name_format: Format::DnsLabel,
            immutable: &[],
        },
        Kind::Job => Rules {
            immutable: &["spec.completions", "spec.selector", "spec.template", "spec.completionMode"],
            ..usual(|root, _| job(&root.get("spec")))
        },
        Kind::CronJob => Rules { immutable: &[], ..usual(|root, _| cron_job(root)) },
        Kind::ReplicationController => {
            Rules { immutable: &[], ..usual(|root, _| pod::check_template(&root.get("spec.template"))) }
        }
        _ => return None,
    })
}

fn deployment(spec: &Field) {
    spec.not_negative(&["replicas"]);
    selector_and_template(spec, "deployment", "ReplicaSet");
    let (strategy, rolling) = (spec.get("strategy"), spec.get("strategy.rollingUpdate"));
    match strategy.str_at("type") {
        "Recreate" if rolling.is_map() => rolling
            .under(Rule::RecreateHasNoRollingUpdate)
            .forbidden("may not be specified when strategy `type` is 'Recreate'"),
        "Recreate" => {}
        "RollingUpdate" => {
            let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
            if [count_or_percent(&unavailable), count_or_percent(&surge)] == [0, 0] {
                unavailable.under(Rule::RolloutCanMove).invalid("may not be 0 when `maxSurge` is 0");
            }
            at_most_all(&unavailable);
        }
        other => {
            let go_fields = |rolling: &Field| {
                let [unavailable, surge] =
                    ["maxUnavailable", "maxSurge"].map(|name| rolling.entry(name).cloned().unwrap_or(0.into()));
                format!("{{\"MaxUnavailable\":{unavailable:?},\"MaxSurge\":{surge:?}}}")
            };
            let rolling = if rolling.is_map() { go_fields(&rolling) } else { "null".into() };
            let shown = format!("{{\"Type\":\"{other}\",\"RollingUpdate\":{rolling}}}");
            strategy
                .under(Rule::one_of(&["Recreate", "RollingUpdate"]))
                .complain(format!("Unsupported value: {shown}: supported values: \"Recreate\", \"RollingUpdate\""));
        }
    }
    spec.not_negative(&["minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds"]);
    if spec.int_at("progressDeadlineSeconds") <= spec.int_at("minReadySeconds") {
        spec.get("progressDeadlineSeconds").invalid("must be greater than minReadySeconds");
    }
}

fn replica_set(spec: &Field) {
    spec.not_negative(&["replicas", "minReadySeconds"]);
    selector_and_template(spec, "deployment", "ReplicaSet");
}

fn stateful_set(spec: &Field, old: Option<&Object>) {
    if !["OrderedReady", "Parallel"].contains(&spec.str_at("podManagementPolicy")) {
        spec.get("podManagementPolicy").invalid("must be 'OrderedReady' or 'Parallel'");
    }
    let strategy = spec.get("updateStrategy");
    match strategy.str_at("type") {
        "OnDelete" if strategy.has("rollingUpdate") => {
            let shown =
                format!("{{\"Partition\":{},\"MaxUnavailable\":null}}", strategy.int_at("rollingUpdate.partition"));
            strategy
                .get("rollingUpdate")
                .complain(format!("Invalid value: {shown}: only allowed for updateStrategy 'RollingUpdate'"));
        }
        "OnDelete" | "RollingUpdate" => strategy.not_negative(&["rollingUpdate.partition"]),
        other => strategy.complain(format!(
            "Invalid value: {{\"Type\":\"{other}\",\"RollingUpdate\":null}}: must be 'RollingUpdate' or 'OnDelete'"
        )),
    }
    for moment in ["whenDeleted", "whenScaled"] {
        spec.get("persistentVolumeClaimRetentionPolicy").get(moment).one_of(&["Retain", "Delete"]);
    }
    spec.each("volumeClaimTemplates").iter().for_each(|template| claim::check(&template.get("spec")));
    spec.not_negative(&["replicas", "minReadySeconds", "ordinals.start"]);
    spec.get("serviceName").format_if_set(Format::DnsLabel);
    selector(spec, "statefulset");
    let mut with_claims = spec.at("template").clone();
    for name in spec.items_at("volumeClaimTemplates").iter().map(|claim| claim.at("metadata.name")) {
        let volumes = with_claims.slot_at("spec.volumes").items_mut();
        volumes.retain(|volume| volume.get("name") != name);
        volumes.push(map! {"name": name});
    }
    pod::check_template(&spec.get("template").holding(&with_claims));
    runs_for_ever(spec, "StatefulSet");
    let fixed = ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"];
    if old.is_some_and(|old| fixed.iter().any(|field| old.get("spec").get(field) != spec.at(field))) {
        spec.under(Rule::Immutable).forbidden(
            "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', \
             'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
        );
    }
}

fn daemon_set(spec: &Field) {
    selector_and_template(spec, "daemonset", "DaemonSet");
    spec.not_negative(&["minReadySeconds", "revisionHistoryLimit"]);
    spec.get("updateStrategy.type").one_of(&["RollingUpdate", "OnDelete"]);
    if spec.str_at("updateStrategy.type") == "RollingUpdate" {
        let [unavailable, surge] =
            ["maxUnavailable", "maxSurge"].map(|name| spec.get("updateStrategy.rollingUpdate").get(name));
        match (count_or_percent(&unavailable), count_or_percent(&surge)) {
            (0, 0) => unavailable.under(Rule::RolloutCanMove).required("cannot be 0 when maxSurge is 0"),
            (0, _) | (_, 0) => {}
            _ => surge.invalid("may not be set when maxUnavailable is non-zero"),
        }
        at_most_all(&unavailable);
        at_most_all(&surge);
    }
}

fn job(spec: &Field) {
    job_template(spec);
    selector(spec, "");
}

fn job_template(spec: &Field) {
    spec.not_negative(&[
        "parallelism",
        "completions",
        "activeDeadlineSeconds",
        "backoffLimit",
        "ttlSecondsAfterFinished",
    ]);
    spec.get("completionMode").one_of_if_set(&["NonIndexed", "Indexed"]);
    if spec.str_at("completionMode") == "Indexed" && !spec.has("completions") {
        spec.get("completions").required("when completion mode is Indexed");
    }
    pod::check_template(&spec.get("template"));
    match spec.get("template.spec.restartPolicy") {
        policy if policy.str() == "Always" => {
            policy.under(Rule::JobPodsEnd).required("valid values: \"OnFailure\", \"Never\"")
        }
        policy if policy.str() == "OnFailure" && spec.has("podFailurePolicy") => {
            policy.invalid("only \"Never\" is supported when podFailurePolicy is specified");
        }
        policy => policy.one_of(&["OnFailure", "Never"]),
    }
}

fn cron_job(root: &Field) {
    let spec = root.get("spec");
    let schedule = spec.get("schedule");
    if schedule.str().contains("TZ") {
        schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    } else if let (true, Err(why)) = (schedule.require(), Schedule::parse(schedule.str())) {
        schedule.invalid(&why);
    }
    spec.not_negative(&["startingDeadlineSeconds"]);
    spec.get("concurrencyPolicy").one_of(&["Allow", "Forbid", "Replace"]);
    job_template(&spec.get("jobTemplate.spec"));
    spec.not_negative(&["successfulJobsHistoryLimit", "failedJobsHistoryLimit"]);
    if root.str_at("metadata.name").len() > 52 {
        root.get("metadata.name").invalid("must be no more than 52 characters");
    }
}

fn selector(spec: &Field, owner: &str) {
    let (selector, labels) = (spec.get("selector"), spec.get("template.metadata.labels"));
    if selector.is_null() && owner != "daemonset" {
        selector.required("");
    } else if selector.is_map() && selector.is_zero() && !owner.is_empty() {
        selector.invalid(&format!("empty selector is invalid for {owner}"));
    }
    metadata::selector(&selector);
    if selector.is_null() || !Selector::of(&selector).matches(&labels) {
        labels.under(Rule::SelectorMatchesTemplate).invalid("`selector` does not match template `labels`");
    }
}

fn selector_and_template(spec: &Field, owner: &str, pod_maker: &str) {
    selector(spec, owner);
    pod::check_template(&spec.get("template"));
    runs_for_ever(spec, pod_maker);
}

fn runs_for_ever(spec: &Field, pod_maker: &str) {
    spec.get("template.spec.restartPolicy").one_of(&["Always"]);
    if let Some(deadline) = spec.given("template.spec.activeDeadlineSeconds") {
        deadline.forbidden(&format!("activeDeadlineSeconds in {pod_maker} is not Supported"));
    }
}

/// Checks a field that holds `3` or `"25%"`, and returns the number in it.
pub fn count_or_percent(field: &Field) -> i64 {
    match field.value {
        Value::Str(_) if percent(field).is_none() => field.under(Rule::CountOrPercent).invalid(formats::PERCENT),
        Value::Int(..0) => field.under(Rule::NotNegative).invalid("must be greater than or equal to 0"),
        _ => {}
    }
    percent(field).or(field.int()).or(field.str().parse().ok()).unwrap_or(0)
}

pub fn at_most_all(field: &Field) {
    if percent(field) > Some(100) {
        field.invalid("must not be greater than 100%");
    }
}
