//! Taking a large step by pieces, on a copy of the world, so that the page can draw and answer meanwhile.

use super::step::Step;
use super::{RunLimit, World};
use crate::runtime::{WorkQueue, Worker};

/// A step with no more keys than this is over soon enough.
const LARGEST_BRIEF_CROWD: usize = 100;
const KEYS_IN_A_PIECE: usize = 10;

/// The next step, as far as it has come. It is worth nothing once the original has changed.
#[derive(Clone)]
pub(super) struct StepAhead {
    pub world: World,
    pub step: Step,
    pub has_keys_left: bool,
}

impl StepAhead {
    pub fn of(original: &World) -> Option<StepAhead> {
        let mut world = original.clone();
        let step = world.begin_step(RunLimit::ANY)?;
        Some(StepAhead { world, step, has_keys_left: true })
    }

    /// Returns whether there was a piece left to do.
    pub fn advance(&mut self) -> bool {
        let has_piece = self.has_keys_left;
        self.has_keys_left = has_piece && (0..KEYS_IN_A_PIECE).all(|_| self.world.continue_step(&mut self.step));
        has_piece
    }
}

impl World {
    /// Whether a controller has so many pods due that its step will take long. Other steps may come before that one.
    pub(crate) fn is_large_crowd_due(&self) -> bool {
        let has_many = |worker: &&Worker| {
            worker.is_batched()
                && !worker.is_stopped()
                && worker.queue.len() + worker.timers.len() > LARGEST_BRIEF_CROWD
        };
        self.workers.iter().filter(has_many).any(|worker| {
            let next = self.next_time(RunLimit::ANY);
            let due = |queue: &WorkQueue| {
                queue.iter().take(LARGEST_BRIEF_CROWD + 1).take_while(|item| Some(item.due) <= next).count()
            };
            due(&worker.queue) + due(&worker.timers) > LARGEST_BRIEF_CROWD
        })
    }
}
