//! kube-proxy: from a Service's address, or a node's port, to one of the endpoints in its EndpointSlices.

use super::ConnectError;
use crate::api::{Key, Kind, Object, Selector};
use crate::apiserver::Store;
use crate::node::ContainerRuntime;
use crate::value::Value;
use crate::value::text::scramble;
use std::net::{Ipv4Addr, SocketAddrV4};

pub(crate) const SERVICE_NAME: &str = "kubernetes.io/service-name";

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

    pub fn hostname(self) -> Option<&'a str> {
        self.entry.entry("hostname").map(Value::str)
    }

    pub fn pod_name(self) -> &'a str {
        self.entry.str_at("targetRef.name")
    }

    pub fn has_ports(self) -> bool {
        self.slice.has("ports")
    }

    /// Where the Service's port of this name leads.
    pub fn target(self, port_name: &str) -> Option<SocketAddrV4> {
        let port = self.slice.items_at("ports").iter().find(|port| port.str_at("name") == port_name)?;
        Some(SocketAddrV4::new(self.address()?, port.int_at("port").try_into().ok()?))
    }
}

pub(crate) fn slices<'a>(store: &'a Store, service: &'a Key) -> impl Iterator<Item = &'a Object> {
    let selector = Selector::of_labels(&Value::from_fields(&mut [(SERVICE_NAME, service.name.clone().into())]));
    store.selected(Kind::EndpointSlice, &service.namespace, &selector).into_iter()
}

pub(crate) fn endpoints<'a>(store: &'a Store, service: &'a Object) -> impl Iterator<Item = Endpoint<'a>> {
    let entries = |slice: &'a Object| slice.items_at("endpoints").iter().map(move |entry| Endpoint { entry, slice });
    slices(store, service.key()).flat_map(entries)
}

pub(crate) fn ready_endpoints<'a>(store: &'a Store, service: &'a Object) -> impl Iterator<Item = Endpoint<'a>> {
    endpoints(store, service).filter(|endpoint| endpoint.is_ready())
}

/// The pods, by name and address, that a port of the Service leads to. Of more than `most`, an even sample.
pub(super) fn targets<'a>(
    rules: &'a Store,
    service: &'a Object,
    port: &Value,
    most: usize,
) -> Vec<(&'a str, SocketAddrV4)> {
    let listed: usize = slices(rules, service.key()).map(|slice| slice.items_at("endpoints").len()).sum();
    let those = |is_wanted: fn(Endpoint<'a>) -> bool| -> Vec<_> {
        let wanted = endpoints(rules, service).step_by(listed.div_ceil(most).max(1)).filter(|it| is_wanted(*it));
        wanted.filter_map(|it| Some((it.pod_name(), it.target(port.str_at("name"))?))).collect()
    };
    // With no ready endpoint left, one that is terminating but still serves is better than none.
    Some(those(Endpoint::is_ready)).filter(|ready| !ready.is_empty()).unwrap_or_else(|| those(Endpoint::is_draining))
}

/// The number of the Service's first TCP port.
pub(crate) fn first_port(service: &Object) -> Option<u16> {
    service.at("spec.ports").find("protocol", "TCP").get("port").int()?.try_into().ok()
}

pub(crate) fn node_address(node: &Object) -> Option<Ipv4Addr> {
    node.at("status.addresses").find("type", "InternalIP").str_at("address").parse().ok()
}

/// The Service's TCP port that has `number` in this field.
pub(crate) fn port_of<'a>(service: &'a Object, field: &str, number: u16) -> Option<&'a Value> {
    let is_it = |port: &&Value| port.int_at(field) == i64::from(number) && port.str_at("protocol") == "TCP";
    service.items_at("spec.ports").iter().find(is_it)
}

impl ContainerRuntime<'_> {
    /// The pod's address that a connection to a Service or a node is passed on to.
    pub(super) fn route(&mut self, source: Ipv4Addr, address: SocketAddrV4) -> Result<SocketAddrV4, ConnectError> {
        let (store, rules, ip) = (self.store, self.proxy_rules, address.ip().to_string());
        let services = || rules.each(Kind::Service, "");
        let (service, port) = if let Some(service) = rules.service_at(&ip) {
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
        let targets = targets(rules, service, port, usize::MAX);
        let is_sticky = service.str_at("spec.sessionAffinity") == "ClientIP";
        let choice = if is_sticky { scramble(source.to_bits().into()) } else { self.nodes.draw() };
        let index = choice.checked_rem(targets.len() as u64).ok_or(ConnectError::Refused)?;
        Ok(targets[index as usize].1)
    }
}
