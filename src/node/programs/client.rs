//! What `curl` and `wget` need of the machine that they run on, which is a container or the terminal.

use super::Call;
use crate::api::Duration;
use crate::node::network::{ConnectError, Origin, Request, Response, dns};
use crate::phrase::Phrase;
use crate::say;
use crate::sh::{FileError, Stream};
use crate::value::Text;
use std::net::{Ipv4Addr, SocketAddrV4};

/// How long Linux tries to reach an address that does not answer.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_seconds(130);
pub(super) const MOST_REDIRECTS: usize = 16;

/// Paths are as the user gave them.
pub(crate) trait Client {
    /// Gives a hint if the name is not found for a reason that is particular to the simulator.
    fn resolve(&mut self, host: &str) -> Option<Ipv4Addr>;
    fn send(&mut self, address: SocketAddrV4, request: &Request) -> Result<Response, ConnectError>;
    fn read_file(&mut self, path: &str) -> Result<Text, FileError>;
    fn write_file(&mut self, path: &str, text: &str) -> Result<(), FileError>;
    fn take_input(&mut self) -> String;
    fn print(&mut self, stream: Stream, text: &str);
    fn hint(&mut self, advice: Phrase);
}

/// Sends a request, and passes on what there is to say about its outcome.
pub(super) fn send(
    client: &mut dyn Client,
    address: SocketAddrV4,
    request: &Request,
) -> Result<Response, ConnectError> {
    let mut outcome = client.send(address, request);
    match &mut outcome {
        Ok(response) => response.hint.take().into_iter().for_each(|advice| client.hint(advice)),
        Err(ConnectError::Api) => client.hint(say!("Calling the API server through its Service is not simulated.")),
        Err(_) => {}
    }
    outcome
}

/// A flag's number of seconds, which may have a fraction.
pub(super) fn seconds(text: Option<&str>) -> Option<Duration> {
    Duration::parse(&format!("{}s", text?)).filter(|duration| *duration > Duration::ZERO)
}

impl Client for Call<'_, '_> {
    fn resolve(&mut self, host: &str) -> Option<Ipv4Addr> {
        let address = self.runtime.resolve(self.id, host);
        if address.is_none() {
            self.explain_missing_name(host);
        }
        address
    }

    fn send(&mut self, address: SocketAddrV4, request: &Request) -> Result<Response, ConnectError> {
        self.runtime.send(Origin::Pod(self.id.pod), address, request)
    }

    fn read_file(&mut self, path: &str) -> Result<Text, FileError> {
        self.runtime.read_file(self.id, &self.path(path))
    }

    fn write_file(&mut self, path: &str, text: &str) -> Result<(), FileError> {
        self.runtime.write_file(self.id, &self.path(path), text, false)
    }

    fn take_input(&mut self) -> String {
        std::mem::take(&mut self.input)
    }

    fn print(&mut self, stream: Stream, text: &str) {
        self.output.push((stream, text.into()));
    }

    fn hint(&mut self, advice: Phrase) {
        self.hints.push(advice);
    }
}

impl Call<'_, '_> {
    pub(super) fn explain_missing_name(&mut self, name: &str) {
        let resolver = self.runtime.resolver(self.id);
        if dns::is_outside(self.runtime.store, name) {
            self.hint(say!("This cluster has no way out to the internet, so {name} cannot be found.", name));
        } else if !resolver.asks_cluster() {
            self.explain_other_server(&resolver.servers.join(", "));
        }
    }

    pub(super) fn explain_other_server(&mut self, server: &str) {
        self.hint(say!(
            "It asked {server}, but only the cluster's DNS at {own} answers here.",
            server,
            own = dns::SERVER
        ));
    }
}
