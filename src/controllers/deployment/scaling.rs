//! Following a change of `replicas`, which is not a rollout and comes before one.

use super::Rollout;
use crate::api::workload::{DESIRED_REPLICAS, MAX_REPLICAS};
use crate::apiserver::ApiResult;
use crate::runtime::Context;
use crate::say;
use crate::value::sorted;

pub(super) fn follow_replicas(cx: &mut Context, rollout: &mut Rollout) -> ApiResult<()> {
    let (active, replicas) = (rollout.active(), rollout.object.replicas());
    cx.remark(say!("The ReplicaSets have the right sizes for {replicas:replica} already.", replicas));
    if active.len() <= 1 {
        let Some(only) = active.first().copied().or(rollout.new).or(rollout.old().pop()) else { return Ok(()) };
        if rollout.set(only).replicas() == replicas {
            // A flaw of Kubernetes 1.34: with no resize the note is not renewed, so every reconcile ends here.
            if rollout.was_rescaled() {
                cx.remark(say!(
                    "Revision {revision} has the right size, but is marked as sized for another `replicas`. No rollout can go on until `replicas` changes again.",
                    revision = rollout.set(only).revision()
                ));
            }
            return Ok(());
        }
        cx.reason(say!("A change of `replicas` makes no new revision: the one ReplicaSet in use takes the new size."));
        return rollout.resize(cx, only, replicas);
    }
    let is_saturated = |new: &usize| {
        let set = rollout.set(*new);
        set.replicas() == replicas
            && set.available() == replicas
            && set.annotation(DESIRED_REPLICAS) == replicas.to_string()
    };
    if let Some(new) = rollout.new.filter(is_saturated) {
        cx.reason(say!("The new ReplicaSet has all {replicas} available, so the old ones are not needed.", replicas));
        return active.into_iter().filter(|index| *index != new).try_for_each(|old| rollout.resize(cx, old, 0));
    }
    if rollout.deployment().limits().is_some() { share_out(cx, rollout, active) } else { Ok(()) }
}

/// In the middle of a rollout, each ReplicaSet keeps its share. When the ceiling goes from 13 to 18, sizes 8 and 5
/// become 8 × 18 / 13 ≈ 11 and 5 × 18 / 13 ≈ 7.
fn share_out(cx: &mut Context, rollout: &mut Rollout, active: Vec<usize>) -> ApiResult<()> {
    let allowed = if rollout.object.replicas() > 0 { rollout.deployment().ceiling() } else { 0 };
    let total = rollout.total();
    let change = allowed - total;
    if change != 0 {
        cx.reason(say!("A rollout is under way, so the change from {total} to {allowed} pods, surge included, is shared in proportion.", total, allowed));
    }
    // The largest first; among equals, the newer when adding and the older when removing.
    let precedence = |index: &usize| (-rollout.set(*index).replicas(), -change.signum() * *index as i64);
    let mut sizes: Vec<(usize, i64)> = Vec::new();
    let mut left = change;
    for index in sorted(active, &|a, b| precedence(a).cmp(&precedence(b))) {
        let (set, mut step) = (rollout.set(index), 0);
        let (size, revision) = (set.replicas(), set.revision());
        let noted = set.annotation(MAX_REPLICAS).parse::<i32>().ok().filter(|noted| *noted > 0);
        let before = noted.map_or(rollout.deployment().counts().all(), i64::from);
        if left != 0 && before > 0 {
            let share = (size * allowed + before / 2) / before;
            cx.reason(say!(
                "Revision {revision}: {size} × {allowed} / {before} rounds to {share}.",
                revision,
                size,
                allowed,
                before,
                share
            ));
            step = if change > 0 { (share - size).min(left) } else { (share - size).max(left) };
        }
        left -= step;
        sizes.push((index, size + step));
    }
    if left != 0 {
        cx.reason(say!("The remainder, {left}, goes to the largest.", left));
        sizes[0].1 = (sizes[0].1 + left).max(0);
    }
    sizes.into_iter().try_for_each(|(index, size)| rollout.resize(cx, index, size))
}
