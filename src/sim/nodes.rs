//! Adding, removing and switching off the machines.

use super::World;
use crate::api::{Key, Kind, Object};
use crate::apiserver::{DeleteOptions, Group};
use crate::controllers::kubelet::{node_status, with_addresses};
use crate::runtime::Rules;
use crate::value::sorted;
use crate::{map, say};

/// Kubernetes' documented maximum.
pub const MOST_NODES: usize = 5000;

impl World {
    /// Adds the lowest free names from `node-1` up, or removes the newest nodes.
    pub fn set_node_count(&mut self, count: usize) {
        let nodes = sorted(self.store().list(Kind::Node, ""), &|a, b| a.born().cmp(&b.born()));
        for surplus in nodes.iter().skip(count) {
            self.environment.silent_nodes.retain(|(name, _)| **name != *surplus.name());
            _ = self.api.delete(surplus.key(), DeleteOptions::default());
        }
        let (mut missing, status) = (count.saturating_sub(nodes.len()), node_status(self.now()));
        for (number, name) in (1..).map(|number| (number, format!("node-{number}"))) {
            if missing == 0 {
                break;
            }
            let labels = map! {"kubernetes.io/hostname": name.as_str(), "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"};
            let status = with_addresses(&status, &name, number);
            let node = map! {"metadata": map! {"name": name, "labels": labels}, "spec": map! {}, "status": status};
            match self.api.create(Kind::Node, node) {
                Ok(node) => {
                    missing -= 1;
                    // It is a new machine, even if one of that name was down when its Node was deleted.
                    if self.rules() > Rules::AssumedImages {
                        self.set_node_down(&node, false);
                    }
                }
                Err(error) if error.is_limit() => break,
                Err(_) => {}
            }
        }
    }

    /// How many of the cluster's nodes are down. A machine stays down after its Node has been deleted.
    pub(crate) fn count_nodes_down(&self) -> usize {
        let silent = self.environment.silent_nodes.iter();
        silent.filter(|(name, _)| self.store().get(&Key::new(Kind::Node, "", name)).is_some()).count()
    }

    /// A node that is down stops reporting, and its kubelet stops moving pods.
    pub fn set_node_down(&mut self, node: &Object, is_down: bool) {
        if self.environment.silent_since(node.name()).is_some() == is_down {
            return;
        }
        let (name, now) = (&node.key().name, self.now());
        self.environment.silent_nodes.retain(|(each, _)| each != name);
        self.environment.silent_nodes.extend(is_down.then(|| (name.clone(), now)));
        let reason = if is_down { say!("{name} falling silent", name) } else { say!("{name} coming back", name) };
        let pods = self.store().members(Group::OnNode(name)).cloned();
        self.prompt("kubelet", pods.chain([node.clone()]).collect(), reason.clone());
        self.prompt("node-lifecycle", vec![node.clone()], reason);
    }
}
