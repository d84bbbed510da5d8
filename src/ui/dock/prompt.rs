//! The keys of the terminal's prompt.

use crate::ui::browser;
use crate::ui::store::Store;
use crate::workspace::Pane;
use crate::workspace::page::TerminalAction;
use js_sys::JsString;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// The code of a key that an input method has taken. Safari ends a composition before it reports the Enter that did so,
/// and only this tells that Enter from the user's next.
const COMPOSING: u32 = 229;

pub(super) fn press_key(store: &Store, pane: Pane, event: &KeyboardEvent) {
    let Some(prompt) = event.target_dyn_into::<HtmlTextAreaElement>() else { return };
    if event.is_composing() || event.key_code() == COMPOSING {
        return;
    }
    if event.key() == "Escape" {
        _ = prompt.blur();
    } else if let Some(action) = action_of(event, &prompt) {
        event.prevent_default();
        // With nothing to drop or to stop here, Ctrl-C is meant for the other terminal.
        let is_for_other = prompt.value().is_empty() && store.state().playground.waits_only_beside(pane);
        let action =
            if is_for_other && action == TerminalAction::Cancel { TerminalAction::InterruptAny } else { action };
        store.dispatch(action.in_pane(pane));
    }
}

/// Any other key is left to the text area, as are the arrows inside a command of several lines.
fn action_of(event: &KeyboardEvent, prompt: &HtmlTextAreaElement) -> Option<TerminalAction> {
    let text = prompt.value();
    let (start, end) = (prompt.selection_start().ok()??, prompt.selection_end().ok()??);
    // The selection is counted in UTF-16.
    let units = JsString::from(text.as_str());
    let (before, after) = (String::from(units.slice(0, start)), String::from(units.slice(end, units.length())));
    match event.key().as_str() {
        "Enter" if !event.shift_key() => Some(TerminalAction::Enter(text)),
        "Tab" if !event.shift_key() && !before.trim().is_empty() => Some(TerminalAction::Complete { before, after }),
        "ArrowUp" if !before.contains('\n') => Some(TerminalAction::Earlier(text)),
        "ArrowDown" if !after.contains('\n') => Some(TerminalAction::Later(text)),
        "c" if event.ctrl_key() && start == end && !browser::has_selection() => Some(TerminalAction::Cancel),
        "d" if event.ctrl_key() && text.is_empty() => Some(TerminalAction::EndInput),
        _ => None,
    }
}
