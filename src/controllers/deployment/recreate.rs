//! Recreate: stop every old pod, wait until the last has gone, and only then start the new ones.

use super::{Rollout, revision};
use crate::apiserver::{ApiResult, Group};
use crate::runtime::Context;
use crate::say;

pub(super) fn advance(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<()> {
    let running: Vec<usize> = rollout.old().into_iter().filter(|old| rollout.set(*old).replicas() > 0).collect();
    if !running.is_empty() {
        cx.reason(say!("The strategy is `Recreate`: every old pod must stop before a new one starts."));
        return running.into_iter().try_for_each(|old| rollout.resize(cx, old, 0));
    }
    let pods_of = |old: usize| {
        cx.cache().tally(Group::OwnedBy(rollout.set(old).uid())).pods.max(rollout.set(old).int_at("status.replicas"))
    };
    let left: i64 = rollout.old().into_iter().map(pods_of).sum();
    if left > 0 {
        cx.remark(say!(
            "It waits: {left:old pod} {left|has|have} not gone yet, and terminating ones count here.",
            left
        ));
        return Ok(());
    }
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
