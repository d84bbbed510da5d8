//! What a step sent along each wire, read from its trace.

use crate::api::{Kind, Object, Pod};
use crate::apiserver::{Change, Reason};
use crate::controllers::proxy;
use crate::phrase::Phrase;
use crate::runtime::{Item, Trigger, Worker};
use crate::say;
use crate::sim::{Act, Sim, Trace, World};
use crate::value::Text;

/// A crowd's step has no more writes than this, and those of a larger command are all alike.
const MOST_WRITES: usize = 1000;

/// What a watch did in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    #[default]
    Silent,
    /// Events set out for a delayed cache, and have not arrived.
    Held,
    /// Events that were held have arrived.
    Released,
    /// Events arrived at once, and queued a key or set a timer.
    Delivered,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals {
    pub writes: bool,
    pub watch: Watch,
}

impl Signals {
    pub(super) fn writing(writes: bool) -> Signals {
        Signals { writes, watch: Watch::Silent }
    }

    /// For a wire that several share.
    pub(super) fn and(self, other: Signals) -> Signals {
        Signals { writes: self.writes || other.writes, watch: self.watch.max(other.watch) }
    }
}

/// The line between the API server and a component.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wire {
    /// Those of the present step, which stay as arrows.
    pub shown: Signals,
    /// Those that travel: the same or, after Back, those of the step that was undone.
    pub played: Signals,
    /// The events that a delayed cache has not seen yet.
    pub in_flight: usize,
}

/// A step's first write, together with those like it.
#[derive(Debug, PartialEq)]
pub struct Request {
    /// Such as "Pod × 3".
    pub object: Phrase,
    pub outcome: Phrase,
    pub is_refused: bool,
}

/// The present step, and the one that is animated.
pub(super) struct Exchanges<'a> {
    pub shown: Option<Exchange<'a>>,
    pub played: Option<Exchange<'a>>,
}

impl<'a> Exchanges<'a> {
    pub fn of(sim: &'a Sim) -> Exchanges<'a> {
        let shown = sim.trace().map(|trace| Exchange::of(trace, sim.world()));
        Exchanges {
            played: sim.undone().map(|trace| Exchange::of(trace, sim.world())).or_else(|| shown.clone()),
            shown,
        }
    }

    pub fn wire(&self, signals: &dyn Fn(&Exchange) -> Signals) -> Wire {
        let [shown, played] = [&self.shown, &self.played].map(|step| step.as_ref().map(signals).unwrap_or_default());
        Wire { shown, played, in_flight: 0 }
    }
}

/// What passed between the API server and the others in one step.
#[derive(Clone)]
pub(super) struct Exchange<'a> {
    pub trace: &'a Trace,
    /// The node of the object that was reconciled, and then those of the objects that were written.
    pub nodes: Vec<Text>,
}

impl<'a> Exchange<'a> {
    fn of(trace: &'a Trace, world: &World) -> Exchange<'a> {
        let reconciled = trace.run().and_then(|run| world.store().get(&run.item.key));
        let written = trace.writes.iter().take(MOST_WRITES).map(Change::object);
        let node = |object: &Object| match object.kind() {
            Kind::Node => Some(object.key().name.clone()),
            Kind::Pod => Some(Pod(object).node()).filter(|node| !node.is_empty()).map(Text::from),
            _ => None,
        };
        Exchange { trace, nodes: reconciled.into_iter().chain(written).filter_map(node).collect() }
    }

    /// `None` for the user.
    pub fn actor(&self) -> Option<&'static str> {
        self.trace.controller().map(|controller| controller.name)
    }

    pub fn has_written(&self) -> bool {
        !self.trace.writes.is_empty()
    }

    pub fn has_written_to(&self, object: &Object) -> bool {
        self.trace.writes.iter().take(MOST_WRITES).any(|change| change.object().born() == object.born())
    }

    fn is_refused(&self) -> bool {
        self.trace.run().and_then(|run| run.error.as_ref()).is_some_and(|error| error.reason != Reason::Script)
    }

    pub fn signals(&self, worker: &Worker) -> Signals {
        let is_actor = self.actor() == Some(worker.controller.name);
        // kube-proxy is sent only what it watches, and unless it has a fault it follows that with no step of its own.
        let is_proxy = *worker.controller == proxy::CONTROLLER;
        let hears = self.trace.writes.iter().take(MOST_WRITES).any(|change| !is_proxy || proxy::is_watched(change));
        let watch = match self.trace.act {
            Act::Delivery(..) if is_actor => Watch::Released,
            _ if hears && worker.delay().0 > 0 => Watch::Held,
            _ if hears && is_proxy => Watch::Delivered,
            _ if self.trace.woken.contains(&worker.controller) => Watch::Delivered,
            _ => Watch::Silent,
        };
        Signals { writes: is_actor && (self.has_written() || self.is_refused()), watch }
    }

    /// Whether one of the step's writes is the latest reason why the key is queued.
    pub fn has_queued(&self, item: &Item) -> bool {
        matches!(&item.wake, Trigger::Change(change) if self.trace.writes.iter().take(MOST_WRITES).any(|it| it == change))
    }

    pub fn request(&self) -> Option<Request> {
        let Some(first) = self.trace.writes.first() else {
            let reason = self.trace.run()?.error.as_ref().filter(|_| self.is_refused())?.reason;
            let object = Phrase::verbatim(&format!("{reason:?}"));
            return Some(Request { object, outcome: say!("refused"), is_refused: true });
        };
        let shape = |change: &Change| (change.kind(), change.before.is_some(), change.after.is_some());
        let alike = self.trace.writes.iter().filter(|change| shape(change) == shape(first));
        let mut births: Vec<u64> = alike.map(|change| change.object().born()).collect();
        births.dedup();
        let (kind, count) = (first.kind(), births.len());
        let object = if count > 1 { format!("{} × {count}", kind.name()) } else { kind.name().into() };
        Some(Request { object: Phrase::verbatim(&object), outcome: outcome(first), is_refused: false })
    }
}

fn outcome(change: &Change) -> Phrase {
    match (&change.before, &change.after) {
        (None, _) => say!("created"),
        (_, None) => say!("removed"),
        _ if change.alters(Object::is_deleting) => say!("deleting"),
        _ if change.touches("spec.nodeName") => say!("bound"),
        _ if change.touches("status") && !change.alters(Object::spec) => say!("new status"),
        _ => say!("updated"),
    }
}
