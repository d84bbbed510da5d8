//! A Job's own rules for what a failed pod means, and for when it has succeeded.

use crate::api::workload::{FailureRule, SuccessRule};
use crate::api::{Condition, Indexes, Job, Object, Pod};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;

#[derive(Default)]
pub struct Policy<'a> {
    failure_rules: Vec<FailureRule<'a>>,
    success_rules: Vec<SuccessRule<'a>>,
    /// With it, each index has its own count of failures and its own back-off.
    pub limit_per_index: Option<i64>,
    pub max_failed_indexes: Option<i64>,
}

/// The first rule of the `podFailurePolicy` that a failed pod matches.
pub struct Match<'a> {
    pub action: &'a str,
    /// For the Job's condition.
    pub message: String,
    pub explanation: Phrase,
}

impl<'a> Policy<'a> {
    pub fn of(job: Job<'a>, rules: Rules) -> Policy<'a> {
        if !rules.enforces_policies() {
            return Policy::default();
        }
        Policy {
            failure_rules: job.failure_rules(),
            success_rules: job.success_rules(),
            limit_per_index: job.backoff_limit_per_index(),
            max_failed_indexes: job.max_failed_indexes(),
        }
    }

    pub fn matching(&self, pod: &Object) -> Option<Match<'a>> {
        let (namespace, name) = (pod.namespace(), pod.name());
        self.failure_rules.iter().enumerate().find_map(|(index, rule)| {
            let action = rule.action();
            let (finding, explanation) = if let Some((container, code)) = matching_exit(*rule, Pod(pod)) {
                let explanation = say!(
                    "{container} in {name} exited with {code}, which matches rule {index} of `podFailurePolicy`: {action}.",
                    container,
                    name,
                    code,
                    index,
                    action
                );
                (format!("Container {container} for pod {namespace}/{name} failed with exit code {code}"), explanation)
            } else {
                let mut patterns = rule.conditions().into_iter();
                let condition = patterns.find(|it| Condition::of(pod, it.name()).status() == it.status())?.name();
                let explanation = say!(
                    "{name} has the condition {condition}, which matches rule {index} of `podFailurePolicy`: {action}.",
                    name,
                    condition,
                    index,
                    action
                );
                (format!("Pod {namespace}/{name} has condition {condition}"), explanation)
            };
            Some(Match { action, message: format!("{finding} matching {action} rule at index {index}"), explanation })
        })
    }

    pub fn ignores(&self, pod: &Object) -> bool {
        self.matching(pod).is_some_and(|found| found.action == "Ignore")
    }

    /// The position of the first rule of the `successPolicy` that is met, and how it is met.
    pub fn met_success_rule(&self, completed: &Indexes) -> Option<(usize, Phrase)> {
        self.success_rules.iter().enumerate().find_map(|(index, rule)| {
            let listed = rule.indexes().map(Indexes::read);
            let have = listed.as_ref().map_or(completed.count(), |listed| listed.count_shared(completed));
            let need = rule.count().or(listed.as_ref().map(Indexes::count))?;
            (have >= need && have > 0).then(|| {
                let explanation = say!(
                    "Rule {index} of `successPolicy` needs {need} of its indexes to succeed, and {have} {have|has|have}.",
                    index,
                    need,
                    have
                );
                (index, explanation)
            })
        })
    }
}

/// A container that exited with 0 matches no rule.
fn matching_exit<'a>(rule: FailureRule, pod: Pod<'a>) -> Option<(&'a str, i64)> {
    let wanted = rule.exit_codes()?;
    pod.exits().find(|(container, code)| {
        *code != 0
            && wanted.container().is_none_or(|named| named == *container)
            && wanted.values().contains(code) == (wanted.operator() == "In")
    })
}
