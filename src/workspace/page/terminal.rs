//! The terminal's prompt: running, completing and recalling command lines.

use super::{Action, Effect, State};
use crate::shell::{Chunk, Stream, complete, what_is_missing};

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
    /// Ends the running command.
    Interrupt,
}

#[derive(Default)]
pub(crate) struct Terminal {
    /// Whether the user has entered a command on this visit.
    pub(crate) is_used: bool,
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
    pub(super) fn apply_terminal(&mut self, action: TerminalAction) {
        match action {
            TerminalAction::Enter(line) if what_is_missing(&line).is_some() => self.fill_prompt(line + "\n"),
            TerminalAction::Enter(line) => {
                self.terminal.is_used = true;
                self.terminal.remember(&line);
                self.fill_prompt(String::new());
                self.accept(Action::Terminal(TerminalAction::Run(line)));
            }
            TerminalAction::Run(line) => self.playground.submit(line.trim_end()),
            TerminalAction::Complete { before, after } => {
                let completion = complete(&self.playground.session, &before);
                if completion.line == before && !completion.choices.is_empty() {
                    self.playground.print(vec![Chunk { stream: Stream::Hint, text: completion.choices.join("  ") }]);
                }
                self.emit(Effect::FillPrompt { before: completion.line, after });
            }
            TerminalAction::Earlier(typed) => {
                let line = self.terminal.recall(self.terminal.depth + 1, typed);
                self.fill_prompt(line);
            }
            TerminalAction::Later(typed) => {
                let line = self.terminal.recall(self.terminal.depth.saturating_sub(1), typed);
                self.fill_prompt(line);
            }
            TerminalAction::Cancel => {
                self.terminal.depth = 0;
                self.fill_prompt(String::new());
                self.interrupt();
            }
            TerminalAction::Interrupt => self.interrupt(),
        }
    }

    fn fill_prompt(&mut self, line: String) {
        self.emit(Effect::FillPrompt { before: line, after: String::new() });
    }

    /// Adds the commands of work that has just been opened to the history, which thus survives a reload.
    pub(super) fn remember_commands(&mut self) {
        self.playground.history().iter().for_each(|line| self.terminal.remember(line));
    }

    /// What stands before the command line.
    pub(crate) fn prompt_text(&self) -> &str {
        "$"
    }
}
