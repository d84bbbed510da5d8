//! When a controller takes many pods in one step, as a real watch delivers them in bursts.

use super::{Item, WorkQueue};
use crate::api::{Key, Time};
use crate::apiserver::Store;

/// Nobody follows more pods than this one by one.
const MOST_SINGLES: usize = 50;

/// The rank of turns that nobody follows, such as a loop in a container going round. They always share a step.
pub(crate) const BACKGROUND_RANK: i64 = -1;

/// Which of the keys in a queue may share a step with the first.
#[derive(Clone)]
pub struct Crowd {
    rank: i64,
    now: Time,
    /// So many are due that it does not matter whose they are.
    is_mixed: bool,
}

impl Crowd {
    pub const LARGEST: usize = 500;

    /// `None` if the first key goes alone.
    pub fn at_head_of(queue: &WorkQueue, store: &Store, now: Time) -> Option<Crowd> {
        let first = queue.first().filter(|_| queue.len() > 1)?;
        let mut crowd = Crowd { rank: first.turn.0, now, is_mixed: false };
        crowd.is_mixed = crowd.rank == BACKGROUND_RANK
            || queue.len() > MOST_SINGLES && queue.iter().take(MOST_SINGLES + 1).all(|it| crowd.is_due(it));
        crowd.admits(first, store).then_some(crowd)
    }

    pub fn admits(&self, item: &Item, store: &Store) -> bool {
        self.is_due(item) && (self.is_mixed || is_of_large_workload(&item.key, store))
    }

    fn is_due(&self, item: &Item) -> bool {
        item.turn.0 == self.rank && item.due <= self.now
    }
}

/// Looks at the pod's controller and at that one's, since a rollout divides a Deployment's pods among ReplicaSets.
fn is_of_large_workload(pod: &Key, store: &Store) -> bool {
    let lineage = std::iter::successors(store.get(pod), |child| store.get(child.built_in_controller()?));
    lineage.skip(1).take(2).any(|owner| owner.replicas() > MOST_SINGLES as i64)
}
