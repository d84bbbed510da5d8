//! `nc`: is a port open? It can also listen, and send one HTTP request.

use super::client::{self, CONNECT_TIMEOUT, Client};
use super::{Call, Daemon, Ending, Visit};
use crate::args::Args;
use crate::node::network::{ConnectError, Origin, Reply, Request, Response};
use crate::say;
use crate::sh::Stream;
use std::net::SocketAddrV4;

static LISTENER: Daemon = Daemon { name: "nc", answer: Some(answer), exit_on_signal: None };

pub(super) fn run(call: &mut Call) -> Ending {
    match call.flags("scan,z verbose,v wait,w= numeric,n listen,l keep,k port,p= quit,q=") {
        Ok(args) if args.is("listen") => listen(call, &args),
        Ok(args) => connect(call, &args),
        Err(ending) => ending,
    }
}

fn connect(call: &mut Call, args: &Args) -> Ending {
    let [host, port] = args.words()[..] else { return Ending::fail(1, "Usage: nc [OPTIONS] HOST PORT") };
    let Ok(port) = port.parse() else { return Ending::fail(1, &format!("nc: bad port '{port}'")) };
    let Some(ip) = call.resolve(host) else { return Ending::fail(1, &format!("nc: bad address '{host}'")) };
    let address = SocketAddrV4::new(ip, port);
    let (after, why) = match call.runtime.connect(Origin::Pod(call.id.pod), address) {
        Ok(_) | Err(ConnectError::Api | ConnectError::NoAnswer) => {
            if args.is("verbose") {
                call.print(Stream::Error, &format!("{host} ({address}) open\n"));
            }
            return if args.is("scan") { Ending::Exit(0) } else { talk(call, host, address) };
        }
        Err(ConnectError::Refused) => (Default::default(), "Connection refused"),
        Err(ConnectError::Unreachable) => {
            (client::seconds(args.get("wait")).unwrap_or(CONNECT_TIMEOUT), "Connection timed out")
        }
    };
    let text = match (args.is("verbose"), args.is("scan")) {
        (true, _) => format!("nc: {host} ({address}): {why}\n"),
        (false, true) => String::new(),
        (false, false) => format!("nc: can't connect to remote host ({ip}): {why}\n"),
    };
    Ending::Later { after, stream: Stream::Error, text, code: 1 }
}

fn talk(call: &mut Call, host: &str, address: SocketAddrV4) -> Ending {
    let input = call.take_input();
    if let ["GET", path, ..] = input.split_whitespace().collect::<Vec<_>>()[..]
        && let Ok(response) = client::send(call, address, &Request::get(host, path, "-"))
    {
        let head: String = response.head().map(|line| line + "\n").collect();
        call.print(Stream::Out, &format!("{head}\n{}", response.body));
    } else if !input.trim().is_empty() {
        call.hint(say!("The port is open. No protocol but HTTP is simulated, so nothing comes back."));
    }
    Ending::Exit(0)
}

fn listen(call: &mut Call, args: &Args) -> Ending {
    let Some(port) = args.get("port").or(args.words().last().copied()).and_then(|port| port.parse().ok()) else {
        return Ending::fail(1, "Usage: nc -l -p PORT");
    };
    call.hint(say!("Here `nc -l` keeps listening, and gives every client the same input."));
    let input = call.take_input();
    call.serve(&LISTENER, port, input.into())
}

/// Its input is taken for an HTTP response, which is what such loops usually write.
fn answer(visit: &mut Visit) -> Reply {
    let written = visit.server.settings.str().replace('\r', "");
    let (head, body) = written.split_once("\n\n").unwrap_or(("", &written));
    let status = head.split_whitespace().nth(1).and_then(|code| code.parse().ok()).unwrap_or(200);
    Response::text(status, body).into()
}
