//! The lesson's column: its prose, its tasks, and the way through its parts.

use super::widgets::{Element, button, checkbox, icon, icon_button, tag};
use super::{Page, browser, opening, terminal, update};
use crate::phrase::tr;
use crate::shell::commands_in;
use crate::value::{Text, Value, json};
use crate::workspace::lesson::markdown::{Form, Node};
use crate::workspace::lesson::{COURSE, LessonProgress, Part, Task};
use crate::workspace::panels::Panel;
use crate::{map, say};
use std::cell::RefCell;

thread_local! {
    /// The lesson, the progress and the task for which the page was last arranged.
    static ARRANGED: RefCell<Option<(Text, Value, usize)>> = const { RefCell::new(None) };
}

/// Checks the present task. When that changes, remembers the progress and brings up what the lesson points at.
pub fn follow(page: &mut Page) {
    page.playground.follow_lesson();
    let place = page.playground.study.as_ref().map(|study| (study.id.clone(), study.progress(), study.solved));
    if let Some((id, progress, _)) = place.clone().filter(|_| ARRANGED.replace(place.clone()) != place) {
        browser::write_progress(&id, &json::compact(&progress));
        match page.highlight() {
            Some("apply") => page.bring_up(Panel::Editor),
            Some("loop" | "queued") => page.bring_up(Panel::Explanation),
            name => Panel::ALL.into_iter().filter(|it| Some(it.name()) == name).for_each(|it| page.bring_up(it)),
        }
    }
}

/// Puts a lesson of the course into the present language, at the same place.
pub fn translate(page: &Page) {
    let Some(id) = page.playground.study.as_ref().filter(|study| study.number().is_some()).map(|it| it.id.clone())
    else {
        return;
    };
    wasm_bindgen_futures::spawn_local(async move {
        let text = opening::lesson_text(&id).await;
        update(|page| {
            let Some(study) = page.playground.study.as_mut().filter(|study| study.id == id) else { return };
            match text.and_then(|text| LessonProgress::from_value(&study.to_value(), &text)) {
                Ok(translated) => *study = translated,
                Err(why) => page.playground.notice = Some(why),
            }
        });
    });
}

fn markdown(parent: Element, nodes: &[Node]) -> Element {
    nodes.iter().fold(parent, |parent, node| {
        let element = match &node.form {
            Form::Text(text) => return parent.text(text),
            Form::Checkbox(_) | Form::FrontMatter => return parent,
            Form::Fence(words) => return parent.child(code(words, node.text())),
            Form::Heading(_) => tag("p.heading"),
            Form::Link(address) => {
                tag("a").attribute("href", address).attribute("target", "_blank").attribute("rel", "noreferrer")
            }
            Form::Element(name) => tag(name),
        };
        parent.child(markdown(element, &node.children))
    })
}

fn code(language: &str, text: String) -> Element {
    let block = tag("div.code").child(tag("pre").text(text.trim_end()));
    let run = ["sh", "bash", "shell"].contains(&language).then(|| {
        tag("button.small").text(&tr("Run")).on_click(move |page| {
            page.bring_up(Panel::Terminal);
            terminal::submit(commands_in(&text).join("\n"));
        })
    });
    block.maybe(run)
}

fn change_study(change: fn(&mut LessonProgress)) -> impl Fn(&mut Page) {
    move |page| page.playground.study.iter_mut().for_each(change)
}

fn task(study: &LessonProgress, index: usize, task: &Task) -> Element {
    let (is_done, answer, is_question) = (index < study.solved, study.answers[index], !task.choices.is_empty());
    let (state, label) = match (is_done, is_question) {
        (false, false) => ("open", tr("Goal")),
        (false, true) if task.check.is_empty() => ("open", tr("Question")),
        (false, true) => ("open", tr("Predict")),
        (true, false) => ("done", tr("Done")),
        (true, true) if answer == Some(task.answer) => ("done", tr("Right")),
        (true, true) => ("missed", tr("Not quite")),
    };
    let choice = |(number, words): (usize, &Vec<Node>)| {
        let verdict = (is_done && number == task.answer).then(|| tag("span.unseen").text(&tr("The right answer")));
        tag("button")
            .state("aria-pressed", answer == Some(number))
            .state("aria-disabled", answer.is_some())
            .flag("data-right", verdict.is_some())
            .child(markdown(tag("span"), words))
            .maybe(verdict)
            .on_click(move |page| {
                if !is_done {
                    page.playground.answer(number)
                }
            })
    };
    let hints = &task.hints[..if is_done { 0 } else { study.hints_shown.min(task.hints.len()) }];
    let has_hint = hints.len() < task.hints.len();
    let help = (!is_done && (has_hint || !study.awaits_answer())).then(|| {
        let words =
            if task.solution.is_empty() { tr("Now press Step to find out.") } else { tr("Now try it, and see.") };
        let nudge = answer.map(|_| tag("span.next").text(&words));
        let more = if has_hint {
            button(&tr("Hint")).on_click(change_study(|study| study.hints_shown += 1))
        } else {
            button(&tr("Show me")).on_click(|page| page.playground.show_solution())
        };
        tag("div.actions").maybe(nudge).child(more)
    });
    let verdict = tag("p.state").child(icon(if state == "done" { "check" } else { "flag" })).text(&label);
    let card =
        tag("section.task").attribute("data-state", state).child(verdict).child(markdown(tag("h3"), &task.title));
    card.child(markdown(tag("div.prose"), &task.prose))
        .child(tag("div.answers").children(task.choices.iter().enumerate().map(choice)))
        .child(markdown(tag("div.prose"), hints))
        .maybe(help)
        .maybe(is_done.then(|| markdown(tag("div.prose"), &task.afterword)))
}

fn onward(study: &LessonProgress) -> Element {
    let (part, following) = (study.part, study.number().and_then(|number| COURSE.get(number)));
    let button = match following {
        _ if part + 1 < study.lesson.parts.len() => {
            let label = if study.task().is_some() { tr("Skip") } else { tr("Next") };
            button(&label).on_click(move |page| page.playground.turn_to(part + 1))
        }
        Some((id, _)) => button(&tr("Next lesson")).on_click(|_| opening::open_soon(map! {"lesson": *id})),
        None => button(&tr("Finish")).on_click(|page| page.playground.study = None),
    };
    button.flag("data-primary", study.task().is_none())
}

pub fn view(page: &Page, study: &LessonProgress) -> Element {
    let (part, present) = (study.present_part(), study.part);
    let title = match study.number() {
        Some(number) => format!("{number} · {}", study.lesson.title),
        None => study.lesson.title.clone(),
    };
    let leave = icon_button("close", &tr("Leave the lesson")).on_click(|page| page.playground.study = None);
    let stop = |(index, part): (usize, &Part)| {
        let is_done = study.done.contains(&index);
        let name = if is_done { format!("{} ({})", part.title, tr("Done")) } else { part.title.clone() };
        let stop = tag("button").label(&name).state("aria-current", index == present).flag("data-done", is_done);
        stop.on_click(move |page| page.playground.turn_to(index))
    };
    let tasks = part.tasks.iter().enumerate().take(study.solved + 1).map(|(index, each)| task(study, index, each));
    let body = tag("div.reading")
        .attribute("tabindex", "0")
        .attribute("data-part", &format!("{} {present}", study.id))
        .child(tag("h2").text(&part.title))
        .child(markdown(tag("div.prose"), &part.prose))
        .child(tag("div").attribute("aria-live", "polite").children(tasks));
    let previous = button(&tr("Previous")).flag("disabled", present == 0);
    let all_panels = (!page.layout.is_embedded)
        .then(|| checkbox(&tr("All panels"), page.layout.shows_all, |page| page.layout.shows_all ^= true));
    let foot = tag("div.foot")
        .child(previous.on_click(move |page| page.playground.turn_to(present.saturating_sub(1))))
        .maybe(all_panels)
        .child(onward(study));
    tag("section.lesson")
        .region(&tr("Lesson"))
        .child(tag("div.head").child(tag("span").text(&title)).maybe((!page.layout.is_embedded).then_some(leave)))
        .child(
            tag("div.parts")
                .named(&say!("Part {number} of {count}", number = present + 1, count = study.lesson.parts.len()))
                .attribute("role", "group")
                .children(study.lesson.parts.iter().enumerate().map(stop)),
        )
        .child(body)
        .child(foot)
}
