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
        look(&mut self.environment.runtime(&mut self.nodes().clone(), self.store(), self.now()))
    }

    /// Does something in the containers that the kubelets need not know of.
    pub(super) fn with_runtime<T>(&mut self, work: impl FnOnce(&mut ContainerRuntime) -> T) -> T {
        let kubelets = self.workers.iter_mut().find(|worker| is_kubelet(worker)).expect("every world has kubelets");
        work(&mut self.environment.runtime(&mut kubelets.nodes, &self.api.store, self.api.now))
    }

    /// Does something in the containers, and lets the kubelets see what came of it.
    pub(crate) fn operate<T>(&mut self, work: impl FnOnce(&mut ContainerRuntime) -> T) -> T {
        let World { api, environment, workers, sequence, .. } = self;
        let kubelets = workers.iter_mut().find(|worker| is_kubelet(worker)).expect("every world has kubelets");
        let result = work(&mut environment.runtime(&mut kubelets.nodes, &api.store, api.now));
        kubelets.notice_stirred(api, environment, sequence);
        self.adjustments += 1;
        result
    }
}
