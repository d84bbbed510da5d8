//! Runs a transcript's command together with what was done while it waited.

use crate::shell::job::Job;
use crate::shell::log::{Action, LogEntry};
use crate::shell::{Download, Reply, Session};

pub(super) struct Playback<'a> {
    session: &'a mut Session,
    jobs: Vec<Job>,
    reply: Reply,
}

impl Playback<'_> {
    pub fn new(session: &mut Session) -> Playback<'_> {
        Playback { session, jobs: Vec::new(), reply: Reply { output: String::new(), status: 0 } }
    }

    /// All that the lines have printed, with the status of the one that ended last.
    pub fn finish(self) -> Reply {
        self.session.desk.editing = None;
        self.session.desk.awaited_download = None;
        self.reply
    }

    pub fn play(&mut self, entry: &LogEntry) {
        if let Some(position) = entry.at {
            self.session.sim.seek(position);
            while self.session.sim.position() < position && self.session.sim.forward() {}
        }
        entry.arrange(&mut self.session.desk);
        let Some(action) = &entry.action else { return };
        if entry.is_offline {
            return Download::withheld(|| self.act(entry.job, action));
        }
        self.act(entry.job, action);
        for _ in 0..entry.repeats {
            if !self.session.sim.forward() {
                break;
            }
            self.act(entry.job, action);
        }
    }

    fn act(&mut self, number: usize, action: &Action) {
        match action {
            Action::Run { line, limit } => {
                self.act(number, &Action::Start(line.clone()));
                self.wait(number, limit.unwrap_or(usize::MAX));
                self.turn(number, &Action::Stop);
            }
            Action::Start(line) => {
                self.jobs.retain(|job| job.number != number);
                self.jobs.push(Job::new(number, line));
                self.turn(number, action);
            }
            Action::Wait(steps @ 1..) => self.wait(number, *steps),
            Action::HandOver => self.jobs.clear(),
            _ => _ = self.turn(number, action),
        }
    }

    fn wait(&mut self, number: usize, steps: usize) {
        for _ in 0..steps {
            if !self.turn(number, &Action::Wait(1)) {
                break;
            }
        }
    }

    /// Returns whether the line still waits.
    fn turn(&mut self, number: usize, action: &Action) -> bool {
        let Some(index) = self.jobs.iter().position(|job| job.number == number) else { return false };
        let status = self.jobs[index].turn(action, self.session);
        self.reply.output.extend(self.jobs[index].execution.take_output().into_iter().map(|chunk| chunk.text));
        if let Some(status) = status {
            self.reply.status = status;
            self.jobs.remove(index);
        }
        status.is_none()
    }
}
