//! The page. Each view is a function from the one [`Page`] to its HTML, and each control changes the page and redraws.

mod browser;
mod callbacks;
mod chart;
mod comparison;
mod dialogs;
mod dock;
mod driver;
mod editor;
mod explanation;
mod header;
mod inspector;
mod layout;
mod lesson;
mod nodes;
mod opening;
mod picture;
mod sharing;
mod terminal;
mod transport;
mod widgets;

use crate::phrase::{set_language, tr};
use crate::value::{Value, json};
use crate::workspace::Playground;
use crate::workspace::comparison::Comparison;
use crate::workspace::examples::EXAMPLES;
use crate::workspace::panels::Panel;
use std::cell::RefCell;
use widgets::{Element, tag};
use yew::prelude::*;

/// The playground, and the choices that only concern how it is shown.
#[derive(Default)]
pub struct Page {
    playground: Playground,
    /// While there is one, it takes the playground's place.
    comparison: Option<Comparison>,
    layout: layout::Layout,
    menu: Option<header::Menu>,
    dialog: Option<dialogs::Dialog>,
    long_run: Option<driver::LongRun>,
    speed: transport::Speed,
    recall: terminal::Recall,
    /// A folded step whose run the explanation lists.
    unfolded: Option<usize>,
    /// The open file has been handed to CodeMirror, which replaces the plain text area.
    has_editor: bool,
    /// The browser refuses to store the work.
    is_unsaved: bool,
    /// Play waits meanwhile.
    is_off_screen: bool,
}

thread_local! {
    static PAGE: RefCell<Page> = RefCell::default();
    static REDRAW: RefCell<Option<UseForceUpdateHandle>> = const { RefCell::new(None) };
}

pub fn start() {
    yew::set_custom_panic_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    prepare(&json::parse(&browser::options()).unwrap_or_default());
    yew::Renderer::<App>::with_root(browser::root()).render();
}

/// `options` is described by the type `Options` in `static/page/bridge.js`.
fn prepare(options: &Value) {
    set_language(options.str_at("catalogue"));
    PAGE.with_borrow_mut(|page| {
        page.playground = Playground::new((!options.bool_at("isBlank")).then_some(&EXAMPLES[0]));
        page.configure(options.bool_at("isEmbedded"), options.str_at("panels"));
        page.catch_up();
    });
}

/// Does nothing. It stays so that programs which call it still compile.
#[doc(hidden)]
pub fn rehearse() {}

/// Changes the page, and draws it again.
fn update<T>(change: impl FnOnce(&mut Page) -> T) -> T {
    let result = update_unseen(change);
    redraw();
    result
}

/// Changes the page, and leaves the drawing to the caller.
fn update_unseen<T>(change: impl FnOnce(&mut Page) -> T) -> T {
    PAGE.with_borrow_mut(|page| {
        let result = change(page);
        page.catch_up();
        driver::schedule(page);
        result
    })
}

fn redraw() {
    if let Some(handle) = REDRAW.with_borrow(Clone::clone) {
        handle.force_update();
    }
}

impl Page {
    /// Brings up to date all that follows from the cluster and the files.
    fn catch_up(&mut self) {
        lesson::follow(self);
        self.playground.refresh_review();
        callbacks::report_steps(self);
    }

    fn is_playing(&self) -> bool {
        self.comparison.as_ref().map_or(self.playground.is_playing, |comparison| comparison.is_playing)
    }
}

#[function_component]
fn App() -> Html {
    REDRAW.set(Some(use_force_update()));
    use_effect_with((), |()| callbacks::connect());
    use_effect(|| {
        editor::synchronise();
        browser::after_draw();
    });
    PAGE.with_borrow(|page| view(page).into())
}

fn view(page: &Page) -> Element {
    let playground = &page.playground;
    let side = match &playground.selected {
        Some(key) if page.comparison.is_none() => Some(inspector::view(playground, key)),
        _ => page.shows(Panel::Explanation).then(|| explanation::view(page)),
    };
    let stage = (page.shows(Panel::Picture) || page.shows(Panel::Chart)).then(|| {
        tag("section.stage")
            .region(&tr("Cluster"))
            .maybe(page.shows(Panel::Picture).then(|| picture::view(playground)))
            .maybe(page.shows(Panel::Chart).then(|| chart::of_playground(playground)).flatten())
    });
    let main = tag("main")
        .maybe(playground.study.as_ref().filter(|_| page.comparison.is_none()).map(|study| lesson::view(page, study)))
        .child(editor::view(page))
        .maybe(stage)
        .maybe(page.comparison.as_ref().map(comparison::view))
        .maybe(side);
    tag("div.frame")
        .attribute("data-highlight", page.highlight().unwrap_or_default())
        .child(header::view(page))
        .child(main)
        .child(transport::view(page))
        .child(dock::view(page))
        .child(header::notice(page))
        .child(dialogs::view(page))
        .child(explanation::announcement(playground, page.speed.pause() >= 1000))
}
