//! The keys that work anywhere on the page.

use super::hooks::{closest, use_window_event};
use super::store::Store;
use crate::workspace::page::{Action, LayoutAction, TransportAction};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// A presenter's clicker sends Page Down and Page Up.
fn action_of(key: &str) -> Option<Action> {
    Some(Action::Transport(match key {
        "ArrowRight" | "PageDown" => TransportAction::Step,
        "ArrowLeft" | "PageUp" => TransportAction::Back,
        " " => TransportAction::TogglePlay,
        "Home" => TransportAction::Seek(0),
        "End" => TransportAction::Seek(usize::MAX),
        "Escape" => return Some(Action::Layout(LayoutAction::Deselect)),
        _ => return None,
    }))
}

/// Whether the element that has the focus has a use of its own for the key.
fn is_taken_by(target: &Element, key: &str, clicked: Option<&Element>) -> bool {
    let is = |selector| target.matches(selector).unwrap_or(false);
    let is_typing = closest(target, "textarea, select, input:not([type=range]), .cm-editor, dialog").is_some();
    let moves_slider = is("input[type=range]") && !key.starts_with("Page") && key != " ";
    // Space presses a button that was reached by keyboard, but not one that merely kept the focus after a click.
    let presses_button = key == " " && is("button") && clicked != Some(target);
    // A panel that was reached by keyboard scrolls with its usual keys.
    let scrolls = is("[tabindex]:focus-visible") && !key.starts_with("Arrow") && key != "Escape";
    is_typing || moves_slider || presses_button || scrolls
}

#[hook]
pub(super) fn use_shortcuts(store: Store) {
    let clicked = use_mut_ref(|| None::<Element>);
    let note_click = {
        let clicked = clicked.clone();
        Callback::from(move |event: Event| {
            let is_by_pointer = event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 0);
            let target = event.target_dyn_into::<Element>().filter(|_| is_by_pointer);
            clicked.replace(target.and_then(|target| closest(&target, "button")));
        })
    };
    let press = Callback::from(move |event: Event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let key = event.key();
        let is_chord = event.ctrl_key() || event.meta_key() || event.alt_key();
        let target = event.target_dyn_into::<Element>();
        let is_taken = target.is_some_and(|target| is_taken_by(&target, &key, clicked.borrow().as_ref()));
        if let Some(action) = action_of(&key).filter(|_| !is_chord && !is_taken) {
            event.prevent_default();
            store.dispatch(action);
        }
    });
    use_window_event("click", note_click);
    use_window_event("keydown", press);
}
