//! What a shell sees from inside a container: its files, its programs and its log.

use super::images::Availability;
use super::log::{LOG_BYTES, Log, Words};
use super::programs::{self, Command, Program};
use super::{ContainerId, ContainerRuntime, Purpose};
use crate::api::Time;
use crate::phrase::Phrase;
use crate::sh::{FileError, Host, Invocation, Launch, Metadata, ProgramId, Progress, Signal, Stream, Streams};
use crate::value::Text;

/// The output of a hook or a `kubectl exec` may be larger than a log, since somebody is waiting to read it.
const OUTPUT_BYTES: usize = 4 << 20;
/// What these print or find depends on the clock, so a probe that uses one is never taken to be settled.
const CLOCK_READERS: [&str; 2] = ["date", "find"];
/// What a turn of a program such as `wget` costs, counted in simple commands.
const PROGRAM_WORK: usize = 5;

pub(super) struct Guest<'a, 'b> {
    pub runtime: &'a mut ContainerRuntime<'b>,
    pub id: ContainerId,
    pub purpose: Purpose,
}

impl Guest<'_, '_> {
    /// Where the task's output goes, and how much that holds.
    fn output(&mut self) -> Option<(&mut Log, usize)> {
        if self.purpose == Purpose::Main {
            return Some((&mut self.runtime.nodes.instance_mut(self.id)?.log, LOG_BYTES));
        }
        Some((self.runtime.task_mut(self.id, self.purpose)?.output.get_or_insert_default(), OUTPUT_BYTES))
    }

    fn say(&mut self, stream: Stream, words: Words) {
        let now = self.now();
        if let Some((log, room)) = self.output() {
            log.push(now, stream, words, room);
        }
    }

    /// An image that we do not know may well have the file, so a failure that follows is not believed.
    fn doubt<T>(&mut self, result: Result<T, FileError>) -> Result<T, FileError> {
        let is_unknown = self.runtime.nodes.instance(self.id).is_some_and(|instance| !instance.image.is_known());
        if is_unknown
            && self.purpose == Purpose::Main
            && matches!(result, Err(FileError::NotFound))
            && let Some(instance) = self.runtime.nodes.instance_mut(self.id)
        {
            instance.has_missed_a_file = true;
        }
        result
    }
}

impl Host for Guest<'_, '_> {
    fn now(&self) -> Time {
        self.runtime.now
    }

    fn print(&mut self, stream: Stream, text: &str) {
        self.say(stream, Words::plain(text));
    }

    fn hint(&mut self, advice: Phrase) {
        if let Some((log, _)) = self.output() {
            log.add_hint(advice);
        }
    }

    fn random(&mut self) -> u64 {
        self.runtime.nodes.draw()
    }

    fn metadata(&mut self, path: &str) -> Result<Metadata, FileError> {
        self.runtime.metadata(self.id, path)
    }

    fn read_file(&mut self, path: &str) -> Result<Text, FileError> {
        let result = self.runtime.read_file(self.id, path);
        self.doubt(result)
    }

    fn write_file(&mut self, path: &str, text: &str, appends: bool) -> Result<(), FileError> {
        if path == "/proc/1/fd/1" || path == "/proc/1/fd/2" {
            self.runtime.log(self.id, Words::plain(text));
            return Ok(());
        }
        let result = self.runtime.write_file(self.id, path, text, appends);
        self.doubt(result)
    }

    fn list_folder(&mut self, path: &str) -> Result<Vec<Text>, FileError> {
        let result = self.runtime.list_folder(self.id, path);
        self.doubt(result)
    }

    fn make_folder(&mut self, path: &str) -> Result<(), FileError> {
        self.runtime.make_folder(self.id, path)
    }

    fn remove(&mut self, path: &str) -> Result<(), FileError> {
        self.runtime.remove_file(self.id, path)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> Result<(), FileError> {
        self.runtime.set_mode(self.id, path, mode)
    }

    fn launch(&mut self, invocation: &Invocation) -> Launch {
        let Some(name) = invocation.words.first() else { return Launch::NotFound };
        let tool = match self.runtime.availability(self.id, name) {
            Availability::Absent => return Launch::NotFound,
            Availability::Standard => {
                if CLOCK_READERS.contains(&programs::base_name(name)) {
                    self.runtime.nodes.draw();
                }
                return Launch::Standard;
            }
            Availability::Tool(tool) => tool,
            Availability::Unknown if self.purpose == Purpose::Main => &super::images::assumed::APPLICATION,
            Availability::Unknown | Availability::NotSimulated => &programs::NOT_SIMULATED,
        };
        let command = Command {
            tool,
            words: invocation.words.into(),
            environment: Some(invocation.environment.into()),
            folder: invocation.folder.into(),
        };
        match self.runtime.nodes.instance_mut(self.id) {
            Some(instance) => Launch::Started(instance.add_program(Program::Starting(Box::new(command)))),
            None => Launch::NotFound,
        }
    }

    fn has_program(&self, name: &str) -> bool {
        !matches!(self.runtime.availability(self.id, name), Availability::Absent)
    }

    fn resume(&mut self, program: ProgramId, streams: &mut Streams) -> Progress {
        self.resume_program(program, streams)
    }

    fn take_work(&mut self) -> usize {
        PROGRAM_WORK
    }

    fn signal(&mut self, program: ProgramId, signal: Signal) {
        self.signal_program(program, signal);
    }

    fn signal_other(&mut self, pid: u32, signal: Signal) -> bool {
        // From inside its container, not even SIGKILL reaches process 1 unless it handles the signal.
        if pid == 1 && signal != Signal::Kill {
            self.runtime.signal_task(self.id, Purpose::Main, signal);
        }
        pid == 1
    }
}

impl ContainerRuntime<'_> {
    /// Adds a server's own line to its container's log.
    pub(super) fn log(&mut self, id: ContainerId, words: Words) {
        if let Some(instance) = self.nodes.instance_mut(id) {
            instance.log.push(self.now, Stream::Out, words, LOG_BYTES);
        }
    }
}
