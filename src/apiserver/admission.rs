//! What the API server adds to an object, or asks of it, beyond its fields' defaults.

use super::{ApiError, ApiResult, ApiServer, Cause, Fault, defaults, names};
use crate::api::node::{NOT_READY, UNREACHABLE};
use crate::api::{Definition, Key, Kind, Object, conditions, pod};
use crate::map;
use crate::value::text::hash;
use crate::value::{Text, Value, json};

/// Pods in the whole cluster, finished ones too. Kubernetes documents 150,000 as its maximum.
pub const POD_LIMIT: i64 = 200_000;
/// Pods that fit on no node. It stops a huge `replicas` long before memory runs out.
pub const WAITING_POD_LIMIT: i64 = 5_000;
const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME: &str = r#"{"defaultMode":420,"sources":[
    {"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},
    {"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}},
    {"downwardAPI":{"items":[{"path":"namespace","fieldRef":{"apiVersion":"v1","fieldPath":"metadata.namespace"}}]}}]}"#;

/// The last pod spec that was admitted, and what it became. The pods of one template then share one spec in memory.
pub type LastPod = Option<(Key, Value, Value)>;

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

    fn admit_pod(&mut self, key: &Key, pod: &mut Value) -> ApiResult<()> {
        let tally = self.store.cluster_tally();
        if tally.pods + tally.finished >= POD_LIMIT {
            return Err(ApiError::forbidden(key, "kubestep simulates at most 200,000 pods"));
        }
        if tally.unschedulable >= WAITING_POD_LIMIT {
            return Err(ApiError::forbidden(key, "kubestep simulates at most 5,000 pods that fit on no node"));
        }
        let given = pod.get("spec").clone();
        let account_name = given.entry("serviceAccountName").map_or("default", Value::str);
        let account =
            self.store.find(Kind::ServiceAccount, &key.namespace, account_name).cloned().ok_or_else(|| {
                let account = format!("{}/{account_name}: serviceaccount \"{account_name}\"", key.namespace);
                ApiError::forbidden(key, &format!("error looking up service account {account} not found"))
            })?;
        if let Some((_, _, admitted)) =
            self.last_pod.as_ref().filter(|(prefix, spec, _)| prefix == key && *spec == given)
        {
            pod.set("spec", admitted);
            return Ok(());
        }
        defaults::fill_outer(Kind::Pod, pod);
        let spec = pod.slot("spec");
        self.resolve_priority(key, spec)?;
        use_account(key, spec, &account);
        for taint in [NOT_READY, UNREACHABLE] {
            if !crate::api::node::is_tolerated(spec, &map! {"key": taint, "effect": "NoExecute"}) {
                let for_five_minutes =
                    map! {"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300};
                spec.slot("tolerations").items_mut().push(for_five_minutes);
            }
        }
        self.last_pod = Some((key.clone(), given, spec.clone()));
        Ok(())
    }

    fn resolve_priority(&self, key: &Key, spec: &mut Value) -> ApiResult<()> {
        let name = spec.str_at("priorityClassName");
        let class = self.store.find(Kind::PriorityClass, "", name);
        if class.is_none() && !name.is_empty() {
            return Err(ApiError::forbidden(key, &format!("no PriorityClass with name {name} was found")));
        }
        spec.set("priority", class.map_or(0, |class| class.int_at("value")));
        spec.fill("preemptionPolicy", "PreemptLowerPriority");
        Ok(())
    }

    /// Sets a new object's starting status, and the fields that depend on its name or on other objects.
    pub(super) fn prepare(&mut self, key: &Key, object: &mut Value) -> ApiResult<()> {
        let mut status = match key.kind {
            Kind::Node => object.get("status").clone(),
            Kind::Pod => map! {"phase": "Pending", "qosClass": pod::quality_of_service(object.get("spec"))},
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
            Kind::PersistentVolumeClaim => {
                let is_default =
                    |class: &Object| class.annotation("storageclass.kubernetes.io/is-default-class") == "true";
                let default_class =
                    self.store.list(Kind::StorageClass, "").into_iter().filter(is_default).max_by_key(Object::born);
                object.fill("spec.storageClassName", default_class.as_ref().map(Object::name));
                object.fill("metadata.finalizers", Value::list(["kubernetes.io/pvc-protection"]));
            }
            _ => {}
        }
        Ok(())
    }

    fn empty_status(&self, kind: Kind) -> Value {
        let shape = kind.shape().field("status").map(|field| field.shape);
        shape
            .and_then(|shape| crate::schema::decode::decode(shape, &map! {}).ok())
            .map(|it| it.value)
            .unwrap_or_default()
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
            Kind::Service => {
                let was_exposed = old.str_at("spec.type") != "ClusterIP";
                let is_exposed = object.str_at("spec.type") != "ClusterIP";
                object.fill("spec.clusterIP", old.at("spec.clusterIP"));
                if was_exposed && !is_exposed {
                    object.remove("spec.externalTrafficPolicy");
                    object.remove("spec.allocateLoadBalancerNodePorts");
                }
                for port in object.each_at("spec.ports").iter_mut().filter(|_| was_exposed) {
                    port.fill("nodePort", old.at("spec.ports").find("name", port.str_at("name")).get("nodePort"));
                    port.set("nodePort", port.entry("nodePort").filter(|_| is_exposed).cloned());
                }
                self.allocate_addresses(old.key(), object)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn allocate_addresses(&self, key: &Key, service: &mut Value) -> ApiResult<()> {
        let others: Vec<Object> =
            self.store.list(Kind::Service, "").into_iter().filter(|other| other.key() != key).collect();
        let seed = hash(&[&key.namespace, &key.name]) % 60_000;
        let spec = service.slot("spec");
        if spec.str_at("type") != "ExternalName" {
            let mut addresses = (seed..).map(|n| format!("10.96.{}.{}", n / 254 % 255 + 1, n % 254 + 1));
            spec.fill(
                "clusterIP",
                addresses.find(|ip| others.iter().all(|other| other.str_at("spec.clusterIP") != ip)),
            );
            spec.set("clusterIPs", vec![spec.get("clusterIP").clone()]);
        }
        if !["NodePort", "LoadBalancer"].contains(&spec.str_at("type")) {
            return Ok(());
        }
        let ports_of = |service: &'_ Object| {
            service.items_at("spec.ports").iter().map(|port| port.int_at("nodePort")).collect::<Vec<_>>()
        };
        let taken: Vec<i64> = others.iter().flat_map(ports_of).collect();
        let mut free = (0..2768).map(|n| 30_000 + (seed as i64 + n) % 2768).filter(|port| !taken.contains(port));
        for (index, port) in spec.each_at("ports").iter_mut().enumerate() {
            port.fill("nodePort", free.next());
            let problem = match port.int_at("nodePort") {
                number if taken.contains(&number) => "provided port is already allocated",
                30_000..=32_767 => continue,
                _ => "provided port is not in the valid range. The range of valid ports is 30000-32767",
            };
            let (path, number) = (format!("spec.ports[{index}].nodePort"), port.get("nodePort"));
            let cause =
                Cause { path, message: format!("Invalid value: {number}: {problem}"), fault: Fault::BrokenRule };
            return Err(ApiError::invalid(key, vec![cause]));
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

const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

fn use_account(key: &Key, spec: &mut Value, account: &Object) {
    spec.set("serviceAccountName", account.name());
    spec.set("serviceAccount", account.name());
    spec.fill("imagePullSecrets", account.get("imagePullSecrets"));
    let wish = spec.entry("automountServiceAccountToken").or(account.entry("automountServiceAccountToken"));
    let has_token = |container: &Value| !container.get("volumeMounts").find("mountPath", TOKEN_PATH).is_null();
    if wish == Some(&false.into()) || pod::all_containers(spec).all(has_token) {
        return;
    }
    let name = Value::from(format!("kube-api-access-{}", names::suffix(hash(&[&key.name]), u64::MAX)));
    for list in ["initContainers", "containers"] {
        for container in spec.each_at(list).iter_mut().filter(|container| !has_token(container)) {
            container
                .slot("volumeMounts")
                .items_mut()
                .push(map! {"name": &name, "mountPath": TOKEN_PATH, "readOnly": true});
        }
    }
    spec.slot("volumes").items_mut().push(map! {"name": name, "projected": json::parse(TOKEN_VOLUME).ok()});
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
