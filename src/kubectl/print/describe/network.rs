//! Services, their endpoints, and Ingresses.

use super::Page;
use crate::api::{Kind, Object};
use crate::kubectl::print::{cells, each, labels, or, or_none, plain};
use crate::node::network;
use crate::sim::World;
use crate::value::Value;

pub(super) fn service(page: &mut Page, world: &World, service: &Object) {
    let spec = service.get("spec");
    page.row("Selector", &labels(spec.get("selector")));
    page.fields(spec, "Type=type,IP Family Policy=?ipFamilyPolicy");
    page.row("IP Families", &or_none(each(spec.get("ipFamilies"), "")));
    page.value("IP", spec.get("clusterIP"));
    page.row("IPs", &or_none(each(spec.get("clusterIPs"), "")));
    page.fields(spec, "External Name=?externalName");
    for port in spec.items_at("ports") {
        let (name, protocol) = (or_unset(port.get("name")), port.get("protocol"));
        page.row("Port", &format!("{name}\t{}/{protocol}", port.get("port")));
        page.row("TargetPort", &format!("{}/{protocol}", port.get("targetPort")));
        port.entry("nodePort")
            .into_iter()
            .for_each(|number| page.row("NodePort", &format!("{name}\t{number}/{protocol}")));
        page.row("Endpoints", &targets(world, service, port.str_at("name")));
    }
    page.fields(spec, "Session Affinity=sessionAffinity,External Traffic Policy=?externalTrafficPolicy,Internal Traffic Policy=?internalTrafficPolicy");
}

/// Where the Service's port of this name leads. An endpoint whose slice has no ports is shown without one.
fn targets(world: &World, service: &Object, port_name: &str) -> String {
    if network::slices(world.store(), service.key()).next().is_none() {
        return "<none>".into();
    }
    let ready = network::ready_endpoints(world.store(), service);
    let shown = ready.filter_map(|endpoint| match endpoint.has_ports() {
        true => Some(endpoint.target(port_name)?.to_string()),
        false => Some(endpoint.address()?.to_string()),
    });
    cells::first_three(shown.collect())
}

fn or_unset(value: &Value) -> String {
    or(plain(value), "<unset>")
}

fn ports(page: &mut Page, holder: &Value, margin: &str) {
    if holder.has("ports") {
        page.line(&format!("{margin}Ports:\n{margin}  Name\tPort\tProtocol\n{margin}  ----\t----\t--------"));
    }
    for port in holder.items_at("ports") {
        page.line(&format!("{margin}  {}\t{}\t{}", or_unset(port.get("name")), port.get("port"), port.get("protocol")));
    }
}

pub(super) fn endpoints(page: &mut Page, endpoints: &Object) {
    page.line("Subsets:");
    for subset in endpoints.items_at("subsets") {
        page.row("  Addresses", &or_none(each(subset.get("addresses"), "ip")));
        page.row("  NotReadyAddresses", &or_none(each(subset.get("notReadyAddresses"), "ip")));
        ports(page, subset, "  ");
        page.line("");
    }
}

pub(super) fn slice(page: &mut Page, slice: &Object) {
    page.value("AddressType", slice.get("addressType"));
    if !slice.has("ports") {
        page.line("Ports: <unset>");
    }
    ports(page, slice, "");
    page.line(if slice.has("endpoints") { "Endpoints:" } else { "Endpoints: <none>" });
    for endpoint in slice.items_at("endpoints") {
        page.row("  - Addresses", &each(endpoint.get("addresses"), ""));
        page.line("    Conditions:");
        page.row("      Ready", &or_unset(endpoint.at("conditions.ready")));
        page.row("    Hostname", &or_unset(endpoint.get("hostname")));
        if let Some(target) = endpoint.entry("targetRef") {
            page.row("    TargetRef", &format!("{}/{}", target.get("kind"), target.get("name")));
        }
        page.row("    NodeName", &or_unset(endpoint.get("nodeName")));
        page.row("    Zone", &or_unset(endpoint.get("zone")));
    }
}

pub(super) fn ingress(page: &mut Page, world: &World, ingress: &Object) {
    let spec = ingress.spec();
    let default = spec.entry("defaultBackend").map_or("<default>".into(), |it| backend(world, ingress, it));
    page.labels("Labels", ingress.labels());
    page.row("Namespace", ingress.namespace());
    page.row("Address", &each(ingress.at("status.loadBalancer.ingress"), "ip"));
    page.row("Ingress Class", &or_none(plain(spec.get("ingressClassName"))));
    page.row("Default backend", &default);
    if spec.has("tls") {
        page.line("TLS:");
    }
    for tls in spec.items_at("tls") {
        let verb = tls.entry("secretName").map_or("SNI routes".into(), |secret| format!("{secret} terminates"));
        page.line(&format!("  {verb} {}", each(tls.get("hosts"), "")));
    }
    page.line("Rules:\n  Host\tPath\tBackends\n  ----\t----\t--------");
    let rules = || spec.items_at("rules").iter().filter(|rule| rule.has("http"));
    for rule in rules() {
        page.line(&format!("  {}\t", or(plain(rule.get("host")), "*")));
        for path in rule.items_at("http.paths") {
            page.line(&format!("    \t{} \t{}", path.str_at("path"), backend(world, ingress, path.get("backend"))));
        }
    }
    if rules().next().is_none() {
        page.line(&format!("  *\t* \t{default}"));
    }
    page.annotations("Annotations", ingress.annotations());
}

fn backend(world: &World, ingress: &Object, backend: &Value) -> String {
    let (name, wanted) = (backend.str_at("service.name"), backend.at("service.port"));
    let leads_to = match world.store().find(Kind::Service, ingress.namespace(), name) {
        Some(service) => {
            let is_it = |port: &&Value| {
                port.get("port") == wanted.get("number") || port.entry("name") == Some(wanted.get("name"))
            };
            targets(
                world,
                service,
                service.items_at("spec.ports").iter().find(is_it).map_or("", |port| port.str_at("name")),
            )
        }
        None => format!("<error: services \"{name}\" not found>"),
    };
    format!("{name}:{} ({leads_to})", plain(wanted.entry("number").unwrap_or(wanted.get("name"))))
}
