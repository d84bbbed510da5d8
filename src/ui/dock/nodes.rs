//! The nodes, what is on them, and the ways to take them out of service.

use crate::phrase::tr;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{colour, control_button, each, flag, link, muted, remark, switch};
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::view::dock::{NodeView, NodesView, PodDot};
use yew::prelude::*;

#[function_component]
pub(super) fn Nodes(Props { view }: &Props<NodesView>) -> Html {
    let add = use_store().on_click(Action::Control(view.add.control.clone()));
    html! {
        <div class="nodes">
            { each(&view.nodes, &|node| html! { <Node key={node.born} view={node.clone()} /> }) }
            { view.more_nodes.as_ref().map(remark) }
            <button class="add" title={view.add.command.clone()} onclick={add}>{ tr("Add a node") }</button>
        </div>
    }
}

#[function_component]
fn Node(Props { view }: &Props<NodeView>) -> Html {
    let store = &use_store();
    html! {
        <article class="card" data-down={flag(view.fail.is_on)}>
            <div class="head">
                { link(store, &view.name) }
                <span class="badge" data-bad={flag(!view.is_ready)}>{ &view.status }</span>
                <meter
                    aria-label={tr("CPU requested")}
                    title={tr("CPU requested")}
                    max={view.allocatable_millicores.to_string()}
                    value={view.requested_millicores.to_string()}
                />
                { muted(&view.usage) }
            </div>
            <div class="pods" data-dense="">{ each(&view.pods, &|pod| dot(store, pod)) }</div>
            <div class="taints">{ each(&view.taints, &|taint| html! { <code>{ taint }</code> }) }</div>
            <div class="actions">
                { switch(store, tr("Cordon"), &view.cordon) }
                { control_button(store, tr("Drain"), None, &view.drain) }
                { switch(store, tr("Taint"), &view.taint) }
                { switch(store, tr("Fail"), &view.fail) }
                { control_button(store, tr("Remove"), None, &view.remove) }
            </div>
        </article>
    }
}

fn dot(store: &Store, pod: &PodDot) -> Html {
    html! {
        <button
            class="pod"
            aria-label={pod.key.name.clone()}
            title={pod.key.name.clone()}
            data-colour={colour(pod.colour)}
            data-state={pod.state.name()}
            onclick={store.on_click(Action::Layout(LayoutAction::Select(pod.key.clone())))}
        >
            <i class="glyph" />
        </button>
    }
}
