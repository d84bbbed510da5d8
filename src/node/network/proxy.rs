//! kube-proxy: from a Service's address, or a node's port, to one of the endpoints in its EndpointSlices.

use super::ConnectError;
use crate::api::{Kind, Object, Selector};
use crate::apiserver::Store;
use crate::map;
use crate::node::ContainerRuntime;
use crate::value::Value;
use crate::value::text::scramble;
use std::net::{Ipv4Addr, SocketAddrV4};

#[derive(Clone, Copy)]
pub(crate) struct Endpoint<'a> {
    entry: &'a Value,
    slice: &'a Object,
}

impl<'a> Endpoint<'a> {
    pub fn address(self) -> Option<Ipv4Addr> {
        self.entry.items_at("addresses").first()?.str().parse().ok()
    }

    /// A slice that somebody wrote by hand may say nothing, which counts as ready.
    pub fn is_ready(self) -> bool {
        self.entry.at("conditions.ready") != &Value::Bool(false)
    }

    fn is_draining(self) -> bool {
        self.entry.bool_at("conditions.serving") && self.entry.bool_at("conditions.terminating")
    }

    pub fn pod_name(self) -> &'a str {
        self.entry.str_at("targetRef.name")
    }

    /// Where the Service's port of this name leads.
    pub fn target(self, port_name: &str) -> Option<SocketAddrV4> {
        let port = self.slice.items_at("ports").iter().find(|port| port.str_at("name") == port_name)?;
        Some(SocketAddrV4::new(self.address()?, port.int_at("port").try_into().ok()?))
    }
}

pub(crate) fn endpoints<'a>(store: &'a Store, service: &'a Object) -> impl Iterator<Item = Endpoint<'a>> {
    let selector = Selector::of_labels(&map! {"kubernetes.io/service-name": &service.key().name});
    let slices = store.selected(Kind::EndpointSlice, service.namespace(), &selector).into_iter();
    slices.flat_map(|slice| slice.items_at("endpoints").iter().map(move |entry| Endpoint { entry, slice }))
}

pub(crate) fn node_address(node: &Object) -> Option<Ipv4Addr> {
    node.at("status.addresses").find("type", "InternalIP").str_at("address").parse().ok()
}

/// The Service's TCP port that has `number` in this field.
fn port_of<'a>(service: &'a Object, field: &str, number: u16) -> Option<&'a Value> {
    let is_it = |port: &&Value| port.int_at(field) == i64::from(number) && port.str_at("protocol") == "TCP";
    service.items_at("spec.ports").iter().find(is_it)
}

impl ContainerRuntime<'_> {
    /// The pod's address that a connection to a Service or a node is passed on to.
    pub(super) fn route(&mut self, source: Ipv4Addr, address: SocketAddrV4) -> Result<SocketAddrV4, ConnectError> {
        let (store, ip) = (self.store, address.ip().to_string());
        let services = || store.each(Kind::Service, "");
        let (service, port) = if let Some(service) = store.service_at(&ip) {
            (service, port_of(service, "port", address.port()).ok_or(ConnectError::Refused)?)
        } else {
            let is_on = |node: &&Object| self.silent_nodes.iter().all(|(name, _)| **name != *node.name());
            let node = store.nodes().iter().find(|node| node_address(node) == Some(*address.ip()));
            node.filter(is_on).ok_or(ConnectError::Unreachable)?;
            let exposed = services().find_map(|service| Some((service, port_of(service, "nodePort", address.port())?)));
            exposed.ok_or(ConnectError::Refused)?
        };
        if (service.namespace(), service.name()) == ("default", "kubernetes") {
            return Err(ConnectError::Api);
        }
        let targets = |is_wanted: fn(Endpoint) -> bool| -> Vec<SocketAddrV4> {
            endpoints(store, service)
                .filter(|it| is_wanted(*it))
                .filter_map(|it| it.target(port.str_at("name")))
                .collect()
        };
        // With no ready endpoint left, one that is terminating but still serves is better than none.
        let targets = Some(targets(|it| it.is_ready()))
            .filter(|ready| !ready.is_empty())
            .unwrap_or_else(|| targets(|it| it.is_draining()));
        let is_sticky = service.str_at("spec.sessionAffinity") == "ClientIP";
        let choice = if is_sticky { scramble(source.to_bits().into()) } else { self.nodes.draw() };
        let index = choice.checked_rem(targets.len() as u64).ok_or(ConnectError::Refused)?;
        Ok(targets[index as usize])
    }
}
