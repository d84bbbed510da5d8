//! The panels at the bottom, each in a file of its own, and their tabs.

mod etcd;
mod events;
mod images;
mod nodes;
mod queues;
mod terminal;

pub use etcd::{EtcdRow, EtcdView};
pub use events::{EventView, EventsView};
pub use images::{ImageView, ImagesView};
pub use nodes::{NodeView, NodesView, PodDot};
pub use queues::{QueueView, QueuesView};
pub use terminal::{PaneView, TerminalView};

use crate::workspace::page::State;
use crate::workspace::panels::Panel;

const MOST_ROWS: usize = 150;

#[derive(PartialEq)]
pub struct DockView {
    pub is_hidden: bool,
    pub is_closed: bool,
    /// An embed and presenter mode have their tabs in the header.
    pub tabs: Option<Vec<TabView>>,
    pub front: Option<Panel>,
}

#[derive(PartialEq)]
pub struct TabView {
    pub panel: Panel,
    pub is_in_front: bool,
    /// How many things are broken on purpose in it.
    pub faults: usize,
}

impl DockView {
    pub fn of(state: &State) -> DockView {
        let tabs = (!state.layout.is_embedded && !state.layout.is_presenting).then(|| TabView::all(state));
        let front = state.front_tab().filter(|panel| Panel::DOCKED.contains(panel));
        let is_hidden = front.is_none() && tabs.as_ref().is_none_or(Vec::is_empty);
        DockView { is_hidden, is_closed: state.layout.is_dock_closed, tabs, front }
    }
}

impl TabView {
    pub(super) fn all(state: &State) -> Vec<TabView> {
        let (world, front) = (state.playground.session.sim.world(), state.front_tab());
        let tab = |panel| {
            let faults = match panel {
                Panel::Nodes => world.count_nodes_down(),
                Panel::Images => world.environment.count_overrides(),
                Panel::Queues => queues::count_faults(world),
                _ => 0,
            };
            TabView { panel, is_in_front: front == Some(panel), faults }
        };
        state.tabs().into_iter().map(tab).collect()
    }
}
