//! The size that an autoscaler's metrics ask for: the largest that any one of them does.

use super::formula::{self, Obstacle};
use super::{Report, find_target};
use crate::api::autoscaler::Metric;
use crate::api::{Autoscaler, Kind, Object};
use crate::apiserver::Scale;
use crate::controllers::metrics::Meter;
use crate::phrase::Phrase;
use crate::runtime::Context;
use crate::value::text::join;
use crate::{map, say};

pub struct Proposal {
    pub replicas: i64,
    /// The metric that asks for it, in the words of events.
    pub metric: String,
}

/// `None` if there is no telling, and then the report says why.
pub fn propose(cx: &mut Context, autoscaler: Autoscaler, scale: &Scale, report: &mut Report) -> Option<Proposal> {
    let outcome = pods_of(cx, autoscaler, scale, report).and_then(|pods| largest(cx, autoscaler, scale, &pods, report));
    outcome.inspect_err(|why| cx.warn(&autoscaler, "FailedComputeMetricsReplicas", why)).ok()
}

fn pods_of(
    cx: &mut Context,
    autoscaler: Autoscaler,
    scale: &Scale,
    report: &mut Report,
) -> Result<Vec<Object>, String> {
    let Some(selector) = &scale.selector else {
        cx.warn(&autoscaler, "SelectorRequired", "selector is required");
        report.condition("ScalingActive", false, "InvalidSelector", "the HPA target's scale is missing a selector");
        cx.remark(say!("Its target does not say which pods are its own. A custom kind needs a `labelSelectorPath`."));
        return Err("selector is required".into());
    };
    let (store, namespace) = (cx.cache(), autoscaler.namespace());
    let pods: Vec<Object> =
        store.each(Kind::Pod, namespace).filter(|it| selector.matches(it.labels())).cloned().collect();
    let claims_any = |other: &&Object| {
        let selector = find_target(store, Autoscaler(other)).ok().and_then(|(_, scale)| scale.selector);
        selector.is_some_and(|selector| pods.iter().any(|pod| selector.matches(pod.labels())))
    };
    let rivals: Vec<Object> =
        store.each(Kind::HorizontalPodAutoscaler, namespace).filter(claims_any).cloned().collect();
    if rivals.len() < 2 {
        return Ok(pods);
    }
    let all = join(rivals.iter().map(|rival| format!("{namespace}/{}", rival.name())), " ");
    let message = format!("pods by selector {selector} are controlled by multiple HPAs: [{all}]");
    cx.warn(&autoscaler, "AmbiguousSelector", &message);
    report.condition("ScalingActive", false, "AmbiguousSelector", &message);
    cx.remark(say!("{count} autoscalers select the same pods, so none of them acts.", count = rivals.len()));
    Err(message)
}

fn largest(
    cx: &mut Context,
    autoscaler: Autoscaler,
    scale: &Scale,
    pods: &[Object],
    report: &mut Report,
) -> Result<Proposal, String> {
    let (store, metrics) = (cx.cache().clone(), autoscaler.metrics());
    let meter = Meter::new(&store, cx.environment, cx.now());
    report.is_provisional |= pods.iter().any(|pod| pod.is_active() && pod.is_ready() && meter.usage(pod).is_none());
    let (mut best, mut failures, mut statuses) = (None::<Proposal>, Vec::new(), Vec::new());
    for metric in &metrics {
        let outcome = match metric.source().resource() {
            Some(_) => formula::apply(cx, &meter, metric.source(), pods, scale.replicas),
            None => Err(unserved(*metric, autoscaler.namespace())),
        };
        match outcome {
            Ok((replicas, current)) => {
                let source = map! {"name": metric.source().resource(), "container": metric.source().container(), "current": current};
                statuses.push(map! {"type": metric.source_type()}.with(metric.source_field(), source));
                if best.as_ref().is_none_or(|best| replicas > best.replicas) {
                    best = Some(Proposal { replicas, metric: title(*metric) });
                }
            }
            Err(obstacle) => {
                statuses.push(map! {"type": ""});
                cx.warn(&autoscaler, &reason(*metric), &obstacle.message);
                failures.push((*metric, obstacle));
            }
        }
    }
    report.autoscaler.set("status.currentMetrics", statuses);
    if let Some(best) = best.as_ref().filter(|_| metrics.len() - failures.len() > 1) {
        cx.reason(say!("Of its metrics' proposals it takes the largest, {replicas}.", replicas = best.replicas));
    }
    match (best, failures.first()) {
        (Some(best), failure) if failure.is_none() || best.replicas >= scale.replicas => {
            let message = format!("the HPA was able to successfully calculate a replica count from {}", best.metric);
            report.condition("ScalingActive", true, "ValidMetricFound", &message);
            Ok(best)
        }
        (best, Some((metric, Obstacle { message, explanation }))) => {
            let unable = format!("the HPA was unable to compute the replica count: {message}");
            report.condition("ScalingActive", false, &reason(*metric), &unable);
            if best.is_some() {
                cx.reason(say!("It never shrinks a workload while one of its metrics is unknown."));
            }
            cx.remark(Phrase::clone(explanation));
            let (count, subject) = (failures.len(), subject(*metric));
            Err(format!(
                "invalid metrics ({count} invalid out of {}), first error is: failed to get {subject} metric value: {message}",
                metrics.len()
            ))
        }
        _ => Err("no metrics are specified".into()),
    }
}

fn reason(metric: Metric) -> String {
    format!("FailedGet{}Metric", metric.source_type())
}

fn subject(metric: Metric) -> String {
    match (metric.source_type(), metric.source().resource()) {
        ("Resource", Some(resource)) => format!("{resource} resource"),
        (_, Some(resource)) => format!("{resource} container"),
        ("External", _) => format!("{} external", metric.source().metric_name()),
        (other, _) => other.to_ascii_lowercase(),
    }
}

fn title(metric: Metric) -> String {
    let source = metric.source();
    let scope = if source.container().is_some() { " container" } else { "" };
    let unit = if source.target().utilisation().is_some() { " utilization (percentage of request)" } else { "" };
    format!("{}{scope} resource{unit}", source.resource().unwrap_or_default())
}

/// What a cluster with no adapter for custom and external metrics answers.
fn unserved(metric: Metric, namespace: &str) -> Obstacle {
    let (name, object) = (metric.source().metric_name(), metric.source().described_object());
    let custom =
        "unable to fetch metrics from custom metrics API: no custom metrics API (custom.metrics.k8s.io) registered";
    let message = match metric.source_type() {
        "External" => format!(
            "unable to get external metric {namespace}/{name}/nil: unable to fetch metrics from external metrics API: \
             the server could not find the requested resource (get {name}.external.metrics.k8s.io)"
        ),
        "Object" => format!("unable to get metric {name}: {} on {namespace} {}/{custom}", object.kind(), object.name()),
        _ => format!("unable to get metric {name}: {custom}"),
    };
    Obstacle {
        message,
        explanation: say!("Nothing serves the metric {name}: only CPU and memory are simulated.", name),
    }
}
