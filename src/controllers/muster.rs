//! The pods of a StatefulSet or a DaemonSet: counts of them all, and a list of only those that need a look.

use super::ownership::ClaimedPods;
use crate::api::workload::REVISION_HASH;
use crate::api::{Duration, Object, Pod, Time};
use crate::apiserver::index::{Class, Entry, Index, Term};

const REVISION: &str = "revision";
/// In order of the time at which they became ready.
const READY: Class = Class::named("ready");
/// Not ready, terminating or finished.
const AILING: Class = Class::named("ailing");

pub(crate) struct Muster<'a> {
    pub index: Index<'a>,
    pub count: usize,
    pub ready: usize,
    pub available: usize,
    /// Those that are not both active and available, as [`ClaimedPods::in_order`] has them.
    pub unhealthy: Vec<Object>,
}

impl<'a> Muster<'a> {
    /// What the index must hold of a pod. `place` orders the pods of a revision.
    pub fn entries(pod: &Object, place: Term) -> Vec<Entry> {
        let mut entries = vec![Muster::revision_entry(pod, place)];
        entries.extend(pod.is_ready().then(|| READY.at(Pod(pod).ready_since().map_or(i64::MAX, |since| since.0))));
        entries.extend((!pod.is_ready() || !pod.is_active()).then(|| AILING.entry()));
        entries
    }

    /// With only this one, a pod that is not ready is counted, but is not listed as unhealthy.
    pub fn revision_entry(pod: &Object, place: Term) -> Entry {
        Class::of(REVISION, pod.label(REVISION_HASH)).at(place)
    }

    pub fn take(claimed: &ClaimedPods, index: Index<'a>, min_ready: Duration, now: Time) -> Muster<'a> {
        let since = Term::Number(now.0 - min_ready.0 + 1);
        let fresh: Vec<&Object> =
            index.members_from(&READY, since).take_while(|_| min_ready > Duration::ZERO).collect();
        let waiting = fresh.iter().copied().filter(|pod| pod.is_active());
        let unhealthy = claimed.in_order(&mut index.members(&AILING).chain(waiting));
        let (count, ready) = (index.classes(Term::Word(REVISION)).map(|it| index.size(it)).sum(), index.size(&READY));
        Muster { count, ready, available: ready - fresh.len(), unhealthy, index }
    }

    /// How many have this label of a revision.
    pub fn count_at(&self, hash: &str) -> usize {
        self.index.size(&Class::of(REVISION, hash))
    }

    /// The classes of the other revisions.
    pub fn outdated(&self, hash: &str) -> impl Iterator<Item = &Class> {
        self.index.classes(Term::Word(REVISION)).filter(move |Class(_, own)| own.str() != hash)
    }
}
