//! Starting, changing and ending a comparison of two update strategies.

use super::State;
use crate::workspace::comparison::Comparison;

#[derive(Clone, Debug, PartialEq)]
pub enum CompareAction {
    Toggle,
    SetImage(String),
    /// Sets `type`, or a field of `rollingUpdate`.
    Set {
        side: usize,
        field: &'static str,
        text: String,
    },
    /// Carries this side over into the work.
    Keep(usize),
}

impl State {
    pub(super) fn apply_compare(&mut self, action: CompareAction) {
        match (action, &mut self.comparison) {
            (CompareAction::Toggle, None) => {
                self.playground.is_playing = false;
                self.comparison = Comparison::new(&self.playground);
            }
            (_, None) => {}
            (CompareAction::Toggle, Some(_)) => self.comparison = None,
            (CompareAction::SetImage(image), Some(comparison)) => {
                comparison.image = image;
                comparison.restart();
            }
            (CompareAction::Set { side, field, text }, Some(comparison)) => comparison.set(side, field, &text),
            (CompareAction::Keep(side), Some(comparison)) => {
                comparison.keep(side, &mut self.playground);
                self.comparison = None;
            }
        }
    }
}
