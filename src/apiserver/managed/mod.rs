//! `managedFields`: who last set each field of an object.
//!
//! They are kept beside the objects, and only for those that a client has written. What controllers write in bulk, which
//! is every status and the objects that they make, is attributed when somebody asks. So is an object's latest write, which
//! keeps a command on a crowd of objects cheap.

mod apply;
mod fields;
mod layout;
mod merge;

pub(crate) use apply::OnConflict;

use super::ApiServer;
use crate::api::{Key, Kind, Object, Time};
use crate::map;
use crate::schema::decode::decode;
use crate::value::tree::Tree;
use crate::value::{Text, Value, sorted};
use fields::{Comparison, FieldSet, annotation_path, is_in_status};
use layout::Layout;
use std::rc::Rc;

const CONTROLLERS: &str = "kube-controller-manager";
/// The name of the program that kubebuilder builds.
const OPERATOR: &str = "manager";
/// The Deployment controller writes it together with the status.
const REVISION: &str = "deployment.kubernetes.io/revision";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Operation {
    Apply,
    Update,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Manager {
    name: Text,
    operation: Operation,
    subresource: Text,
}

impl Manager {
    fn updating(name: &str, subresource: &str) -> Manager {
        Manager { name: name.into(), operation: Operation::Update, subresource: subresource.into() }
    }
}

#[derive(Clone, PartialEq)]
struct Entry {
    manager: Manager,
    time: Time,
    fields: FieldSet,
}

/// The managers of one object.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Owners(Vec<Entry>);

impl Owners {
    fn from_value(entries: &Value, now: Time) -> Owners {
        let entry = |entry: &Value| Entry {
            manager: Manager {
                name: entry.get("manager").text(),
                operation: if entry.str_at("operation") == "Apply" { Operation::Apply } else { Operation::Update },
                subresource: entry.get("subresource").text(),
            },
            time: Time::of(entry.get("time")).unwrap_or(now),
            fields: FieldSet::from_fields_v1(entry.get("fieldsV1")),
        };
        Owners(entries.items().iter().map(entry).filter(|entry| !entry.fields.is_empty()).collect())
    }

    fn to_value(&self, kind: Kind) -> Value {
        let rank = |entry: &Entry| (entry.manager.operation, entry.time.0 / 1000, entry.manager.clone());
        Value::list(sorted(self.0.clone(), &|a, b| rank(a).cmp(&rank(b))).iter().map(|entry| {
            map! {
                "manager": &entry.manager.name,
                "operation": format!("{:?}", entry.manager.operation),
                "subresource": Value::from(&entry.manager.subresource).nonzero(),
                "apiVersion": kind.api_version(),
                "time": entry.time,
                "fieldsType": "FieldsV1",
                "fieldsV1": entry.fields.to_fields_v1(),
            }
        }))
    }

    fn fields_of(&self, manager: &Manager) -> FieldSet {
        self.0.iter().find(|entry| entry.manager == *manager).map(|entry| entry.fields.clone()).unwrap_or_default()
    }

    /// Whatever their order.
    fn is_same_as(&self, other: &Owners) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|entry| other.0.contains(entry))
    }

    fn all_fields(&self) -> FieldSet {
        self.0.iter().fold(FieldSet::default(), |all, entry| all.with(&entry.fields))
    }

    fn set(&mut self, manager: &Manager, fields: FieldSet, time: Time) {
        self.0.retain(|entry| entry.manager != *manager);
        if !fields.is_empty() {
            self.0.push(Entry { manager: manager.clone(), time, fields });
        }
    }

    fn add(&mut self, manager: &Manager, fields: &FieldSet, time: Time) {
        if !fields.is_empty() {
            self.set(manager, self.fields_of(manager).with(fields), time);
        }
    }

    fn release(&mut self, fields: &FieldSet) {
        self.0.iter_mut().for_each(|entry| entry.fields = entry.fields.without(fields));
        self.0.retain(|entry| !entry.fields.is_empty());
    }
}

/// A write whose fields have not been attributed yet.
#[derive(PartialEq)]
struct Write {
    writer: Manager,
    time: Time,
    /// `None` for a creation.
    old: Option<Object>,
    sent: Value,
}

#[derive(PartialEq)]
pub(super) struct Record {
    /// Before the write. `None` if they are to be presumed.
    owners: Option<Owners>,
    write: Option<Write>,
    /// Whether the request itself edited `managedFields`.
    is_edited: bool,
}

impl Record {
    fn settled(owners: Owners) -> Option<Record> {
        Some(Record { owners: Some(owners), write: None, is_edited: false })
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct FieldManagers {
    /// Who sends the present request. `None` for controllers and operators.
    client: Option<Manager>,
    recorded: Tree<Key, Rc<Record>>,
}

impl FieldManagers {
    pub fn keep(&mut self, key: &Key, record: Option<Record>) {
        if let Some(record) = record {
            self.recorded.insert(key.clone(), Rc::new(record));
        }
    }

    pub fn forget(&mut self, key: &Key) {
        self.recorded.remove(key);
    }
}

/// An object as Go has it before anything is set. Nobody owns the structs that it already has.
fn blank(kind: Kind) -> Value {
    let blank = decode(kind.shape(), &map! {}).map(|decoded| decoded.value).unwrap_or_default();
    kind.pod_spec_path().map_or(blank.clone(), |spec| blank.with(&format!("{spec}.containers"), Vec::new()))
}

/// A creator owns the defaults that decoding gives. These few come at another stage here than in the real server.
fn as_decoded(kind: Kind, sent: &Value) -> Value {
    let mut decoded = sent.clone();
    if kind == Kind::Pod {
        decoded.fill("spec.enableServiceLinks", true);
    } else if kind == Kind::Service && sent.str_at("spec.ipFamilyPolicy") == "SingleStack" {
        decoded.remove("spec.ipFamilies");
        decoded.remove("spec.ipFamilyPolicy");
    }
    decoded
}

fn presumed_author(object: &Object) -> &'static str {
    match object.kind() {
        Kind::Node => "kubelet",
        Kind::Namespace | Kind::StorageClass => "kube-apiserver",
        Kind::Service if object.name() == "kubernetes" => "kube-apiserver",
        Kind::Custom(_) => OPERATOR,
        _ if !object.is_orphan() && object.built_in_controller().is_none() => OPERATOR,
        _ => CONTROLLERS,
    }
}

fn status_writer(kind: Kind) -> Manager {
    let name = match kind {
        Kind::Pod | Kind::Node => "kubelet",
        Kind::CustomResourceDefinition => "kube-apiserver",
        Kind::Custom(_) => OPERATOR,
        _ => CONTROLLERS,
    };
    Manager::updating(name, "status")
}

impl ApiServer {
    /// Names who sends the requests that follow, or nobody once the client has gone.
    pub(crate) fn set_field_manager(&mut self, name: Option<&str>) {
        self.managers.client = name.map(|name| Manager::updating(name, ""));
    }

    pub(crate) fn field_manager(&self) -> Option<Text> {
        self.managers.client.as_ref().map(|client| client.name.clone())
    }

    /// Says which subresource the client's next requests go to.
    pub(crate) fn set_subresource(&mut self, subresource: &str) {
        self.managers.client.iter_mut().for_each(|client| client.subresource = subresource.into());
    }

    /// Makes requests in the name of a manager.
    pub(crate) fn as_manager<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.managers.client.replace(Manager::updating(name, ""));
        let result = work(self);
        self.managers.client = outer;
        result
    }

    /// The object as the real server sends it.
    pub(crate) fn with_managed_fields(&self, object: &Object) -> Object {
        if object.kind() == Kind::Event {
            return object.clone();
        }
        let entries = self.owners(object).to_value(object.kind());
        object.revised(object.with("metadata.managedFields", entries.nonzero()))
    }

    /// Whether a write to `subresource` can set the field.
    fn reaches(&self, kind: Kind, subresource: &str) -> impl Fn(&str) -> bool + use<> {
        let (has_status, is_to_status) = (self.has_status(kind), subresource == "status");
        move |path| !has_status || is_in_status(path) == is_to_status
    }

    fn fields_set_in(&self, kind: Kind, object: &Value) -> FieldSet {
        Comparison::of(Layout::of(&self.store, kind), &blank(kind), object).changed
    }

    fn recorded_owners(&self, object: &Object) -> Owners {
        let Some(record) = self.managers.recorded.get(object.key()) else { return self.presumed_owners(object) };
        let Some(Write { writer, time, old, sent }) = &record.write else {
            return record.owners.clone().unwrap_or_default();
        };
        let presumed = || old.as_ref().map(|old| self.presumed_owners(old));
        let (kind, mut owners) = (object.kind(), record.owners.clone().or_else(presumed).unwrap_or_default());
        // The writer takes every field that it changes.
        let (before, sent) = &old
            .as_ref()
            .map_or_else(|| (blank(kind), as_decoded(kind, sent)), |old| (old.value().clone(), sent.clone()));
        let Comparison { changed, removed } = Comparison::of(Layout::of(&self.store, kind), before, sent);
        let (is_reached, revision) = (self.reaches(kind, &writer.subresource), annotation_path(REVISION));
        let changed = changed.only(&|path| is_reached(path) && (path != revision || *writer.name != *CONTROLLERS));
        let is_tracked = match &*writer.subresource {
            // A Scale leaves out a size of 0, and nobody comes to own a size that has no owner.
            "scale" => object.replicas() != 0 && changed.without(&owners.all_fields()).is_empty(),
            _ => true,
        };
        owners.release(&changed.with(&removed.only(&is_reached)));
        if is_tracked {
            owners.add(writer, &changed, *time);
        }
        owners
    }

    fn presumed_owners(&self, object: &Object) -> Owners {
        // The scheduler's binding has no manager.
        let fields = self.fields_set_in(object.kind(), &object.with("spec.nodeName", Value::Null));
        let mut owners = Owners::default();
        let author = Manager::updating(presumed_author(object), "");
        owners.add(&author, &fields.only(&self.reaches(object.kind(), "")), object.created());
        owners
    }

    fn owners(&self, object: &Object) -> Owners {
        let (kind, mut owners) = (object.kind(), self.recorded_owners(object));
        // These two are born with their status.
        if self.has_status(kind) && kind != Kind::Namespace && (kind != Kind::Pod || object.has("status.startTime")) {
            let mut written = blank(kind).with("status", object.get("status"));
            if kind == Kind::Deployment && object.annotations().entry(REVISION).is_some() {
                written.slot_at("metadata.annotations").put(REVISION, object.annotation(REVISION).into());
            }
            let times = object.conditions().iter().filter_map(|it| Time::of(it.get("lastTransitionTime")));
            let unclaimed = self.fields_set_in(kind, &written).without(&owners.all_fields());
            owners.add(&status_writer(kind), &unclaimed, times.max().unwrap_or(object.created()));
        }
        owners
    }

    pub(super) fn record_of_creation(&self, sent: &mut Value) -> Option<Record> {
        take_managed_fields(sent);
        let write = Write { writer: self.managers.client.clone()?, time: self.now, old: None, sent: sent.clone() };
        Some(Record { owners: None, write: Some(write), is_edited: false })
    }

    /// `is_request` is false for a built-in controller's write.
    pub(super) fn record_of_update(&self, old: &Object, sent: &mut Value, is_request: bool) -> Option<Record> {
        let given = take_managed_fields(sent);
        let writer = match &self.managers.client {
            Some(client) if is_request => client.clone(),
            _ if old.kind() == Kind::Pod || self.managers.recorded.get(old.key()).is_none() => return None,
            _ if is_request => Manager::updating(OPERATOR, ""),
            // Only an autoscaler resizes a workload that has no controller.
            _ if old.is_orphan() && sent.int_at("spec.replicas") != old.replicas() => {
                Manager::updating(CONTROLLERS, "scale")
            }
            _ => Manager::updating(CONTROLLERS, ""),
        };
        let is_edited = !given.is_zero() && given != self.owners(old).to_value(old.kind());
        let owners = match self.managers.recorded.get(old.key()) {
            _ if is_edited => Some(Owners::from_value(&given, self.now)),
            record => record.map(|_| self.recorded_owners(old)),
        };
        let write = Write { writer, time: self.now, old: Some(old.clone()), sent: sent.clone() };
        Some(Record { owners, write: Some(write), is_edited })
    }

    pub(super) fn record_of_status(&self, old: &Object, sent: &mut Value) -> Option<Record> {
        self.managers.client.as_ref().and_then(|_| self.record_of_update(old, sent, true))
    }

    /// A change of managers alone is a write too.
    pub(super) fn save_managed(&mut self, old: &Object, object: Value, record: Option<Record>) -> Object {
        let is_edited = record.as_ref().is_some_and(|record| record.is_edited);
        if record.is_none() || object != *old.value() {
            self.managers.keep(old.key(), record);
        } else if is_edited {
            self.managers.keep(old.key(), record);
            return self.commit(Some(old), old.key().clone(), object);
        }
        self.save(old, object)
    }
}

fn take_managed_fields(sent: &mut Value) -> Value {
    let given = sent.get("metadata").get("managedFields").clone();
    if !given.is_null() {
        sent.remove("metadata.managedFields");
    }
    given
}
