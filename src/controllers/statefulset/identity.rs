//! What makes a StatefulSet's pod itself: its ordinal, its host name and its claims.

use crate::api::workload::REVISION_HASH;
use crate::api::{Key, Kind, Object, StatefulSet, Template};
use crate::apiserver::index::{Class, Query, Scope, Term};
use crate::apiserver::{ApiError, ApiResult, Store};
use crate::controllers::{pods, revisions};
use crate::runtime::Context;
use crate::value::{Value, json, patch};
use crate::{map, say};
use std::ops::Range;

pub fn ordinal(pod: &Object) -> i64 {
    pod.name().rsplit('-').next().and_then(|last| last.parse().ok()).unwrap_or(-1)
}

/// Each claim template, with the key of the claim that it gives this ordinal.
fn claims(set: &Object, ordinal: i64) -> impl Iterator<Item = (Template<'_>, Key)> {
    StatefulSet(set).claim_templates().into_iter().map(move |template| {
        let name = format!("{}-{}-{ordinal}", template.name(), set.name());
        (template, set.key().sibling(Kind::PersistentVolumeClaim, &name))
    })
}

pub fn create_claims(cx: &mut Context, set: &Object, ordinal: i64) -> ApiResult<()> {
    for (template, key) in claims(set, ordinal) {
        match cx.get(&key) {
            Some(claim) if claim.is_deleting() => return Err(ApiError::already_exists(&key, true)),
            Some(_) => cx.reason(say!("Claim {name} is still there, so the pod gets its old data.", name = key.name)),
            None => {
                let labels = patch::merge(template.labels(), StatefulSet(set).match_labels());
                let annotations = template.annotations();
                let metadata =
                    map! {"name": &key.name, "namespace": &key.namespace, "labels": labels, "annotations": annotations};
                cx.create(key.kind, map! {"metadata": metadata, "spec": template.spec()})?;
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
    pod.set("spec.subdomain", Value::from(StatefulSet(set).service_name()).nonzero());
    let labels = pod.slot_at("metadata.labels");
    labels.put(REVISION_HASH, revision.name().into());
    labels.put("statefulset.kubernetes.io/pod-name", name.as_str().into());
    labels.put("apps.kubernetes.io/pod-index", ordinal.to_string().into());
    let as_volume = |(template, key): (Template, Key)| {
        map! {"name": template.name(), "persistentVolumeClaim": map! {"claimName": &key.name}}
    };
    let volumes = Template(&pod).volumes_after(claims(set, ordinal).map(as_volume).collect());
    pod.set("spec.volumes", volumes.nonzero());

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

/// The ordinals with a claim whose owners are not just those that the policy gives the claim of a wanted pod.
pub fn with_unusual_owners(store: &Store, set: &Object) -> Vec<i64> {
    let owners_term = |owners: &[Value]| Term::from(&*json::compact(&Value::list(owners)));
    let file = |claim: &Object| {
        let stem = claim.name().rsplit_once('-').map_or("", |(stem, _)| stem);
        vec![Class(stem.into(), owners_term(claim.owner_references())).entry()]
    };
    let index = store.index(Scope::All(Kind::PersistentVolumeClaim, set.namespace()), Query::new("owners", &[]), &file);
    let owner = (StatefulSet(set).retention_when_deleted() == "Delete").then(|| set.as_controller());
    let usual = owners_term(owner.as_slice());
    let stems = StatefulSet(set).claim_templates().into_iter().map(|it| format!("{}-{}", it.name(), set.name()));
    let unusual = stems.flat_map(|stem| index.classes(Term::from(&*stem))).filter(|Class(_, owners)| *owners != usual);
    unusual.flat_map(|class| index.members(class)).map(ordinal).collect()
}

/// Under a `Delete` retention policy a claim gets an owner, and the garbage collector does the rest.
pub fn apply_retention(cx: &mut Context, set: &Object, pods: &[Object], ordinals: &Range<i64>) -> ApiResult<()> {
    let policy = StatefulSet(set);
    for pod in pods {
        let owner = match ordinals.contains(&ordinal(pod)) {
            false if policy.retention_when_scaled() == "Delete" => Some(pod),
            _ => (policy.retention_when_deleted() == "Delete").then_some(set),
        };
        for (_, key) in claims(set, ordinal(pod)) {
            let Some(claim) = cx.get(&key) else { continue };
            let foreign = claim.owners().filter(|it| ![set.uid(), pod.uid()].contains(&it.uid()));
            let owners = Value::list(foreign.map(|it| it.0.clone()).chain(owner.map(Object::as_controller)));
            cx.update(&claim, claim.with("metadata.ownerReferences", owners.nonzero()))?;
        }
    }
    Ok(())
}
