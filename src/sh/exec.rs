//! Turning a task into a program: a script, one of the host's, or one of sh's own.

use super::machine::{Machine, Resumed, Step, Stop, misused};
use super::programs::{self, Program};
use super::scope::Scope;
use super::streams::PIPE_CAPACITY;
use super::task::{Frame, Origin, STDERR, STDIN, STDOUT, Script};
use super::{Dialect, FileError, Invocation, Launch, ProgramId, Progress, Stream, Streams, builtins};
use crate::value::Text;

const NOT_FOUND: i32 = 127;
const NOT_EXECUTABLE: i32 = 126;
const ANY_MAY_EXECUTE: u32 = 0o111;
pub const SHELLS: [&str; 4] = ["sh", "ash", "bash", "dash"];

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Machine<'_> {
    pub fn exec(&mut self) -> Step {
        let words = self.task.words.clone();
        let Some(name) = words.first() else { return Err(Stop::Exit(0)) };
        self.task.traps = self.task.ignored_signals();
        self.task.has_complained = false;
        self.task.close_hidden_descriptors();
        if let Some(script) = self.find_script(name) {
            return self.exec_script(&script, &words[1..]);
        }
        let environment = self.task.scope.environment();
        self.spend(environment.len() / 8);
        let invocation = Invocation {
            words: &words,
            environment: &environment,
            folder: &self.task.scope.folder,
            job: self.task.is_background.then_some(self.task.pid),
        };
        let base = base_name(name);
        match self.host.launch(&invocation) {
            Launch::Started(program) => {
                self.task.origin = Origin::Program;
                self.round.forget(self.task.pid);
                self.resume_hosted(program)
            }
            Launch::Instead(words) => {
                self.replace_with(&words);
                Ok(())
            }
            Launch::Standard if programs::has_program(base) && is_in_system_folder(name) => {
                self.task.origin = Origin::Program;
                self.command = base.into();
                if SHELLS.contains(&base) { self.exec_shell(&words) } else { programs::start(self, base, &words[1..]) }
            }
            Launch::Standard | Launch::NotFound => Err(self.report_missing(name)),
        }
    }

    /// The path of the user's own file that a command names, directly or through `PATH`.
    pub fn find_script(&mut self, name: &str) -> Option<String> {
        if name.contains('/') {
            let is_known = is_in_system_folder(name) && self.has_program(base_name(name));
            return (!is_known && self.metadata(name).is_ok()).then(|| name.into());
        }
        let folders = self.task.scope.get("PATH").filter(|_| !self.has_program(name))?.clone();
        let mut paths = folders.split(':').map(|folder| format!("{folder}/{name}"));
        paths.find(|path| self.metadata(path).is_ok_and(|file| !file.is_folder && file.mode & ANY_MAY_EXECUTE != 0))
    }

    /// Where `which` finds a program.
    pub fn program_path(&mut self, name: &str) -> Option<String> {
        let folder = if name.contains('/') { "" } else { self.wording("/usr/bin/", "/bin/") };
        let is_known = is_in_system_folder(name) && self.has_program(base_name(name));
        self.find_script(name).or_else(|| is_known.then(|| format!("{folder}{name}")))
    }

    fn has_program(&self, name: &str) -> bool {
        self.host.has_program(name)
    }

    fn report_missing(&mut self, name: &str) -> Stop {
        let reason = match self.task.dialect {
            _ if self.task.origin == Origin::Program => return self.report_unrunnable(name, FileError::NotFound),
            Dialect::Bash if name.contains('/') => "No such file or directory",
            Dialect::Bash => "command not found",
            Dialect::Dash | Dialect::Busybox => "not found",
        };
        self.shell_error(&format!("{name}: {reason}"));
        if let Some(advice) = self.host.advice_on_missing(name) {
            self.hint(advice);
        }
        Stop::Exit(NOT_FOUND)
    }

    fn report_unrunnable(&mut self, name: &str, error: FileError) -> Stop {
        if self.task.origin == Origin::Program {
            let failure = self.wording("failed to run command", "can't execute");
            self.error_line(&format!("{}: {failure} '{name}': {error}", self.task.name));
        } else {
            self.shell_error(&format!("{name}: {error}"));
        }
        Stop::Exit(if error == FileError::NotFound { NOT_FOUND } else { NOT_EXECUTABLE })
    }

    fn exec_script(&mut self, path: &str, arguments: &[String]) -> Step {
        let may_run = self.metadata(path).is_ok_and(|file| file.mode & ANY_MAY_EXECUTE != 0);
        let text = if may_run { self.read_file(path) } else { Err(FileError::Denied) };
        let text = text.map_err(|error| self.report_unrunnable(path, error))?;
        let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh");
        let mut words: Vec<String> = interpreter.split_whitespace().map(String::from).collect();
        words.push(path.into());
        words.extend_from_slice(arguments);
        if self.find_script(&words[0]).is_some() {
            return Err(self.report_unrunnable(path, FileError::Denied));
        }
        self.replace_with(&words);
        Ok(())
    }

    fn exec_shell(&mut self, words: &[String]) -> Step {
        let task = &mut *self.task;
        task.dialect = match base_name(&words[0]) {
            "bash" => Dialect::Bash,
            "dash" => Dialect::Dash,
            _ => self.process.dialect,
        };
        task.scope = Scope::new(&task.scope.environment(), &task.scope.folder);
        task.shell_pid = task.pid;
        task.name = words[0].as_str().into();
        task.status = 0;
        task.line = 1;
        task.last_job = None;
        let (letters, operands) = builtins::set_options(self, &words[1..], "cils")?;
        let (frame, arguments) = match operands {
            [] if letters.contains('c') => return Err(misused("-c requires an argument")),
            [text, rest @ ..] if letters.contains('c') => {
                self.task.origin = Origin::Argument;
                self.task.name = rest.first().unwrap_or(&words[0]).as_str().into();
                (Frame::Script(Script::of(text.as_str().into())), rest.get(1..).unwrap_or_default())
            }
            [path, rest @ ..] if !letters.contains('s') => {
                let text = self.read_file(path).map_err(|error| self.unreadable_script(path, error))?;
                self.task.origin = Origin::File;
                self.task.name = path.as_str().into();
                self.task.frames.push(Frame::End);
                (Frame::Script(Script::of(text)), rest)
            }
            _ => {
                let is_interactive = self.process.is_interactive && !self.is_input_redirected();
                self.task.origin = if is_interactive { Origin::Interactive } else { Origin::Argument };
                (Frame::Prompt(String::new()), operands)
            }
        };
        self.task.arguments = arguments.into();
        self.task.frames.push(frame);
        Ok(())
    }

    fn unreadable_script(&self, path: &str, error: FileError) -> Stop {
        match self.task.dialect {
            Dialect::Bash => Stop::Failed(format!("{path}: {error}"), NOT_FOUND),
            Dialect::Dash => misused(format!("0: cannot open {path}: No such file")),
            Dialect::Busybox => misused(format!("can't open '{path}': {error}")),
        }
    }

    /// Starts a program, or a builtin that may have to wait.
    pub fn start(&mut self, program: impl Program) {
        self.task.frames.push(Frame::Program(self.command.clone(), Box::new(program)));
    }

    pub fn resume_program(&mut self, name: Text, mut program: Box<dyn Program>) -> Step {
        self.command = name.clone();
        let outcome = loop {
            let outcome = program.resume(self);
            if outcome.is_err() || self.is_tired() || self.printed.len() >= PIPE_CAPACITY {
                break outcome;
            }
            self.round.has_progressed = true;
            self.spend(1);
        };
        if matches!(outcome, Ok(()) | Err(Stop::Blocked(_))) {
            self.task.frames.push(Frame::Program(name, program));
        }
        outcome
    }

    pub fn resume_hosted(&mut self, program: ProgramId) -> Step {
        let pid = self.task.pid;
        let is_input_closed = self.is_closed(STDIN);
        let unread = self.input(STDIN).map_or(0, |pipe| pipe.unread().len());
        let is_unchanged =
            |it: &&Resumed| it.pid == pid && it.unread == unread && it.is_input_closed == is_input_closed;
        let progress = match self.round.resumed.iter().find(is_unchanged) {
            Some(resumed) => Progress::Waiting(resumed.until),
            None => self.ask_host(program, is_input_closed),
        };
        match progress {
            Progress::Exited(status) => Err(Stop::Exit(status)),
            Progress::Waiting(until) => {
                self.task.frames.push(Frame::Hosted(program));
                Err(Stop::Blocked(until))
            }
        }
    }

    fn ask_host(&mut self, program: ProgramId, is_input_closed: bool) -> Progress {
        let input = self.input(STDIN).map(|pipe| pipe.take_all()).unwrap_or_default();
        let offered = input.len();
        let is_input_redirected = self.is_input_redirected();
        let mut streams = Streams { input, is_input_closed, is_input_redirected, output: Vec::new() };
        let progress = self.host.resume(program, &mut streams);
        let unread = streams.input.len();
        self.round.has_progressed |= unread != offered;
        if let Some(pipe) = self.input(STDIN) {
            pipe.put_back(streams.input);
        }
        for (stream, text) in streams.output {
            match stream {
                Stream::Out => self.write(STDOUT, &text),
                Stream::Error => self.write(STDERR, &text),
                Stream::Hint if self.shows_hints() => self.host.print(stream, &text),
                Stream::Hint => {}
            }
        }
        let pid = self.task.pid;
        self.round.forget(pid);
        if let Progress::Waiting(until) = progress {
            self.round.resumed.push(Resumed { pid, unread, is_input_closed, until });
        }
        let work = self.host.take_work();
        self.spend(work);
        progress
    }
}

fn is_in_system_folder(name: &str) -> bool {
    name.rsplit_once('/').is_none_or(|(folder, _)| folder.starts_with('/') && folder.ends_with("bin"))
}
