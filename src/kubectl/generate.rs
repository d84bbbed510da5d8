//! The commands that write an object for you: `create KIND`, `run`, `expose` and `autoscale`.

use super::apply::with_own_copy;
use super::{DryRun, Kubectl};
use crate::api::{Key, Kind, Object, Selector};
use crate::apiserver::defaults::cpu_target;
use crate::apiserver::{Strictness, names};
use crate::command::io::{Failure, Flow, Outcome};
use crate::map;
use crate::schema::decode;
use crate::value::text::hash;
use crate::value::{NULL, Value};

pub const EXPOSE_FLAGS: &str =
    "filename,f= port# target-port= name= type= protocol= selector= labels,l= cluster-ip= session-affinity=";

impl Kubectl<'_> {
    pub(super) fn new_name(&self) -> Outcome<String> {
        match &self.args.positional[..] {
            [name] => Ok(name.clone()),
            others => Err(self.usage(&format!("exactly one NAME is required, got {}", others.len()))),
        }
    }

    /// Creates an object that a generator made.
    pub(super) fn create_generated(&mut self, kind: Kind, name: &str, mut object: Value, done: &str) -> Outcome {
        object.set("apiVersion", kind.api_version());
        object.set("kind", kind.name());
        object.set("metadata.name", name);
        let is_placed =
            kind.is_namespaced() && (self.dry_run != DryRun::Client || self.args.get("namespace").is_some());
        object.set("metadata.namespace", is_placed.then_some(&self.namespace));
        let mut object = decode::decode(kind.shape(), &object).map_err(|bad| Failure::error(bad.message))?.value;
        self.record_cause(&mut object);
        if self.args.is("save-config") {
            object = with_own_copy(&object);
        }
        let key = Key::of(kind, &object);
        if self.dry_run != DryRun::Client {
            let own_words =
                self.verb.name.strip_prefix("create ").filter(|_| !matches!(kind, Kind::Namespace | Kind::Role));
            let created = self.world.api.post(kind, &object, Strictness::Warn);
            self.log_write("POST", &key, super::request_log::status_of(&created));
            let created = created.map_err(|error| match own_words {
                Some(_) if kind == Kind::Service => {
                    Failure::error(format!("failed to create {} service: {error}", object.at("spec.type")))
                }
                Some(_) if kind == Kind::Secret => Failure::error(format!("failed to create secret {error}")),
                Some(noun) => {
                    Failure::error(format!("failed to create {}: {error}", noun.split(' ').next().unwrap_or(noun)))
                }
                None => error.into(),
            })?;
            object = created.value().clone();
        }
        // Go prints these empty lists as null.
        match kind {
            Kind::HorizontalPodAutoscaler => _ = object.slot_at("status.currentMetrics"),
            Kind::ClusterRole => _ = object.slot("rules"),
            _ => {}
        }
        self.report(&key, &object, done).map(|()| Flow::Done)
    }

    pub(super) fn create_named(&mut self, kind: Kind, object: Value) -> Outcome {
        self.create_generated(kind, &self.new_name()?, object, "created")
    }

    fn command(&self) -> Value {
        Value::list(self.args.trailing.iter().map(String::as_str)).nonzero()
    }

    fn job_spec(&self, restart_policy: &str) -> Outcome<Value> {
        let container =
            map! {"name": self.new_name()?, "image": self.require_flag("image")?, "command": self.command()};
        Ok(map! {"template": map! {"spec": map! {"containers": vec![container], "restartPolicy": restart_policy}}})
    }
}

/// `a=b,c=d` as a map.
pub(super) fn pairs(given: Vec<&str>) -> Outcome<Value> {
    let mut all = Value::Null;
    for pair in given {
        let (key, value) = pair
            .split_once('=')
            .ok_or_else(|| Failure::error(format!("invalid argument syntax {pair}, expected <key>=<value>")))?;
        all.put(key, value.into());
    }
    Ok(all)
}

fn int_or_string(text: &str) -> Value {
    text.parse::<i64>().map_or(Value::from(text).nonzero(), Value::Int)
}

fn ports(port: Option<i64>) -> Value {
    port.map(|port| vec![map! {"containerPort": port}]).into()
}

pub(super) fn deployment(kubectl: &mut Kubectl) -> Outcome {
    kubectl.require_flag("image")?;
    let labels = map! {"app": kubectl.new_name()?};
    let container = |image: &str| {
        let name = image.rsplit('/').next().and_then(|last| last.split([':', '@']).next()).unwrap_or(image);
        let mut name = name.to_ascii_lowercase();
        if name.contains(['_', '.']) {
            name = format!("{}-{}", name.replace(['_', '.'], "-"), names::suffix(hash(&[image]), 0));
        }
        map! {"name": name, "image": image, "command": kubectl.command()}
    };
    let mut containers: Vec<Value> = kubectl.args.list("image").into_iter().map(container).collect();
    if containers.len() > 1 && !kubectl.args.trailing.is_empty() {
        return Err(Failure::error("cannot specify multiple --image options and command"));
    }
    containers.iter_mut().take(1).for_each(|first| first.set("ports", ports(kubectl.args.int("port"))));
    let template = map! {"metadata": map! {"labels": &labels}, "spec": map! {"containers": containers}};
    let spec = map! {"replicas": kubectl.args.int("replicas").unwrap_or(1), "selector": map! {"matchLabels": &labels}, "template": template};
    kubectl.create_named(Kind::Deployment, map! {"metadata": map! {"labels": labels}, "spec": spec})
}

pub(super) fn namespace(kubectl: &mut Kubectl) -> Outcome {
    kubectl.create_named(Kind::Namespace, map! {})
}

pub(super) fn service_account(kubectl: &mut Kubectl) -> Outcome {
    kubectl.create_named(Kind::ServiceAccount, map! {})
}

pub(super) fn quota(kubectl: &mut Kubectl) -> Outcome {
    let spec = map! {"hard": pairs(kubectl.args.list("hard"))?, "scopes": Value::list(kubectl.args.list("scopes"))};
    kubectl.create_named(Kind::ResourceQuota, map! {"spec": spec})
}

pub(super) fn priority_class(kubectl: &mut Kubectl) -> Outcome {
    let args = &kubectl.args;
    let class = map! {
        "value": args.int("value").unwrap_or(0),
        "globalDefault": args.is("global-default").then_some(true),
        "description": args.get("description"),
        "preemptionPolicy": args.get("preemption-policy").unwrap_or("PreemptLowerPriority"),
    };
    kubectl.create_named(Kind::PriorityClass, class)
}

pub(super) fn budget(kubectl: &mut Kubectl) -> Outcome {
    let selector = kubectl.args.get("selector").ok_or_else(|| Failure::error("a selector must be specified"))?;
    let [least, most] = ["min-available", "max-unavailable"].map(|flag| int_or_string(kubectl.args.text(flag)));
    if least.is_null() == most.is_null() {
        return Err(Failure::error("one of min-available or max-unavailable must be specified"));
    }
    let selector = Selector::parse(selector).map_err(Failure::error)?.to_value();
    kubectl.create_named(
        Kind::PodDisruptionBudget,
        map! {"spec": map! {"selector": selector, "minAvailable": least, "maxUnavailable": most}},
    )
}

pub(super) fn job(kubectl: &mut Kubectl) -> Outcome {
    let Some((kind, name)) = kubectl.args.text("from").split_once('/') else {
        return kubectl.create_named(Kind::Job, map! {"spec": kubectl.job_spec("Never")?});
    };
    if !Kind::CronJob.answers_to(kind) {
        return Err(Failure::error("from must be an existing cronjob"));
    }
    let cron = kubectl.world.api.get(&Key::new(Kind::CronJob, &kubectl.namespace, name))?;
    let mut job = cron
        .at("spec.jobTemplate")
        .with("metadata.ownerReferences", vec![cron.as_controller().with("blockOwnerDeletion", Value::Null)]);
    job.slot_at("metadata.annotations").put("cronjob.kubernetes.io/instantiate", "manual".into());
    kubectl.create_named(Kind::Job, job)
}

pub(super) fn cron_job(kubectl: &mut Kubectl) -> Outcome {
    let job = kubectl.job_spec(kubectl.args.get("restart").unwrap_or("OnFailure"))?;
    let template = map! {"metadata": map! {"name": kubectl.new_name()?}, "spec": job};
    kubectl.create_named(
        Kind::CronJob,
        map! {"spec": map! {"schedule": kubectl.require_flag("schedule")?, "jobTemplate": template}},
    )
}

pub(super) fn service(kubectl: &mut Kubectl) -> Outcome {
    let (labels, args) = (map! {"app": kubectl.new_name()?}, &kubectl.args);
    let port = |pair: &str| {
        let (own, target) = pair.split_once(':').unwrap_or((pair, pair));
        let port = map! {"name": pair.replace(':', "-"), "protocol": "TCP", "port": int_or_string(own), "targetPort": int_or_string(target)};
        port.with("nodePort", args.int("node-port"))
    };
    let kind = ["NodePort", "LoadBalancer", "ExternalName"]
        .into_iter()
        .find(|kind| kubectl.verb.name.ends_with(&kind.to_ascii_lowercase()));
    let ports = Value::list(args.list("tcp").into_iter().map(port));
    let spec = map! {"type": kind.unwrap_or("ClusterIP"), "selector": &labels, "ports": ports, "clusterIP": args.get("clusterip"), "externalName": args.get("external-name")};
    kubectl.create_named(Kind::Service, map! {"metadata": map! {"labels": labels}, "spec": spec})
}

pub(super) fn expose(kubectl: &mut Kubectl) -> Outcome {
    // Here `--selector` is for the new Service, and does not pick the workload.
    let given_selector = pairs(kubectl.args.list("selector"))?;
    kubectl.args.flags.retain(|(name, _)| *name != "selector");
    let objects = kubectl.named_targets()?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (selector, args) = (Some(given_selector.clone()).filter(Value::is_map).map_or_else(|| selector_of(object), Ok)?, &kubectl.args);
        let spec = object.kind().pod_spec_path().map_or(NULL, |path| object.at(&path));
        let declared = spec.items_at("containers").iter().flat_map(|it| it.items_at("ports")).chain(object.items_at("spec.ports"));
        let declared = declared.map(|port| (port.int_at("containerPort") + port.int_at("port"), port.str_at("protocol")));
        let numbers: Vec<(i64, &str)> = args.int("port").map_or_else(|| declared.collect(), |port| vec![(port, "TCP")]);
        if numbers.is_empty() && args.text("cluster-ip") != "None" {
            return Err(Failure::error("couldn't find port via --port flag or introspection"));
        }
        let port = |(index, (number, protocol)): (usize, &(i64, &str))| {
            let (name, target) = ((numbers.len() > 1).then(|| format!("port-{}", index + 1)), args.get("target-port").map(int_or_string));
            map! {"name": name, "port": *number, "protocol": args.get("protocol").unwrap_or(protocol), "targetPort": target.unwrap_or((*number).into())}
        };
        let ports = Value::list(numbers.iter().enumerate().map(port));
        let labels = Some(pairs(args.list("labels"))?).filter(Value::is_map).unwrap_or(object.labels().clone());
        let spec = map! {"selector": selector, "ports": ports, "type": args.get("type"), "clusterIP": args.get("cluster-ip"), "sessionAffinity": args.get("session-affinity")};
        let name = args.get("name").unwrap_or(object.name()).to_string();
        kubectl.create_generated(Kind::Service, &name, map! {"metadata": map! {"labels": labels}, "spec": spec}, "exposed").map(drop)
    })
}

fn selector_of(object: &Object) -> Outcome<Value> {
    match object.kind() {
        Kind::Pod => Ok(object.labels().clone()),
        Kind::Service | Kind::ReplicationController => Ok(object.at("spec.selector").clone()),
        Kind::Deployment | Kind::ReplicaSet if object.has("spec.selector.matchExpressions") => Err(Failure::error(
            "couldn't retrieve selectors via --selector flag or introspection: couldn't convert expressions to map-based selector format",
        )),
        Kind::Deployment | Kind::ReplicaSet => Ok(object.at("spec.selector.matchLabels").clone()),
        kind => Err(Failure::error(format!("cannot expose a {}", kind.qualify(kind.name())))),
    }
}

/// A percentage of the request, or an amount. A bare number is in `unit`.
fn metric(resource: &str, given: &str, unit: &str) -> Value {
    let percent = given.strip_suffix('%').and_then(|digits| digits.parse().ok());
    let by_share = cpu_target(percent.unwrap_or(0)).with("resource.name", resource);
    let amount = [given, if given.parse::<i64>().is_ok() { unit } else { "" }].concat();
    if percent.is_some() {
        by_share
    } else {
        by_share.with("resource.target", map! {"type": "AverageValue", "averageValue": amount})
    }
}

pub(super) fn autoscale(kubectl: &mut Kubectl) -> Outcome {
    let most = kubectl.require_flag("max")?;
    if let Some(least) = kubectl.args.int("min").filter(|least| Some(*least) > kubectl.args.int("max")) {
        return Err(Failure::error(format!(
            "--max=MAXPODS must be larger or equal to --min=MINPODS, max: {most}, min: {least}"
        )));
    }
    let objects = kubectl.named_targets()?;
    kubectl.for_each(&objects, &mut |kubectl, object| {
        let (kind, args) = (object.kind(), &kubectl.args);
        if !object.has("spec.replicas") {
            return Err(Failure::error(format!(
                "cannot autoscale a {}: could not find scale subresource for {}/{}, Resource={} in discovery information",
                kind.name(),
                kind.group(),
                kind.version(),
                kind.plural()
            )));
        }
        let cpu = args.get("cpu-percent").map(|percent| format!("{percent}%")).or(args.get("cpu").map(String::from));
        let metrics = [cpu.map(|it| metric("cpu", &it, "m")), args.get("memory").map(|it| metric("memory", it, "Mi"))];
        let spec = map! {
            "scaleTargetRef": map! {"apiVersion": kind.api_version(), "kind": kind.name(), "name": object.name()},
            "minReplicas": args.int("min"),
            "maxReplicas": args.int("max"),
            "metrics": Value::list(metrics.into_iter().flatten()).nonzero(),
        };
        let name = args.get("name").unwrap_or(object.name()).to_string();
        let done = if kubectl.dry_run == DryRun::Client { "created" } else { "autoscaled" };
        kubectl.create_generated(Kind::HorizontalPodAutoscaler, &name, map! {"spec": spec}, done).map(drop)
    })
}
