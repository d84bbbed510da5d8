//! A Service's cluster IP and node ports.

use crate::api::{Key, Kind, Object};
use crate::apiserver::index::{Class, Index, Query, Scope};
use crate::apiserver::{ApiError, ApiResult, ApiServer, Cause, Rule, Store};
use crate::value::Value;
use crate::value::text::hash;
use std::net::Ipv4Addr;

const CLUSTER_IP: &str = "clusterIP";
const NODE_PORT: &str = "nodePort";

impl Store {
    fn by_address(&self) -> Index<'_> {
        let file = |service: &Object| {
            let ports = service.items_at("spec.ports").iter().map(|port| Class::of(NODE_PORT, port.int_at(NODE_PORT)));
            ports.chain([Class::of(CLUSTER_IP, service.spec().get(CLUSTER_IP))]).map(Class::entry).collect()
        };
        self.index(Scope::All(Kind::Service, ""), Query::new("addresses", &[]), &file)
    }

    pub(crate) fn service_at(&self, cluster_ip: &str) -> Option<&Object> {
        self.by_address().members(&Class::of(CLUSTER_IP, cluster_ip)).min_by_key(|service| service.key())
    }
}

impl ApiServer {
    pub(super) fn allocate_addresses(&self, key: &Key, service: &mut Value) -> ApiResult<()> {
        let index = self.store.by_address();
        let is_taken = |class: Class| index.members(&class).any(|other| other.key() != key);
        let seed = hash(&[&key.namespace, &key.name]) % 60_000;
        let spec = service.slot("spec");
        if spec.str_at("type") != "ExternalName" {
            let mut addresses = (seed..).map(|n| format!("10.96.{}.{}", n / 254 % 255 + 1, n % 254 + 1));
            spec.fill("clusterIP", addresses.find(|ip| !is_taken(Class::of(CLUSTER_IP, &**ip))));
            spec.set("clusterIPs", vec![spec.get("clusterIP").clone()]);
            let problem = match spec.str_at(CLUSTER_IP).parse::<Ipv4Addr>().map(|address| address.octets()) {
                _ if !self.rules.enforces_policies() => None,
                // kubeadm's range, 10.96.0.0/12.
                Ok([10, 96..=111, ..]) => {
                    is_taken(Class::of(CLUSTER_IP, spec.get(CLUSTER_IP))).then_some("provided IP is already allocated")
                }
                Ok(_) => Some("the provided network does not match the current range"),
                Err(_) => None,
            };
            if let Some(problem) = problem {
                let (ip, all) = (spec.get(CLUSTER_IP), spec.get("clusterIPs"));
                let message = format!("Invalid value: [\"{ip}\"]: failed to allocate IP {ip}: {problem}");
                return Err(ApiError::invalid(key, vec![Cause::broken("spec.clusterIPs", Rule::Other, all, message)]));
            }
        }
        if !["NodePort", "LoadBalancer"].contains(&spec.str_at("type")) {
            return Ok(());
        }
        let mut free =
            (0..2768).map(|n| 30_000 + (seed as i64 + n) % 2768).filter(|port| !is_taken(Class::of(NODE_PORT, *port)));
        for (index, port) in spec.each_at("ports").iter_mut().enumerate() {
            port.fill("nodePort", free.next());
            let problem = match port.int_at("nodePort") {
                number if is_taken(Class::of(NODE_PORT, number)) => "provided port is already allocated",
                30_000..=32_767 => continue,
                _ => "provided port is not in the valid range. The range of valid ports is 30000-32767",
            };
            let (path, number) = (format!("spec.ports[{index}].nodePort"), port.get("nodePort"));
            let cause = Cause::broken(&path, Rule::Other, number, format!("Invalid value: {number}: {problem}"));
            return Err(ApiError::invalid(key, vec![cause]));
        }
        Ok(())
    }

    /// An update keeps those that it does not name, as long as its type has a use for them.
    pub(super) fn keep_addresses(&self, old: &Object, service: &mut Value) -> ApiResult<()> {
        let was_exposed = old.str_at("spec.type") != "ClusterIP";
        let is_exposed = service.str_at("spec.type") != "ClusterIP";
        service.fill("spec.clusterIP", old.at("spec.clusterIP"));
        if was_exposed && !is_exposed {
            service.remove("spec.externalTrafficPolicy");
            service.remove("spec.allocateLoadBalancerNodePorts");
        }
        for port in service.each_at("spec.ports").iter_mut().filter(|_| was_exposed) {
            port.fill("nodePort", old.at("spec.ports").find("name", port.str_at("name")).get("nodePort"));
            port.set("nodePort", port.entry("nodePort").filter(|_| is_exposed).cloned());
        }
        self.allocate_addresses(old.key(), service)
    }
}
