//! How one object points at another.

use super::Object;
use super::view::view;

view! {
    /// An entry of `ownerReferences`, a volume's `claimRef`, and the like.
    pub(crate) Reference(Value) {
        api_version: &'a str = "apiVersion";
        kind: &'a str = "kind";
        namespace: &'a str = "namespace";
        name: &'a str = "name";
        uid: &'a str = "uid";
        blocks_owner_deletion: bool = "blockOwnerDeletion";
    }
}

impl Object {
    pub(crate) fn owners(&self) -> impl Iterator<Item = Reference<'_>> {
        self.owner_references().iter().map(Reference)
    }
}
