//! The volumes that show objects of the API as files: ConfigMaps, Secrets, the downward API, and mixes of them.

use super::Files;
use super::tree::FILE_MODE;
use crate::api::container::Container;
use crate::api::{Kind, Object, Pod};
use crate::apiserver::Store;
use crate::node::variables::{data_of, field, resource};
use crate::sh::resolve;
use crate::value::{Text, Value};

const TOKEN: &str = "simulated.service-account.token";

/// The versions of the objects that a pod's volumes show. The files are made from them when they are read.
#[derive(Clone, PartialEq)]
pub(crate) struct Settings {
    objects: Vec<Object>,
    labels: Value,
    annotations: Value,
}

/// The parts of a volume that come from the API, each with the field that names its sort. Empty for other volumes.
pub(super) fn sources(volume: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let parts = volume.entries().iter().chain(volume.items_at("projected.sources").iter().flat_map(Value::entries));
    let is_projected = |sort: &str| matches!(sort, "configMap" | "secret" | "downwardAPI" | "serviceAccountToken");
    parts.map(|(sort, source)| (&**sort, source)).filter(move |(sort, _)| is_projected(sort))
}

/// The kind and the name of the object that a source shows.
fn target<'a>((sort, source): (&str, &'a Value)) -> Option<(Kind, &'a str)> {
    let name = source.entry("secretName").unwrap_or(source.get("name")).str();
    match sort {
        "configMap" => Some((Kind::ConfigMap, name)),
        "secret" => Some((Kind::Secret, name)),
        _ => None,
    }
}

impl Settings {
    pub(in crate::node) fn of(store: &Store, pod: Pod) -> Settings {
        let targets = pod.volumes().iter().flat_map(sources).filter_map(target);
        let objects = targets.filter_map(|(kind, name)| store.find(kind, pod.namespace(), name).cloned());
        let mut objects: Vec<Object> = objects.collect();
        objects.shrink_to_fit();
        Settings { objects, labels: pod.labels().clone(), annotations: pod.annotations().clone() }
    }

    /// An object that has been deleted stays as it was last seen.
    pub(in crate::node) fn update(&mut self, mut fresh: Settings) {
        let is_gone = |old: &Object| fresh.objects.iter().all(|new| new.key() != old.key());
        let kept: Vec<Object> = self.objects.drain(..).filter(is_gone).collect();
        fresh.objects.extend(kept);
        *self = fresh;
    }

    /// Whether one of the pod's volumes shows this ConfigMap or Secret.
    pub fn are_drawn_from(pod: Pod, object: &Object) -> bool {
        pod.volumes().iter().flat_map(sources).filter_map(target).any(|it| it == (object.kind(), object.name()))
    }

    /// Whether one of the pod's volumes shows labels or annotations that have changed since.
    pub fn miss_metadata_of(&self, pod: Pod) -> bool {
        let items = || pod.volumes().iter().flat_map(sources).flat_map(|(_, source)| source.items_at("items"));
        let shows = |path: &str| items().any(|item| item.str_at("fieldRef.fieldPath").starts_with(path));
        self.labels != *pod.labels() && shows("metadata.labels")
            || self.annotations != *pod.annotations() && shows("metadata.annotations")
    }

    /// The kubelet's reason for not mounting a volume: an object or a key that is not there.
    pub fn lack(store: &Store, pod: Pod, volume: &Value) -> Option<String> {
        sources(volume).filter(|(_, source)| !source.bool_at("optional")).find_map(|(sort, source)| {
            let (kind, name) = target((sort, source))?;
            let Some(object) = store.find(kind, pod.namespace(), name) else {
                return Some(format!("{} \"{name}\" not found", kind.singular()));
            };
            let mut keys = source.items_at("items").iter().map(|item| item.str_at("key"));
            let key = keys.find(|key| ["data", "binaryData"].iter().all(|map| object.get(map).entry(key).is_none()))?;
            let whose = if kind == Kind::Secret {
                "references non-existent secret"
            } else {
                "configmap references non-existent config"
            };
            Some(format!("{whose} key: {key}"))
        })
    }

    pub(super) fn render(&self, store: &Store, container: Container, volume: &Value) -> Files {
        let (mut files, volume_group) = (Files::default(), container.security().volume_group);
        let default_mode = volume.entries().iter().find_map(|(_, source)| source.get("defaultMode").int());
        let mut add = |item: &Value, path: &str, text: Text| {
            let mode = item.get("mode").int().or(default_mode).map_or(FILE_MODE, |mode| mode as u32);
            // `fsGroup` hands the files to that group, and lets it read them.
            let mode = if volume_group.is_some() { mode | 0o040 } else { mode };
            files.add_file(&resolve("/", path), text, mode, volume_group.unwrap_or(0));
        };
        for (sort, source) in sources(volume) {
            let items = source.items_at("items");
            if sort == "serviceAccountToken" {
                add(source, source.str_at("path"), TOKEN.into());
            } else if sort == "downwardAPI" {
                items.iter().for_each(|item| add(item, item.str_at("path"), self.about(store, container, item)));
            }
            let object = self.objects.iter().find(|it| target((sort, source)) == Some((it.kind(), it.name())));
            for (key, text) in object.into_iter().flat_map(data_of) {
                if items.is_empty() {
                    add(source, key, text.clone());
                }
                for item in items.iter().filter(|item| *item.str_at("key") == **key) {
                    add(item, item.str_at("path"), text.clone());
                }
            }
        }
        files
    }

    fn about(&self, store: &Store, container: Container, item: &Value) -> Text {
        match item.entry("resourceFieldRef") {
            Some(reference) => resource(store, container, reference),
            None => {
                let seen = container.pod.with("metadata.labels", &self.labels);
                field(&seen.with("metadata.annotations", &self.annotations), item.str_at("fieldRef.fieldPath"))
            }
        }
    }
}
