//! What the trees of Jobs and CronJobs mean.

use super::Template;
use crate::api::conditions::{self, Condition};
use crate::api::view::view;
use crate::api::{Duration, Object, Reference, Time};
use crate::value::Value;

view! {
    pub(crate) Job(Object) {
        parallelism: i64 = "spec.parallelism";
        /// Without it, one success is enough.
        completions: Option<i64> = "spec.completions";
        completion_mode: &'a str = "spec.completionMode";
        backoff_limit: i64 = "spec.backoffLimit";
        backoff_limit_per_index: Option<i64> = "spec.backoffLimitPerIndex";
        max_failed_indexes: Option<i64> = "spec.maxFailedIndexes";
        failure_rules: Vec<FailureRule<'a>> = "spec.podFailurePolicy.rules";
        success_rules: Vec<SuccessRule<'a>> = "spec.successPolicy.rules";
        active_deadline: Option<Duration> = "spec.activeDeadlineSeconds";
        time_to_live: Option<Duration> = "spec.ttlSecondsAfterFinished";
        is_suspended: bool = "spec.suspend";
        replacement_policy: &'a str = "spec.podReplacementPolicy";
        started: Option<Time> = "status.startTime";
        completed: Option<Time> = "status.completionTime";
        succeeded: i64 = "status.succeeded";
        failed: i64 = "status.failed";
        completed_indexes: &'a str = "status.completedIndexes";
        failed_indexes: &'a str = "status.failedIndexes";
        uncounted_successes: Vec<&'a Value> = "status.uncountedTerminatedPods.succeeded";
        uncounted_failures: Vec<&'a Value> = "status.uncountedTerminatedPods.failed";
    }
}

impl Job<'_> {
    pub fn is_indexed(self) -> bool {
        self.completion_mode() == "Indexed"
    }

    /// Whether a terminating pod keeps its place until it has stopped.
    pub fn waits_for_terminating_pods(self) -> bool {
        self.replacement_policy() == "Failed"
    }

    /// When it became Complete or Failed.
    pub fn finished_at(self) -> Option<Time> {
        let end = ["Complete", "Failed"].into_iter().find(|end| conditions::holds(self.0, end))?;
        Condition::of(self.0, end).since()
    }
}

view! {
    pub(crate) FailureRule(Value) {
        action: &'a str = "action";
        exit_codes: Option<ExitCodes<'a>> = "onExitCodes";
        conditions: Vec<Condition<'a>> = "onPodConditions";
    }
}

view! {
    pub(crate) ExitCodes(Value) {
        container: Option<&'a str> = "containerName";
        operator: &'a str = "operator";
        values: Vec<i64> = "values";
    }
}

view! {
    pub(crate) SuccessRule(Value) {
        indexes: Option<&'a str> = "succeededIndexes";
        count: Option<i64> = "succeededCount";
    }
}

view! {
    pub(crate) CronJob(Object) {
        schedule: &'a str = "spec.schedule";
        time_zone: &'a str = "spec.timeZone";
        is_suspended: bool = "spec.suspend";
        concurrency_policy: &'a str = "spec.concurrencyPolicy";
        starting_deadline: Option<Duration> = "spec.startingDeadlineSeconds";
        successes_kept: i64 = "spec.successfulJobsHistoryLimit";
        failures_kept: i64 = "spec.failedJobsHistoryLimit";
        job_template: Template<'a> = "spec.jobTemplate";
        active: Vec<Reference<'a>> = "status.active";
        last_scheduled: Option<Time> = "status.lastScheduleTime";
        last_success: Option<Time> = "status.lastSuccessfulTime";
    }
}
