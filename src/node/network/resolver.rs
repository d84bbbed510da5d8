//! A pod's `/etc/resolv.conf`, and how its programs look names up with it.

use super::dns::{self, SERVER};
use crate::api::Pod;
use crate::node::{ContainerId, ContainerRuntime};
use crate::value::Value;
use std::net::Ipv4Addr;

/// What a node itself asks, which knows no name of the cluster.
const NODE_SERVER: &str = "172.18.0.1";

#[derive(Default)]
pub(crate) struct Resolver {
    pub servers: Vec<String>,
    searches: Vec<String>,
    options: Vec<String>,
}

impl Resolver {
    /// Its `dnsPolicy` gives the start, and its `dnsConfig` adds to that.
    pub fn of(pod: Pod) -> Resolver {
        let mut resolver = match pod.spec().str_at("dnsPolicy") {
            "None" => Resolver::default(),
            "Default" => Resolver { servers: vec![NODE_SERVER.into()], ..Resolver::default() },
            _ => Resolver {
                servers: vec![SERVER.into()],
                searches: dns::search_path(pod.namespace()).into(),
                options: vec!["ndots:5".into()],
            },
        };
        let config = pod.spec().get("dnsConfig");
        for (list, key) in [(&mut resolver.servers, "nameservers"), (&mut resolver.searches, "searches")] {
            for word in config.items_at(key).iter().map(Value::to_string) {
                if !list.contains(&word) {
                    list.push(word);
                }
            }
        }
        for option in config.items_at("options") {
            let name = option.str_at("name");
            resolver.options.retain(|earlier| earlier.split(':').next() != Some(name));
            resolver.options.push(option.entry("value").map_or(name.into(), |value| format!("{name}:{value}")));
        }
        resolver
    }

    pub fn file(&self) -> String {
        let line = |keyword, words: &[String]| match words {
            [] => String::new(),
            _ => format!("{keyword} {}\n", words.join(" ")),
        };
        let servers: String = self.servers.chunks(1).map(|server| line("nameserver", server)).collect();
        [line("search", &self.searches), servers, line("options", &self.options)].concat()
    }

    /// No other server answers, since there is no way out of the cluster.
    pub fn asks_cluster(&self) -> bool {
        self.servers.iter().any(|server| server == SERVER)
    }

    /// The name in each domain of the search path.
    pub fn searched(&self, name: &str) -> Vec<String> {
        self.searches.iter().filter(|_| !name.ends_with('.')).map(|domain| format!("{name}.{domain}")).collect()
    }
}

impl ContainerRuntime<'_> {
    pub fn resolver(&self, id: ContainerId) -> Resolver {
        self.spec(id).map(|container| Resolver::of(container.pod)).unwrap_or_default()
    }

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
            let resolver = Some(self.resolver(id)).filter(Resolver::asks_cluster)?;
            let mut candidates = resolver.searched(name).into_iter().chain([name.into()]);
            let addresses = candidates.find_map(|candidate| dns::look_up(self.store, &candidate))?.addresses;
            Some(addresses[choice.checked_rem(addresses.len() as u64)? as usize])
        })
    }
}
