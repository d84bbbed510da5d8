//! Pods by revision over time, between the surge ceiling and the availability floor.

use crate::phrase::Phrase;
use crate::say;
use crate::value::Text;
use crate::workspace::chart::Chart;
use crate::workspace::drawing::{COLUMN, HEIGHT, LAYERS, Shape, Strip};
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
    /// Under the plot, each with its label.
    pub strips: Vec<(Phrase, Vec<Path>)>,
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
        let strip = |Strip { label, shapes }| {
            (label, shapes.into_iter().map(Path::of).chain([Path::plain("future", &future)]).collect())
        };
        let (name, available) = (&chart.now().workload.name, chart.now().total(|band| band.available));
        ChartView {
            title: chart.title(),
            summary: say!("Pods of {name} by revision: {available} available now", name, available),
            legend: chart.legend(),
            top: chart.top,
            times: chart.times(slots),
            slots,
            view_box: format!("0 0 {width} {HEIGHT}").into(),
            plot,
            strips: chart.strips().into_iter().map(strip).collect(),
            positions: Vec::new(),
            present_column: chart.reached - 1,
        }
    }
}
