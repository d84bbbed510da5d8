//! Apache's httpd, and the small one in busybox. Both serve a folder.

use super::{Image, PLAIN};
use crate::node::log::{Stamp, Words};
use crate::node::network::{Reply, Response};
use crate::node::programs::{Call, Daemon, Ending, Server, Tool, Visit};
use crate::sh::{FileError, Signal, resolve};

const DOCUMENTS: &str = "/usr/local/apache2/htdocs";
const BANNER: &str = "\
[\0] [mpm_event:notice] [pid 1:tid 1] AH00489: Apache/2.4.65 (Unix) configured -- resuming normal operations
[\0] [core:notice] [pid 1:tid 1] AH00094: Command line: 'httpd -D FOREGROUND'
";

pub(super) const IMAGE: Image = Image {
    name: "httpd",
    repositories: &["httpd"],
    command: &["httpd-foreground"],
    folder: "/usr/local/apache2",
    files: &[("/usr/local/apache2/htdocs/index.html", "<html><body><h1>It works!</h1></body></html>\n")],
    tools: &[Tool { name: "httpd-foreground", run: apache }, Tool { name: "httpd", run: apache }],
    extras: "ab apachectl htpasswd",
    // The real image stops on SIGWINCH, which Apache treats much like this one.
    stop_signal: Signal::Term,
    bytes: 45_000_000,
    ..PLAIN
};

static APACHE: Daemon = Daemon { name: "httpd", answer: Some(answer_as_apache), exit_on_signal: Some(0) };
static SMALL: Daemon = Daemon { name: "busybox httpd", answer: Some(answer_as_busybox), exit_on_signal: None };

/// The file that a request's path names below `root`, or the index of the folder there.
fn document(visit: &Visit, root: &str) -> Result<Response, u16> {
    let mut path = format!("{root}{}", resolve("/", visit.request.path_alone()));
    if visit.runtime.metadata(visit.id, &resolve("/", &path)).is_ok_and(|found| found.is_folder) {
        path += "/index.html";
    }
    match visit.runtime.read_file(visit.id, &resolve("/", &path)) {
        Ok(text) => Ok(Response::new(200, content_type(&path).unwrap_or("text/plain"), &*text)),
        Err(FileError::Denied) => Err(403),
        Err(_) => Err(404),
    }
}

pub(super) fn content_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" | "htm" => Some("text/html"),
        "txt" => Some("text/plain"),
        "css" => Some("text/css"),
        "js" => Some("application/javascript"),
        "json" => Some("application/json"),
        _ => None,
    }
}

fn apache(call: &mut Call) -> Ending {
    if call.taken_port(&[80]).is_some() {
        let why = "(98)Address already in use: AH00072: make_sock: could not bind to address 0.0.0.0:80";
        return Ending::fail(1, &format!("{why}\nno listening sockets available, shutting down"));
    }
    call.log(Words::dated(Stamp::Spaced, BANNER));
    call.serve(&APACHE, 80, DOCUMENTS.into())
}

fn answer_as_apache(visit: &mut Visit) -> Reply {
    let response = document(visit, visit.server.settings.str()).unwrap_or_else(|status| {
        let reason = Response::reason(status);
        let page = format!(
            "<html><head>\n<title>{status} {reason}</title>\n</head><body>\n<h1>{reason}</h1>\n</body></html>\n"
        );
        Response::new(status, "text/html", page)
    });
    let line = visit.access_line(&response, "");
    Reply::from(response).logging(line)
}

pub(in crate::node) fn busybox(call: &mut Call) -> Ending {
    let args = match call.flags("foreground,f verbose,v port,p= home,h=") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    let home = call.path(args.get("home").unwrap_or("."));
    if let Err(error) = call.runtime.list_folder(call.id, &home) {
        return Ending::fail(1, &format!("httpd: can't change directory to '{}': {error}", args.text("home")));
    }
    let given = args.get("port").unwrap_or("80");
    let Some(port) = given.rsplit(':').next().and_then(|port| port.parse().ok()) else {
        return Ending::fail(1, &format!("httpd: bad address '{given}'"));
    };
    if call.taken_port(&[port]).is_some() {
        return Ending::fail(1, "httpd: bind: Address already in use");
    }
    let mut server = Box::new(Server::new(&SMALL, vec![port], home.into(), call.runtime.now));
    server.local_ports.extend(Server::is_local(given).then_some(port));
    if args.is("foreground") { Ending::Serve(server) } else { Ending::Detach(server) }
}

fn answer_as_busybox(visit: &mut Visit) -> Reply {
    let error_page = |status: u16| {
        let title = format!("{status} {}", Response::reason(status));
        let page = format!("<HTML><HEAD><TITLE>{title}</TITLE></HEAD>\n<BODY><H1>{title}</H1>\n</BODY></HTML>\n");
        Response::new(status, "text/html", page)
    };
    document(visit, visit.server.settings.str()).unwrap_or_else(error_page).into()
}
