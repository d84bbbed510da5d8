//! An image that we do not know. It is assumed to work: it listens where its pod says, and answers every request.

use super::{Base, Image, PLAIN};
use crate::api::container::{Container, ProbeKind, Role};
use crate::api::{Duration, Time};
use crate::node::network::{Reply, Response};
use crate::node::programs::{Call, Client, Daemon, Ending, Server, Tool, Visit};
use crate::say;
use crate::sh::Stream;
use crate::value::Value;

pub(super) const IMAGE: Image = Image { base: Base::Alpine, ..PLAIN };

/// A program that a script calls in such an image.
pub(in crate::node) const APPLICATION: Tool = Tool { name: "application", run };

static DAEMON: Daemon = Daemon { name: "assumed", answer: Some(answer), exit_on_signal: Some(0) };

/// How long a container that is meant to finish is taken to work.
pub(crate) fn work_time(container: Container) -> Duration {
    Duration::from_seconds(if container.role == Role::Init { 1 } else { 2 })
}

pub(in crate::node) fn server(container: Container) -> Server {
    let probes = ProbeKind::ALL.into_iter().filter_map(|kind| container.probe(kind)?.action());
    let probed = probes.filter_map(|action| container.port(action.port()?));
    Server::new(&DAEMON, container.declared_ports().chain(probed).collect(), Value::Null, Time::START)
}

fn run(call: &mut Call) -> Ending {
    let Some(container) = call.runtime.spec(call.id) else { return Ending::Exit(0) };
    call.hint(say!("{name} is not simulated. It is assumed to work, and prints nothing here.", name = call.name()));
    match container.is_meant_to_finish() {
        true => Ending::Later { after: work_time(container), stream: Stream::Out, text: String::new(), code: 0 },
        false => Ending::Serve(Box::new(server(container))),
    }
}

fn answer(visit: &mut Visit) -> Reply {
    let image = visit.runtime.spec(visit.id).map_or("", |container| container.image());
    let hint = say!("{image} is not simulated. It is assumed to answer, but what it would say is not known.", image);
    Response { hint: Some(hint), ..Response::text(200, "") }.into()
}
