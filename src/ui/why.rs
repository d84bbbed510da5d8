//! The question "Why?", its answer, and the commands that are offered as cures.

use super::store::Store;
use super::widgets::{aria, each, icon, paragraph, remark, words};
use crate::api::Key;
use crate::phrase::tr;
use crate::say;
use crate::value::Text;
use crate::workspace::page::{Action, LayoutAction, LessonAction, TransportAction};
use crate::workspace::view::why::{LinkView, TroubleView, WhyView};
use yew::prelude::*;

/// `is_open` is `None` where the answer appears elsewhere.
pub(super) fn why_button(store: &Store, key: &Key, is_open: Option<bool>) -> Html {
    let onclick = store.on_click(Action::Layout(LayoutAction::AskWhy(key.clone())));
    html! { <button class="ask" aria-expanded={is_open.map(aria)} {onclick}>{ tr("Why?") }</button> }
}

pub(super) fn answer(store: &Store, view: &WhyView) -> Html {
    html! {
        <div class="why">
            if view.links.is_empty() {
                { remark(&say!("It was there from the start.")) }
            } else {
                <ol>{ each(&view.links, &|view| link(store, view)) }</ol>
            }
            { view.all_clear.as_ref().map(paragraph) }
        </div>
    }
}

fn link(store: &Store, LinkView { position, actor, headline, is_present }: &LinkView) -> Html {
    let onclick = store.on_click(Action::Transport(TransportAction::Seek(*position)));
    html! {
        <li>
            <button aria-current={is_present.then_some("step")} {onclick}>
                <strong>{ words(actor) }</strong>
                <span class="muted">{ say!("Step {position}", position).to_string() }</span>
                <span>{ words(headline) }</span>
            </button>
        </li>
    }
}

pub(super) fn trouble(store: &Store, view: &TroubleView) -> Html {
    html! {
        <div class="obstacle">
            { icon("wait") }
            <div>{ paragraph(&view.cause) }{ paragraph(&view.cure) }{ cure(store, view.command.as_ref()) }</div>
        </div>
    }
}

pub(super) fn cure(store: &Store, command: Option<&Text>) -> Option<Html> {
    let command = command?.clone();
    let onclick = store.on_click(Action::Lesson(LessonAction::Run(command.clone())));
    Some(
        html! { <button class="cure" title={tr("Run this command")} {onclick}>{ icon("play") }<code>{ command }</code></button> },
    )
}
