//! `etcdctl get`, on the keys under which the API server stores its objects.

use super::Call;
use crate::api::{Key, Kind, Object};
use crate::command::io::{Failure, Outcome};
use crate::say;
use crate::value::text::join;
use crate::value::{base64, json, sorted};

pub const FLAGS: &str = "prefix keys-only print-value-only limit# write-out,w= endpoints= cacert= cert= key=";

const EVENTS: &str = "/registry/events/";

pub fn etcd_key(key: &Key) -> String {
    let folder = match key.kind {
        Kind::Node => "minions".into(),
        Kind::Service => "services/specs".into(),
        Kind::Endpoints => "services/endpoints".into(),
        Kind::Ingress => "ingress".into(),
        Kind::ReplicationController => "controllers".into(),
        Kind::CustomResourceDefinition | Kind::APIService | Kind::Custom(_) => {
            format!("{}/{}", key.kind.group(), key.kind.plural())
        }
        kind => kind.plural().to_string(),
    };
    format!("/registry/{folder}/{}{}{}", key.namespace, if key.namespace.is_empty() { "" } else { "/" }, key.name)
}

/// The API server has no Protocol Buffers for these.
fn is_stored_as_json(kind: Kind) -> bool {
    matches!(kind, Kind::Custom(_) | Kind::CustomResourceDefinition | Kind::APIService)
}

/// One entry of `-w json`, where bytes are in Base64.
fn key_value(key: &str, object: &Object, with_value: bool) -> String {
    let (key, value) = (base64::encode(key.as_bytes()), base64::encode(json::compact(object).as_bytes()));
    // A recorded event has no revision of its own.
    let modified = object.str_at("metadata.resourceVersion").parse().unwrap_or(1);
    let (created, version) = (object.born().min(modified), object.version());
    let value = if with_value { format!(r#","value":"{value}""#) } else { String::new() };
    format!(r#"{{"key":"{key}","create_revision":{created},"mod_revision":{modified},"version":{version}{value}}}"#)
}

pub fn run(call: &mut Call) -> Outcome<()> {
    let ["get", wanted] = call.args.words()[..] else {
        let failure = Failure::plain("Error: only `etcdctl get KEY` is simulated");
        return Err(
            failure.hint(say!("Only the API server writes to etcd. Try `etcdctl get /registry --prefix --keys-only`."))
        );
    };
    let api = &call.session.sim.world().api;
    let is_wanted =
        |(key, _): &(String, Object)| if call.args.is("prefix") { key.starts_with(wanted) } else { key == wanted };
    let reaches_events = wanted.starts_with(EVENTS) || EVENTS.starts_with(wanted);
    let events = api.events.unsorted(api.now).take_while(|_| reaches_events).map(|event| event.to_object());
    let objects = api.store.all().cloned().chain(events);
    let found = sorted(objects.map(|object| (etcd_key(object.key()), object)).filter(is_wanted).collect(), &|a, b| {
        a.0.cmp(&b.0)
    });
    let limit =
        call.args.int("limit").filter(|limit| *limit > 0).map_or(usize::MAX, |limit| limit.min(1 << 30) as usize);
    let (shown, with_values) = (&found[..limit.min(found.len())], !call.args.is("keys-only"));
    match call.args.get("write-out").unwrap_or("simple") {
        "simple" => {
            for (key, object) in shown {
                if !call.args.is("print-value-only") {
                    call.io.line(key);
                }
                call.io.line(&if with_values { json::compact(object) } else { String::new() });
            }
        }
        "json" => {
            let entries = join(shown.iter().map(|(key, object)| key_value(key, object, with_values)), ",");
            let more = if shown.len() < found.len() { r#","more":true"# } else { "" };
            let body =
                if found.is_empty() { entries } else { format!(r#","kvs":[{entries}]{more},"count":{}"#, found.len()) };
            let revision = api.revision();
            call.io.line(&format!(
                r#"{{"header":{{"cluster_id":1,"member_id":1,"revision":{revision},"raft_term":2}}{body}}}"#
            ));
        }
        "table" => return Err(Failure::plain("Error: table not supported as output format").status(4)),
        format @ ("fields" | "protobuf") => return Err(Failure::plain(format!("Error: -w {format} is not simulated"))),
        _ => return Err(Failure::plain("Error: unsupported output format").status(4)),
    }
    if with_values && shown.iter().any(|(_, object)| !is_stored_as_json(object.kind())) {
        call.io.hint(&say!(
            "A real etcd holds built-in kinds as Protocol Buffers, and custom resources as JSON. Here all are JSON."
        ));
    }
    if ["endpoints", "cacert", "cert", "key"].iter().any(|flag| call.args.get(flag).is_some()) {
        call.io.hint(&say!("There is no network here, so endpoints and certificates are not needed."));
    }
    Ok(())
}
