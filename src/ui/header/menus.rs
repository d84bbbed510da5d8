//! The Lessons and Examples menus.

use crate::phrase::{Phrase, tr};
use crate::say;
use crate::ui::hooks::{closest, focus, use_window_event};
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{aria, button, each, flag, icon, span, words};
use crate::workspace::examples::{EXAMPLES, Example};
use crate::workspace::page::{Action, Dialog, DialogAction, LayoutAction, Menu, Request};
use crate::workspace::saving::FileKind;
use crate::workspace::view::header::CourseEntry;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub(super) struct DropdownProps {
    pub menu: Menu,
    pub label: AttrValue,
    /// A closed menu has none.
    pub content: Option<Html>,
}

#[function_component]
pub(super) fn Dropdown(DropdownProps { menu, label, content }: &DropdownProps) -> Html {
    let (store, opener) = (use_store(), use_node_ref());
    let is_open = content.is_some();
    let onclick = store.on_click(Action::Layout(LayoutAction::ToggleMenu(*menu)));
    let close_if_outside = Callback::from(move |event: Event| {
        let is_outside = |target: Element| target.is_connected() && closest(&target, "nav").is_none();
        if is_open && event.target_dyn_into().is_some_and(is_outside) {
            store.dispatch(Action::Layout(LayoutAction::CloseMenu));
        }
    });
    use_window_event("click", close_if_outside);
    // Escape closes the menu, whose entry may have the focus.
    let onkeydown = {
        let opener = opener.clone();
        Callback::from(move |event: KeyboardEvent| {
            if is_open && event.key() == "Escape" {
                focus(opener.cast());
            }
        })
    };
    html! {
        <nav aria-label={label} {onkeydown}>
            <button ref={opener} class="plain opener" aria-expanded={aria(is_open)} {onclick}>
                { label }{ icon("down") }
            </button>
            { content.clone() }
        </nav>
    }
}

pub(super) fn examples(store: &Store) -> Html {
    let entry = |id: &str, title: Phrase, blurb: Phrase| {
        let onclick = store.on_click(Action::Open(Request::example(id), None));
        html! { <button {onclick}><strong>{ words(&title) }</strong>{ span(&blurb) }</button> }
    };
    let groups: Vec<&[Example]> = EXAMPLES.chunk_by(|a, b| (a.group)() == (b.group)()).collect();
    let columns = groups.iter().enumerate().map(|(index, group)| {
        html! {
            <div>
                <h2>{ words(&(group[0].group)()) }</h2>
                { each(group, &|example| entry(example.id, (example.title)(), (example.blurb)())) }
                if index + 1 == groups.len() {
                    { entry("", say!("Empty cluster"), say!("Three nodes, for a manifest of your own.")) }
                }
            </div>
        }
    });
    html! { <div class="menu">{ for columns }</div> }
}

pub(super) fn lessons(store: &Store, course: &[CourseEntry]) -> Html {
    let entries = course.iter().enumerate().map(|(index, entry)| {
        html! {
            <button onclick={store.on_click(Action::Open(Request::lesson(entry.id), None))}>
                <span class="number">{ index + 1 }</span>
                <strong>{ words(&entry.title) }</strong>
                if let Some(progress) = &entry.progress {
                    <span class="badge" data-good={flag(entry.is_done)}>{ words(progress) }</span>
                }
            </button>
        }
    });
    html! {
        <div class="menu course">
            <h2>{ tr("The course") }</h2>
            { for entries }
            <h2>{ tr("A lesson of your own") }</h2>
            <div class="actions">
                { button(store, tr("Open a file"), Action::ChooseFiles(Some(FileKind::Lesson))) }
                { button(store, tr("Open a URL"), Action::Dialog(DialogAction::Open(Dialog::LessonAddress))) }
            </div>
        </div>
    }
}
