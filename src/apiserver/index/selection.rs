//! Label selectors in both directions: what a selector matches, and which selectors match some labels.

use super::{Class, Entry, Index, Query, Scope, Term};
use crate::api::{Kind, Object, Selector, Service, Template};
use crate::apiserver::Store;
use crate::value::text::join;
use crate::value::{Text, Value, sorted};

/// The keys of the labels that a selector fixes, with a space between them, which no key or value can hold.
const SHAPE: &str = "shape";

fn label_entries(labels: &Value) -> Vec<Entry> {
    labels.entries().iter().map(|(key, value)| Class(key.into(), Term::Text(value.text())).entry()).collect()
}

fn label_class((key, value): (&Text, &Text)) -> Class {
    Class(key.into(), value.into())
}

/// Without one, it selects nothing.
fn selector_of(object: &Object) -> Option<Selector> {
    match object.kind() {
        Kind::Service => Service(object).selector(),
        _ => object.spec().entry("selector").map(Selector::of),
    }
}

fn by_name(objects: Vec<&Object>) -> Vec<&Object> {
    sorted(objects, &|a, b| a.key().cmp(b.key()))
}

fn pod_labels(workload: &Object) -> &Value {
    Template(workload.template()).labels()
}

/// Looks among those with the rarest label that the selector fixes or, if it fixes none, among `all`.
fn matching<'a>(
    index: &Index<'a>,
    all: &mut dyn Iterator<Item = &'a Object>,
    labels: fn(&Object) -> &Value,
    selector: &Selector,
) -> Vec<&'a Object> {
    let rarest = selector.fixed_labels().map(label_class).min_by_key(|class| index.size(class));
    let mut found: Vec<&Object> = rarest.map_or_else(|| all.collect(), |class| index.members(&class).collect());
    found.retain(|object| selector.matches(labels(object)));
    by_name(found)
}

impl Store {
    pub(super) fn by_label(&self, kind: Kind, namespace: &str) -> Index<'_> {
        self.index(Scope::All(kind, namespace), Query::new("labels", &[]), &|object| label_entries(object.labels()))
    }

    /// The objects of a kind that a selector matches, by name.
    pub(crate) fn selected<'a>(&'a self, kind: Kind, namespace: &'a str, selector: &Selector) -> Vec<&'a Object> {
        matching(&self.by_label(kind, namespace), &mut self.each(kind, namespace), Object::labels, selector)
    }

    /// The workloads of a kind whose pods a selector matches, by name.
    pub(crate) fn making_selected<'a>(
        &'a self,
        kind: Kind,
        namespace: &'a str,
        selector: &Selector,
    ) -> Vec<&'a Object> {
        let file = |workload: &Object| label_entries(pod_labels(workload));
        let index = self.index(Scope::All(kind, namespace), Query::new("pod labels", &[]), &file);
        matching(&index, &mut self.each(kind, namespace), pod_labels, selector)
    }

    /// A small scope that has every pod of the namespace that the selector matches.
    pub(crate) fn scope_around<'a>(&self, namespace: &'a str, selector: &'a Selector) -> Scope<&'a str> {
        let mut fixed = selector.fixed_labels().filter(|_| !namespace.is_empty());
        let rarest = if selector.fixed_labels().count() > 1 {
            let index = self.by_label(Kind::Pod, namespace);
            fixed.min_by_key(|label| index.size(&label_class(*label)))
        } else {
            fixed.next()
        };
        rarest.map_or(Scope::All(Kind::Pod, namespace), |(key, value)| Scope::PodsLabelled(namespace, key, value))
    }

    /// The objects of a kind, such as Services, whose `spec.selector` matches these labels, by name.
    pub(crate) fn selecting(&self, kind: Kind, namespace: &str, labels: &Value) -> Vec<&Object> {
        let file = |object: &Object| {
            let Some(selector) = selector_of(object) else { return Vec::new() };
            let keys = Term::from(&*join(selector.fixed_labels().map(|(key, _)| key), " "));
            let values = Term::from(&*join(selector.fixed_labels().map(|(_, value)| value), " "));
            vec![Class::of(SHAPE, keys.clone()).entry(), Class(keys, values).entry()]
        };
        let index = self.index(Scope::All(kind, namespace), Query::new("selectors", &[]), &file);
        let mut found = Vec::new();
        for Class(_, keys) in index.classes(Term::Word(SHAPE)) {
            let values = join(keys.str().split(' ').map(|key| labels.get(key).str()), " ");
            found.extend(index.members(&Class(keys.clone(), Term::from(&*values))));
        }
        found.retain(|object| selector_of(object).is_some_and(|selector| selector.matches(labels)));
        by_name(found)
    }
}
