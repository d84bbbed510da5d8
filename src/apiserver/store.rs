//! Every object, with the indexes that controllers read by. Its maps are persistent, so a copy is a snapshot.

use crate::api::{Definition, Key, KeyRef, Kind, Object, Pod, pod, split_api_version};
use crate::value::text::hash;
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

    /// Whether the value at `path` changed. Creation and deletion change everything.
    pub fn touches(&self, path: &str) -> bool {
        self.before.as_ref().zip(self.after.as_ref()).is_none_or(|(before, after)| before.at(path) != after.at(path))
    }
}

/// Running totals over the unfinished pods of one owner, one node or the cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub pods: i64,
    pub terminating: i64,
    /// Ready and not terminating.
    pub ready: i64,
    pub milli_cpu: i64,
    pub memory: i64,
    /// Those that keep other pods away by anti-affinity.
    pub repelling: i64,
    /// Those that the scheduler has found no node for.
    pub unschedulable: i64,
}

impl Tally {
    fn of(pod: &Object) -> Tally {
        if pod.kind() != Kind::Pod || pod.is_finished() {
            return Tally::default();
        }
        let spec = Pod(pod).spec();
        Tally {
            pods: 1,
            terminating: pod.is_deleting().into(),
            ready: (pod.is_ready() && !pod.is_deleting()).into(),
            milli_cpu: pod::total(spec, "requests", "cpu").millis(),
            memory: pod::total(spec, "requests", "memory").units(),
            repelling: spec.has("affinity.podAntiAffinity").into(),
            unschedulable: (!spec.has("nodeName") && pod.has("status.conditions")).into(),
        }
    }

    /// Wraps, so that absurd requests still cancel out when their pod goes.
    fn add(&mut self, other: Tally, sign: i64) {
        self.pods += other.pods * sign;
        self.terminating += other.terminating * sign;
        self.ready += other.ready * sign;
        self.milli_cpu = self.milli_cpu.wrapping_add(other.milli_cpu.wrapping_mul(sign));
        self.memory = self.memory.wrapping_add(other.memory.wrapping_mul(sign));
        self.repelling += other.repelling * sign;
        self.unschedulable += other.unschedulable * sign;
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
            Group::OwnedBy(uid) => hash(&["owner", uid]),
            Group::Orphans(kind, namespace) => hash(&[kind.plural(), namespace]),
            Group::OnNode(node) => hash(&["node", node]),
        }
    }
}

fn groups_of(object: &Object) -> Vec<u64> {
    let owners = object.owner_references().iter().map(|owner| Group::OwnedBy(owner.str_at("uid")));
    let orphans = object.is_orphan().then(|| Group::Orphans(object.kind(), object.namespace()));
    let node = (object.kind() == Kind::Pod).then(|| Group::OnNode(Pod(object).node()));
    owners.chain(orphans).chain(node).map(Group::id).collect()
}

#[derive(Clone, Default, PartialEq)]
pub struct Store {
    objects: Tree<Key, Object>,
    /// By group, then by age.
    members: Tree<(u64, u64), Object>,
    tallies: Tree<u64, Tally>,
    cluster_tally: Tally,
    /// Finished ones too.
    pod_count: usize,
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
        Kind::BUILT_IN.iter().copied().find(is_it).or_else(|| self.kinds().into_iter().find(is_it))
    }

    pub fn get(&self, key: &Key) -> Option<&Object> {
        self.objects.get(key)
    }

    pub fn find(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Object> {
        self.objects.get(&KeyRef::new(kind, namespace, name))
    }

    pub fn all(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().map(|(_, object)| object)
    }

    /// The objects of a kind by name, in one namespace or, if that is empty, in all.
    pub fn each<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Object> {
        let start = KeyRef::new(kind, namespace, "");
        self.objects.iter_from(&start).map_while(move |(key, object)| start.covers(key).then_some(object))
    }

    /// A copy of [`Store::each`].
    pub fn list(&self, kind: Kind, namespace: &str) -> Vec<Object> {
        self.each(kind, namespace).cloned().collect()
    }

    /// Oldest first.
    pub fn members(&self, group: Group) -> impl Iterator<Item = &Object> + use<'_> {
        let id = group.id();
        self.members.iter_from(&(id, 0)).map_while(move |((group, _), object)| (*group == id).then_some(object))
    }

    /// The objects of a kind that `owner` owns, oldest first.
    pub fn owned(&self, owner: &Object, kind: Kind) -> Vec<Object> {
        self.members(Group::OwnedBy(owner.uid())).filter(|object| object.kind() == kind).cloned().collect()
    }

    pub fn tally(&self, group: Group) -> Tally {
        self.tallies.get(&group.id()).copied().unwrap_or_default()
    }

    pub fn cluster_tally(&self) -> Tally {
        self.cluster_tally
    }

    pub fn pod_count(&self) -> usize {
        self.pod_count
    }

    pub fn nodes(&self) -> &Rc<Vec<Object>> {
        &self.nodes
    }

    pub fn apply(&mut self, change: &Change) {
        let describe =
            |side: &Option<Object>| side.as_ref().map(|it| (groups_of(it), Tally::of(it))).unwrap_or_default();
        let (before, after) = (describe(&change.before), describe(&change.after));
        let (key, born) = (change.object().key(), change.object().born());
        for left in before.0.iter().filter(|group| !after.0.contains(group)) {
            self.members.remove(&(*left, born));
        }
        if before != after {
            self.count(&after.0, after.1, 1);
            self.count(&before.0, before.1, -1);
        }
        let replaced = match &change.after {
            Some(object) => {
                after.0.iter().for_each(|group| _ = self.members.insert((*group, born), object.clone()));
                self.objects.insert(key.clone(), object.clone())
            }
            None => self.objects.remove(key),
        };
        match key.kind {
            Kind::Pod => {
                self.pod_count = self.pod_count + usize::from(change.after.is_some()) - usize::from(replaced.is_some())
            }
            Kind::Node => self.place_node(key, change.after.clone()),
            _ => {}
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

    fn count(&mut self, groups: &[u64], pod: Tally, sign: i64) {
        if pod.pods == 0 {
            return;
        }
        self.cluster_tally.add(pod, sign);
        for group in groups {
            let mut tally = self.tallies.get(group).copied().unwrap_or_default();
            tally.add(pod, sign);
            if tally.pods == 0 {
                self.tallies.remove(group)
            } else {
                self.tallies.insert(*group, tally)
            };
        }
    }
}
