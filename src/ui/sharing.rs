//! The Share and Embed dialogs.

use super::dialogs::Dialog;
use super::layout::embedded_panels;
use super::widgets::{Element, button, checkbox, choice, icon, section, tag};
use super::{Page, browser, dock, update};
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::workspace::chart::{Chart, chart};
use crate::workspace::panels::Panel;
use crate::workspace::saving;
use crate::workspace::snippet::Snippet;

/// Chat and mail programs cut links that are much longer than this.
const LONG_LINK: usize = 8000;

pub struct Sharing {
    snippet: Snippet,
    holds_secret: bool,
}

/// Opens one of the two dialogs, once the work has been packed for a link.
pub fn open(page: &mut Page, embeds: bool) {
    page.playground.is_playing = false;
    let (work, holds_secret) = (saving::encode(&page.playground), saving::holds_secret(&page.playground));
    wasm_bindgen_futures::spawn_local(async move {
        let code = browser::pack(&work).await.as_string().unwrap_or_default();
        let snippet = Snippet { site: browser::site_url(), code, file: None, panels: None, autoplays: false };
        let sharing = Sharing { snippet, holds_secret };
        update(|page| page.dialog = Some(if embeds { Dialog::Embed(sharing) } else { Dialog::Share(sharing) }));
    });
}

fn warning(words: Phrase) -> Element {
    tag("p.obstacle").attribute("role", "alert").child(icon("flag")).child(tag("span").phrase(&words))
}

fn secret_warning(sharing: &Sharing) -> Option<Element> {
    let words =
        say!("This work holds a Secret. Anyone who gets it can read the Secret, even one that you have since deleted.");
    sharing.holds_secret.then(|| warning(words))
}

fn copyable(id: &'static str, name: &str, text: &str) -> Element {
    let area = tag("textarea").attribute("id", id).label(name).flag("readonly", true).attribute("data-value", text);
    let copy = button(&tr("Copy")).flag("data-primary", id != "frame").on_click(move |_| browser::copy(id));
    tag("div.copyable").child(area).child(tag("div").child(copy).child(tag("p.muted").attribute("role", "status")))
}

fn chart_of(page: &Page) -> Option<Chart<'_>> {
    chart(&page.playground.session.sim, page.playground.selected.as_ref())
}

pub fn share(page: &Page, sharing: &Sharing) -> Element {
    let link = sharing.snippet.link();
    let about = say!(
        "The link holds the files, the commands and step {position}, so everyone sees the same pods. No server gets any of it.",
        position = page.playground.session.sim.position()
    );
    let too_long = (link.len() > LONG_LINK).then(|| {
        warning(say!("At {count} characters, some programs will cut this link. A file is safer.", count = link.len()))
    });
    let export = |label: &str, name: &'static str, write: fn(&Page) -> String| {
        button(label).attribute("title", name).on_click(move |page| browser::download(name, &write(page)))
    };
    let files = tag("div.actions")
        .child(export(&tr("Export the work"), "work.kubestep.json", |page| saving::encode(&page.playground)))
        .child(export(&tr("Export a transcript"), "transcript.txt", |page| saving::transcript(&page.playground)))
        .child(
            export(&tr("Export the chart"), "chart.svg", |page| {
                chart_of(page).map(Chart::into_svg).unwrap_or_default()
            })
            .flag("disabled", chart_of(page).is_none()),
        )
        .child(button(&tr("Import a file")).on_click(|_| browser::choose_files("work")));
    tag("div")
        .child(tag("p.muted").phrase(&about))
        .maybe(secret_warning(sharing))
        .maybe(too_long)
        .child(copyable("link", &tr("Link"), &link))
        .child(section(&tr("Files"), files))
}

fn change(page: &mut Page, edit: impl FnOnce(&mut Snippet)) {
    if let Some(Dialog::Embed(sharing)) = &mut page.dialog {
        edit(&mut sharing.snippet);
    }
}

pub fn embed(page: &Page, sharing: &Sharing) -> Element {
    let snippet = &sharing.snippet;
    let file = page.playground.file().filter(|file| Snippet::can_hold(file)).cloned();
    let starts = [say!("Start at this step")].into_iter();
    let starts = starts.chain(file.as_ref().map(|file| say!("Start by applying {name}", name = file.name)));
    let start = choice(
        &tr("Start"),
        starts.map(|it| it.to_string()).collect(),
        snippet.file.is_some().into(),
        move |page, at| change(page, |snippet| snippet.file = file.clone().filter(|_| at == 1)),
    );
    let autoplay = checkbox(&tr("Play by itself"), snippet.autoplays, |page| change(page, |it| it.autoplays ^= true));
    let shown = snippet.panels.unwrap_or(embedded_panels());
    let panel = |panel: Panel| {
        checkbox(&dock::title(panel), shown.has(panel), move |page| {
            change(page, |it| it.panels = Some(shown.toggled(panel)))
        })
    };
    tag("div")
        .maybe(secret_warning(sharing))
        .child(tag("div.actions").child(start).child(autoplay))
        .child(section(&tr("Panels"), tag("div.actions").children(Panel::ALL.map(panel))))
        .child(section(&tr("One tag"), copyable("element", &tr("One tag"), &snippet.element())))
        .child(section(&tr("Or a plain iframe, at this step"), copyable("frame", "iframe", &snippet.frame())))
}
