//! The values that the API server fills in, type by type.

use crate::api::Kind;
use crate::api::pod::{all_containers, is_image_name};
use crate::map;
use crate::schema::{Type, decode};
use crate::value::quantity::Quantity;
use crate::value::{Value, base64};
use std::rc::Rc;

/// For each type, `field=value` for the defaults that depend on nothing.
const CONSTANT: &str = "\
AzureDiskVolumeSource cachingMode=ReadWrite fsType=ext4 kind=Shared readOnly=false
ConfigMapVolumeSource defaultMode=420
Container terminationMessagePath=/dev/termination-log terminationMessagePolicy=File
ContainerPort protocol=TCP
CronJobSpec concurrencyPolicy=Allow suspend=false successfulJobsHistoryLimit=3 failedJobsHistoryLimit=1
CustomResourceDefinitionSpec conversion.strategy=None
DaemonSetSpec revisionHistoryLimit=10 updateStrategy.type=RollingUpdate
DeploymentSpec replicas=1 revisionHistoryLimit=10 progressDeadlineSeconds=600 strategy.type=RollingUpdate
DownwardAPIVolumeSource defaultMode=420
EndpointPort@core protocol=TCP
EndpointPort@discovery name= protocol=TCP
FileKeySelector optional=false
GRPCAction service=
HTTPGetAction path=/ scheme=HTTP
HorizontalPodAutoscalerSpec minReplicas=1
HostPathVolumeSource type=
ISCSIVolumeSource iscsiInterface=default
NetworkPolicyPort protocol=TCP
ObjectFieldSelector apiVersion=v1
PersistentVolumeClaim status.phase=Pending
PersistentVolumeClaimSpec volumeMode=Filesystem
PersistentVolumeSpec persistentVolumeReclaimPolicy=Retain volumeMode=Filesystem
PodSpec dnsPolicy=ClusterFirst restartPolicy=Always schedulerName=default-scheduler terminationGracePeriodSeconds=30
PriorityClass preemptionPolicy=PreemptLowerPriority
Probe timeoutSeconds=1 periodSeconds=10 successThreshold=1 failureThreshold=3
ProjectedVolumeSource defaultMode=420
RBDVolumeSource pool=rbd user=admin keyring=/etc/ceph/keyring
ReplicaSetSpec replicas=1
ReplicationControllerSpec replicas=1
ScaleIOVolumeSource fsType=xfs storageMode=ThinProvisioned
Secret type=Opaque
SecretVolumeSource defaultMode=420
ServiceAccountTokenProjection expirationSeconds=3600
ServicePort protocol=TCP
ServiceSpec type=ClusterIP sessionAffinity=None
StatefulSetSpec replicas=1 revisionHistoryLimit=10 podManagementPolicy=OrderedReady \
persistentVolumeClaimRetentionPolicy.whenDeleted=Retain persistentVolumeClaimRetentionPolicy.whenScaled=Retain
StorageClass reclaimPolicy=Delete volumeBindingMode=Immediate";

const RBAC: &str = "rbac.authorization.k8s.io";

pub fn fill_all(kind: Kind, object: &mut Value) {
    decode::for_each_struct(kind.shape(), object, fill_struct);
}

fn fill_struct(of: &Type, value: &mut Value) {
    let row = CONSTANT.lines().find_map(|line| line.strip_prefix(of.id)?.strip_prefix(' ')).unwrap_or_default();
    for (path, text) in row.split(' ').filter_map(|pair| pair.split_once('=')) {
        value.fill(
            path,
            text.parse::<i64>().map_or(if text == "false" { false.into() } else { text.into() }, Value::Int),
        );
    }
    match of.id {
        "Container" => value.fill("imagePullPolicy", pull_policy(value.str_at("image"))),
        "PodSpec" => pod_spec(value),
        "Volume" if value.entries().len() == 1 => value.set("emptyDir", map! {}),
        "ResourceRequirements" => round_resources(value),
        "DeploymentStrategy" => rolling_update(value, "25%".into(), "25%".into()),
        "DaemonSetUpdateStrategy" => rolling_update(value, 0.into(), 1.into()),
        "StatefulSetSpec" => stateful_set(value),
        "ServiceSpec" => service(value),
        "Secret" => secret(value),
        "CustomResourceDefinitionNames" => {
            value.fill("singular", value.str_at("kind").to_ascii_lowercase());
            value.fill("listKind", format!("{}List", value.str_at("kind")));
        }
        "HorizontalPodAutoscalerSpec" => value.fill("metrics", vec![cpu_target(80)]),
        "RoleRef" if value.str_at("apiGroup").is_empty() => value.set("apiGroup", RBAC),
        "Subject" if value.str_at("kind") != "ServiceAccount" => value.fill("apiGroup", RBAC),
        "NetworkPolicySpec" => {
            let directions = ["Ingress"].into_iter().chain(value.has("egress").then_some("Egress"));
            value.fill("policyTypes", Value::list(directions));
        }
        "ReplicationController" => {
            let labels = value.at("spec.template.metadata.labels").clone();
            value.fill("spec.selector", &labels);
            value.fill("metadata.labels", labels);
        }
        _ => {}
    }
}

/// The defaults that a whole object gets and a template of it does not.
pub fn fill_outer(kind: Kind, object: &mut Value) {
    match kind {
        Kind::Pod => pod(object.slot("spec")),
        Kind::Job => job(object),
        Kind::Namespace => {
            let name = object.at("metadata.name").clone();
            object.slot_at("metadata.labels").put("kubernetes.io/metadata.name", name);
        }
        _ => {}
    }
}

/// An autoscaler's metric for this percentage of the CPU that pods request.
pub fn cpu_target(percent: i64) -> Value {
    let target = map! {"type": "Utilization", "averageUtilization": percent};
    map! {"type": "Resource", "resource": map! {"name": "cpu", "target": target}}
}

/// The defaults of the fields that the first rules ignore.
pub(super) fn fill_policies(kind: Kind, object: &mut Value) {
    match kind {
        Kind::HorizontalPodAutoscaler if object.has("spec.behavior") => fill_behaviour(object),
        Kind::LimitRange => fill_limits(object),
        Kind::Job => fill_failure_rules(object.each_at("spec.podFailurePolicy.rules")),
        Kind::CronJob => fill_failure_rules(object.each_at("spec.jobTemplate.spec.podFailurePolicy.rules")),
        _ => {}
    }
}

fn fill_failure_rules(rules: &mut [Value]) {
    let patterns = rules.iter_mut().flat_map(|rule| rule.each_at("onPodConditions"));
    patterns.filter(|pattern| pattern.get("status").is_zero()).for_each(|pattern| pattern.set("status", "True"));
}

fn fill_behaviour(autoscaler: &mut Value) {
    let policy = |unit: &str, value: i64| map! {"type": unit, "value": value, "periodSeconds": 15};
    let behaviour = autoscaler.slot_at("spec.behavior");
    behaviour.fill("scaleUp.stabilizationWindowSeconds", 0);
    behaviour.fill("scaleUp.policies", vec![policy("Pods", 4), policy("Percent", 100)]);
    behaviour.fill("scaleDown.policies", vec![policy("Percent", 100)]);
    for direction in ["scaleUp", "scaleDown"] {
        behaviour.slot(direction).fill("selectPolicy", "Max");
        // Behind a feature gate that is off in 1.34.
        behaviour.slot(direction).remove("tolerance");
    }
}

/// A container's default limit is its maximum, and its default request is its default limit or else its minimum.
fn fill_limits(range: &mut Value) {
    for limits in range.each_at("spec.limits").iter_mut().filter(|limits| limits.str_at("type") == "Container") {
        for (from, to) in [("max", "default"), ("default", "defaultRequest"), ("min", "defaultRequest")] {
            for (resource, amount) in limits.get(from).clone().entries() {
                if limits.get(to).entry(resource).is_none() {
                    limits.slot(to).put(resource, amount.clone());
                }
            }
        }
    }
}

fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    let is_latest = tag.map_or(digest.is_empty(), |tag| tag == "latest");
    if is_latest && is_image_name(image) { "Always" } else { "IfNotPresent" }
}

fn pod_spec(spec: &mut Value) {
    spec.fill("securityContext", map! {});
    let account = spec.entry("serviceAccountName").unwrap_or(spec.get("serviceAccount")).clone();
    spec.set("serviceAccountName", &account);
    spec.set("serviceAccount", account);
}

fn pod(spec: &mut Value) {
    spec.fill("enableServiceLinks", true);
    let on_host_network = spec.bool_at("hostNetwork");
    // Going through them would copy the containers, which the pods of a template share.
    if !on_host_network && !all_containers(spec).any(|container| container.has("resources.limits")) {
        return;
    }
    for list in ["initContainers", "containers"] {
        for container in spec.each_at(list) {
            for (resource, limit) in container.at("resources.limits").clone().entries() {
                if container.at("resources.requests").entry(resource).is_none() {
                    container.slot_at("resources.requests").put(resource, limit.clone());
                }
            }
            for port in container.each_at("ports").iter_mut().filter(|_| on_host_network) {
                port.fill("hostPort", port.int_at("containerPort"));
            }
        }
    }
}

fn round_resources(resources: &mut Value) {
    for (_, amounts) in resources.entries_mut() {
        if let Value::Map(amounts) = amounts {
            for (_, amount) in Rc::make_mut(amounts) {
                *amount = Quantity::of(amount).rounded_to_millis().to_string().into();
            }
        }
    }
}

fn rolling_update(strategy: &mut Value, surge: Value, unavailable: Value) {
    if strategy.str_at("type") == "RollingUpdate" {
        strategy.fill("rollingUpdate.maxSurge", surge);
        strategy.fill("rollingUpdate.maxUnavailable", unavailable);
    }
}

fn stateful_set(spec: &mut Value) {
    let strategy = spec.slot("updateStrategy");
    if !strategy.has("type") || strategy.str_at("type") == "RollingUpdate" && strategy.has("rollingUpdate") {
        strategy.set("type", "RollingUpdate");
        strategy.fill("rollingUpdate.partition", 0);
    }
    // Behind a feature gate that is off in 1.34.
    strategy.remove("rollingUpdate.maxUnavailable");
    for claim in spec.each_at("volumeClaimTemplates") {
        claim.set("apiVersion", "v1");
        claim.set("kind", "PersistentVolumeClaim");
    }
}

fn job(job: &mut Value) {
    job.fill("metadata.labels", job.at("spec.template.metadata.labels").clone());
    let spec = job.slot("spec");
    if !spec.has("parallelism") {
        spec.fill("completions", 1);
    }
    spec.fill("parallelism", 1);
    spec.fill("backoffLimit", if spec.has("backoffLimitPerIndex") { i32::MAX } else { 6 });
    spec.fill("completionMode", "NonIndexed");
    spec.fill("suspend", false);
    spec.fill("manualSelector", false);
    spec.fill("podReplacementPolicy", if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" });
}

fn service(spec: &mut Value) {
    for port in spec.each_at("ports") {
        if port.get("targetPort").is_zero() {
            port.set("targetPort", port.int_at("port"));
        }
        port.set("nodePort", port.get("nodePort").clone().nonzero());
    }
    let kind = spec.get("type").text();
    if ["NodePort", "LoadBalancer"].contains(&&*kind) {
        spec.fill("externalTrafficPolicy", "Cluster");
    }
    if &*kind == "LoadBalancer" {
        spec.fill("allocateLoadBalancerNodePorts", true);
    }
    if &*kind != "ExternalName" {
        spec.fill("internalTrafficPolicy", "Cluster");
        spec.fill("ipFamilyPolicy", "SingleStack");
        spec.fill("ipFamilies", Value::list(["IPv4"]));
    }
    if spec.str_at("sessionAffinity") == "ClientIP" {
        spec.fill("sessionAffinityConfig.clientIP.timeoutSeconds", 10_800);
    }
}

fn secret(secret: &mut Value) {
    for (key, text) in secret.get("stringData").clone().entries() {
        secret.slot("data").put(key, base64::encode(text.str().as_bytes()).into());
    }
    secret.remove("stringData");
}
