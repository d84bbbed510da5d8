//! A stored object.

use super::fields::{Field, Places};
use super::resources::Demands;
use super::vitals::Vitals;
use super::{Key, Kind, Time};
use crate::map;
use crate::value::{NULL, Text, Value, text};
use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

/// One version of an object. It never changes: a write makes a new one.
#[derive(Clone, Debug)]
pub struct Object(Rc<Stored>);

/// The tree, beside the facts that controllers ask of thousands of pods at a time.
#[derive(Debug)]
struct Stored {
    key: Key,
    value: Value,
    born: u64,
    version: u32,
    places: Places,
    uid: Option<Text>,
    node: Option<Text>,
    family: Rc<Family>,
    demands: Demands,
    /// Going through thousands of pods then need not visit their keys.
    is_pod: bool,
    is_deleting: bool,
    is_ready: bool,
    is_finished: bool,
    vitals: OnceCell<Box<Vitals>>,
}

/// What follows from its owners and labels, which its versions and its siblings mostly share.
#[derive(Debug)]
struct Family {
    namespace: Text,
    owners: Value,
    labels: Value,
    controller_uid: Option<Text>,
    /// If its kind is built in.
    controller_key: Option<Key>,
}

impl Family {
    /// Siblings are made one after another, and share one.
    fn of(key: &Key, object: &Value) -> Rc<Family> {
        thread_local! {
            static LAST: RefCell<Option<Rc<Family>>> = const { RefCell::new(None) };
        }
        let (owners, labels) = (object.at("metadata.ownerReferences"), object.at("metadata.labels"));
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.owners != *owners || last.labels != *labels || last.namespace != key.namespace);
            let family = last.get_or_insert_with(|| {
                let reference = controller_among(owners.items());
                let kind = reference.entry("kind").and_then(|name| Kind::built_in(name.str()));
                Rc::new(Family {
                    namespace: key.namespace.clone(),
                    controller_uid: text_in(reference.get("uid")),
                    controller_key: kind.map(|kind| key.sibling(kind, reference.str_at("name"))),
                    owners: owners.clone(),
                    labels: labels.clone(),
                })
            });
            family.clone()
        })
    }
}

fn controller_among(references: &[Value]) -> &Value {
    references.iter().find(|owner| owner.bool_at("controller")).unwrap_or(NULL)
}

pub(super) fn likeness(controller_uid: &str, namespace: &str, labels: &Value) -> u64 {
    let start = text::digest(text::digest(0, controller_uid), namespace);
    labels.entries().iter().fold(start, |state, (key, value)| text::digest(text::digest(state, key), value.str()))
}

fn text_in(value: &Value) -> Option<Text> {
    value.is_str().then(|| value.text())
}

impl Object {
    /// `born` is the store's revision at the object's creation.
    pub fn new(key: Key, value: Value, born: u64) -> Object {
        Object::in_version(key.of_birth(born), value, born, 1)
    }

    fn in_version(key: Key, value: Value, born: u64, version: u32) -> Object {
        let (family, demands) = (Family::of(&key, &value), Demands::of(key.kind, &value));
        Object::assemble(key, Places::of(&value), value, (born, version), family, demands)
    }

    /// Its next version.
    #[must_use]
    pub fn revised(&self, value: Value) -> Object {
        let (key, places) = (self.key().clone(), Places::of(&value));
        let read = |field| places.read(field, &value);
        if *read(Field::OwnerReferences) != self.0.family.owners || read(Field::Labels) != self.labels() {
            return Object::in_version(key, value, self.born(), self.version() + 1);
        }
        let demands = if read(Field::Spec) == self.spec() { self.0.demands } else { Demands::of(key.kind, &value) };
        Object::assemble(key, places, value, (self.born(), self.version() + 1), self.0.family.clone(), demands)
    }

    fn assemble(
        key: Key,
        places: Places,
        value: Value,
        (born, version): (u64, u32),
        family: Rc<Family>,
        demands: Demands,
    ) -> Object {
        let read = |field| places.read(field, &value);
        Object(Rc::new(Stored {
            uid: text_in(read(Field::Uid)),
            node: if key.kind == Kind::Pod { text_in(read(Field::NodeName)) } else { None },
            is_pod: key.kind == Kind::Pod,
            is_deleting: !read(Field::DeletionTimestamp).is_null(),
            is_ready: read(Field::Conditions).find("type", "Ready").str_at("status") == "True",
            is_finished: key.kind == Kind::Pod && matches!(read(Field::Phase).str(), "Succeeded" | "Failed"),
            vitals: OnceCell::new(),
            places,
            family,
            demands,
            key,
            value,
            born,
            version,
        }))
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(crate) fn field(&self, field: Field) -> &Value {
        self.0.places.read(field, &self.0.value)
    }

    pub(super) fn node(&self) -> &str {
        self.0.node.as_deref().unwrap_or("")
    }

    pub(super) fn demands(&self) -> Demands {
        self.0.demands
    }

    pub(super) fn vitals(&self) -> &Vitals {
        self.0.vitals.get_or_init(|| Box::new(Vitals::of(self)))
    }

    pub fn key(&self) -> &Key {
        &self.0.key
    }

    pub fn kind(&self) -> Kind {
        if self.0.is_pod { Kind::Pod } else { self.0.key.kind }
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

    /// How often it has been written, as etcd counts.
    pub(crate) fn version(&self) -> u32 {
        self.0.version
    }

    pub fn uid(&self) -> &str {
        self.0.uid.as_deref().unwrap_or("")
    }

    pub fn created(&self) -> Time {
        self.vitals().created
    }

    pub fn generation(&self) -> i64 {
        self.field(Field::Generation).int().unwrap_or(0)
    }

    /// Whether its controller has seen the latest spec.
    pub fn is_observed(&self) -> bool {
        self.int_at("status.observedGeneration") >= self.generation()
    }

    pub fn labels(&self) -> &Value {
        &self.0.family.labels
    }

    pub fn label(&self, key: &str) -> &str {
        self.labels().get(key).str()
    }

    pub fn annotations(&self) -> &Value {
        self.field(Field::Annotations)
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

    /// Whether it is a StorageClass for the claims that name none.
    pub fn is_default_class(&self) -> bool {
        self.kind() == Kind::StorageClass && self.annotation("storageclass.kubernetes.io/is-default-class") == "true"
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.finalizers().holds(name)
    }

    pub fn without_finalizer(&self, name: &str) -> Value {
        let kept = self.items_at("metadata.finalizers").iter().filter(|each| each.str() != name);
        self.with("metadata.finalizers", Value::list(kept).nonzero())
    }

    pub fn owner_references(&self) -> &[Value] {
        self.0.family.owners.items()
    }

    /// The reference to the one owner that manages it, or null.
    pub fn controller(&self) -> &Value {
        controller_among(self.owner_references())
    }

    pub fn is_orphan(&self) -> bool {
        self.0.family.controller_uid.is_none() && self.controller().is_null()
    }

    /// Empty if it has no controller.
    pub fn controller_uid(&self) -> &str {
        self.0.family.controller_uid.as_deref().unwrap_or("")
    }

    /// The key of its controller, if that is of a built-in kind.
    pub fn built_in_controller(&self) -> Option<&Key> {
        self.0.family.controller_key.as_ref()
    }

    /// The key of its controller, if that is of this kind.
    pub fn controller_key(&self, kind: Kind) -> Option<Key> {
        if !kind.is_custom() {
            return self.built_in_controller().filter(|key| key.kind == kind).cloned();
        }
        let owner = self.controller();
        (owner.str_at("kind") == kind.name()).then(|| self.key().sibling(kind, owner.str_at("name")))
    }

    pub fn is_controlled_by(&self, owner: &Object) -> bool {
        self.controller_uid() == owner.uid()
    }

    /// Whether it has the same controller, namespace and labels.
    pub(crate) fn is_like(&self, other: &Object) -> bool {
        Rc::ptr_eq(&self.0.family, &other.0.family)
            || self.labels() == other.labels()
                && self.controller_uid() == other.controller_uid()
                && self.namespace() == other.namespace()
    }

    /// A digest of its controller, namespace and labels.
    #[doc(hidden)]
    pub fn likeness(&self) -> u64 {
        likeness(self.controller_uid(), self.namespace(), self.labels())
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
            "uid": self.field(Field::Uid),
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
            "uid": self.field(Field::Uid),
        }
    }

    /// `spec.replicas`, in the kinds that have it.
    pub fn replicas(&self) -> i64 {
        self.field(Field::Replicas).int().unwrap_or(0)
    }

    pub(crate) fn spec(&self) -> &Value {
        self.field(Field::Spec)
    }

    pub(crate) fn status(&self) -> &Value {
        self.field(Field::Status)
    }

    pub(crate) fn finalizers(&self) -> &Value {
        self.field(Field::Finalizers)
    }

    pub(crate) fn conditions(&self) -> &[Value] {
        self.field(Field::Conditions).items()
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
