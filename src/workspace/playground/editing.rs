//! `kubectl edit` in the page. It writes and removes its file, which must never cost the user their edits.

use super::Playground;
use crate::say;
use crate::shell::job::Job;
use crate::shell::log::Action;
use crate::shell::{Chunk, File, Stream};
use crate::value::Text;

/// What is needed after a job's turn to bring back edits that the turn has destroyed.
pub(super) struct Rescue {
    number: usize,
    files: Vec<File>,
    edited_file: Option<Text>,
    /// The job is being stopped, and its file holds edits.
    is_abandoning_edits: bool,
}

impl Playground {
    fn job(&self, number: usize) -> Option<&Job> {
        self.jobs.iter().find(|job| job.number == number)
    }

    /// The job whose `kubectl edit` waits for the open file.
    fn editing_job(&self) -> Option<&Job> {
        let name = &self.file()?.name;
        self.jobs.iter().rfind(|job| job.edited_file() == Some(name))
    }

    /// Whether the open file is one that `kubectl edit` waits for.
    pub fn is_editing(&self) -> bool {
        self.editing_job().is_some()
    }

    /// Hands the open file to the `kubectl edit` that waits for it.
    pub(super) fn save_edit(&mut self) {
        if let Some(job) = self.editing_job() {
            self.attend(job.number, Action::Save);
            self.note_arrival();
        }
    }

    pub(in crate::workspace) fn rebase_edits(&mut self, number: usize) {
        if let Some(job) = self.jobs.iter().find(|job| job.number == number) {
            job.rebase_edits(&mut self.session.desk);
        }
    }

    pub(super) fn prepare_rescue(&self, number: usize, action: &Action) -> Rescue {
        let job = self.job(number);
        let is_abandoning_edits = *action == Action::Stop && job.is_some_and(|job| job.has_edits(&self.session.desk));
        let edited_file = job.and_then(Job::edited_file).cloned();
        Rescue { number, files: self.session.desk.files.clone(), edited_file, is_abandoning_edits }
    }

    pub(super) fn rescue_edits(&mut self, Rescue { number, files, edited_file, is_abandoning_edits }: Rescue) {
        let new_file = self.job(number).and_then(Job::edited_file).filter(|name| Some(*name) != edited_file.as_ref());
        if let Some(name) = new_file.cloned().or(edited_file.filter(|_| is_abandoning_edits)) {
            self.keep_overwritten(&name, &files);
        }
    }

    /// Keeps the text that a file had among the `earlier` ones in a tab of its own, if it has been lost since.
    pub(in crate::workspace) fn keep_overwritten(&mut self, name: &str, earlier: &[File]) {
        let is_lost = |file: &&File| *file.name == *name && self.session.desk.file(name) != Some(file);
        let Some(file) = earlier.iter().find(is_lost) else { return };
        let copy = self.free_name(name);
        self.session.desk.write(&copy, &file.text);
        let hint = say!("Your edits are kept in {copy}.", copy);
        self.print(vec![Chunk { stream: Stream::Hint, text: format!("hint: {hint}\n") }]);
    }
}
