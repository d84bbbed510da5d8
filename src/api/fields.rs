//! The fields that are read of thousands of objects at a time. Each version of an object notes where they lie.

use crate::value::{NULL, Value};

/// In the place of an entry's number.
const ABSENT: u8 = u8::MAX;
const TOO_FAR: u8 = u8::MAX - 1;

macro_rules! noted {
    ($($section:ident $section_key:literal { $($field:ident $key:literal,)* })*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Field {
            $($section, $($field,)*)*
        }

        /// For each field, its key and the section that it lies in, unless it is one.
        const PATHS: &[(Option<Field>, &str)] = &[$((None, $section_key), $((Some(Field::$section), $key),)*)*];

        impl Field {
            #[cfg(test)]
            const ALL: &[Field] = &[$(Field::$section, $(Field::$field,)*)*];
        }

        impl Places {
            pub fn of(object: &Value) -> Places {
                let mut places = Places([ABSENT; PATHS.len()]);
                for (at, (key, section)) in object.entries().iter().enumerate() {
                    match &**key {
                        $($section_key => {
                            places.note(Field::$section, at);
                            for (at, (key, _)) in section.entries().iter().enumerate() {
                                match &**key {
                                    $($key => places.note(Field::$field, at),)*
                                    _ => {}
                                }
                            }
                        })*
                        _ => {}
                    }
                }
                places
            }
        }
    };
}

noted! {
    Metadata "metadata" {
        Annotations "annotations",
        DeletionTimestamp "deletionTimestamp",
        Finalizers "finalizers",
        Generation "generation",
        Labels "labels",
        OwnerReferences "ownerReferences",
        ResourceVersion "resourceVersion",
        Uid "uid",
    }
    Spec "spec" {
        ActiveDeadline "activeDeadlineSeconds",
        Containers "containers",
        InitContainers "initContainers",
        NodeName "nodeName",
        ReadinessGates "readinessGates",
        Replicas "replicas",
        RestartPolicy "restartPolicy",
        SecurityContext "securityContext",
    }
    Status "status" {
        Allocatable "allocatable",
        Conditions "conditions",
        ContainerStatuses "containerStatuses",
        InitContainerStatuses "initContainerStatuses",
        Phase "phase",
        PodIp "podIP",
        StartTime "startTime",
    }
}

/// For each field, its number among the entries of its map.
#[derive(Debug)]
pub(super) struct Places([u8; PATHS.len()]);

impl Places {
    fn note(&mut self, field: Field, at: usize) {
        self.0[field as usize] = at.min(TOO_FAR.into()) as u8;
    }

    pub fn has(&self, field: Field) -> bool {
        self.0[field as usize] != ABSENT
    }

    /// `object` is the tree that they were noted from.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn read<'a>(&self, field: Field, object: &'a Value) -> &'a Value {
        match PATHS[field as usize].0 {
            _ if !self.has(field) => NULL,
            Some(section) => self.entry(field, self.entry(section, object)),
            None => self.entry(field, object),
        }
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn entry<'a>(&self, field: Field, map: &'a Value) -> &'a Value {
        match self.0[field as usize] {
            TOO_FAR => map.get(PATHS[field as usize].1),
            at => map.entries().get(usize::from(at)).map_or(NULL, |(_, value)| value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Field, PATHS, Places};
    use crate::map;
    use crate::value::text::scramble;

    #[test]
    fn a_field_is_what_its_path_finds_whichever_others_there_are_and_however_many() {
        let path_of = |field: &Field| match PATHS[*field as usize] {
            (Some(section), key) => format!("{}.{key}", PATHS[section as usize].1),
            (None, key) => key.into(),
        };
        for seed in 0..200 {
            let mut tree = map! {};
            for field in Field::ALL.iter().filter(|field| scramble(seed) >> **field as u32 & 1 == 1) {
                tree.set(&path_of(field), *field as i64);
            }
            // Capitals are sorted first, so these push the fields out to around the last place that can be noted.
            for other in 0..if seed % 2 == 0 { 0 } else { 248 + seed % 11 } {
                tree.set(&format!("{}A{other}", ["", "metadata.", "spec.", "status."][seed as usize / 2 % 4]), 0);
            }
            let places = Places::of(&tree);
            for field in Field::ALL {
                assert_eq!(places.read(*field, &tree), tree.at(&path_of(field)), "{field:?} in {tree}");
            }
        }
    }
}
