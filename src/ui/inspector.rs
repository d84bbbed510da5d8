//! One object up close: its owner, why it exists, its events and its YAML.

use super::widgets::{Element, button, choice, icon_button, link, section, tag, target};
use crate::api::{Key, Kind, Object, Pod, pod};
use crate::apiserver::Event;
use crate::controllers::scheduler;
use crate::kubectl::print::describe::event_age;
use crate::phrase::tr;
use crate::runtime::ImageBehaviour;
use crate::say;
use crate::shell::quote;
use crate::value::{Value, yaml};
use crate::workspace::{Playground, review, waiting};

pub fn view(playground: &Playground, key: &Key) -> Element {
    let close = icon_button("close", &tr("Close")).on_click(|page| page.playground.selected = None);
    let head =
        tag("div.head").child(tag("h2").child(tag("span.kind").text(key.kind.name())).text(&key.name)).child(close);
    let body = match playground.session.sim.world().api.get(key) {
        Ok(object) => details(playground, &object),
        Err(_) => tag("p.muted").phrase(&say!("It does not exist at this step.")),
    };
    tag("aside.inspector").region(&tr("Inspector")).child(head).child(body)
}

fn details(playground: &Playground, object: &Object) -> Element {
    let (sim, it) = (&playground.session.sim, target(playground, object));
    let (world, owner) = (sim.world(), object.controller());
    let owner_kind = world.store().kind_in_group(owner.str_at("apiVersion"), owner.str_at("kind"));
    let owner = owner_kind.map(|kind| object.key().sibling(kind, owner.str_at("name")));
    let owner = owner.map_or(tag("p.muted").text(&tr("None")), |key| {
        tag("p").child(link(&key, &format!("{} {}", key.kind.name(), key.name)))
    });
    let origin = match sim.birth_of(object).and_then(|position| Some((position, sim.summary(position)?))) {
        Some((position, summary)) => {
            let actor = summary.controller.map_or(say!("You"), |controller| controller.title());
            let jump = tag("button.link").text(&say!("Go to step {position}", position).to_string()).seeks(position);
            tag("p").phrase(&say!("{actor}: {headline}", actor, headline = summary.headline)).text(" ").child(jump)
        }
        None => tag("p.muted").phrase(&say!("It was there from the start.")),
    };
    let event = |event: &Event| {
        let when = tag("span.muted").text(&event_age(event, world.now()));
        tag("li")
            .attribute("data-severity", event.severity_name())
            .child(tag("strong").text(&event.reason))
            .text(&format!(" {} ", event.message))
            .child(when)
    };
    let events = world.api.events.about(object, world.now());
    let events = if events.is_empty() {
        tag("p.muted").text(&tr("None"))
    } else {
        tag("ul.events").children(events.into_iter().map(event))
    };
    let is_pod = object.kind() == Kind::Pod;
    let trouble = is_pod
        .then(|| waiting::pod_trouble(world, Pod(object)))
        .flatten()
        .map(|why| tag("p.obstacle").child(tag("span").phrase(&why)));
    let delete =
        button(&if is_pod { say!("Delete pod") } else { say!("Delete {kind}", kind = object.kind()) }.to_string())
            .runs(format!("kubectl delete {it} --wait=false"));
    tag("div")
        .child(tag("div.actions").child(delete.flag("disabled", object.is_deleting())))
        .maybe(trouble)
        .child(section(&tr("Why it exists"), origin))
        .child(section(&tr("Owner"), owner))
        .maybe((is_pod && Pod(object).node().is_empty()).then(|| section(&tr("Nodes"), verdicts(playground, object))))
        .maybe(object.kind().pod_spec_path().map(|path| section(&tr("Images"), images(playground, object.at(&path)))))
        .child(section(&tr("Events"), events))
        .child(section("YAML", tag("pre.yaml").attribute("tabindex", "0").text(&yaml::write(object))))
}

fn verdicts(playground: &Playground, pod: &Object) -> Element {
    let verdict = |(node, refusal): (Object, Option<scheduler::Refusal>)| {
        tag("li").phrase(&say!(
            "{node}: {why}",
            node = node.name(),
            why = refusal.map_or(say!("fits"), |it| it.explanation)
        ))
    };
    tag("ul")
        .children(scheduler::verdicts(playground.session.sim.world().store(), pod).into_iter().take(20).map(verdict))
}

fn images(playground: &Playground, spec: &Value) -> Element {
    let names = pod::all_containers(spec).map(|container| container.str_at("image"));
    tag("div.behaviours").children(names.map(|image| image_behaviour(playground, image)))
}

/// An image, and the choice of what it does when it runs.
pub fn image_behaviour(playground: &Playground, image: &str) -> Element {
    let (current, word) = (playground.session.sim.world().environment.image(image), quote(image));
    let options = ImageBehaviour::ALL.map(|behaviour| review::describe(behaviour).to_string()).into();
    let select =
        choice(&say!("What {image} does", image).to_string(), options, current as usize, move |page, index| {
            let selected = page.playground.selected.clone();
            page.playground.run(&format!("sim image {word} {}", ImageBehaviour::ALL[index].name()));
            page.playground.selected = selected;
        });
    tag("div.behaviour").child(tag("code").text(image)).child(select)
}
