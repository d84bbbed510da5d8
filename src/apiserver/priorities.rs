//! The store's index for preemption: which priorities pods have, and which pods wait for a node to be cleared.

use super::Change;
use crate::api::{Kind, Pod};
use crate::value::tree::Tree;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Priorities {
    /// How many pods have the priority 0, as nearly all do.
    ordinary: i64,
    /// How many pods have each other priority. A pod's priority never changes.
    counts: Tree<i64, i64>,
    /// The births of the pods that have a nominated node and are not bound yet.
    nominees: Tree<u64, ()>,
}

impl Priorities {
    pub fn has_any_below(&self, priority: i64) -> bool {
        let lowest = self.counts.iter().next().map(|(lowest, _)| *lowest);
        lowest.is_some_and(|lowest| lowest < priority) || self.ordinary > 0 && priority > 0
    }

    pub fn nominees(&self) -> impl Iterator<Item = &u64> {
        self.nominees.iter().map(|(born, ())| born)
    }

    pub fn apply(&mut self, change: &Change) {
        let pod = Pod(change.object());
        if pod.kind() != Kind::Pod {
            return;
        }
        let arrivals = i64::from(change.after.is_some()) - i64::from(change.before.is_some());
        if arrivals != 0 && pod.priority() == 0 {
            self.ordinary += arrivals;
        } else if arrivals != 0 {
            let count = self.counts.slot(&pod.priority());
            *count += arrivals;
            if *count == 0 {
                self.counts.remove(&pod.priority());
            }
        }
        if change.after.is_some() && pod.node().is_empty() && pod.nominated_node().is_some() {
            self.nominees.insert(pod.born(), ());
        } else if !self.nominees.is_empty() {
            self.nominees.remove(&pod.born());
        }
    }
}
