//! The panels at the bottom, each in a file of its own, and their tabs.

mod etcd;
mod events;
mod images;
mod nodes;
mod prompt;
mod queues;
mod terminal;

pub(super) use images::behaviours;

use super::store::{Store, use_store};
use super::widgets::{aria, each, icon_button};
use crate::phrase::tr;
use crate::workspace::page::{Action, LayoutAction, State};
use crate::workspace::panels::Panel;
use crate::workspace::view::dock::{
    DockView, EtcdView, EventsView, ImagesView, NodesView, QueuesView, TabView, TerminalView,
};
use std::rc::Rc;
use yew::prelude::*;

/// Only the panel in front has its view model built. The terminal is always there, so that what is typed in it stays.
pub(super) fn with_panels(state: &State) -> Html {
    let view = DockView::of(state);
    let front = view.front.and_then(|panel| match panel {
        Panel::Events => Some(html! { <events::Events view={Rc::new(EventsView::of(state))} /> }),
        Panel::Nodes => Some(html! { <nodes::Nodes view={Rc::new(NodesView::of(state))} /> }),
        Panel::Images => Some(html! { <images::Images view={Rc::new(ImagesView::of(state))} /> }),
        Panel::Queues => Some(html! { <queues::Queues view={Rc::new(QueuesView::of(state))} /> }),
        Panel::Etcd => Some(html! { <etcd::Etcd view={Rc::new(EtcdView::of(state))} /> }),
        _ => None,
    });
    html! {
        <Dock {view}>
            <terminal::Terminals view={Rc::new(TerminalView::of(state))} />
            if let Some(front) = front {
                <div class="panel" tabindex="0">{ front }</div>
            }
        </Dock>
    }
}

#[derive(Properties, PartialEq)]
struct DockProps {
    view: DockView,
    children: Html,
}

#[function_component]
fn Dock(DockProps { view, children }: &DockProps) -> Html {
    let store = &use_store();
    let (symbol, label) = if view.is_closed { ("up", tr("Show the panel")) } else { ("down", tr("Hide the panel")) };
    html! {
        <section
            class="dock"
            role="region"
            aria-label={tr("Panels")}
            data-panel={view.front.map_or("", Panel::name)}
            hidden={view.is_hidden}
        >
            if let Some(all) = &view.tabs {
                <div class="tabs">
                    { tabs(store, all) }
                    { icon_button(store, symbol, label, Action::Layout(LayoutAction::ToggleDock)) }
                </div>
            }
            { children.clone() }
        </section>
    }
}

/// The buttons that bring panels to the front.
pub(super) fn tabs(store: &Store, tabs: &[TabView]) -> Html {
    each(tabs, &|tab| {
        let onclick = store.on_click(Action::Layout(LayoutAction::BringUp(tab.panel)));
        html! {
            <button aria-pressed={aria(tab.is_in_front)} {onclick}>
                { tab.panel.title() }
                if tab.faults > 0 {
                    <span class="badge" title={tr("Broken on purpose")}>{ tab.faults }</span>
                }
            </button>
        }
    })
}
