//! The map: the controllers on one side of the API server, and the nodes on the other.

mod details;
mod rows;
mod traffic;
mod wires;

use super::Props;
use super::store::{Store, use_store};
use super::widgets::{aria, each, flag, plain, words};
use crate::phrase::tr;
use crate::say;
use crate::workspace::page::{Action, LayoutAction};
use crate::workspace::view::map::{Component, MapView, Tempo, Wire};
use details::Details;
use wires::number;
use yew::prelude::*;

/// What every part of the map is drawn with.
struct Scene<'a> {
    store: &'a Store,
    view: &'a MapView,
    /// The key of all that is animated, which is thus made anew, and starts anew, with each move.
    take: String,
}

#[function_component]
pub(super) fn Map(Props { view }: &Props<MapView>) -> Html {
    let motion = &view.motion;
    let take = format!("{}-{}", motion.place.0, motion.place.1);
    // A longer duration would bring an animation that has ended back to life, as when Play stops.
    let tempo = *use_memo(motion.place, |_| motion.tempo);
    let scene = Scene { store: &use_store(), view, take };
    let left: Vec<Wire> = view.controllers.iter().map(|row| row.wire).collect();
    let right: Vec<Wire> = view.nodes.iter().map(|row| row.wire).collect();
    let direction = match tempo {
        Tempo::Instant => "none",
        _ if motion.is_backward => "backward",
        _ => "forward",
    };
    html! {
        <section class="map" role="region" aria-label={tr("Map")} data-motion={direction}>
            <div class="plane" data-tempo={tempo.name()}>
                <p class="side-title">{ tr("Controllers and their queues") }</p>
                <div class="controllers">{ each(&view.controllers, &|row| scene.controller(row)) }</div>
                { scene.fan("controllers", &left) }
                { scene.hub() }
                if !view.nodes.is_empty() {
                    <p class="side-title">
                        { view.traffic.as_ref().map_or_else(|| html! { { tr("Nodes and their pods") } }, traffic::title) }
                    </p>
                    { scene.fan("nodes", &right) }
                    <div class="machines">
                        { each(&view.nodes, &|row| scene.node(row)) }
                        { view.traffic.as_ref().map(|view| traffic::streams(view, right.len())) }
                    </div>
                }
                <p class="beats">
                    <span data-beat="take">{ number(1) }{ tr("takes a key") }</span>
                    <span data-beat="write">{ number(2) }{ tr("writes") }</span>
                    <span data-beat="watch">{ number(3) }{ tr("watch events") }</span>
                </p>
            </div>
            if let Some(details) = &view.details {
                <Details view={details.clone()} />
            }
        </section>
    }
}

impl Scene<'_> {
    /// A component, which a click explains.
    fn actor(&self, class: &'static str, component: &Component, is_current: bool, content: Html) -> Html {
        let is_open = self.view.details.as_ref().is_some_and(|details| details.component == *component);
        let onclick =
            self.store.on_click(Action::Layout(LayoutAction::Describe((!is_open).then(|| component.clone()))));
        html! {
            <button
                {class}
                data-component={component.name()}
                aria-current={is_current.then_some("true")}
                aria-expanded={aria(is_open)}
                {onclick}
            >
                { content }
            </button>
        }
    }

    fn hub(&self) -> Html {
        let view = self.view;
        let kubectl = html! { <>{ view.is_command.then(|| number(1)) }<b>{ "kubectl" }</b></> };
        let server = html! {
            <>
                <b>{ tr("API server") }</b>
                if let Some(request) = &view.request {
                    <span key={&*self.take} class="request" data-refused={flag(request.is_refused)}>
                        <span>{ plain(&request.object) }</span>
                        <span>{ plain(&request.outcome) }</span>
                    </span>
                }
            </>
        };
        let etcd = html! {
            <><b>{ "etcd" }</b><small>{ words(&say!("{count:object}", count = view.object_count)) }</small></>
        };
        html! {
            <div class="hub">
                { self.actor("actor", &Component::Kubectl, view.is_command, kubectl) }
                { self.trunk("write", view.kubectl) }
                { self.actor("actor", &Component::ApiServer, false, server) }
                { self.trunk("store", view.etcd) }
                { self.actor("actor", &Component::Etcd, false, etcd) }
            </div>
        }
    }
}
