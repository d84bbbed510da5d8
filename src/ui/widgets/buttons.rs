//! Buttons, each of which sends one action.

use super::{aria, flag, icon};
use crate::ui::store::Store;
use crate::value::Text;
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::view::{ControlView, Link};
use yew::prelude::*;

pub(in crate::ui) fn button(store: &Store, label: Text, action: Action) -> Html {
    primary_button(store, label, action, false)
}

/// `is_next` marks it as what the user most likely wants now.
pub(in crate::ui) fn primary_button(store: &Store, label: Text, action: Action, is_next: bool) -> Html {
    html! { <button data-primary={flag(is_next)} onclick={store.on_click(action)}>{ label }</button> }
}

pub(in crate::ui) fn small_button(store: &Store, label: Text, action: Action) -> Html {
    html! { <button class="small" onclick={store.on_click(action)}>{ label }</button> }
}

pub(in crate::ui) fn icon_button(store: &Store, symbol: &'static str, label: Text, action: Action) -> Html {
    html! {
        <button class="plain" aria-label={label.clone()} title={label} onclick={store.on_click(action)}>
            { icon(symbol) }
        </button>
    }
}

pub(in crate::ui) fn checkbox(store: &Store, label: Text, is_on: bool, action: Action) -> Html {
    html! {
        <button class="switch" role="checkbox" aria-checked={aria(is_on)} onclick={store.on_click(action)}>
            { label }
        </button>
    }
}

/// Opens an object in the inspector.
pub(in crate::ui) fn link(store: &Store, Link { key, text }: &Link) -> Html {
    let onclick = store.on_click(Action::Layout(LayoutAction::Select(key.clone())));
    html! { <button class="link" {onclick}>{ text.clone() }</button> }
}

/// Runs a command, which is also its tooltip. `full_name` is for screen readers.
pub(in crate::ui) fn control_button(store: &Store, label: Text, full_name: Option<Text>, view: &ControlView) -> Html {
    let onclick = store.on_click(Action::Control(view.control.clone()));
    html! {
        <button aria-label={full_name} title={view.command.clone()} disabled={view.command.is_none()} {onclick}>
            { label }
        </button>
    }
}

/// Runs a command that turns something on or off.
pub(in crate::ui) fn switch(store: &Store, label: Text, view: &ControlView) -> Html {
    let onclick = store.on_click(Action::Control(view.control.clone()));
    html! {
        <button aria-pressed={aria(view.is_on)} title={view.command.clone()} disabled={view.command.is_none()} {onclick}>
            { label }
        </button>
    }
}
