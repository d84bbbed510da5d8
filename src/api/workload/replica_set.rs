//! What a ReplicaSet's tree means.

use super::{REVISION, REVISION_HISTORY, TEMPLATE_HASH};
use crate::api::Object;
use crate::api::view::view;
use crate::value::Value;

view! {
    pub ReplicaSet(Object) {
        counts: ReplicaCounts<'a> = "status";
    }
}

view! {
    /// The pods that a ReplicaSet or a Deployment last reported in its status.
    pub(crate) ReplicaCounts(Value) {
        all: i64 = "replicas";
        updated: i64 = "updatedReplicas";
        ready: i64 = "readyReplicas";
        available: i64 = "availableReplicas";
    }
}

impl<'a> ReplicaCounts<'a> {
    pub fn of(workload: &'a Value) -> ReplicaCounts<'a> {
        ReplicaCounts(workload.get("status"))
    }
}

impl ReplicaSet<'_> {
    pub fn revision(self) -> i64 {
        self.annotation(REVISION).parse::<i32>().unwrap_or(0).into()
    }

    /// The number that it had when it was made: an undo gives it a new one.
    pub fn first_revision(self) -> i64 {
        let first = self.annotation(REVISION_HISTORY).split(',').next().and_then(|first| first.parse::<i32>().ok());
        first.map_or(self.revision(), i64::from)
    }

    pub fn available(self) -> i64 {
        self.counts().available()
    }

    /// Its template as the Deployment gave it.
    pub fn template_without_hash(self) -> Value {
        without_hash(self.template())
    }

    pub fn has_template(self, template: &Value) -> bool {
        let own = self.template();
        own.get("spec") == template.get("spec") && without_hash(own) == without_hash(template)
    }
}

fn without_hash(template: &Value) -> Value {
    let mut labels = template.at("metadata.labels").clone();
    labels.put(TEMPLATE_HASH, Value::Null);
    template.with("metadata.labels", labels.nonzero())
}
