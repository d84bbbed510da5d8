//! The columns of `kubectl get`, kind by kind.

pub use super::cells::{computed, first_three, metrics, ready_addresses, status};

use super::describe::workloads;
use super::{or_none, plain, since};
use crate::api::{Definition, Kind, Object, Time};
use crate::sim::World;
use crate::value::Value;
use crate::value::jsonpath::Path;

/// The columns of a kind, as `HEADER=SOURCE`, with those of `-o wide` after a `|`.
///
/// A source is a path, which `#` makes a number and `?` makes `<none>` when absent. With no source, [`computed`] has it.
fn layout(object: &Object) -> &'static str {
    use Kind::*;
    match object.kind() {
        _ if object.str_at("kind") == "Scale" => "NAME,DESIRED=#spec.replicas,AVAILABLE=#status.replicas,AGE",
        Pod => {
            "NAME,READY,STATUS,RESTARTS,AGE|IP=?status.podIP,NODE=?spec.nodeName,NOMINATED NODE=?status.nominatedNodeName,READINESS GATES"
        }
        ControllerRevision => "NAME,CONTROLLER,REVISION=#revision,AGE",
        Service => "NAME,TYPE=spec.type,CLUSTER-IP=?spec.clusterIP,EXTERNAL-IP,PORT(S),AGE|SELECTOR",
        Endpoints => "NAME,ENDPOINTS,AGE",
        EndpointSlice => "NAME,ADDRESSTYPE=addressType,PORTS,ENDPOINTS,AGE",
        Ingress => "NAME,CLASS=?spec.ingressClassName,HOSTS,ADDRESS=-,PORTS,AGE",
        NetworkPolicy => "NAME,POD-SELECTOR,AGE",
        Node => {
            "NAME,STATUS,ROLES,AGE,VERSION=status.nodeInfo.kubeletVersion|INTERNAL-IP,EXTERNAL-IP=?-,OS-IMAGE,KERNEL-VERSION,CONTAINER-RUNTIME"
        }
        Namespace => "NAME,STATUS,AGE",
        ConfigMap => "NAME,DATA,AGE",
        Secret => "NAME,TYPE=type,DATA,AGE",
        ServiceAccount => "NAME,SECRETS,AGE",
        Event => {
            "LAST SEEN,TYPE=type,REASON=reason,OBJECT,+SUBOBJECT=involvedObject.fieldPath,+SOURCE,MESSAGE=message|FIRST SEEN,COUNT,NAME=metadata.name"
        }
        PersistentVolumeClaim => {
            "NAME,STATUS,VOLUME=spec.volumeName,CAPACITY=status.capacity.storage,ACCESS MODES,STORAGECLASS=spec.storageClassName,\
             VOLUMEATTRIBUTESCLASS,AGE|VOLUMEMODE=spec.volumeMode"
        }
        PersistentVolume => {
            "NAME,CAPACITY=spec.capacity.storage,ACCESS MODES,RECLAIM POLICY=spec.persistentVolumeReclaimPolicy,STATUS,CLAIM,\
             STORAGECLASS=spec.storageClassName,VOLUMEATTRIBUTESCLASS,REASON=-,AGE|VOLUMEMODE=spec.volumeMode"
        }
        StorageClass => {
            "NAME,PROVISIONER=provisioner,RECLAIMPOLICY=reclaimPolicy,VOLUMEBINDINGMODE=volumeBindingMode,ALLOWVOLUMEEXPANSION,AGE"
        }
        ResourceQuota => "NAME,REQUEST,LIMIT,AGE",
        PodDisruptionBudget => "NAME,MIN AVAILABLE,MAX UNAVAILABLE,ALLOWED DISRUPTIONS=#status.disruptionsAllowed,AGE",
        HorizontalPodAutoscaler => {
            "NAME,REFERENCE,TARGETS,MINPODS=#spec.minReplicas,MAXPODS=#spec.maxReplicas,REPLICAS=#status.currentReplicas,AGE"
        }
        PriorityClass => "NAME,VALUE=#value,GLOBAL-DEFAULT,AGE,PREEMPTIONPOLICY=preemptionPolicy",
        RoleBinding | ClusterRoleBinding => "NAME,ROLE,AGE|USERS,GROUPS,SERVICEACCOUNTS",
        Role | ClusterRole | LimitRange | CustomResourceDefinition => "NAME,CREATED AT=metadata.creationTimestamp",
        kind => workloads::printer(kind).map_or("NAME,AGE", |printer| printer.columns),
    }
}

/// Each header with its cell. A header that starts with `+` is also only for `-o wide`.
pub fn of(world: &World, object: &Object, name: String, is_wide: bool) -> Vec<(String, String)> {
    let own = world.store().definition(object.kind()).map_or(&[][..], Definition::printer_columns);
    if !own.is_empty() && object.str_at("kind") != "Scale" {
        let shown = own.iter().filter(|column| is_wide || column.int_at("priority") == 0);
        return [("NAME".into(), name)]
            .into_iter()
            .chain(shown.map(|column| printer_column(column, object, world.now())))
            .collect();
    }
    let columns = layout(object).split('|').take(if is_wide { 2 } else { 1 }).flat_map(|part| part.split(','));
    let cell = |column: &str| {
        let column = column.trim_start_matches('+');
        let (header, source) = column.split_once('=').unwrap_or((column, ""));
        let text = match source.split_at_checked(1) {
            None if header == "NAME" => name.clone() + if object.is_default_class() { " (default)" } else { "" },
            None => computed(object, header, world.now()),
            Some(("#", path)) => object.int_at(path).to_string(),
            Some(("?", path)) => or_none(plain(object.at(path))),
            Some(_) => plain(object.at(source)).trim().into(),
        };
        (header.to_string(), text)
    };
    columns.filter(|column| is_wide || !column.starts_with('+')).map(cell).collect()
}

/// One of the `additionalPrinterColumns` of a custom kind.
pub fn printer_column(column: &Value, object: &Object, now: Time) -> (String, String) {
    let found =
        Path::parse_relaxed(column.str_at("jsonPath")).ok().and_then(|path| path.find(object).ok()?.first().copied());
    let cell = found.map(|value| if column.str_at("type") == "date" { since(value, now) } else { plain(value) });
    (column.str_at("name").to_uppercase(), cell.unwrap_or_default())
}
