//! The `step` events that a `<kube-step>` fires.

use super::{Effect, State};
use serde::Serialize;

/// Of a longer jump forward, only the last steps are reported.
const MOST_REPORTED: usize = 1000;

/// `Step` in `static/embed/kube-step.d.ts` describes it.
#[derive(Debug, PartialEq, Serialize)]
pub struct StepEvent {
    pub position: usize,
    pub time: String,
    pub controller: &'static str,
    pub headline: String,
}

#[derive(Default)]
pub(super) struct StepReporter {
    /// The serial of the work, and the position in it.
    last: Option<(usize, usize)>,
}

impl State {
    /// Tells an embedding page of each step since the last call or, after going back, of the step that is now shown.
    pub(super) fn report_steps(&mut self) {
        let (sim, serial) = (&self.playground.session.sim, self.playground.serial);
        let now = sim.position();
        let first = match self.step_reporter.last.replace((serial, now)) {
            _ if !self.layout.is_embedded => return,
            Some((reported_serial, reported)) if reported_serial == serial && reported <= now => reported + 1,
            _ => now,
        };
        for position in first.max(now.saturating_sub(MOST_REPORTED - 1))..=now {
            let summary = sim.summary(position);
            self.effects.push(Effect::ReportStep(StepEvent {
                position,
                time: summary.map_or(sim.first_world().now(), |summary| summary.time).stopwatch(),
                controller: summary.and_then(|summary| summary.controller).map_or("", |controller| controller.name),
                headline: summary.map(|summary| summary.headline.to_string()).unwrap_or_default(),
            }));
        }
    }
}
