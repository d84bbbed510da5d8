//! Pods by revision over time, between the surge ceiling and the availability floor.

use crate::phrase::{Phrase, tr};
use crate::say;
use crate::sim::Sample;
use crate::value::Text;
use crate::workspace::chart::Chart;
use crate::workspace::drawing::{COLUMN, HEIGHT, LAYERS, Shape};
use crate::workspace::page::State;
use crate::workspace::panels::Panel;

/// The veil over the future reaches this far past the plot, to cover the lines at its edges.
const OVERHANG: i64 = 9;

#[derive(PartialEq)]
pub struct ChartView {
    pub title: Phrase,
    /// For screen readers.
    pub summary: Phrase,
    /// Each style, and what it means.
    pub legend: Vec<(&'static str, String)>,
    pub top: i64,
    pub times: [String; 5],
    /// How many columns there is room for.
    pub slots: usize,
    pub view_box: Text,
    pub plot: Vec<Path>,
    /// The share of each revision among the ready pods, if a Service selects them.
    pub traffic: Option<Vec<Path>>,
    /// The step of each column, if a click goes there.
    pub positions: Vec<usize>,
    pub present_column: usize,
}

#[derive(PartialEq)]
pub struct Path {
    pub style: &'static str,
    pub colour: Option<i64>,
    pub outline: Text,
}

impl Path {
    fn plain(style: &'static str, outline: &str) -> Path {
        Path { style, colour: None, outline: outline.into() }
    }

    fn of(Shape { layer, colour, outline }: Shape) -> Path {
        Path { style: layer, colour: Some(colour), outline: outline.into() }
    }
}

impl ChartView {
    pub fn of(state: &State) -> Option<ChartView> {
        let chart = state.shows(Panel::Chart).then(|| state.chart())??;
        let positions = chart.columns.iter().map(|column| column.position).collect();
        Some(ChartView { positions, ..ChartView::to_look_at(&chart, chart.slots()) })
    }

    pub(super) fn to_look_at(chart: &Chart, slots: usize) -> ChartView {
        let (present, width) = (chart.reached * COLUMN, slots * COLUMN);
        let future = format!("M{present} -{OVERHANG}H{width}V{}H{present}z", HEIGHT + OVERHANG);
        let mut plot: Vec<Path> = chart.stack(&LAYERS, &|_| chart.top).into_iter().map(Path::of).collect();
        plot.push(Path::plain("future", &future));
        plot.extend(chart.bounds(slots).map(|(style, outline)| Path::plain(style, &outline)));
        let traffic = chart.columns.iter().any(|column| column.sample.is_exposed).then(|| traffic(chart, &future));
        let mut legend = chart.legend();
        legend.extend(traffic.is_some().then(|| ("outage", tr("no one answers").to_string())));
        let (name, available) = (&chart.now().workload.name, chart.now().total(|band| band.available));
        ChartView {
            title: chart.title(),
            summary: say!("Pods of {name} by revision: {available} available now", name, available),
            legend,
            top: chart.top,
            times: chart.times(slots),
            slots,
            view_box: format!("0 0 {width} {HEIGHT}").into(),
            plot,
            traffic,
            positions: Vec::new(),
            present_column: chart.reached - 1,
        }
    }
}

fn traffic(chart: &Chart, future: &str) -> Vec<Path> {
    let ready = |sample: &Sample| sample.total(|band| band.ready);
    let served = chart.stack(&[("available", |band| band.ready)], &|it| if it.is_exposed { ready(it) } else { 0 });
    let since_first_served = chart.columns.iter().enumerate().skip_while(|(_, column)| ready(column.sample) == 0);
    let outage: String = since_first_served
        .filter(|(_, column)| column.sample.is_exposed && ready(column.sample) == 0)
        .map(|(index, _)| format!("M{} 0h{COLUMN}V{HEIGHT}h-{COLUMN}z", index * COLUMN))
        .collect();
    served.into_iter().map(Path::of).chain([Path::plain("outage", &outage), Path::plain("future", future)]).collect()
}
