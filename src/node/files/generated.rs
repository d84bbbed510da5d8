//! The files that the kubelet makes for each pod.

use crate::api::Pod;
use crate::node::network::{Resolver, dns};
use crate::node::{ContainerId, ContainerRuntime};
use crate::value::Value;

pub(super) const PATHS: [&str; 3] = ["/etc/hostname", "/etc/hosts", "/etc/resolv.conf"];

const LOCAL_HOSTS: &str = "\
# Kubernetes-managed hosts file.
127.0.0.1\tlocalhost
::1\tlocalhost ip6-localhost ip6-loopback
fe00::0\tip6-localnet
fe00::0\tip6-mcastprefix
fe00::1\tip6-allnodes
fe00::2\tip6-allrouters
";

impl ContainerRuntime<'_> {
    pub(super) fn generated_file(&self, id: ContainerId, path: &str) -> Option<String> {
        let pod = self.spec(id).filter(|_| PATHS.contains(&path))?.pod;
        Some(match path {
            "/etc/hostname" => dns::machine_name(pod) + "\n",
            "/etc/hosts" => hosts(pod, &self.nodes.sandbox(&pod)?.address.to_string()),
            _ => Resolver::of(pod).file(),
        })
    }
}

fn hosts(pod: Pod, address: &str) -> String {
    let full_name = dns::full_name(pod).map(|name| format!("{name}\t")).unwrap_or_default();
    let mut text = format!("{LOCAL_HOSTS}{address}\t{full_name}{}\n", pod.hostname());
    let aliases = pod.spec().items_at("hostAliases");
    if !aliases.is_empty() {
        text += "\n# Entries added by HostAliases.\n";
    }
    for alias in aliases {
        let names: Vec<&str> = alias.items_at("hostnames").iter().map(Value::str).collect();
        text += &format!("{}\t{}\n", alias.str_at("ip"), names.join("\t"));
    }
    text
}
