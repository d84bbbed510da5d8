//! The terminal's commands, each of which is shown in it and noted in the journal.

use super::Playground;
use crate::say;
use crate::shell::job::Job;
use crate::shell::log::Action;
use crate::shell::{Chunk, Stream, WaitMode};
use crate::value::Text;

const MOST_LINES: usize = 400;
const LONGEST_OUTPUT: usize = 200_000;

/// A piece of the terminal's scrollback.
#[derive(Clone, PartialEq)]
pub enum Line {
    Command(Text),
    Output(Stream, Text),
}

impl Playground {
    /// How the terminal's command is waiting, if there is one.
    pub fn wait_mode(&self) -> Option<WaitMode> {
        self.jobs.last()?.wait_mode()
    }

    /// The earlier name of [`Playground::wait_mode`].
    #[doc(hidden)]
    pub fn manner(&self) -> Option<WaitMode> {
        self.wait_mode()
    }

    /// The lines that were run since the set-up, oldest first, for the up arrow.
    pub fn history(&self) -> Vec<Text> {
        let mut lines: Vec<Text> = self.journal.own_lines().filter(|line| !line.trim().is_empty()).cloned().collect();
        lines.dedup();
        lines
    }

    /// Starts a command line that the user typed. It stops the one before, unless that waits for the editor.
    pub fn submit(&mut self, line: &str) {
        self.interrupt_unless(&[WaitMode::Editing]);
        self.notice = None;
        let (number, line) = (self.journal.free_number(), Text::from(line));
        self.start_job(number, &line);
        self.attend(number, Action::Start(line));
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

    /// Ctrl-C.
    pub fn interrupt(&mut self) {
        self.attend_latest(Action::Stop);
    }

    /// Stops the terminal's commands, back to one that waits in one of these ways.
    pub(in crate::workspace) fn interrupt_unless(&mut self, spared: &[WaitMode]) {
        while self.jobs.last().is_some_and(|job| job.wait_mode().is_none_or(|mode| !spared.contains(&mode))) {
            self.interrupt();
        }
    }

    /// Lets the terminal's command take a step.
    pub(super) fn push_command(&mut self) {
        self.attend_latest(Action::Wait(1));
    }

    /// Lets the terminal's command see what has changed.
    pub(super) fn poll_command(&mut self) {
        let desk = &self.session.desk;
        let waits_for_save =
            |file: &Text| desk.editing.as_ref().is_some_and(|it| it.file == *file) && desk.file(file).is_some();
        if !self.jobs.last().and_then(Job::edited_file).is_some_and(waits_for_save) {
            self.attend_latest(Action::Wait(0));
        }
    }

    /// Lets the terminal's command go on, now that the download that it waited for has come or failed.
    pub(in crate::workspace) fn resume_command(&mut self) {
        self.attend_latest(Action::Wait(0));
        self.note_arrival();
    }

    fn attend_latest(&mut self, action: Action) {
        if let Some(job) = self.jobs.last() {
            self.attend(job.number, action);
        }
    }

    /// A turn on the user's behalf, with all that follows from it.
    pub(super) fn attend(&mut self, number: usize, action: Action) {
        let rescue = self.prepare_rescue(number, &action);
        let is_waiting = self.give_turn(number, action);
        self.rescue_edits(rescue);
        if !is_waiting {
            self.journal.drop_abandoned();
            self.poll_command();
        }
    }

    /// Shows a line in the terminal, and makes it the terminal's command.
    pub(in crate::workspace) fn start_job(&mut self, number: usize, line: &Text) {
        self.echo(line);
        self.jobs.push(Job::new(number, line));
    }

    /// Exactly one turn, as a replay needs it. Returns whether the job still waits.
    pub(in crate::workspace) fn give_turn(&mut self, number: usize, action: Action) -> bool {
        let Some(index) = self.jobs.iter().position(|job| job.number == number) else { return false };
        let job = &mut self.jobs[index];
        let (earlier_mode, earlier_file, is_stop) =
            (job.wait_mode(), job.edited_file().cloned(), action == Action::Stop);
        let is_waiting = self.journal.turn(job, action, &mut self.session).is_none();
        let mut output = job.execution.take_output();
        if job.wait_mode() != earlier_mode && job.wait_mode() == Some(WaitMode::Paced) {
            self.is_playing = true;
        }
        let new_file = job.edited_file().filter(|file| Some(*file) != earlier_file.as_ref()).cloned();
        if is_stop {
            self.is_playing = false;
            output.insert(0, Chunk { stream: Stream::Out, text: "^C\n".into() });
        }
        self.print(output);
        self.open_file = new_file.unwrap_or(self.open_file.clone());
        if !is_waiting {
            self.jobs.remove(index);
        }
        is_waiting
    }

    /// Runs the command behind a button. If it fails, a notice says why.
    pub fn run(&mut self, line: &str) {
        let reply = self.exec(line);
        self.selected = self.selected.take().filter(|_| reply.status != 0);
        self.notice =
            (reply.status != 0).then(|| say!("{error}", error = reply.output.lines().next().unwrap_or_default()));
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
