//! The volumes that outlive pods: claims, and folders of a node.

use super::Files;
use crate::api::{Kind, Object, Pod};
use crate::apiserver::Store;
use crate::node::{ContainerRuntime, Nodes};
use crate::sh::resolve;
use crate::value::{Text, Value};
use std::rc::Rc;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Disk {
    pub(super) files: Files,
    /// The pods, by birth, that have mounted it.
    users: Rc<Vec<u64>>,
}

/// The name of the disk that holds a volume, and the folder on it. `None` for a volume that belongs to its pod.
pub(super) fn place(store: &Store, pod: Pod, volume: &Value) -> Option<(Text, String)> {
    let of_node =
        |source: &Value| Some((format!("node/{}", pod.node()).into(), resolve("/", source.entry("path")?.str())));
    let Some(claim) = volume.entry("persistentVolumeClaim") else { return of_node(volume.get("hostPath")) };
    let claim = store.find(Kind::PersistentVolumeClaim, pod.namespace(), claim.str_at("claimName"))?;
    let bound = store.find(Kind::PersistentVolume, "", claim.str_at("spec.volumeName")).unwrap_or(claim);
    of_node(bound.at("spec.hostPath")).or_else(|| Some((bound.uid().into(), "/".into())))
}

impl ContainerRuntime<'_> {
    pub(in crate::node) fn attach_disks(&mut self, pod: Pod) {
        for (name, _) in pod.volumes().iter().filter_map(|volume| place(self.store, pod, volume)) {
            let Nodes { disks, sandboxes, .. } = &mut *self.nodes;
            let users = Rc::make_mut(&mut disks.slot(&name).users);
            // Forgetting the dead each time would take quadratic time for a claim that many pods share.
            if users.len().is_power_of_two() {
                users.retain(|user| sandboxes.get(user).is_some());
            }
            users.push(pod.born());
        }
    }

    /// Tells every pod that has the disk of a change to it.
    pub(super) fn touch_disk(&mut self, name: &Text) {
        let users = self.nodes.disks.get(name).map(|disk| disk.users.clone()).unwrap_or_default();
        for user in users.iter() {
            let Some(sandbox) = self.nodes.sandbox_mut(*user) else { continue };
            sandbox.version += 1;
            let key = sandbox.key.clone();
            self.nodes.stir(&key);
        }
    }
}

impl Nodes {
    /// Erases the data of a PersistentVolume or a Node that has been deleted, and the images of the node.
    pub fn erase(&mut self, deleted: &Object) {
        if deleted.kind() != Kind::Node {
            self.disks.remove(&Text::from(deleted.uid()));
            return;
        }
        self.disks.remove(&Text::from(format!("node/{}", deleted.name())));
        let first = (deleted.key().name.clone(), Text::default());
        let held = self.pulled.iter_from(&first).map(|(key, ())| key.clone()).take_while(|(node, _)| *node == first.0);
        for key in held.collect::<Vec<_>>() {
            self.pulled.remove(&key);
        }
    }
}
