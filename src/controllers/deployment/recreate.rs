//! Recreate: stop every old pod, wait until the last has gone, and only then start the new ones.

use super::{Rollout, revision};
use crate::apiserver::{ApiResult, Group};
use crate::runtime::Context;
use crate::say;

/// Stops the old pods, and returns whether they have all gone.
pub(super) fn clear_the_way(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<bool> {
    let running: Vec<usize> = rollout.old().into_iter().filter(|old| rollout.set(*old).replicas() > 0).collect();
    if !running.is_empty() {
        cx.reason(say!("The strategy is `Recreate`: every old pod must stop before a new one starts."));
        return running.into_iter().try_for_each(|old| rollout.resize(cx, old, 0)).map(|()| false);
    }
    let pods_of =
        |old: usize| cx.cache().tally(Group::OwnedBy(rollout.set(old).uid())).pods.max(rollout.set(old).counts().all());
    let left: i64 = rollout.old().into_iter().map(pods_of).sum();
    if left > 0 {
        cx.remark(say!(
            "It waits: {left:old pod} {left|has|have} not gone yet, and terminating ones count here.",
            left
        ));
    }
    Ok(left == 0)
}

pub(super) fn start_new(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<()> {
    let replicas = rollout.object.replicas();
    if rollout.new.is_some_and(|new| rollout.set(new).replicas() == replicas) {
        cx.remark(say!("The new ReplicaSet has the desired size and no old pod is left, so there is nothing to do."));
        return Ok(());
    }
    cx.reason(say!("No old pod is in the way, so the new ReplicaSet gets all {replicas} at once.", replicas));
    match rollout.new {
        Some(new) => rollout.resize(cx, new, replicas),
        None => revision::create(cx, rollout, replicas).map(drop),
    }
}
