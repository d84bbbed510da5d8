//! Rules about other pods: affinity, anti-affinity and spread. Each counts pods in the domains of a node label.

use super::Refusal;
use crate::api::node::{self, PREFERRED, REQUIRED};
use crate::api::{Object, Pod, Selector};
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
fn selects(holder: &Object, term: &Value, other: &Object) -> bool {
    let in_scope = match term.get("namespaces") {
        _ if term.has("namespaceSelector") => true,
        listed if listed.is_list() => listed.holds(other.namespace()),
        _ => other.namespace() == holder.namespace(),
    };
    let is_same = |key: &Value| holder.labels().entry(key.str()).is_none_or(|own| other.labels().get(key.str()) == own);
    in_scope
        && term.has("labelSelector")
        && Selector::of(term.get("labelSelector")).matches(other.labels())
        && term.items_at("matchLabelKeys").iter().all(is_same)
}

fn terms<'a>(pod: &'a Object, sort: &str, strength: &str) -> &'a [Value] {
    pod.at("spec.affinity").get(sort).get(strength).items()
}

impl<'a> Topology<'a> {
    pub fn new(store: &'a Store, pod: Pod<'a>) -> Topology<'a> {
        let (spreads, mut rules) = (pod.0.items_at("spec.topologySpreadConstraints"), Vec::new());
        let has_terms = pod.has("spec.affinity.podAffinity") || pod.has("spec.affinity.podAntiAffinity");
        let anyone_repels = store.cluster_tally().repelling > 0;
        if spreads.is_empty() && !has_terms && !anyone_repels {
            return Topology(rules);
        }
        let nodes = store.nodes();
        let census = |term: &'a Value| {
            Census::take(store, nodes, term.str_at("topologyKey"), &|other| selects(&pod, term, other))
        };
        for spread in spreads {
            let eligible: Vec<Object> =
                nodes.iter().filter(|node| node::is_selected(pod.spec(), node)).cloned().collect();
            let counts = |other: &Object| !other.is_deleting() && selects(&pod, spread, other);
            let census = Census::take(store, &eligible, spread.str_at("topologyKey"), &counts);
            let has_enough_domains = census.all().count() as i64 >= spread.int_at("minDomains");
            let least = census.all().min().filter(|_| has_enough_domains).unwrap_or(0);
            let rule =
                Rule::Spread { max_skew: spread.int_at("maxSkew"), least, counts_itself: selects(&pod, spread, &pod) };
            rules.push((
                if spread.str_at("whenUnsatisfiable") == "DoNotSchedule" { rule } else { Rule::Prefer(-100) },
                census,
            ));
        }
        for term in terms(pod.0, "podAffinity", REQUIRED) {
            let census = census(term);
            rules.push((
                Rule::Affinity { is_first: census.all().sum::<i64>() == 0 && selects(&pod, term, &pod) },
                census,
            ));
        }
        rules.extend(terms(pod.0, "podAntiAffinity", REQUIRED).iter().map(|term| (Rule::AntiAffinity, census(term))));
        for (sort, sign) in [("podAffinity", 1), ("podAntiAffinity", -1)] {
            let wishes = terms(pod.0, sort, PREFERRED).iter();
            rules.extend(
                wishes.map(|wish| (Rule::Prefer(sign * wish.int_at("weight")), census(wish.get("podAffinityTerm")))),
            );
        }
        let hosts = nodes.iter().filter(|node| anyone_repels && store.tally(Group::OnNode(node.name())).repelling > 0);
        let residents = hosts.flat_map(|node| store.members(Group::OnNode(node.name())));
        let mut labels: Vec<&str> = Vec::new();
        for label in
            residents.flat_map(|other| terms(other, "podAntiAffinity", REQUIRED)).map(|term| term.str_at("topologyKey"))
        {
            if !labels.contains(&label) {
                labels.push(label);
                let repels = |other: &Object| {
                    let mut own = terms(other, "podAntiAffinity", REQUIRED).iter();
                    own.any(|term| term.str_at("topologyKey") == label && selects(other, term, &pod))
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
