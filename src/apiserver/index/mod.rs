//! Indexes on demand, so that a reconcile costs what has changed since the last one and not what there is.
//!
//! A reader names a [`Scope`] and a [`Query`], and gives a function that says which classes an object is in. The store
//! builds the index the first time, notes each write to the scope, and at the next reading files only those objects
//! again. An index is a function of the store alone: dropping one changes nothing but the time of the next reading.

mod selection;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use table::{Class, Entry, Index, Term};

use super::{Change, Store};
use crate::api::{Kind, Object};
use crate::value::tree::{Probe, Tree};
use crate::value::{Text, Value};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;
use table::Table;

/// Every write to a scope is noted in each of its indexes, so beyond this many the one read longest ago is dropped.
const MOST_INDEXES_OF_A_SCOPE: usize = 16;
/// So is one that has missed writes to half of its objects and this many more, since building it anew costs no more.
const SPARE_WRITES: usize = 32;

/// The objects that an index is over. An empty namespace stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope<T> {
    /// The pods with an ownerReference to this UID.
    PodsOf(T),
    /// The pods of a namespace whose label with this key has this value.
    PodsLabelled(T, T, T),
    All(Kind, T),
}

impl<T> Scope<T> {
    fn map<'a, U>(&'a self, convert: fn(&'a T) -> U) -> Scope<U> {
        match self {
            Scope::PodsOf(uid) => Scope::PodsOf(convert(uid)),
            Scope::PodsLabelled(space, key, value) => Scope::PodsLabelled(convert(space), convert(key), convert(value)),
            Scope::All(kind, namespace) => Scope::All(*kind, convert(namespace)),
        }
    }
}

impl<'a> Scope<&'a str> {
    /// Calls `visit` once for each scope that has the object.
    fn each_of(object: &'a Object, visit: &mut dyn FnMut(Scope<&'a str>)) {
        let (kind, namespace, owners) = (object.kind(), object.namespace(), object.owner_references());
        visit(Scope::All(kind, ""));
        if !namespace.is_empty() {
            visit(Scope::All(kind, namespace));
        }
        if kind != Kind::Pod {
            return;
        }
        for (key, value) in object.labels().entries() {
            visit(Scope::PodsLabelled(namespace, key, value.str()));
        }
        for (at, uid) in owners.iter().map(|owner| owner.get("uid").str()).enumerate() {
            if owners[..at].iter().all(|earlier| earlier.get("uid").str() != uid) {
                visit(Scope::PodsOf(uid));
            }
        }
    }

    /// For an object of which some version is in it.
    fn contains(self, object: &Object) -> bool {
        match self {
            Scope::PodsOf(uid) => object.owner_references().iter().any(|owner| owner.str_at("uid") == uid),
            Scope::PodsLabelled(_, key, value) => object.labels().entry(key).is_some_and(|own| own.str() == value),
            Scope::All(..) => true,
        }
    }
}

impl Probe<Scope<Text>> for Scope<&str> {
    fn compare(&self, key: &Scope<Text>) -> Ordering {
        self.cmp(&key.map(|text| &**text))
    }
}

/// Tells the indexes of a scope apart.
#[derive(Clone, PartialEq)]
pub(crate) struct Query {
    name: &'static str,
    given: Vec<Value>,
    reads_nodes: bool,
}

impl Query {
    /// `given` must hold all that the filing depends on besides the object itself.
    pub fn new(name: &'static str, given: &[&Value]) -> Query {
        Query { name, given: given.iter().copied().cloned().collect(), reads_nodes: false }
    }

    pub fn given(mut self, value: &Value) -> Query {
        self.given.push(value.clone());
        self
    }

    /// The filing may also look at the store's nodes, so the index is built anew when one has changed.
    pub fn reading_nodes(self) -> Query {
        Query { reads_nodes: true, ..self }
    }
}

/// Gives the entries of an object.
pub(crate) type Filing<'a> = &'a dyn Fn(&Object) -> Vec<Entry>;

#[derive(Clone)]
struct Kept {
    query: Query,
    table: Table,
    /// The objects that were written since it was read, by birth, each as it was filed. A new one was not filed.
    outdated: Tree<u64, Option<Object>>,
    node_writes: u64,
}

/// The indexes of one scope. It is dropped with its last object.
#[derive(Clone, Default)]
struct Shelf {
    objects: usize,
    /// The one that was read last is last.
    indexes: Vec<Kept>,
}

type Shelves = Tree<Scope<Text>, Rc<Shelf>>;

/// Copies of a store share them until one is written to, so an index that is built for a copy serves the original too.
#[derive(Clone, Default)]
pub(super) struct Indexes {
    shelves: Rc<RefCell<Shelves>>,
    node_writes: u64,
}

impl PartialEq for Indexes {
    fn eq(&self, _: &Indexes) -> bool {
        true
    }
}

impl Indexes {
    pub fn apply(&mut self, change: &Change) {
        self.node_writes += u64::from(change.kind() == Kind::Node);
        let (before, after) = (change.before.as_ref(), change.after.as_ref());
        let (born, shelves) = (change.object().born(), Rc::make_mut(&mut self.shelves).get_mut());
        if let Some(object) = after {
            Scope::each_of(object, &mut |scope| Indexes::note(shelves, scope, born, before, true));
        }
        if let Some(old) = before.filter(|_| change.alters(Object::labels) || change.touches_owners()) {
            Scope::each_of(old, &mut |scope| {
                if after.is_none_or(|new| !scope.contains(new)) {
                    Indexes::note(shelves, scope, born, before, false);
                }
            });
        }
    }

    fn note(shelves: &mut Shelves, scope: Scope<&str>, born: u64, before: Option<&Object>, is_in: bool) {
        // Looking first keeps the tree shared with its copies if the scope has no index, as most have none.
        let Some(shelf) = shelves.get(&scope).is_some().then(|| shelves.get_mut(&scope)).flatten() else { return };
        let before = before.filter(|old| scope.contains(old));
        let Shelf { objects, indexes } = Rc::make_mut(shelf);
        *objects = *objects + usize::from(is_in) - usize::from(before.is_some());
        indexes.retain_mut(|kept| {
            if kept.outdated.get(&born).is_none() {
                kept.outdated.insert(born, before.cloned());
            }
            kept.outdated.len() <= *objects / 2 + SPARE_WRITES
        });
        if *objects == 0 || indexes.is_empty() {
            shelves.remove(&scope);
        }
    }

    /// Takes an index off its shelf, so that filing can change it in place, and can read other indexes meanwhile.
    fn take(&self, scope: Scope<&str>, query: &Query) -> Option<Kept> {
        let mut shelves = self.shelves.borrow_mut();
        let at = shelves.get(&scope)?.indexes.iter().rposition(|kept| kept.query == *query)?;
        let kept = Rc::make_mut(shelves.get_mut(&scope)?).indexes.remove(at);
        (!query.reads_nodes || kept.node_writes == self.node_writes).then_some(kept)
    }

    /// `objects` is the size of the scope, if it has just been counted.
    fn put(&self, scope: Scope<&str>, kept: Kept, objects: Option<usize>) {
        let mut shelves = self.shelves.borrow_mut();
        if let Some(objects) = objects.filter(|objects| *objects > 0 && shelves.get(&scope).is_none()) {
            shelves.insert(scope.map(|text| Text::from(*text)), Rc::new(Shelf { objects, indexes: Vec::new() }));
        }
        if let Some(Shelf { indexes, .. }) = shelves.get_mut(&scope).map(Rc::make_mut) {
            if indexes.len() == MOST_INDEXES_OF_A_SCOPE {
                indexes.remove(0);
            }
            indexes.reserve_exact(1);
            indexes.push(kept);
        }
    }
}

impl Store {
    pub(crate) fn index(&self, scope: Scope<&str>, query: Query, file: Filing) -> Index<'_> {
        self.index_expecting(scope, query, &Vec::new, file)
    }

    /// An index that has the `expected` classes even while they are empty, so that it can tell what is missing.
    pub(crate) fn index_expecting(
        &self,
        scope: Scope<&str>,
        query: Query,
        expected: &dyn Fn() -> Vec<Class>,
        file: Filing,
    ) -> Index<'_> {
        let (mut table, mut counted);
        if let Some(kept) = self.indexes.take(scope, &query) {
            (table, counted) = (kept.table, None);
            for (born, filed) in kept.outdated.iter() {
                let present = self.objects.get(born).filter(|object| scope.contains(object));
                table.refile(
                    *born,
                    filed.as_ref().map(file).unwrap_or_default(),
                    present.map(file).unwrap_or_default(),
                );
            }
        } else {
            (table, counted) = (Table::expecting(expected()), Some(0));
            for object in self.in_scope(scope) {
                table.refile(object.born(), Vec::new(), file(object));
                counted = counted.map(|count| count + 1);
            }
        }
        let node_writes = self.indexes.node_writes;
        self.indexes.put(scope, Kept { query, table: table.clone(), outdated: Tree::default(), node_writes }, counted);
        Index { table, objects: &self.objects }
    }

    fn in_scope<'a>(&'a self, scope: Scope<&'a str>) -> Vec<&'a Object> {
        match scope {
            Scope::PodsOf(uid) => self.owned_by(uid, Kind::Pod).collect(),
            Scope::PodsLabelled(namespace, key, value) => {
                self.by_label(Kind::Pod, namespace).members(&Class(key.into(), value.into())).collect()
            }
            Scope::All(kind, namespace) => self.each(kind, namespace).collect(),
        }
    }
}
