//! What makes a StatefulSet's pod itself: its ordinal, its host name and its claims.

use crate::api::workload::REVISION_HASH;
use crate::api::{Key, Kind, Object};
use crate::apiserver::{ApiError, ApiResult};
use crate::controllers::{pods, revisions};
use crate::runtime::Context;
use crate::value::{Value, patch};
use crate::{map, say};
use std::ops::Range;

pub fn ordinal(pod: &Object) -> i64 {
    pod.name().rsplit('-').next().and_then(|last| last.parse().ok()).unwrap_or(-1)
}

/// Each claim template, with the key of the claim that it gives this ordinal.
fn claims(set: &Object, ordinal: i64) -> impl Iterator<Item = (&Value, Key)> {
    set.items_at("spec.volumeClaimTemplates").iter().map(move |template| {
        let name = format!("{}-{}-{ordinal}", template.str_at("metadata.name"), set.name());
        (template, set.key().sibling(Kind::PersistentVolumeClaim, &name))
    })
}

pub fn create_claims(cx: &mut Context, set: &Object, ordinal: i64) -> ApiResult<()> {
    for (template, key) in claims(set, ordinal) {
        match cx.get(&key) {
            Some(claim) if claim.is_deleting() => return Err(ApiError::already_exists(&key, true)),
            Some(_) => cx.reason(say!("Claim {name} is still there, so the pod gets its old data.", name = key.name)),
            None => {
                let labels = patch::merge(template.at("metadata.labels"), set.at("spec.selector.matchLabels"));
                let annotations = template.at("metadata.annotations");
                let metadata =
                    map! {"name": &key.name, "namespace": &key.namespace, "labels": labels, "annotations": annotations};
                cx.create(key.kind, map! {"metadata": metadata, "spec": template.get("spec")})?;
                let (claim, set_name) = (&key.name, set.name());
                cx.event(
                    set,
                    "SuccessfulCreate",
                    &format!("create Claim {claim} Pod {set_name}-{ordinal} in StatefulSet {set_name} success"),
                );
                cx.did(say!("Created claim {claim}.", claim));
            }
        }
    }
    Ok(())
}

pub fn create_pod(cx: &mut Context, set: &Object, revision: &Object, ordinal: i64) -> ApiResult<()> {
    create_claims(cx, set, ordinal)?;
    let name = format!("{}-{ordinal}", set.name());
    let mut pod = pods::from_template(set, &revisions::template(revision));

    pod.set("metadata.name", name.as_str());
    pod.set("spec.hostname", name.as_str());
    pod.set("spec.subdomain", set.at("spec.serviceName").clone().nonzero());
    let labels = pod.slot_at("metadata.labels");
    labels.put(REVISION_HASH, revision.name().into());
    labels.put("statefulset.kubernetes.io/pod-name", name.as_str().into());
    labels.put("apps.kubernetes.io/pod-index", ordinal.to_string().into());
    let as_volume = |(template, key): (&Value, Key)| {
        map! {"name": template.at("metadata.name"), "persistentVolumeClaim": map! {"claimName": &key.name}}
    };
    let claimed = Value::list(claims(set, ordinal).map(as_volume));
    let others =
        pod.items_at("spec.volumes").iter().filter(|volume| claimed.find("name", volume.str_at("name")).is_null());
    pod.set("spec.volumes", Value::list(claimed.items().iter().chain(others)).nonzero());

    let created = cx.create(Kind::Pod, pod);
    announce(cx, set, "Create", &name, created.as_ref().err());
    created?;
    cx.did(say!("Created pod {name} at revision {revision}.", name, revision = revisions::number(revision)));
    Ok(())
}

pub fn announce(cx: &mut Context, set: &Object, verb: &str, pod: &str, error: Option<&ApiError>) {
    let what = format!("{} Pod {pod} in StatefulSet {}", verb.to_ascii_lowercase(), set.name());
    match error {
        None => cx.event(set, &format!("Successful{verb}"), &format!("{what} successful")),
        Some(error) => cx.warn(set, &format!("Failed{verb}"), &format!("{what} failed error: {error}")),
    }
}

/// Under a `Delete` retention policy a claim gets an owner, and the garbage collector does the rest.
pub fn apply_retention(cx: &mut Context, set: &Object, pods: &[Object], ordinals: &Range<i64>) -> ApiResult<()> {
    let deletes = |when: &str| set.at("spec.persistentVolumeClaimRetentionPolicy").str_at(when) == "Delete";
    for pod in pods {
        let owner = match ordinals.contains(&ordinal(pod)) {
            false if deletes("whenScaled") => Some(pod),
            _ => deletes("whenDeleted").then_some(set),
        };
        for (_, key) in claims(set, ordinal(pod)) {
            let Some(claim) = cx.get(&key) else { continue };
            let foreign =
                claim.owner_references().iter().filter(|it| ![set.uid(), pod.uid()].contains(&it.str_at("uid")));
            let owners = Value::list(foreign.cloned().chain(owner.map(Object::as_controller)));
            cx.update(&claim, claim.with("metadata.ownerReferences", owners.nonzero()))?;
        }
    }
    Ok(())
}
