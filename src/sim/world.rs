//! The whole cluster as one value, and the rule for what runs next.

use super::Flow;
use crate::api::{Object, Time};
use crate::apiserver::{ApiServer, Change, Store, Strictness};
use crate::controllers::{self, proxy};
use crate::phrase::Phrase;
use crate::runtime::{Controller, Environment, Item, Pace, Rules, Trigger, Urgency, Worker};
use crate::value::{sorted, yaml};
use std::rc::Rc;

const FURNITURE: &str = "
- {apiVersion: v1, kind: Namespace, metadata: {name: default}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kube-node-lease}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}
- apiVersion: v1
  kind: Service
  metadata: {name: kubernetes, namespace: default, labels: {component: apiserver, provider: kubernetes}}
  spec: {clusterIP: 10.96.0.1, ports: [{name: https, port: 443, targetPort: 6443}]}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}
  provisioner: kubestep.example/simulated
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-cluster-critical}, value: 2000000000}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-node-critical}, value: 2000001000}
";

/// How far a run may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunLimit {
    /// While there is work that this much patience would wait for.
    Patience(Urgency),
    /// Up to and including this time.
    Time(Time),
}

impl RunLimit {
    pub const ANY: RunLimit = RunLimit::Patience(Urgency::Endless);
    /// What `sim settle` waits for.
    pub const SETTLED: RunLimit = RunLimit::Patience(Urgency::Soon);
    /// Everything but retries that may never end.
    pub const EVENTFUL: RunLimit = RunLimit::Patience(Urgency::Later);
}

/// A copy shares nearly everything with the original, so it is cheap.
#[derive(Clone, PartialEq)]
pub struct World {
    pub api: ApiServer,
    pub environment: Environment,
    pub(super) workers: Vec<Worker>,
    pub(super) sequence: u64,
    /// Counts changes that are not writes to the store, such as a paused controller.
    pub(super) adjustments: u64,
    pub(super) traffic: Rc<Vec<Flow>>,
    furnished_at: u64,
    rules: Rules,
}

impl Default for World {
    fn default() -> World {
        World::new(Rules::default())
    }
}

impl World {
    /// A new cluster: three nodes, the standard namespaces, and no pods.
    pub fn new(rules: Rules) -> World {
        let workers = controllers::ALL.iter().map(|controller| Worker::new(controller).under(rules)).collect();
        let mut world = World {
            api: ApiServer::default(),
            environment: Environment::default(),
            workers,
            sequence: 0,
            adjustments: 0,
            traffic: Rc::default(),
            furnished_at: 0,
            rules,
        };
        world.api.rules = rules;
        for manifest in yaml::parse_one(FURNITURE).unwrap_or_default().items() {
            let kind = world.api.kind_of(manifest).expect("a built-in kind");
            world.api.post(kind, manifest, Strictness::Strict).expect("a valid manifest");
        }
        world.set_node_count(3);
        world.api.take_changes();
        world.furnished_at = world.api.revision();
        world
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn now(&self) -> Time {
        self.api.now
    }

    pub fn store(&self) -> &Store {
        &self.api.store
    }

    /// The store's revision when the cluster was new. Objects born by then came with it.
    pub fn furnished_at(&self) -> u64 {
        self.furnished_at
    }

    pub fn workers(&self) -> &[Worker] {
        &self.workers
    }

    fn running(&self) -> impl Iterator<Item = &Worker> {
        self.workers.iter().filter(|worker| !worker.is_stopped())
    }

    /// Every queued key with its controller, in the order in which they would run if nothing else came.
    pub fn queued(&self, most: usize) -> Vec<(&Worker, &Item)> {
        let heads =
            self.workers.iter().flat_map(|worker| worker.queue.iter().take(most).map(move |item| (worker, item)));
        let order =
            |(worker, item): &(&Worker, &Item)| (worker.is_stopped(), worker.controller.pace == Pace::Last, item.turn);
        sorted(heads.collect(), &|a, b| order(a).cmp(&order(b))).into_iter().take(most).collect()
    }

    /// When the next step would happen, if there is one within the limit.
    pub fn next_time(&self, limit: RunLimit) -> Option<Time> {
        let next = self.workers.iter().filter_map(Worker::next_due).min()?.max(self.now());
        let is_wanted = match limit {
            RunLimit::Time(end) => next <= end,
            RunLimit::Patience(patience) => {
                let awaited =
                    [Urgency::Soon, Urgency::Later, Urgency::Endless].into_iter().filter(|each| *each <= patience);
                next == self.now()
                    || self.workers.iter().any(|worker| worker.backlog() > 0)
                    || self
                        .running()
                        .any(|worker| !worker.queue.is_empty() || awaited.clone().any(|each| worker.timers.has(each)))
            }
        };
        is_wanted.then_some(next)
    }

    /// Tells every controller of the writes since the last call. The writer hears last, as it does in a real cluster,
    /// where its key is not queued again until its reconcile has ended. Returns the writes, and whom they woke.
    pub(super) fn deliver(&mut self, writer: Option<&str>) -> (Vec<Change>, Vec<&'static Controller>) {
        let changes = self.api.take_changes();
        self.api.take_warnings();
        if changes.is_empty() {
            return (changes, Vec::new());
        }
        let World { api, environment, workers, sequence, .. } = self;
        let (mut last, mut woken) = (None, Vec::new());
        let mut tell = |worker: &mut Worker| {
            let before = *sequence;
            if environment.proxy_rules.is_some() && *worker.controller == proxy::CONTROLLER {
                // Each change that a delayed cache gets is a step, and this one has no use for most.
                let watched: Vec<Change> = changes.iter().filter(|it| proxy::is_watched(it)).cloned().collect();
                worker.hear(&watched, api, environment, sequence);
            } else {
                worker.hear(&changes, api, environment, sequence);
            }
            if *sequence > before {
                woken.push(worker.controller);
            }
        };
        for worker in workers {
            if Some(worker.controller.name) == writer {
                last = Some(worker);
            } else {
                tell(worker);
            }
        }
        if let Some(writer) = last {
            tell(writer);
        }
        (changes, woken)
    }

    /// Has one controller look at these objects again, because of something that no watch reports.
    pub(super) fn prompt(&mut self, controller: &str, objects: Vec<Object>, reason: Phrase) {
        let fresh: Vec<Change> =
            objects.into_iter().map(|object| Change { before: None, after: Some(object) }).collect();
        for worker in self.workers.iter_mut().filter(|worker| worker.controller.name == controller) {
            worker.notice(
                &fresh,
                Some(&Trigger::Outside(reason.clone())),
                &self.api,
                &self.environment,
                &mut self.sequence,
            );
        }
        self.adjustments += 1;
    }

    /// Lets time pass. Call it only when no step is due before `time`.
    pub fn advance_clock(&mut self, time: Time) {
        self.pass_time(time);
    }

    /// Whether anything but a step has changed the world since it was `earlier`.
    pub(super) fn differs_from(&self, earlier: &World) -> bool {
        self.api.revision() != earlier.api.revision()
            || self.now() != earlier.now()
            || self.adjustments != earlier.adjustments
    }
}
