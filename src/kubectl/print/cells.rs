//! The cells of `kubectl get` that are worked out from several fields.

use super::{each, labels, or, or_none, plain, selector, since};
use crate::api::container::{Container, Role};
use crate::api::{Kind, Object, Pod, Time, conditions};
use crate::node::network::node_address;
use crate::value::text::join;
use crate::value::{NULL, Value};

/// A cell that is more than one field.
pub fn computed(object: &Object, header: &str, now: Time) -> String {
    let (kind, spec) = (object.kind(), object.get("spec"));
    let containers = object.template().at("spec.containers");
    let count = |path: &str| object.items_at(path).len() + object.at(path).entries().len();
    let first_set = |paths: &[&str]| paths.iter().map(|path| object.at(path)).find(|it| !it.is_zero()).unwrap_or(NULL);
    match (header, kind) {
        ("AGE", _) => (now - object.created()).age(),
        ("READY", Kind::Pod) => format!("{}/{}", Pod(object).ready_containers().0, Pod(object).ready_containers().1),
        ("READY", _) => format!("{}/{}", object.int_at("status.readyReplicas"), object.replicas()),
        ("STATUS", _) => status(object),
        ("RESTARTS", _) => {
            // Once a pod is past its init containers, their restarts no longer show.
            let is_initialised = conditions::holds(object, "Initialized");
            let counts = |container: &Container| container.role != Role::Init || !is_initialised;
            let statuses = || Pod(object).containers().filter(counts).map(Container::status);
            let last = statuses().filter_map(|it| Time::of(it.0.at("lastState.terminated.finishedAt"))).max();
            let restarts = statuses().map(|status| status.restarts()).fold(0, i64::saturating_add);
            last.filter(|_| restarts > 0)
                .map_or(restarts.to_string(), |last| format!("{restarts} ({} ago)", (now - last).age()))
        }
        ("READINESS GATES", _) => match Pod(object).readiness_gates().count() {
            0 => "<none>".into(),
            all => {
                format!("{}/{all}", Pod(object).readiness_gates().filter(|it| conditions::holds(object, it)).count())
            }
        },
        ("INTERNAL-IP", _) => or_none(node_address(object).map(|address| address.to_string()).unwrap_or_default()),
        ("CONTAINERS", _) => each(containers, "name"),
        ("IMAGES", _) => each(containers, "image"),
        ("SELECTOR", Kind::Service | Kind::ReplicationController) => labels(spec.get("selector")),
        ("SELECTOR", _) => selector(spec.get("selector")),
        ("POD-SELECTOR", _) => selector(spec.get("podSelector")),
        ("NODE SELECTOR", _) => labels(object.template().at("spec.nodeSelector")),
        ("COMPLETIONS", _) => {
            match (object.int_at("status.succeeded"), spec.get("completions").int(), spec.int_at("parallelism")) {
                (done, None, parallelism @ 2..) => format!("{done}/1 of {parallelism}"),
                (done, completions, _) => format!("{done}/{}", completions.unwrap_or(1)),
            }
        }
        ("DURATION", _) => {
            since(object.at("status.startTime"), Time::of(object.at("status.completionTime")).unwrap_or(now))
        }
        ("SUSPEND", _) => conditions::truth(spec.bool_at("suspend")).into(),
        ("ACTIVE", _) => count("status.active").to_string(),
        ("LAST SCHEDULE", _) => or_none(since(object.at("status.lastScheduleTime"), now)),
        ("CONTROLLER", _) => {
            let owner = object.built_in_controller();
            or_none(owner.map(|key| key.to_string()).unwrap_or_default())
        }
        ("EXTERNAL-IP", _) if spec.str_at("type") == "LoadBalancer" => "<pending>".into(),
        ("EXTERNAL-IP", _) => or_none(each(spec.get("externalIPs"), "") + spec.str_at("externalName")),
        ("PORT(S)", _) => or_none(join(spec.items_at("ports").iter().map(service_port), ",")),
        ("PORTS", Kind::Ingress) => if spec.has("tls") { "80, 443" } else { "80" }.into(),
        ("PORTS", _) => or(each(object.get("ports"), "port"), "<unset>"),
        ("ENDPOINTS", Kind::Endpoints) => or_none(first_three(ready_addresses(object, None))),
        ("ENDPOINTS", _) => or(
            first_three(object.items_at("endpoints").iter().map(|it| each(it.get("addresses"), "")).collect()),
            "<unset>",
        ),
        ("HOSTS", _) => or(each(spec.get("rules"), "host").trim_matches(',').into(), "*"),
        ("ROLES", _) => or_none(join(
            object.labels().entries().iter().filter_map(|(key, _)| key.strip_prefix("node-role.kubernetes.io/")),
            ",",
        )),
        ("DATA", _) => (count("data") + count("binaryData")).to_string(),
        ("SECRETS", _) => count("secrets").to_string(),
        ("LAST SEEN", _) => {
            since(first_set(&["series.lastObservedTime", "lastTimestamp", "firstTimestamp", "eventTime"]), now)
        }
        ("FIRST SEEN", _) => since(first_set(&["firstTimestamp", "eventTime"]), now),
        ("COUNT", _) => first_set(&["series.count", "count"]).int().unwrap_or(1).to_string(),
        ("SOURCE", _) => {
            let component = first_set(&["source.component", "reportingComponent"]).str();
            match first_set(&["source.host", "reportingInstance"]).str() {
                "" => component.into(),
                instance => format!("{component}, {instance}"),
            }
        }
        ("OBJECT", _) => format!(
            "{}/{}",
            object.str_at("involvedObject.kind").to_ascii_lowercase(),
            object.str_at("involvedObject.name")
        ),
        ("ACCESS MODES", _) => {
            let modes =
                if kind == Kind::PersistentVolume { spec.get("accessModes") } else { object.at("status.accessModes") };
            each(modes, "")
                .replace("ReadOnlyMany", "ROX")
                .replace("ReadWrite", "RW")
                .replace("Many", "X")
                .replace("Once", "O")
                .replace("Pod", "P")
        }
        ("CLAIM", _) if spec.has("claimRef") => {
            format!("{}/{}", spec.str_at("claimRef.namespace"), spec.str_at("claimRef.name"))
        }
        ("CLAIM", _) => String::new(),
        ("VOLUMEATTRIBUTESCLASS", _) => "<unset>".into(),
        ("ALLOWVOLUMEEXPANSION", _) => object.bool_at("allowVolumeExpansion").to_string(),
        ("GLOBAL-DEFAULT", _) => object.bool_at("globalDefault").to_string(),
        ("REQUEST" | "LIMIT", _) => {
            let lines = object
                .at("status.hard")
                .entries()
                .iter()
                .filter(|(line, _)| line.starts_with("limits.") == (header == "LIMIT"));
            join(
                lines.map(|(line, hard)| format!("{line}: {}/{hard}", plain(object.at("status.used").get(line)))),
                ", ",
            )
        }
        ("MIN AVAILABLE", _) => or(plain(spec.get("minAvailable")), "N/A"),
        ("MAX UNAVAILABLE", _) => or(plain(spec.get("maxUnavailable")), "N/A"),
        ("REFERENCE", _) => format!("{}/{}", spec.str_at("scaleTargetRef.kind"), spec.str_at("scaleTargetRef.name")),
        ("TARGETS", _) => super::metrics::targets(object),
        ("USERS" | "GROUPS" | "SERVICEACCOUNTS", _) => {
            let is_listed = |subject: &&Value| subject.str_at("kind").eq_ignore_ascii_case(&header[..header.len() - 1]);
            let name = |subject: &Value| {
                join(["namespace", "name"].iter().filter_map(|it| subject.entry(it)).map(Value::str), "/")
            };
            join(object.items_at("subjects").iter().filter(is_listed).map(name), ", ")
        }
        ("ROLE", _) => format!("{}/{}", object.str_at("roleRef.kind"), object.str_at("roleRef.name")),
        _ => "<unknown>".into(),
    }
}

pub fn status(object: &Object) -> String {
    let holds = |name: &&str| conditions::holds(object, name);
    match object.kind() {
        Kind::Pod => Pod(object).summary(),
        Kind::Node => {
            let cordon = if object.bool_at("spec.unschedulable") { ",SchedulingDisabled" } else { "" };
            format!("{}Ready{cordon}", if object.is_ready() { "" } else { "Not" })
        }
        Kind::Job => {
            let late =
                object
                    .is_deleting()
                    .then_some("Terminating")
                    .or(["Suspended", "FailureTarget", "SuccessCriteriaMet"].into_iter().find(holds));
            ["Complete", "Failed"].into_iter().find(holds).or(late).unwrap_or("Running").into()
        }
        _ if object.is_deleting() => "Terminating".into(),
        _ => object.str_at("status.phase").into(),
    }
}

fn service_port(port: &Value) -> String {
    let on_nodes = port.get("nodePort").int().map(|number| format!(":{number}")).unwrap_or_default();
    format!("{}{on_nodes}/{}", port.get("port"), port.get("protocol"))
}

/// `IP:PORT` for each ready address of an Endpoints object, for all its ports or the one of this name.
pub fn ready_addresses(endpoints: &Value, port_name: Option<&str>) -> Vec<String> {
    let mut all = Vec::new();
    for subset in endpoints.items_at("subsets") {
        for port in
            subset.items_at("ports").iter().filter(|port| port_name.is_none_or(|name| name == port.str_at("name")))
        {
            all.extend(
                subset
                    .items_at("addresses")
                    .iter()
                    .map(|address| format!("{}:{}", address.get("ip"), port.get("port"))),
            );
        }
    }
    all
}

pub fn first_three(all: Vec<String>) -> String {
    if all.len() > 3 { format!("{} + {} more...", all[..3].join(","), all.len() - 3) } else { all.join(",") }
}

/// Each resource that an autoscaler watches, with its current value and its target.
pub fn metrics(autoscaler: &Object) -> Vec<(&str, String, String)> {
    super::metrics::readings(autoscaler).iter().map(super::metrics::Reading::parts).collect()
}
