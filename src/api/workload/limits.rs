//! The arithmetic of `maxSurge` and `maxUnavailable`, and its explanation.

use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    Up,
    Down,
}

/// A count of pods, given outright or as a percentage of a total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub pods: i64,
    percent: Option<i64>,
    total: i64,
    rounding: Rounding,
}

impl Share {
    pub fn of(value: &Value, total: i64, rounding: Rounding) -> Share {
        let percent = percent(value);
        let carry = if rounding == Rounding::Up { 99 } else { 0 };
        let pods = percent.map_or(value.int().unwrap_or(0), |percent| (percent * total + carry) / 100);
        Share { pods, percent, total, rounding }
    }

    /// "25% of 10 rounds up to 3".
    pub fn arithmetic(self) -> Phrase {
        let Share { pods, total, .. } = self;
        let Some(given) = self.percent else { return say!("{pods}", pods) };
        let percent = Arg::Amount(format!("{given}%").into());
        match self.rounding {
            _ if given * total % 100 == 0 => say!("{percent} of {total} is {pods}", percent, total, pods),
            Rounding::Up => say!("{percent} of {total} rounds up to {pods}", percent, total, pods),
            Rounding::Down => say!("{percent} of {total} rounds down to {pods}", percent, total, pods),
        }
    }
}

/// The 25 of `25%`.
pub fn percent(value: &Value) -> Option<i64> {
    let digits = value.str().strip_suffix('%').filter(|digits| !digits.is_empty())?;
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse::<i32>().unwrap_or(i32::MAX).into())
}

/// How far a rollout may stray from the desired number of pods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub replicas: i64,
    pub surge: Share,
    pub unavailable: Share,
}

impl Limits {
    /// The most pods that may exist, not counting those that are terminating.
    pub fn ceiling(self) -> i64 {
        (self.replicas + self.surge.pods).min(i32::MAX.into())
    }

    /// The fewest pods that must be available.
    pub fn floor(self) -> i64 {
        (self.replicas - if self.both_round_to_zero() { 1 } else { self.unavailable.pods }).max(0)
    }

    /// Then nothing could ever move, so one pod may be unavailable after all.
    pub fn both_round_to_zero(self) -> bool {
        self.surge.pods == 0 && self.unavailable.pods == 0
    }

    pub fn explain_ceiling(self) -> Phrase {
        let Limits { replicas, surge, .. } = self;
        say!(
            "`maxSurge`: {share}, so at most {replicas} + {extra} = {ceiling:pod}.",
            share = surge.arithmetic(),
            replicas,
            extra = surge.pods,
            ceiling = self.ceiling(),
        )
    }

    pub fn explain_floor(self) -> Phrase {
        let (share, replicas, floor) = (self.unavailable.arithmetic(), self.replicas, self.floor());
        if self.both_round_to_zero() {
            return say!(
                "`maxUnavailable`: {share}. With no surge either nothing could move, so it counts as 1: at least {floor} must stay available.",
                share,
                floor,
            );
        }
        let spare = replicas - floor;
        say!(
            "`maxUnavailable`: {share}, so at least {replicas} − {spare} = {floor} must stay available.",
            share,
            replicas,
            spare,
            floor
        )
    }
}
