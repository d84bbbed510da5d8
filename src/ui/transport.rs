//! Reset, Back, Step and Play, and the timeline.

use super::widgets::{Element, choice, icon, tag};
use super::{Page, driver};
use crate::runtime::Controller;
use crate::sim::{Sim, Weight};
use crate::workspace::Prompt;
use std::fmt::Write;

/// Each name, with its pause between steps in milliseconds.
const SPEEDS: [(&str, u32); 5] = [("0.5×", 2000), ("1×", 1000), ("2×", 500), ("5×", 200), ("Max", 0)];
const FOLDS: [(&str, Weight); 3] =
    [("Every step", Weight::Quiet), ("Every write", Weight::Bookkeeping), ("Key steps", Weight::Key)];
/// The width of the timeline's drawing, which is also the most marks that a lane can have.
const WIDTH: usize = 1000;
const MOST_LANES: usize = 6;

pub struct Speed(usize);

impl Default for Speed {
    fn default() -> Speed {
        Speed(1)
    }
}

impl Speed {
    pub fn pause(&self) -> u32 {
        SPEEDS[self.0].1
    }
}

pub fn view(page: &Page) -> Element {
    let (playground, sim) = (&page.playground, &page.playground.session.sim);
    let control = |name: &str, key: &str| {
        tag("button").attribute("title", key).child(icon(&name.to_lowercase())).child(tag("span").text(name))
    };
    let play = control(if playground.is_playing { "Pause" } else { "Play" }, "Space")
        .flag("disabled", !playground.can_step() && !playground.is_playing);
    let step = control("Step", "Right arrow or Page Down")
        .flag("data-primary", playground.prompt() == Prompt::Step)
        .flag("disabled", !playground.can_step());
    let buttons = tag("div.buttons")
        .child(control("Reset", "Start this example again").on_click(|page| page.playground.reset()))
        .child(
            control("Back", "Left arrow or Page Up")
                .flag("disabled", sim.position() == sim.start())
                .on_click(|page| page.playground.back()),
        )
        .child(step.flag("data-inviting", sim.end() == playground.opening).on_click(driver::step))
        .child(play.on_click(driver::toggle_play));
    let speed = choice("Speed", SPEEDS.map(|(name, _)| name.into()).into(), page.speed.0, |page, index| {
        page.speed = Speed(index)
    });
    let fold = choice(
        "Which steps to stop at",
        FOLDS.map(|(name, _)| name.into()).into(),
        playground.fold as usize,
        |page, index| page.playground.fold = FOLDS[index].1,
    );
    let clock = tag("div.clock")
        .child(tag("b").text(&sim.world().now().stopwatch()))
        .child(tag("span").text(&format!("{} / {}", sim.position(), sim.end())));
    tag("section.transport")
        .attribute("aria-label", "Controls")
        .child(buttons)
        .child(tag("div.choices").child(speed).child(fold))
        .child(timeline(sim))
        .child(clock)
}

/// A lane for each controller that has run, with a mark for each of its steps.
fn timeline(sim: &Sim) -> Element {
    struct Lane {
        controller: Option<&'static Controller>,
        /// The outlines of its minor and its key steps, each with the place of its last mark.
        marks: [(String, usize); 2],
    }
    let (start, length) = (sim.start(), (sim.end() - sim.start()).max(1));
    let mut lanes: Vec<Lane> = Vec::new();
    for (position, beat) in sim.beats() {
        let is_key = beat.weight == Weight::Key;
        let known =
            lanes.iter().position(|lane| lane.controller.map(|it| it.name) == beat.controller.map(|it| it.name));
        if known.is_none() && (!is_key || lanes.len() == MOST_LANES) {
            continue;
        }
        lanes.extend(known.is_none().then(|| Lane { controller: beat.controller, marks: Default::default() }));
        let (index, x) = (known.unwrap_or(lanes.len() - 1), (position - start) * WIDTH / length);
        let (outline, last) = &mut lanes[index].marks[usize::from(is_key)];
        if std::mem::replace(last, x) != x {
            _ = write!(outline, "M{x} {}v6", index * 10 + 2);
        }
    }
    let name = |lane: &Lane| tag("span").text(lane.controller.map_or("you", |controller| controller.name));
    let paths = lanes.iter().flat_map(|lane| {
        [tag("path.minor").attribute("d", &lane.marks[0].0), tag("path").attribute("d", &lane.marks[1].0)]
    });
    let drawing = tag("svg")
        .attribute("viewBox", &format!("0 0 {WIDTH} {}", lanes.len().max(1) * 10))
        .attribute("preserveAspectRatio", "none");
    let slider = tag("input")
        .attribute("type", "range")
        .attribute("aria-label", "Timeline")
        .attribute("min", &start.to_string())
        .attribute("max", &sim.end().to_string())
        .attribute("data-value", &sim.position().to_string())
        .on_input(|page, position| page.playground.seek(position.parse().unwrap_or(0)));
    let track = tag("div.track").child(drawing.attribute("aria-hidden", "true").children(paths)).child(slider);
    tag("div.timeline")
        .child(tag("div.lanes").attribute("aria-hidden", "true").children(lanes.iter().map(name)))
        .child(track)
}
