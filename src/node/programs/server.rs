//! Programs that listen on ports. An idle one costs nothing.

use super::{Call, Ending};
use crate::api::Time;
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::network::{Reply, Request, Response, dns};
use crate::node::{ContainerId, ContainerRuntime};
use crate::value::Value;
use std::net::Ipv4Addr;

/// A sort of server.
pub(crate) struct Daemon {
    pub name: &'static str,
    /// `None` if it speaks no HTTP.
    pub answer: Option<fn(&mut Visit) -> Reply>,
    /// Its exit code when it is asked to stop. `None` if it has no handler for that.
    pub exit_on_signal: Option<i32>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Server {
    pub daemon: &'static Daemon,
    pub ports: Vec<u16>,
    /// Those of its ports that only its own pod can reach, and those that speak TLS.
    pub local_ports: Vec<u16>,
    pub secure_ports: Vec<u16>,
    /// What it read at its start, in a form of its daemon's choosing.
    pub settings: Value,
    pub started: Time,
    pub requests: u64,
}

/// One request, at the server that has accepted it.
pub(crate) struct Visit<'a, 'b> {
    pub runtime: &'a mut ContainerRuntime<'b>,
    pub id: ContainerId,
    pub server: &'a Server,
    pub port: u16,
    pub peer: Ipv4Addr,
    pub request: &'a Request,
}

impl PartialEq for Daemon {
    fn eq(&self, other: &Daemon) -> bool {
        self.name == other.name
    }
}

impl Server {
    pub fn new(daemon: &'static Daemon, ports: Vec<u16>, settings: Value, started: Time) -> Server {
        Server { daemon, ports, local_ports: Vec::new(), secure_ports: Vec::new(), settings, started, requests: 0 }
    }

    /// Whether an address to listen on, such as `127.0.0.1:80`, keeps other pods out.
    pub fn is_local(address: &str) -> bool {
        ["127.", "localhost:", "[::1]"].iter().any(|start| address.starts_with(start))
    }

    pub fn takes_any_port(&self) -> bool {
        self.ports.is_empty() && self.daemon.answer.is_some()
    }
}

impl Call<'_, '_> {
    /// The first of these ports that another server of the pod has. Its containers share one network.
    pub fn taken_port(&self, ports: &[u16]) -> Option<u16> {
        let sandbox = self.runtime.nodes.sandboxes.get(&self.id.pod)?;
        let simulated = sandbox.instances().filter(|(_, instance)| !instance.is_assumed);
        simulated.flat_map(|(_, instance)| instance.ports()).find(|port| ports.contains(port))
    }

    /// Starts a server on one port, with the usual complaint if that is taken.
    pub fn serve(&mut self, daemon: &'static Daemon, port: u16, settings: Value) -> Ending {
        match self.taken_port(&[port]) {
            Some(_) => Ending::fail(1, &format!("listen tcp :{port}: bind: address already in use")),
            None => Ending::Serve(Box::new(Server::new(daemon, vec![port], settings, self.runtime.now))),
        }
    }

    /// Writes to the container's log, as servers do wherever their own output leads.
    pub fn log(&mut self, words: Words) {
        self.runtime.log(self.id, words);
    }

    pub fn hostname(&self) -> String {
        self.runtime.spec(self.id).map(|container| dns::machine_name(container.pod)).unwrap_or_default()
    }
}

impl Visit<'_, '_> {
    pub fn hostname(&self) -> String {
        self.runtime.spec(self.id).map(|container| dns::machine_name(container.pod)).unwrap_or_default()
    }

    /// The request in the Common Log Format, with `more` after it.
    pub fn access_line(&self, response: &Response, more: &str) -> Words {
        let size = if self.request.method == "HEAD" { 0 } else { response.body.len() };
        let line = format!("{} - - [{WHEN}] \"{}\" {} {size}{more}\n", self.peer, self.request.line(), response.status);
        Words::dated(Stamp::Common, line)
    }
}
