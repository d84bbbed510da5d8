//! The outlines of the chart, which the page stretches to its box.

use super::chart::{Chart, Column};
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::sim::{Band, Sample};
use std::fmt::Write;

/// A column is this wide, and the plot this high.
pub const COLUMN: usize = 10;
pub const HEIGHT: i64 = 1000;
const FEWEST_COLUMNS: usize = 24;
/// A column in which any request failed reaches at least this high.
const LOWEST_BAR: i64 = 150;

/// A style, and how many of a revision's pods are drawn in it.
pub type Layer = (&'static str, fn(&Band) -> i64);

pub const LAYERS: [Layer; 3] =
    [("available", |it| it.available), ("unavailable", |it| it.unavailable), ("terminating", |it| it.terminating)];

/// The pods of one colour in one layer.
pub struct Shape {
    pub layer: &'static str,
    pub colour: i64,
    pub outline: String,
}

/// A narrow chart under the plot, with the same columns.
pub(crate) struct Strip {
    pub label: Phrase,
    pub shapes: Vec<Shape>,
}

impl Chart<'_> {
    pub fn now(&self) -> &Sample {
        self.columns[self.reached - 1].sample
    }

    /// How many columns there should be room for.
    pub fn slots(&self) -> usize {
        self.columns.len().max(FEWEST_COLUMNS)
    }

    pub fn title(&self) -> Phrase {
        say!("Pods of {name} over time", name = self.now().workload.name)
    }

    /// The clock at the left edge, the right edge, and each quarter between.
    pub fn times(&self, slots: usize) -> [String; 5] {
        let column = |quarter: usize| self.columns.get(quarter * (slots - 1) / 4);
        [0, 1, 2, 3, 4].map(|quarter| column(quarter).map(|column| column.time.stopwatch()).unwrap_or_default())
    }

    /// Each style of the chart, and what it means.
    pub fn legend(&self) -> Vec<(&'static str, String)> {
        let layers =
            [("available", tr("available")), ("unavailable", tr("not available")), ("terminating", tr("terminating"))];
        let ceiling = self.now().ceiling.map(|count| ("ceiling", say!("surge ceiling {count}", count).to_string()));
        let floor = self.now().floor.map(|count| ("floor", say!("availability floor {count}", count).to_string()));
        let past = || self.columns.iter().take(self.reached);
        let (sent, failed): (i64, i64) = (past().map(|it| it.sent).sum(), past().map(|it| it.failed).sum());
        let outage = match sent {
            0 => self.is_exposed().then(|| ("outage", tr("no one answers").to_string())),
            _ => Some(("outage", say!("{failed} of {sent:request} failed in all", failed, sent).to_string())),
        };
        let layers = layers.map(|(style, words)| (style, words.to_string()));
        layers.into_iter().chain(ceiling).chain(floor).chain(outage).collect()
    }

    fn is_exposed(&self) -> bool {
        self.columns.iter().any(|column| column.sample.is_exposed)
    }

    /// If a Service selects the pods, each revision's share of the ready ones. If requests were sent, the share that failed.
    pub(crate) fn strips(&self) -> Vec<Strip> {
        let ready = |sample: &Sample| sample.total(|band| band.ready);
        let red = |height: &dyn Fn(usize, &Column) -> i64| {
            let bars = self.columns.iter().enumerate().map(|(index, column)| (index * COLUMN, height(index, column)));
            let bar = |(x, height)| format!("M{x} {HEIGHT}h{COLUMN}v-{height}h-{COLUMN}z");
            let outline = bars.filter(|(_, height)| *height > 0).map(bar).collect();
            Shape { layer: "outage", colour: 0, outline }
        };
        let mut strips = Vec::new();
        if self.is_exposed() {
            let first_served = self.columns.iter().position(|it| ready(it.sample) > 0).unwrap_or(usize::MAX);
            let mut shapes =
                self.stack(&[("available", |it| it.ready)], &|it| if it.is_exposed { ready(it) } else { 0 });
            shapes.push(red(&|index, it| {
                HEIGHT * i64::from(index > first_served && it.sample.is_exposed && ready(it.sample) == 0)
            }));
            strips.push(Strip { label: say!("traffic"), shapes });
        }
        if self.columns.iter().any(|column| column.sent > 0) {
            let share = |it: &Column| (it.failed as f64 / it.sent as f64 * HEIGHT as f64) as i64;
            let shapes = vec![red(&|_, it| if it.failed > 0 { share(it).max(LOWEST_BAR) } else { 0 })];
            strips.push(Strip { label: say!("failed"), shapes });
        }
        strips
    }

    /// `full` is the count that reaches the top of a column.
    pub fn stack(&self, layers: &[Layer], full: &dyn Fn(&Sample) -> i64) -> Vec<Shape> {
        let mut shapes: Vec<Shape> = Vec::new();
        for (index, Column { sample, .. }) in self.columns.iter().enumerate().filter(|(_, it)| full(it.sample) > 0) {
            let (mut below, y) = (0, |count: i64| HEIGHT - count * HEIGHT / full(sample));
            let parts =
                layers.iter().flat_map(|(layer, of)| sample.bands.iter().map(move |it| (*layer, it.colour, of(it))));
            for (layer, colour, count) in parts.filter(|(.., count)| *count > 0) {
                let at = shapes.iter().position(|it| (it.layer, it.colour) == (layer, colour)).unwrap_or_else(|| {
                    shapes.push(Shape { layer, colour, outline: String::new() });
                    shapes.len() - 1
                });
                _ = write!(shapes[at].outline, "M{}.6 {}h8.8V{}h-8.8z", index * COLUMN, y(below), y(below + count));
                below += count;
            }
        }
        shapes
    }

    /// The surge ceiling and the availability floor, each with its style.
    pub fn bounds(&self, slots: usize) -> [(&'static str, String); 2] {
        [("ceiling", self.line(slots, |it| it.ceiling)), ("floor", self.line(slots, |it| it.floor))]
    }

    fn line(&self, slots: usize, level: fn(&Sample) -> Option<i64>) -> String {
        let (mut outline, mut is_drawing) = (String::new(), false);
        for index in 0..slots {
            let level = self.columns.get(index).or(self.columns.last()).and_then(|column| level(column.sample));
            if let Some(level) = level {
                let pen = if is_drawing { 'L' } else { 'M' };
                _ = write!(outline, "{pen}{} {}h{COLUMN}", index * COLUMN, HEIGHT - level * HEIGHT / self.top);
            }
            is_drawing = level.is_some();
        }
        outline
    }
}

/// Text that is safe in XML and HTML, also between an attribute's double quotes.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
