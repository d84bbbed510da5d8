//! The outlines of the chart, which the page stretches to its box, and the chart as an SVG file.

use super::chart::{Chart, Column};
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::sim::{Band, Sample};
use std::fmt::Write;

/// A column is this wide, and the plot this high.
pub const COLUMN: usize = 10;
pub const HEIGHT: i64 = 1000;
const FEWEST_COLUMNS: usize = 24;
/// The light theme's colours for revisions.
const COLOURS: [&str; 6] = ["#2f6bdb", "#0b7d6c", "#8a48d6", "#b3560a", "#c02f80", "#5d7410"];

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
        layers.map(|(style, words)| (style, words.to_string())).into_iter().chain(ceiling).chain(floor).collect()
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

    /// A file that needs no style sheet, of the columns up to the present one.
    pub fn into_svg(mut self) -> String {
        self.columns.truncate(self.reached);
        let (slots, title) = (self.slots(), escaped(&self.title().to_string()));
        let path = |style: &str, colour: &str, outline: &str| {
            let paint = match style {
                "available" => format!("fill='{colour}'"),
                "unavailable" => format!("fill='{colour}' opacity='.32'"),
                "terminating" => format!("fill='none' stroke='{colour}' stroke-dasharray='2 2'"),
                "ceiling" => "fill='none' stroke='#1a2030' stroke-width='1.5' stroke-dasharray='5 4'".into(),
                _ => "fill='none' stroke='#8a5600' stroke-width='2'".into(),
            };
            format!("<path d='{outline}' {paint} vector-effect='non-scaling-stroke'/>\n")
        };
        let label = |x: usize, y: usize, anchor: &str, text: &str| {
            format!("<text x='{x}' y='{y}' text-anchor='{anchor}'>{}</text>\n", escaped(text))
        };
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='340' viewBox='0 0 800 340' font-family='sans-serif' \
             font-size='12' fill='#5c667a'>\n<title>{title}</title>\n<metadata>kubestep chart, format 1</metadata>\n\
             <rect width='800' height='340' fill='#fff'/>\n\
             <text x='56' y='28' font-size='15' font-weight='600' fill='#1a2030'>{title}</text>\n\
             <g transform='translate(56 48) scale({} .23)'>\n",
            720.0 / (slots * COLUMN) as f64
        );
        for Shape { layer, colour, outline } in self.stack(&LAYERS, &|_| self.top) {
            svg += &path(layer, COLOURS[(colour.max(1) - 1) as usize % COLOURS.len()], &outline);
        }
        svg.extend(self.bounds(slots).map(|(style, outline)| path(style, "", &outline)));
        svg.extend(["</g>\n".into(), label(48, 52, "end", &self.top.to_string()), label(48, 282, "end", "0")]);
        for (index, time) in self.times(slots).iter().enumerate() {
            svg += &label(56 + index * 180, 295, ["start", "middle", "middle", "middle", "end"][index], time);
        }
        for (index, (style, words)) in self.legend().iter().enumerate() {
            let x = 56 + index * 135;
            let swatch = if index < LAYERS.len() { format!("M{x} 313h14v11h-14z") } else { format!("M{x} 319h14") };
            svg.extend([path(style, "#5c667a", &swatch), label(x + 20, 323, "start", words)]);
        }
        svg + "</svg>\n"
    }
}

/// Text that is safe in XML and HTML, also between an attribute's double quotes.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
