//! Running commands, each of which is shown in the terminal and noted in the journal.

use super::Playground;
use crate::say;
use crate::shell::{Chunk, Execution, Reply, Stream, WaitMode};
use crate::value::Text;
use crate::workspace::saving::{Action, Moment};

const MOST_LINES: usize = 400;
const LONGEST_OUTPUT: usize = 200_000;

/// A piece of the terminal's scrollback.
#[derive(Clone, PartialEq)]
pub enum Line {
    Command(Text),
    Output(Stream, Text),
}

/// A command line that runs to its end beside the terminal's own, a step at a time.
pub struct ExecCall {
    line: Text,
    execution: Execution,
    start: Moment,
    pushes: usize,
    /// It is stopped, as by Ctrl-C, after this many steps.
    limit: Option<usize>,
}

impl ExecCall {
    pub fn new(line: &str, playground: &Playground) -> ExecCall {
        let start = Moment::of(&playground.session);
        ExecCall { line: line.into(), execution: Execution::new(line), start, pushes: 0, limit: None }
    }

    #[must_use]
    pub fn limited(self, limit: Option<usize>) -> ExecCall {
        ExecCall { limit, ..self }
    }

    pub fn finish(mut self, playground: &mut Playground) -> Reply {
        loop {
            if let Some(reply) = self.advance(playground) {
                return reply;
            }
        }
    }

    /// Returns the reply once the line is done. If it has come to wait for a download, the next call ends that wait.
    pub fn advance(&mut self, playground: &mut Playground) -> Option<Reply> {
        let session = &mut playground.session;
        session.desk.awaited_download = None;
        let (status, limit) = match self.execution.poll(session) {
            Some(status) => (status, None),
            None if session.desk.awaited_download.is_some() => return None,
            None if self.limit.is_some_and(|limit| self.pushes >= limit) => {
                self.execution.interrupt(session);
                (self.execution.finish(session), Some(self.pushes))
            }
            None => {
                self.pushes += 1;
                self.execution.push(session);
                return None;
            }
        };
        playground.journal.record(self.start.clone(), Action::Run { line: self.line.clone(), limit }, session);
        Some(playground.conclude(&self.line, std::mem::replace(&mut self.execution, Execution::new("")), status))
    }
}

/// Something done to the terminal's command. It is journalled once, even if a download comes in the middle of it.
pub(super) struct Turn {
    start: Moment,
    action: Action,
    /// How the command was waiting before.
    was: Option<WaitMode>,
}

impl Playground {
    /// How the terminal's command is waiting, if there is one.
    pub fn wait_mode(&self) -> Option<WaitMode> {
        self.execution.as_ref()?.wait_mode()
    }

    /// The earlier name of [`Playground::wait_mode`].
    #[doc(hidden)]
    pub fn manner(&self) -> Option<WaitMode> {
        self.wait_mode()
    }

    /// Starts a command line that the user typed.
    pub fn submit(&mut self, line: &str) {
        self.interrupt();
        self.echo(line);
        (self.execution, self.notice) = (Some(Execution::new(line)), None);
        self.attend(Action::Start(line.into()));
        self.note_arrival();
    }

    /// One step of a command that runs at full speed. Returns whether there is more.
    pub fn hurry(&mut self) -> bool {
        if self.wait_mode() == Some(WaitMode::Hurried) {
            self.push_command();
        }
        let has_more = self.wait_mode() == Some(WaitMode::Hurried);
        if !has_more {
            self.note_arrival();
        }
        has_more
    }

    pub fn interrupt(&mut self) {
        if let Some(mut execution) = self.execution.take() {
            self.session.desk.awaited_download = None;
            if let Some(Turn { start, action, .. }) = self.paused_turn.take() {
                self.journal.record(start, action, &mut self.session);
            }
            let start = Moment::of(&self.session);
            execution.interrupt(&mut self.session);
            self.journal.record(start, Action::Stop, &mut self.session);
            self.is_playing = false;
            self.print(vec![Chunk { stream: Stream::Out, text: "^C\n".into() }]);
        }
    }

    /// Lets the terminal's command take a step.
    pub(in crate::workspace) fn push_command(&mut self) {
        self.attend(Action::Wait(1));
    }

    /// Lets the terminal's command see what has changed.
    pub(in crate::workspace) fn poll_command(&mut self) {
        self.attend(Action::Wait(0));
    }

    /// Hands the file to the `kubectl edit` that waits for it.
    pub(in crate::workspace) fn save_edit(&mut self) {
        self.attend(Action::Save);
        self.note_arrival();
    }

    /// Does something to the terminal's command, and lets it go as far as it then can.
    fn attend(&mut self, action: Action) {
        self.resume_command();
        let Some(mut execution) = self.execution.take() else { return };
        let (start, was) = (Moment::of(&self.session), execution.wait_mode());
        match action {
            Action::Wait(1) => execution.push(&mut self.session),
            Action::Save => self.session.desk.editing.iter_mut().for_each(|editing| editing.is_saved = true),
            _ => {}
        }
        self.take_turn(execution, Turn { start, action, was });
    }

    /// Lets the terminal's command go on, now that the download that it waited for has come or failed.
    pub(in crate::workspace) fn resume_command(&mut self) {
        let Some(turn) = self.paused_turn.take() else { return };
        self.session.desk.awaited_download = None;
        if let Some(execution) = self.execution.take() {
            self.take_turn(execution, turn);
            self.note_arrival();
        }
    }

    fn take_turn(&mut self, mut execution: Execution, turn: Turn) {
        let is_done = execution.poll(&mut self.session).is_some();
        if self.session.desk.awaited_download.is_some() {
            self.print(execution.take_output());
            self.execution = Some(execution);
            self.paused_turn = Some(turn);
            return;
        }
        let Turn { start, action, was } = turn;
        if action != Action::Wait(0) || execution.wait_mode() != was || start.position != self.session.sim.position() {
            self.journal.record(start, action, &mut self.session);
        }
        if is_done {
            self.journal.close_command(None);
        }
        self.print(execution.take_output());
        if execution.wait_mode() != was && execution.wait_mode() == Some(WaitMode::Paced) {
            self.is_playing = true;
        }
        if let Some(editing) = self.session.desk.editing.as_ref().filter(|_| execution.wait_mode() != was) {
            self.open_file = editing.file.clone();
        }
        self.execution = (!is_done).then_some(execution);
    }

    /// Runs a command line to its end, and shows it in the terminal.
    pub fn exec(&mut self, line: &str) -> Reply {
        ExecCall::new(line, self).finish(self)
    }

    /// Runs the command behind a button. If it fails, a notice says why.
    pub fn run(&mut self, line: &str) {
        let Reply { output, status } = self.exec(line);
        self.selected = self.selected.take().filter(|_| status != 0);
        self.notice = (status != 0).then(|| say!("{error}", error = output.lines().next().unwrap_or_default()));
    }

    /// Shows a command that has run outside the terminal, and returns what it printed.
    pub fn conclude(&mut self, line: &str, mut execution: Execution, status: i32) -> Reply {
        let chunks = execution.take_output();
        let output = chunks.iter().map(|chunk| chunk.text.as_str()).collect();
        self.echo(line);
        self.print(chunks);
        self.poll_command();
        self.note_arrival();
        Reply { output, status }
    }

    pub fn echo(&mut self, line: &str) {
        self.terminal.push(Line::Command(shortened(line)));
    }

    pub fn print(&mut self, chunks: Vec<Chunk>) {
        self.open_file = self.session.desk.wants_open.take().unwrap_or(self.open_file.clone());
        self.terminal.extend(chunks.iter().map(|chunk| Line::Output(chunk.stream, shortened(&chunk.text))));
        let surplus = if std::mem::take(&mut self.session.desk.wants_clear) { 0 } else { MOST_LINES };
        self.terminal.drain(..self.terminal.len().saturating_sub(surplus));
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
