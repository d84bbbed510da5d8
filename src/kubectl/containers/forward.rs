//! `kubectl port-forward`. It returns at once, and the terminal's `curl` and `wget` then find the port open.

use super::{check_kubelet, pods_of};
use crate::api::{Kind, Object, Pod};
use crate::command::Forward;
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::Kubectl;
use crate::say;

pub(in crate::kubectl) const FLAGS: &str = "address= pod-running-timeout~";
/// Where the ports that the user leaves to kubectl begin.
const FIRST_FREE_PORT: u16 = 40_000;

pub(in crate::kubectl) fn forward(kubectl: &mut Kubectl) -> Outcome {
    let words = kubectl.args.positional.clone();
    let Some((name, pairs)) = words.split_first().filter(|(_, pairs)| !pairs.is_empty()) else {
        return Err(kubectl.usage("TYPE/NAME and list of ports are required for port-forward"));
    };
    let owner = kubectl.object_named(name)?;
    let pod = pods_of(kubectl.world, &owner)?.swap_remove(0);
    if !Pod(&pod).is_running() {
        let phase = Pod(&pod).phase();
        return Err(Failure::error(format!(
            "unable to forward port because pod is not running. Current status={phase}"
        )));
    }
    check_kubelet(kubectl.world, Pod(&pod))?;
    for pair in pairs {
        let (local, remote) = pair.split_once(':').unwrap_or((pair, pair));
        let (asked, remote) = remote_port(&owner, Pod(&pod), remote)?;
        let forwards = &mut kubectl.desk.connections.forwards;
        let local = match local.parse() {
            Ok(0) | Err(_) if local.is_empty() || local == "0" => FIRST_FREE_PORT.saturating_add(forwards.len() as u16),
            parsed => parsed.unwrap_or(asked),
        };
        forwards.retain(|earlier| earlier.local != local);
        forwards.push(Forward { local, pod: pod.name().into(), born: pod.born(), remote });
        kubectl
            .io
            .line(&format!("Forwarding from 127.0.0.1:{local} -> {remote}\nForwarding from [::1]:{local} -> {remote}"));
    }
    kubectl.afterthoughts.push(say!("It stays open for `curl` in kubestep, and not for your own machine."));
    Ok(Flow::Done)
}

/// The number of the port that was asked for, and the pod's port that it leads to.
fn remote_port(owner: &Object, pod: Pod, given: &str) -> Outcome<(u16, u16)> {
    let asked = given.parse::<i64>().map_or(given.into(), Into::into);
    let in_pod = |port| {
        let found = pod.containers().find_map(|container| container.port(port));
        found.ok_or_else(|| Failure::error(format!("Pod '{}' does not have a named port '{port}'", pod.name())))
    };
    if owner.kind() != Kind::Service {
        return in_pod(&asked).map(|port| (port, port));
    }
    let port =
        owner.items_at("spec.ports").iter().find(|port| *port.get("port") == asked || *port.get("name") == asked);
    let port =
        port.ok_or_else(|| Failure::error(format!("Service {} does not have a service port {given}", owner.name())))?;
    Ok((in_pod(port.get("port"))?, in_pod(port.get("targetPort"))?))
}
