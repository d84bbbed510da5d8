//! What runs on the nodes: images, containers, their files and logs, and the network between them.
//!
//! All of it is plain data inside the world, so Back restores it. Nothing here reaches the real machine.

mod container;
mod files;
mod guest;
pub(crate) mod images;
mod log;
pub(crate) mod network;
mod probing;
pub(crate) mod programs;
mod sandbox;
mod sessions;
mod tasks;
mod variables;

pub(crate) use container::{Exit, ExitReason, Instance, Stage, StopCause, Stopping};
pub(crate) use files::Settings;
pub(crate) use log::{Cursor, Line, Log};
pub(crate) use probing::{Answer, Finding, Prober, exec_failure};
pub(crate) use sandbox::{Sandbox, Slot};
pub(crate) use tasks::{Purpose, Task};

use crate::api::container::{Container, ProbeKind};
use crate::api::{Key, Object, Pod, Time};
use crate::apiserver::Store;
use crate::value::text::scramble;
use crate::value::tree::Tree;
use crate::value::{Memo, Text};
use files::{Disk, Files};
use std::net::Ipv4Addr;
use std::rc::Rc;

/// The state of every node's container runtime.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Nodes {
    /// By the birth of the pod.
    sandboxes: Tree<u64, Rc<Sandbox>>,
    addresses: Tree<Ipv4Addr, u64>,
    /// Each image that has been pulled, with the name of a node that holds it.
    pulled: Tree<(Text, Text), ()>,
    /// The files of each image that has been used. Its containers share them until they write.
    unpacked: Tree<&'static str, Files>,
    /// The volumes that outlive pods.
    disks: Tree<Text, Disk>,
    /// By namespace, the Services that a new container is told of. Any change to a Service empties it.
    service_links: Tree<Text, Rc<[Object]>>,
    /// The pods, by birth, that have looked up a name.
    callers: Tree<u64, ()>,
    pub loads: network::Loads,
    /// How many random numbers have been drawn.
    draws: u64,
    /// The pods in which something has happened that no watch reports.
    stirred: Vec<Key>,
}

/// One container of one pod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ContainerId {
    /// The birth of the pod.
    pub pod: u64,
    pub index: usize,
}

/// The nodes at one moment, with the cluster that they see.
pub(crate) struct ContainerRuntime<'a> {
    pub nodes: &'a mut Nodes,
    pub store: &'a Store,
    /// The Services and EndpointSlices as kube-proxy last saw them.
    pub proxy_rules: &'a Store,
    /// The nodes that are switched off, and since when.
    pub silent_nodes: &'a [(Text, Time)],
    pub now: Time,
}

impl From<Container<'_>> for ContainerId {
    fn from(container: Container) -> ContainerId {
        ContainerId { pod: container.pod.born(), index: container.index }
    }
}

fn pulled_key(node: &str, image: &str) -> (Text, Text) {
    thread_local! {
        static WHOLE_NAME: Memo<Text, Text> = const { Memo::of(|name| images::Reference::parse(name).to_string().into()) };
    }
    (WHOLE_NAME.with(|whole| whole.call(image.into())), node.into())
}

impl Nodes {
    pub fn sandbox(&self, pod: &Object) -> Option<&Sandbox> {
        self.sandboxes.get(&pod.born()).map(Rc::as_ref)
    }

    pub fn sandbox_mut(&mut self, born: u64) -> Option<&mut Sandbox> {
        self.sandboxes.get_mut(&born).map(Rc::make_mut)
    }

    pub fn slot(&self, id: ContainerId) -> Option<&Slot> {
        self.sandboxes.get(&id.pod)?.slots.get(id.index)
    }

    pub fn slot_mut(&mut self, id: ContainerId) -> Option<&mut Slot> {
        self.sandbox_mut(id.pod)?.slots.get_mut(id.index)
    }

    /// The container's latest life, which may be over.
    pub fn instance(&self, id: ContainerId) -> Option<&Instance> {
        self.slot(id)?.instance.as_ref()
    }

    pub fn instance_mut(&mut self, id: ContainerId) -> Option<&mut Instance> {
        self.slot_mut(id)?.instance.as_mut()
    }

    pub fn has_pulled(&self, node: &str, image: &str) -> bool {
        self.pulled.get(&pulled_key(node, image)).is_some()
    }

    pub fn has_pulled_anywhere(&self, image: &str) -> bool {
        let first = pulled_key("", image);
        self.pulled.iter_from(&first).next().is_some_and(|((pulled, _), ())| *pulled == first.0)
    }

    /// Returns whether the node lacked the image.
    pub fn note_pull(&mut self, node: &str, image: &str) -> bool {
        let key = pulled_key(node, image);
        self.pulled.get(&key).is_none() && self.pulled.insert(key, ()).is_none()
    }

    pub fn prober_mut(&mut self, id: ContainerId, kind: ProbeKind) -> Option<&mut Prober> {
        self.instance_mut(id)?.probers.iter_mut().find(|prober| prober.kind == kind)
    }

    pub fn forget_service_links(&mut self) {
        self.service_links = Tree::default();
    }

    /// Asks for another look at a pod, although nothing was written to it.
    pub fn stir(&mut self, pod: &Key) {
        if self.stirred.last() != Some(pod) {
            self.stirred.push(pod.clone());
        }
    }

    pub fn take_stirred(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.stirred)
    }

    fn draw(&mut self) -> u64 {
        self.draws += 1;
        scramble(self.draws)
    }
}

impl<'a> ContainerRuntime<'a> {
    /// The container's spec, as the store has it now.
    pub fn spec(&self, id: ContainerId) -> Option<Container<'a>> {
        self.nodes.sandboxes.get(&id.pod)?;
        Pod(self.store.born_at(id.pod)?).containers().nth(id.index)
    }

    /// Does something at another moment. A process that is catching up lives through each moment that it asked for.
    fn at<T>(&mut self, time: Time, work: impl FnOnce(&mut Self) -> T) -> T {
        let now = std::mem::replace(&mut self.now, time);
        let result = work(self);
        self.now = now;
        result
    }

    /// Works on a copy of the nodes, which is then dropped.
    pub fn rehearse<T>(&self, work: impl FnOnce(&mut ContainerRuntime) -> T) -> T {
        work(&mut ContainerRuntime { nodes: &mut self.nodes.clone(), ..*self })
    }
}

/// 64 hexadecimal digits, as the runtime names containers and images.
pub(crate) fn hex_id(seed: u64) -> String {
    let [a, b, c, d] = [1, 2, 3, 4].map(|part| scramble(seed.wrapping_mul(5).wrapping_add(part)));
    format!("{a:016x}{b:016x}{c:016x}{d:016x}")
}
