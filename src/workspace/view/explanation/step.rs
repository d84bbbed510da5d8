//! One step: who ran, why, and what it wrote.

use crate::api::Duration;
use crate::phrase::Phrase;
use crate::runtime::{LoopLine, Run};
use crate::sim::{self, Act, Trace, Write};
use crate::value::{Text, Value};
use crate::workspace::page::{OpenSections, State};
use crate::workspace::view::Link;

const MOST_WRITES: usize = 3;
const MOST_FIELDS: usize = 6;
/// In characters.
const LONGEST_VALUE: usize = 120;

#[derive(PartialEq)]
pub struct StepView {
    pub position: usize,
    /// It was taken before the example or the lesson was handed over.
    pub is_set_up: bool,
    pub open_sections: OpenSections,
    pub actor: Phrase,
    /// How far the clock jumped before it.
    pub jumped: Option<Duration>,
    /// What became of the requests in that time, and whether each line tells of a loss.
    pub requests: Vec<(Phrase, bool)>,
    pub headline: Headline,
    pub reasoning: Option<ReasoningView>,
    pub writes: Vec<WriteView>,
    pub more_writes: usize,
}

#[derive(PartialEq)]
pub enum Headline {
    Command(Text),
    Deed(Phrase),
}

#[derive(PartialEq)]
pub struct ReasoningView {
    pub ended_on: LoopLine,
    pub woken_by: Phrase,
    pub desired: Vec<Phrase>,
    pub actual: Vec<Phrase>,
    pub error: Option<Text>,
    pub thoughts: Vec<Phrase>,
}

#[derive(PartialEq)]
pub struct WriteView {
    pub object: Link,
    pub verb: Phrase,
    pub fields: Vec<FieldView>,
    pub more_fields: usize,
}

#[derive(PartialEq)]
pub struct FieldView {
    pub path: Text,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl StepView {
    pub(super) fn of(state: &State, trace: &Trace) -> StepView {
        let position = state.playground.session.sim.position();
        let (writes, count) = sim::writes(trace, MOST_WRITES);
        StepView {
            position,
            is_set_up: position <= state.playground.opening,
            open_sections: state.layout.open_sections,
            actor: trace.actor(),
            jumped: Some(trace.jumped).filter(|jumped| *jumped > Duration::ZERO),
            requests: trace.requests(state.playground.session.sim.world()),
            headline: match &trace.act {
                Act::Command(command) => Headline::Command(command.clone()),
                _ => Headline::Deed(trace.headline()),
            },
            reasoning: trace.run().map(|run| ReasoningView::of(trace, run)),
            more_writes: count - writes.len(),
            writes: writes.iter().map(WriteView::of).collect(),
        }
    }
}

impl ReasoningView {
    fn of(trace: &Trace, run: &Run) -> ReasoningView {
        let story = &run.story;
        // The headline tells up to two deeds, and otherwise only the first.
        let later_deeds = story.deeds.iter().skip(1).filter(|_| story.deeds.len() > 2);
        let follow_up = trace.follow_up().filter(|_| story.deeds.is_empty() || run.error.is_some());
        ReasoningView {
            ended_on: story.ended_on,
            woken_by: sim::describe_wake(&run.item),
            desired: story.desired.clone(),
            actual: story.actual.clone(),
            error: run.failure().map(|why| why.to_string().into()),
            thoughts: story.reasoning.iter().chain(later_deeds).cloned().chain(follow_up).collect(),
        }
    }
}

impl WriteView {
    fn of(write: &Write) -> WriteView {
        let shortened =
            |value: &Value| (!value.is_null()).then(|| value.to_string().chars().take(LONGEST_VALUE).collect());
        let fields = write.fields.iter().take(MOST_FIELDS).map(|field| FieldView {
            path: field.path.as_str().into(),
            before: shortened(&field.before),
            after: shortened(&field.after),
        });
        WriteView {
            object: Link::with_kind(&write.key),
            verb: write.verb.clone(),
            fields: fields.collect(),
            more_fields: write.fields.len().saturating_sub(MOST_FIELDS),
        }
    }
}
