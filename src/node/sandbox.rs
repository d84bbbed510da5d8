//! What the containers of one pod share: an address and volumes.

use super::files::{Files, Settings};
use super::{ContainerRuntime, Instance, Log, Nodes};
use crate::api::{Duration, Key, Object, Pod, Time};
use crate::value::Text;
use std::net::Ipv4Addr;
use std::rc::Rc;

/// For this long after a container first starts, or a user reaches into it, what it does is worth waiting for.
const ATTENTION: Duration = Duration::from_seconds(60);
const HOSTS_PER_SUBNET: u64 = 250;

#[derive(Clone, PartialEq)]
pub(crate) struct Sandbox {
    pub key: Key,
    pub address: Ipv4Addr,
    /// One for each container, init containers first.
    pub slots: Vec<Slot>,
    /// What its ConfigMap, Secret and downward API volumes show.
    pub settings: Settings,
    /// When the kubelet will bring those up to date.
    pub refresh_at: Option<Time>,
    pub attended_until: Time,
    /// The version at which its probes were last looked into.
    reviewed: Option<u64>,
    /// Grows when a file or a listener changes, which a waiting process or a probe could notice.
    pub version: u64,
    /// The `emptyDir` volumes that have been written to.
    pub(super) scratch: Vec<(Text, Files)>,
}

/// A container of the pod, through all its restarts.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Slot {
    pub instance: Option<Instance>,
    pub previous_log: Option<Box<Log>>,
    /// How often in a row it has ended soon after its start.
    pub crashes: i64,
}

impl Sandbox {
    pub fn attend(&mut self, now: Time) {
        self.attended_until = now + ATTENTION;
    }

    pub fn instances(&self) -> impl Iterator<Item = (usize, &Instance)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.instance.as_ref()?)))
    }
}

impl ContainerRuntime<'_> {
    /// Gives the pod its address and its volumes, unless it has them.
    pub fn open_sandbox(&mut self, pod: Pod) -> Ipv4Addr {
        if let Some(sandbox) = self.nodes.sandbox(&pod) {
            return sandbox.address;
        }
        let address = self.nodes.free_address(pod.born());
        let sandbox = Sandbox {
            key: pod.key().clone(),
            address,
            slots: pod.containers().map(|_| Slot::default()).collect(),
            settings: Settings::of(self.store, pod),
            refresh_at: None,
            attended_until: self.now,
            reviewed: None,
            version: 0,
            scratch: Vec::new(),
        };
        self.nodes.sandboxes.insert(pod.born(), Rc::new(sandbox));
        self.nodes.addresses.insert(address, pod.born());
        self.attach_disks(pod);
        address
    }

    /// Lets the pod's volumes show the present ConfigMaps, Secrets and labels.
    pub fn refresh_volumes(&mut self, pod: Pod) {
        let (settings, now) = (Settings::of(self.store, pod), self.now);
        if let Some(sandbox) = self.nodes.sandbox_mut(pod.born()) {
            sandbox.settings.update(settings);
            sandbox.refresh_at = None;
            sandbox.version += 1;
            sandbox.attend(now);
        }
    }
}

impl Nodes {
    /// Ends all that is left of a pod.
    pub fn close_sandbox(&mut self, pod: &Object) {
        if let Some(sandbox) = self.sandboxes.remove(&pod.born()) {
            self.addresses.remove(&sandbox.address);
            self.callers.remove(&pod.born());
            self.loads.forget(pod.born());
        }
    }

    /// Renews the attention to the pods that use the network, and returns them.
    pub fn attend_callers(&mut self, now: Time) -> Vec<Key> {
        let attend = |(born, ()): (&u64, &())| {
            let sandbox = self.sandboxes.get_mut(born).map(Rc::make_mut)?;
            sandbox.attend(now);
            Some(sandbox.key.clone())
        };
        self.callers.iter().filter_map(attend).collect()
    }

    pub fn ask_for_review(&mut self, pod: &Object) {
        self.sandbox_mut(pod.born()).into_iter().for_each(|sandbox| sandbox.reviewed = None);
    }

    /// Whether the pod has probes, and has changed since the last call.
    pub fn take_review(&mut self, pod: &Object) -> bool {
        let has_probes = |sandbox: &Sandbox| sandbox.instances().any(|(_, instance)| !instance.probers.is_empty());
        let is_due = self.sandbox(pod).is_some_and(|it| it.reviewed != Some(it.version) && has_probes(it));
        if is_due && let Some(sandbox) = self.sandbox_mut(pod.born()) {
            sandbox.reviewed = Some(sandbox.version);
        }
        is_due
    }

    /// An address in 10.244.0.0/16 or, where that one is taken, in a later block.
    fn free_address(&self, born: u64) -> Ipv4Addr {
        let (subnet, host) = ((born / HOSTS_PER_SUBNET) as u8, (born % HOSTS_PER_SUBNET) as u8 + 2);
        let mut candidates = (244..=255).chain(100..244).map(|block| Ipv4Addr::new(10, block, subnet, host));
        candidates.find(|address| self.addresses.get(address).is_none()).unwrap_or(Ipv4Addr::UNSPECIFIED)
    }
}
