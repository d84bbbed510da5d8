//! The terminals' prompts: running, completing and recalling command lines.

use super::{Action, Effect, State};
use crate::shell::{Chunk, Stream, WaitMode, complete, what_is_missing};
use crate::workspace::Pane;

/// Those that come from a key carry what is typed at the prompt.
#[derive(Clone, Debug, PartialEq)]
pub enum TerminalAction {
    /// Runs the line or, if a quote or a heredoc is still open, continues it.
    Enter(String),
    /// Starts a command line without touching the prompt.
    Run(String),
    Complete {
        before: String,
        after: String,
    },
    Earlier(String),
    Later(String),
    /// Ctrl-C, which also drops what is typed.
    Cancel,
    /// Ctrl-D at an empty prompt, which leaves a container.
    EndInput,
    /// Ends the running command.
    Interrupt,
    /// Ctrl-C from outside the terminals. It leaves `kubectl edit` alone, since the keys also copy in the editor.
    InterruptAny,
    /// Opens the second terminal, or closes it and ends its command.
    ToggleSplit,
}

impl TerminalAction {
    pub fn in_pane(self, pane: Pane) -> Action {
        match pane {
            Pane::First => Action::Terminal(self),
            Pane::Second => Action::SecondTerminal(self),
        }
    }
}

#[derive(Default)]
pub(crate) struct Terminal {
    is_split: bool,
    history: Vec<String>,
    /// How far back in the history the prompt is, and what had been typed before going there.
    depth: usize,
    draft: String,
}

impl Terminal {
    fn remember(&mut self, line: &str) {
        self.depth = 0;
        if !line.trim().is_empty() && self.history.last().is_none_or(|last| last != line) {
            self.history.push(line.into());
        }
    }

    /// The line that is `depth` back. What is `typed` before going back returns at depth 0.
    fn recall(&mut self, depth: usize, typed: String) -> String {
        if self.depth == 0 {
            self.draft = typed;
        }
        self.depth = depth.min(self.history.len());
        self.history.get(self.history.len() - self.depth).unwrap_or(&self.draft).clone()
    }
}

impl State {
    pub(super) fn apply_terminal(&mut self, pane: Pane, action: TerminalAction) {
        self.terminal.is_split = self.has_second_terminal();
        match action {
            TerminalAction::Enter(line) if what_is_missing(&line).is_some() => self.fill_prompt(pane, line + "\n"),
            TerminalAction::Enter(line) => {
                self.terminal.remember(&line);
                self.fill_prompt(pane, String::new());
                self.accept(TerminalAction::Run(line).in_pane(pane));
            }
            TerminalAction::Run(line) => match &mut self.opening {
                Some(opening) if opening.stage.is_under_way() => {
                    opening.later.push(TerminalAction::Run(line).in_pane(pane))
                }
                _ => self.playground.submit_in(pane, line.trim_end()),
            },
            TerminalAction::Complete { before, after } => {
                let completion = complete(&self.playground.session, &before);
                if completion.line == before && !completion.choices.is_empty() {
                    let choices = Chunk { stream: Stream::Hint, text: completion.choices.join("  ") };
                    self.playground.print_in(pane, vec![choices]);
                }
                self.emit(Effect::FillPrompt { pane, before: completion.line, after });
            }
            TerminalAction::Earlier(typed) => {
                let line = self.terminal.recall(self.terminal.depth + 1, typed);
                self.fill_prompt(pane, line);
            }
            TerminalAction::Later(typed) => {
                let line = self.terminal.recall(self.terminal.depth.saturating_sub(1), typed);
                self.fill_prompt(pane, line);
            }
            TerminalAction::Cancel => {
                self.terminal.depth = 0;
                self.fill_prompt(pane, String::new());
                if self.is_typing_in_container(pane) {
                    self.accept(TerminalAction::Run("^C".into()).in_pane(pane));
                } else {
                    self.interrupt(Some(pane));
                }
            }
            TerminalAction::EndInput if self.is_typing_in_container(pane) => {
                self.accept(TerminalAction::Run("^D".into()).in_pane(pane));
            }
            TerminalAction::EndInput => {}
            TerminalAction::Interrupt => self.interrupt(Some(pane)),
            TerminalAction::InterruptAny if self.playground.wait_mode() == Some(WaitMode::Editing) => {}
            TerminalAction::InterruptAny => self.interrupt(None),
            TerminalAction::ToggleSplit => self.toggle_split(),
        }
    }

    fn is_typing_in_container(&self, pane: Pane) -> bool {
        self.playground.wait_mode_in(pane).is_none() && self.playground.session.container_prompt().is_some()
    }

    fn fill_prompt(&mut self, pane: Pane, line: String) {
        self.emit(Effect::FillPrompt { pane, before: line, after: String::new() });
    }

    /// Work that has been opened with a command running there has it too.
    pub(crate) fn has_second_terminal(&self) -> bool {
        self.terminal.is_split || self.playground.wait_mode_in(Pane::Second).is_some()
    }

    fn toggle_split(&mut self) {
        self.terminal.is_split = !self.has_second_terminal();
        self.playground.clear_pane_unless(Pane::Second, &[]);
        self.playground.scrollback_mut(Pane::Second).clear();
        self.emit(Effect::FocusPrompt(if self.terminal.is_split { Pane::Second } else { Pane::First }));
    }

    /// Adds the commands of work that has just been opened to the history, which thus survives a reload.
    pub(super) fn remember_commands(&mut self) {
        self.playground.history().iter().for_each(|line| self.terminal.remember(line));
    }

    /// What stands before the command line.
    pub(crate) fn prompt_text(&self) -> String {
        self.playground.session.container_prompt().unwrap_or_else(|| "$".into())
    }
}
