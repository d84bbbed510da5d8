//! What a process needs from the place where it runs: a clock, files, and programs that sh does not have itself.

use crate::api::Time;
use crate::phrase::Phrase;
use crate::value::Text;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    Out,
    Error,
    /// Advice of ours under a real message. It never enters a pipe or a file.
    Hint,
}

/// Whose messages and habits a shell and its programs have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// bash and GNU tools: the terminal, and `bash` in ubuntu or debian.
    Bash,
    /// dash and GNU tools: `sh` in ubuntu or debian.
    Dash,
    /// ash and busybox's programs.
    Busybox,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Signal {
    Hup = 1,
    Int = 2,
    Quit = 3,
    Kill = 9,
    Usr1 = 10,
    Usr2 = 12,
    Term = 15,
}

impl Signal {
    pub const ALL: [Signal; 7] =
        [Signal::Hup, Signal::Int, Signal::Quit, Signal::Kill, Signal::Usr1, Signal::Usr2, Signal::Term];

    pub fn number(self) -> i32 {
        self as i32
    }

    pub fn name(self) -> &'static str {
        match self {
            Signal::Hup => "HUP",
            Signal::Int => "INT",
            Signal::Quit => "QUIT",
            Signal::Kill => "KILL",
            Signal::Usr1 => "USR1",
            Signal::Usr2 => "USR2",
            Signal::Term => "TERM",
        }
    }

    /// Reads `TERM`, `SIGTERM` or `15`.
    pub fn named(name: &str) -> Option<Signal> {
        let name = name.to_ascii_uppercase();
        let name = name.strip_prefix("SIG").unwrap_or(&name);
        Signal::ALL.into_iter().find(|signal| signal.name() == name || name.parse() == Ok(signal.number()))
    }

    /// The exit status of a command that it ended.
    pub fn status(self) -> i32 {
        128 + self.number()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileError {
    NotFound,
    IsFolder,
    NotFolder,
    Exists,
    NotEmpty,
    ReadOnly,
    Denied,
    NoSpace,
    Busy,
}

/// As strerror words it.
impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FileError::NotFound => "No such file or directory",
            FileError::IsFolder => "Is a directory",
            FileError::NotFolder => "Not a directory",
            FileError::Exists => "File exists",
            FileError::NotEmpty => "Directory not empty",
            FileError::ReadOnly => "Read-only file system",
            FileError::Denied => "Permission denied",
            FileError::NoSpace => "No space left on device",
            FileError::Busy => "Device or resource busy",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metadata {
    pub is_folder: bool,
    pub size: usize,
    pub mode: u32,
    pub user: i64,
    pub group: i64,
    pub modified: Time,
}

/// A program that a host has started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ProgramId(pub u64);

pub(crate) struct Invocation<'a> {
    /// As typed: the first may be a path such as /bin/sleep.
    pub words: &'a [String],
    /// The exported variables, with those assigned before the command.
    pub environment: &'a [(Text, Text)],
    pub folder: &'a str,
    /// Its process id, if it runs in the background.
    pub job: Option<u32>,
}

pub(crate) enum Launch {
    /// The host runs it. The shell calls `Host::resume` at once, and again at each `Process::run` until it is done.
    Started(ProgramId),
    /// The host has no program of its own by that name: use sh's own if there is one, else "not found".
    Standard,
    /// It only runs this other command, as `sudo` does.
    Instead(Vec<String>),
    /// "not found", even if sh has one.
    NotFound,
}

/// The streams of a host's program during one `resume`.
#[derive(Default)]
pub(crate) struct Streams {
    /// What has come on standard input and is not read yet. The program takes what it wants.
    pub input: String,
    /// Nothing more will come.
    pub is_input_closed: bool,
    /// Standard input is a pipe, a file or a heredoc, and not the process's own.
    pub is_input_redirected: bool,
    pub output: Vec<(Stream, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    Exited(i32),
    /// Until this time or, if `None`, until something outside changes.
    Waiting(Option<Time>),
}

/// Paths are absolute and normalised. /dev/null, /dev/stdout, /dev/stderr and /dev/stdin never reach the host.
pub(crate) trait Host {
    fn now(&self) -> Time;
    /// The process's own standard output and error, and hints.
    fn print(&mut self, stream: Stream, text: &str);
    /// For $RANDOM and the like: the next of a repeatable series.
    fn random(&mut self) -> u64;

    fn metadata(&mut self, path: &str) -> Result<Metadata, FileError>;
    fn read_file(&mut self, path: &str) -> Result<Text, FileError>;
    /// Creates the file if need be. `touch` appends "".
    fn write_file(&mut self, path: &str, text: &str, appends: bool) -> Result<(), FileError>;
    /// Sorted names.
    fn list_folder(&mut self, path: &str) -> Result<Vec<Text>, FileError>;
    fn make_folder(&mut self, path: &str) -> Result<(), FileError>;
    /// A file or an empty folder.
    fn remove(&mut self, path: &str) -> Result<(), FileError>;
    fn set_mode(&mut self, path: &str, mode: u32) -> Result<(), FileError>;

    /// Asked for each command that is no function and no builtin of the shell, also under `exec`, `env`, `xargs`,
    /// `timeout` and `nohup`. A path to a script that `read_file` finds is run by sh itself, without asking.
    fn launch(&mut self, invocation: &Invocation) -> Launch;
    /// Whether `launch` would find it, among the host's programs or sh's. For `which`, `type` and `command -v`.
    fn has_program(&self, name: &str) -> bool;
    fn resume(&mut self, program: ProgramId, streams: &mut Streams) -> Progress;
    /// The next `resume` shows what came of it. After `Kill` the host forgets the program, and is not asked again.
    fn signal(&mut self, program: ProgramId, signal: Signal);

    /// Advice of sh's own. A host that keeps it can put it into a language later.
    fn hint(&mut self, advice: Phrase) {
        self.print(Stream::Hint, &format!("hint: {advice}\n"));
    }

    /// For `kill` with an id that is none of the process's own. Returns whether there is such a process.
    fn signal_other(&mut self, _pid: u32, _signal: Signal) -> bool {
        false
    }

    /// Background jobs that the host keeps going without a task, with their ids and commands. `signal_other` ends one.
    fn lasting_jobs(&self) -> Vec<(u32, String)> {
        Vec::new()
    }

    /// The fuel that its programs have cost since the last call.
    fn take_work(&mut self) -> usize {
        0
    }

    /// The value of a variable that the shell has not set, such as the terminal's `HOME`.
    fn variable(&self, _name: &str) -> Option<Text> {
        None
    }

    /// A hint to go under "not found".
    fn advice_on_missing(&self, _name: &str) -> Option<Phrase> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    /// 128 + N after a signal.
    Exited(i32),
    /// Every task is blocked: until the earliest time that one of them asks for or, if `None`, until something outside
    /// changes (a followed file, input, a host's program). Running it early is harmless.
    Waiting(Option<Time>),
    /// The fuel ran out; it goes on at the next `run`.
    Busy,
    /// Its variables, pipes, arguments or tasks passed `Launcher::memory`. It is dead.
    OutOfMemory,
}

/// Everything that a new process starts with.
pub(crate) struct Launcher<'a> {
    pub dialect: Dialect,
    pub environment: &'a [(Text, Text)],
    pub folder: &'a str,
    /// Process 1 ignores every signal but Kill that it does not handle, also after `exec`. A host's program is always
    /// told of signals. `$$` is 1, and its exit ends every task.
    pub is_init: bool,
    /// Bytes that its variables, pipes and arguments may hold in all.
    pub memory: usize,
}

/// Makes `path` absolute and normal.
pub(crate) fn resolve(folder: &str, path: &str) -> String {
    let start = if path.starts_with('/') { "" } else { folder };
    let mut resolved = String::with_capacity(start.len() + 1 + path.len());
    for name in start.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(0)),
            name => resolved.extend(["/", name]),
        }
    }
    if resolved.is_empty() { "/".into() } else { resolved }
}
