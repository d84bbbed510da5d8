//! For each workload, the positions at which its census changed. A chart then need not go through all of history.

use crate::api::Key;
use crate::value::tree::Tree;
use std::ops::RangeInclusive;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Series(Tree<Key, Rc<Vec<usize>>>);

impl Series {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order.
    pub fn of(&self, workload: &Key) -> &[usize] {
        self.0.get(workload).map_or(&[], |positions| positions)
    }

    pub fn push(&mut self, workload: &Key, position: usize) {
        Rc::make_mut(self.0.slot(workload)).push(position);
    }

    pub fn keep_only(&mut self, kept: RangeInclusive<usize>) {
        for (workload, positions) in std::mem::take(&mut self.0).iter() {
            let inside: Vec<usize> = positions.iter().copied().filter(|position| kept.contains(position)).collect();
            if !inside.is_empty() {
                self.0.insert(workload.clone(), Rc::new(inside));
            }
        }
    }
}
