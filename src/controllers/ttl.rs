//! The TTL controller deletes a finished Job once its `ttlSecondsAfterFinished` has passed.

use crate::api::{Job, Key, Kind, Object, Time};
use crate::apiserver::{ApiResult, DeleteOptions, Propagation};
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::say;

pub const CONTROLLER: Controller = Controller {
    name: "ttl-after-finished",
    title: || say!("TTL controller"),
    component: "ttl-after-finished-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        if let Some(job) = change.after.as_ref().filter(|it| it.kind() == Kind::Job && expiry(it).is_some()) {
            watch.wake(job.key());
        }
    },
    reconcile,
};

fn expiry(job: &Object) -> Option<Time> {
    let lifetime = Job(job).time_to_live().filter(|_| !job.is_deleting())?;
    Some(Job(job).finished_at()? + lifetime)
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some((job, expiry)) = cx.get(key).and_then(|job| Some((job.clone(), expiry(&job)?))) else {
        return cx.gone(key);
    };
    let name = job.name();
    cx.actual(say!("Job {name} finished at {time}", name, time = Job(&job).finished_at().unwrap_or_default()));
    cx.desired(say!("Gone at {expiry}", expiry));
    if expiry > cx.now() {
        cx.remark(say!("The Job may stay for another {left}.", left = expiry - cx.now()));
        return Ok(Requeue::at(Some(expiry)));
    }
    cx.delete_with(&job, DeleteOptions { propagation: Propagation::Foreground, grace_seconds: None })?;
    cx.did(say!("Deleted Job {name}, whose time to live has run out.", name));
    Ok(Requeue::Done)
}
