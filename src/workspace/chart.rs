//! The data of the chart: one workload's pods by revision, in a column for each time that they changed.

use crate::api::{Key, Time};
use crate::sim::{Band, Sample, Sim};

const MOST_COLUMNS: usize = 160;

pub struct Column<'a> {
    pub position: usize,
    pub time: Time,
    pub sample: &'a Sample,
}

pub struct Chart<'a> {
    pub columns: Vec<Column<'a>>,
    /// How many of them are not in the future.
    pub reached: usize,
    /// The tallest column or line.
    pub top: i64,
}

impl Sample {
    pub fn total(&self, count: fn(&Band) -> i64) -> i64 {
        self.bands.iter().map(count).sum()
    }
}

/// The chart of `preferred` or, if it has none, of the workload that changed last.
pub fn chart<'a>(sim: &'a Sim, preferred: Option<&Key>) -> Option<Chart<'a>> {
    let all = || {
        sim.beats().flat_map(|(position, beat)| {
            beat.samples.iter().map(move |sample| Column { position, time: beat.time, sample })
        })
    };
    let past = || all().rev().filter(|column| column.position <= sim.position());
    let workload =
        &past().find(|column| Some(&column.sample.workload) == preferred).or_else(|| past().next())?.sample.workload;
    let mut columns: Vec<Column> = all().filter(|column| column.sample.workload == *workload).collect();
    columns.dedup_by(|later, earlier| later.sample == earlier.sample);
    let now = columns.iter().rfind(|column| column.position <= sim.position())?.position;
    let (stride, last, mut index) = (columns.len().div_ceil(MOST_COLUMNS), columns.len(), 0);
    columns.retain(|column| {
        index += 1;
        index % stride == 0 || index == last || column.position == now
    });
    let height = |sample: &Sample| {
        sample
            .total(|band| band.available + band.unavailable + band.terminating)
            .max(sample.ceiling.unwrap_or(sample.desired))
    };
    let top = columns.iter().map(|column| height(column.sample)).max()?.max(1);
    Some(Chart { reached: columns.partition_point(|column| column.position <= now), top, columns })
}
