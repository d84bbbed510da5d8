//! What waits for each controller, and the ways to break it.

use crate::api::Duration;
use crate::controllers;
use crate::phrase::Phrase;
use crate::runtime::{Pace, Worker};
use crate::say;
use crate::shell::Session;
use crate::sim::World;
use crate::workspace::page::{Control, State};
use crate::workspace::view::{ControlView, Link, and_more};

const MOST_KEYS: usize = 4;
/// The first controllers are the Deployment's, the ReplicaSet's and the scheduler.
const ROLLOUT_CONTROLLERS: usize = 3;

#[derive(PartialEq)]
pub struct QueuesView {
    pub queues: Vec<QueueView>,
}

#[derive(PartialEq)]
pub struct QueueView {
    pub controller: Phrase,
    pub keys: Vec<Link>,
    pub more_keys: Option<Phrase>,
    /// Changes that a delayed cache has not seen yet.
    pub backlog: usize,
    pub next_timer: Option<Phrase>,
    pub pause: ControlView,
    pub delay: ControlView,
    pub crash: ControlView,
}

pub(super) fn count_faults(world: &World) -> usize {
    let is_broken = |worker: &&Worker| worker.is_paused || worker.is_doomed || worker.delay() > Duration::ZERO;
    world.workers().iter().filter(is_broken).count()
}

impl QueuesView {
    pub fn of(state: &State) -> QueuesView {
        let session = &state.playground.session;
        let workers = session.sim.world().workers();
        let mut queues: Vec<QueueView> = workers.iter().map(|worker| QueueView::of(session, worker)).collect();
        // The kubelet and any operators come last, but belong with those that every rollout needs.
        let operators = queues.len() - controllers::ALL.len();
        queues[ROLLOUT_CONTROLLERS..].rotate_right(1 + operators);
        QueuesView { queues }
    }
}

impl QueueView {
    pub(in crate::workspace::view) fn of(session: &Session, worker: &Worker) -> QueueView {
        let (name, now) = (worker.controller.name, session.sim.world().now());
        let has_cache = name != "scheduler" && worker.controller.pace != Pace::Last;
        let next_timer = worker.timers.first();
        QueueView {
            controller: worker.controller.title(),
            keys: worker.queue.iter().take(MOST_KEYS).map(|item| Link::new(&item.key, &item.key.name)).collect(),
            more_keys: and_more(worker.queue.len().saturating_sub(MOST_KEYS)),
            backlog: worker.backlog(),
            next_timer: next_timer.map(|timer| say!("{name} in {wait}", name = timer.key.name, wait = timer.due - now)),
            pause: ControlView::of(session, Control::ToggleControllerPaused(name)),
            delay: ControlView::of(session, Control::ToggleCacheDelay(name)).enabled_if(has_cache),
            crash: ControlView::of(session, Control::ToggleCrash(name)),
        }
    }
}
