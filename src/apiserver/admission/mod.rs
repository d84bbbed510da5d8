//! What the API server adds to an object, or asks of it, beyond its fields' defaults.

mod claim;
mod label_keys;
mod limit_range;
mod pod;
mod pod_resources;
mod policies;
mod priority;
mod security;
mod service;

pub(super) use policies::PolicyCount;

use super::{ApiError, ApiResult, ApiServer, defaults};
use crate::api::workload::TEMPLATE_GENERATION;
use crate::api::{Definition, Key, Kind, Object, PersistentVolume, conditions};
use crate::map;
use crate::schema::decode;
use crate::value::{Text, Value};

pub fn counts_generations(kind: Kind) -> bool {
    use Kind::*;
    kind.template_path().is_some()
        || kind.is_custom()
        || matches!(
            kind,
            Pod | Ingress | NetworkPolicy | PodDisruptionBudget | EndpointSlice | CustomResourceDefinition
        )
}

pub fn is_new_generation(old: &Object, object: &Value) -> bool {
    // A Deployment's annotations are copied to its ReplicaSet, so they count as spec.
    let annotated = old.kind() == Kind::Deployment && old.annotations() != object.at("metadata.annotations");
    let is_content = |(key, _): &&(Text, Value)| &**key != "metadata";
    let changed = !old.entries().iter().filter(is_content).eq(object.entries().iter().filter(is_content));
    old.generation() > 0 && (annotated || changed)
}

impl ApiServer {
    pub(super) fn admit(&mut self, key: &Key, object: &mut Value) -> ApiResult<()> {
        if key.kind.is_namespaced() && self.get(&key.sibling(Kind::Namespace, &key.namespace))?.is_deleting() {
            let why =
                format!("unable to create new content in namespace {} because it is being terminated", key.namespace);
            return Err(ApiError::forbidden(key, &why));
        }
        if self.store.definition(key.kind).is_some_and(|definition| definition.0.has("metadata.deletionTimestamp")) {
            return Err(ApiError::forbidden(key, "create not allowed while custom resource definition is terminating"));
        }
        if key.kind == Kind::Pod {
            return self.admit_pod(key, object);
        }
        defaults::fill_outer(key.kind, object);
        Ok(())
    }

    /// Sets a new object's starting status, and the fields that depend on its name or on other objects.
    pub(super) fn prepare(&mut self, key: &Key, object: &mut Value) -> ApiResult<()> {
        let mut status = match key.kind {
            Kind::Node => object.get("status").clone(),
            Kind::Pod => {
                map! {"phase": "Pending", "qosClass": pod_resources::quality_of_service(object.get("spec"), self.rules)}
            }
            Kind::Namespace => map! {"phase": "Active"},
            Kind::CustomResourceDefinition => {
                let accepted = conditions::new("NamesAccepted", "True", "NoConflicts", "no conflicts found", self.now);
                let established = conditions::new(
                    "Established",
                    "True",
                    "InitialNamesAccepted",
                    "the initial names have been accepted",
                    self.now,
                );
                let versions = vec![Definition(object).version().get("name").clone()];
                map! {"acceptedNames": object.at("spec.names"), "conditions": vec![accepted, established], "storedVersions": versions}
            }
            Kind::PersistentVolumeClaim | Kind::PersistentVolume => map! {"phase": "Pending"},
            Kind::Service | Kind::Ingress => map! {"loadBalancer": map! {}},
            kind if self.has_status(kind) => self.empty_status(kind),
            _ => object.get("status").clone(),
        };
        status.share();
        object.set("status", status);
        match key.kind {
            Kind::Pod if object.has("spec.schedulingGates") => {
                let message = "Scheduling is blocked due to non-empty scheduling gates";
                conditions::set(object, conditions::new("PodScheduled", "False", "SchedulingGated", message, self.now));
            }
            Kind::Namespace => object.set("spec.finalizers", Value::list(["kubernetes"])),
            Kind::DaemonSet => object.slot_at("metadata.annotations").put(TEMPLATE_GENERATION, "1".into()),
            Kind::Job if !object.bool_at("spec.manualSelector") => label_job(key, object),
            Kind::Service => self.allocate_addresses(key, object)?,
            Kind::PersistentVolume if self.rules.enforces_policies() => {
                object.fill("metadata.finalizers", Value::list([PersistentVolume::PROTECTION]))
            }
            Kind::PersistentVolumeClaim => {
                let defaults = self.store.each(Kind::StorageClass, "").filter(|class| class.is_default_class());
                object.fill("spec.storageClassName", defaults.max_by_key(|class| class.born()).map(Object::name));
                object.fill("metadata.finalizers", Value::list(["kubernetes.io/pvc-protection"]));
            }
            _ => {}
        }
        Ok(())
    }

    fn empty_status(&self, kind: Kind) -> Value {
        let shape = kind.shape().field("status").map(|field| field.shape);
        shape.and_then(|shape| decode::decode(shape, &map! {}).ok()).map(|it| it.value).unwrap_or_default()
    }

    /// Keeps, through an update, what the server once assigned and the client did not send back.
    pub(super) fn carry_over(&mut self, old: &Object, object: &mut Value) -> ApiResult<()> {
        defaults::fill_outer(old.kind(), object);
        match old.kind() {
            Kind::Namespace => object.set("spec", old.get("spec")),
            Kind::DaemonSet => {
                let generation = old.annotation(TEMPLATE_GENERATION).parse::<i32>().map_or(1, i64::from);
                let generation = generation + i64::from(old.template() != object.at("spec.template"));
                object.slot_at("metadata.annotations").put(TEMPLATE_GENERATION, generation.to_string().into());
            }
            Kind::Service => self.keep_addresses(old, object)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives a new namespace what controllers put in every one.
    pub(super) fn furnish(&mut self, created: &Object) {
        if created.kind() == Kind::Namespace {
            let named = |name: &str| map! {"metadata": map! {"name": name, "namespace": created.name()}};
            let certificate = map! {"ca.crt": "(not simulated)\n"};
            _ = self.create(Kind::ServiceAccount, named("default"));
            _ = self.create(Kind::ConfigMap, named("kube-root-ca.crt").with("data", certificate));
        }
    }
}

/// A Job selects its pods by its own UID, so that two Jobs can never share one.
fn label_job(key: &Key, job: &mut Value) {
    let uid = job.at("metadata.uid").clone();
    let shares_labels = job.at("metadata.labels") == job.at("spec.template.metadata.labels");
    let labels = job.slot_at("spec.template.metadata.labels");
    for prefix in ["", "batch.kubernetes.io/"] {
        labels.put(&format!("{prefix}controller-uid"), uid.clone());
        labels.put(&format!("{prefix}job-name"), (&key.name).into());
    }
    if shares_labels {
        job.set("metadata.labels", job.at("spec.template.metadata.labels").clone());
    }
    job.slot_at("spec.selector.matchLabels").put("batch.kubernetes.io/controller-uid", uid);
}
