//! A command line that runs in turns. The page, saved work and transcripts all run lines through [`Job::turn`], so the
//! same turns give the same cluster.

use super::log::Action;
use super::{Execution, WaitMode};
use crate::command::{Editing, File, Session, ShellState};
use crate::value::Text;

pub(crate) const INTERRUPTED: i32 = 130;

pub(crate) struct Job {
    /// Tells it from the other lines that wait at the same time.
    pub number: usize,
    pub line: Text,
    pub execution: Execution,
    /// It comes from saved work, and not from the user.
    pub is_replayed: bool,
    /// What its own `kubectl edit` waits for.
    editing: Option<Editing>,
    /// That file as `kubectl edit` wrote it.
    unedited: Option<File>,
}

impl Job {
    pub fn new(number: usize, line: &Text) -> Job {
        Job {
            number,
            line: line.clone(),
            execution: Execution::new(line),
            is_replayed: false,
            editing: None,
            unedited: None,
        }
    }

    pub fn wait_mode(&self) -> Option<WaitMode> {
        self.execution.wait_mode()
    }

    pub fn edited_file(&self) -> Option<&Text> {
        self.editing.as_ref().map(|editing| &editing.file)
    }

    /// Whether the user has changed the file that it waits for.
    pub fn has_edits(&self, desk: &ShellState) -> bool {
        self.unedited.as_ref().is_some_and(|unedited| desk.file(&unedited.name) != Some(unedited))
    }

    /// Makes edits that were made in another cluster fit this one, whose object has a version and a UID of its own.
    pub fn rebase_edits(&self, desk: &mut ShellState) {
        let Some(unedited) = &self.unedited else { return };
        let Some(edited) = desk.file(&unedited.name).map(|file| file.text.clone()) else { return };
        let own = |line: &str| {
            let field = ["  resourceVersion: ", "  uid: "].into_iter().find(|field| line.starts_with(field))?;
            unedited.text.split_inclusive('\n').find(|own| own.starts_with(field))
        };
        let rebased: String = edited.split_inclusive('\n').map(|line| own(line).unwrap_or(line)).collect();
        desk.write(&unedited.name, &rebased);
    }

    /// Does one thing to it, and lets it go as far as it then can. Returns the exit status once it has ended.
    ///
    /// A turn also ends at a download that the line needs. The next one goes on, with it or without.
    pub fn turn(&mut self, action: &Action, session: &mut Session) -> Option<i32> {
        session.desk.awaited_download = None;
        // A line takes whatever edit is waiting for its own, so it must not see another's.
        let foreign = session.desk.editing.take().filter(|editing| Some(editing) != self.editing.as_ref());
        session.desk.editing = self.editing.take();
        match action {
            Action::Wait(1..) => self.execution.push(session),
            Action::Save => session.desk.editing.iter_mut().for_each(|editing| editing.is_saved = true),
            Action::Stop => self.execution.interrupt(session),
            _ => {}
        }
        let status = self.execution.poll(session);
        self.editing = session.desk.editing.take();
        if self.edited_file() != self.unedited.as_ref().map(|file| &file.name) {
            self.unedited = self.edited_file().and_then(|name| session.desk.file(name)).cloned();
        }
        session.desk.editing = self.editing.clone().or(foreign);
        status.or((*action == Action::Stop).then_some(INTERRUPTED))
    }
}
