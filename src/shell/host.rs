//! The terminal as the place where its shell runs: the session's files and clock, and the programs that reach the cluster.

use super::program::Programs;
use super::{Session, tools};
use crate::api::Time;
use crate::command::folders::{LARGEST_FILE, MOST_FILE_BYTES, MOST_FILES};
use crate::command::io::{Io, Stream};
use crate::phrase::Phrase;
use crate::say;
use crate::sh::{self, FileError, HOME, Host, Invocation, Launch, Metadata, ProgramId, Progress, Signal, Streams};
use crate::value::Text;
use crate::value::text::scramble;

const USER_ID: i64 = 1000;
/// The fuel that starting kubectl or another of the terminal's programs costs.
const PROGRAM_FUEL: usize = 2000;

pub(super) struct Terminal<'a> {
    session: &'a mut Session,
    screen: &'a mut Io,
    programs: &'a mut Programs,
    work: usize,
}

impl<'a> Terminal<'a> {
    pub fn new(session: &'a mut Session, screen: &'a mut Io, programs: &'a mut Programs) -> Terminal<'a> {
        Terminal { session, screen, programs, work: 0 }
    }

    fn explain_no_space(&mut self, outcome: Result<(), FileError>) -> Result<(), FileError> {
        if outcome == Err(FileError::NoSpace) {
            self.screen.hint(&say!(
                "kubestep's limit is {count} files and folders, {each} MiB for a file, and {all} MiB in all.",
                count = MOST_FILES,
                each = LARGEST_FILE >> 20,
                all = MOST_FILE_BYTES >> 20
            ));
        }
        outcome
    }
}

impl Host for Terminal<'_> {
    fn now(&self) -> Time {
        self.session.sim.world().now()
    }

    fn print(&mut self, stream: Stream, text: &str) {
        self.screen.push(stream, text);
    }

    fn random(&mut self) -> u64 {
        self.session.desk.draws = self.session.desk.draws.wrapping_add(1);
        scramble(self.session.desk.draws as u64)
    }

    fn metadata(&mut self, path: &str) -> Result<Metadata, FileError> {
        let desk = &self.session.desk;
        let text = desk.read(path);
        if text.is_none() && !desk.is_folder(path) {
            return Err(FileError::NotFound);
        }
        let is_executable = text.is_none() || desk.executables.contains(&desk.name_of(path).into());
        Ok(Metadata {
            is_folder: text.is_none(),
            size: text.map_or(0, |text| text.len()),
            mode: if is_executable { 0o755 } else { 0o644 },
            user: USER_ID,
            group: USER_ID,
            modified: Time::START,
        })
    }

    fn read_file(&mut self, path: &str) -> Result<Text, FileError> {
        let desk = &self.session.desk;
        desk.read(path).ok_or_else(|| if desk.is_folder(path) { FileError::IsFolder } else { FileError::NotFound })
    }

    fn write_file(&mut self, path: &str, text: &str, appends: bool) -> Result<(), FileError> {
        let desk = &mut self.session.desk;
        let kept = appends.then(|| desk.read(path)).flatten().unwrap_or_default();
        let outcome = desk.write_at(path, &[&*kept, text].concat());
        self.explain_no_space(outcome)
    }

    fn list_folder(&mut self, path: &str) -> Result<Vec<Text>, FileError> {
        if self.metadata(path)?.is_folder { Ok(self.session.desk.list_folder(path)) } else { Err(FileError::NotFolder) }
    }

    fn make_folder(&mut self, path: &str) -> Result<(), FileError> {
        let outcome = self.session.desk.make_folder(path);
        self.explain_no_space(outcome)
    }

    fn remove(&mut self, path: &str) -> Result<(), FileError> {
        self.session.desk.remove_at(path)
    }

    /// Only whether a file may be run is kept.
    fn set_mode(&mut self, path: &str, mode: u32) -> Result<(), FileError> {
        let is_executable = !self.metadata(path)?.is_folder && mode & 0o111 != 0;
        let desk = &mut self.session.desk;
        let name = Text::from(desk.name_of(path));
        desk.executables.retain(|each| *each != name);
        desk.executables.extend(is_executable.then_some(name));
        Ok(())
    }

    fn launch(&mut self, invocation: &Invocation) -> Launch {
        if let Some(words) = tools::unwrapped(invocation.words) {
            return Launch::Instead(words);
        }
        let Some(tool) = tools::named(&invocation.words[0]) else { return Launch::Standard };
        self.work += PROGRAM_FUEL;
        Launch::Started(self.programs.add(tool, invocation))
    }

    fn has_program(&self, name: &str) -> bool {
        tools::named(name).is_some() || sh::has_program(name)
    }

    fn resume(&mut self, program: ProgramId, streams: &mut Streams) -> Progress {
        self.programs.resume(program, self.session, streams)
    }

    fn signal(&mut self, program: ProgramId, signal: Signal) {
        self.programs.signal(program, self.session, signal);
    }

    fn hint(&mut self, advice: Phrase) {
        self.screen.hint(&advice);
    }

    fn lasting_jobs(&self) -> Vec<(u32, String)> {
        self.session.desk.connections.jobs.iter().map(|job| (job.pid, job.command.clone())).collect()
    }

    fn signal_other(&mut self, pid: u32, _: Signal) -> bool {
        self.session.desk.end_port_job(pid)
    }

    fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    fn variable(&self, name: &str) -> Option<Text> {
        match name {
            "HOME" => Some(HOME.into()),
            "USER" => Some("user".into()),
            _ => None,
        }
    }

    fn advice_on_missing(&self, name: &str) -> Option<Phrase> {
        Some(tools::advice_on_missing(name))
    }
}
