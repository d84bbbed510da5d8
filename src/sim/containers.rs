//! Looking into the containers, and reaching into them, from outside the cluster.

use super::World;
use crate::controllers::kubelet;
use crate::node::{ContainerRuntime, Nodes};
use crate::runtime::Worker;

fn is_kubelet(worker: &Worker) -> bool {
    *worker.controller == kubelet::CONTROLLER
}

impl World {
    pub(crate) fn nodes(&self) -> &Nodes {
        &self.workers.iter().find(|worker| is_kubelet(worker)).expect("every world has kubelets").nodes
    }

    /// Works on a copy of the containers, and so changes nothing.
    pub(crate) fn inspect<T>(&self, look: impl FnOnce(&mut ContainerRuntime) -> T) -> T {
        let (store, silent_nodes) = (self.store(), &self.environment.silent_nodes);
        look(&mut ContainerRuntime { nodes: &mut self.nodes().clone(), store, silent_nodes, now: self.now() })
    }

    /// Does something in the containers, and lets the kubelets see what came of it.
    pub(crate) fn operate<T>(&mut self, work: impl FnOnce(&mut ContainerRuntime) -> T) -> T {
        let World { api, environment, workers, sequence, .. } = self;
        let kubelets = workers.iter_mut().find(|worker| is_kubelet(worker)).expect("every world has kubelets");
        let (store, silent_nodes) = (&api.store, &environment.silent_nodes);
        let result = work(&mut ContainerRuntime { nodes: &mut kubelets.nodes, store, silent_nodes, now: api.now });
        kubelets.notice_stirred(api, environment, sequence);
        self.adjustments += 1;
        result
    }
}
