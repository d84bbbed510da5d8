//! The kinds that make no pods.

use super::{Page, access, network, node, policies, storage};
use crate::api::{Kind, Object};
use crate::kubectl::print::{each, or_none, plain, selector};
use crate::sim::World;
use crate::value::text::capitalised;
use crate::value::{Value, base64};

pub(super) fn describe(page: &mut Page, world: &World, object: &Object) {
    match object.kind() {
        Kind::Node => return node::describe(page, world, object),
        Kind::PersistentVolumeClaim => return storage::claim(page, world, object),
        Kind::Ingress => return network::ingress(page, world, object),
        Kind::PodDisruptionBudget => return budget(page, object),
        Kind::ResourceQuota => return quota(page, object, ""),
        Kind::LimitRange => return policies::limit_ranges(page, std::slice::from_ref(object), ""),
        Kind::PriorityClass => return policies::priority_class(page, object),
        Kind::Custom(_) if object.namespace().is_empty() => {
            page.row("Namespace", "");
            page.metadata(object);
        }
        _ => page.metadata(object),
    }
    match object.kind() {
        Kind::Role | Kind::ClusterRole => access::role(page, object),
        Kind::RoleBinding | Kind::ClusterRoleBinding => access::binding(page, object),
        Kind::Service => network::service(page, world, object),
        Kind::Endpoints => network::endpoints(page, object),
        Kind::EndpointSlice => network::slice(page, object),
        Kind::PersistentVolume => storage::volume(page, world, object),
        Kind::HorizontalPodAutoscaler => policies::autoscaler(page, object, world.now()),
        Kind::Namespace => namespace(page, world, object),
        Kind::ConfigMap => {
            page.line("\nData\n====");
            object.get("data").entries().iter().for_each(|(key, text)| page.line(&format!("{key}:\n----\n{text}\n")));
            page.line("\nBinaryData\n====");
            sizes(page, object.get("binaryData"));
            page.line("");
        }
        Kind::Secret => {
            page.line(&format!("\nType:\t{}\n\nData\n====", object.get("type")));
            sizes(page, object.get("data"));
        }
        Kind::ServiceAccount => {
            for (label, field) in
                [("Image pull secrets", "imagePullSecrets"), ("Mountable secrets", "secrets"), ("Tokens", "-")]
            {
                page.row(label, &or_none(each(object.get(field), "name")));
            }
        }
        _ => {
            let metadata = object
                .get("metadata")
                .entries()
                .iter()
                .filter(|(key, _)| !["name", "namespace", "labels", "annotations"].contains(&&**key));
            outline(page, &object.with("metadata", Value::from_entries(metadata.cloned().collect())), "");
        }
    }
}

fn sizes(page: &mut Page, data: &Value) {
    for (key, encoded) in data.entries() {
        page.row(key, &format!("{} bytes", base64::decode(encoded.str()).map_or(0, |bytes| bytes.len())));
    }
}

/// Any object, with its field names spelled out.
fn outline(page: &mut Page, value: &Value, margin: &str) {
    for (key, child) in value.entries() {
        let mut label = String::from(margin);
        for word in camel_words(key) {
            label += &if ["uid", "api", "url"].contains(&word) { word.to_ascii_uppercase() } else { capitalised(word) };
            label.push(' ');
        }
        if !child.is_map() && !child.is_list() {
            page.value(label.trim_end(), child);
            continue;
        }
        page.line(&format!("{}:", label.trim_end()));
        for item in child.items().iter().chain(child.is_map().then_some(child)) {
            if item.is_map() {
                outline(page, item, &format!("{margin}  "))
            } else {
                page.line(&format!("{margin}  {item}"))
            }
        }
    }
}

/// `resourceVersion` as `resource` and `Version`.
fn camel_words(key: &str) -> Vec<&str> {
    let bytes = key.as_bytes();
    let breaks = (1..bytes.len()).filter(|at| bytes[*at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase());
    let edges: Vec<usize> = [0].into_iter().chain(breaks).chain([key.len()]).collect();
    edges.windows(2).map(|pair| &key[pair[0]..pair[1]]).collect()
}

fn namespace(page: &mut Page, world: &World, namespace: &Object) {
    page.value("Status", namespace.at("status.phase"));
    let quotas = world.store().list(Kind::ResourceQuota, namespace.name());
    page.line(if quotas.is_empty() { "\nNo resource quota." } else { "\nResource Quotas" });
    for each in &quotas {
        page.row("  Name", each.name());
        quota(page, each, "  ");
    }
    let ranges = world.store().list(Kind::LimitRange, namespace.name());
    if ranges.is_empty() {
        return page.line("\nNo LimitRange resource.");
    }
    page.line("\nResource Limits");
    policies::limit_ranges(page, &ranges, " ");
}

fn quota(page: &mut Page, quota: &Object, margin: &str) {
    page.line(&format!("{margin}Resource\tUsed\tHard\n{margin}--------\t----\t----"));
    for (line, hard) in quota.at("status.hard").entries() {
        page.line(&format!("{margin}{line}\t{}\t{hard}", plain(quota.at("status.used").get(line))));
    }
}

fn budget(page: &mut Page, budget: &Object) {
    page.fields(budget.get("spec"), "Min available=?minAvailable,Max unavailable=?maxUnavailable");
    page.row("Selector", &selector(budget.at("spec.selector")));
    page.line("Status:");
    page.fields(budget.get("status"), "    Allowed disruptions=disruptionsAllowed,    Current=currentHealthy,    Desired=desiredHealthy,    Total=expectedPods");
}
