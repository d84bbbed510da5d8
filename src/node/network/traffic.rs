//! Steady streams of requests, which are counted and not stepped.
//!
//! Nothing changes between two steps. So when the clock moves, one real request to each pod stands for all that it got.

use super::proxy::{port_of, targets};
use super::{ConnectError, Origin, Request};
use crate::api::{Duration, Key, Time};
use crate::node::ContainerRuntime;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Text;
use std::net::SocketAddrV4;
use std::ops::Range;

/// Where pods pass requests on to a further Service, about this many real ones make the sample.
const SAMPLE_SIZE: usize = 60;
/// Of a larger Service, so many pods stand for all when requests are counted, and when their ways are shown.
const MOST_DESTINATIONS: usize = 5000;
const MOST_ROUTES: usize = 200;

/// The requests that go to one Service.
#[derive(Clone, PartialEq)]
pub(crate) struct Flow {
    pub service: Key,
    pub port: u16,
    pub path: Text,
    /// A second. It is 0 once the flow is off.
    pub rate: i64,
    /// When the rate was set.
    pub since: Time,
    /// Since it was last switched on.
    pub counts: Counts,
    /// Since the first time.
    pub total: Counts,
    /// Those of the clock's last move alone.
    pub latest: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    pub sent: i64,
    lost: [i64; Loss::ALL.len()],
}

/// Why a request fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    NoEndpoint,
    Stopped,
    NotListening,
    NodeDown,
    ErrorStatus,
}

/// A pod that gets its share of a flow.
#[derive(Clone, PartialEq)]
pub(crate) struct Route {
    pub pod: Text,
    pub port: u16,
    pub loss: Option<Loss>,
}

/// Every `stride`th request of a flow, among those with these numbers.
#[derive(Clone, PartialEq)]
pub(crate) struct Batch {
    since: Time,
    rate: i64,
    numbers: Range<i64>,
    stride: i64,
    offset: i64,
}

impl Flow {
    /// One that has not been switched on.
    pub fn new(service: &Key, port: u16, path: &str) -> Flow {
        let (counts, total, latest) = Default::default();
        Flow { service: service.clone(), port, path: path.into(), rate: 0, since: Time::START, counts, total, latest }
    }

    fn request(&self, batch: Option<Batch>) -> Request {
        Request { batch, ..Request::get(&self.service.name, &self.path, "kubestep") }
    }
}

impl Counts {
    pub fn failed(&self) -> i64 {
        self.lost.iter().sum()
    }

    pub fn ok(&self) -> i64 {
        self.sent - self.failed()
    }

    /// Each cause that has cost requests, and how many.
    pub fn losses(&self) -> impl Iterator<Item = (Loss, i64)> + use<> {
        Loss::ALL.into_iter().zip(self.lost).filter(|(_, count)| *count > 0)
    }

    fn add(&mut self, count: i64, loss: Option<Loss>) {
        self.sent += count;
        if let Some(loss) = loss {
            self.lost[loss as usize] += count;
        }
    }
}

impl Loss {
    const ALL: [Loss; 5] = [Loss::NoEndpoint, Loss::Stopped, Loss::NotListening, Loss::NodeDown, Loss::ErrorStatus];

    /// Goes on from "20 requests".
    pub fn describe(self) -> Phrase {
        match self {
            Loss::NoEndpoint => say!("found no ready pod behind the Service"),
            Loss::Stopped => say!("went to a pod that had already stopped"),
            Loss::NotListening => say!("went to a pod that was not listening"),
            Loss::NodeDown => say!("went to a machine that did not answer"),
            Loss::ErrorStatus => say!("got an HTTP error"),
        }
    }

    pub fn cure(self) -> Phrase {
        match self {
            Loss::NoEndpoint => say!("A Service needs a ready pod that its selector matches at all times."),
            Loss::Stopped => say!("A `preStop` sleep keeps a pod serving until kube-proxy has caught up."),
            Loss::NotListening => {
                say!("A readiness probe keeps requests away until a pod listens, and `targetPort` must be its port.")
            }
            Loss::NodeDown => {
                say!("The pods of a silent node stay in the Service until the node is marked as not ready.")
            }
            Loss::ErrorStatus => say!("`kubectl logs` shows the requests, and `--path` chooses what they ask for."),
        }
    }
}

/// How many requests have been sent by `time`, at `rate` a second.
fn sent_by(since: Time, rate: i64, time: Time) -> i64 {
    (time - since).0.max(0).saturating_mul(rate) / 1000
}

impl Batch {
    /// How many of the flow's first `count` requests fall to it.
    fn share_of(&self, count: i64) -> i64 {
        (count + self.stride - 1 - self.offset) / self.stride
    }

    pub fn len(&self) -> i64 {
        self.share_of(self.numbers.end) - self.share_of(self.numbers.start)
    }

    /// What its requests cost in each second, if one costs `each`.
    pub fn cost_per_second(&self, each: i64) -> i64 {
        each * self.rate / self.stride
    }

    /// Takes in `next` if that carries on where it ends.
    pub fn extend(&mut self, next: &Batch) -> bool {
        let is_sequel = *self == Batch { numbers: self.numbers.start..next.numbers.start, ..*next };
        if is_sequel {
            self.numbers.end = next.numbers.end;
        }
        is_sequel
    }

    /// The times of its latest `most` requests after `after`.
    pub fn times(&self, after: Time, most: i64) -> impl Iterator<Item = Time> {
        let start = self.share_of(self.numbers.start.max(sent_by(self.since, self.rate, after)));
        let end = self.share_of(self.numbers.end);
        (start.max(end - most)..end).map(|index| {
            let count = index * self.stride + self.offset + 1;
            self.since + Duration((count * 1000 + self.rate - 1) / self.rate)
        })
    }
}

impl ContainerRuntime<'_> {
    /// Counts the flow's requests from now up to `end`. The pods take turns.
    pub fn carry(&mut self, flow: &mut Flow, end: Time) {
        let (since, rate, destinations) = (flow.since, flow.rate, self.destinations(flow, MOST_DESTINATIONS));
        let numbers = sent_by(since, rate, self.now)..sent_by(since, rate, end);
        let mut outcomes = Vec::new();
        match destinations.first() {
            None => outcomes.push((numbers.end - numbers.start, Some(Loss::NoEndpoint))),
            Some(first) => {
                let rounds = if self.passes_on(flow, first) { SAMPLE_SIZE.div_ceil(destinations.len()) } else { 1 };
                let stride = (destinations.len() * rounds) as i64;
                for (offset, destination) in (0..stride).zip(destinations.iter().cycle()) {
                    let batch = Batch { since, rate, numbers: numbers.clone(), stride, offset };
                    outcomes.push((batch.len(), self.loss(destination, &flow.request(Some(batch)))));
                }
            }
        }
        for (count, loss) in outcomes {
            [&mut flow.counts, &mut flow.total, &mut flow.latest]
                .into_iter()
                .for_each(|counts| counts.add(count, loss));
        }
    }

    /// Makes one request along each way that the flow can take.
    pub fn try_routes(&mut self, flow: &Flow) -> Vec<Route> {
        let (destinations, request) = (self.destinations(flow, MOST_ROUTES), flow.request(None));
        let route = |it: &Destination| Route { pod: it.0.clone(), port: it.1.port(), loss: self.loss(it, &request) };
        destinations.iter().map(route).collect()
    }

    fn destinations(&self, flow: &Flow, most: usize) -> Vec<Destination> {
        // The clients of a headless Service find the pods through DNS, and never meet kube-proxy.
        let is_headless = self.store.get(&flow.service).is_some_and(|it| it.str_at("spec.clusterIP") == "None");
        let rules = if is_headless { self.store } else { self.proxy_rules };
        let found =
            rules.get(&flow.service).and_then(|it| Some(targets(rules, it, port_of(it, "port", flow.port)?, most)));
        found.into_iter().flatten().map(|(pod, address)| (pod.into(), address)).collect()
    }

    /// Whether the server makes a connection of its own. Each connection draws a number.
    fn passes_on(&self, flow: &Flow, destination: &Destination) -> bool {
        self.rehearse(|copy| {
            copy.loss(destination, &flow.request(None));
            copy.nodes.draws > self.nodes.draws + 1
        })
    }

    fn loss(&mut self, (pod, address): &Destination, request: &Request) -> Option<Loss> {
        let error = match self.send(Origin::Outside, *address, request) {
            Ok(response) => return (response.status >= 400).then_some(Loss::ErrorStatus),
            Err(error) => error,
        };
        let sandbox = self.nodes.addresses.get(address.ip()).and_then(|born| self.nodes.sandboxes.get(born));
        match (error, sandbox.and_then(|sandbox| self.store.get(&sandbox.key))) {
            // A server that speaks no HTTP has accepted the connection, which is all that can be asked of it.
            (ConnectError::NoAnswer, _) => None,
            (ConnectError::Refused, Some(pod)) if pod.is_deleting() => Some(Loss::Stopped),
            (ConnectError::Unreachable, None) if !pod.is_empty() => Some(Loss::Stopped),
            (ConnectError::Unreachable, _) => Some(Loss::NodeDown),
            (ConnectError::Refused | ConnectError::Api, _) => Some(Loss::NotListening),
        }
    }
}

/// A pod's name, and where it should be listening.
type Destination = (Text, SocketAddrV4);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_batches_of_a_flow_hold_each_request_once_and_know_its_time() {
        let batch = |offset| Batch { since: Time(0), rate: 3, numbers: 2..9, stride: 2, offset };
        assert_eq!([batch(0).len(), batch(1).len()], [4, 3]);
        let times = |after| batch(1).times(Time(after), 10).map(|time| time.0).collect::<Vec<_>>();
        assert_eq!(times(0), [1334, 2000, 2667]);
        assert_eq!(times(2000), [2667]);
    }
}
