//! The last step, explained, and the story that led up to it.

use super::Page;
use super::widgets::{Element, icon, link, section, tag};
use crate::phrase::{Phrase, tr};
use crate::runtime::{LoopLine, Run};
use crate::say;
use crate::shell::WaitMode;
use crate::sim::{self, Act, Trace, Write};
use crate::value::Value;
use crate::value::diff::FieldChange;
use crate::workspace::{Playground, Prompt};

const MOST_FIELDS: usize = 6;

pub fn view(Page { playground, unfolded, .. }: &Page) -> Element {
    let sim = &playground.session.sim;
    let body = sim.trace().map(|trace| step(playground, trace));
    tag("aside.explanation")
        .region(&tr("This step"))
        .attribute("tabindex", "0")
        .maybe(coach(playground).filter(|_| playground.study.is_none()))
        .maybe(body)
        .child(queue(playground))
        .maybe(story(playground, *unfolded))
}

/// Tells screen readers of each step. It is always there, since a live region that has just appeared is not read.
pub fn announcement(playground: &Playground, is_slow: bool) -> Element {
    let sim = &playground.session.sim;
    let is_too_fast = playground.is_playing && !is_slow || playground.wait_mode() == Some(WaitMode::Hurried);
    let words = sim.trace().filter(|_| !is_too_fast).map(|trace| {
        say!(
            "Step {position}. {actor}: {headline}",
            position = sim.position(),
            actor = trace.actor(),
            headline = trace.headline()
        )
    });
    let region = tag("p.unseen.announcement").attribute("role", "status");
    region.text(&words.map(|words| words.to_string()).unwrap_or_default())
}

/// What to do next, when that is not just to step on.
fn coach(playground: &Playground) -> Option<Element> {
    let is_opening = playground.session.sim.position() == playground.opening;
    let (context, advice) = match playground.prompt() {
        Prompt::Step if is_opening => {
            (playground.example.map(|it| (it.blurb)()), say!("Press Step to let one controller run."))
        }
        Prompt::Step | Prompt::Lesson => return None,
        Prompt::Apply => (None, say!("The file differs from the cluster. Press Apply to send it.")),
        Prompt::Edit if playground.can_step() => {
            (None, say!("Only retries are left. Change something to get things moving."))
        }
        Prompt::Edit if playground.session.sim.end() == 0 => {
            (None, say!("A new cluster. Put a manifest in the editor, and press Apply."))
        }
        Prompt::Edit => (
            Some(say!("The cluster is at rest.")),
            say!("Change the image or `replicas` and apply, or click a pod and delete it."),
        ),
    };
    Some(tag("div.coach").maybe(context.map(|text| tag("p").phrase(&text))).child(tag("p.next").phrase(&advice)))
}

fn lines(phrases: &[Phrase]) -> Element {
    tag("ul").children(phrases.iter().map(|phrase| tag("li").phrase(phrase)))
}

fn step(playground: &Playground, trace: &Trace) -> Element {
    let jump = (trace.jumped.0 > 0).then(|| tag("span.badge").phrase(&say!("clock +{time}", time = trace.jumped)));
    let head = tag("div.head").child(tag("h2").phrase(&trace.actor())).maybe(jump);
    let head = head.child(
        tag("span.muted").text(&say!("Step {position}", position = playground.session.sim.position()).to_string()),
    );
    let headline = match &trace.act {
        Act::Command(command) => tag("pre.command").text(command),
        _ => tag("p.headline").phrase(&trace.headline()),
    };
    let (writes, count) = sim::writes(trace, 3);
    let more = (count > writes.len())
        .then(|| tag("p.muted").phrase(&say!("And {count:more object}.", count = count - writes.len())));
    let wrote = (count > 0).then(|| section(&tr("Wrote"), tag("div").children(writes.iter().map(write)).maybe(more)));
    tag("div.step").child(head).child(headline).maybe(trace.run().map(|run| reasoning(trace, run))).maybe(wrote)
}

fn reasoning(trace: &Trace, run: &Run) -> Element {
    let story = &run.story;
    let stage = |line: LoopLine| {
        tag("li")
            .flag("data-passed", line < story.ended_on)
            .flag("data-ended", line == story.ended_on)
            .phrase(&line.label())
    };
    let states = (!story.actual.is_empty()).then(|| {
        tag("div.states")
            .child(section(&tr("Desired"), lines(&story.desired)))
            .child(section(&tr("Actual"), lines(&story.actual)))
    });
    let later_deeds = story.deeds.iter().skip(1).filter(|_| story.deeds.len() > 2);
    let thoughts: Vec<Phrase> = story
        .reasoning
        .iter()
        .chain(later_deeds)
        .cloned()
        .chain(trace.follow_up().filter(|_| story.deeds.is_empty() || run.error.is_some()))
        .collect();
    tag("div")
        .child(
            tag("ol.loop")
                .label(&tr("The line of the control loop that it ended on"))
                .children(LoopLine::ALL.map(stage)),
        )
        .child(section(&tr("Woken by"), tag("p").phrase(&sim::describe_wake(&run.item))))
        .maybe(states)
        .maybe(run.error.as_ref().map(|error| section(&tr("Error"), tag("p.error").text(&error.message))))
        .maybe((!thoughts.is_empty()).then(|| section(&tr("So"), lines(&thoughts))))
}

fn write(write: &Write) -> Element {
    let side = |selector, value: &Value| {
        (!value.is_null()).then(|| tag(selector).text(&value.to_string().chars().take(120).collect::<String>()))
    };
    let line = |field: &FieldChange| {
        let arrow = if field.before.is_null() || field.after.is_null() { "" } else { " → " };
        let values = tag("span").maybe(side("del", &field.before)).text(arrow).maybe(side("ins", &field.after));
        tag("div.field").child(tag("span").text(&field.path)).child(values)
    };
    let lines = write.fields.iter().take(MOST_FIELDS).map(line);
    let rest = write.fields.len().saturating_sub(MOST_FIELDS);
    let more = (rest > 0).then(|| tag("span.muted").phrase(&say!("and {rest:more field}", rest)));
    let title = tag("div.title")
        .child(link(&write.key, &format!("{} {}", write.key.kind.name(), write.key.name)))
        .child(tag("span.muted").phrase(&write.verb));
    tag("div.diff").child(title).children(lines).maybe(more)
}

fn queue(playground: &Playground) -> Element {
    let world = playground.session.sim.world();
    let (queued, total) = (world.queued(3), world.workers().iter().map(|worker| worker.queue.len()).sum::<usize>());
    let entries = queued.iter().map(|(worker, item)| {
        let paused = worker.is_stopped().then(|| tag("span.badge").text(&tr("paused")));
        tag("li")
            .child(icon("next"))
            .child(tag("span").phrase(&worker.controller.title()))
            .child(tag("code").text(&item.key.name))
            .maybe(paused)
    });
    let rest = match world.next_time(sim::RunLimit::ANY).filter(|_| total == 0) {
        Some(time) => Some(say!("Nobody. The clock will jump {wait} to the next timer.", wait = time - world.now())),
        None if total == 0 => Some(say!("Nobody.")),
        None => (total > queued.len()).then(|| say!("and {count} more", count = total - queued.len())),
    };
    section(&tr("Queued now"), tag("ul.queue").children(entries).maybe(rest.map(|text| tag("li.muted").phrase(&text))))
}

/// The steps before this one, latest first. A run of folded steps is one line, unless it holds the step `unfolded`.
fn story(playground: &Playground, unfolded: Option<usize>) -> Option<Element> {
    let sim = &playground.session.sim;
    let earlier: Vec<_> = (sim.start() + 1..sim.position())
        .rev()
        .take(120)
        .filter_map(|position| Some((position, sim.summary(position)?)))
        .collect();
    let is_folded = |(_, summary): &(usize, &sim::StepSummary)| summary.weight < playground.fold;
    let entry = |(position, summary): &(usize, &sim::StepSummary)| {
        let actor = summary.controller.map_or(say!("You"), |controller| controller.title());
        let text = tag("span").child(tag("strong").phrase(&actor)).text(" ").phrase(&summary.headline);
        tag("button").child(tag("span.muted").text(&position.to_string())).child(text).seeks(*position)
    };
    let item = |run: &[(usize, &sim::StepSummary)]| match run {
        [one] if !is_folded(one) => entry(one).key(one.0 as u64),
        _ => {
            let (latest, is_open) = (run[0].0, run.iter().any(|(position, _)| Some(*position) == unfolded));
            let opener = tag("button.folded").state("aria-expanded", is_open).child(icon("down"));
            let opener = opener.child(tag("span").phrase(&say!("{count:folded step}", count = run.len())));
            tag("div")
                .key(latest as u64)
                .child(opener.on_click(move |page| page.unfolded = (!is_open).then_some(latest)))
                .children(run.iter().filter(|_| is_open).map(entry))
        }
    };
    let items = earlier.chunk_by(|a, b| is_folded(a) && is_folded(b)).take(14).map(item);
    (!earlier.is_empty()).then(|| section(&tr("Before this"), tag("div.story").children(items)))
}
