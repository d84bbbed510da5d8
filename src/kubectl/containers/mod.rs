//! The commands that reach into containers, and how they find the pod and the container that are meant.

mod assumption;
pub(super) mod attach;
pub(super) mod copy;
pub(super) mod exec;
pub(super) mod forward;
pub(super) mod logs;
pub(crate) mod proxy;
pub(super) mod run;
mod stream;

pub(crate) use stream::{prompt, type_line};

use super::Kubectl;
use crate::api::container::{Container, Role};
use crate::api::{Key, Kind, Object, Pod, Selector};
use crate::command::io::{Failure, Outcome};
use crate::node::network::node_address;
use crate::say;
use crate::sim::World;
use crate::value::sorted;
use crate::value::text::join;

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";

/// The pods of a workload or a Service, the one that kubectl would pick first.
fn pods_of(world: &World, owner: &Object) -> Outcome<Vec<Object>> {
    let selector = match owner.kind() {
        Kind::Pod => return Ok(vec![owner.clone()]),
        Kind::Service if owner.has("spec.selector") => Selector::of_labels(owner.at("spec.selector")),
        _ if owner.has("spec.selector") && !owner.template().is_null() => Selector::of(owner.at("spec.selector")),
        kind => return Err(Failure::error(format!("cannot get the pods of a {}: it has no selector", kind.name()))),
    };
    let mut pods = world.store().list(Kind::Pod, owner.namespace());
    pods.retain(|pod| selector.matches(pod.labels()));
    let rank =
        |pod: &Object| (!Pod(pod).is_running(), !pod.is_ready(), pod.is_deleting(), -Pod(pod).restarts(), pod.born());
    let pods = sorted(pods, &|a, b| rank(a).cmp(&rank(b)));
    if pods.is_empty() {
        let hint =
            say!("{name} has no pod yet. `sim settle` lets the controllers work.", name = owner.key().to_string());
        return Err(Failure::error("timed out waiting for the condition").hint(hint));
    }
    Ok(pods)
}

/// Why the API server cannot reach the pod's kubelet, if it cannot.
fn check_kubelet(world: &World, pod: Pod) -> Outcome<()> {
    let node = pod.node();
    if world.environment.silent_since(node).is_none() {
        return Ok(());
    }
    let address =
        world.store().find(Kind::Node, "", node).and_then(node_address).map_or(node.into(), |it| it.to_string());
    let message =
        format!("Error from server: error dialing backend: dial tcp {address}:10250: connect: no route to host");
    Err(Failure::plain(message)
        .hint(say!("It is on {node}, which is down. No one can tell whether it still runs.", node)))
}

/// A container that runs now, or the reason that it cannot be entered.
fn running<'a>(world: &World, pod: Pod<'a>, name: &str) -> Outcome<Container<'a>> {
    let refuse = |why: String| Failure::plain(format!("Error from server (BadRequest): {why}"));
    let container = pod
        .container_named(name)
        .ok_or_else(|| refuse(format!("container {name} is not valid for pod {}", pod.name())))?;
    let not_yet =
        say!("The container is not running. `kubectl describe pod` says why, and `sim settle` lets it start.");
    if pod.node().is_empty() {
        return Err(refuse(format!("pod {} does not have a host assigned", pod.name())).hint(not_yet));
    }
    check_kubelet(world, pod)?;
    match world.nodes().instance(container.into()) {
        Some(instance) if instance.is_alive() => Ok(container),
        _ => {
            let message =
                format!("Internal error occurred: unable to upgrade connection: container not found (\"{name}\")");
            Err(Failure::error(message).hint(not_yet))
        }
    }
}

impl Kubectl<'_> {
    /// The object that `NAME` or `KIND/NAME` names. A bare name is a pod's.
    fn object_named(&mut self, word: &str) -> Outcome<Object> {
        let key = match word.split_once('/') {
            Some((kind, name)) => Key::new(super::kind_named(self.world, kind)?, &self.namespace, name),
            None => Key::new(Kind::Pod, &self.namespace, word),
        };
        self.world.api.get(&key).map_err(|error| {
            let mut failure = Failure::from_server(&error, "");
            failure.hints.extend(self.near_miss(&key));
            failure
        })
    }

    fn pod_named(&mut self, word: &str) -> Outcome<Object> {
        let owner = self.object_named(word)?;
        Ok(pods_of(self.world, &owner)?.swap_remove(0))
    }

    /// The name that `-c` gives, or else that of the pod's default container.
    fn container_name(&mut self, pod: Pod) -> String {
        let annotated = pod.container_named(pod.annotation(DEFAULT_CONTAINER)).map(Container::name);
        if let Some(name) = self.args.get("container").or(annotated) {
            return name.into();
        }
        let (mains, others): (Vec<Container>, Vec<Container>) = pod.containers().partition(|it| it.role == Role::Main);
        let first = mains.first().map_or("", |container| container.name());
        if mains.len() + others.len() > 1 && !self.args.is("quiet") {
            let others = others.iter().map(|container| format!("{} (init)", container.name()));
            let all = join(mains.iter().map(|container| container.name().to_string()).chain(others), ", ");
            self.io.error(&format!("Defaulted container \"{first}\" out of: {all}"));
        }
        first.into()
    }
}
