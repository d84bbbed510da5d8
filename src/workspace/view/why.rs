//! The answer to "Why?": the steps that made an object what it is, and what holds it up now.

use crate::api::Key;
use crate::diagnosis::{all_clear, diagnose};
use crate::phrase::Phrase;
use crate::shell::Session;
use crate::value::Text;

#[derive(PartialEq)]
pub struct WhyView {
    pub links: Vec<LinkView>,
    /// Unless something holds it up, or it does not exist.
    pub all_clear: Option<Phrase>,
}

#[derive(PartialEq)]
pub struct LinkView {
    pub position: usize,
    pub actor: Phrase,
    pub headline: Phrase,
    pub is_present: bool,
}

/// What holds an object up.
#[derive(PartialEq)]
pub struct TroubleView {
    pub cause: Phrase,
    pub cure: Phrase,
    pub command: Option<Text>,
}

impl WhyView {
    /// The chain reaches to where the question was `asked`, so that it stays whole while its links are followed.
    pub(super) fn of(Session { sim, .. }: &Session, key: &Key, asked: usize) -> WhyView {
        let link = |position| {
            let (step, is_present) = (sim.summary(position)?, position == sim.position());
            Some(LinkView { position, actor: step.actor(), headline: step.headline.clone(), is_present })
        };
        let links = sim.causes(key, asked.clamp(sim.position(), sim.end())).into_iter().filter_map(link).collect();
        let sound = sim.world().store().get(key).filter(|object| diagnose(sim.world(), object).is_none());
        WhyView { links, all_clear: sound.map(|object| all_clear(sim.world(), object)) }
    }
}

impl TroubleView {
    pub(super) fn of(Session { sim, desk }: &Session, key: &Key) -> Option<TroubleView> {
        let found = diagnose(sim.world(), sim.world().store().get(key)?)?;
        Some(TroubleView {
            command: found.command(&desk.namespace).map(Text::from),
            cause: found.cause,
            cure: found.cure,
        })
    }
}
