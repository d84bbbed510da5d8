//! What the terminal has open into the cluster's containers. It is saved with the terminal's other settings.

use super::ShellState;
use crate::value::{Text, Value, json};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Connections {
    pub forwards: Vec<Forward>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jobs: Vec<PortJob>,
    /// While there is one, each line that is typed goes to that process.
    pub attachment: Option<Attachment>,
}

/// One port of a `kubectl port-forward`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forward {
    pub local: u16,
    pub pod: Text,
    /// Tells the pod from a later one of the same name.
    pub born: u64,
    pub remote: u16,
}

/// A `kubectl port-forward` or `kubectl proxy` that was started with `&`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PortJob {
    pub pid: u32,
    pub command: String,
    pub ports: Vec<i64>,
}

/// A process in a container.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub namespace: Text,
    pub pod: Text,
    pub born: u64,
    /// Its place among the pod's containers, and how often it had restarted.
    pub container: usize,
    pub restarts: i64,
    /// The number of a `kubectl exec`. Without one it is process 1.
    pub session: Option<u64>,
    /// Set if `kubectl run` made the pod.
    pub origin: Option<RunOptions>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RunOptions {
    pub removes_pod: bool,
    pub is_quiet: bool,
}

impl ShellState {
    pub(crate) fn open_ports(&self) -> Vec<i64> {
        self.connections.forwards.iter().map(|forward| forward.local.into()).chain(self.proxy_port).collect()
    }

    /// Closes a job's ports. Returns whether there is such a job.
    pub(crate) fn end_port_job(&mut self, pid: u32) -> bool {
        let Some(index) = self.connections.jobs.iter().position(|job| job.pid == pid) else { return false };
        let PortJob { ports, .. } = self.connections.jobs.remove(index);
        self.connections.forwards.retain(|forward| !ports.contains(&forward.local.into()));
        self.proxy_port.take_if(|port| ports.contains(port));
        true
    }
}

impl Connections {
    /// Null if there is none.
    pub fn to_value(&self) -> Value {
        let text = (*self != Connections::default()).then(|| serde_json::to_string(self).ok()).flatten();
        text.and_then(|text| json::parse(&text).ok()).unwrap_or_default()
    }

    pub fn from_value(value: &Value) -> Connections {
        serde_json::from_str(&json::compact(value)).unwrap_or_default()
    }
}
