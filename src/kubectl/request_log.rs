//! `-v=6`, which prints a line for each request.

use super::select::Query;
use super::{DryRun, Kubectl, verbs};
use crate::api::time::Civil;
use crate::api::{Key, Kind};
use crate::apiserver::{ApiResult, Strictness};
use crate::phrase::Phrase;
use crate::say;
use crate::value::text::join;

pub(super) const SERVER: &str = "https://127.0.0.1:6443";
const LEAST_VERBOSITY: i64 = 6;

fn collection_path(kind: Kind, namespace: &str) -> String {
    let root = if kind.group().is_empty() { "api" } else { "apis" };
    let scope =
        if kind.is_namespaced() && !namespace.is_empty() { format!("namespaces/{namespace}/") } else { String::new() };
    format!("/{root}/{}/{scope}{}", kind.api_version(), kind.plural())
}

pub(super) fn object_path(key: &Key) -> String {
    format!("{}/{}", collection_path(key.kind, &key.namespace), key.name)
}

/// Parameters with no value are left out.
fn with_query(path: &str, parameters: &[(&str, &str)]) -> String {
    let escape = |byte: u8| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let given = parameters.iter().filter(|(_, value)| !value.is_empty());
    let query = join(given.map(|(name, value)| format!("{name}={}", join(value.bytes().map(escape), ""))), "&");
    if query.is_empty() { path.into() } else { format!("{path}?{query}") }
}

pub(super) fn status_of<T>(result: &ApiResult<T>) -> i64 {
    result.as_ref().map_or_else(|error| error.status_code(), |_| 200)
}

impl Kubectl<'_> {
    fn is_verbose(&self) -> bool {
        self.args.int("v") >= Some(LEAST_VERBOSITY)
    }

    /// What the log leaves out.
    pub(super) fn log_remark(&self) -> Option<Phrase> {
        self.is_verbose().then(|| {
            say!("These are the requests for the objects that you named. Discovery, watches, further look-ups, headers and bodies are not shown.")
        })
    }

    pub(super) fn log(&mut self, method: &str, path: &str, code: i64) {
        if !self.is_verbose() {
            return;
        }
        let status = match code {
            200 if method == "POST" => "201 Created",
            200 => "200 OK",
            201 => "201 Created",
            400 => "400 Bad Request",
            403 => "403 Forbidden",
            404 => "404 Not Found",
            405 => "405 Method Not Allowed",
            409 => "409 Conflict",
            415 => "415 Unsupported Media Type",
            422 => "422 Unprocessable Entity",
            429 => "429 Too Many Requests",
            _ => "500 Internal Server Error",
        };
        let now = self.world.now();
        let Civil { month, day, hour, minute, second, .. } = now.civil();
        self.io.error(&format!(
            "I{month:02}{day:02} {hour:02}:{minute:02}:{second:02}.{:03}000       1 round_trippers.go:632] \"Response\" \
             verb=\"{method}\" url=\"{SERVER}{path}\" status=\"{status}\" milliseconds=0",
            now.0 % 1000
        ));
    }

    pub(super) fn log_get(&mut self, key: &Key) {
        if self.is_verbose() {
            self.log("GET", &object_path(key), status_of(&self.world.api.get(key)));
        }
    }

    pub(super) fn log_query(&mut self, query: &Query) {
        // `delete` does not read what it was given by name.
        if self.verb.name != "delete" {
            query.keys.iter().for_each(|key| self.log_get(key));
        }
        let limit = self.args.get("chunk-size").unwrap_or("500").to_string();
        let parameters = [("fieldSelector", &*query.fields), ("labelSelector", &query.labels), ("limit", &limit)];
        for kind in query.kinds.iter().filter(|_| query.keys.is_empty()) {
            self.log("GET", &with_query(&collection_path(*kind, &query.namespace), &parameters), 200);
        }
    }

    pub(super) fn log_write(&mut self, method: &str, key: &Key, code: i64) {
        if !self.is_verbose() || self.dry_run == DryRun::Client {
            return;
        }
        let (verb, args) = (self.verb.name, &self.args);
        let path = match if verb == "scale" { "scale" } else { args.text("subresource") } {
            _ if method == "POST" => collection_path(key.kind, &key.namespace),
            "" => object_path(key),
            subresource => format!("{}/{subresource}", object_path(key)),
        };
        let manager = if verbs::real::has_flag(verb, "field-manager") { self.field_manager() } else { String::new() };
        let validation = match self.strictness() {
            _ if !verbs::real::has_flag(verb, "validate") => "",
            Ok(Strictness::Warn) => "Warn",
            Ok(Strictness::Ignore) => "Ignore",
            _ => "Strict",
        };
        let parameters = [
            ("dryRun", if self.dry_run == DryRun::Server { "All" } else { "" }),
            ("fieldManager", &manager),
            ("fieldValidation", validation),
            ("force", if args.is("server-side") { args.get("force-conflicts").unwrap_or("false") } else { "" }),
        ];
        self.log(method, &with_query(&path, &parameters), code);
    }
}
