//! `kubectl create ingress`.

use crate::api::Kind;
use crate::command::io::{Failure, Outcome};
use crate::kubectl::Kubectl;
use crate::kubectl::generate::pairs;
use crate::map;
use crate::value::{Value, position_of};

/// Reads `SERVICE:PORT`.
fn backend(text: &str) -> Option<Value> {
    let (name, port) = text.split_once(':').filter(|(name, port)| !name.is_empty() && !port.is_empty())?;
    let port = port.parse::<i64>().map_or(map! {"name": port}, |number| map! {"number": number});
    Some(map! {"service": map! {"name": name, "port": port}})
}

/// The item whose `field` is `wanted`, which is added if there is none.
fn item_for<'a>(list: &'a mut Value, field: &str, wanted: &str) -> &'a mut Value {
    let items = list.items_mut();
    let at = position_of(items, field, wanted).unwrap_or_else(|| {
        items.push(map! {}.with(field, Value::from(wanted).nonzero()));
        items.len() - 1
    });
    &mut items[at]
}

/// Reads `HOST/PATH=SERVICE:PORT[,tls[=SECRET]]`. A `*` after the path makes it a prefix.
fn add_rule(spec: &mut Value, rule: &str) -> Option<()> {
    let (route, target) = rule.split_once('=')?;
    let ((host, path), (service, tls)) =
        (route.split_at(route.find('/')?), target.split_once(',').unwrap_or((target, "")));
    let (path, sort) = path.strip_suffix('*').map_or((path, "Exact"), |prefix| (prefix, "Prefix"));
    let paths = item_for(spec.slot("rules"), "host", host).slot_at("http.paths");
    paths.items_mut().push(map! {"path": path, "pathType": sort, "backend": backend(service)?});
    if !tls.is_empty() {
        let secret = tls.strip_prefix("tls")?.trim_start_matches('=');
        if !secret.is_empty() || !host.is_empty() {
            let hosts = item_for(spec.slot("tls"), "secretName", secret).slot("hosts");
            if !host.is_empty() && !hosts.holds(host) {
                hosts.items_mut().push(host.into());
            }
        }
    }
    Some(())
}

pub(in crate::kubectl) fn ingress(kubectl: &mut Kubectl) -> Outcome {
    let args = &kubectl.args;
    if args.get("rule").or(args.get("default-backend")).is_none() {
        return Err(Failure::error(
            "not enough information provided: every ingress has to either specify a default-backend \
             (which catches all traffic) or a list of rules (which catch specific paths)",
        ));
    }
    let mut spec = map! {"ingressClassName": args.get("class")};
    if let Some(given) = args.get("default-backend") {
        let malformed = || Failure::error("default-backend should be in format servicename:serviceport");
        spec.set("defaultBackend", backend(given).ok_or_else(malformed)?);
    }
    for rule in args.all("rule") {
        add_rule(&mut spec, rule).ok_or_else(|| {
            Failure::error(format!(
                "rule {rule} is invalid and should be in format host/path=svcname:svcport[,tls[=secret]]"
            ))
        })?;
    }
    kubectl.create_named(
        Kind::Ingress,
        map! {"metadata": map! {"annotations": pairs(args.all("annotation"))?}, "spec": spec},
    )
}
