//! One step of the world, in its parts: choosing a controller, its reconciles, and telling the others of its writes.

use super::{Act, RunLimit, Trace, World};
use crate::api::{Duration, Time};
use crate::controllers::proxy;
use crate::runtime::{Batch, Controller, Pace, Worker};

/// A step that has begun. Until it is finished, nothing else may touch its world.
#[derive(Clone)]
pub(super) struct Step {
    time: Time,
    jumped: Duration,
    work: Work,
}

#[derive(Clone)]
enum Work {
    /// So many delayed changes have reached a cache.
    Delivery(&'static Controller, usize),
    /// By the place of the controller among the workers.
    Reconciles(usize, Box<Batch>),
}

impl World {
    /// Runs one reconcile, after moving the clock to it if need be. What it does never depends on the limit.
    pub fn step(&mut self, limit: RunLimit) -> Option<Trace> {
        let step = self.begin_step(limit)?;
        Some(self.finish_step(step))
    }

    pub(super) fn begin_step(&mut self, limit: RunLimit) -> Option<Step> {
        let time = self.next_time(limit)?;
        let jumped = self.pass_time(time);
        let World { api, environment, workers, sequence, .. } = self;
        if let Some(late) = workers.iter_mut().find(|worker| worker.next_delivery().is_some_and(|due| due <= time)) {
            let count = late.catch_up(time, api, environment, sequence).len();
            return Some(Step { time, jumped, work: Work::Delivery(late.controller, count) });
        }
        let place = |worker: &Worker| Some((worker.controller.pace == Pace::Last, worker.queue.first()?.turn));
        let mut first: Option<(usize, &mut Worker)> = None;
        for (index, worker) in workers.iter_mut().enumerate().filter(|(_, it)| !it.is_stopped() && !it.is_idle()) {
            worker.fire_timers(time, sequence);
            if !worker.queue.is_empty() && first.as_ref().is_none_or(|(_, first)| place(worker) < place(first)) {
                first = Some((index, worker));
            }
        }
        let (index, worker) = first?;
        let batch = worker.begin_batch(api, environment, sequence)?;
        Some(Step { time, jumped, work: Work::Reconciles(index, Box::new(batch)) })
    }

    /// Handles one more key of a crowd. Returns whether there was one.
    pub(super) fn continue_step(&mut self, step: &mut Step) -> bool {
        let Work::Reconciles(index, batch) = &mut step.work else { return false };
        self.workers[*index].extend_batch(batch, &mut self.api, &self.environment, &mut self.sequence)
    }

    pub(super) fn finish_step(&mut self, mut step: Step) -> Trace {
        while self.continue_step(&mut step) {}
        let Step { time, jumped, work } = step;
        let (worker, run) = match work {
            Work::Reconciles(index, batch) => (&mut self.workers[index], batch.run),
            Work::Delivery(controller, count) => {
                let act = Act::Delivery(controller, count);
                return Trace { time, jumped, act, writes: Vec::new(), woken: Vec::new() };
            }
        };
        worker.notice_stirred(&self.api, &self.environment, &mut self.sequence);
        let controller = worker.controller;
        let (writes, woken) = self.deliver(Some(controller.name));
        if *controller == proxy::CONTROLLER {
            self.update_proxy_rules(Some(&run.item.key));
        }
        if run.has_crashed {
            self.restart(controller.name);
        }
        Trace { time, jumped, act: Act::Reconcile(controller, Box::new(run)), writes, woken }
    }
}
