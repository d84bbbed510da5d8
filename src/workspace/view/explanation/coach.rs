//! What to do next, when that is not just to step on.

use crate::diagnosis::{self, Diagnosis};
use crate::phrase::Phrase;
use crate::say;
use crate::sim::RunLimit;
use crate::value::Text;
use crate::workspace::{Playground, Prompt};

#[derive(PartialEq)]
pub struct Coach {
    pub context: Option<Phrase>,
    pub advice: Phrase,
    /// One that follows the advice.
    pub command: Option<Text>,
}

impl Coach {
    fn new(context: Option<Phrase>, advice: Phrase) -> Coach {
        Coach { context, advice, command: None }
    }

    pub(super) fn of(playground: &Playground) -> Option<Coach> {
        if playground.study.is_some() {
            return None;
        }
        if let Some(advice) = playground.stale_script_advice() {
            return Some(Coach::new(None, advice));
        }
        match playground.prompt() {
            Prompt::Lesson => None,
            Prompt::Step if playground.session.sim.position() == playground.opening => {
                let blurb = playground.example.map(|example| (example.blurb)());
                Some(Coach::new(blurb, say!("Press Step to let one controller run.")))
            }
            Prompt::Step => Coach::in_trouble(playground),
            Prompt::Apply if playground.is_editing() => {
                Some(Coach::new(None, say!("Change the object, and press Save.")))
            }
            Prompt::Apply => Some(Coach::new(None, say!("The file differs from the cluster. Press Apply to send it."))),
            Prompt::Edit => Coach::in_trouble(playground).or_else(|| Some(Coach::at_leisure(playground))),
        }
    }

    /// It holds its peace while the controllers are at work, or the recorded steps go on.
    fn in_trouble(playground: &Playground) -> Option<Coach> {
        let sim = &playground.session.sim;
        if sim.position() < sim.end() || sim.world().next_time(RunLimit::SETTLED).is_some() {
            return None;
        }
        let (subject, found): (_, Diagnosis) = diagnosis::survey(sim.world())?;
        let command = found.command(&playground.session.desk.namespace).map(Text::from);
        let context = match subject {
            Some(key) => say!("{kind} {name}: {cause}", kind = key.kind, name = key.name, cause = found.cause),
            None => found.cause,
        };
        Some(Coach { context: Some(context), advice: found.cure, command })
    }

    fn at_leisure(playground: &Playground) -> Coach {
        let sim = &playground.session.sim;
        let at_rest = say!("The cluster is at rest.");
        let context = if playground.can_step() { say!("Only timers that repeat are left.") } else { at_rest };
        match &playground.review().setback {
            Some(setback) => Coach::new(Some(context), setback.clone()),
            None if sim.end() == 0 => {
                Coach::new(None, say!("A new cluster. Put a manifest in the editor, and press Apply."))
            }
            None if sim.world().traffic().iter().any(|flow| flow.rate > 0) => {
                let advice = say!("Requests are counted as the clock moves. Start a rollout, or let some time pass.");
                Coach { command: Some("sim wait 10s".into()), ..Coach::new(Some(context), advice) }
            }
            None => Coach::new(
                Some(context),
                say!("Change the image or `replicas` and apply, or click a pod and delete it."),
            ),
        }
    }
}
