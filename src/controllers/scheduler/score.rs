//! Choosing among the nodes that fit. The real scheduler adds up weighted scores; this takes the same wishes in turn.

use super::filter::{Candidate, Offer};
use crate::api::node;
use crate::api::{Object, Pod};
use crate::apiserver::Group;
use crate::apiserver::index::{Class, Query, Scope};
use crate::phrase::Phrase;
use crate::say;

/// With more siblings than this, spreading by load spreads them as well, and costs less to work out.
const MOST_SIBLINGS: i64 = 50;

pub fn best(candidate: &Candidate, fitting: &[Offer]) -> Option<(Object, Phrase)> {
    let (store, pod) = (candidate.store, candidate.pod);
    let owner = pod.controller_uid();
    let file = |other: &Object| Vec::from_iter(other.is_active().then(|| Class::of("node", Pod(other).node()).entry()));
    let siblings = (store.tally(Group::OwnedBy(owner)).pods <= MOST_SIBLINGS)
        .then(|| store.index(Scope::PodsOf(owner), Query::new("siblings", &[]), &file));
    let wishes = pod.node_preferences();
    let costs = |&Offer { node, milli_cpu, pods }: &Offer| {
        let granted = wishes.iter().filter(|wish| node::matches_term(wish.node_term(), node));
        [
            node::untolerated(pod.spec(), node, &["PreferNoSchedule"]).is_some().into(),
            -granted.map(|wish| wish.weight()).sum::<i64>() - candidate.topology.preference(node),
            siblings.as_ref().map_or(0, |it| it.size(&Class::of("node", &node.key().name)) as i64),
            milli_cpu,
            pods,
        ]
    };
    let scored: Vec<([i64; 5], &Object)> = fitting.iter().map(|offer| (costs(offer), offer.node)).collect();
    let (lowest, winner) = scored.iter().min_by_key(|(costs, _)| *costs)?;
    let (count, node) = (fitting.len(), winner.name());
    let why = match (0..lowest.len()).find(|wish| scored.iter().any(|(costs, _)| costs[*wish] != lowest[*wish])) {
        _ if count == 1 => say!("Only {node} fits.", node),
        Some(0) => say!("{count} nodes fit. {node} has no `PreferNoSchedule` taint against it.", count, node),
        Some(1) => say!("{count} nodes fit. {node} suits the pod's preferences best.", count, node),
        Some(2) => say!(
            "{count} nodes fit. {node} has the fewest pods of the same owner: {siblings}.",
            count,
            node,
            siblings = lowest[2]
        ),
        Some(_) => say!("{count} nodes fit. {node} is the least busy, with {pods:pod}.", count, node, pods = lowest[4]),
        None => say!("{count} nodes fit equally well, so it takes the first.", count),
    };
    Some(((*winner).clone(), why))
}
