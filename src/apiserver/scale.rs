//! The scale subresource: the size and the selector of any kind that has one.

use super::Store;
use crate::api::{Object, Selector, Workload};

pub(crate) struct Scale {
    /// The field that scaling sets.
    pub replicas_path: String,
    pub replicas: i64,
    /// Absent if a custom kind's definition names no field for it, or that field is empty.
    pub selector: Option<Selector>,
}

impl Scale {
    pub fn of(store: &Store, object: &Object) -> Option<Scale> {
        let (path, selector) = match store.definition(object.kind()) {
            Some(definition) => {
                let text = definition.scale_path("labelSelectorPath").map(|path| object.str_at(path));
                (definition.scale_path("specReplicasPath")?, text.and_then(|text| Selector::parse(text).ok()))
            }
            None if object.kind().is_scalable() => ("spec.replicas", Some(Workload(object).selector())),
            None => return None,
        };
        let selector = selector.filter(|selector| !selector.is_empty());
        Some(Scale { replicas_path: path.into(), replicas: object.int_at(path), selector })
    }
}
