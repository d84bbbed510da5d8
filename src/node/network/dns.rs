//! The cluster's DNS.

use super::proxy::{Endpoint, ready_endpoints};
use crate::api::{Kind, Object, Pod};
use crate::apiserver::Store;
use crate::value::Value;
use std::net::Ipv4Addr;

pub(crate) const SERVER: &str = "10.96.0.10";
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

/// The name that the pod's processes know their machine by.
pub(crate) fn machine_name(pod: Pod) -> String {
    let whole = pod.spec().bool_at("setHostnameAsFQDN").then(|| full_name(pod));
    whole.flatten().unwrap_or_else(|| pod.hostname().into())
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

/// What stands before the Service's name in that of one endpoint.
fn label(endpoint: Endpoint) -> Option<String> {
    endpoint.hostname().map(String::from).or_else(|| Some(endpoint.address()?.to_string().replace('.', "-")))
}

fn members<'a>(store: &'a Store, service: &'a Object) -> impl Iterator<Item = (String, Ipv4Addr)> {
    ready_endpoints(store, service).filter_map(|endpoint| label(endpoint).zip(endpoint.address()))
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

/// The SRV records of a Service, or of its port under `_NAME._PROTOCOL.`, as `PRIORITY WEIGHT PORT TARGET`.
pub(crate) fn service_records(store: &Store, name: &str) -> Vec<String> {
    let name = name.trim_end_matches('.').to_ascii_lowercase();
    let labels: Vec<&str> = name.strip_suffix(DOMAIN).unwrap_or_default().split('.').collect();
    let [wanted @ .., service, namespace, "svc", ""] = &labels[..] else { return Vec::new() };
    let Some(service) = store.find(Kind::Service, namespace, service) else { return Vec::new() };
    let whole = format!("{}.{namespace}.svc.{DOMAIN}", service.name());
    let is_wanted = |port: &&Value| {
        let own = format!("_{}._{}", port.str_at("name"), port.str_at("protocol"));
        wanted.is_empty() || own.eq_ignore_ascii_case(&wanted.join("."))
    };
    let mut targets = Vec::new();
    for port in service.items_at("spec.ports").iter().filter(is_wanted) {
        if service.str_at("spec.clusterIP") != "None" {
            targets.push(format!("{} {whole}", port.get("port")));
            continue;
        }
        targets.extend(ready_endpoints(store, service).filter_map(|endpoint| {
            Some(format!("{} {}.{whole}", endpoint.target(port.str_at("name"))?.port(), label(endpoint)?))
        }));
    }
    targets.iter().map(|target| format!("0 {} {target}", (100 / targets.len()).max(1))).collect()
}
