//! The keys that work anywhere on the page.

use super::browser;
use super::hooks::{closest, use_window_event};
use super::store::Store;
use crate::workspace::page::{Action, LayoutAction, TerminalAction, TransportAction};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// A presenter's clicker sends Page Down and Page Up, or the arrows.
fn action_of(key: &str, is_presenting: bool) -> Option<Action> {
    Some(Action::Transport(match key {
        "ArrowRight" | "PageDown" => TransportAction::Step,
        "ArrowLeft" | "PageUp" => TransportAction::Back,
        "ArrowDown" if is_presenting => TransportAction::Step,
        "ArrowUp" if is_presenting => TransportAction::Back,
        " " => TransportAction::TogglePlay,
        "Home" => TransportAction::Seek(0),
        "End" => TransportAction::Seek(usize::MAX),
        "Escape" => return Some(Action::Layout(LayoutAction::Escape)),
        _ => return None,
    }))
}

/// Whether the element that has the focus has a use of its own for the key.
fn is_taken_by(target: &Element, key: &str, clicked: Option<&Element>) -> bool {
    let is = |selector| target.matches(selector).unwrap_or(false);
    let is_typing = closest(target, "textarea, select, input:not([type=range]), .cm-editor, dialog").is_some();
    let moves_slider = is("input[type=range]") && !key.starts_with("Page") && key != " ";
    // Space presses a button that was reached by keyboard, but not one that merely kept the focus after a click.
    let presses_button = key == " " && is("button, summary") && clicked != Some(target);
    // A panel that was reached by keyboard scrolls with its usual keys.
    let scrolls = is("[tabindex]:focus-visible") && !key.starts_with("Arrow") && key != "Escape";
    is_typing || moves_slider || presses_button || scrolls
}

fn shortcut(event: &KeyboardEvent, clicked: Option<&Element>, is_presenting: bool) -> Option<Action> {
    let key = event.key();
    let target = event.target_dyn_into::<Element>();
    let is_in = |selector| target.as_ref().is_some_and(|target| closest(target, selector).is_some());
    if event.ctrl_key() && key == "c" {
        // A prompt sees to its own, and with a selection the keys copy.
        let is_free = !is_in(".prompt textarea, dialog") && !browser::has_selection();
        return is_free.then_some(Action::Terminal(TerminalAction::InterruptAny));
    }
    let is_chord = event.ctrl_key() || event.meta_key() || event.alt_key();
    // A clicker goes on working after the presenter has typed a command.
    let is_clicker = is_presenting && key.starts_with("Page");
    let is_taken = !is_clicker && target.as_ref().is_some_and(|target| is_taken_by(target, &key, clicked));
    action_of(&key, is_presenting).filter(|_| !is_chord && !is_taken)
}

#[hook]
pub(super) fn use_shortcuts(store: Store) {
    let clicked = use_mut_ref(|| None::<Element>);
    let note_click = {
        let clicked = clicked.clone();
        Callback::from(move |event: Event| {
            let is_by_pointer = event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 0);
            let target = event.target_dyn_into::<Element>().filter(|_| is_by_pointer);
            clicked.replace(target.and_then(|target| closest(&target, "button, summary")));
        })
    };
    let press = Callback::from(move |event: Event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let clicked = clicked.borrow().clone();
        let is_presenting = store.state().layout.is_presenting;
        if let Some(action) = shortcut(event, clicked.as_ref(), is_presenting) {
            if !event.ctrl_key() {
                event.prevent_default();
            }
            store.dispatch(action);
        }
    });
    use_window_event("click", note_click);
    use_window_event("keydown", press);
}
