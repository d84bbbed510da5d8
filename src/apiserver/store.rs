//! Every object, with the indexes that controllers read by. Its maps are persistent, so a copy is a snapshot.

use super::groups::Groups;
use super::index::Indexes;
use super::priorities::Priorities;
use super::{Change, Group, Tally};
use crate::api::{Definition, Key, KeyMap, KeyRef, Kind, Object, split_api_version};
use crate::value::tree::{Iter, Tree};
use std::rc::Rc;

#[derive(Clone, Default, PartialEq)]
pub struct Store {
    /// By birth. Pods that move together were born together, so a step changes few of this tree's nodes, and the
    /// indexes below, which hold births, need no change at all.
    pub(super) objects: Tree<u64, Object>,
    /// The births, in the order in which objects are listed.
    by_key: Tree<Key, u64>,
    /// A quicker way to them, for each kind but pods. Those are many, and nearly always found by their births.
    births: Tree<Kind, KeyMap<u64>>,
    groups: Groups,
    pub(super) indexes: Indexes,
    priorities: Priorities,
    /// By name, so that the scheduler can start anywhere among them.
    nodes: Rc<Vec<Object>>,
}

impl Store {
    pub fn kinds(&self) -> Vec<Kind> {
        let custom =
            self.list(Kind::CustomResourceDefinition, "").into_iter().map(|definition| Definition(&definition).kind());
        Kind::BUILT_IN.iter().copied().chain(custom).collect()
    }

    /// The definition of a custom kind.
    pub fn definition(&self, kind: Kind) -> Option<Definition<'_>> {
        kind.is_custom()
            .then(|| self.get(&Definition::key_for(kind)))
            .flatten()
            .map(|definition| Definition(definition))
    }

    /// The kind with this name in the group of `api_version`, whatever the version.
    pub fn kind_in_group(&self, api_version: &str, name: &str) -> Option<Kind> {
        let is_it = |kind: &Kind| kind.name() == name && kind.group() == split_api_version(api_version).0;
        Kind::built_in(name).filter(is_it).or_else(|| self.kinds().into_iter().find(is_it))
    }

    pub fn get(&self, key: &Key) -> Option<&Object> {
        // Pods that move together lie together by birth, and far apart by name.
        let likely = Some(key.likely_birth()).filter(|born| *born > 0).and_then(|born| self.objects.get(&born));
        likely.filter(|it| it.key() == key).or_else(|| {
            let born = if key.kind == Kind::Pod { self.by_key.get(key) } else { self.births.get(&key.kind)?.get(key) };
            self.objects.get(born?)
        })
    }

    pub(crate) fn may_have(&self, kind: Kind) -> bool {
        kind == Kind::Pod || self.births.get(&kind).is_some()
    }

    /// The latest version of this very object, and not of another that has taken its name.
    pub fn latest(&self, object: &Object) -> Option<&Object> {
        self.born_at(object.born())
    }

    pub(crate) fn born_at(&self, born: u64) -> Option<&Object> {
        self.objects.get(&born)
    }

    pub fn find(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Object> {
        self.born_at(self.birth_of(kind, namespace, name)?)
    }

    pub(crate) fn birth_of(&self, kind: Kind, namespace: &str, name: &str) -> Option<u64> {
        let key = KeyRef::new(kind, namespace, name);
        if kind == Kind::Pod { self.by_key.get(&key) } else { self.births.get(&kind)?.find(&key) }.copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &Object> {
        self.by_key.iter().filter_map(|(_, born)| self.objects.get(born))
    }

    /// The objects of a kind by name, in one namespace or, if that is empty, in all.
    pub fn each<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Object> {
        let start = KeyRef::new(kind, namespace, "");
        let from_start = if self.may_have(kind) { self.by_key.iter_from(&start) } else { Iter::default() };
        from_start.map_while(move |(key, born)| self.objects.get(start.covers(key).then_some(born)?))
    }

    /// A copy of [`Store::each`].
    pub fn list(&self, kind: Kind, namespace: &str) -> Vec<Object> {
        self.each(kind, namespace).cloned().collect()
    }

    /// Oldest first.
    pub fn members(&self, group: Group) -> impl Iterator<Item = &Object> + use<'_> {
        let mut objects = self.objects.iter();
        self.groups.births(group, true).filter_map(move |born| objects.skip_to(born))
    }

    pub(crate) fn newest(&self, group: Group) -> Option<&Object> {
        self.objects.get(self.groups.last_birth(group)?)
    }

    /// The objects of a kind that `owner` owns, oldest first.
    pub fn owned(&self, owner: &Object, kind: Kind) -> Vec<Object> {
        self.owned_by(owner.uid(), kind).cloned().collect()
    }

    /// [`Store::owned`], for an owner that may be gone. It does not go through the pods to find what is beside them.
    pub(crate) fn owned_by(&self, uid: &str, kind: Kind) -> impl Iterator<Item = &Object> + use<'_> {
        let mut objects = self.objects.iter();
        let births = self.groups.births(Group::OwnedBy(uid), kind == Kind::Pod);
        births.filter_map(move |born| objects.skip_to(born)).filter(move |object| object.kind() == kind)
    }

    pub fn tally(&self, group: Group) -> Tally {
        let (tally, model) = self.groups.tally(group);
        tally.made_by(model.and_then(|pod| self.maker_of(pod)))
    }

    /// The pod's controller, if the pod has just the labels of its template.
    fn maker_of(&self, pod: &Object) -> Option<&Object> {
        let owner = self.get(pod.built_in_controller()?)?;
        (pod.is_controlled_by(owner) && pod.labels() == owner.template().at("metadata.labels")).then_some(owner)
    }

    pub fn cluster_tally(&self) -> Tally {
        self.groups.cluster_tally()
    }

    /// Whether any pod has a priority below this one.
    pub(crate) fn has_priority_below(&self, priority: i64) -> bool {
        self.priorities.has_any_below(priority)
    }

    /// The pods that wait for the room of those that they preempted.
    pub(crate) fn nominees(&self) -> impl Iterator<Item = &Object> {
        self.priorities.nominees().filter_map(|born| self.objects.get(born))
    }

    pub fn nodes(&self) -> &Rc<Vec<Object>> {
        &self.nodes
    }

    pub fn apply(&mut self, change: &Change) {
        let (key, born) = (change.object().key(), change.object().born());
        match &change.after {
            Some(object) => {
                if self.objects.insert(born, object.clone()).is_none() {
                    if key.kind != Kind::Pod {
                        self.births.slot(&key.kind).insert(key, born);
                    }
                    self.by_key.insert(key.clone(), born);
                }
            }
            None => {
                self.objects.remove_present(&born);
                self.by_key.remove_present(key);
                if let Some(births) = self.births.get_mut(&key.kind) {
                    births.remove(key);
                    if births.is_empty() {
                        self.births.remove(&key.kind);
                    }
                }
            }
        }
        self.groups.apply(change);
        self.indexes.apply(change);
        self.priorities.apply(change);
        if key.kind == Kind::Node {
            self.place_node(key, change.after.clone());
        }
    }

    fn place_node(&mut self, key: &Key, node: Option<Object>) {
        let nodes = Rc::make_mut(&mut self.nodes);
        match (nodes.binary_search_by(|each| each.key().cmp(key)), node) {
            (Ok(at), Some(node)) => nodes[at] = node,
            (Ok(at), None) => _ = nodes.remove(at),
            (Err(at), Some(node)) => nodes.insert(at, node),
            (Err(_), None) => {}
        }
    }
}
