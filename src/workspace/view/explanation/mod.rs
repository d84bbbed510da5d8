//! The last step, explained, with what comes next and what led up to it.

mod coach;
mod step;

pub use coach::Coach;
pub use step::{FieldView, Headline, ReasoningView, StepView, WriteView};

use super::and_more;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::WaitMode;
use crate::sim::{RunLimit, StepSummary, World};
use crate::value::Text;
use crate::workspace::Playground;
use crate::workspace::page::{OpenSections, Speed, State};
use std::rc::Rc;

const MOST_QUEUED: usize = 3;
/// The story looks this many steps back, and has at most this many lines.
const MOST_EARLIER_STEPS: usize = 120;
const MOST_STORY_LINES: usize = 14;

#[derive(PartialEq)]
pub struct ExplanationView {
    pub coach: Option<Coach>,
    pub step: Option<Rc<StepView>>,
    pub open_sections: OpenSections,
    pub queued: Vec<Queued>,
    /// What ends the list of queued keys.
    pub queue_rest: Option<Phrase>,
    /// The steps before this one, latest first.
    pub story: Vec<StoryLine>,
    /// The present step, and the last one.
    pub place: (usize, usize),
}

#[derive(PartialEq)]
pub struct Queued {
    pub controller: Phrase,
    pub name: Text,
    pub is_paused: bool,
}

#[derive(PartialEq)]
pub enum StoryLine {
    Step(EarlierStep),
    /// A run of steps that were passed over, or those of the set-up. They are listed only once it is unfolded.
    Folded {
        is_set_up: bool,
        latest: usize,
        count: usize,
        steps: Vec<EarlierStep>,
    },
}

#[derive(PartialEq)]
pub struct EarlierStep {
    pub position: usize,
    pub actor: Phrase,
    pub headline: Phrase,
}

impl ExplanationView {
    pub fn of(state: &State) -> ExplanationView {
        let playground = &state.playground;
        let sim = &playground.session.sim;
        let queued = sim.world().queued(MOST_QUEUED).into_iter().map(|(worker, item)| Queued {
            controller: worker.controller.title(),
            name: item.key.name.clone(),
            is_paused: worker.is_stopped(),
        });
        let queued: Vec<Queued> = queued.collect();
        ExplanationView {
            coach: Coach::of(playground),
            step: sim.trace().map(|trace| Rc::new(StepView::of(state, trace))),
            open_sections: state.layout.open_sections,
            queue_rest: queue_rest(sim.world(), queued.len()),
            queued,
            story: story(playground, state.layout.unfolded),
            place: (sim.position(), sim.end()),
        }
    }
}

/// What screen readers are told of the present step. They cannot keep up with more than one a second.
pub fn announcement(state: &State) -> Option<Phrase> {
    let playground = &state.playground;
    let is_fast = state.transport.speed.pause() < Speed::Normal.pause();
    let is_too_fast = playground.is_playing && is_fast || playground.wait_mode() == Some(WaitMode::Hurried);
    let sim = &playground.session.sim;
    let trace = sim.trace().filter(|_| !is_too_fast)?;
    let (position, actor, headline) = (sim.position(), trace.actor(), trace.headline());
    Some(say!("Step {position}. {actor}: {headline}", position, actor, headline))
}

fn queue_rest(world: &World, listed: usize) -> Option<Phrase> {
    let total: usize = world.workers().iter().map(|worker| worker.queue.len()).sum();
    if total > 0 {
        return and_more(total.saturating_sub(listed));
    }
    Some(match world.next_time(RunLimit::ANY) {
        Some(time) => say!("Nobody. The clock will jump {wait} to the next timer.", wait = time - world.now()),
        None => say!("Nobody."),
    })
}

/// A run of folded steps is one line, unless it holds the step `unfolded`.
fn story(playground: &Playground, unfolded: Option<usize>) -> Vec<StoryLine> {
    type Step<'a> = (usize, &'a StepSummary);
    let sim = &playground.session.sim;
    let positions = (sim.start() + 1..sim.position()).rev().take(MOST_EARLIER_STEPS);
    let earlier: Vec<Step> = positions.filter_map(|position| Some((position, sim.summary(position)?))).collect();
    // For someone who has gone back into the set-up, its steps are the story.
    let is_set_up = |(position, _): &Step| *position <= playground.opening && playground.opening <= sim.position();
    let is_folded = |step: &Step| step.1.weight < playground.fold || is_set_up(step);
    let step = |&(position, summary): &Step| EarlierStep {
        position,
        actor: summary.actor(),
        headline: summary.headline.clone(),
    };
    let line = |run: &[Step]| match run {
        [one] if !is_folded(one) => StoryLine::Step(step(one)),
        _ => {
            let is_open = run.iter().any(|(position, _)| Some(*position) == unfolded);
            let steps = run.iter().filter(|_| is_open).map(step).collect();
            StoryLine::Folded { is_set_up: is_set_up(&run[0]), latest: run[0].0, count: run.len(), steps }
        }
    };
    let runs = earlier.chunk_by(|a, b| is_folded(a) && is_folded(b) && is_set_up(a) == is_set_up(b));
    runs.take(MOST_STORY_LINES).map(line).collect()
}
