//! The cluster's network: names, Services, and connections to the servers in containers.
//!
//! A request is a function call, and takes no simulated time.

pub(crate) mod dns;
mod http;
mod load;
mod proxy;
mod resolver;
mod traffic;

pub(crate) use http::{Reply, Request, Response, Url};
pub(crate) use load::Loads;
pub(crate) use proxy::{SERVICE_NAME, endpoints, first_port, node_address, port_of, ready_endpoints, slices};
pub(crate) use resolver::Resolver;
pub(crate) use traffic::{Batch, Counts, Flow, Loss, Route};

use super::programs::{Server, Visit};
use super::{ContainerId, ContainerRuntime};
use crate::sh::ProgramId;
use crate::value::Text;
use std::net::{Ipv4Addr, SocketAddrV4};

/// What a pod sees as the source of a request from outside the pods.
const GATEWAY: Ipv4Addr = Ipv4Addr::new(10, 244, 0, 1);

/// Where a connection comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// By its birth.
    Pod(u64),
    Kubelet,
    /// The terminal or the API server, on a machine beside the nodes.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConnectError {
    /// Nothing listens there, or the Service has no endpoint.
    Refused,
    /// No machine has that address, so the connection hangs.
    Unreachable,
    /// The server speaks no HTTP.
    NoAnswer,
    /// It leads to the API server, which containers cannot call here.
    Api,
}

/// A server that has accepted a connection.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub container: ContainerId,
    program: ProgramId,
    port: u16,
}

impl ContainerRuntime<'_> {
    pub fn connect(&mut self, origin: Origin, address: SocketAddrV4) -> Result<Listener, ConnectError> {
        let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
        let (pod, port) = match origin {
            Origin::Pod(own) if is_local => (own, address.port()),
            _ if is_local => return Err(ConnectError::Refused),
            _ => {
                if origin != Origin::Kubelet {
                    self.nodes.draw();
                }
                let is_a_pod = self.nodes.addresses.get(address.ip()).is_some();
                let target = if is_a_pod { address } else { self.route(self.source(origin, address), address)? };
                (*self.nodes.addresses.get(target.ip()).ok_or(ConnectError::Unreachable)?, target.port())
            }
        };
        self.listener(pod, port, is_local)
    }

    fn listener(&self, pod: u64, port: u16, is_local: bool) -> Result<Listener, ConnectError> {
        let sandbox = self.nodes.sandboxes.get(&pod).ok_or(ConnectError::Unreachable)?;
        let is_off =
            |(node, _): &(Text, _)| self.spec(ContainerId { pod, index: 0 }).is_some_and(|it| *it.pod.node() == **node);
        if self.silent_nodes.iter().any(is_off) {
            return Err(ConnectError::Unreachable);
        }
        let found = sandbox.instances().find_map(|(index, instance)| {
            let listens = |it: &Server| it.ports.contains(&port) && (is_local || !it.local_ports.contains(&port));
            let (program, _) = instance.programs.iter().find(|(_, program)| program.server().is_some_and(listens))?;
            Some(Listener { container: ContainerId { pod, index }, program: *program, port })
        });
        found.or_else(|| self.lenient_listener(pod, port)).ok_or(ConnectError::Refused)
    }

    /// An assumed container that names no port could be listening on any.
    fn lenient_listener(&self, pod: u64, port: u16) -> Option<Listener> {
        self.nodes.sandboxes.get(&pod)?.instances().find_map(|(index, instance)| {
            let (program, _) =
                instance.programs.iter().find(|(_, it)| it.server().is_some_and(|it| it.takes_any_port()))?;
            Some(Listener { container: ContainerId { pod, index }, program: *program, port })
        })
    }

    fn source(&self, origin: Origin, target: SocketAddrV4) -> Ipv4Addr {
        match origin {
            Origin::Pod(_) if target.ip().is_loopback() => Ipv4Addr::LOCALHOST,
            Origin::Pod(pod) => self.nodes.sandboxes.get(&pod).map_or(GATEWAY, |sandbox| sandbox.address),
            Origin::Kubelet | Origin::Outside => GATEWAY,
        }
    }

    /// Makes a request, and lets the server log it.
    pub fn send(&mut self, origin: Origin, address: SocketAddrV4, request: &Request) -> Result<Response, ConnectError> {
        let (listener, reply) = self.exchange(origin, address, request)?;
        let (id, batch) = (listener.container, request.batch.as_ref());
        let cost = self.nodes.instance(id).map_or(0, |instance| instance.image.request_micros);
        self.nodes.loads.add(id.pod, cost, batch, self.now);
        let count = batch.map_or(1, Batch::len);
        let Some(instance) = (count > 0).then(|| self.nodes.instance_mut(id)).flatten() else {
            return Ok(reply.response);
        };
        if let Some(server) = instance.program_mut(listener.program).and_then(|program| program.server_mut()) {
            server.requests += count as u64;
        }
        match (reply.logged, batch) {
            (Some(words), Some(batch)) => instance.log.push_batch(words, batch),
            (Some(words), None) => self.log(id, words),
            (None, _) => {}
        }
        Ok(reply.response)
    }

    /// Makes a request, and leaves the logging to the caller.
    pub(super) fn exchange(
        &mut self,
        origin: Origin,
        address: SocketAddrV4,
        request: &Request,
    ) -> Result<(Listener, Reply), ConnectError> {
        let (listener, peer) = (self.connect(origin, address)?, self.source(origin, address));
        let program = self.nodes.instance(listener.container).and_then(|instance| instance.program(listener.program));
        let server = program.and_then(|program| program.server()).ok_or(ConnectError::Refused)?.clone();
        let answer = server.daemon.answer.ok_or(ConnectError::NoAnswer)?;
        let mut visit =
            Visit { runtime: self, id: listener.container, server: &server, port: listener.port, peer, request };
        Ok((listener, answer(&mut visit)))
    }
}
