//! `etcdctl get`, on the keys under which the API server stores its objects.

use super::Call;
use crate::api::{Key, Kind, Object};
use crate::command::io::{Failure, Outcome};
use crate::say;
use crate::value::{json, sorted};

pub const FLAGS: &str = "prefix keys-only print-value-only limit# endpoints= cacert= cert= key=";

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
    let objects = api.store.all().cloned().chain(api.events.all(api.now).into_iter().map(|event| event.to_object()));
    let found = sorted(objects.map(|object| (etcd_key(object.key()), object)).filter(is_wanted).collect(), &|a, b| {
        a.0.cmp(&b.0)
    });
    let limit =
        call.args.int("limit").filter(|limit| *limit > 0).map_or(usize::MAX, |limit| limit.min(1 << 30) as usize);
    for (key, object) in found.iter().take(limit) {
        if !call.args.is("print-value-only") {
            call.io.line(key);
        }
        call.io.line(&if call.args.is("keys-only") { String::new() } else { json::compact(object) });
    }
    if !found.is_empty() && !call.args.is("keys-only") {
        call.io.hint(&say!("A real etcd holds these values as Protocol Buffers. Here they are shown as JSON."));
    }
    if ["endpoints", "cacert", "cert", "key"].iter().any(|flag| call.args.get(flag).is_some()) {
        call.io.hint(&say!("There is no network here, so endpoints and certificates are not needed."));
    }
    Ok(())
}
