//! The editor's tabs, and Apply with what it would do.

use super::widgets::{Element, button, icon_button, tag};
use super::{PAGE, Page, browser, update};
use crate::kubectl::advice::with_line;
use crate::phrase::tr;
use crate::shell::File;
use crate::value::{Value, json};
use crate::workspace::panels::Panel;
use crate::workspace::review::{Finding, Level, Review};
use crate::workspace::{Playground, Prompt, completion};
use crate::{map, operator, say};
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    /// What the editor was last given.
    static SHOWN: RefCell<Option<Shown>> = const { RefCell::new(None) };
}

/// A file, its findings, and the lines that a lesson marks.
type Shown = (File, Vec<Finding>, (i64, i64));

pub fn view(page: &Page) -> Element {
    let playground = &page.playground;
    let tab = |file: &File| {
        let (name, closing) = (file.name.clone(), file.name.clone());
        tag("span.tab")
            .flag("data-open", playground.file() == Some(file))
            .child(button(&name).on_click(move |page| page.playground.open_file = name.clone()))
            .child(
                icon_button("close", &say!("Close {name}", name = closing).to_string())
                    .on_click(move |page| page.playground.close_file(&closing)),
            )
    };
    let tabs = tag("div.tabs")
        .child(tag("div.files").children(playground.session.desk.files.iter().map(tab)))
        .maybe(playground.closed_file.as_ref().map(|file| {
            icon_button("reset", &say!("Reopen {name}", name = file.name).to_string())
                .on_click(|page| page.playground.reopen_file())
        }))
        .child(icon_button("plus", &tr("New file")).on_click(|page| page.playground.add_file("new.yaml", "")))
        .child(icon_button("open", &tr("Open files")).on_click(|_| browser::choose_files("")));
    let plain = (!page.has_editor).then(|| {
        let area = tag("textarea")
            .label(&tr("File"))
            .attribute("spellcheck", "false")
            .value(playground.file().map_or("", |file| &file.text));
        area.on_input(|page, text| write(&mut page.playground, "", &text))
    });
    let host = tag("div").attribute("id", "editor");
    tag("section.source")
        .region(&tr("Editor"))
        .flag("hidden", !page.shows(Panel::Editor))
        .child(tabs)
        .child(tag("div.text").maybe(plain).child(host))
        .child(apply_bar(playground))
}

fn apply_bar(playground: &Playground) -> Element {
    let review: Rc<Review> = playground.review();
    let verdict = match (review.findings.iter().position(|finding| finding.level == Level::Error), &review.effects[..])
    {
        (Some(index), _) => {
            let note = &review.findings[index].note;
            let line = note.line;
            tag("p.error")
                .child(tag("button.link").phrase(&with_line(note)).on_click(move |_| browser::go_to_line(line)))
                .maybe(
                    (!note.fix.is_empty())
                        .then(|| tag("button.small").text(&tr("Fix")).on_click(move |_| browser::apply_fix(index))),
                )
        }
        (_, []) if review.object_count == 0 => tag("p").phrase(&say!("Paste a Deployment here, or drop a file.")),
        (_, []) => tag("p").phrase(&say!("Changes nothing: the cluster has this already.")),
        (_, effects) => {
            let more = (effects.len() > 2).then(|| say!("And {count:more change}.", count = effects.len() - 2));
            tag("p.effect").children(effects.iter().take(2).chain(&more).map(|effect| tag("span").phrase(effect)))
        }
    };
    let apply = button(&if playground.is_editing() {
        tr("Save")
    } else if playground.file().is_some_and(File::is_script) {
        tr("Run")
    } else {
        tr("Apply")
    })
    .attribute("title", "Ctrl+Enter")
    .flag("data-primary", playground.prompt() == Prompt::Apply)
    .flag("disabled", review.object_count == 0);
    tag("div.apply").child(apply.on_click(|page| page.playground.apply())).child(verdict)
}

/// With no name, it writes to the open file, or starts one.
fn write(playground: &mut Playground, name: &str, text: &str) {
    let name = if name.is_empty() {
        playground.file().map_or("app.yaml".into(), |file| file.name.clone())
    } else {
        name.into()
    };
    playground.session.desk.write(&name, text);
}

/// Called by the editor after each change.
pub fn edit(name: &str, text: &str) {
    update(|page| write(&mut page.playground, name, text));
}

/// Called by the editor for completions, which it gets as JSON.
pub fn suggest(before: String, after: String) -> String {
    let entry = |it: completion::Suggestion| map! {"label": it.label, "apply": it.text, "detail": it.detail};
    json::compact(&Value::list(completion::suggest(&before, &after).into_iter().map(entry)))
}

/// Has the editor given its file again, because the language of the findings has changed.
pub fn forget_shown() {
    SHOWN.take();
}

/// Gives the editor the open file and its findings, if they are not what it has.
pub fn synchronise() {
    let wanted = PAGE.with_borrow(|page| {
        let file = page.playground.file().cloned().unwrap_or(File { name: "".into(), text: "".into() });
        let view = page.playground.study.as_ref().map(|study| study.view());
        let lines =
            view.filter(|view| view.file.as_ref().is_none_or(|name| *name == file.name)).and_then(|view| view.lines);
        Some((file, page.playground.review().findings.clone(), lines.unwrap_or_default()))
    });
    let Some((file, findings, (first, last))) = wanted.clone().filter(|_| SHOWN.replace(wanted.clone()) != wanted)
    else {
        return;
    };
    if file.is_script() && !operator::is_loaded() {
        super::driver::with_interpreter(|page| page.playground.forget_review());
    }
    let finding = |Finding { level, note, message }: &Finding| {
        let fix = Value::list(note.fix.iter().map(|(line, text)| map! {"line": *line, "text": text.as_deref()}));
        let severity = ["error", "warning", "hint"][*level as usize];
        map! {"line": note.line, "severity": severity, "advice": note.advice.to_string(), "message": message.as_str(), "fix": fix}
    };
    let marks = map! {"findings": Value::list(findings.iter().map(finding)), "first": first, "last": last};
    browser::show_file(&file.name, &file.text, &json::compact(&marks));
}
