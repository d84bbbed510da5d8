//! The editor's tabs, their review, and Apply.

use super::Playground;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::{File, quote};
use crate::value::Text;
use crate::workspace::review::{self, Review};
use std::rc::Rc;

/// Above this size a file is reviewed when it changes, and not after every step.
const LARGE_FILE: usize = 50_000;

impl Playground {
    /// The file in the editor.
    pub fn file(&self) -> Option<&File> {
        let desk = &self.session.desk;
        desk.file(&self.open_file).or(desk.files.first())
    }

    /// Adds a file as a new tab. One of the same name is never overwritten.
    pub fn add_file(&mut self, name: &str, text: &str) {
        self.open_file = self.free_name(name);
        self.session.desk.write(&self.open_file, text);
    }

    pub(in crate::workspace) fn free_name(&self, name: &str) -> Text {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "yaml"));
        let mut names = [name.to_string()].into_iter().chain((2..).map(|number| format!("{stem}-{number}.{ending}")));
        names.find(|name| self.session.desk.file(name).is_none()).unwrap_or_default().into()
    }

    /// Closes a tab, in a way that can be undone.
    pub fn close_file(&mut self, name: &str) {
        if let Some(file) = self.session.desk.file(name).filter(|file| !file.text.trim().is_empty()) {
            self.closed_earlier.extend(self.closed_file.replace(file.clone()));
        }
        self.session.desk.remove(name);
        self.poll_command();
    }

    pub fn reopen_file(&mut self) {
        if let Some(File { name, text }) = self.closed_file.take() {
            self.add_file(&name, &text);
            self.closed_file = self.closed_earlier.pop();
        }
    }

    /// Brings the review of the open file up to date.
    pub fn refresh_review(&mut self) {
        let (Some(file), world) = (self.file(), self.session.sim.world()) else { return self.review = None };
        // Only a command can start an operator, and that changes no object.
        let waits_for_command = file.text.len() > LARGE_FILE || file.is_script();
        let revision = if waits_for_command { self.session.sim.last_command() as u64 } else { world.api.revision() };
        if self.review.as_ref().is_none_or(|(reviewed, at, _)| reviewed != file || *at != revision) {
            self.review =
                Some((file.clone(), revision, Rc::new(review::review(world, file, &self.session.desk.namespace))));
        }
        if self.notice == Some(nothing_applied()) && self.review().first_error().is_none() {
            self.notice = None;
        }
    }

    /// What to tell a user who has changed an operator's script and not run it.
    pub(crate) fn stale_script_advice(&self) -> Option<Phrase> {
        let stale = self.session.desk.files.iter().find(|file| review::is_stale(self.session.sim.world(), file))?;
        Some(say!(
            "{name} has changed since its operator was started. Press Run in its tab to use it.",
            name = stale.name
        ))
    }

    pub fn forget_review(&mut self) {
        self.review = None;
    }

    pub fn review(&self) -> Rc<Review> {
        self.review.as_ref().map(|(_, _, review)| review.clone()).unwrap_or_default()
    }

    /// Applies the open file. If any of it would be refused, none of it is applied.
    pub fn apply(&mut self) {
        self.refresh_review();
        let Some(path) = self.file().map(|file| quote(&self.session.desk.path_to(&file.name))) else { return };
        let command = format!("kubectl apply -f {path}");
        if self.is_editing() {
            self.save_edit();
        } else if self.file().is_some_and(File::is_script) {
            self.run(&format!("sim operator run {path}"));
        } else if self.review().first_error().is_some() {
            self.run(&format!("{command} --dry-run=server"));
            self.notice = Some(nothing_applied());
        } else {
            self.run(&command);
        }
    }
}

fn nothing_applied() -> Phrase {
    say!("Nothing was applied, because the file has an error.")
}
