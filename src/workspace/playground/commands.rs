//! The terminals' commands, each of which is shown in its pane and noted in the journal.

use super::{Pane, Playground};
use crate::say;
use crate::shell::job::Job;
use crate::shell::log::Action;
use crate::shell::{Chunk, Stream, WaitMode};
use crate::value::Text;

impl Playground {
    fn command_in(&self, pane: Pane) -> Option<&Job> {
        self.jobs.iter().rfind(|job| Pane::of_job(job.number) == pane)
    }

    /// Of the two terminals' commands, the one that sets the pace: it waits for a download, or moves the cluster faster.
    fn leading_command(&self) -> Option<&Job> {
        let awaits_download = |job: &Job| self.session.desk.awaited_download.is_some() && job.number == self.last_turn;
        let commands = Pane::BOTH.into_iter().filter_map(|pane| self.command_in(pane));
        commands.min_by_key(|job| (!awaits_download(job), job.wait_mode().map(|mode| mode as usize)))
    }

    /// How the command that sets the pace is waiting, if there is one.
    pub fn wait_mode(&self) -> Option<WaitMode> {
        self.leading_command()?.wait_mode()
    }

    pub fn wait_mode_in(&self, pane: Pane) -> Option<WaitMode> {
        self.command_in(pane)?.wait_mode()
    }

    /// Whether this pane is free while the other has a command.
    pub fn waits_only_beside(&self, pane: Pane) -> bool {
        self.command_in(pane).is_none() && !self.jobs.is_empty()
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

    /// Starts a command line that the user typed in the first terminal.
    pub fn submit(&mut self, line: &str) {
        self.submit_in(Pane::First, line);
    }

    /// It stops the command before it in that pane, unless that waits for the editor.
    pub(crate) fn submit_in(&mut self, pane: Pane, line: &str) {
        self.clear_pane_unless(pane, &[WaitMode::Editing]);
        self.notice = None;
        let (number, line) = (self.journal.free_number(pane.first_job_number()), Text::from(line));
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
            self.poll_other_command();
            self.note_arrival();
        }
        has_more
    }

    /// Ctrl-C, for the command that sets the pace.
    pub fn interrupt(&mut self) {
        self.attend_leading(Action::Stop);
    }

    pub(crate) fn interrupt_in(&mut self, pane: Pane) {
        if let Some(job) = self.command_in(pane) {
            self.attend(job.number, Action::Stop);
        }
    }

    /// Stops each terminal's commands, back to one that waits in one of these ways.
    pub(in crate::workspace) fn interrupt_unless(&mut self, spared: &[WaitMode]) {
        Pane::BOTH.into_iter().for_each(|pane| self.clear_pane_unless(pane, spared));
    }

    pub(crate) fn clear_pane_unless(&mut self, pane: Pane, spared: &[WaitMode]) {
        while self.command_in(pane).is_some_and(|job| job.wait_mode().is_none_or(|mode| !spared.contains(&mode))) {
            self.interrupt_in(pane);
        }
    }

    /// Lets the command that sets the pace take a step.
    pub(super) fn push_command(&mut self) {
        self.attend_leading(Action::Wait(1));
    }

    /// Lets each terminal's command see what has changed.
    pub(super) fn poll_command(&mut self) {
        Pane::BOTH.into_iter().for_each(|pane| self.poll_in(pane));
    }

    /// Lets a command see what the one in the other terminal has just done.
    pub(super) fn poll_other_command(&mut self) {
        self.poll_in(if Pane::of_job(self.last_turn) == Pane::First { Pane::Second } else { Pane::First });
    }

    fn poll_in(&mut self, pane: Pane) {
        let desk = &self.session.desk;
        // Any turn would end the wait for a download.
        let Some(job) = self.command_in(pane).filter(|_| desk.awaited_download.is_none()) else { return };
        let waits_for_save =
            |file: &Text| desk.editing.as_ref().is_some_and(|it| it.file == *file) && desk.file(file).is_some();
        if !job.edited_file().is_some_and(waits_for_save) {
            self.attend(job.number, Action::Wait(0));
        }
    }

    /// Lets a command go on, now that the download that it waited for has come or failed.
    pub(in crate::workspace) fn resume_command(&mut self) {
        self.attend_leading(Action::Wait(0));
        self.note_arrival();
    }

    fn attend_leading(&mut self, action: Action) {
        if let Some(job) = self.leading_command() {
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

    /// Shows a line in its pane, and makes it that pane's command.
    pub(in crate::workspace) fn start_job(&mut self, number: usize, line: &Text) {
        self.echo_in(Pane::of_job(number), line);
        self.jobs.push(Job::new(number, line));
    }

    /// Exactly one turn, as a replay needs it. Returns whether the job still waits.
    pub(in crate::workspace) fn give_turn(&mut self, number: usize, action: Action) -> bool {
        let Some(index) = self.jobs.iter().position(|job| job.number == number) else { return false };
        self.last_turn = number;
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
            output.insert(0, Chunk { stream: Stream::Out, text: "^C\n".into() });
        }
        self.print_in(Pane::of_job(number), output);
        self.open_file = new_file.unwrap_or(self.open_file.clone());
        if !is_waiting {
            self.jobs.remove(index);
        }
        self.is_playing &= !is_stop || self.wait_mode() == Some(WaitMode::Paced);
        is_waiting
    }

    /// Runs the command behind a button. If it fails, a notice says why.
    pub fn run(&mut self, line: &str) {
        let reply = self.exec(line);
        self.selected = self.selected.take().filter(|_| reply.status != 0);
        self.notice =
            (reply.status != 0).then(|| say!("{error}", error = reply.output.lines().next().unwrap_or_default()));
    }
}
