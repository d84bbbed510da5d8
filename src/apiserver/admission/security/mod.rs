//! Pod Security admission: a namespace's labels choose a standard, which refuses pods and warns of templates.

mod baseline;
mod restricted;
mod standard;
mod subject;

use crate::api::{Key, Kind, Object, pod};
use crate::apiserver::{ApiError, ApiResult, Cause, Rule, Store};
use crate::value::Value;
use crate::value::text::join;
use standard::{LEVELS, Level, PREFIX, Standard, Version};

type Warnings = Vec<String>;

pub(super) fn is_labelled(namespace: &Object) -> bool {
    namespace.labels().entries().iter().any(|(label, _)| label.starts_with(PREFIX))
}

fn labels_around<'a>(store: &'a Store, key: &Key) -> Option<&'a Value> {
    store.find(Kind::Namespace, "", &key.namespace).map(Object::labels)
}

pub(super) fn check_pod(store: &Store, key: &Key, pod: &Value, old: Option<&Object>) -> ApiResult<Warnings> {
    let images = |pod: &Value| Value::list(pod::all_containers(pod.get("spec")).map(|it| it.get("image")));
    let is_news = old.is_none_or(|old| images(old) != images(pod));
    let Some(labels) = labels_around(store, key).filter(|_| is_news) else { return Ok(Vec::new()) };
    match Standard::enforced(labels).complaint(pod) {
        Some(complaint) => Err(ApiError::forbidden(key, &format!("violates {complaint}"))),
        None => Ok(warnings(labels, pod)),
    }
}

/// A workload is never refused, only its pods are. Scaling it draws no warning.
pub(super) fn check_template(store: &Store, key: &Key, object: &Value, old: Option<&Object>) -> Warnings {
    let is_scaling = old.is_some_and(|old| old.with("spec.replicas", object.at("spec.replicas")) == *object);
    match key.kind.template_path().zip(labels_around(store, key)) {
        Some((path, labels)) if !is_scaling => warnings(labels, object.at(path)),
        _ => Vec::new(),
    }
}

fn warnings(labels: &Value, pod: &Value) -> Warnings {
    Standard::warned_of(labels)
        .complaint(pod)
        .map(|complaint| format!("would violate {complaint}"))
        .into_iter()
        .collect()
}

/// Refuses a label that names no standard. Pods that a new standard would refuse keep running, with a warning.
pub(super) fn check_namespace(store: &Store, key: &Key, object: &Value, old: Option<&Object>) -> ApiResult<Warnings> {
    let labels = object.at("metadata.labels");
    let causes = label_faults(labels);
    if !causes.is_empty() {
        return Err(ApiError::invalid(key, causes));
    }
    let standard = Standard::enforced(labels);
    if old.is_none_or(|old| Standard::enforced(old.labels()).implies(standard)) {
        return Ok(Vec::new());
    }
    // Pods with the same faults share a line, under the first name among them.
    let mut groups: Vec<(String, &str, usize)> = Vec::new();
    for pod in store.each(Kind::Pod, &key.name) {
        let reasons = join(standard.violations(pod).iter().map(|violation| violation.reason), ", ");
        match groups.iter_mut().find(|(known, ..)| *known == reasons) {
            Some((.., others)) => *others += 1,
            None if reasons.is_empty() => {}
            None => groups.push((reasons, pod.name(), 0)),
        }
    }
    let heading =
        format!("existing pods in namespace \"{}\" violate the new PodSecurity enforce level \"{standard}\"", key.name);
    let lines = groups.iter().map(|(reasons, first, others)| match others {
        0 => format!("{first}: {reasons}"),
        1 => format!("{first} (and 1 other pod): {reasons}"),
        _ => format!("{first} (and {others} other pods): {reasons}"),
    });
    Ok((!groups.is_empty()).then_some(heading).into_iter().chain(lines).collect())
}

fn label_faults(labels: &Value) -> Vec<Cause> {
    let mut causes = Vec::new();
    let mut check = |label: String, is_valid: fn(&str) -> bool, rule: Rule, wanted: &str| {
        if let Some(value) = labels.entry(&label).filter(|value| !is_valid(value.str())) {
            let message = format!("Invalid value: \"{value}\": must be {wanted}");
            causes.push(Cause::broken(&format!("metadata.labels[{label}]"), rule, value, message));
        }
    };
    for mode in ["enforce", "audit", "warn"] {
        let levels = format!("one of {}", LEVELS.join(", "));
        check(format!("{PREFIX}{mode}"), |text| Level::parse(text).is_some(), Rule::one_of(&LEVELS), &levels);
        let versions = "\"latest\" or \"v1.x\"";
        check(format!("{PREFIX}{mode}-version"), |text| Version::parse(text).is_some(), Rule::Other, versions);
    }
    causes
}
