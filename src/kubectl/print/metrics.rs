//! An autoscaler's metrics, as `get` and `describe` print them.

use crate::api::autoscaler::{Amounts, Metric};
use crate::api::{Autoscaler, Object};
use crate::value::NULL;
use crate::value::text::join;

const MOST_IN_A_CELL: usize = 2;

pub(super) struct Reading<'a> {
    metric: Metric<'a>,
    current: Amounts<'a>,
}

pub(super) fn readings(autoscaler: &Object) -> Vec<Reading<'_>> {
    let statuses = Autoscaler(autoscaler).current_metrics();
    let current = |at: usize| statuses.get(at).map_or(Amounts(NULL), |status| status.source().current());
    Autoscaler(autoscaler)
        .metrics()
        .into_iter()
        .enumerate()
        .map(|(at, metric)| Reading { metric, current: current(at) })
        .collect()
}

/// The TARGETS column.
pub(super) fn targets(autoscaler: &Object) -> String {
    let all = readings(autoscaler);
    let shown = join(all.iter().take(MOST_IN_A_CELL).map(Reading::brief), ", ");
    if all.len() > MOST_IN_A_CELL { format!("{shown} + {} more...", all.len() - MOST_IN_A_CELL) } else { shown }
}

impl<'a> Reading<'a> {
    /// The resource, the current amount and the target.
    pub fn parts(&self) -> (&'a str, String, String) {
        let [current, target] = self.amounts();
        (self.metric.source().resource().unwrap_or_default(), current, target)
    }

    /// The current amount and the target, in the target's unit.
    fn amounts(&self) -> [String; 2] {
        let target = self.metric.source().target();
        [self.current, target].map(|amounts| {
            let text = match () {
                () if target.average().is_some() => amounts.average().map(|average| average.to_string()),
                () if target.utilisation().is_some() => amounts.utilisation().map(|percent| format!("{percent}%")),
                () => amounts.total().map(|total| total.to_string()),
            };
            text.unwrap_or("<unknown>".into())
        })
    }

    fn brief(&self) -> String {
        let (source, [current, target]) = (self.metric.source(), self.amounts());
        let is_averaged = source.target().average().is_some() && self.metric.source_type() != "Pods";
        match source.resource() {
            Some(resource) => format!("{resource}: {current}/{target}"),
            None => format!("{current}/{target}{}", if is_averaged { " (avg)" } else { "" }),
        }
    }

    /// Its label and its value in `describe`.
    pub fn in_full(&self) -> (String, String) {
        let (source, [mut current, target]) = (self.metric.source(), self.amounts());
        let (name, object, is_averaged) =
            (source.metric_name(), source.described_object(), source.target().average().is_some());
        let measure = if is_averaged { "(target average value)" } else { "(target value)" };
        let label = match (source.resource(), self.metric.source_type()) {
            (Some(resource), _) => {
                let container = source.container().map(|name| format!(" of container \"{name}\"")).unwrap_or_default();
                current.extend(self.current.average().filter(|_| !is_averaged).map(|average| format!(" ({average})")));
                format!(
                    "resource {resource}{container} on pods{}",
                    if is_averaged { "" } else { "  (as a percentage of request)" }
                )
            }
            (_, "Pods") => format!("\"{name}\" on pods"),
            (_, "Object") => format!("\"{name}\" on {}/{} {measure}", object.kind(), object.name()),
            _ => format!("\"{name}\" {measure}"),
        };
        (label, format!("{current} / {target}"))
    }
}
