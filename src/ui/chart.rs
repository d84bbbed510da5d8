//! Pods by revision over time, between the surge ceiling and the availability floor.

use super::widgets::{Element, tag};
use crate::sim::{Band, Sample};
use crate::workspace::Playground;
use crate::workspace::chart::{Chart, Column, chart};
use std::fmt::Write;

/// The drawing is stretched to its box. A column is this wide, and the plot this high.
const COLUMN: usize = 10;
const HEIGHT: i64 = 1000;
const FEWEST_COLUMNS: usize = 24;

/// A style, and how many of a revision's pods are drawn in it.
type Layer = (&'static str, fn(&Band) -> i64);

pub fn view(playground: &Playground) -> Option<Element> {
    let chart = chart(&playground.session.sim, playground.selected.as_ref())?;
    let now = chart.columns[chart.reached - 1].sample;
    let slots = chart.columns.len().max(FEWEST_COLUMNS);
    let frame = |class| {
        tag(class)
            .attribute("viewBox", &format!("0 0 {} {HEIGHT}", slots * COLUMN))
            .attribute("preserveAspectRatio", "none")
    };
    let future = || {
        let start = chart.reached * COLUMN;
        tag("path.future").attribute("d", &format!("M{start} -9H{}V{}H{start}z", slots * COLUMN, HEIGHT + 9))
    };
    let target = |(index, column): (usize, &Column)| {
        let title = tag("title").text(&format!("Step {} at {}", column.position, column.time.stopwatch()));
        tag("path.target")
            .attribute("d", &format!("M{} 0h{COLUMN}V{HEIGHT}h-{COLUMN}z", index * COLUMN))
            .child(title)
            .seeks(column.position)
    };
    let layers: [Layer; 3] =
        [("available", |it| it.available), ("unavailable", |it| it.unavailable), ("terminating", |it| it.terminating)];
    let plot = frame("svg.plot")
        .attribute("role", "img")
        .attribute(
            "aria-label",
            &format!("Pods of {} by revision: {} available now", now.workload.name, now.total(|band| band.available)),
        )
        .children(stack(&chart, &layers, |_| chart.top))
        .child(future())
        .child(line(&chart, slots, "path.ceiling", |sample| sample.ceiling))
        .child(line(&chart, slots, "path.floor", |sample| sample.floor))
        .children(chart.columns.iter().enumerate().map(target));
    let traffic = chart.columns.iter().any(|column| column.sample.is_exposed).then(|| {
        let served = stack(&chart, &[("available", |band| band.ready)], |sample| {
            if sample.is_exposed { sample.total(|band| band.ready) } else { 0 }
        });
        let is_out =
            |(_, column): &(usize, &Column)| column.sample.is_exposed && column.sample.total(|band| band.ready) == 0;
        let outage: String = chart
            .columns
            .iter()
            .enumerate()
            .skip_while(|(_, column)| column.sample.total(|band| band.ready) == 0)
            .filter(is_out)
            .map(|(index, _)| format!("M{} 0h{COLUMN}V{HEIGHT}h-{COLUMN}z", index * COLUMN))
            .collect();
        let strip = frame("svg")
            .attribute("aria-hidden", "true")
            .children(served)
            .child(tag("path.outage").attribute("d", &outage))
            .child(future());
        tag("div.traffic").child(tag("span").text("traffic")).child(strip)
    });
    let time_at = |quarter: usize| {
        chart.columns.get(quarter * (slots - 1) / 4).map(|column| column.time.stopwatch()).unwrap_or_default()
    };
    let scale = tag("div.scale").child(tag("span").text(&chart.top.to_string())).child(tag("span").text("0"));
    let times = tag("div.times").children((0..5).map(|quarter| tag("span").text(&time_at(quarter))));
    Some(tag("figure.chart").child(legend(now, traffic.is_some())).child(scale).child(plot).maybe(traffic).child(times))
}

/// A path for each layer and colour. `full` is the count that reaches the top of a column.
fn stack(chart: &Chart, layers: &[Layer], full: impl Fn(&Sample) -> i64) -> Vec<Element> {
    let mut paths: Vec<(&str, i64, String)> = Vec::new();
    for (index, Column { sample, .. }) in chart.columns.iter().enumerate().filter(|(_, column)| full(column.sample) > 0)
    {
        let (mut below, y) = (0, |count: i64| HEIGHT - count * HEIGHT / full(sample));
        for (layer, band, count) in
            layers.iter().flat_map(|(layer, of)| sample.bands.iter().map(move |band| (*layer, band, of(band))))
        {
            let at = paths.iter().position(|path| (path.0, path.1) == (layer, band.colour)).unwrap_or_else(|| {
                paths.push((layer, band.colour, String::new()));
                paths.len() - 1
            });
            if count > 0 {
                _ = write!(paths[at].2, "M{}.6 {}h8.8V{}h-8.8z", index * COLUMN, y(below), y(below + count));
            }
            below += count;
        }
    }
    paths
        .iter()
        .map(|(layer, colour, outline)| tag("path").attribute("class", layer).colour(*colour).attribute("d", outline))
        .collect()
}

fn line(chart: &Chart, slots: usize, selector: &'static str, level: fn(&Sample) -> Option<i64>) -> Element {
    let (mut outline, mut is_drawing) = (String::new(), false);
    for index in 0..slots {
        let level = chart.columns.get(index).or(chart.columns.last()).and_then(|column| level(column.sample));
        if let Some(level) = level {
            _ = write!(
                outline,
                "{}{} {}h{COLUMN}",
                if is_drawing { 'L' } else { 'M' },
                index * COLUMN,
                HEIGHT - level * HEIGHT / chart.top
            );
        }
        is_drawing = level.is_some();
    }
    tag(selector).attribute("d", &outline)
}

fn legend(now: &Sample, has_traffic: bool) -> Element {
    let key = |swatch: &str, text: &str| tag("span").child(tag("i").attribute("class", swatch)).text(text);
    let bounds = [("ceiling", "surge ceiling", now.ceiling), ("floor", "availability floor", now.floor)];
    tag("figcaption")
        .child(tag("strong").text(&format!("Pods of {} over time", now.workload.name)))
        .children(
            [("available", "available"), ("unavailable", "not available"), ("terminating", "terminating")]
                .map(|(swatch, text)| key(swatch, text)),
        )
        .children(
            bounds.into_iter().filter_map(|(swatch, text, level)| Some(key(swatch, &format!("{text} {}", level?)))),
        )
        .maybe(has_traffic.then(|| key("outage", "no one answers")))
}
