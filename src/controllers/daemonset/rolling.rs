//! A DaemonSet's rolling update: node by node, either deleting first or creating first.

use super::{Daemons, Moves, Post};
use crate::api::workload::{Rounding, Share};
use crate::api::{Object, Pod};
use crate::runtime::Context;
use crate::say;

pub(super) fn plan(cx: &mut Context, daemons: &Daemons) -> Moves {
    let outdated =
        daemons.settled_old + daemons.posts.iter().filter(|post| pod_of(daemons, post, false).is_some()).count();
    if outdated == 0 {
        return Moves::default();
    }
    if !daemons.set.is_rolling() {
        cx.remark(say!(
            "{outdated:pod} {outdated|is|are} out of date, but under `OnDelete` only you replace them.",
            outdated
        ));
        return Moves::default();
    }
    cx.remark(say!(
        "{outdated:pod} {outdated|is|are} out of date. It waits for a new pod to become available.",
        outdated
    ));
    let set = daemons.set;
    let (field, limit) = limit(daemons);
    cx.reason(say!("{field}: {share}.", field, share = limit.arithmetic()));
    // A percentage of no nodes is 0, and stays so.
    let most = limit.pods.max((daemons.eligible() > 0 || !cx.live().rules.enforces_policies()).into());
    if set.surges() && most > 0 { create_first(cx, daemons, most) } else { delete_first(cx, daemons, most) }
}

/// How many nodes may be in the middle of their update, and the field that says so.
pub(super) fn limit(daemons: &Daemons) -> (&'static str, Share) {
    let set = daemons.set;
    let (field, given) =
        if set.surges() { ("maxSurge", set.max_surge()) } else { ("maxUnavailable", set.max_unavailable()) };
    (field, Share::of(given, daemons.eligible() as i64, Rounding::Up))
}

/// The node's up-to-date pod, or its outdated one, unless that is terminating.
fn pod_of<'a>(daemons: &Daemons, post: &'a Post, new: bool) -> Option<&'a Object> {
    post.pods.iter().find(|pod| !pod.is_deleting() && daemons.is_new(pod) == new)
}

fn delete_first(cx: &mut Context, daemons: &Daemons, limit: i64) -> Moves {
    let (mut moves, mut healthy_old, mut unavailable) = (Moves::default(), Vec::new(), daemons.starting as i64);
    // An old pod goes from a tainted node too, although no new one will take its place.
    for post in daemons.posts.iter().filter(|post| post.should_run || !post.pods.is_empty()) {
        match (pod_of(daemons, post, false), pod_of(daemons, post, true)) {
            (Some(old), None) if daemons.is_available(cx, old) => healthy_old.push(old.clone()),
            (None, Some(new)) if daemons.is_available(cx, new) => {}
            (Some(old), None) => {
                cx.reason(say!("{name} is out of date and unavailable, so it goes at no cost.", name = old.name()));
                moves.delete.push(old.clone());
                unavailable += 1;
            }
            _ => unavailable += 1,
        }
    }
    let spare = (limit - unavailable).max(0);
    cx.reason(say!(
        "{unavailable:node} {unavailable|has|have} no available pod, so {spare} more may be replaced.",
        unavailable,
        spare
    ));
    moves.delete.extend(healthy_old.into_iter().take(spare as usize));
    moves
}

fn create_first(cx: &mut Context, daemons: &Daemons, limit: i64) -> Moves {
    let (mut moves, mut candidates, mut surging) = (Moves::default(), Vec::new(), 0i64);
    let mut stranded = Vec::new();
    for post in &daemons.posts {
        match (pod_of(daemons, post, false), pod_of(daemons, post, true)) {
            (None, _) => {}
            (Some(old), None) if !post.should_run => stranded.push(old),
            (Some(old), None) if daemons.is_available(cx, old) => candidates.push(post.node.clone()),
            (Some(_), None) => moves.create_on.push(post.node.clone()),
            (Some(old), Some(new)) if daemons.is_available(cx, new) || !old.is_ready() => {
                cx.reason(say!("The old pod on {node} is no longer needed.", node = post.node.name()));
                moves.delete.push(old.clone());
            }
            (Some(_), Some(_)) => surging += 1,
        }
    }
    let spare = (limit - surging).max(0);
    cx.reason(say!("{surging:node} {surging|runs|run} two pods now, so {spare} more may.", surging, spare));
    moves.create_on.extend(candidates.into_iter().take(spare as usize));

    // An old pod on a tainted node gets no successor. It stays only while it serves, and too few others do.
    let is_serving = |pod: &&Object| !pod.is_deleting() && daemons.is_available(cx, pod);
    let serving =
        daemons.settled_serving() + daemons.posts.iter().flat_map(|post| &post.pods).filter(is_serving).count();
    let (useful, useless): (Vec<_>, Vec<_>) = stranded.into_iter().partition(is_serving);
    for old in useful.into_iter().take(serving.saturating_sub(daemons.eligible())).chain(useless) {
        cx.reason(say!("The old pod on {node} is no longer needed.", node = Pod(old).node()));
        moves.delete.push(old.clone());
    }
    moves
}
