//! What a watch delivers.

use crate::api::{Kind, Object};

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

    /// Whether what `read` finds in the object changed. Creation and deletion change everything.
    pub(crate) fn alters<'a, T: PartialEq>(&'a self, read: impl Fn(&'a Object) -> T) -> bool {
        self.before.as_ref().zip(self.after.as_ref()).is_none_or(|(before, after)| read(before) != read(after))
    }

    /// [`Change::alters`] for the value at `path`.
    pub fn touches(&self, path: &str) -> bool {
        self.alters(|object| object.at(path))
    }
}
