//! Where in each kind kustomize finds labels, annotations and the names of other objects.

use crate::api::Kind;
use crate::value::Value;

/// Lists of kinds, each with paths. `POD` stands for the pod spec, wherever the kind has it.
type Table = &'static [(&'static str, &'static str)];

/// Where the labels of `includeSelectors` go. A last `?` means that an absent field stays absent.
pub const SELECTORS: Table = &[
    ("Service ReplicationController", "spec.selector"),
    ("Deployment ReplicaSet DaemonSet StatefulSet", "spec.selector.matchLabels"),
    (
        "Deployment StatefulSet",
        "POD.topologySpreadConstraints.labelSelector.matchLabels? \
         POD.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.labelSelector.matchLabels? \
         POD.affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm.labelSelector.matchLabels? \
         POD.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.labelSelector.matchLabels? \
         POD.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm.labelSelector.matchLabels?",
    ),
    ("Job PodDisruptionBudget", "spec.selector.matchLabels?"),
    ("CronJob", "spec.jobTemplate.spec.selector.matchLabels?"),
    (
        "NetworkPolicy",
        "spec.podSelector.matchLabels? spec.ingress.from.podSelector.matchLabels? spec.egress.to.podSelector.matchLabels?",
    ),
];

pub const TEMPLATES: Table = &[
    ("Deployment ReplicaSet DaemonSet StatefulSet ReplicationController Job", "spec.template"),
    ("CronJob", "spec.jobTemplate spec.jobTemplate.spec.template"),
];

/// The kinds of object that can be named, with the kinds and the fields that name them. A field that is a map has the name
/// beside a kind.
pub const REFERENCES: &[(&str, Table)] = &[
    (
        "ConfigMap",
        &[(
            "*",
            "POD.volumes.configMap.name POD.volumes.projected.sources.configMap.name \
             POD.containers.env.valueFrom.configMapKeyRef.name POD.containers.envFrom.configMapRef.name \
             POD.initContainers.env.valueFrom.configMapKeyRef.name POD.initContainers.envFrom.configMapRef.name",
        )],
    ),
    (
        "Secret",
        &[
            (
                "*",
                "POD.volumes.secret.secretName POD.volumes.projected.sources.secret.name POD.imagePullSecrets.name \
                 POD.containers.env.valueFrom.secretKeyRef.name POD.containers.envFrom.secretRef.name \
                 POD.initContainers.env.valueFrom.secretKeyRef.name POD.initContainers.envFrom.secretRef.name",
            ),
            ("Ingress", "spec.tls.secretName"),
            ("ServiceAccount", "imagePullSecrets.name"),
        ],
    ),
    ("ConfigMap Secret", &[("Role ClusterRole", "rules.resourceNames")]),
    (
        "Service",
        &[
            ("StatefulSet", "spec.serviceName"),
            ("Ingress", "spec.defaultBackend.service.name spec.rules.http.paths.backend.service.name"),
            ("APIService", "spec.service"),
            ("MutatingWebhookConfiguration ValidatingWebhookConfiguration", "webhooks.clientConfig.service"),
        ],
    ),
    ("ServiceAccount", &[("*", "POD.serviceAccountName"), ("RoleBinding ClusterRoleBinding", "subjects")]),
    ("Role ClusterRole", &[("RoleBinding ClusterRoleBinding", "roleRef")]),
    ("PersistentVolumeClaim", &[("*", "POD.volumes.persistentVolumeClaim.claimName")]),
    ("PersistentVolume", &[("PersistentVolumeClaim", "spec.volumeName")]),
    (
        "StorageClass",
        &[
            ("PersistentVolume PersistentVolumeClaim", "spec.storageClassName"),
            ("StatefulSet", "spec.volumeClaimTemplates.spec.storageClassName"),
        ],
    ),
    ("PriorityClass", &[("*", "POD.priorityClassName")]),
    ("Deployment StatefulSet ReplicaSet ReplicationController", &[("HorizontalPodAutoscaler", "spec.scaleTargetRef")]),
];

pub fn is_among(kind: &str, kinds: &str) -> bool {
    kinds.split(' ').any(|each| each == kind || each == "*")
}

/// The paths that a table has for an object.
pub fn paths(table: Table, object: &Value) -> Vec<String> {
    let kind = object.str_at("kind");
    let pod = Kind::built_in(kind).and_then(Kind::pod_spec_path).unwrap_or("POD".into());
    let rows = table.iter().filter(|(kinds, _)| is_among(kind, kinds));
    rows.flat_map(|(_, paths)| paths.split(' ')).map(|path| path.replace("POD", &pod)).collect()
}

/// Changes what is at a path, going into each item of the lists on the way.
pub fn change_at(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    let (key, deeper) = path.split_once('.').unwrap_or((path, ""));
    if value.is_list() {
        value.items_mut().iter_mut().for_each(|item| change_at(item, path, change));
    } else if path.is_empty() {
        change(value);
    } else if value.has(key) {
        change_at(value.slot(key), deeper, change);
    }
}
