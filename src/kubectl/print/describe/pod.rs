//! A pod, and a pod template.

use super::{Page, containers};
use crate::api::{Object, Pod, Time, conditions, node};
use crate::kubectl::print::{or, or_none, plain, selector};
use crate::value::text::{capitalised, join};
use crate::value::{NULL, Value, sorted};

pub(super) fn pod(page: &mut Page, pod: &Object, now: Time) {
    let spec = pod.get("spec");
    page.fields(spec, "Priority=priority,Priority Class Name=?priorityClassName,Service Account=serviceAccountName");
    page.row(
        "Node",
        &or_none(
            spec.entry("nodeName").map(|node| format!("{node}/{}", pod.str_at("status.hostIP"))).unwrap_or_default(),
        ),
    );
    page.time("Start Time", pod.at("status.startTime"));
    page.metadata(pod);
    match Time::of(pod.at("metadata.deletionTimestamp")).filter(|_| !pod.is_finished()) {
        Some(deadline) => {
            page.row(
                "Status",
                &format!(
                    "Terminating (lasts {})",
                    if deadline > now { "<invalid>".into() } else { (now - deadline).age() }
                ),
            );
            page.row("Termination Grace Period", &format!("{}s", pod.int_at("metadata.deletionGracePeriodSeconds")));
        }
        None => page.value("Status", pod.at("status.phase")),
    }
    page.fields(pod.get("status"), "Reason=?reason,Message=?message");
    page.value("IP", pod.at("status.podIP"));
    page.line(
        &pod.get("status").entry("podIP").map_or("IPs:\t<none>".into(), |address| format!("IPs:\n  IP:\t{address}")),
    );
    page.controller(pod);
    page.fields(pod, "NominatedNodeName=?status.nominatedNodeName");
    if spec.has("resources") {
        page.line("Resources:");
        containers::resources(page, spec, "  ");
    }
    containers::all(page, spec, pod);
    if spec.has("readinessGates") {
        page.line("Readiness Gates:\n  Type\tStatus");
        for gate in Pod(pod).readiness_gates() {
            page.line(&format!("  {gate} \t{}", or_none(plain(conditions::get(pod, gate).get("status")))));
        }
    }
    if pod.has("status.conditions") {
        page.line("Conditions:\n  Type\tStatus");
        pod.items_at("status.conditions")
            .iter()
            .for_each(|it| page.line(&format!("  {} \t{}", it.get("type"), it.get("status"))));
    }
    volumes(page, spec, "");
    page.value("QoS Class", pod.at("status.qosClass"));
    placement(page, spec, "");
    spread(page, spec, "");
}

pub(super) fn template(page: &mut Page, template: &Value) {
    let spec = template.get("spec");
    page.line("Pod Template:");
    page.labels("  Labels", template.at("metadata.labels"));
    if template.has("metadata.annotations") {
        page.annotations("  Annotations", template.at("metadata.annotations"));
    }
    page.fields(spec, "  Service Account=?serviceAccountName");
    containers::all(page, spec, NULL);
    volumes(page, spec, "  ");
    spread(page, spec, "  ");
    page.fields(spec, "  Priority Class Name=?priorityClassName");
    placement(page, spec, "  ");
}

fn placement(page: &mut Page, spec: &Value, margin: &str) {
    page.labels(&format!("{margin}Node-Selectors"), spec.get("nodeSelector"));
    let toleration = |it: &Value| {
        let exists = (it.str_at("operator") == "Exists").then(|| "op=Exists".to_string());
        let time = it.entry("tolerationSeconds").map(|seconds| format!("for {seconds}s"));
        let parts = [Some(node::taint_text(it).trim_end_matches(':').to_string()), exists, time];
        join(parts.into_iter().flatten().filter(|part| !part.is_empty()), " ")
    };
    let tolerations =
        sorted(spec.items_at("tolerations").iter().collect(), &|a, b| a.str_at("key").cmp(b.str_at("key")));
    page.list(&format!("{margin}Tolerations"), tolerations.into_iter().map(toleration).collect());
}

fn spread(page: &mut Page, spec: &Value, margin: &str) {
    let constraint = |it: &Value| {
        let (key, action, skew) = (it.get("topologyKey"), it.get("whenUnsatisfiable"), it.get("maxSkew"));
        format!("{key}:{action} when max skew {skew} is exceeded for selector {}", selector(it.get("labelSelector")))
    };
    if spec.has("topologySpreadConstraints") {
        page.list(
            &format!("{margin}Topology Spread Constraints"),
            spec.items_at("topologySpreadConstraints").iter().map(constraint).collect(),
        );
    }
}

fn volumes(page: &mut Page, spec: &Value, margin: &str) {
    page.line(&format!("{margin}Volumes:{}", if spec.has("volumes") { "" } else { "\t<none>" }));
    for volume in spec.items_at("volumes") {
        page.line(&format!("  {}{}:", if margin.is_empty() { "" } else { " " }, volume.get("name")));
        volume
            .entries()
            .iter()
            .filter(|(key, _)| &**key != "name")
            .for_each(|(kind, details)| source(page, kind, details));
    }
}

pub(super) fn source(page: &mut Page, kind: &str, source: &Value) {
    let (meaning, rows) = match kind {
        "emptyDir" => ("a temporary directory that shares a pod's lifetime", "    Medium=medium"),
        "configMap" => ("a volume populated by a ConfigMap", "    Name=name"),
        "secret" => ("a volume populated by a Secret", "    SecretName=secretName"),
        "hostPath" => ("bare host directory volume", "    Path=path,    HostPathType=type"),
        "persistentVolumeClaim" => {
            ("a reference to a PersistentVolumeClaim in the same namespace", "    ClaimName=claimName")
        }
        "nfs" => ("an NFS mount that lasts the lifetime of a pod", "    Server=server,    Path=path"),
        "local" => ("a persistent volume backed by local storage on a node", "    Path=path"),
        "projected" => ("a volume that contains injected data from multiple sources", ""),
        "downwardAPI" => ("a volume populated by information about the pod", ""),
        _ => ("not simulated", ""),
    };
    let name = match kind {
        "nfs" | "csi" => kind.to_ascii_uppercase(),
        "local" => "LocalVolume".into(),
        _ => capitalised(kind),
    };
    page.row("    Type", &format!("{name} ({meaning})"));
    page.fields(source, rows);
    match kind {
        "emptyDir" => page.row("    SizeLimit", &or(plain(source.get("sizeLimit")), "<unset>")),
        "configMap" | "secret" => page.row("    Optional", &source.bool_at("optional").to_string()),
        "persistentVolumeClaim" | "nfs" => page.row("    ReadOnly", &source.bool_at("readOnly").to_string()),
        _ => {}
    }
    for (kind, part) in source.items_at("sources").iter().flat_map(Value::entries) {
        match &**kind {
            "serviceAccountToken" => page.value("    TokenExpirationSeconds", part.get("expirationSeconds")),
            "downwardAPI" => page.row("    DownwardAPI", "true"),
            _ => {
                page.value(&format!("    {}Name", capitalised(kind)), part.get("name"));
                page.row("    Optional", &part.bool_at("optional").to_string());
            }
        }
    }
}
