//! What is asked of all an owner's pods again and again, so each version of a pod works it out once.

use super::{Field, Object, Pod, Time};
use crate::value::Text;
use std::cell::OnceCell;

const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

#[derive(Debug)]
pub(super) struct Vitals {
    pub created: Time,
    pub ready_since: Option<Time>,
    pub restarts: i64,
    pub deletion_cost: i32,
    pub is_running: bool,
    pub summary: OnceCell<Text>,
}

impl Vitals {
    pub fn of(pod: &Object) -> Vitals {
        let statuses = Pod(pod).container_statuses();
        let ready = pod.field(Field::Conditions).find("type", "Ready");
        Vitals {
            created: Time::of(pod.at("metadata.creationTimestamp")).unwrap_or_default(),
            ready_since: Time::of(ready.get("lastTransitionTime")).filter(|_| ready.str_at("status") == "True"),
            restarts: statuses.map(|status| status.int_at("restartCount")).fold(0, i64::saturating_add),
            deletion_cost: pod.annotations().get(DELETION_COST).str().parse().unwrap_or(0),
            is_running: Pod(pod).phase() == "Running",
            summary: OnceCell::new(),
        }
    }
}
