//! Reading an object's fields. Nearly all lie in `metadata`, `spec` or `status`, so each version notes where those are.

use super::Object;
use crate::value::{NULL, Value};

#[derive(Clone, Copy)]
pub(super) enum Section {
    Metadata,
    Spec,
    Status,
}

impl Section {
    pub const ALL: [Section; 3] = [Section::Metadata, Section::Spec, Section::Status];
}

/// The place of each among the object's entries. That of an absent one lies past their end.
#[derive(Debug)]
pub(super) struct Sections([u32; 3]);

impl Sections {
    pub fn of(object: &Value) -> Sections {
        let mut places = [u32::MAX; 3];
        for (place, (key, _)) in (0..).zip(object.entries()) {
            match &**key {
                "metadata" => places[Section::Metadata as usize] = place,
                "spec" => places[Section::Spec as usize] = place,
                "status" => places[Section::Status as usize] = place,
                _ => {}
            }
        }
        Sections(places)
    }

    pub fn read<'a>(&self, section: Section, object: &'a Value) -> &'a Value {
        object.entries().get(self.0[section as usize] as usize).map_or(NULL, |(_, value)| value)
    }
}

/// These give what the methods of [`Value`] with the same names give.
impl Object {
    #[inline]
    pub fn at(&self, path: &str) -> &Value {
        let (start, path) = if let Some(rest) = path.strip_prefix("spec.") {
            (self.section(Section::Spec), rest)
        } else if let Some(rest) = path.strip_prefix("status.") {
            (self.section(Section::Status), rest)
        } else if let Some(rest) = path.strip_prefix("metadata.") {
            (self.section(Section::Metadata), rest)
        } else {
            (self.value(), path)
        };
        start.at(path)
    }

    #[inline]
    pub fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    #[inline]
    pub fn str_at(&self, path: &str) -> &str {
        self.at(path).str()
    }

    #[inline]
    pub fn int_at(&self, path: &str) -> i64 {
        self.at(path).int().unwrap_or(0)
    }

    #[inline]
    pub fn items_at(&self, path: &str) -> &[Value] {
        self.at(path).items()
    }
}

#[cfg(test)]
mod tests {
    use crate::api::{Key, Kind, Object};
    use crate::map;

    #[test]
    fn an_object_reads_as_its_tree_does_whichever_sections_it_has() {
        let part = |number: i64| map! {"a": map! {"b": number}};
        for present in 0..16 {
            let [data, metadata, spec, status] = [0, 1, 2, 3].map(|bit| (present >> bit & 1 == 1).then(|| part(bit)));
            let tree = map! {"data": data, "metadata": metadata, "spec": spec, "status": status};
            let object = Object::new(Key::new(Kind::ConfigMap, "default", "a"), tree.clone(), 1);
            for section in ["data", "metadata", "spec", "status", "specs"] {
                for path in ["", ".", ".a", ".a.b", ".a.b.c"].map(|rest| format!("{section}{rest}")) {
                    assert_eq!(object.at(&path), tree.at(&path), "{path} in {tree}");
                }
            }
        }
    }
}
