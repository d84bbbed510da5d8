//! The terminals' scrollback and prompts.

use crate::phrase::Phrase;
use crate::say;
use crate::shell::WaitMode;
use crate::value::Text;
use crate::workspace::page::State;
use crate::workspace::panels::Panel;
use crate::workspace::{Line, Pane};
use std::rc::Rc;

#[derive(PartialEq)]
pub struct TerminalView {
    pub is_shown: bool,
    /// One, or two side by side.
    pub panes: Vec<Rc<PaneView>>,
}

#[derive(PartialEq)]
pub struct PaneView {
    pub pane: Pane,
    pub lines: Vec<Line>,
    /// What stands before the command line.
    pub prompt: Text,
    /// What the running command is doing.
    pub busy: Option<Phrase>,
}

impl TerminalView {
    pub fn of(state: &State) -> TerminalView {
        let panes = &Pane::BOTH[..=usize::from(state.has_second_terminal())];
        TerminalView {
            is_shown: state.shows(Panel::Terminal),
            panes: panes.iter().map(|pane| Rc::new(PaneView::of(state, *pane))).collect(),
        }
    }
}

impl PaneView {
    fn of(state: &State, pane: Pane) -> PaneView {
        let playground = &state.playground;
        let busy = playground.wait_mode_in(pane).map(|mode| match mode {
            _ if playground.session.desk.awaited_download.is_some() || playground.awaited_address().is_some() => {
                say!("Waiting for a download.")
            }
            WaitMode::Hurried | WaitMode::Paced => say!("Running the cluster…"),
            WaitMode::Watching => say!("Watching. Step or Play to see changes."),
            WaitMode::Editing => say!("Waiting for Save in the editor."),
        });
        PaneView { pane, lines: playground.scrollback(pane).to_vec(), prompt: state.prompt_text().into(), busy }
    }
}
