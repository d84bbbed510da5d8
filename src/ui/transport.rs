//! Reset, Back, Step and Play, and the timeline.

use super::widgets::{Element, choice, icon, tag};
use super::{Page, driver};
use crate::phrase::tr;
use crate::runtime::Controller;
use crate::sim::{Sim, Weight};
use crate::workspace::Prompt;
use crate::workspace::panels::Panel;
use std::fmt::Write;

/// Each name, with its pause between steps in milliseconds.
const SPEEDS: [(&str, u32); 5] = [("0.5×", 2000), ("1×", 1000), ("2×", 500), ("5×", 200), ("", 0)];
const FOLDS: [Weight; 3] = [Weight::Quiet, Weight::Bookkeeping, Weight::Key];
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
    let (can_go_back, can_step) = match &page.comparison {
        Some(comparison) => (comparison.can_go_back(), comparison.can_step()),
        None => (sim.position() > sim.start(), playground.can_step()),
    };
    let control = |symbol: &str, name: &str, key: &str, action: fn(&mut Page)| {
        tag("button").attribute("title", key).child(icon(symbol)).child(tag("span").text(name)).on_click(action)
    };
    let (symbol, name) = if page.is_playing() { ("pause", tr("Pause")) } else { ("play", tr("Play")) };
    let play = control(symbol, &name, &tr("Space"), driver::toggle_play);
    let step = control("step", &tr("Step"), &tr("Right arrow or Page Down"), driver::step)
        .flag("data-primary", page.comparison.is_some() || playground.prompt() == Prompt::Step)
        .flag("data-inviting", sim.end() == playground.opening && playground.study.is_none());
    let buttons = tag("div.buttons")
        .child(control("reset", &tr("Reset"), &tr("Start again"), driver::reset))
        .child(control("back", &tr("Back"), &tr("Left arrow or Page Up"), driver::back).flag("disabled", !can_go_back))
        .child(step.flag("disabled", !can_step))
        .child(play.flag("disabled", !can_step && !page.is_playing()));
    let speed = choice(
        &tr("Speed"),
        SPEEDS.map(|(name, pause)| if pause == 0 { tr("Max").to_string() } else { name.into() }).into(),
        page.speed.0,
        |page, index| page.speed = Speed(index),
    );
    let folds = [tr("Every step"), tr("Every write"), tr("Key steps")].map(|name| name.to_string());
    let fold = choice(&tr("Which steps to stop at"), folds.into(), playground.fold as usize, |page, index| {
        page.playground.fold = FOLDS[index]
    });
    let clock = tag("div.clock")
        .child(tag("b").text(&sim.world().now().stopwatch()))
        .child(tag("span").text(&format!("{} / {}", sim.position(), sim.end())));
    let (has_controls, has_timeline) = (page.shows(Panel::Controls), page.shows(Panel::Timeline));
    let is_single = page.comparison.is_none();
    tag("section.transport")
        .region(&tr("Controls"))
        .flag("hidden", !has_controls && !has_timeline)
        .maybe(has_controls.then_some(buttons))
        .maybe(has_controls.then(|| tag("div.choices").child(speed).maybe(is_single.then_some(fold))))
        .maybe(has_timeline.then(|| timeline(sim)))
        .maybe(is_single.then_some(clock))
}

/// A lane for each controller that has run, with a mark for each of its steps.
fn timeline(sim: &Sim) -> Element {
    struct Lane {
        controller: Option<&'static Controller>,
        /// The outlines of its minor and its key steps, each with the place of its last mark.
        marks: [(String, usize); 2],
    }
    let (start, length) = (sim.start(), (sim.end() - sim.start()).max(1));
    let stride = (length / (WIDTH * 10)) | 1;
    let mut lanes: Vec<Lane> = Vec::new();
    for (position, summary) in sim.summaries() {
        // In a long history many steps share a mark, so a sample of them will do. Commands are rare, and all count.
        if position % stride != 0 && summary.controller.is_some() {
            continue;
        }
        let is_key = summary.weight == Weight::Key;
        let known = lanes.iter().position(|lane| lane.controller == summary.controller);
        if known.is_none() && (!is_key || lanes.len() == MOST_LANES) {
            continue;
        }
        lanes.extend(known.is_none().then(|| Lane { controller: summary.controller, marks: Default::default() }));
        let (index, x) = (known.unwrap_or(lanes.len() - 1), (position - start) * WIDTH / length);
        let (outline, last) = &mut lanes[index].marks[usize::from(is_key)];
        if std::mem::replace(last, x) != x {
            _ = write!(outline, "M{x} {}v6", index * 10 + 2);
        }
    }
    let name = |lane: &Lane| tag("span").text(&lane.controller.map_or(tr("you"), |controller| controller.name.into()));
    let paths = lanes.iter().flat_map(|lane| {
        [tag("path.minor").attribute("d", &lane.marks[0].0), tag("path").attribute("d", &lane.marks[1].0)]
    });
    let drawing = tag("svg")
        .attribute("viewBox", &format!("0 0 {WIDTH} {}", lanes.len().max(1) * 10))
        .attribute("preserveAspectRatio", "none");
    let slider = tag("input")
        .attribute("type", "range")
        .attribute("aria-label", &tr("Timeline"))
        .attribute("min", &start.to_string())
        .attribute("max", &sim.end().to_string())
        .attribute("data-value", &sim.position().to_string())
        .on_input(|page, position| page.playground.seek(position.parse().unwrap_or(0)));
    let track = tag("div.track").child(drawing.attribute("aria-hidden", "true").children(paths)).child(slider);
    tag("div.timeline")
        .child(tag("div.lanes").attribute("aria-hidden", "true").children(lanes.iter().map(name)))
        .child(track)
}
