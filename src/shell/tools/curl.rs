//! `curl` and `wget` in the terminal, which is a machine beside the nodes. Only the page fetches from the web.

use crate::api::Kind;
use crate::apiserver::ApiResult;
use crate::command::Session;
use crate::command::io::{Failure, Flow, Io, Outcome, Stream};
use crate::kubectl::containers::proxy;
use crate::kubectl::rest;
use crate::node::network::{ConnectError, Origin, Request, Response, Url, dns, node_address};
use crate::node::programs::{Client, Ending, curl, wget};
use crate::phrase::Phrase;
use crate::sh::FileError;
use crate::sim::{RunLimit, World};
use crate::value::json::Style;
use crate::value::{Text, Value};
use crate::{map, say};
use std::net::{Ipv4Addr, SocketAddrV4};

/// A browser does not tell a server's address, so one that is set aside for examples stands for it.
const ON_THE_WEB: Ipv4Addr = Ipv4Addr::new(203, 0, 113, 1);

struct Terminal<'a> {
    session: &'a mut Session,
    io: &'a mut Io,
    title: &'a str,
    hints: Vec<Phrase>,
    /// The addresses on the web that the command names.
    public: Vec<&'a str>,
}

/// `words` start with the program's name. A connection that hangs fails at once here, and takes no simulated time.
pub fn run(session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome {
    let program = if words[0].ends_with("wget") { wget::run } else { curl::run };
    let public = public_addresses(session, &words[1..]);
    let mut terminal = Terminal { session, io, title, hints: Vec::new(), public };
    let status = match program(&words[1..], &mut terminal) {
        Ending::Exit(code) => code,
        Ending::Later { stream, text, code, .. } => {
            terminal.print(stream, &text);
            code
        }
        Ending::Serve(_) | Ending::Detach(_) => 0,
    };
    terminal.hints.iter().for_each(|advice| terminal.io.hint(advice));
    if status == 0 { Ok(Flow::Done) } else { Err(Failure::silent().status(status)) }
}

/// The addresses outside the cluster among the arguments. Nothing is ever sent to one, so a request with a body has none.
pub fn public_addresses<'a>(session: &Session, arguments: &'a [String]) -> Vec<&'a str> {
    let sends =
        |word: &String| ["-X", "-d", "--request", "--data", "--json", "--post"].iter().any(|it| word.starts_with(it));
    let is_public =
        |url: Url| url.host.parse::<Ipv4Addr>().is_err() && dns::is_outside(session.sim.world().store(), &url.host);
    let named = arguments.iter().filter(|word| word.starts_with("https://") && Url::parse(word).is_some_and(is_public));
    if arguments.iter().any(sends) { Vec::new() } else { named.map(String::as_str).collect() }
}

impl Terminal<'_> {
    fn on_web(&mut self, request: &Request) -> Result<Response, ConnectError> {
        let is_asked = |url: Url| url.authority == request.header("Host") && url.path == request.path;
        let address = self.public.iter().find(|address| Url::parse(address).is_some_and(is_asked));
        let answer = self.session.desk.fetched(address.ok_or(ConnectError::Refused)?);
        answer.map(|(status, text)| Response::text(status, &*text)).map_err(|why| {
            self.hint(why);
            ConnectError::Refused
        })
    }

    fn in_cluster(
        &mut self,
        origin: Origin,
        address: SocketAddrV4,
        request: &Request,
    ) -> Result<Response, ConnectError> {
        let answer =
            self.session.sim.act(self.title, |world| world.operate(|runtime| runtime.send(origin, address, request)));
        if answer.is_err() && self.session.sim.world().next_time(RunLimit::SETTLED).is_some() {
            self.hint(say!(
                "The cluster has not caught up yet: nothing moves between commands. Press Play or run `sim settle`, and try again."
            ));
        }
        answer
    }

    fn on_localhost(&mut self, port: u16, request: &Request) -> Result<Response, ConnectError> {
        if self.session.desk.proxy_port == Some(port.into()) {
            self.hints.extend(rest::advice(self.session.sim.world(), &request.path));
            return Ok(self.session.sim.act(self.title, |world| call_api(world, request)));
        }
        let Some(forward) = self.session.desk.connections.forwards.iter().find(|it| it.local == port).cloned() else {
            self.hint(say!(
                "Nothing listens on that port of this terminal. `kubectl port-forward` and `kubectl proxy` open one."
            ));
            return Err(ConnectError::Refused);
        };
        let (pod, port) = (forward.pod, i64::from(forward.remote));
        self.in_cluster(Origin::Pod(forward.born), SocketAddrV4::new(Ipv4Addr::LOCALHOST, forward.remote), request)
            .map_err(|error| {
                self.hint(match error {
                    ConnectError::Unreachable => say!(
                        "The port leads to pod {pod}, which is gone. A port-forward never moves to another pod.",
                        pod
                    ),
                    _ => say!("The port leads to port {port} of pod {pod}, where nothing answers.", port, pod),
                });
                if error == ConnectError::Unreachable { ConnectError::Refused } else { ConnectError::NoAnswer }
            })
    }
}

impl Client for Terminal<'_> {
    fn resolve(&mut self, host: &str) -> Option<Ipv4Addr> {
        if let Some(address) =
            self.public.iter().find(|address| Url::parse(address).is_some_and(|url| url.host == host))
        {
            match self.session.desk.fetched(address) {
                Err(why) if self.session.desk.fetched.entry(address).is_none() => self.hint(why),
                _ => return Some(ON_THE_WEB),
            }
            return None;
        }
        let store = self.session.sim.world().store();
        let local = (host == "localhost").then_some(Ipv4Addr::LOCALHOST);
        let address = local.or(host.parse().ok()).or_else(|| node_address(store.find(Kind::Node, "", host)?));
        if address.is_none() {
            self.hint(match dns::is_outside(store, host) {
                true => say!("From the web, the terminal can only read an address that starts with https://."),
                false => say!(
                    "A Service's name works only inside pods. From here, use its address or `kubectl port-forward`."
                ),
            });
        }
        address
    }

    fn send(&mut self, address: SocketAddrV4, request: &Request) -> Result<Response, ConnectError> {
        match address.ip().is_loopback() {
            _ if *address.ip() == ON_THE_WEB => self.on_web(request),
            true => self.on_localhost(address.port(), request),
            false => self.in_cluster(Origin::Outside, address, request),
        }
    }

    fn read_file(&mut self, path: &str) -> Result<Text, FileError> {
        self.session.desk.read(path).ok_or(FileError::NotFound)
    }

    fn write_file(&mut self, path: &str, text: &str) -> Result<(), FileError> {
        self.session.desk.write_at(path, text)
    }

    fn take_input(&mut self) -> String {
        self.io.stdin.take().unwrap_or_default()
    }

    fn print(&mut self, stream: Stream, text: &str) {
        self.io.push(stream, text);
    }

    fn hint(&mut self, advice: Phrase) {
        self.hints.push(advice);
    }
}

fn call_api(world: &mut World, request: &Request) -> Response {
    let Request { method, path, body, .. } = request;
    let request = rest::Request { method, path, content_type: request.header("Content-Type"), body };
    let as_json = |status, body: &Value| {
        Response::new(status, "application/json", Style { indent: 2, escape_markup: true }.write(body) + "\n")
    };
    let answer: ApiResult<Response> = proxy::serve(world, &request).unwrap_or_else(|| {
        let answer = rest::serve(world, &request)?;
        let status = if method == "POST" { 201 } else { 200 };
        Ok(if answer.is_str() {
            Response::text(status, format!("{}\n", answer.str()))
        } else {
            as_json(status, &answer)
        })
    });
    answer.unwrap_or_else(|error| {
        let status = map! {"kind": "Status", "apiVersion": "v1", "metadata": map! {}, "status": "Failure"}
            .with("message", error.message.as_str())
            .with("reason", format!("{:?}", error.reason))
            .with("code", error.status_code());
        as_json(error.status_code() as u16, &status)
    })
}
