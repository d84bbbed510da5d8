//! Step, Back, Play and the timeline.

use super::Playground;
use crate::api::Object;
use crate::apiserver::Change;
use crate::shell::WaitMode;
use crate::sim::{RunLimit, World};

/// One press of Step folds no more than this, so that it always answers at once.
const MOST_FOLDED: usize = 300;

impl Playground {
    /// Whether a step is waiting that is more than a retry.
    pub fn has_story_left(&self) -> bool {
        let sim = &self.session.sim;
        sim.position() < sim.end() || sim.world().next_time(RunLimit::EVENTFUL).is_some()
    }

    pub fn can_step(&self) -> bool {
        self.has_story_left() || self.session.sim.world().next_time(RunLimit::ANY).is_some()
    }

    /// Goes on to the next step that is not folded. Returns whether it moved.
    pub fn step(&mut self) -> bool {
        self.step_until(|_| false)
    }

    /// [`Playground::step`], but it also ends at a world that `is_stop`.
    fn step_until(&mut self, is_stop: fn(&World) -> bool) -> bool {
        let (start, mut writes) = (self.session.sim.position(), Vec::new());
        for _ in 0..MOST_FOLDED {
            let before = self.session.sim.position();
            let is_pushed = self.wait_mode() == Some(WaitMode::Paced) && before == self.session.sim.end();
            if is_pushed {
                self.push_command();
            } else {
                self.session.sim.forward();
            }
            let moved = self.session.sim.trace().filter(|_| self.session.sim.position() > before).cloned();
            writes.extend(moved.iter().flat_map(|trace| trace.writes.iter().cloned()));
            if is_pushed {
                self.poll_other_command();
            } else {
                self.poll_command();
            }
            if moved.is_none_or(|trace| trace.weight() >= self.fold)
                || !self.has_story_left()
                || writes.len() > MOST_FOLDED
                || is_stop(self.session.sim.world())
            {
                break;
            }
        }
        let has_moved = self.session.sim.position() > start;
        if has_moved {
            (self.fresh, self.notice) = (writes, None);
        }
        has_moved
    }

    pub fn back(&mut self) {
        let sim = &self.session.sim;
        let is_shown = |position: &usize| sim.summary(*position).is_none_or(|step| step.weight >= self.fold);
        self.seek((sim.start()..sim.position()).rev().find(is_shown).unwrap_or(0));
    }

    pub fn seek(&mut self, position: usize) {
        self.is_playing = false;
        self.interrupt_unless(&[WaitMode::Watching, WaitMode::Editing]);
        self.session.sim.seek(position);
        self.poll_command();
        self.note_arrival();
    }

    /// One beat of Play. It stops by itself when only retries are left, unless a command is waiting.
    pub fn play_once(&mut self) {
        self.play_until(|_| false);
    }

    /// A beat of Play at its top speed or, if that would take long, a piece of one.
    pub(crate) fn play_briefly(&mut self) {
        if !self.session.sim.work_ahead() {
            self.play_until(World::is_large_crowd_due);
        }
    }

    fn play_until(&mut self, is_stop: fn(&World) -> bool) {
        let is_awaited = self.wait_mode() == Some(WaitMode::Paced);
        let has_moved = self.step_until(is_stop);
        self.is_playing &= if is_awaited {
            self.wait_mode().is_some_and(|mode| mode != WaitMode::Editing)
        } else {
            has_moved && self.has_story_left()
        };
    }

    pub(in crate::workspace) fn note_arrival(&mut self) {
        self.fresh = self.session.sim.trace().map(|trace| trace.writes.clone()).unwrap_or_default();
    }

    /// What the last move did to this object, if anything.
    pub fn fresh_change(&self, object: &Object) -> Option<&Change> {
        self.fresh.iter().take(MOST_FOLDED).find(|change| change.object().born() == object.born())
    }
}
