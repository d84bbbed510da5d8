//! The chart as an SVG file.

use super::chart::Chart;
use super::drawing::{COLUMN, HEIGHT, LAYERS, Shape, escaped};
use crate::say;

/// The light theme's colours for revisions.
const COLOURS: [&str; 6] = ["#2f6bdb", "#0b7d6c", "#8a48d6", "#b3560a", "#c02f80", "#5d7410"];
const GREY: &str = "#5c667a";
const LEFT: usize = 56;
const WIDTH: usize = 720;
const PLOT_TOP: usize = 48;
const PLOT_HEIGHT: usize = 230;
const STRIP_HEIGHT: usize = 14;
/// From one line of the key, or one strip, to the next.
const LINE: usize = 20;
const KEY_COLUMNS: usize = 4;

fn colour(number: i64) -> &'static str {
    if number > 0 { COLOURS[(number - 1) as usize % COLOURS.len()] } else { GREY }
}

fn path(style: &str, colour: &str, outline: &str) -> String {
    let paint = match style {
        "available" => format!("fill='{colour}'"),
        "unavailable" => format!("fill='{colour}' opacity='.32'"),
        "terminating" => format!("fill='none' stroke='{colour}' stroke-dasharray='2 2'"),
        "outage" => "fill='#c02a2a'".into(),
        "ceiling" => "fill='none' stroke='#1a2030' stroke-width='1.5' stroke-dasharray='5 4'".into(),
        _ => "fill='none' stroke='#8a5600' stroke-width='2'".into(),
    };
    format!("<path d='{outline}' {paint} vector-effect='non-scaling-stroke'/>\n")
}

fn label(x: usize, y: usize, anchor: &str, text: &str) -> String {
    format!("<text x='{x}' y='{y}' text-anchor='{anchor}'>{}</text>\n", escaped(text))
}

impl Chart<'_> {
    /// A file that needs no style sheet, of the columns up to the present one.
    pub fn into_svg(mut self) -> String {
        self.columns.truncate(self.reached);
        let (slots, title) = (self.slots(), escaped(&self.title().to_string()));
        let stretched = |top: usize, height: usize, shapes: Vec<Shape>| {
            let (across, down) = (WIDTH as f64 / (slots * COLUMN) as f64, height as f64 / HEIGHT as f64);
            let paths: String = shapes.iter().map(|it| path(it.layer, colour(it.colour), &it.outline)).collect();
            format!("<g transform='translate({LEFT} {top}) scale({across} {down})'>\n{paths}</g>\n")
        };
        let mut shapes = self.stack(&LAYERS, &|_| self.top);
        shapes.extend(self.bounds(slots).map(|(layer, outline)| Shape { layer, colour: 0, outline }));
        let mut y = PLOT_TOP + PLOT_HEIGHT;
        let mut body = stretched(PLOT_TOP, PLOT_HEIGHT, shapes);
        body.extend([label(LEFT - 8, PLOT_TOP + 4, "end", &self.top.to_string()), label(LEFT - 8, y + 2, "end", "0")]);
        for strip in self.strips() {
            y += LINE;
            body += &label(LEFT - 8, y - 3, "end", &strip.label.to_string());
            body += &stretched(y - STRIP_HEIGHT, STRIP_HEIGHT, strip.shapes);
        }
        y += LINE;
        for (index, time) in self.times(slots).iter().enumerate() {
            body +=
                &label(LEFT + index * WIDTH / 4, y - 3, ["start", "middle", "middle", "middle", "end"][index], time);
        }
        let styles = self.legend().into_iter().map(|(style, words)| (style, GREY, words)).collect();
        for entries in [self.revisions(), styles].iter().flat_map(|key: &Vec<_>| key.chunks(KEY_COLUMNS)) {
            y += LINE;
            for (index, (style, colour, words)) in entries.iter().enumerate() {
                let x = LEFT + index * WIDTH / KEY_COLUMNS;
                let is_a_line = matches!(*style, "ceiling" | "floor");
                let swatch =
                    if is_a_line { format!("M{x} {}h14", y - 4) } else { format!("M{x} {}h14v11h-14z", y - 10) };
                body.extend([path(style, colour, &swatch), label(x + 20, y, "start", words)]);
            }
        }
        let height = y + LINE;
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='{height}' viewBox='0 0 800 {height}' \
             font-family='sans-serif' font-size='12' fill='{GREY}'>\n<title>{title}</title>\n\
             <metadata>kubestep chart, format 1</metadata>\n<rect width='800' height='{height}' fill='#fff'/>\n\
             <text x='{LEFT}' y='28' font-size='15' font-weight='600' fill='#1a2030'>{title}</text>\n{body}</svg>\n"
        )
    }

    /// The key to the colours. A template that an undo has renumbered goes by its latest number.
    fn revisions(&self) -> Vec<(&'static str, &'static str, String)> {
        let mut known: Vec<(i64, i64)> = Vec::new();
        for band in self.columns.iter().flat_map(|column| &column.sample.bands).filter(|band| band.revision > 0) {
            match known.iter_mut().find(|(colour, _)| *colour == band.colour) {
                Some((_, revision)) => *revision = band.revision,
                None => known.push((band.colour, band.revision)),
            }
        }
        let entry =
            |(shade, number): (i64, i64)| ("available", colour(shade), say!("revision {number}", number).to_string());
        known.into_iter().map(entry).collect()
    }
}
