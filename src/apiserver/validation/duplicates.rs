//! Warnings about list items that share a key. The server keeps both, but a patch cannot tell them apart.

use super::field::Field;
use crate::value::Value;

/// Every pair of ports is compared, so only this many are.
const MOST_PORTS: usize = 100;

/// The items that have the same `key` as an earlier one.
fn repeats<'a>(items: Vec<Field<'a>>, key: &str) -> Vec<Field<'a>> {
    let mut seen = Value::Null;
    items.into_iter().filter(|item| !std::mem::replace(seen.slot(item.str_at(key)), true.into()).is_null()).collect()
}

pub fn in_pod(spec: &Field) -> Vec<String> {
    let mut warnings = Vec::new();
    for (list, key) in [("hostAliases", "ip"), ("imagePullSecrets", "name")] {
        let warning = |item: &Field| format!("{}.{key}: duplicate {key} \"{}\"", item.path, item.str_at(key));
        warnings.extend(repeats(spec.each(list), key).iter().map(warning));
    }
    let nameless = spec.each("imagePullSecrets").into_iter().filter(|secret| secret.str_at("name").is_empty());
    warnings.extend(nameless.map(|secret| format!("{}.name: invalid empty name \"\"", secret.path)));
    warnings
}

/// A variable that builds on its own earlier value, as `PATH=$(PATH):/opt` does, is meant to be there twice.
pub fn in_variables(container: &Field) -> Vec<String> {
    let warning = |variable: &Field| {
        let (name, value) = (variable.str_at("name"), variable.str_at("value"));
        let reference = format!("$({name})");
        (value == reference || !value.contains(&reference)).then(|| {
            format!("{}: hides previous definition of \"{name}\", which may be dropped when using apply", variable.path)
        })
    };
    repeats(container.each("env"), "name").iter().filter_map(warning).collect()
}

pub fn in_ports(spec: &Field) -> Vec<String> {
    let containers = [spec.each("initContainers"), spec.each("containers")].concat();
    let ports: Vec<Field> = containers.iter().flat_map(|container| container.each("ports")).take(MOST_PORTS).collect();
    let mut warnings = Vec::new();
    for (at, port) in ports.iter().enumerate() {
        let agrees = |other: &Field, fields: [&str; 2]| fields.iter().all(|field| port.at(field) == other.at(field));
        for other in ports[..at].iter().filter(|other| agrees(other, ["containerPort", "protocol"])) {
            let sort = match agrees(other, ["hostIP", "hostPort"]) {
                true => "duplicate",
                false if port.has("hostPort") != other.has("hostPort") => "overlapping",
                false => continue,
            };
            warnings.push(format!("{}: {sort} port definition with {}", port.path, other.path));
        }
        let name = port.str_at("name");
        if let Some(first) = ports[..at].iter().find(|other| !name.is_empty() && other.str_at("name") == name) {
            warnings.push(format!(
                "{}: duplicate port name \"{name}\" with {1}, services and probes that select ports by name will use {1}",
                port.path, first.path
            ));
        }
    }
    warnings
}
