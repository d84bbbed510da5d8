//! A controller's own account of one reconcile.

use crate::phrase::Phrase;

/// The lines of the control loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum LoopLine {
    #[default]
    ReadActual,
    ReadDesired,
    Compare,
    Act,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    pub actual: Vec<Phrase>,
    pub desired: Vec<Phrase>,
    pub reasoning: Vec<Phrase>,
    /// What it did that matters to a learner.
    pub deeds: Vec<Phrase>,
    /// Why it did nothing, or nothing but keep its books.
    pub remark: Option<Phrase>,
    /// Why an operator's script failed.
    pub(crate) script_fault: Option<Phrase>,
    pub ended_on: LoopLine,
}

impl Story {
    pub fn headline(&self) -> Option<&Phrase> {
        self.deeds.first().or(self.remark.as_ref())
    }
}
