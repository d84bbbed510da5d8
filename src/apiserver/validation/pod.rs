//! A pod spec, whether in a pod or in a template.

use super::duplicates;
use super::field::Field;
use super::{metadata, placement};
use crate::api::Object;
use crate::api::pod::is_sidecar;
use crate::apiserver::Rule;
use crate::apiserver::formats::Format;
use crate::value::Value;
use crate::value::quantity::Quantity;

pub const PROTOCOLS: [&str; 3] = ["SCTP", "TCP", "UDP"];
const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const POD_FIELDS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub fn check_pod(spec: &Field, old: Option<&Object>) {
    check_spec(spec);
    for container in
        containers(spec).iter().filter(|container| container.str_at("image").trim() != container.str_at("image"))
    {
        container.get("image").invalid("must not have leading or trailing whitespace");
    }
    if old.is_some_and(|old| fixed_part(old.get("spec")) != fixed_part(spec)) {
        spec.under(Rule::Immutable).forbidden(
            "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,\
             `spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),\
             `spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)",
        );
    }
}

/// A pod's spec without the fields that may change.
fn fixed_part(spec: &Value) -> Value {
    let mut fixed = spec.clone();
    ["activeDeadlineSeconds", "tolerations", "schedulingGates"].iter().for_each(|field| fixed.remove(field));
    for list in ["initContainers", "containers"] {
        fixed.each_at(list).iter_mut().for_each(|container| container.remove("image"));
    }
    fixed
}

pub fn check_template(template: &Field) {
    // The real server leaves `metadata` out of these two paths.
    let mut metadata = template.get("metadata");
    metadata.path.clone_from(&template.path);
    metadata::labels(&metadata.get("labels"));
    metadata::annotations(&metadata.get("annotations"));
    check_spec(&template.get("spec"));
}

fn containers<'a>(spec: &Field<'a>) -> Vec<Field<'a>> {
    [spec.each("containers"), spec.each("initContainers")].concat()
}

fn check_spec(spec: &Field) {
    let (mut volumes, mut names) = (Value::Null, Value::Null);
    spec.each("volumes").iter().for_each(|each| volume(each, &mut volumes));
    spec.get("containers").require();
    for each in containers(spec) {
        container(&each, &volumes);
        each.get("name").unique(&mut names);
        let is_plain_init = each.path.contains("initContainers") && !is_sidecar(&each);
        for name in ["lifecycle"].iter().chain(&PROBES).filter(|name| each.has(name)) {
            match each.get(name) {
                field if is_plain_init => {
                    field.forbidden("may not be set for init containers without restartPolicy=Always")
                }
                hooks if *name == "lifecycle" => {
                    ["postStart", "preStop"].iter().filter_map(|at| hooks.given(at)).for_each(|hook| handler(&hook))
                }
                field => probe(&field, *name == "readinessProbe"),
            }
        }
    }
    spec.get("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    spec.get("dnsPolicy").one_of(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"]);
    metadata::labels(&spec.get("nodeSelector"));
    placement::affinity(&spec.get("affinity"));
    spec.each("topologySpreadConstraints").iter().for_each(placement::spread);
    ["serviceAccountName", "nodeName"].iter().for_each(|name| spec.get(name).format_if_set(Format::DnsSubdomain));
    ["hostname", "subdomain"].iter().for_each(|name| spec.get(name).format_if_set(Format::DnsLabel));
    spec.each("tolerations").iter().for_each(placement::toleration);
    spec.get("priorityClassName").format_if_set(Format::DnsSubdomain);
}

fn volume(volume: &Field, valid_names: &mut Value) {
    let sources = volume.entries().iter().filter(|(key, _)| &**key != "name");
    sources.skip(1).for_each(|(extra, _)| volume.get(extra).forbidden("may not specify more than 1 volume type"));
    let needed = [
        "configMap.name",
        "secret.secretName",
        "persistentVolumeClaim.claimName",
        "hostPath.path",
        "nfs.server",
        "nfs.path",
        "csi.driver",
    ];
    for path in needed.iter().filter(|path| path.split('.').next().is_some_and(|source| volume.has(source))) {
        volume.get(path).require();
    }
    for item in [volume.each("configMap.items"), volume.each("secret.items")].concat() {
        item.get("key").require();
        item.get("path").require();
    }
    let name = volume.get("name");
    name.require_format(Format::DnsLabel);
    if Format::DnsLabel.problems(name.str()).is_empty() {
        name.unique(valid_names);
    }
}

fn container(container: &Field, volumes: &Value) {
    container.get("name").require_format(Format::DnsLabel);
    container.get("image").require();
    container.get("terminationMessagePolicy").one_of(&["File", "FallbackToLogsOnError"]);
    let mut port_names = Value::Null;
    for port in container.each("ports") {
        if let Some(name) = port.given("name") {
            name.format(Format::PortName);
            name.unique(&mut port_names);
        }
        if port.get("containerPort").require() {
            port_number(&port.get("containerPort"));
        }
        port.given("hostPort").iter().for_each(port_number);
        port.get("protocol").one_of(&PROTOCOLS);
    }
    container.each("env").iter().for_each(variable);
    for source in container.each("envFrom") {
        for reference in ["configMapRef", "secretRef"].iter().filter_map(|name| source.given(name)) {
            reference.get("name").require_format(Format::DnsSubdomain);
        }
    }
    let mut mount_paths = Value::Null;
    for mount in container.each("volumeMounts") {
        let (name, path) = (mount.get("name"), mount.get("mountPath"));
        name.require();
        if volumes.entry(name.str()).is_none() {
            name.under(Rule::VolumeExists).complain(format!("Not found: \"{}\"", name.str()));
        }
        if path.require() && !std::mem::replace(mount_paths.slot(path.str()), true.into()).is_null() {
            path.invalid("must be unique");
        }
        if mount.str_at("subPath").starts_with('/') {
            container.get("volumeMounts.subPath").invalid_as(mount.at("subPath"), "must be a relative path");
        }
    }
    container.get("imagePullPolicy").one_of(&["Always", "IfNotPresent", "Never"]);
    resources(&container.get("resources"));
    let security = container.get("securityContext");
    if security.bool_at("privileged") && *security.at("allowPrivilegeEscalation") == false.into() {
        security.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
    }
}

pub fn port_number(port: &Field) {
    if port.is_str() {
        port.format(Format::PortName);
    } else if !(1..=65_535).contains(&port.int().unwrap_or(0)) {
        port.invalid("must be between 1 and 65535, inclusive");
    }
}

fn variable(variable: &Field) {
    variable.get("name").require_format(Format::EnvName);
    let Some(from) = variable.given("valueFrom") else { return };
    if let Some(path) = from.given("fieldRef").map(|reference| reference.get("fieldPath")) {
        let is_keyed =
            ["metadata.labels['", "metadata.annotations['"].iter().any(|start| path.str().starts_with(start));
        if path.require() && !is_keyed && !POD_FIELDS.contains(&path.str()) {
            path.invalid(&format!("error converting fieldPath: field label not supported: {}", path.str()));
        }
    }
    for reference in ["configMapKeyRef", "secretKeyRef"].iter().filter_map(|name| from.given(name)) {
        reference.get("name").format(Format::DnsSubdomain);
        reference.get("key").require_format(Format::ConfigKey);
    }
    let problem = match from.entries().len() {
        0 => "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
        _ if variable.has("value") => "may not be specified when `value` is not empty",
        1 => return,
        _ => "may not have more than one field specified at a time",
    };
    from.invalid_as(&"".into(), problem);
}

pub fn container_resource_name(field: &Field, name: &str) {
    if !["cpu", "memory", "ephemeral-storage"].contains(&name) && !name.contains('/') && !name.starts_with("hugepages-")
    {
        if name != "storage" {
            field.invalid_as(&name.into(), "must be a standard resource type or fully qualified");
        }
        field.invalid_as(&name.into(), "must be a standard resource for containers");
    }
}

fn resources(resources: &Field) {
    for side in [resources.get("limits"), resources.get("requests")] {
        for (name, amount) in side.entries() {
            let field = side.keyed(name);
            container_resource_name(&field, name);
            if Quantity::of(amount).millis() < 0 {
                field.invalid("must be greater than or equal to 0");
            }
        }
    }
    requests_within_limits(resources);
}

pub fn requests_within_limits(resources: &Field) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    for (name, request) in requests.entries() {
        let can_overcommit = !name.contains('/') && !name.starts_with("hugepages-");
        match limits.entry(name) {
            None if !can_overcommit => limits.required("Limit must be set for non overcommitable resources"),
            Some(limit) if !can_overcommit && limit != request => {
                requests.invalid_as(request, &format!("must be equal to {name} limit of {limit}"));
            }
            Some(limit) if Quantity::of(request).exceeds(Quantity::of(limit)) => {
                requests.invalid_as(request, &format!("must be less than or equal to {name} limit of {limit}"));
            }
            _ => {}
        }
    }
}

fn handler(handler: &Field) {
    let mut given = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"].iter().filter_map(|name| handler.given(name));
    let Some(action) = given.next() else { return handler.required("must specify a handler type") };
    if handler.has("exec") {
        action.get("command").require();
    }
    action.given("port").iter().for_each(port_number);
    action.get("scheme").one_of_if_set(&["HTTP", "HTTPS"]);
    given.for_each(|extra| extra.forbidden("may not specify more than 1 handler type"));
}

fn probe(probe: &Field, is_readiness: bool) {
    handler(probe);
    probe.not_negative(&[
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ]);
    if !is_readiness && probe.int_at("successThreshold") != 1 {
        probe.get("successThreshold").invalid("must be 1");
    }
}

pub fn warnings(spec: &Field) -> Vec<String> {
    let mut warnings = Vec::new();
    for (old, new) in [("beta.kubernetes.io/arch", "kubernetes.io/arch"), ("beta.kubernetes.io/os", "kubernetes.io/os")]
    {
        let label = spec.get("nodeSelector").keyed(old);
        warnings
            .extend(label.is_str().then(|| format!("{}: deprecated since v1.14; use \"{new}\" instead", label.path)));
    }
    warnings.extend(duplicates::in_pod(spec));
    for container in containers(spec) {
        for amount in ["limits", "requests"].map(|side| container.get("resources").get(side).keyed("memory")) {
            if Quantity::of(&amount).millis() % 1000 != 0 {
                warnings.push(format!(
                    "{}: fractional byte value \"{}\" is invalid, must be an integer",
                    amount.path, amount.value
                ));
            }
        }
        warnings.extend(duplicates::in_variables(&container));
    }
    warnings.extend(duplicates::in_ports(spec));
    warnings
}
