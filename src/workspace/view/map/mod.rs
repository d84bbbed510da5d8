//! The map of the control plane: who there is, what waits for each, and what the present step sent where.
//!
//! It has a bounded number of rows. The controllers that matter little share the last row on their side, and so do the
//! nodes of a large cluster.

mod controllers;
mod details;
mod exchange;
mod nodes;
mod roles;
mod traffic;

pub use controllers::{ControllerView, QueuedKey};
pub use details::DetailsView;
pub use exchange::{Request, Signals, Watch, Wire};
pub use nodes::{AgentView, MapNodeView, MapPod};
pub use traffic::{Stream, TrafficView};

use crate::api::Key;
use crate::phrase::Phrase;
use crate::runtime::{Trigger, Worker};
use crate::say;
use crate::sim::World;
use crate::workspace::page::{Speed, State};
use exchange::Exchanges;
use std::rc::Rc;

/// How many of a controller's timers are searched for a retry.
const MOST_TIMERS: usize = 20;

/// What can be clicked on the map.
#[derive(Clone, Debug, PartialEq)]
pub enum Component {
    Kubectl,
    ApiServer,
    Etcd,
    /// By its name in `sim queues`.
    Controller(&'static str),
    /// Those that have no row of their own.
    OtherControllers,
    Node(Key),
    /// The kubelet or kube-proxy, on one node or on all that have no row of their own.
    Agent(&'static str, Option<Key>),
}

impl Component {
    /// The value of `data-component`.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Component::Kubectl => Some("kubectl"),
            Component::ApiServer => Some("apiserver"),
            Component::Etcd => Some("etcd"),
            Component::Controller(name) | Component::Agent(name, _) => Some(name),
            Component::OtherControllers | Component::Node(_) => None,
        }
    }
}

#[derive(PartialEq)]
pub struct MapView {
    /// The user's command is the present step.
    pub is_command: bool,
    pub kubectl: Wire,
    pub etcd: Wire,
    /// What the present step asked of the API server.
    pub request: Option<Request>,
    pub object_count: usize,
    pub controllers: Vec<ControllerView>,
    /// None while only operators are at work, and nothing needs a node.
    pub nodes: Vec<MapNodeView>,
    pub traffic: Option<TrafficView>,
    pub motion: Motion,
    pub details: Option<Rc<DetailsView>>,
}

/// The animation of the last move.
#[derive(PartialEq)]
pub struct Motion {
    /// The position, and the store's revision there. When they change, the animation starts afresh.
    pub place: (usize, u64),
    /// The move undid a step, which is played in reverse.
    pub is_backward: bool,
    pub tempo: Tempo,
    /// What the write that travels is labelled with.
    pub cargo: Option<Phrase>,
}

impl MapView {
    pub fn of(state: &State) -> MapView {
        let session = &state.playground.session;
        let (sim, world) = (&session.sim, session.sim.world());
        let steps = Exchanges::of(sim);
        let featured = roles::featured(world);
        let mut nodes = if roles::needs_nodes(world) { nodes::rows(world, &steps) } else { Vec::new() };
        MapView {
            is_command: steps.shown.as_ref().is_some_and(|step| step.actor().is_none()),
            kubectl: steps.wire(&|step| Signals::writing(step.actor().is_none() && step.has_written())),
            etcd: steps.wire(&|step| Signals::writing(step.has_written())),
            request: steps.shown.as_ref().and_then(|step| step.request()),
            object_count: world.api.object_count(),
            controllers: controllers::rows(world, &featured, &steps),
            traffic: TrafficView::of(world, &mut nodes),
            nodes,
            motion: Motion {
                place: (sim.position(), world.api.revision()),
                is_backward: sim.undone().is_some(),
                tempo: if state.is_playing() { Tempo::at(state.transport.speed) } else { Tempo::Slow },
                cargo: steps.played.as_ref().and_then(|step| Some(step.request()?.object)),
            },
            details: state
                .layout
                .component
                .as_ref()
                .and_then(|component| DetailsView::of(session, component))
                .map(Rc::new),
        }
    }
}

/// How fast a step is animated. The style sheet gives each a duration that ends before Play's next step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tempo {
    Slow,
    Normal,
    Fast,
    /// Play is so fast that an animation would only flicker.
    Instant,
}

impl Tempo {
    fn at(speed: Speed) -> Tempo {
        match speed {
            Speed::Half => Tempo::Slow,
            Speed::Normal => Tempo::Normal,
            Speed::Double => Tempo::Fast,
            Speed::Fivefold | Speed::Max => Tempo::Instant,
        }
    }

    pub fn name(self) -> &'static str {
        ["slow", "normal", "fast", "instant"][self as usize]
    }
}

/// What is wrong with a controller or a node.
#[derive(Debug, PartialEq)]
pub struct Fault {
    /// It stands alone where there is no room for the words.
    pub icon: &'static str,
    pub words: Phrase,
}

impl Fault {
    fn of(worker: &Worker) -> Option<Fault> {
        let mut timers = worker.timers.iter().take(MOST_TIMERS);
        let (icon, words) = match () {
            () if worker.is_paused => ("pause", say!("paused")),
            () if worker.is_held => ("pause", say!("no pod")),
            () if worker.is_doomed => ("bolt", say!("will crash")),
            () if worker.delay().0 > 0 => ("wait", say!("{delay} late", delay = worker.delay())),
            () if timers.any(|timer| matches!(timer.wake, Trigger::Retry(_))) => ("reset", say!("retrying")),
            () => return None,
        };
        Some(Fault { icon, words })
    }
}

/// The controllers that do not run on each node.
fn central(world: &World) -> impl Iterator<Item = &Worker> {
    world.workers().iter().filter(|worker| !nodes::AGENTS.contains(&worker.controller.name))
}
