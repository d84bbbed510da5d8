//! The top bar, of the whole page, or of an embed or presenter mode.

mod menus;

use super::Props;
use super::dock::tabs;
use super::store::{Store, use_store};
use super::widgets::{aria, flag, icon, icon_button, plain, small_button, words};
use crate::phrase::{Phrase, tr};
use crate::value::Text;
use crate::workspace::page::{Action, CompareAction, Dialog, DialogAction, LayoutAction, Menu, TransportAction};
use crate::workspace::view::header::{CompactHeaderView, HeaderView};
use menus::Dropdown;
use yew::prelude::*;

#[function_component]
pub(super) fn Header(Props { view }: &Props<HeaderView>) -> Html {
    let store = &use_store();
    let opener = |label: Text, dialog, is_bad| {
        let onclick = store.on_click(Action::Dialog(DialogAction::Open(dialog)));
        html! { <button class="plain" data-bad={flag(is_bad)} {onclick}>{ label }</button> }
    };
    let lessons = (view.menu == Some(Menu::Lessons)).then(|| menus::lessons(store, &view.course));
    let examples = (view.menu == Some(Menu::Examples)).then(|| menus::examples(store));
    html! {
        <header>
            <h1>{ icon("logo") }{ "kubestep" }</h1>
            <Dropdown menu={Menu::Lessons} label={tr("Lessons")} content={lessons} />
            <Dropdown menu={Menu::Examples} label={tr("Examples")} content={examples} />
            if let Some(title) = &view.example {
                <span class="current">{ words(title) }</span>
            }
            { undo(store, view.undo.as_ref()) }
            <div class="tools">
                <button
                    class="plain"
                    title={tr("Fork at this step, and play two update strategies side by side")}
                    aria-pressed={aria(view.is_comparing)}
                    disabled={!view.can_compare}
                    onclick={store.on_click(Action::Compare(CompareAction::Toggle))}
                >
                    { tr("Compare") }
                </button>
                <button class="plain" title={tr("Large type for a projector")} onclick={store.on_click(present(true))}>
                    { tr("Present") }
                </button>
                { opener(tr("New operator"), Dialog::NewOperator, false) }
                { opener(tr("Share"), Dialog::Share, false) }
                { opener(tr("Embed"), Dialog::Embed, false) }
                { opener(if view.is_unsaved { tr("Not saved") } else { tr("Saved") }, Dialog::Saved, view.is_unsaved) }
            </div>
            <span class="version">{ tr("Simulates Kubernetes 1.34") }</span>
            <button class="plain language" onclick={store.on_click(Action::SwitchLanguage)}>{ tr("中文") }</button>
            { icon_button(store, "theme", tr("Switch between light and dark"), Action::ToggleTheme) }
        </header>
    }
}

#[function_component]
pub(super) fn CompactHeader(Props { view }: &Props<CompactHeaderView>) -> Html {
    let store = &use_store();
    html! {
        <header>
            <h1 class="unseen">{ "kubestep" }</h1>
            <div class="tabs">{ tabs(store, &view.tabs) }</div>
            { undo(store, view.undo.as_ref()) }
            if view.is_embedded {
                { icon_button(store, "outward", tr("Open in kubestep"), Action::OpenFullPage) }
            } else {
                { icon_button(store, "close", tr("Stop presenting"), present(false)) }
            }
        </header>
    }
}

fn present(is_presenting: bool) -> Action {
    Action::Layout(LayoutAction::SetPresenting(is_presenting))
}

fn undo(store: &Store, label: Option<&Phrase>) -> Option<Html> {
    label.map(|label| small_button(store, plain(label), Action::Transport(TransportAction::UndoReset)))
}
