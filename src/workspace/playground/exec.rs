//! Command lines that run beside the terminal's own: those of buttons, lessons and the JavaScript API.

use super::Playground;
use crate::shell::job::{INTERRUPTED, Job};
use crate::shell::log::Action;
use crate::shell::{Execution, Reply};
use crate::value::Text;

/// A command line that runs to its end, a step at a time. Anything else may be done between its steps.
pub struct ExecCall {
    line: Text,
    /// Once it has started.
    job: Option<Job>,
    pushes: usize,
    /// It is stopped, as by Ctrl-C, after this many steps.
    limit: Option<usize>,
}

impl ExecCall {
    /// It starts with the first [`advance`](ExecCall::advance), from what the playground is by then.
    pub fn new(line: &str, _playground: &Playground) -> ExecCall {
        ExecCall { line: line.into(), job: None, pushes: 0, limit: None }
    }

    #[must_use]
    pub fn limited(self, limit: Option<usize>) -> ExecCall {
        ExecCall { limit, ..self }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.wait_mode().is_some())
    }

    pub fn finish(mut self, playground: &mut Playground) -> Reply {
        loop {
            if let Some(reply) = self.advance(playground) {
                return reply;
            }
        }
    }

    /// Returns the reply once the line is done, or once the work that it started in has been replaced. If it has come
    /// to wait for a download, the next call ends that wait.
    pub fn advance(&mut self, playground: &mut Playground) -> Option<Reply> {
        let action = match &self.job {
            None => Action::Start(self.line.clone()),
            Some(job) if !playground.awaits_call(job) => {
                return Some(Reply { output: String::new(), status: INTERRUPTED });
            }
            Some(_) if self.limit.is_some_and(|limit| self.pushes >= limit) => Action::Stop,
            Some(_) if playground.session.desk.awaited_download.is_some() => Action::Wait(0),
            Some(_) => {
                self.pushes += 1;
                Action::Wait(1)
            }
        };
        let job = self.job.get_or_insert_with(|| Job::new(playground.journal.free_number(0), &self.line));
        let (files, earlier_file) = (playground.session.desk.files.clone(), job.edited_file().cloned());
        let status = playground.journal.turn(job, action, &mut playground.session);
        if let Some(name) = job.edited_file().filter(|_| earlier_file.is_none()) {
            playground.keep_overwritten(name, &files);
        }
        let status = status?;
        playground.journal.drop_abandoned();
        Some(playground.conclude(&self.line, std::mem::replace(&mut job.execution, Execution::new("")), status))
    }
}

impl Playground {
    /// Work that was reopened meanwhile awaits the same line, but has a job of its own for it.
    fn awaits_call(&self, job: &Job) -> bool {
        self.journal.awaits(job) && self.jobs.iter().all(|own| own.number != job.number)
    }

    /// Runs a command line to its end, and shows it in the terminal.
    pub fn exec(&mut self, line: &str) -> Reply {
        ExecCall::new(line, self).finish(self)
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
}
