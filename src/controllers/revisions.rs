//! ControllerRevisions: how StatefulSets and DaemonSets remember their earlier templates.

use super::muster::Muster;
use super::ownership;
use crate::api::workload::REVISION_HASH;
use crate::api::{ControllerRevision, Kind, Object, Template, Workload};
use crate::apiserver::{ApiResult, Reason, Store, names};
use crate::runtime::Context;
use crate::value::{Value, sorted};
use crate::{map, say};

pub fn number(revision: &Object) -> i64 {
    ControllerRevision(revision).number()
}

pub fn template(revision: &Object) -> Value {
    ControllerRevision(revision).template_patch().with("$patch", Value::Null)
}

/// What the pods of a revision carry in their `controller-revision-hash` label.
pub fn pod_label(revision: &Object) -> &str {
    revision.labels().entry(REVISION_HASH).map_or(revision.name(), Value::str)
}

/// That label for the owner's present template, if one of its revisions holds it yet.
pub(crate) fn current_label<'a>(revisions: &'a [Object], owner: &Object) -> Option<&'a str> {
    revisions.iter().find(|revision| template(revision) == *owner.template()).map(pod_label)
}

/// Its place by age among its owner's revisions, which an undo does not change.
pub fn colour(store: &Store, revision: &Object) -> i64 {
    let siblings = store.owned_by(revision.controller_uid(), Kind::ControllerRevision);
    siblings.filter(|other| other.born() <= revision.born()).count() as i64
}

pub struct History {
    /// Lowest number first.
    all: Vec<Object>,
    /// The revision of the owner's present template.
    pub latest: Object,
}

impl History {
    /// Finds the owner's revisions, and makes sure that its template is the one with the highest number.
    pub fn bring_up_to_date(cx: &mut Context, owner: &Object) -> ApiResult<History> {
        let all = ownership::claim(cx, owner, Kind::ControllerRevision)?;
        let mut all = sorted(all, &|a, b| number(a).cmp(&number(b)));
        let next = all.last().map_or(0, number) + 1;
        let latest =
            match all.iter().rposition(|revision| template(revision) == *owner.template()).map(|at| all.remove(at)) {
                Some(same) if number(&same) == next - 1 => same,
                Some(same) => {
                    let renumbered = cx.update(&same, same.with("revision", next))?;
                    cx.did(say!("Renumbered revision {was} to {number}.", was = number(&same), number = next));
                    renumbered
                }
                None => record(cx, owner, next)?,
            };
        all.push(latest.clone());
        Ok(History { all, latest })
    }

    pub fn named(&self, name: &str) -> Option<&Object> {
        self.all.iter().find(|revision| revision.name() == name)
    }

    /// Deletes the oldest revisions beyond `revisionHistoryLimit` that no pod uses.
    pub(crate) fn trim(&self, cx: &mut Context, owner: &Object, pods: &Muster) -> ApiResult<()> {
        let is_unused = |revision: &&Object| {
            **revision != self.latest
                && revision.name() != Workload(owner).current_revision()
                && pods.count_at(pod_label(revision)) == 0
        };
        let unused: Vec<&Object> = self.all.iter().filter(is_unused).collect();
        // A DaemonSet counts the old revisions that are still in use toward the limit; a StatefulSet does not.
        let counted = if owner.kind() == Kind::DaemonSet { self.all.len() - 1 } else { unused.len() };
        for revision in unused.iter().take(counted.saturating_sub(Workload(owner).history_limit() as usize)) {
            cx.delete(revision)?;
            cx.did(say!(
                "Deleted revision {number}, which is beyond `revisionHistoryLimit`.",
                number = number(revision)
            ));
        }
        Ok(())
    }
}

fn record(cx: &mut Context, owner: &Object, number: i64) -> ApiResult {
    let data = map! {"spec": map! {"template": owner.template().with("$patch", "replace")}};
    let mut collisions = Workload(owner).collisions();
    loop {
        let hash = names::template_hash(owner.template(), collisions);
        let name = format!("{}-{hash}", owner.name());
        let mut labels = Template(owner.template()).labels().clone();
        labels.put(
            if owner.kind() == Kind::DaemonSet { REVISION_HASH } else { "controller.kubernetes.io/hash" },
            hash.into(),
        );
        let metadata = map! {
            "name": name.as_str(),
            "namespace": owner.namespace(),
            "labels": labels,
            "annotations": owner.annotations(),
            "ownerReferences": vec![owner.as_controller()],
        };
        match cx.create(Kind::ControllerRevision, map! {"metadata": metadata, "data": &data, "revision": number}) {
            Err(error) if error.reason == Reason::AlreadyExists => {
                let existing = cx.live().get(&owner.key().sibling(Kind::ControllerRevision, &name))?;
                if template(&existing) == *owner.template() {
                    return Ok(existing);
                }
                collisions += 1;
            }
            created => return created.inspect(|_| cx.did(say!("Recorded the template as revision {number}.", number))),
        }
    }
}
