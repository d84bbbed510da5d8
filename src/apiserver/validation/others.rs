//! The kinds that usually come in a file beside a workload.

use super::field::Field;
use super::{claim, metadata, placement, pod, workloads};
use crate::api::{Kind, Object};
use crate::apiserver::Rule;
use crate::apiserver::formats::Format;
use crate::value::Value;

pub fn check(kind: Kind, root: &Field, old: Option<&Object>) {
    let spec = root.get("spec");
    match kind {
        Kind::ConfigMap | Kind::Secret => data(root, old),
        Kind::Service => service(&spec, old),
        Kind::PersistentVolumeClaim => claim::check(&spec),

        Kind::HorizontalPodAutoscaler => autoscaler(&spec),
        Kind::PodDisruptionBudget => budget(&spec),
        Kind::Ingress => ingress(&spec),
        Kind::Node => spec.each("taints").iter().for_each(|taint| taint.get("effect").one_of(&placement::EFFECTS)),
        Kind::RoleBinding | Kind::ClusterRoleBinding => {
            root.get("roleRef.kind").one_of(if kind == Kind::RoleBinding {
                &["Role", "ClusterRole"]
            } else {
                &["ClusterRole"]
            });
            root.get("roleRef.name").require();
            for subject in root.each("subjects") {
                subject.get("name").require();
                subject.get("kind").one_of(&["ServiceAccount", "User", "Group"]);
                if kind == Kind::ClusterRoleBinding && subject.str_at("kind") == "ServiceAccount" {
                    subject.get("namespace").require();
                }
            }
        }
        _ => {}
    }
}

fn data(root: &Field, old: Option<&Object>) {
    let data = root.get("data");
    data.entries().iter().for_each(|(key, _)| data.keyed(key).format_of(key, Format::ConfigKey));
    if old.is_some_and(|old| old.bool_at("immutable") && old.get("data") != data.value) {
        data.under(Rule::Immutable).forbidden("field is immutable when `immutable` is set");
    }
}

fn service(spec: &Field, old: Option<&Object>) {
    let (ports, kind) = (spec.each("ports"), spec.str_at("type"));
    if ports.is_empty() && spec.str_at("clusterIP") != "None" && kind != "ExternalName" {
        spec.get("ports").required("");
    }
    let mut names = Value::Null;
    for port in &ports {
        if ports.len() > 1 || port.has("name") {
            port.get("name").require_format(Format::DnsLabel);
        }
        port.given("name").iter().for_each(|name| name.unique(&mut names));
        pod::port_number(&port.get("port"));
        port.get("protocol").one_of(&pod::PROTOCOLS);
        pod::port_number(&port.get("targetPort"));
    }
    metadata::labels(&spec.get("selector"));
    spec.get("sessionAffinity").one_of(&["ClientIP", "None"]);
    spec.get("type").one_of(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
    for node_port in ports.iter().filter_map(|port| port.given("nodePort")).filter(|_| kind == "ClusterIP") {
        node_port.forbidden("may not be used when `type` is 'ClusterIP'");
    }
    if old.is_some_and(|old| old.has("spec.clusterIP") && old.at("spec.clusterIP") != spec.at("clusterIP")) {
        spec.get("clusterIPs[0]").under(Rule::Immutable).invalid_as(spec.at("clusterIPs"), "may not change once set");
    }
}

fn autoscaler(spec: &Field) {
    for bound in ["minReplicas", "maxReplicas"].iter().filter(|bound| spec.int_at(bound) < 1) {
        spec.get(bound).invalid(if *bound == "minReplicas" {
            "must be greater than or equal to 1"
        } else {
            "must be greater than 0"
        });
    }
    if spec.int_at("maxReplicas") < spec.int_at("minReplicas") {
        spec.get("maxReplicas").invalid("must be greater than or equal to `minReplicas`");
    }
    spec.get("scaleTargetRef.kind").require();
    spec.get("scaleTargetRef.name").require();
    for target in spec.each("metrics").iter().filter_map(|metric| metric.given("resource.target.averageUtilization")) {
        if target.int() < Some(1) {
            target.invalid("must be greater than 0");
        }
    }
}

fn budget(spec: &Field) {
    if spec.has("minAvailable") && spec.has("maxUnavailable") {
        spec.invalid("minAvailable and maxUnavailable cannot be both set");
    }
    for bound in ["minAvailable", "maxUnavailable"].map(|name| spec.get(name)) {
        workloads::count_or_percent(&bound);
        workloads::at_most_all(&bound);
    }
    metadata::selector(&spec.get("selector"));
}

fn ingress(spec: &Field) {
    if !spec.has("rules") && !spec.has("defaultBackend") {
        spec.invalid_as(&Value::Null, "either `defaultBackend` or `rules` must be specified");
    }
    for path in spec.each("rules").iter().flat_map(|rule| rule.each("http.paths")) {
        match path.given("pathType") {
            Some(path_type) => path_type.one_of(&["Exact", "ImplementationSpecific", "Prefix"]),
            None => path.get("pathType").required("pathType must be specified"),
        }
    }
}
