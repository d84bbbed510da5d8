//! A LimitRange's amounts must be in order: minimum, default request, default limit, maximum.

use crate::api::limit_range::Limits;
use crate::apiserver::validation::field::Field;
use crate::apiserver::validation::pod::container_resource_name;
use crate::value::Value;
use crate::value::quantity::Quantity;

type Amount = (&'static str, &'static str);

const MIN: Amount = ("min", "min value");
const MAX: Amount = ("max", "max value");
const REQUEST: Amount = ("defaultRequest", "default request value");

/// An amount that may not exceed another, each as its field and its name, and the field that is blamed.
const ORDER: [(Amount, Amount, &str); 6] = [
    (MIN, MAX, "min"),
    (MIN, REQUEST, "defaultRequest"),
    (REQUEST, MAX, "defaultRequest"),
    (REQUEST, ("default", "default limit value"), "defaultRequest"),
    (MIN, ("default", "default value"), "default"),
    (("default", "default value"), MAX, "default"),
];

pub fn check(spec: &Field) {
    let mut subjects = Value::Null;
    for item in spec.each("limits") {
        let subject = item.get("type");
        if !["Container", "Pod", "PersistentVolumeClaim"].contains(&subject.str()) && !subject.str().contains('/') {
            subject.invalid("must be a standard limit type or fully qualified");
        }
        subject.unique(&mut subjects);
        for amounts in ["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"].map(|name| item.get(name)) {
            for (resource, _) in amounts.entries().iter().filter(|_| ["Container", "Pod"].contains(&subject.str())) {
                container_resource_name(&amounts.keyed(resource), resource);
            }
        }
        for default in ["default", "defaultRequest"].iter().filter_map(|name| item.given(name)) {
            if subject.str() == "Pod" {
                default.forbidden("may not be specified when `type` is 'Pod'");
            }
        }
        if subject.str() == "PersistentVolumeClaim" && !item.has("min.storage") && !item.has("max.storage") {
            item.get("limits")
                .required("either minimum or maximum storage value is required, but neither was provided");
        }
        Limits(item.value).resources().into_iter().for_each(|resource| order(&item, resource));
    }
}

fn order(item: &Field, resource: &str) {
    let amount = |field: &str| item.at(field).entry(resource).map(Quantity::of);
    for ((lower_field, lower_name), (upper_field, upper_name), blamed) in ORDER {
        if let Some((lower, upper)) = amount(lower_field).zip(amount(upper_field)).filter(|(a, b)| a.exceeds(*b)) {
            // The real server shows the minimum for either fault of a default limit.
            let shown = item.at(if blamed == "default" { "min" } else { blamed }).entry(resource);
            let why = format!("{lower_name} {lower} is greater than {upper_name} {upper}");
            item.get(blamed).keyed(resource).invalid_as(shown.unwrap_or(&"0".into()), &why);
        }
    }
    let Some(ratio) = amount("maxLimitRequestRatio") else { return };
    let field = item.get("maxLimitRequestRatio").keyed(resource);
    if ratio.millis() < 1000 {
        field.invalid(&format!("ratio {ratio} is less than 1"));
    }
    let widest = amount("max").zip(amount("min")).map(|(max, min)| max.millis() as f64 / min.millis() as f64);
    if let Some(widest) = widest.filter(|widest| ratio.millis() as f64 / 1000.0 > *widest) {
        field.invalid(&format!("ratio {ratio} is greater than max/min = {widest:.6}"));
    }
}
