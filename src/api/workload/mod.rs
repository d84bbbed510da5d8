//! What the trees of Deployments and ReplicaSets mean.

use super::{Duration, Object, conditions};
use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::value::Value;
use std::ops::Deref;

pub const TEMPLATE_HASH: &str = "pod-template-hash";
pub const REVISION_HASH: &str = "controller-revision-hash";
pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";
pub const REVISION: &str = "deployment.kubernetes.io/revision";
pub const REVISION_HISTORY: &str = "deployment.kubernetes.io/revision-history";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

/// Whether an annotation belongs to one object, and is not passed between a Deployment and its ReplicaSets.
pub fn is_private_annotation(key: &str) -> bool {
    [super::LAST_APPLIED, REVISION, REVISION_HISTORY, DESIRED_REPLICAS, MAX_REPLICAS].contains(&key)
}

pub fn min_ready(workload: &Object) -> Duration {
    Duration::from_seconds(workload.int_at("spec.minReadySeconds"))
}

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

#[derive(Clone, Copy)]
pub struct Deployment<'a>(pub &'a Object);

impl Deref for Deployment<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        self.0
    }
}

impl<'a> Deployment<'a> {
    pub fn is_paused(self) -> bool {
        self.bool_at("spec.paused")
    }

    /// `None` under the Recreate strategy.
    pub fn limits(self) -> Option<Limits> {
        let (rolling, replicas) = (self.at("spec.strategy.rollingUpdate"), self.replicas());
        rolling.is_map().then(|| Limits {
            replicas,
            surge: Share::of(rolling.get("maxSurge"), replicas, Rounding::Up),
            unavailable: Share::of(rolling.get("maxUnavailable"), replicas, Rounding::Down),
        })
    }

    pub fn ceiling(self) -> i64 {
        self.limits().map_or(self.replicas(), Limits::ceiling)
    }

    /// How many pods the `Available` condition asks for.
    pub fn minimum_available(self) -> i64 {
        self.limits().map_or(self.replicas(), Limits::floor)
    }

    pub fn progress_deadline(self) -> Option<Duration> {
        let seconds = self.int_at("spec.progressDeadlineSeconds");
        (seconds != i64::from(i32::MAX)).then(|| Duration::from_seconds(seconds))
    }

    /// The reason on its `Progressing` condition.
    pub fn progress(self) -> &'a str {
        conditions::get(self.0, "Progressing").str_at("reason")
    }

    pub fn has_timed_out(self) -> bool {
        self.progress() == "ProgressDeadlineExceeded"
    }

    /// Whether `status` says that every pod is up to date and available, and no old one is left.
    pub fn is_complete_with(self, status: &Value) -> bool {
        let counts = ["replicas", "updatedReplicas", "availableReplicas"];
        counts.iter().all(|count| status.int_at(count) == self.replicas())
            && status.int_at("observedGeneration") >= self.generation()
    }

    pub fn is_complete(self) -> bool {
        self.is_complete_with(self.get("status"))
    }

    /// The oldest of `sets` that has the Deployment's template.
    pub fn current_set(self, sets: &[Object]) -> Option<&Object> {
        sets.iter().filter(|set| ReplicaSet(set).has_template(self.template())).min_by_key(|set| set.born())
    }
}

#[derive(Clone, Copy)]
pub struct ReplicaSet<'a>(pub &'a Object);

impl Deref for ReplicaSet<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        self.0
    }
}

impl ReplicaSet<'_> {
    pub fn revision(self) -> i64 {
        self.annotation(REVISION).parse::<i32>().unwrap_or(0).into()
    }

    /// The number that it had when it was made: an undo gives it a new one.
    pub fn first_revision(self) -> i64 {
        let first = self.annotation(REVISION_HISTORY).split(',').next().and_then(|first| first.parse::<i32>().ok());
        first.map_or(self.revision(), i64::from)
    }

    pub fn available(self) -> i64 {
        self.int_at("status.availableReplicas")
    }

    /// Its template as the Deployment gave it.
    pub fn template_without_hash(self) -> Value {
        without_hash(self.template())
    }

    pub fn has_template(self, template: &Value) -> bool {
        let own = self.template();
        own.get("spec") == template.get("spec") && without_hash(own) == without_hash(template)
    }
}

fn without_hash(template: &Value) -> Value {
    let mut labels = template.at("metadata.labels").clone();
    labels.put(TEMPLATE_HASH, Value::Null);
    template.with("metadata.labels", labels.nonzero())
}
