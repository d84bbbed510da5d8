//! What a component does, and the switches that break it. It lies over the far side of the map, so that their effect
//! is seen.

use crate::phrase::tr;
use crate::ui::Props;
use crate::ui::hooks::{closest, find, focus};
use crate::ui::store::use_store;
use crate::ui::widgets::{each, icon_button, link, paragraph, plain, remark, small_button, switch};
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::view::map::{Component, DetailsView};
use web_sys::Element;
use yew::prelude::*;

#[function_component]
pub(super) fn Details(Props { view }: &Props<DetailsView>) -> Html {
    let (store, node) = (&use_store(), use_node_ref());
    use_effect_with((node.clone(), view.component.clone()), |(node, _)| {
        let card = node.cast::<Element>();
        let opener = card.as_ref().and_then(|card| find(&closest(card, ".map")?, "[aria-expanded=true]"));
        focus(card);
        move || focus(opener)
    });
    let describe = |component| Action::Layout(LayoutAction::Describe(component));
    let side =
        if matches!(view.component, Component::Node(_) | Component::Agent(..)) { "controllers" } else { "nodes" };
    html! {
        <div ref={node} class="about" role="group" aria-label={plain(&view.title)} tabindex="-1" data-side={side}>
            <div class="head">
                <b>{ plain(&view.title) }</b>
                { icon_button(store, "close", tr("Close"), describe(None)) }
            </div>
            { view.purpose.as_ref().map(paragraph) }
            <div class="actions">
                { each(&view.faults, &|(label, fault)| switch(store, plain(label), fault)) }
                { each(&view.members, &|(member, title)| small_button(store, plain(title), describe(Some(member.clone())))) }
            </div>
            { view.caveat.as_ref().map(remark) }
            <div class="actions">{ each(&view.objects, &|object| link(store, object)) }</div>
        </div>
    }
}
