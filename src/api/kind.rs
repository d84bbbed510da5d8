//! The kinds of object that the API server knows.

use crate::phrase::{Arg, ToArg};
use crate::schema::{Shape, Type};
use crate::value::text::digest;
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Debug)]
pub struct Names {
    pub kind: &'static str,
    pub plural: &'static str,
    pub api_version: &'static str,
    pub scope: Scope,
    /// Separated by commas, as is `categories`.
    pub short_names: &'static str,
    pub categories: &'static str,
}

/// Short names and categories can change while the kind stays the same.
impl Ord for Names {
    fn cmp(&self, other: &Names) -> Ordering {
        let identity = |it: &Names| (it.kind, it.plural, it.api_version, it.scope);
        identity(self).cmp(&identity(other))
    }
}

impl PartialOrd for Names {
    fn partial_cmp(&self, other: &Names) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Names) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Names {}

macro_rules! kinds {
    ($($kind:ident $plural:literal $version:literal $scope:ident $short:literal $categories:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind {
            $($kind,)*
            /// Defined by a CustomResourceDefinition.
            Custom(&'static Names),
        }

        impl Kind {
            /// In the order of `kubectl api-resources`.
            pub const BUILT_IN: &[Kind] = &[$(Kind::$kind,)*];

            pub fn names(self) -> &'static Names {
                match self {
                    $(Kind::$kind => &Names {
                        kind: stringify!($kind),
                        plural: $plural,
                        api_version: $version,
                        scope: Scope::$scope,
                        short_names: $short,
                        categories: $categories,
                    },)*
                    Kind::Custom(names) => names,
                }
            }
        }
    };
}

kinds! {
    ConfigMap "configmaps" "v1" Namespaced "cm" "";
    Endpoints "endpoints" "v1" Namespaced "ep" "";
    Event "events" "v1" Namespaced "ev" "";
    LimitRange "limitranges" "v1" Namespaced "limits" "";
    Namespace "namespaces" "v1" Cluster "ns" "";
    Node "nodes" "v1" Cluster "no" "";
    PersistentVolumeClaim "persistentvolumeclaims" "v1" Namespaced "pvc" "";
    PersistentVolume "persistentvolumes" "v1" Cluster "pv" "";
    Pod "pods" "v1" Namespaced "po" "all";
    PodTemplate "podtemplates" "v1" Namespaced "" "";
    ReplicationController "replicationcontrollers" "v1" Namespaced "rc" "all";
    ResourceQuota "resourcequotas" "v1" Namespaced "quota" "";
    Secret "secrets" "v1" Namespaced "" "";
    ServiceAccount "serviceaccounts" "v1" Namespaced "sa" "";
    Service "services" "v1" Namespaced "svc" "all";
    MutatingWebhookConfiguration "mutatingwebhookconfigurations" "admissionregistration.k8s.io/v1" Cluster "" "api-extensions";
    ValidatingAdmissionPolicy "validatingadmissionpolicies" "admissionregistration.k8s.io/v1" Cluster "" "api-extensions";
    ValidatingAdmissionPolicyBinding "validatingadmissionpolicybindings" "admissionregistration.k8s.io/v1" Cluster "" "api-extensions";
    ValidatingWebhookConfiguration "validatingwebhookconfigurations" "admissionregistration.k8s.io/v1" Cluster "" "api-extensions";
    CustomResourceDefinition "customresourcedefinitions" "apiextensions.k8s.io/v1" Cluster "crd,crds" "api-extensions";
    APIService "apiservices" "apiregistration.k8s.io/v1" Cluster "" "api-extensions";
    ControllerRevision "controllerrevisions" "apps/v1" Namespaced "" "";
    DaemonSet "daemonsets" "apps/v1" Namespaced "ds" "all";
    Deployment "deployments" "apps/v1" Namespaced "deploy" "all";
    ReplicaSet "replicasets" "apps/v1" Namespaced "rs" "all";
    StatefulSet "statefulsets" "apps/v1" Namespaced "sts" "all";
    HorizontalPodAutoscaler "horizontalpodautoscalers" "autoscaling/v2" Namespaced "hpa" "all";
    CronJob "cronjobs" "batch/v1" Namespaced "cj" "all";
    Job "jobs" "batch/v1" Namespaced "" "all";
    CertificateSigningRequest "certificatesigningrequests" "certificates.k8s.io/v1" Cluster "csr" "";
    Lease "leases" "coordination.k8s.io/v1" Namespaced "" "";
    EndpointSlice "endpointslices" "discovery.k8s.io/v1" Namespaced "" "";
    FlowSchema "flowschemas" "flowcontrol.apiserver.k8s.io/v1" Cluster "" "";
    PriorityLevelConfiguration "prioritylevelconfigurations" "flowcontrol.apiserver.k8s.io/v1" Cluster "" "";
    IngressClass "ingressclasses" "networking.k8s.io/v1" Cluster "" "";
    Ingress "ingresses" "networking.k8s.io/v1" Namespaced "ing" "";
    IPAddress "ipaddresses" "networking.k8s.io/v1" Cluster "ip" "";
    NetworkPolicy "networkpolicies" "networking.k8s.io/v1" Namespaced "netpol" "";
    ServiceCIDR "servicecidrs" "networking.k8s.io/v1" Cluster "" "";
    RuntimeClass "runtimeclasses" "node.k8s.io/v1" Cluster "" "";
    PodDisruptionBudget "poddisruptionbudgets" "policy/v1" Namespaced "pdb" "";
    ClusterRoleBinding "clusterrolebindings" "rbac.authorization.k8s.io/v1" Cluster "" "";
    ClusterRole "clusterroles" "rbac.authorization.k8s.io/v1" Cluster "" "";
    RoleBinding "rolebindings" "rbac.authorization.k8s.io/v1" Namespaced "" "";
    Role "roles" "rbac.authorization.k8s.io/v1" Namespaced "" "";
    DeviceClass "deviceclasses" "resource.k8s.io/v1" Cluster "" "";
    ResourceClaim "resourceclaims" "resource.k8s.io/v1" Namespaced "" "";
    ResourceClaimTemplate "resourceclaimtemplates" "resource.k8s.io/v1" Namespaced "" "";
    ResourceSlice "resourceslices" "resource.k8s.io/v1" Cluster "" "";
    PriorityClass "priorityclasses" "scheduling.k8s.io/v1" Cluster "pc" "";
    CSIDriver "csidrivers" "storage.k8s.io/v1" Cluster "" "";
    CSINode "csinodes" "storage.k8s.io/v1" Cluster "" "";
    CSIStorageCapacity "csistoragecapacities" "storage.k8s.io/v1" Namespaced "" "";
    StorageClass "storageclasses" "storage.k8s.io/v1" Cluster "sc" "";
    VolumeAttachment "volumeattachments" "storage.k8s.io/v1" Cluster "" "";
    VolumeAttributesClass "volumeattributesclasses" "storage.k8s.io/v1" Cluster "vac" "";
}

impl Kind {
    pub fn built_in(name: &str) -> Option<Kind> {
        Kind::BUILT_IN.iter().copied().find(|kind| kind.name() == name)
    }

    pub fn digest(self) -> u64 {
        let Kind::Custom(names) = self else { return digest(0, self.plural()) };
        [names.kind, names.plural, names.api_version].into_iter().fold(names.scope as u64, digest)
    }

    pub fn name(self) -> &'static str {
        self.names().kind
    }

    pub fn plural(self) -> &'static str {
        self.names().plural
    }

    pub fn api_version(self) -> &'static str {
        self.names().api_version
    }

    pub fn group(self) -> &'static str {
        split_api_version(self.api_version()).0
    }

    pub fn version(self) -> &'static str {
        split_api_version(self.api_version()).1
    }

    pub fn is_custom(self) -> bool {
        matches!(self, Kind::Custom(_))
    }

    pub fn is_namespaced(self) -> bool {
        self.names().scope == Scope::Namespaced
    }

    /// `deployments.apps`, as errors name it.
    pub fn resource(self) -> String {
        self.qualify(self.plural())
    }

    /// `deployment.apps`, as kubectl's confirmations name it.
    pub fn singular(self) -> String {
        self.qualify(&self.name().to_ascii_lowercase())
    }

    pub fn qualify(self, name: &str) -> String {
        if self.group().is_empty() { name.into() } else { format!("{name}.{}", self.group()) }
    }

    /// Whether `word` is a way to name this kind to kubectl: `deploy`, `Deployment`, `deployments.v1.apps`.
    pub fn answers_to(self, word: &str) -> bool {
        let (name, qualifier) = word.split_once('.').unwrap_or((word, ""));
        let mut names = [self.name(), self.plural()].into_iter().chain(self.names().short_names.split(','));
        let group = qualifier.strip_prefix(self.version()).and_then(|rest| rest.strip_prefix('.')).unwrap_or(qualifier);
        !name.is_empty() && names.any(|each| each.eq_ignore_ascii_case(name)) && self.group().starts_with(group)
    }

    pub fn shape(self) -> Shape {
        Type::named(self.name()).filter(|_| !self.is_custom()).map_or(Shape::ANY, Type::shape)
    }
}

impl ToArg for Kind {
    fn to_arg(&self) -> Arg {
        Arg::Word(self.name())
    }
}

/// `apps/v1` as its group and version. The core group's name is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
