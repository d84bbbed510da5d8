//! Rules about other pods: affinity, anti-affinity and spread. Each counts pods in the domains of a node label.

use super::Refusal;
use crate::api::node;
use crate::api::placement::PodTerm;
use crate::api::{Object, Pod};
use crate::apiserver::{Group, Store};
use crate::say;
use crate::value::Value;

/// How many pods of some sort each value of a node label has.
struct Census<'a> {
    label: &'a str,
    counts: Value,
}

impl<'a> Census<'a> {
    fn take(store: &Store, nodes: &[Object], label: &'a str, counts_pod: &dyn Fn(&Object) -> bool) -> Census<'a> {
        let mut counts = Value::Null;
        for node in nodes.iter().filter(|node| node.labels().entry(label).is_some()) {
            let pods =
                store.members(Group::OnNode(node.name())).filter(|pod| !pod.is_finished() && counts_pod(pod)).count();
            let count = counts.slot(node.label(label));
            *count = (count.int().unwrap_or(0) + pods as i64).into();
        }
        Census { label, counts }
    }

    /// `None` if the node lacks the label.
    fn around(&self, node: &Object) -> Option<i64> {
        node.labels().entry(self.label).map(|domain| self.counts.get(domain.str()).int().unwrap_or(0))
    }

    fn all(&self) -> impl Iterator<Item = i64> {
        self.counts.entries().iter().filter_map(|(_, count)| count.int())
    }
}

enum Rule {
    Spread {
        max_skew: i64,
        least: i64,
        counts_itself: bool,
    },
    /// `is_first`: no pod matches anywhere but the pod itself would, so it may start the group.
    Affinity {
        is_first: bool,
    },
    AntiAffinity,
    /// A pod that is there already has anti-affinity against this one.
    Repelled,
    /// Not a rule but a wish: each matching pod adds this to the node's score.
    Prefer(i64),
}

pub struct Topology<'a>(Vec<(Rule, Census<'a>)>);

/// Whether a term of `holder`'s affinity or spread is about `other`.
fn selects(holder: &Object, term: PodTerm, other: &Object) -> bool {
    let in_scope = match term.namespaces() {
        _ if term.namespace_selector().is_some() => true,
        Some(listed) => listed.contains(&other.namespace()),
        None => other.namespace() == holder.namespace(),
    };
    let is_same = |key: &str| holder.labels().entry(key).is_none_or(|own| other.labels().get(key) == own);
    in_scope
        && term.selector().is_some_and(|selector| selector.matches(other.labels()))
        && term.match_label_keys().into_iter().all(is_same)
}

impl<'a> Topology<'a> {
    pub fn new(store: &'a Store, pod: Pod<'a>) -> Topology<'a> {
        let (spreads, mut rules) = (pod.spread_constraints(), Vec::new());
        let has_terms = !pod.pod_affinity().is_null() || !pod.pod_anti_affinity().is_null();
        let anyone_repels = store.cluster_tally().repelling > 0;
        if spreads.is_empty() && !has_terms && !anyone_repels {
            return Topology(rules);
        }
        let nodes = store.nodes();
        let census =
            |term: PodTerm<'a>| Census::take(store, nodes, term.topology_key(), &|other| selects(&pod, term, other));
        for spread in spreads {
            let eligible: Vec<Object> =
                nodes.iter().filter(|node| node::is_selected(pod.spec(), node)).cloned().collect();
            let counts = |other: &Object| !other.is_deleting() && selects(&pod, spread, other);
            let census = Census::take(store, &eligible, spread.topology_key(), &counts);
            let has_enough_domains = census.all().count() as i64 >= spread.min_domains();
            let least = census.all().min().filter(|_| has_enough_domains).unwrap_or(0);
            let rule = Rule::Spread { max_skew: spread.max_skew(), least, counts_itself: selects(&pod, spread, &pod) };
            rules
                .push((if spread.when_unsatisfiable() == "DoNotSchedule" { rule } else { Rule::Prefer(-100) }, census));
        }
        for term in pod.pod_affinity().required() {
            let census = census(term);
            rules.push((
                Rule::Affinity { is_first: census.all().sum::<i64>() == 0 && selects(&pod, term, &pod) },
                census,
            ));
        }
        rules.extend(pod.pod_anti_affinity().required().into_iter().map(|term| (Rule::AntiAffinity, census(term))));
        for (affinity, sign) in [(pod.pod_affinity(), 1), (pod.pod_anti_affinity(), -1)] {
            let wishes = affinity.preferred().into_iter();
            rules.extend(wishes.map(|wish| (Rule::Prefer(sign * wish.weight()), census(wish.pod_term()))));
        }
        let hosts = nodes.iter().filter(|node| anyone_repels && store.tally(Group::OnNode(node.name())).repelling > 0);
        let residents = hosts.flat_map(|node| store.members(Group::OnNode(node.name())));
        let mut labels: Vec<&str> = Vec::new();
        for label in
            residents.flat_map(|other| Pod(other).pod_anti_affinity().required()).map(|term| term.topology_key())
        {
            if !labels.contains(&label) {
                labels.push(label);
                let repels = |other: &Object| {
                    let mut own = Pod(other).pod_anti_affinity().required().into_iter();
                    own.any(|term| term.topology_key() == label && selects(other, term, &pod))
                };
                rules.push((Rule::Repelled, Census::take(store, nodes, label, &repels)));
            }
        }
        Topology(rules)
    }

    pub fn refusal(&self, node: &Object) -> Option<Refusal> {
        self.0.iter().find_map(|(rule, census)| {
            let (label, spread) = (census.label, "node(s) didn't match pod topology spread constraints");
            Some(match (rule, census.around(node)) {
                (Rule::Spread { .. }, None) => Refusal::new(
                    &format!("{spread} (missing required label)"),
                    say!("it lacks the label {label} to spread by", label),
                ),
                (Rule::Spread { max_skew, least, counts_itself }, Some(here)) => {
                    let would_have = here + i64::from(*counts_itself);
                    let skew = Some(would_have - least).filter(|skew| skew > max_skew)?;
                    Refusal::new(
                        spread,
                        say!(
                            "the skew would be {would_have} − {least} = {skew}, over `maxSkew` {max_skew}",
                            would_have,
                            least,
                            skew,
                            max_skew
                        ),
                    )
                }
                (Rule::Affinity { is_first: false }, Some(0)) | (Rule::Affinity { .. }, None) => Refusal::new(
                    "node(s) didn't match pod affinity rules",
                    say!("no pod that it must be near shares its {label}", label),
                ),
                (Rule::AntiAffinity, Some(count @ 1..)) => Refusal::new(
                    "node(s) didn't match pod anti-affinity rules",
                    say!("{count:pod} that it must avoid {count|shares|share} its {label}", count, label),
                ),
                (Rule::Repelled, Some(1..)) => Refusal::new(
                    "node(s) didn't satisfy existing pods anti-affinity rules",
                    say!("a pod that shares its {label} has anti-affinity against this one", label),
                ),
                _ => return None,
            })
        })
    }

    pub fn preference(&self, node: &Object) -> i64 {
        let of = |(rule, census): &(Rule, Census)| {
            if let Rule::Prefer(weight) = rule { weight * census.around(node).unwrap_or(0) } else { 0 }
        };
        self.0.iter().map(of).sum()
    }
}
