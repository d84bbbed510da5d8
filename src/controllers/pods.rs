//! Making and deleting pods from a template, as every workload controller does.

use crate::api::{Duration, Kind, Object, Pod, Template, Time};
use crate::apiserver::{ApiResult, disrupted};
use crate::phrase::{Arg, Phrase};
use crate::runtime::Context;
use crate::value::Value;
use crate::{map, say};

/// The most pods that one reconcile creates or deletes.
pub const BURST: usize = 500;

/// A pod for `owner`, whose name the API server will complete.
pub fn from_template(owner: &Object, template: &Value) -> Value {
    let template = Template(template);
    let metadata = map! {
        "generateName": format!("{}-", owner.name()),
        "namespace": &owner.key().namespace,
        "labels": template.labels(),
        "annotations": template.annotations(),
        "finalizers": template.finalizers(),
        "ownerReferences": vec![owner.as_controller()],
    };
    map! {"metadata": metadata, "spec": template.spec()}
}

/// Creates the pods in batches of 1, 2, 4 and so on. A refusal then costs one request, not hundreds.
pub fn create_with_slow_start(cx: &mut Context, owner: &Object, pods: Vec<Value>) -> ApiResult<()> {
    let (wanted, mut made, mut batches) = (pods.len(), Vec::new(), Vec::new());
    let (mut pods, mut result) = (pods.into_iter(), Ok(()));
    while result.is_ok() && pods.len() > 0 {
        let size = pods.len().min(1 << batches.len());
        batches.push(size.to_string());
        for pod in pods.by_ref().take(size) {
            match cx.create(Kind::Pod, pod) {
                Ok(pod) => {
                    cx.memory.unseen_creations.push(pod.born());
                    cx.event(owner, "SuccessfulCreate", &format!("Created pod: {}", pod.name()));
                    made.push(pod);
                }
                Err(error) => {
                    cx.warn(owner, "FailedCreate", &format!("Error creating: {error}"));
                    result = Err(error);
                }
            }
        }
    }
    if wanted > 1 && result.is_ok() {
        let batches = Arg::Amount(batches.join(", ").into());
        cx.reason(say!("It starts slowly, in batches of {batches}, so that a refusal wastes few requests.", batches));
    }
    match &made[..] {
        [] => {}
        [pod] => cx.did(say!("Created pod {name}.", name = pod.name())),
        _ => cx.did(say!("Created {count:pod} for {owner}.", count = made.len(), owner = owner.name())),
    }
    result
}

pub fn delete(cx: &mut Context, owner: &Object, pods: &[Object]) -> ApiResult<()> {
    for pod in pods {
        let was_active = cx.live().store.get(pod.key()).is_some_and(|live| !live.is_deleting());
        if cx.delete(pod)? && was_active {
            cx.memory.unseen_deletions.push(pod.born());
            cx.event(owner, "SuccessfulDelete", &format!("Deleted pod: {}", pod.name()));
        }
    }
    match pods {
        [] => {}
        [pod] => cx.did(say!("Deleted pod {name}.", name = pod.name())),
        _ => cx.did(say!("Deleted {count:pod} of {owner}.", count = pods.len(), owner = owner.name())),
    }
    Ok(())
}

/// Gives a pod the condition `DisruptionTarget`, before it is deleted.
pub fn mark_disrupted(cx: &mut Context, pod: &Object, reason: &str, message: &str) -> ApiResult<()> {
    if let Some(latest) = cx.live().store.latest(pod).filter(|_| cx.rules.enforces_policies()).cloned() {
        cx.update_status(&latest, &disrupted(&latest, reason, message, cx.now()))?;
    }
    Ok(())
}

/// Why the controller must not count its pods yet, if its cache has not caught up with its own writes.
pub fn unmet_expectations(cx: &Context) -> Option<Phrase> {
    let count = cx.memory.unseen();
    (count > 0).then(|| {
        say!("Its cache does not show {count} of its own writes yet. Acting on that count would do them twice, so it waits.", count)
    })
}

/// When the next of these pods will have been ready for long enough.
pub fn next_available(pods: &[Object], min_ready: Duration, now: Time) -> Option<Time> {
    pods.iter()
        .filter(|pod| pod.is_active())
        .filter_map(|pod| Pod(pod).available_from(min_ready))
        .filter(|from| *from > now)
        .min()
}

pub fn count(pods: &[Object], counts: impl Fn(Pod) -> bool) -> i64 {
    pods.iter().filter(|pod| counts(Pod(pod))).count() as i64
}
