//! The servers that answer with a fixed text, their pod's name, or the request itself.

use super::{Base, Entrypoint, Image, PLAIN};
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::network::{Reply, Response};
use crate::node::programs::{Call, Daemon, Ending, Tool, Visit};
use crate::value::Value;

/// One Go program, whose flags are the pod's `args`.
const LONE_PROGRAM: Image = Image { base: Base::Scratch, entrypoint: Entrypoint::Fixed, bytes: 4_000_000, ..PLAIN };

pub(super) const SERVE_HOSTNAME: Image = Image {
    name: "serve_hostname",
    repositories: &["*/serve_hostname", "*/serve-hostname"],
    base: Base::Busybox,
    command: &["/serve_hostname"],
    tools: &[Tool { name: "serve_hostname", run: serve_hostname }],
    ..LONE_PROGRAM
};

pub(super) const HTTP_ECHO: Image = Image {
    name: "http-echo",
    repositories: &["hashicorp/http-echo"],
    command: &["/http-echo"],
    user: 65_532,
    variables: &[("ECHO_TEXT", "hello-world")],
    tools: &[Tool { name: "http-echo", run: http_echo }],
    ..LONE_PROGRAM
};

pub(super) const ECHO_SERVER: Image = Image {
    name: "echoserver",
    repositories: &["*/echoserver", "kicbase/echo-server", "jmalloc/echo-server"],
    base: Base::Alpine,
    command: &["/bin/echo-server"],
    tools: &[Tool { name: "echo-server", run: |call| call.serve(&MIRROR, port(call, "PORT", 8080), Value::Null) }],
    extras: "bash curl",
    ..LONE_PROGRAM
};

pub(super) const WHOAMI: Image = Image {
    name: "whoami",
    repositories: &["traefik/whoami", "containous/whoami"],
    command: &["/whoami"],
    tools: &[Tool { name: "whoami", run: |call| call.serve(&MIRROR, port(call, "port", 80), Value::Null) }],
    ..LONE_PROGRAM
};

static NAME: Daemon = Daemon { name: "serve_hostname", answer: Some(say_name), exit_on_signal: Some(0) };
static TEXT: Daemon = Daemon { name: "http-echo", answer: Some(say_text), exit_on_signal: Some(2) };
static MIRROR: Daemon = Daemon { name: "echoserver", answer: Some(mirror), exit_on_signal: Some(0) };

/// From the flag or the variable of that name, which may have a host before the port.
fn port(call: &Call, name: &str, usual: u16) -> u16 {
    let given = call.option(name).map(String::from).or_else(|| call.variable(name).map(|value| value.to_string()));
    given.and_then(|given| given.rsplit(':').next()?.parse().ok()).unwrap_or(usual)
}

pub(super) fn serve_hostname(call: &mut Call) -> Ending {
    let port = port(call, "port", 9376);
    call.log(Words::dated(Stamp::Slashed, format!("{WHEN} Serving on port {port}.\n")));
    call.serve(&NAME, port, Value::Null)
}

fn say_name(visit: &mut Visit) -> Reply {
    let line = format!("{WHEN} HTTP request from {}\n", visit.peer);
    Reply::from(Response::text(200, format!("{}\n", visit.hostname()))).logging(Words::dated(Stamp::Slashed, line))
}

fn http_echo(call: &mut Call) -> Ending {
    let text = call.option("text").map(Value::from).or_else(|| call.variable("ECHO_TEXT").map(Value::from));
    let port = port(call, "listen", 5678);
    call.log(Words::dated(Stamp::Slashed, format!("{WHEN} [INFO] server is listening on :{port}\n")));
    call.serve(&TEXT, port, text.unwrap_or_default())
}

fn say_text(visit: &mut Visit) -> Reply {
    let response = Response::text(200, format!("{}\n", visit.server.settings.str()));
    let (request, size) = (visit.request, response.body.len());
    let (host, agent) = (request.header("Host"), request.header("User-Agent"));
    let line = format!("{WHEN} {host} {} \"{}\" 200 {size} \"{agent}\"\n", visit.peer, request.line());
    Reply::from(response).logging(Words::dated(Stamp::Slashed, line))
}

/// The real ones each lay this out in their own way.
fn mirror(visit: &mut Visit) -> Reply {
    let request = visit.request;
    let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    let text = format!(
        "Hostname: {}\nRemoteAddr: {}\n{}\n{headers}\n{}",
        visit.hostname(),
        visit.peer,
        request.line(),
        request.body
    );
    Response::text(200, text).into()
}
