//! A node, with the pods on it and what they request.

use super::Page;
use crate::api::node::taint_text;
use crate::api::{Object, Pod, pod};
use crate::apiserver::Group;
use crate::kubectl::print::cells::computed;
use crate::sim::World;
use crate::value::quantity::Quantity;
use crate::value::sorted;

pub(super) fn describe(page: &mut Page, world: &World, node: &Object) {
    page.row("Roles", &computed(node, "ROLES", world.now()));
    page.metadata(node);
    page.time("CreationTimestamp", node.at("metadata.creationTimestamp"));
    page.list("Taints", node.items_at("spec.taints").iter().map(taint_text).collect());
    page.row("Unschedulable", &node.bool_at("spec.unschedulable").to_string());
    page.conditions(node, "Type\tStatus\tReason\tMessage");
    for (heading, path) in [("Capacity:", "status.capacity"), ("Allocatable:", "status.allocatable")] {
        page.line(heading);
        node.at(path).entries().iter().for_each(|(resource, amount)| page.value(&format!("  {resource}"), amount));
    }
    page.line("System Info:");
    page.fields(
        node.at("status.nodeInfo"),
        "  Operating System=operatingSystem,  Architecture=architecture,  Kubelet Version=kubeletVersion",
    );
    let pods = world.store().members(Group::OnNode(node.name())).filter(|pod| !pod.is_finished());
    let pods = sorted(pods.collect(), &|a, b| a.key().cmp(b.key()));
    let shares = |pods: &[&Object], resource: &str| {
        let capacity = i128::from(Quantity::of(node.at("status.allocatable").get(resource)).millis().max(1));
        let [requests, limits] = ["requests", "limits"].map(|side| {
            let sum =
                pods.iter().fold(Quantity::default(), |sum, it| sum.plus(pod::total(Pod(it).spec(), side, resource)));
            format!("{sum} ({}%)", i128::from(sum.millis()) * 100 / capacity)
        });
        format!("{requests}\t{limits}")
    };
    let row = |pod: &&Object| {
        format!(
            "{}\t{}\t{}\t{}\t{}",
            pod.namespace(),
            pod.name(),
            shares(&[pod], "cpu"),
            shares(&[pod], "memory"),
            (world.now() - pod.created()).age()
        )
    };
    let headers = "Namespace\tName\tCPU Requests\tCPU Limits\tMemory Requests\tMemory Limits\tAge";
    page.table(&format!("Non-terminated Pods:\t({} in total)", pods.len()), headers, pods.iter().map(row).collect());
    let totals = ["cpu", "memory"].map(|resource| format!("{resource}\t{}", shares(&pods, resource)));
    page.table(
        "Allocated resources:\n  (Total limits may be over 100 percent, i.e., overcommitted.)",
        "Resource\tRequests\tLimits",
        totals.into(),
    );
}
