//! Deciding that a Job has succeeded or failed, and saying so once its pods have stopped.

use super::ledger::Ledger;
use super::policy::Policy;
use super::{condition, dismiss};
use crate::api::{Condition, Job, Object, Pod, Time, conditions};
use crate::apiserver::ApiResult;
use crate::controllers::pods;
use crate::runtime::Context;
use crate::say;
use crate::value::Value;

/// The condition that is set at once, and the one that follows when the Job's pods have stopped.
#[derive(Clone, Copy, PartialEq)]
struct Outcome {
    interim: &'static str,
    last: &'static str,
}

const FAILURE: Outcome = Outcome { interim: "FailureTarget", last: "Failed" };
const SUCCESS: Outcome = Outcome { interim: "SuccessCriteriaMet", last: "Complete" };

pub(super) struct Ending {
    outcome: Outcome,
    reason: String,
    message: String,
}

impl Ending {
    fn new(outcome: Outcome, reason: &str, message: &str) -> Ending {
        Ending { outcome, reason: reason.into(), message: message.into() }
    }

    pub fn failure(reason: &str, message: &str) -> Ending {
        Ending::new(FAILURE, reason, message)
    }

    /// The one that the Job's status announces.
    pub fn decided(job: Job) -> Option<Ending> {
        let outcome = [FAILURE, SUCCESS].into_iter().find(|outcome| conditions::holds(&job, outcome.interim))?;
        let condition = Condition::of(&job, outcome.interim);
        Some(Ending::new(outcome, condition.reason(), condition.message()))
    }

    pub fn announce(&self, job: &mut Value, now: Time) {
        if !conditions::holds(job, self.outcome.interim) {
            conditions::set(job, condition(self.outcome.interim, true, &self.reason, &self.message, now));
        }
    }
}

/// The end that the whole Job's limits on failures and on time bring.
pub(super) fn by_limits(
    cx: &mut Context,
    job: Job,
    ledger: &Ledger,
    active: &[Object],
    deadline: Option<Time>,
) -> Option<Ending> {
    let too_many_failures = || Ending::failure("BackoffLimitExceeded", "Job has reached the specified backoff limit");
    let (limit, restarts) = (job.backoff_limit(), active.iter().map(|pod| Pod(pod).restarts()).sum::<i64>());
    let failed = ledger.failed;
    if failed > limit {
        cx.reason(say!(
            "{failed:pod} {failed|has|have} failed, which is more than `backoffLimit` ({limit}).",
            failed,
            limit
        ));
        return Some(too_many_failures());
    }
    if restarts >= limit.max(1) {
        cx.reason(say!(
            "Its containers have restarted {restarts:time}, and `backoffLimit` is {limit}.",
            restarts,
            limit
        ));
        return Some(too_many_failures());
    }
    deadline.filter(|deadline| *deadline <= cx.now())?;
    cx.reason(say!(
        "`activeDeadlineSeconds` ({seconds}) has run out.",
        seconds = job.active_deadline().unwrap_or_default().seconds()
    ));
    Some(Ending::failure("DeadlineExceeded", "Job was active longer than specified deadline"))
}

/// The end that the results of its pods bring.
pub(super) fn by_results(
    cx: &mut Context,
    job: Job,
    policy: &Policy,
    ledger: &Ledger,
    active: &[Object],
) -> Option<Ending> {
    let (failed, completions) = (ledger.failed_indexes.count(), job.completions().unwrap_or(1));
    if let Some(most) = policy.max_failed_indexes.filter(|most| failed > *most) {
        cx.reason(say!(
            "{failed} {failed|index has|indexes have} failed, which is more than `maxFailedIndexes` ({most}).",
            failed,
            most
        ));
        let message = "Job has exceeded the specified maximal number of failed indexes";
        return Some(Ending::failure("MaxFailedIndexesExceeded", message));
    }
    if failed > 0 && failed + ledger.succeeded >= completions {
        cx.reason(say!("Every index has ended, and {failed} of the {completions} failed.", failed, completions));
        return Some(Ending::failure("FailedIndexes", "Job has failed indexes"));
    }
    if let Some((index, explanation)) = policy.met_success_rule(&ledger.completed_indexes) {
        cx.reason(explanation);
        return Some(Ending::new(SUCCESS, "SuccessPolicy", &format!("Matched rules at index {index}")));
    }
    (active.is_empty() && ledger.succeeded >= completions)
        .then(|| Ending::new(SUCCESS, "CompletionsReached", "Reached expected number of succeeded pods"))
}

/// `unsettled` counts the pods that are not active, but have yet to stop or to be counted.
pub(super) fn wind_up(
    cx: &mut Context,
    job: Job,
    changed: &mut Value,
    ending: &Ending,
    active: &[Object],
    unsettled: usize,
) -> ApiResult<()> {
    let (now, Ending { outcome, reason, message }) = (cx.now(), ending);
    ending.announce(changed, now);
    if *outcome == SUCCESS {
        dismiss(cx, job, active)?
    } else {
        pods::delete(cx, &job, active)?
    }
    if !active.is_empty() || unsettled > 0 {
        cx.remark(say!("The Job's end is decided. It waits for its pods to stop before it says so."));
        return Ok(());
    }
    conditions::set(changed, condition(outcome.last, true, reason, message, now));
    if *outcome == SUCCESS {
        changed.set("status.completionTime", now);
        cx.event(&job, "Completed", "Job completed");
        cx.did(say!("Job {name} is complete.", name = job.name()));
    } else {
        cx.warn(&job, reason, message);
        cx.did(say!("Job {name} has failed: {reason}.", name = job.name(), reason));
    }
    Ok(())
}
