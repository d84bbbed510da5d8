//! A terminal's command that waits for a file from the web.

use super::Playground;
use crate::shell::WebAnswer;
use crate::shell::log::Action;
use crate::value::Text;

impl Playground {
    fn fetching_job(&self) -> Option<(usize, &Text)> {
        let mut typed = self.jobs.iter().filter(|job| !job.is_replayed);
        typed.find_map(|job| Some((job.number, job.execution.awaited_address()?)))
    }

    /// The address that a typed command waits for.
    pub(crate) fn awaited_address(&self) -> Option<&Text> {
        self.fetching_job().map(|(_, address)| address)
    }

    /// Lets that command go on. Its turn starts from the answer, so the journal keeps that.
    pub(crate) fn receive(&mut self, address: &str, answer: &WebAnswer) {
        if let Some((number, _)) = self.fetching_job().filter(|(_, awaited)| ***awaited == *address) {
            self.session.desk.receive(address, answer);
            self.attend(number, Action::Wait(0));
            self.note_arrival();
        }
    }

    /// The commands that still wait in work that has been opened were not typed here, and must never fetch.
    pub(in crate::workspace) fn forbid_fetching(&mut self) {
        self.jobs.iter_mut().for_each(|job| job.is_replayed = true);
    }
}
