//! The data of the chart: one workload's pods by revision, in a column for each time that they changed.

use crate::api::{Key, Time};
use crate::sim::{Band, Sample, Sim};
use crate::value::sorted;

const MOST_COLUMNS: usize = 160;

pub struct Column<'a> {
    pub position: usize,
    pub time: Time,
    pub sample: &'a Sample,
    /// The requests to its Services until the next column.
    pub(crate) sent: i64,
    pub(crate) failed: i64,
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
    let has_past = |workload: &&Key| sim.changes_of(workload).first().is_some_and(|first| *first <= sim.position());
    let workload = preferred.filter(has_past).or_else(|| sim.last_sampled())?;
    let changes = sim.changes_of(workload);
    let present = changes.partition_point(|position| *position <= sim.position()).checked_sub(1)?;
    let (now, stride) = (changes[present], changes.len().div_ceil(MOST_COLUMNS));
    let shown = (stride - 1..changes.len()).step_by(stride).chain([present, changes.len() - 1]);
    let mut shown = sorted(shown.collect(), &Ord::cmp);
    shown.dedup();
    let column = |at: usize| {
        let (position, next) = (changes[shown[at]], shown.get(at + 1).map_or(sim.end(), |next| changes[*next]));
        let sample = sim.sample(position, workload)?;
        let (sent, failed) =
            sim.requests_between(&sample.services, position, if position == now { sim.position() } else { next });
        Some(Column { position, time: sim.summary(position)?.time, sample, sent, failed })
    };
    let columns: Vec<Column> = (0..shown.len()).filter_map(column).collect();
    let height = |sample: &Sample| {
        sample
            .total(|band| band.available + band.unavailable + band.terminating)
            .max(sample.ceiling.unwrap_or(sample.desired))
    };
    let top = columns.iter().map(|column| height(column.sample)).max()?.max(1);
    Some(Chart { reached: columns.partition_point(|column| column.position <= now), top, columns })
}
