//! One object up close: its owner, why it exists, its events and its YAML.

use super::Props;
use super::containers::containers;
use super::dock::behaviours;
use super::store::{Store, use_store};
use super::why::{answer, trouble, why_button};
use super::widgets::{bullets, control_button, each, icon_button, link, plain, remark, section, words};
use crate::api::Kind;
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::workspace::page::{Action, LayoutAction, TransportAction};
use crate::workspace::view::dock::EventView;
use crate::workspace::view::inspector::{Details, InspectorView};
use yew::prelude::*;

#[function_component]
pub(super) fn Inspector(Props { view }: &Props<InspectorView>) -> Html {
    let (store, key) = (&use_store(), &view.key);
    html! {
        <aside class="inspector" role="region" aria-label={tr("Inspector")}>
            <div class="head">
                <h2><span class="kind">{ key.kind.name() }</span>{ key.name.clone() }</h2>
                { why_button(store, key, Some(view.why.is_some())) }
                { icon_button(store, "close", tr("Close"), Action::Layout(LayoutAction::Deselect)) }
            </div>
            { view.why.as_ref().map(|why| answer(store, why)) }
            if let Some(view) = &view.details {
                { details(store, key.kind, view) }
            } else {
                { remark(&say!("It does not exist at this step.")) }
            }
        </aside>
    }
}

fn details(store: &Store, kind: Kind, view: &Details) -> Html {
    let delete = if kind == Kind::Pod { say!("Delete pod") } else { say!("Delete {kind}", kind) };
    let none = || remark(&say!("None"));
    let owner = view.owner.as_ref().map_or_else(none, |owner| html! { <p>{ link(store, owner) }</p> });
    let events = match &view.events[..] {
        [] => none(),
        events => html! { <ul class="events">{ each(events, &event) }</ul> },
    };
    html! {
        <div>
            { view.trouble.as_ref().map(|view| trouble(store, view)) }
            <div class="actions">{ control_button(store, plain(&delete), None, &view.delete) }</div>
            if !view.containers.is_empty() {
                { section(tr("Containers"), containers(&view.containers)) }
            }
            { section(tr("Why it exists"), origin(store, view.origin.as_ref())) }
            { section(tr("Owner"), owner) }
            { view.verdicts.as_ref().map(|verdicts| section(tr("Nodes"), bullets(verdicts))) }
            { view.images.as_ref().map(|images| section(tr("Images"), behaviours(store, images))) }
            { section(tr("Events"), events) }
            { section("YAML".into(), html! { <pre class="yaml" tabindex="0">{ view.yaml.clone() }</pre> }) }
        </div>
    }
}

fn origin(store: &Store, origin: Option<&(usize, Phrase)>) -> Html {
    let Some((position, deed)) = origin else { return remark(&say!("It was there from the start.")) };
    let onclick = store.on_click(Action::Transport(TransportAction::Explain(*position)));
    html! {
        <p>
            { words(deed) }{ " " }
            <button class="link" {onclick}>{ plain(&say!("Go to step {position}", position)) }</button>
        </p>
    }
}

fn event(view: &EventView) -> Html {
    html! {
        <li data-severity={view.severity}>
            <strong>{ view.reason.clone() }</strong>
            { format!(" {} ", view.message) }
            <span class="muted">{ &view.age }</span>
        </li>
    }
}
