//! How many pods of some sort there are in each domain, which is a value of a node label.

use crate::api::placement::PodTerm;
use crate::api::{Kind, Object, Pod, node};
use crate::apiserver::Store;
use crate::apiserver::index::{Class, Index, Query, Scope, Term};
use crate::value::{Value, json, sorted};

const DOMAIN: &str = "domain";
const TOPOLOGY_KEY: &str = "topologyKey";

pub struct Census<'a> {
    pub label: &'a str,
    index: Index<'a>,
    facet: Term,
}

/// Whether a term of `holder`'s affinity or spread is about `other`.
pub fn selects(holder: &Object, term: PodTerm, other: &Object) -> bool {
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

/// All that [`selects`] reads of the holder and its term. The pods of a workload mostly agree in it.
fn meaning(holder: &Object, term: PodTerm) -> Value {
    let own_labels = term.match_label_keys().into_iter().map(|key| holder.labels().get(key));
    Value::list([term.0, holder.at("metadata.namespace")].into_iter().chain(own_labels))
}

/// All that [`node::is_selected`] reads of the pod.
fn choice_of_nodes(pod: Pod<'_>) -> [&Value; 2] {
    [pod.spec().get("nodeSelector"), pod.spec().at("affinity.nodeAffinity")]
}

/// The node of a pod that has one and has not finished.
fn host<'a>(store: &'a Store, pod: &Object) -> Option<&'a Object> {
    store.find(Kind::Node, "", Some(Pod(pod).node()).filter(|name| !name.is_empty() && !pod.is_finished())?)
}

/// How many domains the nodes that the pod may go to have between them.
pub fn count(store: &Store, pod: Pod, spread: PodTerm) -> usize {
    let file = |node: &Object| {
        let domain = node.labels().entry(spread.topology_key()).filter(|_| node::is_selected(pod.spec(), node));
        Vec::from_iter(domain.map(|domain| Class::of(DOMAIN, domain).entry()))
    };
    let query = Query::new("domains", &choice_of_nodes(pod)).given(spread.get(TOPOLOGY_KEY));
    store.index(Scope::All(Kind::Node, ""), query, &file).class_count()
}

impl<'a> Census<'a> {
    pub fn for_affinity(store: &'a Store, pod: Pod, term: PodTerm<'a>) -> Census<'a> {
        Census::take(store, pod, term, Query::new("affinity", &[]), &|_, _| true)
    }

    /// It leaves out terminating pods, and the nodes that the pod may not go to.
    pub fn for_spread(store: &'a Store, pod: Pod, term: PodTerm<'a>) -> Census<'a> {
        let counts = |other: &Object, node: &Object| !other.is_deleting() && node::is_selected(pod.spec(), node);
        Census::take(store, pod, term, Query::new("spread", &choice_of_nodes(pod)), &counts)
    }

    fn take(
        store: &'a Store,
        pod: Pod,
        term: PodTerm<'a>,
        query: Query,
        counts: &dyn Fn(&Object, &Object) -> bool,
    ) -> Census<'a> {
        let (label, selector) = (term.topology_key(), term.selector().unwrap_or_default());
        let file = |other: &Object| {
            let node = host(store, other).filter(|node| selects(&pod, term, other) && counts(other, node));
            Vec::from_iter(node.and_then(|node| node.labels().entry(label)).map(|it| Class::of(DOMAIN, it).entry()))
        };
        let stays_at_home = term.namespaces().is_none() && term.namespace_selector().is_none();
        let scope = store.scope_around(if stays_at_home { pod.namespace() } else { "" }, &selector);
        let index = store.index(scope, query.given(&meaning(&pod, term)).reading_nodes(), &file);
        Census { label, index, facet: Term::Word(DOMAIN) }
    }

    /// For each term of required anti-affinity that is about the pod, where the pods that have it are.
    pub fn of_repellers(store: &'a Store, pod: Pod) -> Vec<Census<'a>> {
        let label_term = |key: &str, value: &str| Term::from(&*format!("{key}={value}"));
        // A term is found by one label that it asks for, and its holders by the term.
        let file = |holder: &Object| {
            let (mut entries, terms) = (Vec::new(), Pod(holder).pod_anti_affinity().required());
            let Some(node) = (!terms.is_empty()).then(|| host(store, holder)).flatten() else { return entries };
            for (position, term) in terms.into_iter().enumerate() {
                let (name, selector) =
                    (Term::from(&*json::compact(&meaning(holder, term))), term.selector().unwrap_or_default());
                let asked = selector.fixed_labels().next().map_or(Term::None, |(key, value)| label_term(key, value));
                entries
                    .extend(node.labels().entry(term.topology_key()).map(|it| Class(name.clone(), it.into()).entry()));
                entries.push(Class(asked, name).at(&node.key().name).noting(position.into()));
            }
            entries
        };
        let index = store.index(Scope::All(Kind::Pod, ""), Query::new("repellers", &[]).reading_nodes(), &file);
        let own_labels = pod.labels().entries().iter().map(|(key, value)| label_term(key, value.str()));
        let repelling = |class: &Class| {
            let (holder, position) = (index.members(class).next()?, index.notes(class).next()?.int()?);
            let term = *Pod(holder).pod_anti_affinity().required().get(position as usize)?;
            let census = Census { label: term.topology_key(), index: index.clone(), facet: class.1.clone() };
            selects(holder, term, &pod).then_some(((Pod(holder).node(), holder.born(), position), census))
        };
        let found = own_labels.chain([Term::None]).flat_map(|label| index.classes(label)).filter_map(repelling);
        sorted(found.collect(), &|a, b| a.0.cmp(&b.0)).into_iter().map(|(_, census)| census).collect()
    }

    /// `None` if the node lacks the label.
    pub fn around(&self, node: &Object) -> Option<i64> {
        node.labels().entry(self.label).map(|domain| self.index.size(&Class(self.facet.clone(), domain.into())) as i64)
    }

    pub fn is_empty(&self) -> bool {
        self.index.class_count() == 0
    }

    /// The count of the emptiest domain, when there are so many.
    pub fn least_among(&self, domains: usize) -> i64 {
        let least = self.index.by_size(DOMAIN, 0).next().filter(|_| self.index.class_count() == domains);
        least.map_or(0, |(size, _)| size as i64)
    }
}
