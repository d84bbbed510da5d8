//! How nginx answers a request: it picks a server and a location, then returns, passes on, or reads a file.

use super::config::Block;
use crate::api::Time;
use crate::node::images::httpd::content_type;
use crate::node::log::{Stamp, WHEN, Words};
use crate::node::network::{Origin, Reply, Request, Response};
use crate::node::programs::Visit;
use crate::sh::{FileError, resolve};
use crate::value::Memo;
use std::net::SocketAddrV4;

/// A request that proxies have passed on this often is going round in circles.
const MOST_HOPS: usize = 8;

/// The blocks that apply to a request, innermost first.
struct Scopes<'a> {
    location: Option<Block<'a>>,
    server: Block<'a>,
    http: Block<'a>,
}

impl<'a> Scopes<'a> {
    fn inherited(&self, name: &'static str) -> Option<Block<'a>> {
        self.location.into_iter().chain([self.server, self.http]).find_map(|block| block.child(name))
    }

    fn word(&self, name: &'static str) -> Option<&'a str> {
        self.inherited(name)?.arguments().next()
    }
}

pub(super) fn answer(visit: &mut Visit) -> Reply {
    let server = visit.server;
    let Some(scopes) = scopes(Block(&server.settings), visit) else { return error_page(visit, 404).into() };
    let mut response = respond(visit, &scopes).unwrap_or_else(|status| error_page(visit, status));
    thread_local! {
        static DATE: Memo<Time, String> = const { Memo::of(|now| now.long().replace("+0000", "GMT")) };
    }
    let date = DATE.with(|date| date.call(visit.runtime.now));
    response.headers.splice(0..0, [("Server", signature(visit)), ("Date", date)]);
    response.headers.push(("Connection", "keep-alive".into()));
    if scopes.word("access_log") == Some("off") {
        return response.into();
    }
    let line = visit.access_line(&response, &format!(" \"-\" \"{}\" \"-\"", visit.request.header("User-Agent")));
    Reply::from(response).logging(line)
}

fn scopes<'a>(main: Block<'a>, visit: &Visit) -> Option<Scopes<'a>> {
    let (http, request) = (main.child("http")?, visit.request);
    let host = request.header("Host").split(':').next().unwrap_or_default();
    let on_port = || http.all("server").filter(|server| server.ports().any(|port| port == visit.port));
    let has = |server: &Block, name, word| server.all(name).any(|it| it.arguments().any(|each| each == word));
    let named = on_port().find(|server| has(server, "server_name", host));
    let server =
        named.or_else(|| on_port().find(|server| has(server, "listen", "default_server"))).or(on_port().next())?;
    Some(Scopes { location: location(server, request.path_alone()), server, http })
}

/// An exact match wins, then the longest prefix if it has `^~`, then the first regular expression, then that prefix.
fn location<'a>(server: Block<'a>, path: &str) -> Option<Block<'a>> {
    let all = || {
        server.all("location").filter_map(|block| {
            let mut words = block.arguments().rev();
            Some((block, words.next()?, words.next().unwrap_or_default()))
        })
    };
    if let Some((exact, ..)) = all().find(|(_, pattern, sign)| *sign == "=" && *pattern == path) {
        return Some(exact);
    }
    let prefixes = all().filter(|(_, pattern, sign)| matches!(*sign, "" | "^~") && path.starts_with(pattern));
    let longest = prefixes.max_by_key(|(_, pattern, _)| pattern.len());
    let matches = |pattern: &str, sign: &str| {
        let pattern = regex_lite::RegexBuilder::new(pattern).case_insensitive(sign == "~*").build();
        pattern.is_ok_and(|pattern| pattern.is_match(path))
    };
    let by_expression = || all().find(|(_, pattern, sign)| sign.starts_with('~') && matches(pattern, sign));
    longest.filter(|(.., sign)| *sign == "^~").or_else(by_expression).or(longest).map(|(block, ..)| block)
}

/// The error is the status of a standard error page.
fn respond(visit: &mut Visit, scopes: &Scopes) -> Result<Response, u16> {
    if let Some(fixed) = scopes.server.child("return").or(scopes.location.and_then(|it| it.child("return"))) {
        return returned(visit, scopes, fixed);
    }
    match scopes.location.and_then(|location| Some((location, location.word("proxy_pass")?))) {
        Some((location, target)) => pass_on(visit, scopes.http, location, target),
        None if !matches!(visit.request.method.as_str(), "GET" | "HEAD") => Err(405),
        None => file(visit, scopes),
    }
}

fn returned(visit: &Visit, scopes: &Scopes, directive: Block) -> Result<Response, u16> {
    let words: Vec<String> = directive.arguments().map(|word| fill_in(visit, word)).collect();
    let status = words.first().and_then(|status| status.parse().ok());
    match (status, words.get(usize::from(status.is_some()))) {
        (Some(301..=308) | None, Some(location)) => Ok(redirect(visit, status.unwrap_or(302), location)),
        (Some(status @ 400..), None) => Err(status),
        (status, text) => {
            let content_type = scopes.word("default_type").unwrap_or("text/plain");
            Ok(Response::new(status.unwrap_or(500), content_type, text.cloned().unwrap_or_default()))
        }
    }
}

fn fill_in(visit: &Visit, text: &str) -> String {
    if !text.contains('$') {
        return text.into();
    }
    let address = visit.runtime.nodes.sandboxes.get(&visit.id.pod).map(|sandbox| sandbox.address.to_string());
    let values = [
        ("$hostname", visit.hostname()),
        ("$host", visit.request.header("Host").split(':').next().unwrap_or_default().into()),
        ("$server_addr", address.unwrap_or_default()),
        ("$server_port", visit.port.to_string()),
        ("$remote_addr", visit.peer.to_string()),
        ("$request_method", visit.request.method.clone()),
        ("$request_uri", visit.request.path.clone()),
        ("$uri", visit.request.path_alone().into()),
    ];
    values.iter().fold(text.into(), |text: String, (name, value): &(&str, String)| text.replace(name, value))
}

fn pass_on(visit: &mut Visit, http: Block, location: Block, target: &str) -> Result<Response, u16> {
    let url = http.upstream(target).filter(|_| visit.request.hops < MOST_HOPS).ok_or(502u16)?;
    let mut request = Request { hops: visit.request.hops + 1, ..visit.request.clone() };
    // A target with a path of its own takes the place of the location's prefix.
    if let Some(at) = target.split_once("://").and_then(|(_, rest)| rest.find('/').map(|at| &rest[at..])) {
        let prefix = location.arguments().next_back().unwrap_or_default();
        request.path = format!("{at}{}", request.path.strip_prefix(prefix).unwrap_or_default());
    }
    let ip = visit.runtime.resolve(visit.id, &url.host).ok_or(502u16)?;
    let answer = visit.runtime.send(Origin::Pod(visit.id.pod), SocketAddrV4::new(ip, url.port), &request);
    let mut response = answer.map_err(|_| 502u16)?;
    response.headers.retain(|(name, _)| !["Server", "Date", "Connection"].contains(name));
    Ok(response)
}

fn file(visit: &mut Visit, scopes: &Scopes) -> Result<Response, u16> {
    let asked = visit.request.path_alone();
    let on_disk =
        |path: &str| match scopes.location.and_then(|it| Some((it.word("alias")?, it.arguments().next_back()?))) {
            Some((alias, prefix)) => resolve("/", &format!("{alias}{}", path.strip_prefix(prefix).unwrap_or(path))),
            None => resolve("/etc/nginx", &format!("{}{}", scopes.word("root").unwrap_or("html"), resolve("/", path))),
        };
    let is_there = |path: &str| visit.runtime.metadata(visit.id, &on_disk(path)).is_ok();
    let tried =
        scopes.inherited("try_files").into_iter().flat_map(Block::arguments).map(|it| it.replace("$uri", asked));
    let chosen = tried.reduce(|first, next| if is_there(&first) { first } else { next }).unwrap_or(asked.into());
    if let Some(status) = chosen.strip_prefix('=') {
        return Err(status.parse().unwrap_or(404));
    }
    let mut path = on_disk(&chosen);
    if visit.runtime.metadata(visit.id, &path).is_ok_and(|found| found.is_folder) {
        if !asked.ends_with('/') {
            return Ok(redirect(visit, 301, &format!("{asked}/")));
        }
        let listed: Vec<&str> = scopes.inherited("index").map_or(vec!["index.html"], |it| it.arguments().collect());
        let mut indexes = listed.iter().map(|index| resolve(&path, index));
        path = indexes.find(|index| visit.runtime.metadata(visit.id, index).is_ok()).ok_or_else(|| {
            complain(visit, &format!("directory index of \"{path}/\" is forbidden"));
            403u16
        })?;
    }
    match visit.runtime.read_file(visit.id, &path) {
        Ok(text) => {
            Ok(Response::new(200, content_type(&path).or(scopes.word("default_type")).unwrap_or("text/plain"), &*text))
        }
        Err(error) => {
            let (number, status) = if error == FileError::Denied { (13, 403) } else { (2, 404) };
            complain(visit, &format!("open() \"{path}\" failed ({number}: {error})"));
            Err(status)
        }
    }
}

fn complain(visit: &mut Visit, why: &str) {
    let (request, peer, count) = (visit.request, visit.peer, visit.server.requests + 1);
    let line = format!(
        "{WHEN} [error] 7#7: *{count} {why}, client: {peer}, server: localhost, request: \"{}\", host: \"{}\"\n",
        request.line(),
        request.header("Host")
    );
    visit.runtime.log(visit.id, Words::dated(Stamp::Slashed, line));
}

fn signature(visit: &Visit) -> String {
    format!("nginx/{}", super::version(visit.runtime.nodes.instance(visit.id).map_or("", |it| &it.reference)))
}

fn redirect(visit: &Visit, status: u16, location: &str) -> Response {
    let mut response = error_page(visit, status);
    response.headers.push(("Location", location.into()));
    response
}

fn error_page(visit: &Visit, status: u16) -> Response {
    let title = format!("{status} {}", Response::reason(status));
    let page = format!(
        "<html>\r\n<head><title>{title}</title></head>\r\n<body>\r\n<center><h1>{title}</h1></center>\r\n\
         <hr><center>{}</center>\r\n</body>\r\n</html>\r\n",
        signature(visit)
    );
    Response::new(status, "text/html", page)
}
