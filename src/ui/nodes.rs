//! The nodes, what is on them, and the ways to take them out of service.

use super::widgets::{Element, button, link, tag};
use crate::api::node::taint_text;
use crate::api::{Kind, Object};
use crate::apiserver::Group;
use crate::kubectl::print::columns;
use crate::phrase::{Arg, tr};
use crate::say;
use crate::value::quantity::Quantity;
use crate::workspace::Playground;
use crate::workspace::picture::{State, colour_of};

const MOST_NODES: usize = 24;
const MOST_PODS: usize = 40;

pub fn view(playground: &Playground) -> Element {
    let nodes = playground.session.sim.world().store().list(Kind::Node, "");
    let more = (nodes.len() > MOST_NODES)
        .then(|| tag("p.muted").phrase(&say!("and {count} more", count = nodes.len() - MOST_NODES)));
    let add = tag("button.add").text(&tr("Add a node")).runs(format!("sim nodes {}", nodes.len() + 1));
    tag("div.nodes").children(nodes.iter().take(MOST_NODES).map(|node| card(playground, node))).maybe(more).child(add)
}

fn card(playground: &Playground, node: &Object) -> Element {
    let (world, name) = (playground.session.sim.world(), node.name());
    let (tally, is_down) = (world.store().tally(Group::OnNode(name)), world.environment.silent_since(name).is_some());
    let cpu = Quantity::of(node.at("status.allocatable.cpu")).millis();
    let meter = tag("meter")
        .label(&tr("CPU requested"))
        .attribute("max", &cpu.to_string())
        .attribute("value", &tally.milli_cpu.to_string());
    let [used, all] =
        [tally.milli_cpu, cpu].map(|millis| Arg::Amount(Quantity::from_millis(millis).to_string().into()));
    let usage = say!("{pods:pod} · {used} of {all} CPU", pods = tally.pods, used, all);
    let dot = |pod: &Object| {
        let dot = tag("button.pod")
            .label(pod.name())
            .colour(colour_of(world, pod))
            .attribute("data-state", State::of(world, pod, None).name());
        dot.child(tag("i.glyph")).selects(pod.key())
    };
    let pods = world.store().members(Group::OnNode(name)).filter(|pod| !pod.is_finished()).take(MOST_PODS);
    let is_cordoned = node.bool_at("spec.unschedulable");
    let is_tainted = !node.at("spec.taints").find("key", "maintenance").is_null();
    let drain = format!("kubectl drain {name} --ignore-daemonsets --delete-emptydir-data");
    let actions = tag("div.actions")
        .child(
            button(&tr("Cordon"))
                .state("aria-pressed", is_cordoned)
                .runs(format!("kubectl {}cordon {name}", if is_cordoned { "un" } else { "" })),
        )
        .child(button(&tr("Drain")).attribute("title", &drain).on_click(move |page| page.playground.submit(&drain)))
        .child(
            button(&tr("Taint"))
                .state("aria-pressed", is_tainted)
                .runs(format!("kubectl taint node {name} maintenance:NoExecute{}", if is_tainted { "-" } else { "" })),
        )
        .child(
            button(&tr("Fail"))
                .state("aria-pressed", is_down)
                .runs(format!("sim node {name} {}", if is_down { "up" } else { "down" })),
        )
        .child(button(&tr("Remove")).runs(format!("kubectl delete node {name}")));
    let status = tag("span.badge").flag("data-bad", !node.is_ready()).text(&columns::status(node));
    tag("article.card")
        .key(node.born())
        .flag("data-down", is_down)
        .child(
            tag("div.head")
                .child(link(node.key(), name))
                .child(status)
                .child(meter)
                .child(tag("span.muted").phrase(&usage)),
        )
        .child(tag("div.pods").flag("data-dense", true).children(pods.map(dot)))
        .child(
            tag("div.taints")
                .children(node.items_at("spec.taints").iter().map(|taint| tag("code").text(&taint_text(taint)))),
        )
        .child(actions)
}
