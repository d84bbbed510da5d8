//! The ConfigMaps and Secrets that a pod cannot start without.

use crate::api::{Kind, Pod};
use crate::apiserver::Store;
use crate::value::Value;

fn is_absent(store: &Store, pod: Pod, kind: Kind, name: &str, reference: &Value) -> Option<String> {
    let is_needed = reference.is_map() && !reference.bool_at("optional");
    (is_needed && store.find(kind, pod.namespace(), name).is_none())
        .then(|| format!("{} \"{name}\" not found", kind.singular()))
}

/// The kubelet's message about the first volume that cannot be mounted.
pub fn unmountable_volume(store: &Store, pod: Pod) -> Option<String> {
    pod.items_at("spec.volumes").iter().find_map(|volume| {
        let (config, secret) = (volume.get("configMap"), volume.get("secret"));
        let why = is_absent(store, pod, Kind::ConfigMap, config.str_at("name"), config)
            .or_else(|| is_absent(store, pod, Kind::Secret, secret.str_at("secretName"), secret))?;
        Some(format!("MountVolume.SetUp failed for volume \"{}\" : {why}", volume.str_at("name")))
    })
}

/// The kubelet's message about the first variable of a container that has no value.
pub fn unset_variable(store: &Store, pod: Pod, container: &Value) -> Option<String> {
    let whole = container
        .items_at("envFrom")
        .iter()
        .flat_map(|from| [(Kind::ConfigMap, from.get("configMapRef")), (Kind::Secret, from.get("secretRef"))]);
    let single = container.items_at("env").iter().map(|variable| variable.get("valueFrom"));
    let single = single
        .flat_map(|from| [(Kind::ConfigMap, from.get("configMapKeyRef")), (Kind::Secret, from.get("secretKeyRef"))]);
    whole.chain(single).find_map(|(kind, reference)| {
        let name = reference.str_at("name");
        is_absent(store, pod, kind, name, reference).or_else(|| {
            let key = reference.entry("key").filter(|_| !reference.bool_at("optional"))?.str();
            let lacks_key = store.find(kind, pod.namespace(), name)?.get("data").entry(key).is_none();
            lacks_key.then(|| format!("couldn't find key {key} in {} {}/{name}", kind.name(), pod.namespace()))
        })
    })
}
