//! What a CustomResourceDefinition's tree means.

use super::{Key, Kind, Names, Scope};
use crate::value::text::join;
use crate::value::{NULL, Value};
use std::cell::RefCell;

thread_local! {
    /// Kinds are `Copy`, so the names of each distinct definition are kept for good.
    static KNOWN: RefCell<Vec<&'static Names>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
pub struct Definition<'a>(pub &'a Value);

impl<'a> Definition<'a> {
    /// The key of the definition of a custom kind.
    pub fn key_for(kind: Kind) -> Key {
        Key::new(Kind::CustomResourceDefinition, "", &kind.resource())
    }

    /// The version that objects are stored in, which is the only one that is served here.
    pub fn version(self) -> &'a Value {
        self.0.items_at("spec.versions").iter().find(|version| version.bool_at("storage")).unwrap_or(NULL)
    }

    pub fn schema(self) -> &'a Value {
        self.version().at("schema.openAPIV3Schema")
    }

    /// What `kubectl get` prints after the name.
    pub fn printer_columns(self) -> &'a [Value] {
        self.version().items_at("additionalPrinterColumns")
    }

    pub fn has_status(self) -> bool {
        self.version().has("subresources.status")
    }

    /// Where the scale subresource finds a value: `specReplicasPath` or `statusReplicasPath`.
    pub fn scale_path(self, which: &str) -> Option<&'a str> {
        self.version().at("subresources.scale").str_at(which).strip_prefix('.')
    }

    pub fn kind(self) -> Kind {
        let (spec, names) = (self.0.get("spec"), self.0.at("spec.names"));
        let list = |field: &str| join(names.items_at(field).iter().map(Value::str), ",");
        let api_version = format!("{}/{}", spec.str_at("group"), self.version().str_at("name"));
        let texts =
            [names.str_at("kind"), names.str_at("plural"), &api_version, &list("shortNames"), &list("categories")];
        let scope = if spec.str_at("scope") == "Cluster" { Scope::Cluster } else { Scope::Namespaced };
        let is_same = |it: &&Names| {
            [it.kind, it.plural, it.api_version, it.short_names, it.categories] == texts && it.scope == scope
        };
        Kind::Custom(KNOWN.with_borrow_mut(|known| {
            known.iter().copied().find(is_same).unwrap_or_else(|| {
                let [kind, plural, api_version, short_names, categories] = texts.map(|text| &*text.to_string().leak());
                let names: &'static Names =
                    Box::leak(Box::new(Names { kind, plural, api_version, scope, short_names, categories }));
                known.push(names);
                names
            })
        }))
    }
}
