//! What a kubelet says of its own node.

use crate::api::{Object, Time, VERSION, conditions};
use crate::apiserver::ApiResult;
use crate::runtime::Context;
use crate::value::{Value, patch};
use crate::{map, say};

const HOSTS_PER_SUBNET: usize = 250;

/// The status that a healthy kubelet reports for its node.
pub fn node_status(now: Time) -> Value {
    let room = map! {"cpu": "4", "memory": "8Gi", "pods": "110"};
    let ready = conditions::new("Ready", "True", "KubeletReady", "kubelet is posting ready status", now);
    let info = map! {"kubeletVersion": VERSION, "operatingSystem": "linux", "architecture": "amd64"};
    map! {"capacity": &room, "allocatable": room, "conditions": vec![ready], "nodeInfo": info}
}

/// The status of the node with this number, with its addresses.
pub(crate) fn with_addresses(status: &Value, name: &str, number: usize) -> Value {
    let address = format!("172.18.{}.{}", number / HOSTS_PER_SUBNET, number % HOSTS_PER_SUBNET + 1);
    status.with(
        "addresses",
        vec![map! {"type": "InternalIP", "address": address}, map! {"type": "Hostname", "address": name}],
    )
}

pub fn report_node(cx: &mut Context, node: &Object) -> ApiResult<()> {
    let name = node.name();
    if cx.environment.silent_since(name).is_some() {
        cx.remark(say!("Node {name} is down, so its kubelet says nothing.", name));
        return Ok(());
    }
    cx.actual(say!("Node {name} is not marked Ready", name));
    cx.desired(say!("Its true status reported"));
    let mut status = node_status(cx.now()).with("addresses", node.at("status.addresses"));
    for room in ["capacity", "allocatable"] {
        status.set(room, patch::merge(status.get(room), &node.get("status").entry(room).cloned().unwrap_or(map! {})));
    }
    cx.update_status(node, &node.with("status", status))?;
    cx.did(say!("Node {name} reported that it is Ready.", name));
    Ok(())
}
