//! The panels at the bottom: the terminal, events, nodes, images, queues and etcd.

use super::widgets::{Element, button, icon_button, link, table, tag};
use super::{Page, inspector, nodes, terminal};
use crate::api::{Duration, Object, pod};
use crate::apiserver::Event;
use crate::kubectl::print::describe::event_age;
use crate::phrase::tr;
use crate::runtime::{Pace, Worker};
use crate::shell::etcd_key;
use crate::value::{Text, sorted};
use crate::workspace::Playground;
use crate::workspace::panels::Panel;
use crate::{controllers, say};

const MOST_ROWS: usize = 150;

pub fn title(panel: Panel) -> Text {
    match panel {
        Panel::Editor => tr("Editor"),
        Panel::Picture => tr("Cluster"),
        Panel::Chart => tr("Chart"),
        Panel::Explanation => tr("Explanation"),
        Panel::Controls => tr("Controls"),
        Panel::Timeline => tr("Timeline"),
        Panel::Terminal => tr("Terminal"),
        Panel::Events => tr("Events"),
        Panel::Nodes => tr("Nodes"),
        Panel::Images => tr("Images"),
        Panel::Queues => tr("Queues"),
        Panel::Etcd => "etcd".into(),
    }
}

/// The button that brings a panel to the front, with the number of faults that are set in it.
pub fn tab(page: &Page, panel: Panel) -> Element {
    let world = page.playground.session.sim.world();
    let faults = match panel {
        Panel::Nodes => world.environment.silent_nodes.len(),
        Panel::Images => world.environment.images.len(),
        Panel::Queues => {
            world.workers().iter().filter(|it| it.is_paused || it.is_doomed || it.delay() > Duration::ZERO).count()
        }
        _ => 0,
    };
    let count =
        (faults > 0).then(|| tag("span.badge").attribute("title", &tr("Broken on purpose")).text(&faults.to_string()));
    button(&title(panel))
        .state("aria-pressed", page.shows(panel))
        .maybe(count)
        .on_click(move |page| page.bring_up(panel))
}

pub fn view(page: &Page) -> Element {
    let (playground, offered) = (&page.playground, page.offered(&Panel::DOCKED));
    let toggle = if page.layout.is_dock_closed {
        icon_button("up", &tr("Show the panel"))
    } else {
        icon_button("down", &tr("Hide the panel"))
    };
    let shown = offered.iter().copied().find(|panel| page.shows(*panel));
    let content = shown.and_then(|panel| match panel {
        Panel::Events => Some(events(playground)),
        Panel::Nodes => Some(nodes::view(playground)),
        Panel::Images => Some(images(playground)),
        Panel::Queues => Some(queues(playground)),
        Panel::Etcd => Some(etcd(playground)),
        _ => None,
    });
    let tabs = (!page.layout.is_embedded).then(|| {
        let tabs = tag("div.tabs").children(offered.iter().map(|panel| tab(page, *panel)));
        tabs.child(toggle.on_click(|page| page.layout.is_dock_closed ^= true))
    });
    tag("section.dock")
        .region(&tr("Panels"))
        .attribute("data-panel", shown.map_or("", Panel::name))
        .flag("hidden", shown.is_none() && (page.layout.is_embedded || offered.is_empty()))
        .maybe(tabs)
        .child(terminal::view(page).flag("hidden", shown != Some(Panel::Terminal)))
        .maybe(content.map(|content| tag("div.panel").attribute("tabindex", "0").child(content)))
}

fn cell(text: &str) -> Element {
    tag("td").text(text)
}

fn events(playground: &Playground) -> Element {
    let world = playground.session.sim.world();
    let row = |event: &Event| {
        let about = tag("td")
            .child(link(&event.about, &format!("{}/{}", event.about.kind.name().to_lowercase(), event.about.name)));
        let row =
            tag("tr").attribute("data-severity", event.severity_name()).child(cell(&event_age(event, world.now())));
        row.child(cell(event.severity_name())).child(cell(&event.reason)).child(about).child(cell(&event.message))
    };
    table(
        &[tr("Last seen"), tr("Type"), tr("Reason"), tr("Object"), tr("Message")],
        world.api.events.latest(MOST_ROWS, world.now()).into_iter().rev().map(row).collect(),
    )
}

fn images(playground: &Playground) -> Element {
    let world = playground.session.sim.world();
    let specs = world
        .store()
        .all()
        .filter(|it| it.kind().template_path().is_some())
        .take(MOST_ROWS)
        .map(|it| it.template().get("spec"));
    let used = specs.flat_map(pod::all_containers).map(|container| container.str_at("image"));
    let mut all = sorted(used.chain(world.environment.images.iter().map(|(image, _)| &**image)).collect(), &Ord::cmp);
    all.dedup();
    let about = say!("No container really runs. Any image works, unless it is set otherwise here or with `sim image`.");
    tag("div")
        .child(tag("p.muted").phrase(&about))
        .child(tag("div.behaviours").children(all.into_iter().map(|it| inspector::image_behaviour(playground, it))))
}

fn queues(playground: &Playground) -> Element {
    let now = playground.session.sim.world().now();
    let row = |worker: &Worker| {
        let (name, is_delayed) = (worker.controller.name, worker.delay() > Duration::ZERO);
        let switch = |label: &str, is_on: bool, on: String, off: String| {
            button(label).state("aria-pressed", is_on).runs(if is_on { off } else { on })
        };
        let has_cache = name != "scheduler" && worker.controller.pace != Pace::Last;
        let faults = tag("td.actions")
            .child(switch(&tr("Pause"), worker.is_paused, format!("sim pause {name}"), format!("sim resume {name}")))
            .child(
                switch(&tr("Delay cache"), is_delayed, format!("sim delay {name} 2s"), format!("sim delay {name} 0"))
                    .flag("disabled", !has_cache),
            )
            .child(switch(
                &tr("Crash mid-write"),
                worker.is_doomed,
                format!("sim crash {name}"),
                format!("sim crash {name} off"),
            ));
        let more = (worker.queue.len() > 4)
            .then(|| tag("span.muted").phrase(&say!("and {count} more", count = worker.queue.len() - 4)));
        let unseen = (worker.backlog() > 0)
            .then(|| tag("span.badge").phrase(&say!("{count:change} not seen yet", count = worker.backlog())));
        let keys = tag("td.keys")
            .children(worker.queue.iter().take(4).map(|item| link(&item.key, &item.key.name)))
            .maybe(more)
            .maybe(unseen);
        let timer = worker
            .timers
            .first()
            .map(|timer| tag("span").phrase(&say!("{name} in {wait}", name = timer.key.name, wait = timer.due - now)));
        tag("tr")
            .child(tag("td").phrase(&worker.controller.title()))
            .child(keys)
            .child(tag("td").maybe(timer))
            .child(faults)
    };
    // The kubelet and any operators come last, but belong with the three that every rollout needs.
    let mut rows: Vec<Element> = playground.session.sim.world().workers().iter().map(row).collect();
    let operators = rows.len() - controllers::ALL.len();
    rows[3..].rotate_right(1 + operators);
    table(&[tr("Controller"), tr("Queued"), tr("Next timer"), tr("Break it")], rows)
}

fn etcd(playground: &Playground) -> Element {
    let store = playground.session.sim.world().store();
    let is_listed = |object: &&Object| playground.fresh_change(object).is_none();
    let mut written: Vec<&Object> =
        playground.fresh.iter().rev().take(MOST_ROWS).map(|change| change.object()).collect();
    written = sorted(written, &|a, b| a.key().cmp(b.key()));
    written.dedup_by(|a, b| a.key() == b.key());
    let row = |(object, is_fresh): (&Object, bool)| {
        let version =
            store.get(object.key()).map_or(tr("deleted"), |stored| stored.at("metadata.resourceVersion").text());
        tag("tr")
            .flag("data-fresh", is_fresh)
            .child(tag("td").child(link(object.key(), &etcd_key(object.key()))))
            .child(cell(&version))
    };
    let others =
        sorted(store.all().filter(is_listed).take(MOST_ROWS).map(|it| (etcd_key(it.key()), it)).collect(), &|a, b| {
            a.0.cmp(&b.0)
        });
    let rows = written.into_iter().map(|it| (it, true)).chain(others.into_iter().map(|(_, it)| (it, false)));
    table(&[tr("Key (this step's writes first)"), tr("Revision")], rows.map(row).collect())
}
