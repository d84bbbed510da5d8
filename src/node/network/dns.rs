//! The cluster's DNS, and how a pod's resolver uses it.

use super::proxy::endpoints;
use crate::api::{Kind, Object, Pod};
use crate::apiserver::Store;
use crate::node::{ContainerId, ContainerRuntime};
use std::net::Ipv4Addr;

pub(crate) const SERVER: &str = "10.96.0.10";
/// A name with fewer dots is tried with each domain of the search path first.
pub(crate) const NDOTS: usize = 5;
const DOMAIN: &str = "cluster.local";
const MOST_ALIASES: usize = 8;

/// What the DNS server says of one whole name.
#[derive(Default)]
pub(crate) struct Record {
    /// The name that an ExternalName Service stands for.
    pub alias: Option<String>,
    pub addresses: Vec<Ipv4Addr>,
}

pub(crate) fn search_path(namespace: &str) -> [String; 3] {
    [format!("{namespace}.svc.{DOMAIN}"), format!("svc.{DOMAIN}"), DOMAIN.into()]
}

/// The name of a pod that has a `subdomain`.
pub(crate) fn full_name(pod: Pod) -> Option<String> {
    Some(format!("{}.{}.{}.svc.{DOMAIN}", pod.hostname(), pod.subdomain()?, pod.namespace()))
}

/// Whether a name that was not found is meant for the internet, and not for a Service.
pub(crate) fn is_outside(store: &Store, name: &str) -> bool {
    let labels: Vec<&str> = name.trim_end_matches('.').split('.').collect();
    let is_inside = |last: &str| {
        ["local", "svc", "cluster"].contains(&last)
            || store.find(Kind::Namespace, "", last).is_some()
            || store.each(Kind::Service, "").any(|service| service.name() == last)
    };
    labels.len() > 1 && !is_inside(labels[labels.len() - 1])
}

/// `None` if there is no such name.
pub(crate) fn look_up(store: &Store, name: &str) -> Option<Record> {
    let mut record = records(store, name)?;
    for _ in 0..MOST_ALIASES {
        let Some(next) = record.alias.as_ref().and_then(|alias| records(store, alias)) else { break };
        record = Record { alias: next.alias.or(record.alias), addresses: next.addresses };
        if !record.addresses.is_empty() {
            break;
        }
    }
    Some(record)
}

fn records(store: &Store, name: &str) -> Option<Record> {
    let name = name.trim_end_matches('.').to_ascii_lowercase();
    let labels: Vec<&str> = name.strip_suffix(DOMAIN)?.strip_suffix('.')?.split('.').collect();
    let addresses: Vec<Ipv4Addr> = match labels[..] {
        [service, namespace, "svc"] => {
            let service = store.find(Kind::Service, namespace, service)?;
            if let Some(alias) = service.get("spec").entry("externalName") {
                return Some(Record { alias: Some(alias.str().into()), ..Record::default() });
            }
            match service.str_at("spec.clusterIP").parse() {
                Ok(address) => vec![address],
                Err(_) => members(store, service).map(|(_, address)| address).collect(),
            }
        }
        [host, service, namespace, "svc"] => {
            let members = members(store, store.find(Kind::Service, namespace, service)?);
            members.filter(|(name, _)| name == host).map(|(_, address)| address).collect()
        }
        [dashed, namespace, "pod"] => {
            store.find(Kind::Namespace, "", namespace)?;
            vec![dashed.replace('-', ".").parse().ok()?]
        }
        _ => Vec::new(),
    };
    (!addresses.is_empty()).then(|| Record { addresses, ..Record::default() })
}

/// The Service's ready endpoints, each with its own label in the Service's domain.
fn members<'a>(store: &'a Store, service: &'a Object) -> impl Iterator<Item = (String, Ipv4Addr)> {
    endpoints(store, service).filter(|endpoint| endpoint.is_ready()).filter_map(|endpoint| {
        let address = endpoint.address()?;
        let pod = store.find(Kind::Pod, service.namespace(), endpoint.pod_name()).map(Pod);
        let named = pod.filter(|pod| pod.has("spec.hostname") && pod.subdomain() == Some(service.name()));
        Some((named.map_or(address.to_string().replace('.', "-"), |pod| pod.hostname().into()), address))
    })
}

/// The name that an address has.
pub(crate) fn name_of(store: &Store, address: Ipv4Addr) -> Option<String> {
    store.each(Kind::Service, "").find_map(|service| {
        let name = format!("{}.{}.svc.{DOMAIN}", service.name(), service.namespace());
        if service.str_at("spec.clusterIP").parse() == Ok(address) {
            return Some(name);
        }
        members(store, service).find(|(_, each)| *each == address).map(|(host, _)| format!("{host}.{name}"))
    })
}

impl ContainerRuntime<'_> {
    /// As the C library does it: an address as it stands, then `/etc/hosts`, then DNS with the search path.
    pub fn resolve(&mut self, id: ContainerId, name: &str) -> Option<Ipv4Addr> {
        self.nodes.callers.insert(id.pod, ());
        if let Ok(address) = name.parse() {
            return Some(address);
        }
        let hosts = self.read_file(id, "/etc/hosts").unwrap_or_default();
        let listed = hosts.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            words.next()?.parse().ok().filter(|_| words.any(|word| word.eq_ignore_ascii_case(name)))
        });
        listed.or_else(|| {
            let choice = self.nodes.draw();
            let searched = search_path(self.spec(id)?.pod.namespace()).map(|domain| format!("{name}.{domain}"));
            let mut candidates = searched.into_iter().filter(|_| !name.ends_with('.')).chain([name.into()]);
            let addresses = candidates.find_map(|candidate| look_up(self.store, &candidate))?.addresses;
            Some(addresses[choice.checked_rem(addresses.len() as u64)? as usize])
        })
    }
}
