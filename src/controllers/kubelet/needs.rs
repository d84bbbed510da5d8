//! What a pod cannot start without: its ConfigMaps and Secrets, and a user that its policy allows.

use super::assumed;
use super::plan::Surroundings;
use crate::api::container::Container;
use crate::api::{Kind, Pod};
use crate::apiserver::Store;
use crate::node::Settings;
use crate::value::Value;

pub(super) const CONFIG_ERROR: &str = "CreateContainerConfigError";

fn is_absent(store: &Store, pod: Pod, kind: Kind, name: &str, reference: &Value) -> Option<String> {
    let is_needed = reference.is_map() && !reference.bool_at("optional");
    (is_needed && store.find(kind, pod.namespace(), name).is_none())
        .then(|| format!("{} \"{name}\" not found", kind.singular()))
}

/// The kubelet's message about the first volume that cannot be mounted.
pub fn unmountable_volume(store: &Store, pod: Pod) -> Option<String> {
    pod.volumes().iter().find_map(|volume| {
        let why = Settings::lack(store, pod, volume)?;
        Some(format!("MountVolume.SetUp failed for volume \"{}\" : {why}", volume.str_at("name")))
    })
}

/// Whether one of its containers waits for a ConfigMap or a Secret.
pub(super) fn lacks_settings(pod: Pod) -> bool {
    !pod.is_ready() && pod.containers().any(|container| container.status().waiting_reason() == CONFIG_ERROR)
}

/// The kubelet's message about a container that must not run as root, and would.
pub(super) fn forbidden_root(container: Container, around: &Surroundings) -> Option<String> {
    let security = Some(container.security()).filter(|it| it.refuses_root && around.rules.runs_containers())?;
    let (pod, image) = (container.pod, container.listing().image);
    let is_simulated = image.is_known() && assumed::behaviour(container, around.environment, around.rules).is_none();
    let problem = match security.user {
        Some(0) => "container's runAsUser breaks non-root policy",
        None if is_simulated && image.user == 0 => "container has runAsNonRoot and image will run as root",
        _ => return None,
    };
    Some(format!(
        "{problem} (pod: \"{}_{}({})\", container: {})",
        pod.name(),
        pod.namespace(),
        pod.uid(),
        container.name()
    ))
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
