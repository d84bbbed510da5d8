//! The one modal dialog, and its smaller contents. The browser checks a form, and `static/page/controls.js` submits it.

use super::sharing::{self, Sharing};
use super::widgets::{Element, button, icon_button, tag};
use super::{Page, browser};
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::value::{Value, json};

pub enum Dialog {
    Share(Sharing),
    Embed(Sharing),
    Saved,
    Operator,
    LessonAddress,
}

pub fn view(page: &Page) -> Element {
    page.dialog.as_ref().map_or(tag("dialog"), |dialog| open(page, dialog))
}

fn open(page: &Page, dialog: &Dialog) -> Element {
    let (title, content) = match dialog {
        Dialog::Share(sharing) => (tr("Share this step"), sharing::share(page, sharing)),
        Dialog::Embed(sharing) => (tr("Embed in your page"), sharing::embed(page, sharing)),
        Dialog::Saved => (tr("Saved work"), saved()),
        Dialog::Operator => (tr("New operator"), operator()),
        Dialog::LessonAddress => (tr("Open a lesson"), lesson_address()),
    };
    let close = icon_button("close", &tr("Close")).on_click(|page| page.dialog = None);
    let head = tag("div.head").child(tag("h2").text(&title)).child(close);
    tag("dialog").flag("data-open", true).attribute("aria-label", &title).child(head).child(content)
}

fn input(name: &str, value: &str, pattern: &str) -> Element {
    let input = tag("input").attribute("data-value", value).attribute("pattern", pattern).flag("required", true);
    tag("label").text(name).child(input.attribute("spellcheck", "false"))
}

fn form(action: &str, about: &str, inputs: Vec<Element>, submit: &str) -> Element {
    let submit = tag("div.actions").child(button(submit).flag("data-primary", true));
    tag("form").attribute("data-action", action).child(tag("p.muted").text(about)).children(inputs).child(submit)
}

fn operator() -> Element {
    let inputs = vec![
        input(&tr("Group"), "demo.example.com", r"[a-z0-9\-]+(\.[a-z0-9\-]+)+"),
        input(&tr("Version"), "v1", "v[a-z0-9]+"),
        input(&tr("Kind"), "Website", "[A-Z][A-Za-z0-9]*"),
    ];
    form("operator", &tr("Writes a CRD, a sample and a working reconciler, each in a tab."), inputs, &tr("Create"))
}

fn lesson_address() -> Element {
    let about = tr("The address of a Markdown file. A server on another origin must allow it with CORS.");
    form("lesson", &about, vec![input("URL", "", ".*[.\\/].*")], &tr("Open"))
}

fn saved() -> Element {
    let row = |saved: &Value| {
        let act = |name: &str, action: fn(&str)| {
            let slot = saved.get("slot").text();
            button(name).on_click(move |_| action(&slot))
        };
        let (is_present, when) = (saved.bool_at("isPresent"), saved.str_at("when"));
        let about =
            say!("{when} · step {position}", when = Phrase::verbatim(when), position = saved.int_at("position"));
        let name = tag("div")
            .child(tag("strong").text(saved.str_at("title")))
            .maybe(is_present.then(|| tag("span.badge").text(&tr("in this tab"))))
            .maybe((!when.is_empty()).then(|| tag("p.muted").text(&about.to_string())));
        let actions = tag("div.actions")
            .child(act(&tr("Open"), browser::open_saved).flag("disabled", is_present))
            .child(act(&tr("Export"), browser::export_saved))
            .child(act(&tr("Delete"), browser::delete_saved).flag("disabled", is_present));
        tag("li").child(name).child(actions)
    };
    let all = json::parse(&browser::list_saved()).unwrap_or_default();
    let about =
        tr("Work is saved in this browser as you go. Each tab, link and example that you work on has its own entry.");
    tag("div")
        .child(tag("p.muted").text(&about))
        .child(tag("ul.saved").children(all.items().iter().map(row)))
        .child(tag("div.actions").child(button(&tr("Import a file")).on_click(|_| browser::choose_files("work"))))
}
