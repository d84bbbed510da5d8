//! A stored object, and the key that finds it.

use super::{Kind, Time, conditions};
use crate::map;
use crate::value::{NULL, Text, Value};
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(Rc<KeyParts>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyParts {
    pub kind: Kind,
    /// Empty for kinds that have none.
    pub namespace: Text,
    pub name: Text,
}

impl Key {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Key {
        let namespace = crate::value::text::shared(if kind.is_namespaced() { namespace } else { "" });
        Key(Rc::new(KeyParts { kind, namespace, name: name.into() }))
    }

    pub fn of(kind: Kind, object: &Value) -> Key {
        Key::new(kind, object.str_at("metadata.namespace"), object.str_at("metadata.name"))
    }

    /// The key of another object in the same namespace.
    #[must_use]
    pub fn sibling(&self, kind: Kind, name: &str) -> Key {
        Key::new(kind, &self.namespace, name)
    }
}

impl Deref for Key {
    type Target = KeyParts;

    fn deref(&self) -> &KeyParts {
        &self.0
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `deployment.apps/web`, as kubectl prints it.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.singular(), self.name)
    }
}

/// One version of an object. It never changes: a write makes a new one.
#[derive(Clone, Debug)]
pub struct Object(Rc<Stored>);

/// The tree, beside the facts that controllers ask of thousands of pods at a time.
#[derive(Debug)]
struct Stored {
    key: Key,
    value: Value,
    labels: Value,
    born: u64,
    is_deleting: bool,
    is_ready: bool,
    is_finished: bool,
}

impl Object {
    /// `born` is the store's revision at the object's creation.
    pub fn new(key: Key, value: Value, born: u64) -> Object {
        Object(Rc::new(Stored {
            labels: value.at("metadata.labels").clone(),
            is_deleting: value.has("metadata.deletionTimestamp"),
            is_ready: conditions::holds(&value, "Ready"),
            is_finished: key.kind == Kind::Pod && ["Succeeded", "Failed"].contains(&value.str_at("status.phase")),
            key,
            value,
            born,
        }))
    }

    pub fn key(&self) -> &Key {
        &self.0.key
    }

    pub fn kind(&self) -> Kind {
        self.0.key.kind
    }

    pub fn name(&self) -> &str {
        &self.0.key.name
    }

    pub fn namespace(&self) -> &str {
        &self.0.key.namespace
    }

    pub fn value(&self) -> &Value {
        &self.0.value
    }

    /// Orders objects by age, also those made within one second.
    pub fn born(&self) -> u64 {
        self.0.born
    }

    pub fn uid(&self) -> &str {
        self.str_at("metadata.uid")
    }

    pub fn created(&self) -> Time {
        Time::of(self.at("metadata.creationTimestamp")).unwrap_or_default()
    }

    pub fn generation(&self) -> i64 {
        self.int_at("metadata.generation")
    }

    /// Whether its controller has seen the latest spec.
    pub fn is_observed(&self) -> bool {
        self.int_at("status.observedGeneration") >= self.generation()
    }

    pub fn labels(&self) -> &Value {
        &self.0.labels
    }

    pub fn label(&self, key: &str) -> &str {
        self.labels().get(key).str()
    }

    pub fn annotations(&self) -> &Value {
        self.at("metadata.annotations")
    }

    pub fn annotation(&self, key: &str) -> &str {
        self.annotations().get(key).str()
    }

    pub fn is_deleting(&self) -> bool {
        self.0.is_deleting
    }

    /// Whether its `Ready` condition is true.
    pub fn is_ready(&self) -> bool {
        self.0.is_ready
    }

    /// Whether it is a pod that has succeeded or failed.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished
    }

    /// Neither finished nor on its way out. Only such pods count as replicas.
    pub fn is_active(&self) -> bool {
        !self.is_deleting() && !self.is_finished()
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.at("metadata.finalizers").holds(name)
    }

    pub fn without_finalizer(&self, name: &str) -> Value {
        let kept = self.items_at("metadata.finalizers").iter().filter(|each| each.str() != name);
        self.with("metadata.finalizers", Value::list(kept).nonzero())
    }

    pub fn owner_references(&self) -> &[Value] {
        self.items_at("metadata.ownerReferences")
    }

    /// The reference to the one owner that manages it, or null.
    pub fn controller(&self) -> &Value {
        self.owner_references().iter().find(|owner| owner.bool_at("controller")).unwrap_or(NULL)
    }

    /// The key of its controller, if that is of this kind.
    pub fn controller_key(&self, kind: Kind) -> Option<Key> {
        let owner = self.controller();
        (owner.str_at("kind") == kind.name()).then(|| self.key().sibling(kind, owner.str_at("name")))
    }

    pub fn is_controlled_by(&self, owner: &Object) -> bool {
        self.controller().str_at("uid") == owner.uid()
    }

    pub fn without_owner(&self, uid: &str) -> Value {
        let kept = self.owner_references().iter().filter(|owner| owner.str_at("uid") != uid);
        self.with("metadata.ownerReferences", Value::list(kept).nonzero())
    }

    /// The entry that the objects it controls carry in `ownerReferences`.
    pub fn as_controller(&self) -> Value {
        map! {
            "apiVersion": self.get("apiVersion"),
            "kind": self.get("kind"),
            "name": &self.key().name,
            "uid": self.at("metadata.uid"),
            "controller": true,
            "blockOwnerDeletion": true,
        }
    }

    /// How other objects point at it.
    pub fn reference(&self) -> Value {
        map! {
            "apiVersion": self.get("apiVersion"),
            "kind": self.get("kind"),
            "name": self.name(),
            "namespace": self.at("metadata.namespace"),
            "uid": self.at("metadata.uid"),
        }
    }

    /// `spec.replicas`, in the kinds that have it.
    pub fn replicas(&self) -> i64 {
        self.int_at("spec.replicas")
    }

    /// Its pod template, or null.
    pub fn template(&self) -> &Value {
        self.kind().template_path().map_or(NULL, |path| self.at(path))
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0.value
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.value == other.0.value
    }
}
