//! Every object, with the indexes that controllers read by. Its maps are persistent, so a copy is a snapshot.

use super::Tally;
use crate::api::{Definition, Key, KeyRef, Kind, Object, Pod, split_api_version};
use crate::value::text::digest;
use crate::value::tree::Tree;
use std::rc::Rc;

/// One write, as a watch delivers it. A created object has no `before`, a deleted one no `after`.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub before: Option<Object>,
    pub after: Option<Object>,
}

impl Change {
    /// The object as it was last seen.
    pub fn object(&self) -> &Object {
        self.after.as_ref().or(self.before.as_ref()).expect("a change has a side")
    }

    pub fn kind(&self) -> Kind {
        self.object().kind()
    }

    pub fn sides(&self) -> impl Iterator<Item = &Object> {
        self.before.iter().chain(&self.after)
    }

    /// [`Change::touches`] for `ownerReferences`, which several watches ask of every write.
    pub fn touches_owners(&self) -> bool {
        let (Some(before), Some(after)) = (&self.before, &self.after) else { return true };
        let (before, after) = (before.owner_references(), after.owner_references());
        !std::ptr::eq(before, after) && before != after
    }

    /// Whether the value at `path` changed. Creation and deletion change everything.
    pub fn touches(&self, path: &str) -> bool {
        self.before.as_ref().zip(self.after.as_ref()).is_none_or(|(before, after)| before.at(path) != after.at(path))
    }
}

/// A set of objects that can be listed without a search.
#[derive(Clone, Copy)]
pub enum Group<'a> {
    /// Those with an ownerReference to this UID.
    OwnedBy(&'a str),
    /// Those of a kind and namespace that have no controller, and so can be adopted.
    Orphans(Kind, &'a str),
    /// Pods bound to this node; with an empty name, those not bound yet.
    OnNode(&'a str),
}

impl Group<'_> {
    fn id(self) -> u64 {
        match self {
            Group::OwnedBy(uid) => digest(1, uid),
            Group::Orphans(kind, namespace) => digest(kind.digest(), namespace),
            Group::OnNode(node) => digest(2, node),
        }
    }
}

fn groups_of(object: &Object) -> Vec<u64> {
    let mut groups = Vec::new();
    for owner in object.owner_references() {
        let group = Group::OwnedBy(owner.str_at("uid")).id();
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    if object.is_orphan() {
        groups.push(Group::Orphans(object.kind(), object.namespace()).id());
    }
    if object.kind() == Kind::Pod {
        groups.push(Group::OnNode(Pod(object).node()).id());
    }
    groups
}

#[derive(Clone, Default, PartialEq)]
pub struct Store {
    /// By birth. Pods that move together were born together, so a step changes few of this tree's nodes, and the
    /// indexes below, which hold births, need no change at all.
    objects: Tree<u64, Object>,
    by_digest: Tree<u64, u64>,
    by_key: Tree<Key, u64>,
    /// By group, then by birth.
    members: Tree<(u64, u64), ()>,
    tallies: Tree<u64, Tally>,
    cluster_tally: Tally,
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
        self.objects.get(self.by_digest.get(&key.digest)?)
    }

    /// The latest version of this very object, and not of another that has taken its name.
    pub fn latest(&self, object: &Object) -> Option<&Object> {
        self.objects.get(&object.born())
    }

    pub fn find(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Object> {
        self.objects.get(self.by_digest.get(&KeyRef::new(kind, namespace, name).digest())?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Object> {
        self.by_key.iter().filter_map(|(_, born)| self.objects.get(born))
    }

    /// The objects of a kind by name, in one namespace or, if that is empty, in all.
    pub fn each<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Object> {
        let start = KeyRef::new(kind, namespace, "");
        self.by_key.iter_from(&start).map_while(move |(key, born)| self.objects.get(start.covers(key).then_some(born)?))
    }

    /// A copy of [`Store::each`].
    pub fn list(&self, kind: Kind, namespace: &str) -> Vec<Object> {
        self.each(kind, namespace).cloned().collect()
    }

    /// Oldest first.
    pub fn members(&self, group: Group) -> impl Iterator<Item = &Object> + use<'_> {
        let (id, mut objects) = (group.id(), self.objects.iter());
        self.members
            .iter_from(&(id, 0))
            .map_while(move |((group, born), ())| objects.skip_to((*group == id).then_some(born)?))
    }

    /// The objects of a kind that `owner` owns, oldest first.
    pub fn owned(&self, owner: &Object, kind: Kind) -> Vec<Object> {
        let mut owned = Vec::new();
        for object in self.members(Group::OwnedBy(owner.uid())) {
            if object.kind() == kind {
                owned.push(object.clone());
            }
        }
        owned
    }

    pub fn tally(&self, group: Group) -> Tally {
        self.tallies.get(&group.id()).copied().unwrap_or_default()
    }

    pub fn cluster_tally(&self) -> Tally {
        self.cluster_tally
    }

    pub fn nodes(&self) -> &Rc<Vec<Object>> {
        &self.nodes
    }

    pub fn apply(&mut self, change: &Change) {
        let (key, born) = (change.object().key(), change.object().born());
        match &change.after {
            Some(object) => {
                if self.objects.insert(born, object.clone()).is_none() {
                    self.by_digest.insert(key.digest, born);
                    self.by_key.insert(key.clone(), born);
                }
            }
            None => {
                self.objects.remove(&born);
                self.by_digest.remove(&key.digest);
                self.by_key.remove(key);
            }
        }
        self.regroup(change);
        if key.kind == Kind::Node {
            self.place_node(key, change.after.clone());
        }
    }

    fn regroup(&mut self, change: &Change) {
        let tally = |side: &Option<Object>| side.as_ref().map(Tally::of).unwrap_or_default();
        let (counted, counts) = (tally(&change.before), tally(&change.after));
        if let (Some(before), Some(after)) = (&change.before, &change.after)
            && Pod(before).node() == Pod(after).node()
            && !change.touches_owners()
        {
            if counts != counted {
                self.count(&groups_of(after), counts.plus(counted, -1), 1);
            }
            return;
        }
        let groups = |side: &Option<Object>| side.as_ref().map(groups_of).unwrap_or_default();
        let (left, joined, born) = (groups(&change.before), groups(&change.after), change.object().born());
        left.iter().filter(|group| !joined.contains(group)).for_each(|group| _ = self.members.remove(&(*group, born)));
        joined
            .iter()
            .filter(|group| !left.contains(group))
            .for_each(|group| _ = self.members.insert((*group, born), ()));
        self.count(&joined, counts, 1);
        self.count(&left, counted, -1);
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

    fn count(&mut self, groups: &[u64], difference: Tally, sign: i64) {
        if difference == Tally::default() {
            return;
        }
        self.cluster_tally = self.cluster_tally.plus(difference, sign);
        for group in groups {
            let tally = self.tallies.get(group).copied().unwrap_or_default().plus(difference, sign);
            if tally.is_empty() {
                self.tallies.remove(group)
            } else {
                self.tallies.insert(*group, tally)
            };
        }
    }
}
