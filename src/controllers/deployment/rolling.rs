//! RollingUpdate: grow the new ReplicaSet up to the ceiling, shrink the old ones down to the floor, and repeat.

use super::{Rollout, revision};
use crate::api::workload::Limits;
use crate::apiserver::ApiResult;
use crate::phrase::Phrase;
use crate::runtime::Context;
use crate::say;

/// How far the new ReplicaSet may grow. With a ceiling of 13 and 11 pods in all, there is room for 13 − 11 = 2.
#[derive(Clone, Copy)]
struct Growth {
    ceiling: i64,
    total: i64,
    /// How many pods it is short of `replicas`.
    missing: i64,
}

impl Growth {
    fn of(rollout: &Rollout, limits: Limits) -> Growth {
        let size = rollout.new.map_or(0, |new| rollout.set(new).replicas());
        Growth { ceiling: limits.ceiling(), total: rollout.total(), missing: limits.replicas - size }
    }

    fn pods(self) -> i64 {
        (self.ceiling - self.total).clamp(0, self.missing.max(0))
    }

    fn explain(self) -> Phrase {
        let Growth { ceiling, total, missing } = self;
        match ceiling - total {
            ..=0 => say!("The ReplicaSets add up to {total}, which leaves no room for a new pod.", total),
            room if room > missing => {
                say!(
                    "They add up to {total}: room for {ceiling} − {total} = {room}, but only {missing} {missing|is|are} missing.",
                    total,
                    ceiling,
                    room,
                    missing
                )
            }
            room => say!(
                "The ReplicaSets add up to {total}: room for {ceiling} − {total} = {room} more.",
                total,
                ceiling,
                room
            ),
        }
    }
}

/// How many old pods may stop. With 13 pods, 4 of them new and not available yet, and a floor of 8: 13 − 4 − 8 = 1.
#[derive(Clone, Copy)]
struct Slack {
    total: i64,
    new_unavailable: i64,
    floor: i64,
}

impl Slack {
    fn pods(self) -> i64 {
        self.total - self.new_unavailable - self.floor
    }

    fn explain(self) -> Phrase {
        let Slack { total, new_unavailable, floor } = self;
        let (spare, counted) = (self.pods(), total - new_unavailable);
        match (spare, new_unavailable) {
            (..=0, 0) => say!("There {total|is|are} only {total:pod}, so no old one may go.", total),
            (..=0, _) => say!(
                "Of {total:pod}, {new_unavailable} {new_unavailable|is|are} new and not available yet. That leaves {counted}, so no old pod may go.",
                total,
                new_unavailable,
                counted,
            ),
            (_, 0) => say!("Of {total:pod}, {total} − {floor} = {spare} may go.", total, floor, spare),
            _ => say!(
                "Of {total:pod}, {new_unavailable} {new_unavailable|is|are} new and not available yet: {total} − {new_unavailable} − {floor} = {spare} may go.",
                total,
                new_unavailable,
                floor,
                spare,
            ),
        }
    }
}

pub(super) fn advance(cx: &mut Context, rollout: &mut Rollout, limits: Limits) -> ApiResult<()> {
    let has_old_pods = rollout.old().into_iter().any(|old| rollout.set(old).replicas() > 0);
    let growth = Growth::of(rollout, limits);
    if growth.missing > 0 && has_old_pods {
        cx.reason(limits.explain_ceiling());
        cx.reason(growth.explain());
    } else if growth.missing > 0 {
        cx.reason(say!(
            "No old pod is in the way, so the new ReplicaSet gets all {replicas} at once.",
            replicas = limits.replicas
        ));
    }
    let new = match rollout.new {
        None => revision::create(cx, rollout, growth.pods())?,
        Some(new) if growth.missing < 0 => {
            cx.reason(say!("The new ReplicaSet may never be larger than `replicas`."));
            return rollout.resize(cx, new, limits.replicas);
        }
        Some(new) if growth.pods() > 0 => return rollout.resize(cx, new, rollout.set(new).replicas() + growth.pods()),
        Some(new) => new,
    };
    if has_old_pods {
        return shrink_old(cx, rollout, new, limits);
    }
    let (replicas, available) = (limits.replicas, rollout.set(new).available());
    cx.remark(match available < replicas {
        true => say!(
            "The sizes are right. It waits for the pods: {available} of {replicas} available.",
            available,
            replicas
        ),
        false => say!("The actual state is the desired one, so there is nothing to do."),
    });
    Ok(())
}

fn shrink_old(cx: &mut Context, rollout: &mut Rollout, new: usize, limits: Limits) -> ApiResult<()> {
    let (floor, new) = (limits.floor(), rollout.set(new));
    let slack = Slack { total: rollout.total(), new_unavailable: new.replicas() - new.available(), floor };
    cx.reason(limits.explain_floor());
    cx.reason(slack.explain());
    cx.remark(say!("It can neither add a pod nor remove one, so it waits for a new pod to become available."));
    if slack.pods() <= 0 {
        return Ok(());
    }

    // Old pods that are unavailable anyway go first, or a broken revision could block its own repair.
    let mut left = slack.pods();
    for old in rollout.old() {
        let (size, revision) = (rollout.set(old).replicas(), rollout.set(old).revision());
        let sick = size - rollout.set(old).available();
        if size > 0 && sick < 0 && left > 0 {
            cx.remark(say!(
                "Revision {revision} has not caught up with its last change of size, so it waits for that.",
                revision
            ));
            return Ok(());
        }
        if sick.min(left) > 0 {
            cx.reason(say!(
                "Revision {revision} has {sick:unavailable pod}. Those go first, at no cost.",
                revision,
                sick
            ));
            rollout.resize(cx, old, size - sick.min(left))?;
            left -= sick.min(left);
        }
    }

    let available = rollout.sum(|set| set.available());
    let mut spare = available - floor;
    if spare > 0 && spare != slack.pods() {
        cx.reason(say!(
            "{available} {available|is|are} available, so {available} − {floor} = {spare} of those may go.",
            available,
            floor,
            spare
        ));
    }
    for old in rollout.old() {
        let size = rollout.set(old).replicas();
        if size.min(spare) > 0 {
            rollout.resize(cx, old, size - size.min(spare))?;
            spare -= size.min(spare);
        }
    }
    Ok(())
}
