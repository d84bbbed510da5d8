//! The controls and the timeline.

use crate::runtime::Controller;
use crate::sim::{Sim, Weight};
use crate::value::Text;
use crate::workspace::page::{Speed, State};
use crate::workspace::panels::Panel;
use crate::workspace::{Playground, Prompt};
use std::fmt::Write;
use std::rc::Rc;

/// The width of the timeline's drawing, which is also the most marks that a lane can have.
pub const WIDTH: usize = 1000;
pub const LANE_HEIGHT: usize = 10;
const MOST_LANES: usize = 6;

#[derive(PartialEq)]
pub struct TransportView {
    pub controls: Option<Rc<ControlsView>>,
    pub timeline: Option<Rc<TimelineView>>,
    pub clock: Option<ClockView>,
}

#[derive(PartialEq)]
pub struct ControlsView {
    pub can_go_back: bool,
    pub can_step: bool,
    pub is_playing: bool,
    /// Step is what the user most likely wants next.
    pub is_step_next: bool,
    /// Nothing has been stepped yet.
    pub is_inviting: bool,
    pub speed: Speed,
    /// A comparison has no choice of steps.
    pub fold: Option<Weight>,
}

#[derive(PartialEq)]
pub struct ClockView {
    pub time: String,
    /// Nothing has happened since the set-up, whose count of steps would mean nothing to a newcomer.
    pub is_at_opening: bool,
    pub position: usize,
    pub end: usize,
}

#[derive(PartialEq)]
pub struct TimelineView {
    pub start: usize,
    pub position: usize,
    pub end: usize,
    /// How much of the width the set-up takes. It has no marks, unless the user has gone back into it.
    pub set_up_width: usize,
    pub lanes: Vec<Lane>,
}

/// A controller that has run, with a mark for each of its steps.
#[derive(PartialEq)]
pub struct Lane {
    /// The user's own commands have none.
    pub controller: Option<&'static str>,
    pub minor_outline: Text,
    pub key_outline: Text,
}

impl TransportView {
    pub fn of(state: &State) -> TransportView {
        let sim = &state.playground.session.sim;
        let clock = || ClockView {
            time: sim.world().now().stopwatch(),
            is_at_opening: sim.position() == state.playground.opening && sim.position() == sim.end(),
            position: sim.position(),
            end: sim.end(),
        };
        TransportView {
            controls: state.shows(Panel::Controls).then(|| Rc::new(ControlsView::of(state))),
            timeline: state.shows(Panel::Timeline).then(|| Rc::new(TimelineView::of(&state.playground))),
            clock: state.comparison.is_none().then(clock),
        }
    }
}

impl TimelineView {
    fn of(playground: &Playground) -> TimelineView {
        let sim = &playground.session.sim;
        let (start, position, end) = (sim.start(), sim.position(), sim.end());
        let opening = Some(playground.opening).filter(|opening| (start..=position).contains(opening)).unwrap_or(start);
        let set_up_width = (opening - start) * WIDTH / (end - start).max(1);
        TimelineView { start, position, end, set_up_width, lanes: lanes(sim, opening) }
    }
}

impl ControlsView {
    fn of(state: &State) -> ControlsView {
        let (playground, comparison) = (&state.playground, state.comparison.as_ref());
        let sim = &playground.session.sim;
        ControlsView {
            can_go_back: comparison.map_or(sim.position() > sim.start(), |comparison| comparison.can_go_back()),
            can_step: comparison.map_or_else(|| playground.can_step(), |comparison| comparison.can_step()),
            is_playing: state.is_playing(),
            is_step_next: comparison.is_some() || playground.prompt() == Prompt::Step,
            is_inviting: sim.end() == playground.opening && playground.study.is_none(),
            speed: state.transport.speed,
            fold: comparison.is_none().then_some(playground.fold),
        }
    }
}

#[derive(Default)]
struct Marks {
    outline: String,
    last_x: usize,
}

impl Marks {
    fn add(&mut self, x: usize, lane: usize) {
        if std::mem::replace(&mut self.last_x, x) != x {
            _ = write!(self.outline, "M{x} {}v6", lane * LANE_HEIGHT + 2);
        }
    }
}

fn lanes(sim: &Sim, opening: usize) -> Vec<Lane> {
    let (start, length) = (sim.start(), (sim.end() - sim.start()).max(1));
    let stride = (length / (WIDTH * 10)) | 1;
    let mut lanes: Vec<(Option<&'static Controller>, Marks, Marks)> = Vec::new();
    for (position, summary) in sim.summaries().filter(|(position, _)| *position > opening) {
        // In a long history many steps share a mark, so a sample of them will do. Commands are rare, and all count.
        if position % stride != 0 && summary.controller.is_some() {
            continue;
        }
        let is_key = summary.weight == Weight::Key;
        let index = match lanes.iter().position(|(controller, ..)| *controller == summary.controller) {
            Some(index) => index,
            None if is_key && lanes.len() < MOST_LANES => {
                lanes.push((summary.controller, Marks::default(), Marks::default()));
                lanes.len() - 1
            }
            None => continue,
        };
        let (_, minor, key) = &mut lanes[index];
        let marks = if is_key { key } else { minor };
        marks.add((position - start) * WIDTH / length, index);
    }
    let finished = lanes.into_iter().map(|(controller, minor, key)| Lane {
        controller: controller.map(|controller| controller.name),
        minor_outline: minor.outline.into(),
        key_outline: key.outline.into(),
    });
    finished.collect()
}
