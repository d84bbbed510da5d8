//! Why a node cannot take a pod.

use crate::phrase::Phrase;

pub struct Refusal {
    /// What the scheduler's event says.
    pub message: String,
    pub explanation: Phrase,
}

impl Refusal {
    pub(super) fn new(message: &str, explanation: Phrase) -> Refusal {
        Refusal { message: message.into(), explanation }
    }
}
