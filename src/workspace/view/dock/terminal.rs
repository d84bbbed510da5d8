//! The terminal's scrollback and prompt.

use crate::phrase::Phrase;
use crate::say;
use crate::shell::WaitMode;
use crate::value::Text;
use crate::workspace::Line;
use crate::workspace::page::State;
use crate::workspace::panels::Panel;

#[derive(PartialEq)]
pub struct TerminalView {
    pub is_shown: bool,
    /// The picture has the room until the terminal is put to use.
    pub is_used: bool,
    pub lines: Vec<Line>,
    /// What stands before the command line.
    pub prompt: Text,
    /// What the running command is doing.
    pub busy: Option<Phrase>,
}

impl TerminalView {
    pub fn of(state: &State) -> TerminalView {
        let busy = state.playground.wait_mode().map(|mode| match mode {
            _ if state.playground.session.desk.awaited_download.is_some() => say!("Waiting for a download."),
            WaitMode::Hurried | WaitMode::Paced => say!("Running the cluster…"),
            WaitMode::Watching => say!("Watching. Step or Play to see changes."),
            WaitMode::Editing => say!("Waiting for Save in the editor."),
        });
        TerminalView {
            is_shown: state.shows(Panel::Terminal),
            is_used: state.terminal.is_used,
            lines: state.playground.terminal.clone(),
            prompt: state.prompt_text().into(),
            busy,
        }
    }
}
