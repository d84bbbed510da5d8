//! Names, labels, annotations, owners and selectors.

use super::field::Field;
use crate::api::Kind;
use crate::apiserver::Rule;
use crate::apiserver::formats::Format;

const MOST_ANNOTATION_BYTES: usize = 256 << 10;

pub fn check(kind: Kind, workload_format: Option<Format>, metadata: &Field) {
    let name_format = match kind {
        Kind::Namespace => Format::DnsLabel,
        Kind::Service => Format::ServiceName,
        Kind::Role | Kind::ClusterRole | Kind::RoleBinding | Kind::ClusterRoleBinding => Format::PathSegment,
        _ => workload_format.unwrap_or(Format::DnsSubdomain),
    };
    match metadata.get("name") {
        name if name.is_zero() => name.required("name or generateName is required"),
        name => name.format(name_format),
    }
    labels(&metadata.get("labels"));
    annotations(&metadata.get("annotations"));
    let owners = metadata.get("ownerReferences");
    for owner in owners.items() {
        for (field, noun) in [("apiVersion", "version"), ("kind", "kind"), ("name", "name"), ("uid", "uid")] {
            if owner.get(field).is_zero() {
                owners.get(field).invalid_as(&"".into(), &format!("{noun} must not be empty"));
            }
        }
    }
    if owners.items().iter().filter(|owner| owner.bool_at("controller")).count() > 1 {
        owners.invalid("Only one reference can have Controller set to true");
    }
    for finalizer in metadata.items_at("finalizers") {
        metadata.get("finalizers").format_of(finalizer.str(), Format::QualifiedName);
    }
}

pub fn labels(labels: &Field) {
    for (key, value) in labels.entries() {
        labels.format_of(key, Format::QualifiedName);
        labels.format_of(value.str(), Format::LabelValue);
    }
}

pub fn annotations(annotations: &Field) {
    for (key, _) in annotations.entries() {
        annotations.format_of(key, Format::AnnotationKey);
    }
    if annotations.entries().iter().map(|(key, value)| key.len() + value.str().len()).sum::<usize>()
        > MOST_ANNOTATION_BYTES
    {
        annotations
            .under(Rule::AnnotationsFit)
            .complain(format!("Too long: may not be more than {MOST_ANNOTATION_BYTES} bytes"));
    }
}

pub fn selector(selector: &Field) {
    labels(&selector.get("matchLabels"));
    for expression in selector.each("matchExpressions") {
        requirement(&expression, false);
        expression.each("values").iter().for_each(|value| value.format(Format::LabelValue));
    }
}

/// Only a node selector may compare numbers.
pub fn requirement(expression: &Field, allows_numbers: bool) {
    let values = expression.get("values");
    match (expression.str_at("operator"), values.items().len()) {
        ("In" | "NotIn", 0) => values.required("must be specified when `operator` is 'In' or 'NotIn'"),
        ("Exists" | "DoesNotExist", 1..) => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'")
        }
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        ("Gt" | "Lt", 1) if allows_numbers => {}
        ("Gt" | "Lt", _) if allows_numbers => {
            values.required("must be specified single value when `operator` is 'Lt' or 'Gt'")
        }
        _ => expression.get("operator").invalid("not a valid selector operator"),
    }
    expression.get("key").format(Format::QualifiedName);
}
