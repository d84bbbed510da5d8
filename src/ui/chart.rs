//! Pods by revision over time, between the surge ceiling and the availability floor.

use super::widgets::{Element, tag};
use crate::phrase::tr;
use crate::say;
use crate::sim::Sample;
use crate::workspace::Playground;
use crate::workspace::chart::{Chart, chart};
use crate::workspace::drawing::{COLUMN, HEIGHT, LAYERS, Shape};

pub fn of_playground(playground: &Playground) -> Option<Element> {
    let chart = chart(&playground.session.sim, playground.selected.as_ref())?;
    Some(view(&chart, chart.slots(), true))
}

fn shape(Shape { layer, colour, outline }: Shape) -> Element {
    tag("path").attribute("class", layer).colour(colour).attribute("d", &outline)
}

fn column_outline(index: usize) -> String {
    format!("M{} 0h{COLUMN}V{HEIGHT}h-{COLUMN}z", index * COLUMN)
}

/// With `seeks`, a click on a column goes to its step.
pub fn view(chart: &Chart, slots: usize, seeks: bool) -> Element {
    let frame = |selector| {
        tag(selector)
            .attribute("viewBox", &format!("0 0 {} {HEIGHT}", slots * COLUMN))
            .attribute("preserveAspectRatio", "none")
    };
    let future = || {
        let start = chart.reached * COLUMN;
        tag("path.future").attribute("d", &format!("M{start} -9H{}V{}H{start}z", slots * COLUMN, HEIGHT + 9))
    };
    // One invisible slider takes the place of an element for each column.
    let positions: Vec<usize> = chart.columns.iter().map(|column| column.position).collect();
    let slider = seeks.then(|| {
        tag("input")
            .attribute("type", "range")
            .label(&tr("Go to a column of the chart"))
            .attribute("max", &(slots - 1).to_string())
            .attribute("data-value", &(chart.reached - 1).to_string())
            .on_input(move |page, column| {
                let column = column.parse().unwrap_or(0).min(positions.len() - 1);
                page.playground.seek(positions[column]);
            })
    });
    let (name, available) = (&chart.now().workload.name, chart.now().total(|band| band.available));
    let summary = say!("Pods of {name} by revision: {available} available now", name, available);
    let plot = frame("svg.plot")
        .attribute("role", "img")
        .attribute("aria-label", &summary.to_string())
        .children(chart.stack(&LAYERS, &|_| chart.top).into_iter().map(shape))
        .child(future())
        .children(
            chart.bounds(slots).map(|(style, outline)| tag("path").attribute("class", style).attribute("d", &outline)),
        );
    let traffic = chart.columns.iter().any(|column| column.sample.is_exposed).then(|| {
        let ready = |sample: &Sample| sample.total(|band| band.ready);
        let served = chart.stack(&[("available", |band| band.ready)], &|it| if it.is_exposed { ready(it) } else { 0 });
        let since_first_served = chart.columns.iter().enumerate().skip_while(|(_, column)| ready(column.sample) == 0);
        let outage: String = since_first_served
            .filter(|(_, column)| column.sample.is_exposed && ready(column.sample) == 0)
            .map(|(index, _)| column_outline(index))
            .collect();
        let strip = frame("svg")
            .attribute("aria-hidden", "true")
            .children(served.into_iter().map(shape))
            .child(tag("path.outage").attribute("d", &outage))
            .child(future());
        tag("div.traffic").child(tag("span").text(&tr("traffic"))).child(strip)
    });
    let outage = traffic.is_some().then(|| ("outage", tr("no one answers").to_string()));
    let key = |(style, words): (&str, String)| tag("span").child(tag("i").attribute("class", style)).text(&words);
    let legend = tag("figcaption")
        .child(tag("strong").text(&chart.title().to_string()))
        .children(chart.legend().into_iter().chain(outage).map(key));
    let scale = tag("div.scale").child(tag("span").text(&chart.top.to_string())).child(tag("span").text("0"));
    let times = tag("div.times").children(chart.times(slots).map(|time| tag("span").text(&time)));
    tag("figure.chart")
        .child(legend)
        .child(scale)
        .child(tag("div.columns").child(plot).maybe(slider))
        .maybe(traffic)
        .child(times)
}
