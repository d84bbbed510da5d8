//! The top bar with its Examples menu, and the notice of a command that failed.

use super::widgets::{Element, icon, icon_button, tag};
use super::{Page, browser, driver};
use crate::workspace::Playground;
use crate::workspace::examples::{EXAMPLES, Example};

pub fn view(page: &Page) -> Element {
    let current = page.playground.example.map(|example| tag("span.current").phrase(&(example.title)()));
    let opener =
        tag("button.plain.opener").state("aria-expanded", page.is_menu_open).text("Examples").child(icon("down"));
    let menu = tag("nav.examples")
        .child(opener.on_click(|page| page.is_menu_open ^= true))
        .maybe(page.is_menu_open.then(menu));
    let undo = page
        .playground
        .undo_label()
        .map(|label| tag("button.small").phrase(&label).on_click(|page| page.playground.undo_reset()));
    tag("header")
        .child(tag("h1").child(icon("logo")).text("kubestep"))
        .child(menu)
        .maybe(current)
        .maybe(undo)
        .child(tag("button.plain.scaffold").text("New operator").on_click(|_| browser::ask_for_operator()))
        .child(tag("span.version").text("Simulates Kubernetes 1.34"))
        .child(icon_button("theme", "Switch between light and dark").on_click(|_| browser::toggle_theme()))
}

fn entry(example: Option<&'static Example>) -> Element {
    let (title, blurb) = example
        .map_or((crate::say!("Empty cluster"), crate::say!("Three nodes, for a manifest of your own.")), |it| {
            ((it.title)(), (it.blurb)())
        });
    tag("button").child(tag("strong").phrase(&title)).child(tag("span").phrase(&blurb)).on_click(move |page| {
        page.is_menu_open = false;
        match example.filter(|example| example.has_operator()) {
            Some(_) => driver::with_interpreter(move |page| page.playground.open(example)),
            None => page.playground.open(example),
        }
    })
}

fn menu() -> Element {
    let groups: Vec<&[Example]> = EXAMPLES.chunk_by(|a, b| (a.group)() == (b.group)()).collect();
    let column = |(index, group): (usize, &&'static [Example])| {
        let entries = group.iter().map(Some).chain((index + 1 == groups.len()).then_some(None)).map(entry);
        tag("div").child(tag("h2").phrase(&(group[0].group)())).children(entries)
    };
    tag("div.menu").children(groups.iter().enumerate().map(column))
}

pub fn notice(playground: &Playground) -> Element {
    let content = playground.notice.as_ref().map(|notice| {
        tag("div")
            .child(tag("span").phrase(notice))
            .child(icon_button("close", "Dismiss").on_click(|page| page.playground.notice = None))
    });
    tag("div.notice").attribute("role", "status").maybe(content)
}
