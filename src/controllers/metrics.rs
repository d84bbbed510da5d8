//! What a metrics server would report of each pod. Nothing is measured: usage follows from the load that is set, and from
//! the requests that the pod serves.

use crate::api::{Duration, Key, Kind, Object, Pod, Selector, Time, pod};
use crate::apiserver::{Scale, Store};
use crate::runtime::Environment;
use crate::value::Value;

/// A rate of CPU takes two scrapes, 15 seconds apart.
const FIRST_READING: Duration = Duration::from_seconds(30);
const IDLE_MEMORY: i64 = 8 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub milli_cpu: i64,
    /// In bytes.
    pub memory: i64,
}

/// What each ready pod of one workload bears.
struct Share<'a> {
    namespace: &'a str,
    selector: Selector,
    each: Usage,
}

pub(crate) struct Meter<'a> {
    shares: Vec<Share<'a>>,
    environment: &'a Environment,
    now: Time,
}

fn serves(pod: &Object) -> bool {
    pod.is_active() && pod.is_ready()
}

impl<'a> Meter<'a> {
    pub fn new(store: &'a Store, environment: &'a Environment, now: Time) -> Meter<'a> {
        let cpu = environment.loads.iter().map(|(key, milli_cpu)| (key, Usage { milli_cpu: *milli_cpu, memory: 0 }));
        let memory =
            environment.memory_loads.iter().map(|(key, memory)| (key, Usage { milli_cpu: 0, memory: *memory }));
        let shares = cpu.chain(memory).filter_map(|(workload, load)| Share::of(store, workload, load)).collect();
        Meter { shares, environment, now }
    }

    /// `None` while there is no reading: the pod does not run, or has only just started.
    pub fn usage(&self, pod: &Object) -> Option<Usage> {
        let busy = self.busy(pod)?;
        let count = lasting_containers(Pod(pod).spec()).count() as i64;
        Some(Usage { memory: busy.memory.max(IDLE_MEMORY) + IDLE_MEMORY * (count - 1), ..busy })
    }

    /// The first container bears all the load. `None` also if the pod has no such container running.
    pub fn container_usage(&self, pod: &Object, name: &str) -> Option<Usage> {
        let place = lasting_containers(Pod(pod).spec()).position(|container| container.str_at("name") == name)?;
        let busy = Some(self.busy(pod)?).filter(|_| place == 0).unwrap_or_default();
        Some(Usage { memory: busy.memory.max(IDLE_MEMORY), ..busy })
    }

    /// Its part of the load.
    fn busy(&self, pod: &Object) -> Option<Usage> {
        Pod(pod).accepted_at().filter(|start| Pod(pod).is_running() && self.now - *start >= FIRST_READING)?;
        let is_shared = |share: &&Share| share.namespace == pod.namespace() && share.selector.matches(pod.labels());
        let shares = self.shares.iter().filter(|_| serves(pod)).filter(is_shared);
        let served = Usage { milli_cpu: self.environment.request_usage(pod, self.now).unwrap_or(0), memory: 0 };
        Some(shares.fold(served, |sum, Share { each, .. }| Usage {
            milli_cpu: sum.milli_cpu + each.milli_cpu,
            memory: sum.memory + each.memory,
        }))
    }
}

impl<'a> Share<'a> {
    fn of(store: &Store, workload: &'a Key, load: Usage) -> Option<Share<'a>> {
        let object = store.get(workload)?;
        let selector = match Scale::of(store, object) {
            Some(scale) => scale.selector?,
            None => Selector::of(object.spec().entry("selector")?),
        };
        let pods = store.each(Kind::Pod, &workload.namespace);
        let count = pods.filter(|pod| serves(pod) && selector.matches(pod.labels())).count().max(1) as i64;
        let each = Usage { milli_cpu: load.milli_cpu / count, memory: load.memory / count };
        Some(Share { namespace: &workload.namespace, selector, each })
    }
}

/// The main containers, and then the sidecars. Other init containers have ended before anything is measured.
pub(crate) fn lasting_containers(spec: &Value) -> impl Iterator<Item = &Value> {
    spec.items_at("containers").iter().chain(spec.items_at("initContainers").iter().filter(|it| pod::is_sidecar(it)))
}
