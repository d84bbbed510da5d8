//! Two strategies side by side.

use super::widgets::{Element, button, choice, field, tag};
use super::{Page, chart, picture};
use crate::phrase::tr;
use crate::say;
use crate::workspace::chart::{Chart, chart};
use crate::workspace::comparison::Comparison;

fn set(side: usize, name: &'static str) -> impl Fn(&mut Page, String) {
    move |page, text| page.comparison.iter_mut().for_each(|comparison| comparison.set(side, name, &text))
}

pub fn view(comparison: &Comparison) -> Element {
    let workload = comparison.workload.key();
    let mut charts = comparison.sides.each_ref().map(|side| {
        chart(&side.playground.session.sim, Some(workload)).filter(|chart| chart.now().workload == *workload)
    });
    // Both are drawn to one scale.
    let (top, slots) =
        charts.iter().flatten().fold((0, 0), |(top, slots), it| (it.top.max(top), it.slots().max(slots)));
    charts.iter_mut().flatten().for_each(|chart| chart.top = top);
    let image = field(&tr("Both roll out"), &comparison.image, |page, image| {
        if let Some(comparison) = &mut page.comparison {
            comparison.image = image;
            comparison.restart();
        }
    });
    let title = say!("Two futures of {kind} {name}", kind = workload.kind, name = workload.name);
    let head = tag("div.head")
        .child(tag("h2").phrase(&title))
        .child(image)
        .child(button(&tr("Stop comparing")).on_click(|page| page.comparison = None));
    let sides = charts.iter().enumerate().map(|(index, chart)| side(comparison, index, chart.as_ref(), slots));
    tag("section.comparison").region(&tr("Compare")).child(head).children(sides)
}

fn side(comparison: &Comparison, index: usize, drawn: Option<&Chart>, slots: usize) -> Element {
    let (side, types, letter) = (&comparison.sides[index], comparison.types(), ["A", "B"][index]);
    let playground = &side.playground;
    let chosen = types.iter().position(|name| *name == side.strategy.str_at("type")).unwrap_or(0);
    let label = say!("Strategy of {letter}", letter).to_string();
    let kind = choice(&label, types.map(String::from).into(), chosen, move |page, at| {
        set(index, "type")(page, types[at].into())
    });
    let setting =
        |name: &&'static str| field(name, &side.strategy.get("rollingUpdate").get(name).to_string(), set(index, name));
    let keep = button(&say!("Go on with {letter}", letter).to_string()).flag("disabled", playground.notice.is_some());
    let keep =
        keep.on_click(move |page| page.comparison.take().iter().for_each(|it| it.keep(index, &mut page.playground)));
    let strategy = tag("div.actions")
        .child(tag("h3").text(letter))
        .child(kind)
        .children(comparison.fields(index).iter().map(setting))
        .child(keep);
    let latest = match (&playground.notice, playground.session.sim.trace()) {
        (Some(refusal), _) => tag("p.latest.error").attribute("role", "alert").phrase(refusal),
        (_, Some(trace)) if playground.session.sim.position() > playground.opening => {
            let words = tag("p.latest").attribute("aria-live", if comparison.is_playing { "off" } else { "polite" });
            words.child(tag("strong").phrase(&trace.actor())).text(" ").phrase(&trace.headline())
        }
        _ => tag("p.latest.muted").phrase(&say!("Press Step or Play. Both copies run on one clock.")),
    };
    let figures = comparison.outcome(index).map(|outcome| {
        [
            say!("most pods {count}", count = outcome.most_pods),
            say!("fewest available {count}", count = outcome.fewest_available),
            say!("time taken {time}", time = outcome.time),
        ]
    });
    tag("article.card")
        .child(strategy)
        .child(latest)
        .child(picture::revisions_of(playground, comparison.workload.key()))
        .child(tag("div.figures").children(figures.iter().flatten().map(|figure| tag("span").phrase(figure))))
        .maybe(drawn.map(|drawn| chart::view(drawn, slots, false)))
}
