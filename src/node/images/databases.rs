//! Redis, PostgreSQL and MySQL. They check their settings and listen, and their clients can ask whether they are up.

use super::{Entrypoint, Image, PLAIN};
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::network::Origin;
use crate::node::programs::{Call, Client, Daemon, Ending, Tool};
use crate::value::Value;
use std::net::SocketAddrV4;

const REDIS_PORT: u16 = 6379;
const POSTGRES_PORT: u16 = 5432;
const MYSQL_PORT: u16 = 3306;

static DATABASE: Daemon = Daemon { name: "database", answer: None, exit_on_signal: Some(0) };

pub(super) const REDIS: Image = Image {
    name: "redis",
    repositories: &["redis"],
    entrypoint: Entrypoint::Script,
    command: &["redis-server"],
    folder: "/data",
    files: &[("/data/", "")],
    tools: &[Tool { name: "redis-server", run: redis_server }, Tool { name: "redis-cli", run: redis_cli }],
    extras: "redis-benchmark redis-sentinel",
    bytes: 45_000_000,
    ..PLAIN
};

pub(super) const POSTGRES: Image = Image {
    name: "postgres",
    repositories: &["postgres"],
    entrypoint: Entrypoint::Script,
    command: &["postgres"],
    variables: &[("PGDATA", "/var/lib/postgresql/data")],
    files: &[("/var/lib/postgresql/data/", "")],
    tools: &[Tool { name: "postgres", run: postgres }, Tool { name: "pg_isready", run: pg_isready }],
    extras: "createdb initdb pg_basebackup pg_ctl pg_dump pg_restore psql",
    bytes: 160_000_000,
    ..PLAIN
};

pub(super) const MYSQL: Image = Image {
    name: "mysql",
    repositories: &["mysql"],
    entrypoint: Entrypoint::Script,
    command: &["mysqld"],
    files: &[("/var/lib/mysql/", ""), ("/etc/mysql/conf.d/", "")],
    tools: &[Tool { name: "mysqld", run: mysqld }, Tool { name: "mysqladmin", run: mysqladmin }],
    extras: "curl mysql mysqldump",
    bytes: 240_000_000,
    ..PLAIN
};

fn port(call: &Call, flag: &str, usual: u16) -> u16 {
    call.option(flag).and_then(|port| port.parse().ok()).unwrap_or(usual)
}

/// The host that a client was told to ask, and whether anything listens there.
fn knock<'a>(call: &mut Call<'a, '_>, port: u16) -> (&'a str, bool) {
    let host = call.option("h").or(call.option("host")).unwrap_or("127.0.0.1");
    let address = call.resolve(host).map(|ip| SocketAddrV4::new(ip, port));
    (host, address.is_some_and(|address| call.runtime.connect(Origin::Pod(call.id.pod), address).is_ok()))
}

/// A database that finds its marker file needs no password, since it has been set up before.
fn set_up(call: &mut Call, marker: &str, variables: &[&str]) -> bool {
    if call.read_file(marker).is_ok() {
        return true;
    }
    let has_password = variables.iter().any(|name| call.variable(name).is_some());
    if has_password {
        // The real images adapt to many users and folders, so a failure here is not theirs.
        _ = call.write_file(marker, "");
    }
    has_password
}

fn redis_server(call: &mut Call) -> Ending {
    let file = call.arguments().first().filter(|first| !first.starts_with('-'));
    let config = match file.map(|path| (path, call.read_file(path))) {
        Some((path, Err(error))) => {
            return Ending::fail(1, &format!("Fatal error, can't open config file '{path}': {error}"));
        }
        Some((_, Ok(text))) => text,
        None => Default::default(),
    };
    let configured = config.lines().find_map(|line| line.trim().strip_prefix("port ")?.trim().parse().ok());
    let port = port(call, "port", configured.unwrap_or(REDIS_PORT));
    let banner = format!(
        "1:M {WHEN}.000 * Running mode=standalone, port={port}.\n1:M {WHEN}.000 * Server initialized\n\
         1:M {WHEN}.000 * Ready to accept connections tcp\n"
    );
    call.log(Words::dated(Stamp::Written, banner));
    call.serve(&DATABASE, port, Value::Null)
}

fn redis_cli(call: &mut Call) -> Ending {
    let port = port(call, "p", REDIS_PORT);
    match knock(call, port) {
        (host, false) => Ending::fail(1, &format!("Could not connect to Redis at {host}:{port}: Connection refused")),
        _ if call.arguments().last().is_some_and(|last| last.eq_ignore_ascii_case("ping")) => call.done("PONG"),
        _ => call.not_simulated(),
    }
}

fn postgres(call: &mut Call) -> Ending {
    let marker = format!("{}/PG_VERSION", call.variable("PGDATA").unwrap_or_default());
    if !set_up(call, &marker, &["POSTGRES_PASSWORD", "POSTGRES_PASSWORD_FILE", "POSTGRES_HOST_AUTH_METHOD"]) {
        let why = "Error: Database is uninitialized and superuser password is not specified.\n       \
                   You must specify POSTGRES_PASSWORD to a non-empty value for the\n       superuser.";
        return Ending::fail(1, why);
    }
    let port = port(call, "p", call.variable("PGPORT").and_then(|port| port.parse().ok()).unwrap_or(POSTGRES_PORT));
    let banner = format!(
        "{WHEN}.000 UTC [1] LOG:  listening on IPv4 address \"0.0.0.0\", port {port}\n\
         {WHEN}.000 UTC [1] LOG:  database system is ready to accept connections\n"
    );
    call.log(Words::dated(Stamp::Spaced, banner));
    call.serve(&DATABASE, port, Value::Null)
}

fn pg_isready(call: &mut Call) -> Ending {
    let port = port(call, "p", POSTGRES_PORT);
    let (host, is_up) = knock(call, port);
    let place = if call.option("h").is_some() { host } else { "/var/run/postgresql" };
    call.line(&format!("{place}:{port} - {}", if is_up { "accepting connections" } else { "no response" }));
    Ending::Exit(if is_up { 0 } else { 2 })
}

fn mysqld(call: &mut Call) -> Ending {
    let choices = ["MYSQL_ROOT_PASSWORD", "MYSQL_ALLOW_EMPTY_PASSWORD", "MYSQL_RANDOM_ROOT_PASSWORD"];
    if !set_up(call, "/var/lib/mysql/ibdata1", &[&choices[..], &["MYSQL_ROOT_PASSWORD_FILE"]].concat()) {
        let complaint = format!(
            "{WHEN}+00:00 [ERROR] [Entrypoint]: Database is uninitialized and password option is not specified\n    \
             You need to specify one of the following as an environment variable:\n    - {}\n",
            choices.join("\n    - ")
        );
        call.log(Words::dated(Stamp::Spaced, complaint));
        return Ending::Exit(1);
    }
    let port = port(call, "port", MYSQL_PORT);
    let banner =
        format!("{WHEN} 0 [System] [MY-010931] [Server] /usr/sbin/mysqld: ready for connections. port: {port}\n");
    call.log(Words::dated(Stamp::Iso, banner));
    call.serve(&DATABASE, port, Value::Null)
}

fn mysqladmin(call: &mut Call) -> Ending {
    match knock(call, port(call, "P", MYSQL_PORT)) {
        (host, false) => Ending::fail(1, &format!("mysqladmin: connect to server at '{host}' failed")),
        _ if call.arguments().iter().any(|word| word == "ping") => call.done("mysqld is alive"),
        _ => call.not_simulated(),
    }
}
