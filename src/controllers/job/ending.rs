//! Deciding that a Job has succeeded or failed, and saying so once its pods have stopped.

use super::condition;
use super::ledger::Ledger;
use crate::api::{Condition, Job, Object, Pod, Time, conditions};
use crate::apiserver::ApiResult;
use crate::controllers::pods;
use crate::runtime::Context;
use crate::say;
use crate::value::Value;

/// How a Job ends: the condition that is set at once, and the one that follows when its pods have stopped.
pub(super) struct Ending {
    interim: &'static str,
    last: &'static str,
    reason: &'static str,
    message: &'static str,
}

const fn failure(reason: &'static str, message: &'static str) -> Ending {
    Ending { interim: "FailureTarget", last: "Failed", reason, message }
}

const TOO_MANY_FAILURES: Ending = failure("BackoffLimitExceeded", "Job has reached the specified backoff limit");

const TOO_LATE: Ending = failure("DeadlineExceeded", "Job was active longer than specified deadline");

const SUCCESS: Ending = Ending {
    interim: "SuccessCriteriaMet",
    last: "Complete",
    reason: "CompletionsReached",
    message: "Reached expected number of succeeded pods",
};

pub(super) fn decide(
    cx: &mut Context,
    job: Job,
    ledger: &Ledger,
    active: &[Object],
    deadline: Option<Time>,
) -> Option<&'static Ending> {
    let is_decided = |ending: &&Ending| Condition::of(&job, ending.interim).reason() == ending.reason;
    if let Some(decided) = [&TOO_MANY_FAILURES, &TOO_LATE, &SUCCESS].into_iter().find(is_decided) {
        return Some(decided);
    }
    let (limit, restarts) = (job.backoff_limit(), active.iter().map(|pod| Pod(pod).restarts()).sum::<i64>());
    if ledger.failed > limit {
        cx.reason(say!(
            "{failed:pod} {failed|has|have} failed, which is more than `backoffLimit` ({limit}).",
            failed = ledger.failed,
            limit
        ));
        return Some(&TOO_MANY_FAILURES);
    }
    if restarts >= limit.max(1) {
        cx.reason(say!(
            "Its containers have restarted {restarts:time}, and `backoffLimit` is {limit}.",
            restarts,
            limit
        ));
        return Some(&TOO_MANY_FAILURES);
    }
    if deadline.is_some_and(|deadline| deadline <= cx.now()) {
        cx.reason(say!(
            "`activeDeadlineSeconds` ({seconds}) has run out.",
            seconds = job.active_deadline().unwrap_or_default().seconds()
        ));
        return Some(&TOO_LATE);
    }
    (active.is_empty() && ledger.succeeded >= job.completions().unwrap_or(1)).then_some(&SUCCESS)
}

pub(super) fn wind_up(
    cx: &mut Context,
    job: Job,
    changed: &mut Value,
    ending: &Ending,
    active: &[Object],
    terminating: i64,
) -> ApiResult<()> {
    let now = cx.now();
    if !conditions::holds(&job, ending.interim) {
        conditions::set(changed, condition(ending.interim, true, ending.reason, ending.message, now));
    }
    pods::delete(cx, &job, active)?;
    if !active.is_empty() || terminating > 0 {
        cx.remark(say!("The Job's end is decided. It waits for its pods to stop before it says so."));
        return Ok(());
    }
    conditions::set(changed, condition(ending.last, true, ending.reason, ending.message, now));
    if ending.last == "Complete" {
        changed.set("status.completionTime", now);
        cx.event(&job, "Completed", "Job completed");
        cx.did(say!("Job {name} is complete.", name = job.name()));
    } else {
        cx.warn(&job, ending.reason, ending.message);
        cx.did(say!("Job {name} has failed: {reason}.", name = job.name(), reason = ending.reason));
    }
    Ok(())
}
