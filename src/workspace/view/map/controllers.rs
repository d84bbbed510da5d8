//! The controllers' side of the map: a row for each that matters, with its queue, and one for all the others.

use super::exchange::{Exchange, Exchanges, Signals, Watch, Wire};
use super::{Component, Fault, central};
use crate::api::{Duration, Key, Kind};
use crate::phrase::Phrase;
use crate::runtime::{Item, Worker};
use crate::say;
use crate::sim::World;
use crate::value::Text;
use crate::workspace::picture::short_name;

const MOST_KEYS: usize = 3;

#[derive(PartialEq)]
pub struct ControllerView {
    pub component: Component,
    pub title: Phrase,
    /// It took the present step.
    pub is_current: bool,
    pub is_stopped: bool,
    pub fault: Option<Fault>,
    /// The key that left its queue in this step.
    pub taken: Option<Text>,
    /// The head of its queue.
    pub queue: Vec<QueuedKey>,
    pub queue_length: usize,
    /// How long it is until its next timer, if nothing is queued.
    pub timer: Option<Duration>,
    pub wire: Wire,
}

#[derive(PartialEq)]
pub struct QueuedKey {
    pub name: Text,
    /// This step queued it, or gave it one more reason.
    pub is_fresh: bool,
}

pub(super) fn rows(world: &World, featured: &[&Worker], steps: &Exchanges) -> Vec<ControllerView> {
    let is_featured = |worker: &Worker| featured.iter().any(|each| each.controller == worker.controller);
    let others: Vec<&Worker> = central(world).filter(|worker| !is_featured(worker)).collect();
    let rows = featured.iter().map(|worker| ControllerView::of(world, worker, steps));
    rows.chain([shared_row(world, &others, steps)]).collect()
}

/// It stands for whichever of them has something to show, so that no row comes or goes between two steps.
fn shared_row(world: &World, others: &[&Worker], steps: &Exchanges) -> ControllerView {
    let actor = steps.shown.as_ref().and_then(Exchange::actor);
    let acting = others.iter().find(|worker| Some(worker.controller.name) == actor);
    let busy = || others.iter().find(|worker| !worker.queue.is_empty());
    let wire =
        steps.wire(&|step| others.iter().map(|worker| step.signals(worker)).fold(Signals::default(), Signals::and));
    match acting.or_else(busy).or_else(|| others.iter().find(|worker| Fault::of(worker).is_some())) {
        Some(worker) => {
            let row = ControllerView::of(world, worker, steps);
            ControllerView { wire: Wire { played: wire.played, ..row.wire }, ..row }
        }
        None => ControllerView {
            component: Component::OtherControllers,
            title: say!("{count} others", count = others.len()),
            is_current: false,
            is_stopped: false,
            fault: None,
            taken: None,
            queue: Vec::new(),
            queue_length: 0,
            timer: None,
            wire,
        },
    }
}

impl ControllerView {
    fn of(world: &World, worker: &Worker, steps: &Exchanges) -> ControllerView {
        let name = worker.controller.name;
        let own_step = steps.shown.as_ref().filter(|step| step.actor() == Some(name));
        let run = own_step.and_then(|step| step.trace.run());
        let wire = Wire { in_flight: worker.backlog(), ..steps.wire(&|step| step.signals(worker)) };
        let queued = |item: &Item| QueuedKey {
            name: label(world, &item.key),
            is_fresh: match wire.shown.watch {
                Watch::Released => item.due == world.now(),
                _ => steps.shown.as_ref().is_some_and(|step| step.has_queued(item)),
            },
        };
        let timer = worker.timers.first().filter(|_| worker.queue.is_empty());
        ControllerView {
            component: Component::Controller(name),
            title: worker.controller.title(),
            is_current: own_step.is_some(),
            is_stopped: worker.is_stopped(),
            fault: run
                .filter(|run| run.has_crashed)
                .map(|_| Fault { icon: "bolt", words: say!("crashed") })
                .or_else(|| Fault::of(worker)),
            taken: run.map(|run| match run.others {
                0 => label(world, &run.item.key),
                others => format!("× {}", others + 1).into(),
            }),
            queue: worker.queue.iter().take(MOST_KEYS).map(queued).collect(),
            queue_length: worker.queue.len(),
            timer: timer.map(|timer| (timer.due - world.now()).max(Duration::ZERO)),
            wire,
        }
    }
}

/// A pod is called what the picture calls it.
fn label(world: &World, key: &Key) -> Text {
    let pod = world.store().get(key).filter(|_| key.kind == Kind::Pod);
    pod.map_or_else(|| key.name.clone(), |pod| short_name(pod).into())
}
