//! When a failed pod is replaced. With `backoffLimitPerIndex`, each pod carries its index's failures so far.

use super::policy::Policy;
use crate::api::{Duration, Object, Pod, Time};
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

const FIRST_BACKOFF: Duration = Duration::from_seconds(10);
const LONGEST_BACKOFF: Duration = Duration::from_seconds(600);
const COUNTED: &str = "batch.kubernetes.io/job-index-failure-count";
const IGNORED: &str = "batch.kubernetes.io/job-index-ignored-failure-count";

fn delay_after(failures: i64) -> Duration {
    Duration::backoff(FIRST_BACKOFF, failures - 1, LONGEST_BACKOFF)
}

pub fn note_failure(cx: &mut Context) {
    cx.memory.notes = map! {"streak": cx.memory.notes.int_at("streak") + 1, "lastFailure": cx.now().0};
}

pub fn note_success(cx: &mut Context) {
    cx.memory.notes = Value::Null;
}

/// The end of the whole Job's back-off, if it is in one.
pub fn job_backoff(cx: &mut Context) -> Option<Time> {
    let (streak, last_failure) = (cx.memory.notes.int_at("streak"), Time(cx.memory.notes.int_at("lastFailure")));
    let delay = delay_after(streak);
    (streak > 0 && last_failure + delay > cx.now()).then(|| {
        cx.remark(say!(
            "After {streak:failure} in a row it waits {delay} before the next pod. The wait doubles each time.",
            streak,
            delay
        ));
        last_failure + delay
    })
}

/// The failures of one index.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    pub counted: i64,
    ignored: i64,
}

impl Failures {
    /// Up to and including this failed pod.
    pub fn through(pod: &Object, policy: &Policy) -> Failures {
        let earlier = |key: &str| pod.annotation(key).parse::<u32>().map_or(0, i64::from);
        let is_ignored = policy.ignores(pod);
        Failures {
            counted: earlier(COUNTED) + i64::from(!is_ignored),
            ignored: earlier(IGNORED) + i64::from(is_ignored),
        }
    }

    pub fn hand_on(self, successor: &mut Value) {
        let annotations = successor.slot_at("metadata.annotations");
        annotations.put(COUNTED, self.counted.to_string().into());
        annotations.put(IGNORED, (self.ignored > 0).then(|| self.ignored.to_string()).into());
    }

    /// The end of the back-off of the index whose latest failure is `pod`, if it is in one.
    pub fn backoff(self, cx: &mut Context, index: i64, pod: Pod) -> Option<Time> {
        let failures = self.counted + self.ignored;
        let delay = delay_after(failures);
        let end = pod.ended().or(pod.stopping_since()).unwrap_or(pod.created()) + delay;
        (end > cx.now()).then(|| {
            cx.remark(say!(
                "Index {index} has failed {failures:time}, so it waits {delay} for its next pod.",
                index,
                failures,
                delay
            ));
            end
        })
    }
}
