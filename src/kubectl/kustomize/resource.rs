//! An object on its way through kustomize, and the names by which others may still know it.

use super::fields::{REFERENCES, change_at, is_among, paths};
use crate::api::{Kind, split_api_version};
use crate::command::io::{Failure, Outcome};
use crate::value::{Text, Value, sorted};

const MOST_RESOURCES: usize = 2000;

/// What others depend on comes first. `*` is the place of all other kinds.
const OUTPUT_ORDER: &str = "Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy \
    Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass \
    PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget * \
    MutatingWebhookConfiguration ValidatingWebhookConfiguration";

#[derive(Clone)]
pub struct Resource {
    pub value: Value,
    /// Its namespace and name before each round of changes, oldest first.
    former: Vec<(Text, Text)>,
    pub needs_hash: bool,
}

fn or_default(namespace: &str) -> &str {
    if namespace.is_empty() { "default" } else { namespace }
}

/// As kustomize's messages name an object: `Service.v1.[noGrp]/web.[noNs]`.
pub fn id(object: &Value) -> String {
    let (group, version) = split_api_version(object.str_at("apiVersion"));
    let or = |text: &str, lacking: &str| if text.is_empty() { format!("[no{lacking}]") } else { text.into() };
    let (name, namespace) = (object.str_at("metadata.name"), or(object.str_at("metadata.namespace"), "Ns"));
    format!("{}.{}.{}/{name}.{namespace}", object.str_at("kind"), or(version, "Ver"), or(group, "Grp"))
}

impl Resource {
    pub fn new(value: Value) -> Resource {
        let mut resource = Resource { value, former: Vec::new(), needs_hash: false };
        resource.remember_name();
        resource
    }

    pub fn kind(&self) -> &str {
        self.value.str_at("kind")
    }

    pub fn name(&self) -> &str {
        self.value.str_at("metadata.name")
    }

    pub fn namespace(&self) -> &str {
        or_default(self.value.str_at("metadata.namespace"))
    }

    pub fn is_namespaced(&self) -> bool {
        Kind::built_in(self.kind()).is_none_or(Kind::is_namespaced)
    }

    pub fn remember_name(&mut self) {
        self.former.push((self.namespace().into(), self.name().into()));
    }

    /// Each namespace and name that it has had, newest first.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let former = self.former.iter().rev().map(|(namespace, name)| (&**namespace, &**name));
        [(self.namespace(), self.name())].into_iter().chain(former)
    }

    fn is_of_kind(&self, other: &Value) -> bool {
        other.str_at("kind") == self.kind() && other.get("apiVersion") == self.value.get("apiVersion")
    }

    /// Whether `other`, a patch or a generated object, names it as it is or once was.
    pub fn is_meant_by(&self, other: &Value) -> bool {
        let (namespace, name) = (or_default(other.str_at("metadata.namespace")), other.str_at("metadata.name"));
        self.is_of_kind(other)
            && self.names().any(|each| each.1 == name && (each.0 == namespace || !self.is_namespaced()))
    }

    pub fn add_to(self, all: &mut Vec<Resource>) -> Outcome<()> {
        let (name, namespace) = (self.name(), self.namespace());
        if all.iter().any(|it| it.name() == name && it.namespace() == namespace && it.is_of_kind(&self.value)) {
            let id = id(&self.value);
            return Err(Failure::error(format!("may not add resource with an already registered id: {id}")));
        }
        if all.len() == MOST_RESOURCES {
            return Err(Failure::error(format!(
                "a kustomization in kubestep may make at most {MOST_RESOURCES} objects"
            )));
        }
        all.push(self);
        Ok(())
    }
}

/// Points each reference at the present name of the object that most lately had the name in it.
pub fn relink(all: &mut [Resource]) {
    for (kinds, table) in REFERENCES {
        let targets: Vec<Resource> = all.iter().filter(|it| is_among(it.kind(), kinds)).cloned().collect();
        for referrer in all.iter_mut() {
            let home = referrer.is_namespaced().then(|| referrer.namespace().to_string());
            for path in paths(table, &referrer.value) {
                change_at(&mut referrer.value, &path, &mut |reference| follow(reference, home.as_deref(), &targets));
            }
        }
    }
}

/// `home` is the namespace of the object that has the reference.
fn follow(reference: &mut Value, home: Option<&str>, targets: &[Resource]) {
    let (name, namespace) = (reference.entry("name").unwrap_or(reference).str(), reference.str_at("namespace"));
    let age = |target: &Resource| {
        let is_near = !target.is_namespaced() || home.is_none_or(|home| home == target.namespace());
        let is_fit = reference.entry("kind").is_none_or(|kind| kind.str() == target.kind());
        let is_named =
            |each: (&str, &str)| each.1 == name && if namespace.is_empty() { is_near } else { each.0 == namespace };
        target.names().skip(1).position(is_named).filter(|_| is_fit)
    };
    let Some((_, target)) = targets.iter().filter_map(|it| Some((age(it)?, it))).min_by_key(|(age, _)| *age) else {
        return;
    };
    if !reference.is_map() {
        *reference = target.name().into();
        return;
    }
    reference.set("name", target.name());
    if is_among(target.kind(), "Service ServiceAccount") && target.value.has("metadata.namespace") {
        reference.set("namespace", target.namespace());
    }
}

pub fn in_output_order(all: Vec<Resource>) -> Vec<Value> {
    let rank = |object: &Value| {
        let place = |kind| OUTPUT_ORDER.split(' ').position(|each| each == kind);
        let (group, version) = split_api_version(object.str_at("apiVersion"));
        // A tilde sorts last, and so does what is absent.
        let [group, namespace] =
            [group, object.str_at("metadata.namespace")].map(|it| if it.is_empty() { "~" } else { it });
        let (kind, name) = (object.str_at("kind"), object.str_at("metadata.name"));
        format!("{:02} {group}_{version}_{kind} {namespace}|{name}", place(kind).or(place("*")).unwrap_or(0))
    };
    let objects = all.into_iter().map(|resource| resource.value);
    let is_output = |it: &Value| it.at("metadata.annotations").get("config.kubernetes.io/local-config").str() != "true";
    sorted(objects.filter(is_output).collect(), &|a, b| rank(a).cmp(&rank(b)))
}
