//! The editor's tabs, and Apply with what it would do.

use super::widgets::{Element, button, icon_button, tag};
use super::{PAGE, Page, browser, update};
use crate::shell::File;
use crate::shell::advice::with_line;
use crate::value::{Value, json};
use crate::workspace::review::{Finding, Level, Review};
use crate::workspace::{Playground, Prompt, completion};
use crate::{map, say};
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    /// What the editor was last given.
    static SHOWN: RefCell<Option<(File, Vec<Finding>)>> = const { RefCell::new(None) };
}

pub fn view(page: &Page) -> Element {
    let playground = &page.playground;
    let tab = |file: &File| {
        let (name, closing) = (file.name.clone(), file.name.clone());
        tag("span.tab")
            .flag("data-open", playground.file() == Some(file))
            .child(button(&name).on_click(move |page| page.playground.open_file = name.clone()))
            .child(
                icon_button("close", &format!("Close {closing}"))
                    .on_click(move |page| page.playground.close_file(&closing)),
            )
    };
    let tabs = tag("div.tabs")
        .child(tag("div.files").children(playground.session.desk.files.iter().map(tab)))
        .maybe(playground.closed_file.as_ref().map(|file| {
            icon_button("reset", &format!("Reopen {}", file.name)).on_click(|page| page.playground.reopen_file())
        }))
        .child(icon_button("plus", "New file").on_click(|page| page.playground.add_file("new.yaml", "")))
        .child(icon_button("open", "Open files").on_click(|_| browser::choose_files()));
    let plain = (!page.has_editor).then(|| {
        let area = tag("textarea")
            .label("YAML")
            .attribute("spellcheck", "false")
            .value(playground.file().map_or("", |file| &file.text));
        area.on_input(|page, text| write(&mut page.playground, "", &text))
    });
    let host = tag("div").attribute("id", "editor");
    tag("section.source")
        .attribute("aria-label", "Editor")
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
                        .then(|| tag("button.small").text("Fix").on_click(move |_| browser::apply_fix(index))),
                )
        }
        (_, []) if review.object_count == 0 => tag("p").phrase(&say!("Paste a Deployment here, or drop a file.")),
        (_, []) => tag("p").phrase(&say!("Changes nothing: the cluster has this already.")),
        (_, effects) => {
            let more = (effects.len() > 2).then(|| say!("And {count:more change}.", count = effects.len() - 2));
            tag("p.effect").children(effects.iter().take(2).chain(&more).map(|effect| tag("span").phrase(effect)))
        }
    };
    let apply = button(if playground.is_editing() {
        "Save"
    } else if playground.file().is_some_and(File::is_script) {
        "Run"
    } else {
        "Apply"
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
pub fn edit(name: String, text: String) -> String {
    update(|page| write(&mut page.playground, &name, &text));
    String::new()
}

/// Called by the editor for completions, which it gets as JSON.
pub fn suggest(before: String, after: String) -> String {
    let entry = |it: completion::Suggestion| map! {"label": it.label, "apply": it.text, "detail": it.detail};
    json::compact(&Value::list(completion::suggest(&before, &after).into_iter().map(entry)))
}

/// Gives the editor the open file and its findings, if they are not what it has.
pub fn synchronise() {
    let wanted = PAGE.with_borrow(|page| {
        let file = page.playground.file().cloned().unwrap_or(File { name: "".into(), text: "".into() });
        Some((file, page.playground.review().findings.clone()))
    });
    let Some((file, findings)) = wanted.clone().filter(|_| SHOWN.replace(wanted.clone()) != wanted) else { return };
    if file.is_script() && !crate::operator::is_loaded() {
        super::driver::with_interpreter(|page| page.playground.forget_review());
    }
    let finding = |Finding { level, note, message }: &Finding| {
        let fix = Value::list(note.fix.iter().map(|(line, text)| map! {"line": *line, "text": text.as_deref()}));
        let severity = ["error", "warning", "hint"][*level as usize];
        map! {"line": note.line, "severity": severity, "advice": note.advice.to_string(), "message": message.as_str(), "fix": fix}
    };
    browser::show_file(&file.name, &file.text, &json::compact(&Value::list(findings.iter().map(finding))));
}
