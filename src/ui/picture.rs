//! The ownership tree.

use super::widgets::{Element, button, field, icon, icon_button, tag, target};
use crate::api::{Key, Kind, Object, Pod};
use crate::kubectl::print::columns;
use crate::kubectl::rest::replicas_path;
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::shell::quote;
use crate::value::Text;
use crate::workspace::Playground;
use crate::workspace::picture::{self, Card, Row, State};

/// In a row with more pods, each is only its glyph.
const MOST_CAPTIONED: usize = 16;

pub fn view(playground: &Playground) -> Element {
    let world = playground.session.sim.world();
    let picture = picture::draw(world, &playground.fresh);
    let empty = (picture.cards.is_empty() && picture.strays.is_none()).then(|| {
        let text = say!("Apply a Deployment from the editor, or open an example.");
        tag("div.empty")
            .child(icon("logo"))
            .child(tag("h2").text(&tr("Nothing runs here yet")))
            .child(tag("p").phrase(&text))
    });
    let strays = picture.strays.as_ref().map(|strays| {
        tag("article.card")
            .child(tag("div.head").child(tag("span.kind").text(&tr("Pods with no owner"))))
            .child(pods(playground, strays))
    });
    let hidden = (picture.hidden_cards > 0).then(|| {
        tag("p.muted").phrase(&say!("And {count:more workload}: see `kubectl get`.", count = picture.hidden_cards))
    });
    let other = |object: &Object| {
        let gist = picture::gist(world, object).map(|gist| tag("span.muted").phrase(&gist));
        name(playground, object).key(object.born()).maybe(gist)
    };
    tag("div.picture")
        .maybe(empty)
        .children(picture.cards.iter().map(|each| card(playground, each)))
        .maybe(hidden)
        .maybe(strays)
        .child(tag("div.others").children(picture.others.iter().map(other)))
}

/// The revisions and pods of one workload, to look at only.
pub fn revisions_of(playground: &Playground, workload: &Key) -> Element {
    let cards = picture::draw(playground.session.sim.world(), &playground.fresh).cards;
    let card = cards.iter().find(|card| card.workload.key() == workload);
    let rows = card.iter().flat_map(|card| &card.rows).map(|each| row(playground, each));
    let reason = card.and_then(|card| card.obstacle.as_ref()).map(obstacle);
    tag("div.revisions").maybe(reason).child(tag("div.rows").flag("inert", true).children(rows))
}

fn is_new(playground: &Playground, object: &Object) -> bool {
    playground.fresh_change(object).is_some_and(|change| change.before.is_none())
}

fn obstacle(why: &Phrase) -> Element {
    tag("p.obstacle").child(icon("wait")).child(tag("span").phrase(why))
}

fn name(playground: &Playground, object: &Object) -> Element {
    let namespace =
        (!["", "default"].contains(&object.namespace())).then(|| tag("span.muted").text(object.namespace()).text("/"));
    tag("button.object")
        .flag("data-fresh", playground.fresh_change(object).is_some())
        .state("aria-pressed", playground.selected.as_ref() == Some(object.key()))
        .child(tag("span.kind").text(object.kind().name()))
        .child(tag("span.name").maybe(namespace).text(object.name()))
        .maybe(object.is_deleting().then(|| tag("span.badge").text(&tr("deleting"))))
        .selects(object.key())
}

fn card(playground: &Playground, card: &Card) -> Element {
    let figures = tag("div.figures").children(card.figures.iter().map(|figure| tag("span").phrase(figure)));
    let rows = card.rows.iter().map(|each| row(playground, each));
    let none = card.rows.is_empty().then(|| match card.workload.kind() {
        Kind::Deployment => tag("p.none").text(&tr("No ReplicaSet yet")),
        Kind::CronJob => tag("p.none").text(&tr("No Job yet")),
        Kind::Custom(_) => tag("p.none").text(&tr("It owns no workload or pod")),
        _ => tag("p.none").text(&tr("No revision yet")),
    });
    tag("article.card")
        .key(card.workload.born())
        .child(tag("div.head").child(name(playground, &card.workload)).child(figures))
        .child(actions(playground, &card.workload))
        .maybe(card.autoscaler.as_ref().map(|autoscaler| load(playground, &card.workload, autoscaler)))
        .maybe(card.obstacle.as_ref().map(obstacle))
        .maybe(completions(&card.workload))
        .child(tag("div.rows").children(rows).maybe(none))
}

fn actions(playground: &Playground, workload: &Object) -> Element {
    let (it, kind, replicas) = (target(playground, workload), workload.kind(), workload.replicas());
    let scale = |symbol, label: Text, to: i64| {
        icon_button(symbol, &label).flag("disabled", to < 0).runs(format!("kubectl scale {it} --replicas={to}"))
    };
    let scaler = replicas_path(playground.session.sim.world().store(), workload)
        .is_ok_and(|path| path == "spec.replicas")
        .then(|| {
            let count = tag("span").phrase(&say!("{replicas:replica}", replicas));
            tag("div.stepper").child(scale("minus", tr("Scale down"), replicas - 1)).child(count).child(scale(
                "plus",
                tr("Scale up"),
                replicas + 1,
            ))
        });
    let image =
        workload.template().items_at("spec.containers").first().filter(|_| kind != Kind::Job).map(|container| {
            let (it, name) = (it.clone(), container.get("name").text());
            field(&tr("Image"), container.str_at("image"), move |page, image| {
                page.playground.run(&format!("kubectl set image {it} {}", quote(&format!("{name}={}", image.trim()))));
            })
        });
    let rollout = |verb: &str| {
        let (label, name) = match verb {
            "undo" => (tr("Undo"), tr("Undo rollout")),
            "pause" => (tr("Pause"), tr("Pause rollout")),
            _ => (tr("Resume"), tr("Resume rollout")),
        };
        button(&label).attribute("aria-label", &name).runs(format!("kubectl rollout {verb} {it}"))
    };
    let is_suspended = workload.bool_at("spec.suspend");
    let suspend = || {
        button(&if is_suspended { tr("Resume") } else { tr("Suspend") })
            .runs(format!("kubectl patch {it} -p '{{\"spec\":{{\"suspend\":{}}}}}'", !is_suspended))
    };
    let buttons = match kind {
        Kind::Deployment => {
            vec![rollout("undo"), rollout(if workload.bool_at("spec.paused") { "resume" } else { "pause" })]
        }
        Kind::StatefulSet | Kind::DaemonSet => vec![rollout("undo")],
        Kind::CronJob => {
            vec![
                suspend(),
                button(&tr("Skip to next run"))
                    .flag("disabled", is_suspended)
                    .attribute("title", "sim skip")
                    .on_click(|page| page.playground.submit("sim skip")),
            ]
        }
        Kind::Job => vec![suspend()],
        _ => Vec::new(),
    };
    tag("div.actions").maybe(scaler).maybe(image).children(buttons)
}

/// How far a Job is toward its `completions`.
fn completions(job: &Object) -> Option<Element> {
    let wanted = job.at("spec.completions").int()?;
    let bar = tag("progress").label(&tr("Completions")).attribute("max", &wanted.max(1).to_string());
    Some(bar.attribute("value", &job.int_at("status.succeeded").to_string()))
}

fn load(playground: &Playground, workload: &Object, autoscaler: &Object) -> Element {
    let world = playground.session.sim.world();
    let (load, it) = (world.environment.load(workload.key()).unwrap_or(0), target(playground, workload));
    let slider =
        tag("input").attribute("type", "range").attribute("max", &load.max(2000).to_string()).attribute("step", "50");
    let slider = slider
        .attribute("data-value", &load.to_string())
        .on_change(move |page, load| page.playground.run(&format!("sim load {it} {load}m")));
    let reading = format!("{load}m · {}", columns::computed(autoscaler, "TARGETS", world.now()));
    tag("label.load").child(tag("span").text(&tr("Load"))).child(slider).child(tag("code").text(&reading))
}

fn row(playground: &Playground, row: &Row) -> Element {
    let is_idle = row.pods.is_empty() && row.counts.is_empty();
    let head = row.object.as_ref().map(|object| {
        let was = playground
            .fresh_change(object)
            .map(|change| change.before.as_ref().map_or(0, Object::replicas))
            .filter(|was| *was != object.replicas());
        let size = match object.kind() {
            Kind::ReplicaSet => {
                let was = was.map(|was| tag("span.was").text(&format!("{was} → ")));
                Some(
                    tag("span.size")
                        .flag("data-fresh", was.is_some())
                        .text(&tr("size"))
                        .text(" ")
                        .maybe(was)
                        .child(tag("b").text(&object.replicas().to_string())),
                )
            }
            Kind::Job => Some(tag("span.size").text(&columns::status(object))),
            _ => None,
        };
        tag("div.head")
            .maybe(
                (row.revision > 0).then(|| tag("span.revision").phrase(&say!("rev {number}", number = row.revision))),
            )
            .child(name(playground, object))
            .child(tag("code.images").text(&row.images))
            .maybe(size)
    });
    tag("div.row")
        .key(row.object.as_ref().map_or(0, Object::born))
        .colour(row.colour)
        .flag("data-new", row.object.as_ref().is_some_and(|object| is_new(playground, object)))
        .flag("data-idle", is_idle && !row.is_current)
        .maybe(head)
        .maybe((!is_idle).then(|| pods(playground, row)))
}

fn caption(pod: Pod, status: &Phrase) -> Vec<Element> {
    let is_generated = pod.has("metadata.generateName") && !pod.has("spec.hostname");
    let short = if is_generated { pod.name().rsplit('-').next().unwrap_or_default() } else { pod.name() };
    let mut lines = vec![
        tag("span.name").text(short),
        tag("span.status").text(&status.to_string()),
        tag("span.node").text(pod.node()),
    ];
    lines.extend(pod.claim_names().take(2).map(|claim| tag("span.claim").child(icon("disk")).text(claim)));
    lines
}

fn pods(playground: &Playground, row: &Row) -> Element {
    let glyph = || tag("i.glyph").attribute("aria-hidden", "true");
    let is_dense = row.pods.len() > MOST_CAPTIONED;
    let pod = |(pod, state): &(Object, State)| {
        let label = state.label(Some(pod));
        tag("button.pod")
            .key(pod.born())
            .attribute("title", &say!("Pod {name}: {label}", name = pod.name(), label).to_string())
            .attribute("data-state", state.name())
            .flag("data-fresh", playground.fresh_change(pod).is_some())
            .flag("data-new", is_new(playground, pod))
            .flag("disabled", *state == State::Gone)
            .state("aria-pressed", playground.selected.as_ref() == Some(pod.key()))
            .child(glyph())
            .children(if is_dense { Vec::new() } else { caption(Pod(pod), &label) })
            .selects(pod.key())
    };
    let crowd = |(state, count): &(State, usize)| {
        let count = tag("span.name").text(&format!("× {count}"));
        tag("div.pod.crowd")
            .attribute("data-state", state.name())
            .child(glyph())
            .child(count)
            .child(tag("span.status").phrase(&state.label(None)))
    };
    tag("div.pods")
        .flag("data-dense", is_dense)
        .children(row.pods.iter().map(pod))
        .children(row.counts.iter().map(crowd))
}
