//! The two terminals, and their scrollback. They share one shell, with its files and settings.

use super::Playground;
use crate::shell::{Chunk, Stream, stays_in_terminal};
use crate::value::Text;

const MOST_LINES: usize = 400;
const MOST_BYTES: usize = 1 << 20;
const LONGEST_OUTPUT: usize = 200_000;

/// A piece of a terminal's scrollback.
#[derive(Clone, PartialEq)]
pub enum Line {
    Command(Text),
    /// A line that went to a container, and the prompt that it was typed at.
    InContainer {
        prompt: Text,
        line: Text,
    },
    Output(Stream, Text),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    First,
    Second,
}

impl Pane {
    pub(crate) const BOTH: [Pane; 2] = [Pane::First, Pane::Second];

    /// A job's number tells its pane, so that a replay prints each line where it was typed.
    pub(super) fn first_job_number(self) -> usize {
        self as usize * 1000
    }

    pub(super) fn of_job(number: usize) -> Pane {
        if number < Pane::Second.first_job_number() { Pane::First } else { Pane::Second }
    }
}

impl Playground {
    pub fn scrollback(&self, pane: Pane) -> &[Line] {
        match pane {
            Pane::First => &self.terminal,
            Pane::Second => &self.second_terminal,
        }
    }

    pub(crate) fn scrollback_mut(&mut self, pane: Pane) -> &mut Vec<Line> {
        match pane {
            Pane::First => &mut self.terminal,
            Pane::Second => &mut self.second_terminal,
        }
    }

    pub fn echo(&mut self, line: &str) {
        self.terminal.push(Line::Command(shortened(line)));
    }

    /// Shows a line that is about to run.
    pub(super) fn echo_in(&mut self, pane: Pane, line: &str) {
        let shown = match self.session.container_prompt().filter(|_| !stays_in_terminal(line)) {
            Some(prompt) => Line::InContainer { prompt: prompt.into(), line: shortened(line) },
            None => Line::Command(shortened(line)),
        };
        self.scrollback_mut(pane).push(shown);
    }

    pub fn print(&mut self, chunks: Vec<Chunk>) {
        self.print_in(Pane::First, chunks);
    }

    pub(crate) fn print_in(&mut self, pane: Pane, chunks: Vec<Chunk>) {
        self.open_file = self.session.desk.wants_open.take().unwrap_or(self.open_file.clone());
        let kept = if std::mem::take(&mut self.session.desk.wants_clear) { 0 } else { MOST_LINES };
        let lines = self.scrollback_mut(pane);
        lines.extend(chunks.iter().map(|chunk| Line::Output(chunk.stream, shortened(&chunk.text))));
        let mut bytes = 0;
        let fitting = lines.iter().rev().take(kept).take_while(|line| {
            let (Line::Command(text) | Line::InContainer { line: text, .. } | Line::Output(_, text)) = line;
            bytes += text.len();
            bytes <= MOST_BYTES
        });
        let surplus = lines.len() - fitting.count();
        lines.drain(..surplus);
    }
}

fn shortened(text: &str) -> Text {
    match text.char_indices().nth(LONGEST_OUTPUT) {
        Some((end, _)) => {
            format!("{}\n(cut here; pipe long output to head or grep, or into a file)\n", &text[..end]).into()
        }
        None => text.into(),
    }
}
