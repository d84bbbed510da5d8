//! What finds an object: its kind, namespace and name.

use super::Kind;
use crate::value::tree::Probe;
use crate::value::{Text, Value, text};
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

/// Beside its parts it has the birth of the object that it was taken from, or 0. That is no part of what it equals.
#[derive(Clone, Debug, Eq)]
pub struct Key(Rc<(KeyParts, u64)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyParts {
    pub kind: Kind,
    /// Empty for kinds that have none.
    pub namespace: Text,
    pub name: Text,
    /// Tells most keys apart faster than their names do. Two keys can share it.
    pub digest: u64,
}

impl Key {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Key {
        let parts = KeyRef::new(kind, namespace, name);
        let (namespace, digest) = (text::shared(parts.namespace), parts.digest());
        Key(Rc::new((KeyParts { kind, namespace, name: name.into(), digest }, 0)))
    }

    pub(super) fn of_birth(mut self, born: u64) -> Key {
        if self.likely_birth() != born {
            Rc::make_mut(&mut self.0).1 = born;
        }
        self
    }

    /// Where to look for its object first. Another may have taken its name since.
    pub(crate) fn likely_birth(&self) -> u64 {
        self.0.1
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
        &self.0.0
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        self.digest == other.digest && self.cmp(other) == Ordering::Equal
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        KeyRef { kind: self.kind, namespace: &self.namespace, name: &self.name }.compare(other)
    }
}

/// A key's parts, borrowed for a look-up.
pub struct KeyRef<'a> {
    kind: Kind,
    namespace: &'a str,
    name: &'a str,
}

impl<'a> KeyRef<'a> {
    pub fn new(kind: Kind, namespace: &'a str, name: &'a str) -> KeyRef<'a> {
        KeyRef { kind, namespace: if kind.is_namespaced() { namespace } else { "" }, name }
    }

    pub fn digest(&self) -> u64 {
        text::digest(text::digest(self.kind.digest(), self.namespace), self.name)
    }

    /// Whether `key` is of this kind and, unless the namespace is empty, in it.
    pub fn covers(&self, key: &Key) -> bool {
        key.kind == self.kind && (self.namespace.is_empty() || *self.namespace == *key.namespace)
    }
}

impl Probe<Key> for KeyRef<'_> {
    fn compare(&self, key: &Key) -> Ordering {
        // Stored keys share the text of their namespace.
        let by_namespace = || {
            if std::ptr::eq(self.namespace, &*key.namespace) {
                Ordering::Equal
            } else {
                self.namespace.cmp(&key.namespace)
            }
        };
        self.kind.cmp(&key.kind).then_with(by_namespace).then_with(|| self.name.cmp(&key.name))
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
