//! The API server: the only way to change the store, and the source of every watch event.

mod admission;
pub mod budget;
mod capacity;
mod change;
pub mod defaults;
mod deletion;
mod error;
mod events;
pub mod formats;
mod groups;
pub(crate) mod index;
mod managed;
pub mod names;
mod priorities;
pub mod quota;
mod requests;
mod rule;
mod scale;
mod store;
mod tally;
mod validation;

pub use change::Change;
pub(crate) use deletion::disrupted;
pub use deletion::{DeleteOptions, Propagation};
pub use error::{ApiError, Cause, Fault, Reason};
pub(crate) use events::Report;
pub use events::{Event, EventLog, Severity};
pub use groups::Group;
pub(crate) use managed::OnConflict;
pub use requests::{Patch, Strictness};
pub use rule::Rule;
pub(crate) use scale::Scale;
pub use store::Store;
pub use tally::Tally;

use crate::api::{Definition, Field, Key, Kind, Object, Rules, Time};
use crate::value::text::hash;
use crate::value::tree::Tree;
use crate::value::{Text, Value, sorted};

pub type ApiResult<T = Object> = Result<T, ApiError>;

const MOST_NAME_PREFIXES: usize = 200_000;

/// Fields of `metadata` that only the server writes.
const SERVER_FIELDS: [&str; 6] =
    ["uid", "creationTimestamp", "generation", "resourceVersion", "deletionTimestamp", "deletionGracePeriodSeconds"];

#[derive(Clone, PartialEq)]
pub struct ApiServer {
    pub store: Store,
    pub events: EventLog,
    pub now: Time,
    pub(crate) rules: Rules,
    /// The last `resourceVersion` that was handed out.
    revision: u64,
    /// Writes that no watcher has been told of yet.
    changes: Vec<Change>,
    /// Warnings for the client of the current request.
    warnings: Vec<String>,
    /// How many names have been generated from each prefix, by namespace and prefix.
    name_counts: Tree<(Text, Text), u64>,
    usage: capacity::Usage,
    managers: managed::FieldManagers,
    policy_count: admission::PolicyCount,
    bytes_received: u64,
}

impl Default for ApiServer {
    fn default() -> ApiServer {
        ApiServer {
            store: Store::default(),
            events: EventLog::default(),
            now: Time::START,
            rules: Rules::default(),
            revision: 0,
            changes: Vec::new(),
            warnings: Vec::new(),
            name_counts: Tree::default(),
            usage: capacity::Usage::default(),
            managers: managed::FieldManagers::default(),
            policy_count: admission::PolicyCount::default(),
            bytes_received: 0,
        }
    }
}

impl ApiServer {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The size of all that clients and operators have sent. Whatever keeps old versions of objects bounds itself by it.
    pub(crate) fn bytes_received(&self) -> u64 {
        self.bytes_received
    }

    pub(crate) fn object_count(&self) -> usize {
        self.usage.objects
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn get(&self, key: &Key) -> ApiResult {
        let is_about = |event: &Event| key.name.starts_with(&*event.about.name);
        let event = || self.list_events(&key.namespace, &is_about).into_iter().find(|event| event.key() == key);
        let found = if key.kind == Kind::Event { event() } else { self.store.get(key).cloned() };
        found.ok_or_else(|| ApiError::not_found(key))
    }

    /// With an empty namespace, from all of them.
    pub fn list(&self, kind: Kind, namespace: &str) -> Vec<Object> {
        if kind == Kind::Event { self.list_events(namespace, &|_| true) } else { self.store.list(kind, namespace) }
    }

    /// An event grows tenfold as an object, so only the recorded ones that are wanted become one. Those that clients
    /// created are all listed.
    pub(crate) fn list_events(&self, namespace: &str, is_wanted: &dyn Fn(&Event) -> bool) -> Vec<Object> {
        let mut objects = self.store.list(Kind::Event, namespace);
        let is_listed = |event: &&Event| (namespace.is_empty() || event.namespace() == namespace) && is_wanted(event);
        objects.extend(self.events.unsorted(self.now).filter(is_listed).map(Event::to_object));
        sorted(objects, &|a, b| a.key().cmp(b.key()))
    }

    /// Creates an object that a built-in controller made from parts that were validated already.
    pub fn create(&mut self, kind: Kind, object: Value) -> ApiResult {
        self.create_checked(kind, object, false)
    }

    fn create_checked(&mut self, kind: Kind, mut object: Value, validate: bool) -> ApiResult {
        let namespace = object.at("metadata.namespace").text();
        let record = if validate { self.record_of_creation(&mut object) } else { None };
        object.put("apiVersion", kind.api_version().into());
        object.put("kind", kind.name().into());
        let metadata = object.slot("metadata");
        SERVER_FIELDS.iter().for_each(|field| metadata.put(field, Value::Null));
        metadata.put("uid", names::uid(self.revision + 1).into());
        metadata.put("creationTimestamp", self.now.into());
        metadata.put("generation", admission::counts_generations(kind).then_some(1).into());
        // Admission runs before a name is generated, so its errors name the prefix.
        let prefix = metadata.get("generateName").text();
        let asked = Key::new(kind, &namespace, metadata.entry("name").map_or(&prefix, Value::str));
        let is_taken = object.has("metadata.name") && self.store.get(&asked).is_some();
        if !is_taken {
            self.usage.admit(&asked)?;
        }
        self.admit(&asked, &mut object)?;
        let generated = (!object.has("metadata.name") && !prefix.is_empty()).then(|| self.generate_name(&asked));
        let (is_generated, key) = (generated.is_some(), generated.unwrap_or(asked));
        object.slot("metadata").put("name", (&key.name).into());
        self.prepare(&key, &mut object)?;
        if validate {
            validation::check(self, &key, &object, None)?;
            self.warnings.extend(validation::warnings(kind, &object));
        }
        self.check_policies(&key, &object, None)?;
        if let Some(existing) = (!is_generated).then(|| self.store.get(&key)).flatten() {
            return Err(ApiError::already_exists(&key, existing.is_deleting()));
        }
        quota::admit_under(self.rules, &self.store, &key, &object)?;
        let created = self.commit(None, key, object);
        self.managers.keep(created.key(), record);
        self.furnish(&created);
        Ok(created)
    }

    fn generate_name(&mut self, prefix: &Key) -> Key {
        let seed = hash(&[&prefix.namespace, &prefix.name]);
        let stem = prefix.name.char_indices().nth(58).map_or(&*prefix.name, |(end, _)| &prefix.name[..end]);
        // Counting afresh is safe, since a name that is taken is skipped.
        if self.name_counts.len() > MOST_NAME_PREFIXES {
            self.name_counts = Tree::default();
        }
        let count = self.name_counts.slot(&(prefix.namespace.clone(), prefix.name.clone()));
        loop {
            let key = prefix.sibling(prefix.kind, &[stem, &names::suffix(seed, *count)].concat());
            *count += 1;
            if self.store.get(&key).is_none() {
                return key;
            }
        }
    }

    /// Writes everything but the status, for a built-in controller.
    pub fn update(&mut self, key: &Key, object: Value) -> ApiResult {
        self.update_checked(key, object, false)
    }

    fn update_checked(&mut self, key: &Key, mut object: Value, validate: bool) -> ApiResult {
        let old = self.current(key, &object)?;
        let record = self.record_of_update(&old, &mut object, validate);
        for field in SERVER_FIELDS {
            if object.get("metadata").get(field) != old.get("metadata").get(field) {
                object.slot("metadata").put(field, old.get("metadata").get(field).clone());
            }
        }
        if self.has_status(key.kind) {
            object.set("status", old.get("status"));
        }
        if key.kind == Kind::CustomResourceDefinition {
            object.set("status.acceptedNames", object.at("spec.names").clone());
        }
        if validate {
            self.carry_over(&old, &mut object)?;
            validation::check(self, key, &object, Some(&old))?;
            self.check_policies(key, &object, Some(&old))?;
        }
        self.usage.admit_update(&old, &object)?;
        if admission::is_new_generation(&old, &object) {
            object.set("metadata.generation", old.generation() + 1);
            if validate && key.kind.template_path().is_some() {
                self.warnings.extend(validation::warnings(key.kind, &object));
            }
        }
        Ok(self.save_managed(&old, object, record))
    }

    /// Writes through the status subresource, which leaves the spec, the labels and the generation alone.
    pub fn update_status(&mut self, key: &Key, object: &Value) -> ApiResult {
        let old = self.current(key, object)?;
        let mut updated = old.with("status", object.get("status"));
        if key.kind == Kind::Deployment {
            updated.set("metadata.annotations", object.at("metadata.annotations"));
        }
        Ok(self.save(&old, updated))
    }

    /// [`ApiServer::update_status`], given the version that was read and the status alone.
    pub(crate) fn replace_status(&mut self, read: &Object, status: Value) -> ApiResult {
        let old = self.current(read.key(), read)?;
        let mut updated = old.value().clone();
        updated.put("status", status);
        Ok(self.save(&old, updated))
    }

    /// Writes a pod's node and its `PodScheduled` condition together, as the binding subresource does.
    pub fn bind(&mut self, key: &Key, pod: Value) -> ApiResult {
        let old = self.current(key, &pod)?;
        Ok(self.save(&old, pod))
    }

    pub fn has_status(&self, kind: Kind) -> bool {
        self.store.definition(kind).map_or(kind.shape().field("status").is_some(), Definition::has_status)
    }

    /// The stored object, unless `sent` was read from an older version of it.
    fn current(&self, key: &Key, sent: &Value) -> ApiResult {
        let old = self.store.get(key).ok_or_else(|| ApiError::not_found(key))?;
        let (sent, stored) = (sent.get("metadata"), old.field(Field::Metadata));
        let is_stale = |field: &str| !sent.get(field).is_zero() && sent.get(field) != stored.get(field);
        if sent != stored && (is_stale("resourceVersion") || is_stale("uid")) {
            return Err(ApiError::conflict(key));
        }
        Ok(old.clone())
    }

    /// A write that changes nothing is no write, and one that lifts the last hold on a deletion completes it.
    fn save(&mut self, old: &Object, object: Value) -> Object {
        if object == *old.value() {
            return old.clone();
        }
        if deletion::is_due(old.kind(), &object) {
            self.remove(old);
            return old.revised(object);
        }
        self.commit(Some(old), old.key().clone(), object)
    }

    fn commit(&mut self, old: Option<&Object>, key: Key, mut object: Value) -> Object {
        self.revision += 1;
        object.slot("metadata").put("resourceVersion", self.revision.to_string().into());
        let stored = match old {
            Some(old) => old.revised(object),
            None => Object::new(key, object, self.revision),
        };
        self.publish(Change { before: old.cloned(), after: Some(stored.clone()) });
        stored
    }

    fn remove(&mut self, object: &Object) {
        self.revision += 1;
        self.managers.forget(object.key());
        if object.kind() == Kind::Job {
            // A CronJob makes a new prefix for every run.
            self.name_counts.remove(&(object.key().namespace.clone(), format!("{}-", object.name()).into()));
        }
        self.publish(Change { before: Some(object.clone()), after: None });
    }

    fn publish(&mut self, change: Change) {
        self.store.apply(&change);
        self.usage.apply(&change);
        self.policy_count.apply(&change);
        self.changes.push(change);
    }
}
