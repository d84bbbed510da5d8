//! The page in a browser. Components draw view models and send actions to the store, which carries out the effects.

mod app;
mod browser;
mod chart;
mod comparison;
mod containers;
mod dialogs;
mod dock;
mod editor;
mod effects;
mod explanation;
mod exports;
mod header;
mod hooks;
mod inspector;
mod keys;
mod lesson;
mod map;
mod notices;
mod picture;
mod store;
mod transport;
mod why;
mod widgets;

use crate::workspace::page::{Options, State};
use app::{App, AppProps};
use std::rc::Rc;
use store::Store;
use yew::Properties;

/// What most components take.
#[derive(Properties, PartialEq)]
struct Props<T: PartialEq> {
    view: Rc<T>,
}

pub fn start() {
    yew::set_custom_panic_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    let options: Options = browser::from_js(browser::options());
    let store = Store::new(State::new(&options, browser::now));
    yew::Renderer::<App>::with_root_and_props(browser::root(), AppProps { store }).render();
}

/// Earlier builds ran this to choose what to download first. It has nothing left to do.
#[doc(hidden)]
pub fn rehearse() {}
