//! Rules about other pods: affinity, anti-affinity and spread. Each counts pods in the domains of a node label.

use super::Refusal;
use super::domains::{self, Census, selects};
use crate::api::placement::PodTerm;
use crate::api::{Object, Pod};
use crate::apiserver::Store;
use crate::say;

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

impl Rule {
    /// `around` counts the pods in the node's domain, unless the node lacks the label.
    fn is_broken(&self, around: Option<i64>) -> bool {
        match (self, around) {
            (Rule::Spread { max_skew, least, counts_itself }, Some(here)) => {
                here + i64::from(*counts_itself) - least > *max_skew
            }
            (Rule::Spread { .. } | Rule::Affinity { .. }, None)
            | (Rule::Affinity { is_first: false }, Some(0))
            | (Rule::AntiAffinity | Rule::Repelled, Some(1..)) => true,
            _ => false,
        }
    }
}

impl<'a> Topology<'a> {
    pub fn new(store: &'a Store, pod: Pod<'a>) -> Topology<'a> {
        let (spreads, mut rules) = (pod.spread_constraints(), Vec::new());
        let has_terms = !pod.pod_affinity().is_null() || !pod.pod_anti_affinity().is_null();
        let anyone_repels = store.cluster_tally().repelling > 0;
        if spreads.is_empty() && !has_terms && !anyone_repels {
            return Topology(rules);
        }
        let census = |term: PodTerm<'a>| Census::for_affinity(store, pod, term);
        for spread in spreads {
            let (census, domains) = (Census::for_spread(store, pod, spread), domains::count(store, pod, spread));
            let least = if domains as i64 >= spread.min_domains() { census.least_among(domains) } else { 0 };
            let rule = Rule::Spread { max_skew: spread.max_skew(), least, counts_itself: selects(&pod, spread, &pod) };
            rules
                .push((if spread.when_unsatisfiable() == "DoNotSchedule" { rule } else { Rule::Prefer(-100) }, census));
        }
        for term in pod.pod_affinity().required() {
            let census = census(term);
            rules.push((Rule::Affinity { is_first: census.is_empty() && selects(&pod, term, &pod) }, census));
        }
        rules.extend(pod.pod_anti_affinity().required().into_iter().map(|term| (Rule::AntiAffinity, census(term))));
        for (affinity, sign) in [(pod.pod_affinity(), 1), (pod.pod_anti_affinity(), -1)] {
            let wishes = affinity.preferred().into_iter();
            rules.extend(wishes.map(|wish| (Rule::Prefer(sign * wish.weight()), census(wish.pod_term()))));
        }
        if anyone_repels {
            rules.extend(Census::of_repellers(store, pod).into_iter().map(|census| (Rule::Repelled, census)));
        }
        Topology(rules)
    }

    pub fn allows(&self, node: &Object) -> bool {
        self.0.iter().all(|(rule, census)| !rule.is_broken(census.around(node)))
    }

    pub fn refusal(&self, node: &Object) -> Option<Refusal> {
        self.0.iter().filter(|(rule, census)| rule.is_broken(census.around(node))).find_map(|(rule, census)| {
            let (label, spread) = (census.label, "node(s) didn't match pod topology spread constraints");
            Some(match (rule, census.around(node)) {
                (Rule::Spread { .. }, None) => Refusal::new(
                    &format!("{spread} (missing required label)"),
                    say!("it lacks the label {label} to spread by", label),
                ),
                (Rule::Spread { max_skew, least, counts_itself }, Some(here)) => {
                    let would_have = here + i64::from(*counts_itself);
                    let skew = would_have - least;
                    Refusal::by_others(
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
                (Rule::Affinity { .. }, _) => Refusal::new(
                    "node(s) didn't match pod affinity rules",
                    say!("no pod that it must be near shares its {label}", label),
                ),
                (Rule::AntiAffinity, Some(count)) => Refusal::by_others(
                    "node(s) didn't match pod anti-affinity rules",
                    say!("{count:pod} that it must avoid {count|shares|share} its {label}", count, label),
                ),
                (Rule::Repelled, _) => Refusal::by_others(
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
