//! Which panels are on the page, and which of those that take turns is in front.

use super::Page;
use crate::workspace::panels::{Panel, Panels};

/// In an embed, all of these take turns beside the picture.
pub const PANES: [Panel; 8] = [
    Panel::Explanation,
    Panel::Editor,
    Panel::Terminal,
    Panel::Events,
    Panel::Nodes,
    Panel::Images,
    Panel::Queues,
    Panel::Etcd,
];
const EMBEDDED_PANELS: &str = "picture chart explanation editor terminal controls timeline";

#[derive(Default)]
pub struct Layout {
    pub is_embedded: bool,
    /// What an embed or the address asks for. It overrides a lesson.
    panels: Option<Panels>,
    /// The learner has asked for the panels that the lesson hides.
    pub shows_all: bool,
    front: Option<Panel>,
    pub is_dock_closed: bool,
}

pub fn embedded_panels() -> Panels {
    Panels::parse(EMBEDDED_PANELS).unwrap_or(Panels::ALL)
}

impl Page {
    pub(super) fn configure(&mut self, is_embedded: bool, panels: &str) {
        self.layout.is_embedded = is_embedded;
        match (!panels.is_empty()).then(|| Panels::parse(panels)).transpose() {
            Ok(panels) => self.layout.panels = panels,
            Err(why) => self.playground.notice = Some(why),
        }
    }

    fn panels(&self) -> Panels {
        let lesson = self.playground.study.as_ref().and_then(|study| study.view().panels);
        let usual = if self.layout.is_embedded { embedded_panels() } else { Panels::ALL };
        self.layout.panels.or(lesson.filter(|_| !self.layout.shows_all)).unwrap_or(usual)
    }

    /// Those of these panels that are on the page, in front or not.
    pub(super) fn offered(&self, panels: &[Panel]) -> Vec<Panel> {
        let wanted = self.panels();
        let is_offered =
            |panel: &Panel| if self.comparison.is_some() { *panel == Panel::Controls } else { wanted.has(*panel) };
        panels.iter().copied().filter(is_offered).collect()
    }

    fn rivals(&self) -> &'static [Panel] {
        if self.layout.is_embedded { &PANES } else { &Panel::DOCKED }
    }

    pub(super) fn shows(&self, panel: Panel) -> bool {
        if !self.rivals().contains(&panel) {
            return !self.offered(&[panel]).is_empty();
        }
        let rivals = self.offered(self.rivals());
        let is_covered = self.layout.is_dock_closed || self.layout.is_embedded && self.playground.selected.is_some();
        !is_covered
            && self.layout.front.filter(|front| rivals.contains(front)).or(rivals.first().copied()) == Some(panel)
    }

    pub(super) fn bring_up(&mut self, panel: Panel) {
        if self.rivals().contains(&panel) {
            (self.layout.front, self.layout.is_dock_closed) = (Some(panel), false);
            self.playground.selected.take_if(|_| self.layout.is_embedded);
        }
    }

    /// The name of what the lesson points at.
    pub(super) fn highlight(&self) -> Option<&'static str> {
        self.playground.study.as_ref().filter(|_| self.comparison.is_none())?.view().highlight
    }
}
