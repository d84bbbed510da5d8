//! What holds an object up now, and the cure. `sim why`, the picture's banner and the coach all say this.
//!
//! A status can be out of date, so each finding is checked against the cluster as it stands.

mod containers;
mod controllers;
mod pods;
mod services;
mod workloads;

pub(crate) use containers::is_bad_image;

use crate::api::workload::WORKLOAD_KINDS;
use crate::api::{Claim, Key, Kind, Object, Pod, conditions};
use crate::apiserver::Group;
use crate::phrase::Phrase;
use crate::say;
use crate::sim::World;
use crate::value::Text;

/// A look at the whole cluster takes in no more objects of one kind than this.
const MOST_OF_A_KIND: usize = 30;

#[derive(Clone, PartialEq)]
pub(crate) struct Diagnosis {
    pub cause: Phrase,
    pub cure: Phrase,
    /// A command that carries out the cure, or shows more, and the namespace that it is meant for.
    command: Option<(String, Text)>,
}

impl Diagnosis {
    fn new(cause: Phrase, cure: Phrase) -> Diagnosis {
        Diagnosis { cause, cure, command: None }
    }

    /// With a command that needs no namespace.
    fn run(self, command: String) -> Diagnosis {
        Diagnosis { command: Some((command, "".into())), ..self }
    }

    fn run_near(self, object: &Object, command: String) -> Diagnosis {
        Diagnosis { command: Some((command, object.key().namespace.clone())), ..self }
    }

    /// Says first whose trouble it is.
    fn after(self, first: Phrase) -> Diagnosis {
        Diagnosis { cause: say!("{first} {second}", first, second = self.cause), ..self }
    }

    /// As it is typed where `current` is the terminal's namespace.
    pub fn command(&self, current: &str) -> Option<String> {
        let (line, namespace) = self.command.as_ref()?;
        Some(if namespace.is_empty() || **namespace == *current {
            line.clone()
        } else {
            format!("{line} -n {namespace}")
        })
    }

    pub fn in_full(&self) -> Phrase {
        say!("{first} {second}", first = self.cause, second = self.cure)
    }
}

/// `deployment/web`.
fn target(object: &Object) -> String {
    format!("{}/{}", object.kind().name().to_ascii_lowercase(), object.name())
}

pub(crate) fn diagnose(world: &World, object: &Object) -> Option<Diagnosis> {
    let is_workload = object.kind().is_custom() || object.kind().workload().is_some_and(|it| it.has_controller);
    if is_workload {
        return workloads::diagnose(world, object).or_else(|| finalizers(world, object));
    }
    let own = || match object.kind() {
        Kind::Pod => pods::diagnose(world, Pod(object), workloads::top_owner(world, object)),
        Kind::Service => services::diagnose(world, object),
        Kind::Node => pods::silent_node(world, object.name()),
        Kind::PersistentVolumeClaim => claim(world, object),
        Kind::HorizontalPodAutoscaler => autoscaler(object),
        _ => None,
    };
    controllers::stopped(world, &|key| key == object.key()).or_else(own).or_else(|| finalizers(world, object))
}

/// The first trouble in the whole cluster, with the object that has it if there is one.
pub(crate) fn survey(world: &World) -> Option<(Option<Key>, Diagnosis)> {
    let store = world.store();
    let workloads = WORKLOAD_KINDS.iter().map(|workload| workload.kind);
    let kinds = store.kinds().into_iter().filter(|kind| kind.is_custom()).chain(workloads);
    let tops = kinds.flat_map(|kind| store.each(kind, "").filter(|it| it.is_orphan()).take(MOST_OF_A_KIND));
    let strays = store.each(Kind::Namespace, "").flat_map(|it| store.members(Group::Orphans(Kind::Pod, it.name())));
    let in_use = world.traffic().iter().filter(|flow| flow.rate > 0).filter_map(|flow| store.get(&flow.service));
    let mut suspects = tops.chain(strays.take(MOST_OF_A_KIND)).chain(in_use);
    let general = || controllers::stopped(world, &|_| true).or_else(|| controllers::any_failing_operator(world));
    suspects
        .find_map(|object| Some((Some(object.key().clone()), diagnose(world, object)?)))
        .or_else(|| Some((None, general()?)))
}

/// What to say of an object that nothing holds up.
pub(crate) fn all_clear(world: &World, object: &Object) -> Phrase {
    let is_on_its_way = match object.kind().count_paths() {
        Some(paths) => {
            let is_short = |path: &str| object.int_at(path) != object.int_at(paths.desired);
            !object.is_observed() || is_short(paths.available) || paths.updated.is_some_and(is_short)
        }
        None => object.kind() == Kind::Pod && !object.is_ready() && !object.is_finished(),
    };
    match world.next_time(crate::sim::RunLimit::ANY) {
        Some(_) if is_on_its_way || object.is_deleting() => say!("Nothing holds it up. It only needs more steps."),
        _ => say!("Nothing holds it up."),
    }
}

/// Kubernetes' own finalizers go by themselves, once their work is done.
fn finalizers(world: &World, object: &Object) -> Option<Diagnosis> {
    let mut names = object.finalizers().items().iter().map(|name| name.str()).filter(|_| object.is_deleting());
    if object.kind() == Kind::PersistentVolumeClaim && object.is_deleting() {
        let uses_it = |pod: &&Object| Pod(pod).claim_names().any(|name| name == object.name());
        if let Some(pod) = world.store().each(Kind::Pod, object.namespace()).find(uses_it) {
            let cause = say!("It is not removed while pod {name} uses it.", name = pod.name());
            return Some(Diagnosis::new(cause, say!("Delete that pod, or the workload that owns it.")));
        }
    }
    let name = names.find(|name| name.contains('/') && !name.contains("kubernetes.io/"))?;
    let is_tended = world.operator_for(object.kind()).is_some_and(|it| it.queue.get(object.key()).is_some());
    let cause = say!("It is being deleted, and stays until its finalizer {name} is removed.", name);
    let cure = say!("Let the controller that added it clean up, or remove the finalizer and skip that.");
    let command = format!(r#"kubectl patch {} --type=merge -p '{{"metadata":{{"finalizers":null}}}}'"#, target(object));
    (!is_tended).then(|| Diagnosis::new(cause, cure).run_near(object, command))
}

fn claim(world: &World, claim: &Object) -> Option<Diagnosis> {
    let class = claim.str_at("spec.storageClassName");
    let found = world.store().class_of(Claim(claim));
    if Claim(claim).is_bound() || found.is_some_and(|class| class.can_provision() || class.waits_for_pod()) {
        return None;
    }
    let cause = match class {
        _ if found.is_some() => {
            say!("No volume fits claim {name}, and its class {class} provisions none.", name = claim.name(), class)
        }
        "" => say!("Claim {name} has no storage class, and no volume fits it.", name = claim.name()),
        _ => say!("Claim {name} asks for the storage class {class}, and there is none.", name = claim.name(), class),
    };
    let cure = say!("Create a volume that fits, or make the claim again with a class that exists.");
    Some(Diagnosis::new(cause, cure).run("kubectl get storageclasses".into()))
}

fn autoscaler(autoscaler: &Object) -> Option<Diagnosis> {
    let conditions = ["AbleToScale", "ScalingActive"].map(|name| conditions::get(autoscaler, name));
    let failed = conditions.into_iter().find(|condition| condition.str_at("status") == "False")?;
    let cause = say!("It cannot scale: {why}", why = failed.str_at("message"));
    Some(Diagnosis::new(cause, say!("It needs a target that exists, whose pods are ready and request CPU.")))
}
