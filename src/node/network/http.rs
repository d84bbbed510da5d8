//! Requests, responses and URLs.

use super::Batch;
use crate::node::log::Words;
use crate::phrase::Phrase;

#[derive(Clone, Default)]
pub(crate) struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// How many proxies have passed it on.
    pub hops: usize,
    /// The requests of counted traffic that it stands for.
    pub batch: Option<Batch>,
}

#[derive(Clone, Default)]
pub(crate) struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    /// What the client should tell the user about this answer.
    pub hint: Option<Phrase>,
}

/// A server's response, with what else comes of the request.
pub(crate) struct Reply {
    pub response: Response,
    pub(in crate::node) logged: Option<Words>,
    /// It depends on the clock.
    pub is_volatile: bool,
}

pub(crate) struct Url {
    pub is_secure: bool,
    /// The host, with the port if one was given.
    pub authority: String,
    pub host: String,
    pub port: u16,
    pub path: String,
}

impl Request {
    pub fn get(host: &str, path: &str, agent: &str) -> Request {
        let headers = [("Host", host), ("User-Agent", agent), ("Accept", "*/*")];
        let headers = headers.map(|(name, value)| (name.into(), value.into())).into();
        Request { method: "GET".into(), path: path.replace('\0', "%00"), headers, ..Request::default() }
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(each, _)| each.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    pub fn set_header(&mut self, name: &str, value: &str) {
        match self.headers.iter_mut().find(|(each, _)| each.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.headers.push((name.into(), value.into())),
        }
    }

    /// Takes `Name: value`, as clients' flags give it.
    pub fn add_header_line(&mut self, line: &str) {
        if let Some((name, value)) = line.split_once(':') {
            self.set_header(name.trim(), value.trim());
        }
    }

    pub fn path_alone(&self) -> &str {
        self.path.split('?').next().unwrap_or_default()
    }

    pub fn line(&self) -> String {
        format!("{} {} HTTP/1.1", self.method, self.path)
    }
}

impl Response {
    pub fn new(status: u16, content_type: &str, body: impl Into<String>) -> Response {
        let body = body.into();
        let headers = vec![("Content-Type", content_type.into()), ("Content-Length", body.len().to_string())];
        Response { status, headers, body, hint: None }
    }

    pub fn text(status: u16, body: impl Into<String>) -> Response {
        Response::new(status, "text/plain; charset=utf-8", body)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(each, _)| each.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Where it sends the client, if it does.
    pub fn redirect(&self) -> Option<&str> {
        self.header("Location").filter(|_| (300..400).contains(&self.status))
    }

    /// The status line and the headers, without line breaks.
    pub fn head(&self) -> impl Iterator<Item = String> {
        let headers = self.headers.iter().map(|(name, value)| format!("{name}: {value}"));
        [self.status_line()].into_iter().chain(headers)
    }

    pub fn status_line(&self) -> String {
        format!("HTTP/1.1 {} {}", self.status, Response::reason(self.status))
    }

    /// As nginx words them.
    pub fn reason(status: u16) -> &'static str {
        match status {
            200 => "OK",
            201 => "Created",
            202 => "Accepted",
            204 => "No Content",
            301 => "Moved Permanently",
            302 => "Moved Temporarily",
            307 => "Temporary Redirect",
            308 => "Permanent Redirect",
            400 => "Bad Request",
            401 => "Unauthorized",
            403 => "Forbidden",
            404 => "Not Found",
            405 => "Not Allowed",
            409 => "Conflict",
            410 => "Gone",
            429 => "Too Many Requests",
            500 => "Internal Server Error",
            501 => "Not Implemented",
            502 => "Bad Gateway",
            503 => "Service Temporarily Unavailable",
            504 => "Gateway Time-out",
            _ => "",
        }
    }
}

impl From<Response> for Reply {
    fn from(response: Response) -> Reply {
        Reply { response, logged: None, is_volatile: false }
    }
}

impl Reply {
    #[must_use]
    pub(in crate::node) fn logging(self, words: Words) -> Reply {
        Reply { logged: Some(words), ..self }
    }
}

impl Url {
    /// The scheme may be left out. `None` if the port is not a number, or there is no host.
    pub fn parse(text: &str) -> Option<Url> {
        let (scheme, rest) =
            text.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).unwrap_or(("http", text));
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let authority = authority.rsplit('@').next().unwrap_or(authority);
        let is_secure = scheme == "https";
        let (host, port) = match authority.split_once(':') {
            Some((host, port)) if !port.is_empty() => (host, port.parse().ok()?),
            _ => (authority.trim_end_matches(':'), if is_secure { 443 } else { 80 }),
        };
        let path = format!("/{}", path.split('#').next().unwrap_or(path).trim_start_matches('/'));
        (!host.is_empty()).then(|| Url { is_secure, authority: authority.into(), host: host.into(), port, path })
    }

    /// Where a `Location` header leads from here.
    pub fn follow(&self, location: &str) -> Option<Url> {
        let scheme = if self.is_secure { "https" } else { "http" };
        Url::parse(&if location.starts_with('/') {
            format!("{scheme}://{}{location}", self.authority)
        } else {
            location.into()
        })
    }
}
