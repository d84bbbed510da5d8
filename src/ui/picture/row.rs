//! A revision or a Job, and its pods.

use crate::phrase::tr;
use crate::say;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{aria, badge, colour, each, flag, icon, muted, plain, words};
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::picture::State;
use crate::workspace::view::picture::{NameView, PodView, PodsView, RowView, Size};
use std::rc::Rc;
use yew::prelude::*;

pub(in crate::ui) fn rows(rows: &[Rc<RowView>]) -> Html {
    each(rows, &|row| html! { <Row key={row.head.as_ref().map_or(0, |head| head.name.born)} view={row.clone()} /> })
}

#[function_component]
fn Row(Props { view }: &Props<RowView>) -> Html {
    let store = &use_store();
    html! {
        <div class="row" data-colour={colour(view.colour)} data-new={flag(view.is_new)} data-idle={flag(view.is_idle)}>
            if let Some(head) = &view.head {
                <div class="head">
                    if let Some(number) = head.revision {
                        <span class="revision">{ words(&say!("rev {number}", number)) }</span>
                    }
                    { name(store, &head.name) }
                    <code class="images">{ &head.images }</code>
                    { head.size.as_ref().map(size) }
                </div>
            }
            { view.pods.as_ref().map(pods) }
        </div>
    }
}

fn size(size: &Size) -> Html {
    match size {
        Size::Replicas { was, now } => html! {
            <span class="size" data-fresh={flag(was.is_some())}>
                { format!("{} ", tr("size")) }
                if let Some(was) = was {
                    <span class="was">{ format!("{was} → ") }</span>
                }
                <b>{ *now }</b>
            </span>
        },
        Size::JobStatus(status) => html! { <span class="size">{ status }</span> },
    }
}

/// An object's kind and name, which open it in the inspector.
pub(super) fn name(store: &Store, view: &NameView) -> Html {
    let key = &view.key;
    html! {
        <button
            key={view.born}
            class="object"
            data-fresh={flag(view.is_fresh)}
            aria-pressed={aria(view.is_selected)}
            onclick={store.on_click(Action::Layout(LayoutAction::Select(key.clone())))}
        >
            <span class="kind">{ key.kind.name() }</span>
            <span class="name">
                if !["", "default"].contains(&&*key.namespace) {
                    <span class="muted">{ format!("{}/", key.namespace) }</span>
                }
                { key.name.clone() }
            </span>
            { view.is_deleting.then(|| badge(&say!("deleting"))) }
            { view.gist.as_ref().map(muted) }
        </button>
    }
}

pub(super) fn pods(view: &PodsView) -> Html {
    html! {
        <div class="pods" data-dense={flag(view.is_dense)}>
            { each(&view.pods, &|pod| html! { <Pod key={pod.born} view={pod.clone()} /> }) }
            { each(&view.counts, &crowd) }
        </div>
    }
}

fn glyph() -> Html {
    html! { <i class="glyph" aria-hidden="true" /> }
}

fn crowd((state, count): &(State, usize)) -> Html {
    html! {
        <div class="pod crowd" data-state={state.name()}>
            { glyph() }
            <span class="name">{ format!("× {count}") }</span>
            <span class="status">{ words(&state.label(None)) }</span>
        </div>
    }
}

#[function_component]
fn Pod(Props { view }: &Props<PodView>) -> Html {
    let onclick = use_store().on_click(Action::Layout(LayoutAction::Select(view.key.clone())));
    html! {
        <button
            class="pod"
            title={plain(&say!("Pod {name}: {label}", name = view.key.name, label = view.status))}
            data-state={view.state.name()}
            data-fresh={flag(view.is_fresh)}
            data-new={flag(view.is_new)}
            disabled={view.state == State::Gone}
            aria-pressed={aria(view.is_selected)}
            {onclick}
        >
            { glyph() }
            if let Some(caption) = &view.caption {
                <span class="name">{ caption.short_name.clone() }</span>
                <span class="status">{ plain(&view.status) }</span>
                <span class="node">{ caption.node.clone() }</span>
                { each(&caption.claims, &|claim| html! { <span class="claim">{ icon("disk") }{ claim.clone() }</span> }) }
            }
        </button>
    }
}
