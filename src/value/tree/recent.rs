//! Sharing memory between equal values that were made apart, such as the statuses of pods that start together.

use super::Value;
use std::cell::RefCell;

thread_local! {
    static RECENT: RefCell<[Value; 8]> = RefCell::default();
}

impl Value {
    /// Trades the value for an equal one that came here recently, if there was one.
    pub fn share(&mut self) {
        RECENT.with_borrow_mut(|recent| match recent.iter().find(|each| *each == self) {
            Some(known) => *self = known.clone(),
            None => _ = recent.iter_mut().fold(self.clone(), |newer, each| std::mem::replace(each, newer)),
        });
    }
}
