//! Requests from outside to the Services, and kube-proxy's rules for them.

use super::{Sim, Trace, World};
use crate::api::{Duration, Key, Kind, Time};
use crate::controllers::{autoscaler, proxy};
use crate::node::network::{Counts, Flow, Route};
use crate::phrase::Phrase;
use crate::say;
use std::rc::Rc;

impl World {
    /// Those that are off keep their counts.
    pub(crate) fn traffic(&self) -> &[Flow] {
        &self.traffic
    }

    pub(crate) fn flow(&self, service: &Key) -> Option<&Flow> {
        self.traffic.iter().find(|flow| flow.service == *service)
    }

    /// Where the flow's requests go now, in equal shares.
    pub(crate) fn routes(&self, flow: &Flow) -> Vec<Route> {
        self.inspect(|runtime| runtime.try_routes(flow))
    }

    /// Takes the place of any flow to the same Service. The counts start again unless that one was on.
    pub(crate) fn set_traffic(&mut self, flow: Flow, rate: i64) {
        let former = self.flow(&flow.service).filter(|former| former.rate > 0);
        if former.is_none() && rate == 0 {
            return;
        }
        let counts = former.map(|former| former.counts).unwrap_or_default();
        let total = self.flow(&flow.service).map(|former| former.total).unwrap_or_default();
        let flow = Flow { rate, since: self.now(), counts, total, latest: Counts::default(), ..flow };
        let flows = Rc::make_mut(&mut self.traffic);
        match flows.iter_mut().find(|each| each.service == flow.service) {
            Some(former) => *former = flow,
            None => flows.push(flow),
        }
        let targets = self.store().each(Kind::HorizontalPodAutoscaler, "").filter_map(autoscaler::target);
        let workloads = targets.filter_map(|target| self.store().get(&target).cloned()).collect();
        self.prompt(autoscaler::CONTROLLER.name, workloads, say!("a change of load"));
    }

    /// Moves the clock on, and counts the requests that arrive in the meantime. Returns how far it went.
    pub(super) fn pass_time(&mut self, end: Time) -> Duration {
        let passed = end - self.now();
        if passed <= Duration::ZERO {
            return Duration::ZERO;
        }
        let mut flows = self.traffic.clone();
        self.environment.request_loads = self.with_runtime(|runtime| {
            runtime.nodes.loads.clear_steady();
            if flows.iter().any(|flow| flow.rate > 0 || flow.latest.sent > 0) {
                for flow in Rc::make_mut(&mut flows) {
                    flow.latest = Counts::default();
                    if flow.rate > 0 {
                        runtime.carry(flow, end);
                    }
                }
            }
            runtime.nodes.loads.clone()
        });
        self.traffic = flows;
        self.api.now = end;
        passed
    }

    /// kube-proxy has rules of its own only while a fault can make them differ from the store. `service` is one that it
    /// has just reconciled.
    pub(super) fn update_proxy_rules(&mut self, service: Option<&Key>) {
        let World { workers, api, environment, .. } = self;
        let Some(worker) = workers.iter().find(|worker| *worker.controller == proxy::CONTROLLER) else { return };
        if !worker.is_paused && worker.delay() == Duration::ZERO && worker.queue.is_empty() {
            return environment.proxy_rules = None;
        }
        let rules = environment.proxy_rules.get_or_insert_with(|| api.store.clone());
        if let Some(service) = service {
            proxy::program(rules, worker.cache(api), service);
        }
    }
}

impl Sim {
    /// How many requests to these Services were sent, and how many failed, after position `start` and up to `end`.
    pub(crate) fn requests_between(&self, services: &[Key], start: usize, end: usize) -> (i64, i64) {
        let [before, after] = [start, end].map(|position| {
            let flows = self.summary(position).map_or(self.first_world().traffic(), |step| &step.traffic);
            let totals = flows.iter().filter(|flow| services.contains(&flow.service)).map(|flow| flow.total);
            totals.fold((0, 0), |(sent, failed), total| (sent + total.sent, failed + total.failed()))
        });
        (after.0 - before.0, after.1 - before.1)
    }
}

impl Trace {
    /// What became of the requests while the clock jumped to this step, and whether that is a loss. `world` is the state
    /// that the step left.
    pub(crate) fn requests(&self, world: &World) -> Vec<(Phrase, bool)> {
        let mut lines = Vec::new();
        for Flow { service, latest, .. } in world.traffic().iter().filter(|_| self.jumped > Duration::ZERO) {
            let (name, sent) = (&service.name, latest.sent);
            if sent > 0 && latest.failed() == 0 {
                lines.push((
                    say!("{sent:request} to {name} came before this step, and none failed.", sent, name),
                    false,
                ));
            }
            lines.extend(latest.losses().map(|(loss, count)| {
                let why = loss.describe();
                (say!("{count} of the {sent:request} to {name} before this step {why}.", count, sent, name, why), true)
            }));
        }
        lines
    }
}
