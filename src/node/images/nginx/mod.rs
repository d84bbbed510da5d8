//! nginx: it reads its configuration at its start, and serves files, fixed answers and other servers.

mod answer;
mod config;

use super::{Base, Image, PLAIN, Reference};
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::programs::{Call, Client, Daemon, Ending, Server, Tool};
use crate::sh::{FileError, Signal, Stream};
use crate::value::Value;
use config::Block;

const MAIN_FILE: &str = "/etc/nginx/nginx.conf";
const CACHE: &str = "/var/cache/nginx/client_temp";
const LATEST: &str = "1.29.4";
/// For how long it tries to get a port that is taken.
const BIND_ATTEMPTS: usize = 5;

const MAIN_CONFIG: &str = "\
user  nginx;
worker_processes  auto;

events {
    worker_connections  1024;
}

http {
    default_type  application/octet-stream;
    include /etc/nginx/conf.d/*.conf;
}
";

const DEFAULT_SITE: &str = "\
server {
    listen       80;
    server_name  localhost;

    location / {
        root   /usr/share/nginx/html;
        index  index.html index.htm;
    }
}
";

const WELCOME: &str = "\
<!DOCTYPE html>
<html>
<head>
<title>Welcome to nginx!</title>
</head>
<body>
<h1>Welcome to nginx!</h1>
<p>If you see this page, the nginx web server is successfully installed and
working. Further configuration is required.</p>
<p><em>Thank you for using nginx.</em></p>
</body>
</html>
";

const BANNER: &str = "\
/docker-entrypoint.sh: Configuration complete; ready for start up
\0 [notice] 1#1: using the \"epoll\" event method
\0 [notice] 1#1: start worker processes
";

/// It has busybox's programs, as its Alpine edition and the recorded image do, and those that people expect of Debian's.
pub(super) const IMAGE: Image = Image {
    name: "nginx",
    repositories: &["nginx", "*/nginx-slim"],
    base: Base::Alpine,
    command: &["nginx", "-g", "daemon off;"],
    files: &[
        (MAIN_FILE, MAIN_CONFIG),
        ("/etc/nginx/conf.d/default.conf", DEFAULT_SITE),
        ("/etc/nginx/mime.types", ""),
        ("/usr/share/nginx/html/index.html", WELCOME),
        ("/usr/share/nginx/html/50x.html", "<title>Error</title>\n"),
        ("/var/cache/nginx/", ""),
        ("/var/log/nginx/", ""),
    ],
    tools: &[Tool { name: "nginx", run }],
    extras: "apt apt-get bash curl envsubst openssl service",
    stop_signal: Signal::Quit,
    bytes: 60_000_000,
    ..PLAIN
};

static DAEMON: Daemon = Daemon { name: "nginx", answer: Some(answer::answer), exit_on_signal: Some(0) };

fn version(reference: &str) -> String {
    let tag = Reference::parse(reference).tag.split('-').next().unwrap_or_default();
    match tag.matches('.').count() {
        2 => tag.into(),
        1 => format!("{tag}.0"),
        _ => LATEST.into(),
    }
}

fn emergency(call: &mut Call, why: &str) -> Ending {
    call.print(Stream::Error, &format!("{} [emerg] 1#1: {why}\n", Stamp::Slashed.write(call.runtime.now)));
    Ending::fail(1, &format!("nginx: [emerg] {why}"))
}

fn run(call: &mut Call) -> Ending {
    let args = match call.flags("globals,g= config,c= signal,s= test,t version,v") {
        Ok(args) => args,
        Err(ending) => return ending,
    };
    if args.is("version") {
        let reference = call.runtime.nodes.instance(call.id).map(|it| it.reference.clone()).unwrap_or_default();
        return Ending::fail(0, &format!("nginx version: nginx/{}", version(&reference)));
    }
    let file = args.get("config").map_or(MAIN_FILE.into(), |file| call.path(file));
    let main = match config::load(call, &file) {
        Ok(main) => main,
        Err(why) => return emergency(call, &why),
    };
    if args.is("test") {
        let verdict = format!(
            "nginx: the configuration file {file} syntax is ok\nnginx: configuration file {file} test is successful"
        );
        return Ending::fail(0, &verdict);
    }
    if let Some(signal) = args.get("signal") {
        return tell_master(call, signal, main);
    }
    let stays_in_front = args.text("globals").contains("daemon off") || Block(&main).word("daemon") == Some("off");
    match start(call, main) {
        Ok(server) if stays_in_front => Ending::Serve(server),
        Ok(server) => Ending::Detach(server),
        Err(ending) => ending,
    }
}

fn start(call: &mut Call, main: Value) -> Result<Box<Server>, Ending> {
    let http = Block(&main).child("http");
    if http.is_none_or(|http| http.word("client_body_temp_path").is_none())
        && let Err(error) = call.runtime.check_writable(call.id, CACHE)
    {
        let number = if error == FileError::ReadOnly { 30 } else { 13 };
        return Err(emergency(call, &format!("mkdir() \"{CACHE}\" failed ({number}: {error})")));
    }
    let ports = config::ports(&main);
    if let Some(port) = call.taken_port(&ports) {
        let attempt = format!("{WHEN} [emerg] 1#1: bind() to 0.0.0.0:{port} failed (98: Address already in use)\n");
        let again = format!("nginx: [emerg] bind() to 0.0.0.0:{port} failed (98: Address already in use)\n");
        call.log(Words::dated(Stamp::Slashed, (attempt + again.as_str()).repeat(BIND_ATTEMPTS)));
        return Err(emergency(call, "still could not bind()"));
    }
    if call.runtime.spec(call.id).is_some_and(|container| !container.spec().has("command")) {
        call.log(Words::dated(Stamp::Slashed, BANNER));
    }
    // A server with no port would be taken to accept any.
    let ports = if ports.is_empty() { vec![0] } else { ports };
    let (local_ports, secure_ports) =
        (config::ports_with(&main, Server::is_local), config::ports_with(&main, |it| it == "ssl"));
    Ok(Box::new(Server { local_ports, secure_ports, ..Server::new(&DAEMON, ports, main, call.runtime.now) }))
}

/// `nginx -s reload`, `stop` and `quit`.
fn tell_master(call: &mut Call, signal: &str, main: Value) -> Ending {
    let programs = call.runtime.nodes.instance(call.id).map(|instance| &instance.programs[..]).unwrap_or_default();
    let master =
        programs.iter().find_map(|(id, it)| Some((*id, it.server().filter(|it| *it.daemon == DAEMON)?.clone())));
    let Some((id, server)) = master else {
        return Ending::fail(1, "nginx: [error] open() \"/run/nginx.pid\" failed (2: No such file or directory)");
    };
    match signal {
        "stop" | "quit" => call.runtime.stop_program(call.id, id, 0),
        "reload" => {
            let reloaded = Server { ports: config::ports(&main), settings: main, ..server };
            call.runtime.replace_program(call.id, id, Some(crate::node::programs::Program::Serving(reloaded)));
        }
        _ => {}
    }
    Ending::Exit(0)
}
