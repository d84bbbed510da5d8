//! A host with files and a clock, and no programs of its own.

use crate::api::Time;
use crate::sh::*;
use crate::value::Text;
use std::collections::BTreeMap;

pub const MEMORY: usize = 1 << 22;
const FUEL: usize = 2_000_000;

pub struct Sandbox {
    pub now: Time,
    pub output: String,
    /// The mode of each, and the text of those that are no folders.
    files: BTreeMap<String, (u32, Option<String>)>,
}

fn parent(path: &str) -> String {
    resolve(path, "..")
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let files = ["/", "/tmp"].map(|path| (path.to_string(), (0o755, None))).into();
        Sandbox { now: Time::START, output: String::new(), files }
    }

    /// Runs it as far as it goes at the present time.
    pub fn run(&mut self, process: &mut Process) -> Status {
        process.run(self, &mut FUEL.clone())
    }

    /// Moves the clock whenever the process waits for it.
    pub fn finish(&mut self, process: &mut Process) -> Status {
        loop {
            match self.run(process) {
                Status::Waiting(Some(time)) => self.now = time,
                status => return status,
            }
        }
    }

    fn create(&mut self, path: &str, mode: u32, text: Option<String>) -> Result<(), FileError> {
        self.list_folder(&parent(path))?;
        self.files.insert(path.into(), (mode, text));
        Ok(())
    }
}

pub fn start(words: &[&str], dialect: Dialect, is_init: bool) -> Process {
    let words: Vec<String> = words.iter().map(|word| word.to_string()).collect();
    Process::new(&words, &Launcher { dialect, environment: &[], folder: "/tmp", is_init, memory: MEMORY })
}

impl Host for Sandbox {
    fn now(&self) -> Time {
        self.now
    }

    fn print(&mut self, stream: Stream, text: &str) {
        self.output.push_str(if stream == Stream::Hint { "" } else { text });
    }

    fn random(&mut self) -> u64 {
        self.output.len() as u64
    }

    fn metadata(&mut self, path: &str) -> Result<Metadata, FileError> {
        let (mode, text) = self.files.get(path).ok_or(FileError::NotFound)?;
        let size = text.as_ref().map_or(0, String::len);
        Ok(Metadata { is_folder: text.is_none(), size, mode: *mode, user: 0, group: 0, modified: Time::START })
    }

    fn read_file(&mut self, path: &str) -> Result<Text, FileError> {
        self.files.get(path).ok_or(FileError::NotFound)?.1.as_deref().map(Text::from).ok_or(FileError::IsFolder)
    }

    fn write_file(&mut self, path: &str, text: &str, appends: bool) -> Result<(), FileError> {
        match self.files.get_mut(path) {
            Some((_, Some(old))) => old.replace_range(if appends { old.len() } else { 0 }.., text),
            Some(_) => return Err(FileError::IsFolder),
            None => self.create(path, 0o644, Some(text.into()))?,
        }
        Ok(())
    }

    fn list_folder(&mut self, path: &str) -> Result<Vec<Text>, FileError> {
        if !self.metadata(path)?.is_folder {
            return Err(FileError::NotFolder);
        }
        let inside = self.files.keys().filter(|each| *each != "/" && parent(each) == path);
        Ok(inside.map(|each| exec::base_name(each).into()).collect())
    }

    fn make_folder(&mut self, path: &str) -> Result<(), FileError> {
        if self.files.contains_key(path) { Err(FileError::Exists) } else { self.create(path, 0o755, None) }
    }

    fn remove(&mut self, path: &str) -> Result<(), FileError> {
        if self.list_folder(path).is_ok_and(|names| !names.is_empty()) {
            return Err(FileError::NotEmpty);
        }
        self.files.remove(path).map(drop).ok_or(FileError::NotFound)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> Result<(), FileError> {
        self.files.get_mut(path).map(|file| file.0 = mode).ok_or(FileError::NotFound)
    }

    fn launch(&mut self, _: &Invocation) -> Launch {
        Launch::Standard
    }

    fn has_program(&self, name: &str) -> bool {
        has_program(name)
    }

    fn resume(&mut self, _: ProgramId, _: &mut Streams) -> Progress {
        unreachable!("it starts no programs")
    }

    fn signal(&mut self, _: ProgramId, _: Signal) {}
}
