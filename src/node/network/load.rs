//! The CPU that pods spend on requests.

use super::Batch;
use crate::api::{Duration, Time};
use crate::value::tree::Tree;

/// Single requests are averaged over this long, as a metrics server does between two scrapes.
const WINDOW: Duration = Duration::from_seconds(15);
/// A loop makes its requests up to a second late, so a window is read only this long after its end.
const GRACE: Duration = Duration::from_seconds(1);

/// In microseconds of CPU, by the birth of the pod.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Loads {
    /// What counted traffic costs in each second.
    steady: Tree<u64, i64>,
    single: Tree<u64, Windows>,
    has_served: bool,
}

/// The sums of the last few windows, each with its number.
#[derive(Clone, Default, PartialEq)]
struct Windows([(i64, i64); 3]);

impl Windows {
    fn place(number: i64) -> usize {
        number.rem_euclid(3) as usize
    }

    fn add(&mut self, time: Time, cost: i64) {
        let number = time.0 / WINDOW.0;
        let (held, sum) = &mut self.0[Windows::place(number)];
        *sum = if *held == number { *sum + cost } else { cost };
        *held = number;
    }

    fn per_second(&self, now: Time) -> i64 {
        let number = (now.0 - GRACE.0) / WINDOW.0 - 1;
        let (held, sum) = self.0[Windows::place(number)];
        if held == number { sum / WINDOW.seconds() } else { 0 }
    }
}

impl Loads {
    pub(super) fn add(&mut self, pod: u64, cost: i64, batch: Option<&Batch>, now: Time) {
        self.has_served = true;
        match batch {
            Some(batch) => *self.steady.slot(&pod) += batch.cost_per_second(cost),
            None => self.single.slot(&pod).add(now, cost),
        }
    }

    /// To be called before counted traffic is added anew.
    pub fn clear_steady(&mut self) {
        self.steady = Tree::default();
    }

    pub fn forget(&mut self, pod: u64) {
        if !self.single.is_empty() {
            self.single.remove(&pod);
        }
    }

    /// `None` until some pod has served a request.
    pub fn milli_cpu(&self, pod: u64, now: Time) -> Option<i64> {
        let single = self.single.get(&pod).map_or(0, |windows| windows.per_second(now));
        self.has_served.then(|| (self.steady.get(&pod).unwrap_or(&0) + single + 500) / 1000)
    }
}
