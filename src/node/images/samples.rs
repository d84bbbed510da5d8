//! The applications that the tutorials of kubernetes.io use.

use super::{Base, Entrypoint, Image, PLAIN, Reference, bases, echo};
use crate::api::Duration;
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::network::{Reply, Response};
use crate::node::programs::{Call, Daemon, Ending, Server, Tool, Visit};
use crate::value::Value;

const PORT: u16 = 8080;
/// How long the server of the liveness task stays healthy.
const HEALTHY_TIME: Duration = Duration::from_seconds(10);

pub(super) const BOOTCAMP: Image = Image {
    name: "kubernetes-bootcamp",
    repositories: &["*/kubernetes-bootcamp"],
    command: &["node", "server.js"],
    files: &[("/server.js", "// The real file is a small Node.js server that greets on port 8080.\n")],
    tools: &[Tool { name: "node", run: bootcamp }],
    extras: "curl npm ping ps wget",
    missing_tags: &["v10"],
    bytes: 84_000_000,
    ..PLAIN
};

pub(super) const HPA_EXAMPLE: Image = Image {
    name: "hpa-example",
    repositories: &["*/hpa-example"],
    command: &["apache2-foreground"],
    tools: &[Tool { name: "apache2-foreground", run: |call| call.serve(&BUSY_PAGE, 80, Value::Null) }],
    extras: "curl php ps",
    bytes: 164_000_000,
    // Its page computes square roots, to give an autoscaler something to do.
    request_micros: 30_000,
    ..PLAIN
};

pub(super) const HELLO_APP: Image = Image {
    name: "hello-app",
    repositories: &["*/hello-app"],
    base: Base::Scratch,
    command: &["/hello-app"],
    user: 65_532,
    tools: &[Tool { name: "hello-app", run: hello_app }],
    bytes: 13_000_000,
    ..PLAIN
};

pub(super) const LIVENESS: Image = Image {
    name: "liveness",
    repositories: &["*/liveness"],
    base: Base::Scratch,
    command: &["/server"],
    tools: &[Tool { name: "server", run: |call| call.serve(&AILING, PORT, Value::Null) }],
    bytes: 1_300_000,
    ..PLAIN
};

pub(super) const AGNHOST: Image = Image {
    name: "agnhost",
    repositories: &["*/agnhost"],
    base: Base::Alpine,
    entrypoint: Entrypoint::Fixed,
    command: &["/agnhost", "pause"],
    tools: &[Tool { name: "agnhost", run: agnhost }],
    extras: "bash curl dig",
    ..PLAIN
};

/// Node.js has no handler for SIGTERM, so these pods take their whole grace period, as the real ones do.
static GREETER: Daemon = Daemon { name: "bootcamp", answer: Some(greet), exit_on_signal: None };
static BUSY_PAGE: Daemon = Daemon { name: "hpa-example", answer: Some(say_ok), exit_on_signal: Some(0) };
static HELLO: Daemon = Daemon { name: "hello-app", answer: Some(say_hello), exit_on_signal: Some(2) };
static AILING: Daemon = Daemon { name: "liveness", answer: Some(report_health), exit_on_signal: Some(2) };
static NETEXEC: Daemon = Daemon { name: "netexec", answer: Some(netexec), exit_on_signal: Some(2) };

fn tag(call: &Call) -> String {
    call.runtime.nodes.instance(call.id).map(|it| Reference::parse(&it.reference).tag.into()).unwrap_or_default()
}

fn bootcamp(call: &mut Call) -> Ending {
    let banner = format!("Kubernetes Bootcamp App Started At: {WHEN} | Running On:  {} \n\n", call.hostname());
    call.log(Words::dated(Stamp::Iso, banner));
    call.serve(&GREETER, PORT, if tag(call) == "v2" { 2 } else { 1 }.into())
}

fn greet(visit: &mut Visit) -> Reply {
    let (name, Server { settings: version, started, requests, .. }) = (visit.hostname(), visit.server);
    let (count, uptime) = (requests + 1, (visit.runtime.now - *started).seconds());
    let line =
        format!("Running On: {name} | Total Requests: {count} | App Uptime: {uptime} seconds | Log Time: {WHEN}\n");
    let response = Response::text(200, format!("Hello Kubernetes bootcamp! | Running on: {name} | v={version}\n"));
    Reply::from(response).logging(Words::dated(Stamp::Iso, line))
}

fn say_ok(visit: &mut Visit) -> Reply {
    let response = Response::new(200, "text/html; charset=UTF-8", "OK!");
    let line = visit.access_line(&response, &format!(" \"-\" \"{}\"", visit.request.header("User-Agent")));
    Reply::from(response).logging(line)
}

fn hello_app(call: &mut Call) -> Ending {
    let port = call.variable("PORT").and_then(|port| port.parse().ok()).unwrap_or(PORT);
    call.log(Words::dated(Stamp::Slashed, format!("{WHEN} Server listening on port {port}\n")));
    call.serve(&HELLO, port, if tag(call).starts_with('2') { "2.0.0" } else { "1.0.0" }.into())
}

fn say_hello(visit: &mut Visit) -> Reply {
    let text = format!("Hello, world!\nVersion: {}\nHostname: {}\n", visit.server.settings, visit.hostname());
    let line = format!("{WHEN} Serving request: {}\n", visit.request.path_alone());
    Reply::from(Response::text(200, text)).logging(Words::dated(Stamp::Slashed, line))
}

fn report_health(visit: &mut Visit) -> Reply {
    let age = visit.runtime.now - visit.server.started;
    let response = match visit.request.path_alone() {
        "/healthz" if age > HEALTHY_TIME => Response::text(500, format!("error: {}", age.seconds())),
        "/healthz" => Response::text(200, "ok"),
        _ => Response::text(404, "404 page not found\n"),
    };
    Reply { is_volatile: true, ..response.into() }
}

fn agnhost(call: &mut Call) -> Ending {
    let port = |flag: &str, usual: u16| call.option(flag).and_then(|port| port.parse().ok()).unwrap_or(usual);
    match call.arguments().first().map_or("pause", String::as_str) {
        "pause" => Ending::Serve(Box::new(Server::new(&bases::IDLE, Vec::new(), Value::Null, call.runtime.now))),
        "liveness" => call.serve(&AILING, PORT, Value::Null),
        "serve-hostname" => echo::serve_hostname(call),
        "netexec" => {
            let port = port("http-port", PORT);
            call.log(Words::dated(Stamp::Slashed, format!("{WHEN} Started HTTP server on port {port}\n")));
            call.serve(&NETEXEC, port, Value::Null)
        }
        _ => (super::assumed::APPLICATION.run)(call),
    }
}

fn netexec(visit: &mut Visit) -> Reply {
    let text = match visit.request.path_alone() {
        "/hostname" => visit.hostname(),
        "/clientip" => visit.peer.to_string(),
        "/echo" => visit.request.path.split_once("msg=").map_or("", |(_, message)| message).into(),
        "/healthz" => String::new(),
        _ => format!("NOW: {} +0000 UTC", Stamp::Spaced.write(visit.runtime.now)),
    };
    let line = format!("{WHEN} GET {}\n", visit.request.path_alone());
    Reply::from(Response::text(200, text)).logging(Words::dated(Stamp::Slashed, line))
}
