//! The nodes, what is on them, and the ways to take them out of service.

use crate::api::node::taint_text;
use crate::api::{Key, Kind, Object};
use crate::apiserver::Group;
use crate::kubectl::print::columns;
use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::shell::Session;
use crate::value::quantity::Quantity;
use crate::workspace::page::{Control, State};
use crate::workspace::picture::{self, colour_of};
use crate::workspace::view::{ControlView, Link, and_more};
use std::rc::Rc;

const MOST_NODES: usize = 24;
const MOST_PODS: usize = 40;

#[derive(PartialEq)]
pub struct NodesView {
    pub nodes: Vec<Rc<NodeView>>,
    pub more_nodes: Option<Phrase>,
    pub add: ControlView,
}

#[derive(PartialEq)]
pub struct NodeView {
    pub name: Link,
    pub born: u64,
    pub status: String,
    pub is_ready: bool,
    pub requested_millicores: i64,
    pub allocatable_millicores: i64,
    pub usage: Phrase,
    pub pods: Vec<PodDot>,
    pub taints: Vec<String>,
    pub cordon: ControlView,
    pub drain: ControlView,
    pub taint: ControlView,
    pub fail: ControlView,
    pub remove: ControlView,
}

#[derive(PartialEq)]
pub struct PodDot {
    pub key: Key,
    pub colour: i64,
    pub state: picture::State,
}

impl NodesView {
    pub fn of(state: &State) -> NodesView {
        let session = &state.playground.session;
        let nodes = session.sim.world().store().list(Kind::Node, "");
        NodesView {
            nodes: nodes.iter().take(MOST_NODES).map(|node| Rc::new(NodeView::of(session, node))).collect(),
            more_nodes: and_more(nodes.len().saturating_sub(MOST_NODES)),
            add: ControlView::of(session, Control::AddNode),
        }
    }
}

impl NodeView {
    fn of(session: &Session, node: &Object) -> NodeView {
        let (world, group) = (session.sim.world(), Group::OnNode(node.name()));
        let tally = world.store().tally(group);
        let allocatable = Quantity::of(node.at("status.allocatable.cpu")).millis();
        let cores = |millis| Arg::Amount(Quantity::from_millis(millis).to_string().into());
        let (used, all) = (cores(tally.milli_cpu), cores(allocatable));
        let pods = world.store().members(group).filter(|pod| !pod.is_finished()).take(MOST_PODS).map(|pod| PodDot {
            key: pod.key().clone(),
            colour: colour_of(world, pod),
            state: picture::State::of(world, pod, None),
        });
        let control = |control: fn(Key) -> Control| ControlView::of(session, control(node.key().clone()));
        NodeView {
            name: Link::new(node.key(), node.name()),
            born: node.born(),
            status: columns::status(node),
            is_ready: node.is_ready(),
            requested_millicores: tally.milli_cpu,
            allocatable_millicores: allocatable,
            usage: say!("{pods:pod} · {used} of {all} CPU", pods = tally.pods, used, all),
            pods: pods.collect(),
            taints: node.items_at("spec.taints").iter().map(taint_text).collect(),
            cordon: control(Control::ToggleCordon),
            drain: control(Control::Drain),
            taint: control(Control::ToggleTaint),
            fail: control(Control::ToggleNodeDown),
            remove: control(Control::RemoveNode),
        }
    }
}
