//! The parts of the page that a lesson or an embed can show or hide.

use crate::phrase::{Phrase, tr};
use crate::say;
use crate::value::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Editor,
    Picture,
    Chart,
    Explanation,
    Controls,
    Timeline,
    Terminal,
    Events,
    Nodes,
    Images,
    Queues,
    Etcd,
    Map,
}

impl Panel {
    pub const ALL: [Panel; 13] = {
        use Panel::*;
        [Editor, Picture, Chart, Explanation, Controls, Timeline, Terminal, Events, Nodes, Images, Queues, Etcd, Map]
    };
    pub const NAMES: [&str; 13] = [
        "editor",
        "picture",
        "chart",
        "explanation",
        "controls",
        "timeline",
        "terminal",
        "events",
        "nodes",
        "images",
        "queues",
        "etcd",
        "map",
    ];
    /// Those that take turns at the bottom of the page.
    pub const DOCKED: [Panel; 6] =
        [Panel::Terminal, Panel::Events, Panel::Nodes, Panel::Images, Panel::Queues, Panel::Etcd];

    pub fn name(self) -> &'static str {
        Panel::NAMES[self as usize]
    }

    pub fn title(self) -> Text {
        match self {
            Panel::Editor => tr("Editor"),
            Panel::Picture => tr("Cluster"),
            Panel::Chart => tr("Chart"),
            Panel::Explanation => tr("Explanation"),
            Panel::Controls => tr("Controls"),
            Panel::Timeline => tr("Timeline"),
            Panel::Terminal => tr("Terminal"),
            Panel::Events => tr("Events"),
            Panel::Nodes => tr("Nodes"),
            Panel::Images => tr("Images"),
            Panel::Queues => tr("Queues"),
            Panel::Etcd => "etcd".into(),
            Panel::Map => tr("Map"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panels(u16);

impl Panels {
    pub const ALL: Panels = Panels(u16::MAX);

    /// What an embed shows unless it is told otherwise.
    pub(crate) fn embedded() -> Panels {
        use Panel::*;
        [Picture, Chart, Explanation, Editor, Terminal, Controls, Timeline].into_iter().fold(Panels(0), Panels::toggled)
    }

    /// What presenter mode shows, or can call up.
    pub(crate) fn presented() -> Panels {
        use Panel::*;
        [Chart, Events, Nodes, Images, Queues, Etcd].into_iter().fold(Panels::ALL, Panels::toggled)
    }

    /// Reads names that are separated by spaces or commas.
    pub fn parse(names: &str) -> Result<Panels, Phrase> {
        names.split([' ', ',']).filter(|name| !name.is_empty()).try_fold(Panels(0), |Panels(bits), name| {
            match Panel::NAMES.iter().position(|each| *each == name) {
                Some(index) => Ok(Panels(bits | 1 << index)),
                None if name == "all" => Ok(Panels::ALL),
                None => {
                    Err(say!("There is no panel {name}. The panels are {all}.", name, all = Panel::NAMES.join(", ")))
                }
            }
        })
    }

    #[must_use]
    pub fn toggled(self, panel: Panel) -> Panels {
        Panels(self.0 ^ 1 << panel as u16)
    }

    pub fn has(self, panel: Panel) -> bool {
        self.0 >> panel as u16 & 1 == 1
    }
}
