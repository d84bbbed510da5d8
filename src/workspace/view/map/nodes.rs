//! The nodes' side of the map: a row for each of a few, with its agents and pods, and one for all the others.

use super::exchange::{Exchange, Exchanges, Signals, Wire};
use super::{Component, Fault};
use crate::api::{Key, Kind, Object};
use crate::apiserver::Group;
use crate::phrase::Phrase;
use crate::runtime::Worker;
use crate::say;
use crate::sim::World;
use crate::value::sorted;
use crate::workspace::picture::{State, colour_of};

const KUBELET: &str = "kubelet";
/// The controllers of which each node has one.
pub(super) const AGENTS: [&str; 2] = [KUBELET, "kube-proxy"];
const MOST_ROWS: usize = 4;
const MOST_DRAWN_PODS: usize = 7;
/// A node has room for 110 pods, but any number of finished ones can be left on it.
const MOST_EXAMINED_PODS: usize = 250;

#[derive(PartialEq)]
pub struct MapNodeView {
    /// `None` for the row that the remaining nodes share.
    pub key: Option<Key>,
    pub title: Phrase,
    /// It is off, whether or not the control plane has noticed.
    pub is_down: bool,
    pub fault: Option<Fault>,
    pub agents: Vec<AgentView>,
    pub pods: Vec<MapPod>,
    pub more_pods: usize,
    pub wire: Wire,
}

#[derive(PartialEq)]
pub struct AgentView {
    pub component: Component,
    /// It took part in the present step. Of several that did, the first is current.
    pub is_active: bool,
    pub is_current: bool,
    pub fault: Option<Fault>,
    pub queued: usize,
}

#[derive(PartialEq)]
pub struct MapPod {
    pub key: Key,
    pub born: u64,
    pub colour: i64,
    pub state: State,
    pub is_fresh: bool,
    /// It gets requests, and answers them.
    pub is_answering: bool,
}

pub(super) fn rows(world: &World, steps: &Exchanges) -> Vec<MapNodeView> {
    let featured = featured(world);
    let mut rows: Vec<MapNodeView> = featured.iter().map(|node| MapNodeView::of(world, node, steps)).collect();
    if featured.len() < world.store().nodes().len() {
        rows.push(MapNodeView::of_others(world, &featured, &rows, steps));
    }
    let mut active = rows.iter_mut().flat_map(|row| &mut row.agents).filter(|agent| agent.is_active);
    if let Some(first) = active.next() {
        first.is_current = true;
    }
    rows
}

/// The nodes that have a row of their own: those that are down, and then the first by name.
fn featured(world: &World) -> Vec<Object> {
    let (store, nodes) = (world.store(), world.store().nodes());
    if nodes.len() <= MOST_ROWS {
        return nodes.to_vec();
    }
    let down = world.environment.silent_nodes.iter().filter_map(|(name, _)| store.find(Kind::Node, "", name));
    let up = nodes.iter().filter(|node| world.environment.silent_since(node.name()).is_none());
    sorted(down.chain(up).take(MOST_ROWS - 1).cloned().collect(), &|a, b| a.name().cmp(b.name()))
}

fn agents(world: &World) -> impl Iterator<Item = &Worker> {
    AGENTS.iter().filter_map(|name| world.worker(name))
}

/// The nodes that one row stands for.
struct Scope<'a> {
    world: &'a World,
    node: Option<&'a Key>,
    includes: &'a dyn Fn(&str) -> bool,
    is_down: bool,
}

impl Scope<'_> {
    /// A kubelet minds only its own node's pods, but every kube-proxy minds every Service.
    fn is_concerned(&self, agent: &Worker, step: &Exchange) -> bool {
        !self.is_down && (agent.controller.name != KUBELET || step.nodes.iter().any(|node| (self.includes)(node)))
    }

    fn wire(&self, steps: &Exchanges) -> Wire {
        let wire = steps.wire(&|step| {
            let concerned = agents(self.world).filter(|agent| self.is_concerned(agent, step));
            concerned.map(|agent| step.signals(agent)).fold(Signals::default(), Signals::and)
        });
        let in_flight = agents(self.world).filter(|_| !self.is_down).map(Worker::backlog).sum();
        Wire { in_flight, ..wire }
    }

    fn agents(&self, steps: &Exchanges, queued_pods: usize) -> Vec<AgentView> {
        let agent = |agent: &Worker| {
            let name = agent.controller.name;
            let is_active = |step: &Exchange| step.actor() == Some(name) && self.is_concerned(agent, step);
            AgentView {
                component: Component::Agent(name, self.node.cloned()),
                is_active: steps.shown.as_ref().is_some_and(is_active),
                is_current: false,
                fault: Fault::of(agent),
                queued: if name == KUBELET { queued_pods } else { agent.queue.len() },
            }
        };
        agents(self.world).map(agent).collect()
    }
}

impl MapNodeView {
    fn of(world: &World, node: &Object, steps: &Exchanges) -> MapNodeView {
        let (store, group) = (world.store(), Group::OnNode(node.name()));
        let is_down = world.environment.silent_since(node.name()).is_some();
        let scope = Scope { world, node: Some(node.key()), includes: &|name| name == node.name(), is_down };
        let examined: Vec<&Object> = store.members(group).take(MOST_EXAMINED_PODS).collect();
        let is_queued =
            |it: &Object| world.worker(KUBELET).is_some_and(|kubelet| kubelet.queue.get(it.key()).is_some());
        let queued = examined.iter().copied().chain([node]).filter(|object| is_queued(object)).count();
        let count = store.tally(group).pods as usize;
        // The count of the others takes the room of two.
        let room = if count > MOST_DRAWN_PODS { MOST_DRAWN_PODS - 2 } else { count };
        let drawn = examined.iter().filter(|pod| !pod.is_finished()).take(room);
        let pods: Vec<MapPod> = drawn.map(|pod| MapPod::of(world, pod, steps)).collect();
        MapNodeView {
            key: Some(node.key().clone()),
            title: Phrase::verbatim(node.name()),
            is_down,
            fault: match () {
                () if !node.is_ready() => Some(Fault { icon: "close", words: Phrase::verbatim("NotReady") }),
                () if is_down => Some(Fault { icon: "bolt", words: say!("silent") }),
                () => node.bool_at("spec.unschedulable").then(|| Fault { icon: "minus", words: say!("cordoned") }),
            },
            agents: scope.agents(steps, queued),
            more_pods: count - pods.len(),
            pods,
            wire: scope.wire(steps),
        }
    }

    fn of_others(world: &World, featured: &[Object], rows: &[MapNodeView], steps: &Exchanges) -> MapNodeView {
        let store = world.store();
        let includes = &|name: &str| featured.iter().all(|node| node.name() != name);
        let scope = Scope { world, node: None, includes, is_down: false };
        let bound = (store.cluster_tally().pods - store.tally(Group::OnNode("")).pods) as usize;
        let queued = world.worker(KUBELET).map_or(0, |kubelet| kubelet.queue.len());
        let queued_in_rows: usize = rows.iter().filter_map(|row| row.agents.first()).map(|it| it.queued).sum();
        let down = world.environment.silent_nodes.iter().filter(|(name, _)| includes(name)).count();
        MapNodeView {
            key: None,
            title: say!("{count:more node}", count = store.nodes().len() - featured.len()),
            is_down: false,
            fault: (down > 0).then(|| Fault { icon: "bolt", words: say!("{down} silent", down) }),
            agents: scope.agents(steps, queued - queued_in_rows),
            pods: Vec::new(),
            more_pods: bound - rows.iter().map(|row| row.pods.len() + row.more_pods).sum::<usize>(),
            wire: scope.wire(steps),
        }
    }
}

impl MapPod {
    fn of(world: &World, pod: &Object, steps: &Exchanges) -> MapPod {
        MapPod {
            key: pod.key().clone(),
            born: pod.born(),
            colour: colour_of(world, pod),
            state: State::of(world, pod, None),
            is_fresh: steps.shown.as_ref().is_some_and(|step| step.has_written_to(pod)),
            is_answering: false,
        }
    }
}
