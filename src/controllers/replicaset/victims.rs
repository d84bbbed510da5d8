//! Which pods go when there are too many.

use crate::api::{Object, Pod, Time};
use crate::phrase::Phrase;
use crate::say;
use crate::value::text::digest;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The rules in their order of precedence. For each, the pod with the lower number goes first.
fn rank(pod: Pod, neighbours: u64, now: Time) -> [i64; 8] {
    // Ages count by their order of magnitude, so that pods of about one age are equals.
    let magnitude = |since: Time| i64::from(((now - since).0.max(1) as u64).saturating_mul(1_000_000).ilog2());
    [
        (!pod.node().is_empty()).into(),
        pod.is_running().into(),
        pod.is_ready().into(),
        pod.deletion_cost(),
        -(neighbours as i64),
        pod.ready_since().map_or(0, magnitude),
        -pod.restarts(),
        magnitude(pod.created()),
    ]
}

fn explain(rule: Option<usize>) -> Phrase {
    match rule {
        Some(0) => say!("Pods that have no node yet go first."),
        Some(1) => say!("Pods that are still Pending go before running ones."),
        Some(2) => say!("Pods that are not ready go before ready ones."),
        Some(3) => say!("The lowest `pod-deletion-cost` goes first."),
        Some(4) => say!("Pods that share a node with more of their kin go first."),
        Some(5) => say!("The pod that has been ready for the shortest time goes first."),
        Some(6) => say!("The pod with the most restarts goes first."),
        Some(_) => say!("The newest pod goes first."),
        None => say!("No rule tells these pods apart. A real cluster would pick any; here the newest goes."),
    }
}

/// The `count` pods to delete, and the rule that parted the last of them from the first to stay.
pub fn choose<'a>(
    pods: &[&'a Object],
    relatives: &[&'a Object],
    count: usize,
    now: Time,
) -> (Vec<Object>, Option<Phrase>) {
    if count >= pods.len() {
        return (pods.iter().copied().cloned().collect(), None);
    }
    // With its digest first, a node's name is compared only once.
    let place = |pod: &'a Object| (digest(0, Pod(pod).node()), Pod(pod).node());
    let mut crowding = BTreeMap::new();
    for relative in relatives {
        *crowding.entry(place(relative)).or_insert(0) += 1;
    }
    // Among equals the newest goes, and that is the last.
    let entry = |(index, pod): (usize, &&'a Object)| {
        let neighbours = crowding.get(&place(pod)).copied().unwrap_or(0);
        (Reverse(rank(Pod(pod), neighbours, now)), index)
    };
    let mut line: BinaryHeap<_> = pods.iter().enumerate().map(entry).collect();
    let ranked: Vec<_> = std::iter::from_fn(|| line.pop()).take(count + 1).collect();
    let (Reverse(last_to_go), _) = ranked[count.saturating_sub(1)];
    let (Reverse(first_to_stay), _) = ranked[count];
    let deciding = last_to_go.iter().zip(first_to_stay).position(|(goes, stays)| *goes != stays);
    (ranked[..count].iter().map(|(_, index)| pods[*index].clone()).collect(), Some(explain(deciding)))
}
