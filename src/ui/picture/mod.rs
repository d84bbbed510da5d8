//! The ownership tree: a card for each workload, a row for each revision or Job, and their pods.

mod card;
mod row;
mod service;

pub(super) use card::obstacle;
pub(super) use row::rows;

use super::Props;
use super::hooks::{closest, find, reveal, use_scrolling};
use super::store::use_store;
use super::widgets::{each, icon, paragraph, remark};
use crate::phrase::tr;
use crate::say;
use crate::workspace::view::picture::PictureView;
use card::Card;
use web_sys::Element;
use yew::prelude::*;

#[function_component]
pub(super) fn Picture(Props { view }: &Props<PictureView>) -> Html {
    let store = &use_store();
    let node = use_scrolling(view.place, Callback::from(reveal_change));
    html! {
        <div ref={node} class="picture">
            if view.cards.is_empty() && view.strays.is_none() {
                <div class="empty">
                    { icon("logo") }
                    <h2>{ tr("Nothing runs here yet") }</h2>
                    { paragraph(&say!("Apply a Deployment from the editor, or open an example.")) }
                </div>
            }
            { each(&view.cards, &|card| html! { <Card key={card.name.born} view={card.clone()} /> }) }
            if view.hidden_cards > 0 {
                { remark(&say!("And {count:more workload}: see `kubectl get`.", count = view.hidden_cards)) }
            }
            if let Some(strays) = &view.strays {
                <article class="card">
                    <div class="head"><span class="kind">{ tr("Pods with no owner") }</span></div>
                    { row::pods(strays) }
                </article>
            }
            <div class="others">
                { each(&view.services, &|service| service::service(store, service)) }
                { each(&view.others, &|other| row::name(store, other)) }
            </div>
        </div>
    }
}

/// Brings what the step has changed into view.
fn reveal_change(picture: Element) {
    let selectors = [".pod[data-fresh]", ".rows [data-fresh]", "[data-fresh]"];
    if let Some(changed) = selectors.into_iter().find_map(|selector| find(&picture, selector)) {
        // As much of its card and its row as fits comes with it.
        let around = [".card", ".row"].into_iter().filter_map(|selector| closest(&changed, selector));
        around.chain([changed.clone()]).for_each(|element| reveal(&picture, &element));
    }
}
