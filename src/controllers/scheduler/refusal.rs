//! Why a node cannot take a pod.

use crate::phrase::Phrase;

pub struct Refusal {
    /// What the scheduler's event says.
    pub message: String,
    pub explanation: Phrase,
    /// Whether it would go if other pods did.
    pub(crate) is_about_others: bool,
}

impl Refusal {
    pub(super) fn new(message: &str, explanation: Phrase) -> Refusal {
        Refusal { message: message.into(), explanation, is_about_others: false }
    }

    /// One that preemption might cure.
    pub(super) fn by_others(message: &str, explanation: Phrase) -> Refusal {
        Refusal { is_about_others: true, ..Refusal::new(message, explanation) }
    }
}
