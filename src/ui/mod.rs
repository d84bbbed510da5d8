//! The page. Each view is a function from the one [`Page`] to its HTML, and each control changes the page and redraws.

mod browser;
mod chart;
mod dock;
mod driver;
mod editor;
mod explanation;
mod header;
mod inspector;
mod nodes;
mod picture;
mod terminal;
mod transport;
mod widgets;

use crate::workspace::Playground;
use crate::workspace::examples::EXAMPLES;
use std::cell::RefCell;
use widgets::tag;
use yew::prelude::*;

/// The playground, and the choices that only concern how it is shown.
#[derive(Default)]
pub struct Page {
    playground: Playground,
    tab: dock::Tab,
    is_dock_closed: bool,
    is_menu_open: bool,
    speed: transport::Speed,
    recall: terminal::Recall,
    /// The open file has been handed to CodeMirror, which replaces the plain text area.
    has_editor: bool,
}

thread_local! {
    static PAGE: RefCell<Page> = RefCell::default();
    static REDRAW: RefCell<Option<UseForceUpdateHandle>> = const { RefCell::new(None) };
}

pub fn start() {
    std::panic::set_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    let mut playground = Playground::new((!browser::has_parameter("blank")).then_some(&EXAMPLES[0]));
    playground.refresh_review();
    PAGE.with_borrow_mut(|page| page.playground = playground);
    yew::Renderer::<App>::with_root(browser::root()).render();
}

/// Changes the page, and draws it again.
fn update<T>(change: impl FnOnce(&mut Page) -> T) -> T {
    let result = PAGE.with_borrow_mut(change);
    redraw();
    result
}

fn redraw() {
    PAGE.with_borrow_mut(|page| {
        page.playground.refresh_review();
        driver::schedule(page);
    });
    if let Some(handle) = REDRAW.with_borrow(Clone::clone) {
        handle.force_update();
    }
}

#[function_component]
fn App() -> Html {
    REDRAW.set(Some(use_force_update()));
    use_effect_with((), |()| driver::connect());
    use_effect(|| {
        editor::synchronise();
        browser::after_draw();
    });
    PAGE.with_borrow(|page| {
        let playground = &page.playground;
        let side = playground
            .selected
            .as_ref()
            .map_or_else(|| explanation::view(playground), |key| inspector::view(playground, key));
        let stage = tag("section.stage")
            .attribute("aria-label", "Cluster")
            .child(picture::view(playground))
            .maybe(chart::view(playground));
        let main = tag("main").child(editor::view(page)).child(stage).child(side);
        let parts = [header::view(page), main, transport::view(page), dock::view(page), header::notice(playground)];
        parts.into_iter().map(Html::from).collect()
    })
}
