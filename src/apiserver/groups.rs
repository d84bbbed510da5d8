//! The store's index by owner and by node: who is in each group, and the totals of its pods.

use super::{Change, Tally};
use crate::api::{Kind, Object, Pod};
use crate::value::tree::{Probe, Tree};
use crate::value::{Text, text};
use std::cmp::Ordering;
use std::rc::Rc;

/// A set of objects that can be listed without a search.
#[derive(Clone, Copy, PartialEq)]
pub enum Group<'a> {
    /// Those with an ownerReference to this UID.
    OwnedBy(&'a str),
    /// Those of a kind and namespace that have no controller, and so can be adopted.
    Orphans(Kind, &'a str),
    /// Pods bound to this node; with an empty name, those not bound yet.
    OnNode(&'a str),
}

/// What the members of a group have in common, apart from a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    Owner,
    NoController(Kind),
    Node,
}

/// A digest of the name comes first, so that a look-up reads only one name.
type GroupKey = (u64, Bond, Text);

#[derive(Clone, Copy)]
struct Lookup<'a>(u64, Bond, &'a str);

impl<'a> Group<'a> {
    fn lookup(self) -> Lookup<'a> {
        let (bond, name) = match self {
            Group::OwnedBy(uid) => (Bond::Owner, uid),
            Group::Orphans(kind, namespace) => (Bond::NoController(kind), namespace),
            Group::OnNode(node) => (Bond::Node, node),
        };
        Lookup(text::digest(0, name), bond, name)
    }

    fn all_of(object: &'a Object) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        for owner in object.owner_references() {
            let group = Group::OwnedBy(owner.str_at("uid"));
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        if object.is_orphan() {
            groups.push(Group::Orphans(object.kind(), object.namespace()));
        }
        if object.kind() == Kind::Pod {
            groups.push(Group::OnNode(Pod(object).node()));
        }
        groups
    }
}

impl Probe<GroupKey> for Lookup<'_> {
    fn compare(&self, (digest, bond, name): &GroupKey) -> Ordering {
        self.0.cmp(digest).then_with(|| (self.1, self.2).cmp(&(*bond, name)))
    }
}

/// One group. It is dropped with its last member.
#[derive(Clone, Default, PartialEq)]
struct Roster {
    births: Tree<u64, ()>,
    /// In an owner's group, those of the births that are not of pods.
    beside_pods: Tree<u64, ()>,
    tally: Tally,
    /// In an owner's group, the first pod that joined, and how many pods are not like that one.
    model: Option<Object>,
    unlike_model: i64,
}

impl Roster {
    /// `sign` is 1 for a version that comes, and -1 for one that goes.
    fn count(&mut self, group: Group, object: &Object, sign: i64) {
        self.tally = self.tally.plus(Tally::of(object), sign);
        if matches!(group, Group::OwnedBy(_)) && object.kind() == Kind::Pod {
            let model = self.model.get_or_insert_with(|| object.clone());
            self.unlike_model += sign * i64::from(!object.is_like(model));
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Groups {
    rosters: Tree<GroupKey, Rc<Roster>>,
    cluster_tally: Tally,
}

impl Groups {
    /// In order. Only an owner's group can leave out its pods.
    pub fn births(&self, group: Group, with_pods: bool) -> impl Iterator<Item = &u64> + use<'_> {
        let births = self.rosters.get(&group.lookup()).map(|it| if with_pods { &it.births } else { &it.beside_pods });
        births.into_iter().flat_map(Tree::iter).map(|(born, ())| born)
    }

    pub fn last_birth(&self, group: Group) -> Option<&u64> {
        self.rosters.get(&group.lookup())?.births.last_key()
    }

    /// The group's totals and, if its pods have one owner and are all alike, one of them.
    pub fn tally(&self, group: Group) -> (Tally, Option<&Object>) {
        let Some(roster) = self.rosters.get(&group.lookup()) else { return (Tally::default(), None) };
        (roster.tally, roster.model.as_ref().filter(|_| roster.unlike_model == 0))
    }

    pub fn cluster_tally(&self) -> Tally {
        self.cluster_tally
    }

    pub fn apply(&mut self, change: &Change) {
        let (before, after) = (change.before.as_ref(), change.after.as_ref());
        let [counted, counts] = [before, after].map(|side| side.map(Tally::of).unwrap_or_default());
        let stays_put = |(before, after): (&Object, &Object)| {
            Pod(before).node() == Pod(after).node() && !change.touches_owners() && before.is_like(after)
        };
        if counted == counts && before.zip(after).is_some_and(stays_put) {
            return;
        }
        self.cluster_tally = self.cluster_tally.plus(counts, 1).plus(counted, -1);
        let [was_in, is_in] = [before, after].map(|side| side.map(Group::all_of).unwrap_or_default());
        for group in &is_in {
            self.replace(*group, before.filter(|_| was_in.contains(group)), after);
        }
        for group in was_in.iter().filter(|group| !is_in.contains(group)) {
            self.replace(*group, before, None);
        }
    }

    /// Puts one version of an object in the place of another. Either can be absent.
    fn replace(&mut self, group: Group, before: Option<&Object>, after: Option<&Object>) {
        let lookup @ Lookup(digest, bond, name) = group.lookup();
        let roster = match self.rosters.get_mut(&lookup) {
            Some(roster) => roster,
            None => self.rosters.slot(&(digest, bond, name.into())),
        };
        let roster = Rc::make_mut(roster);
        before.inspect(|object| roster.count(group, object, -1));
        after.inspect(|object| roster.count(group, object, 1));
        match (before, after) {
            (None, Some(joined)) => {
                roster.births.insert(joined.born(), ());
                if matches!(group, Group::OwnedBy(_)) && joined.kind() != Kind::Pod {
                    roster.beside_pods.insert(joined.born(), ());
                }
            }
            (Some(left), None) => {
                roster.births.remove(&left.born());
                roster.beside_pods.remove(&left.born());
            }
            _ => {}
        }
        if roster.births.is_empty() {
            self.rosters.remove(&lookup);
        }
    }
}
