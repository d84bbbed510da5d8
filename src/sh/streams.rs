//! Pipes, redirections, and reading and writing through a task's descriptors.

use super::machine::{Machine, Step, Stop};
use super::syntax::tree::{Redirect, RedirectKind};
use super::task::{Channel, Frame, OWN_INPUT, PipeId, STDERR, STDIN, STDOUT, Task};
use super::{Dialect, FileError, Process, Stream};
use crate::say;

/// A write never fails for want of room, but the writer then waits while the pipe holds this much.
pub const PIPE_CAPACITY: usize = 64 * 1024;
/// The status after SIGPIPE.
pub const BROKEN_PIPE: i32 = 141;
/// A host may copy a file to append to it. One unit of fuel pays for this much of that.
const COPIED_PER_UNIT: usize = 4096;

#[derive(Clone, PartialEq)]
pub struct Pipe {
    pub id: PipeId,
    text: String,
    offset: usize,
}

impl Pipe {
    pub fn new(id: PipeId, text: String) -> Pipe {
        Pipe { id, text, offset: 0 }
    }

    pub fn unread(&self) -> &str {
        &self.text[self.offset..]
    }

    pub fn write(&mut self, text: &str) {
        if self.offset > self.text.len() / 2 {
            self.text = self.take_all();
        }
        self.text.push_str(text);
    }

    pub fn take_all(&mut self) -> String {
        self.text.drain(..std::mem::take(&mut self.offset));
        std::mem::take(&mut self.text)
    }

    /// Gives back what `take_all` took and nobody used.
    pub fn put_back(&mut self, text: String) {
        self.text = text;
    }

    /// Up to and with the next line break, or all that there is.
    fn take_line(&mut self) -> String {
        let line = self.unread().split_inclusive('\n').next().unwrap_or_default().to_string();
        self.offset += line.len();
        line
    }
}

impl Process {
    pub(super) fn pipe(&mut self, id: PipeId) -> Option<&mut Pipe> {
        self.pipes.iter_mut().find(|pipe| pipe.id == id)
    }

    pub(super) fn close_unused_pipes(&mut self) {
        let is_read = |id| self.tasks.iter().any(|task| task.holds(&Channel::ReadEnd(id)));
        let is_written = |id| self.tasks.iter().any(|task| task.holds(&Channel::WriteEnd(id)));
        self.debt += self.pipes.len() * self.tasks.len() / 64;
        self.pipes.retain(|pipe| pipe.id == OWN_INPUT || is_read(pipe.id) || is_written(pipe.id));
    }
}

impl Machine<'_> {
    pub fn open_pipe(&mut self, text: String) -> PipeId {
        let id = self.process.pipes.last().map_or(OWN_INPUT, |pipe| pipe.id).wrapping_add(1);
        self.process.pipes.push(Pipe::new(id, text));
        id
    }

    fn is_open(&self, end: &Channel) -> bool {
        self.process.tasks.iter().chain([&*self.task]).any(|task: &Task| task.holds(end))
    }

    pub fn input(&mut self, descriptor: u8) -> Option<&mut Pipe> {
        let Channel::ReadEnd(id) = *self.task.channel(descriptor) else { return None };
        self.process.pipe(id)
    }

    /// Whether nothing more will be written to what the descriptor reads.
    pub fn is_closed(&self, descriptor: u8) -> bool {
        match *self.task.channel(descriptor) {
            Channel::ReadEnd(OWN_INPUT) => self.process.is_input_closed,
            Channel::ReadEnd(id) => !self.is_open(&Channel::WriteEnd(id)),
            _ => true,
        }
    }

    pub fn is_input_redirected(&self) -> bool {
        *self.task.channel(STDIN) != Channel::ReadEnd(OWN_INPUT)
    }

    /// All that has come, or `None` at the end. It blocks while there is nothing.
    pub fn read(&mut self, descriptor: u8) -> Step<Option<String>> {
        let text = self.input(descriptor).map(Pipe::take_all).unwrap_or_default();
        self.received(descriptor, text)
    }

    /// Adds to `line` up to a line break, and takes no more than that. Returns false if the input ends first.
    pub fn read_line(&mut self, line: &mut String) -> Step<bool> {
        loop {
            let piece = self.input(STDIN).map(Pipe::take_line).unwrap_or_default();
            let Some(piece) = self.received(STDIN, piece)? else { return Ok(false) };
            line.push_str(&piece);
            if piece.ends_with('\n') {
                return Ok(true);
            }
        }
    }

    fn received(&mut self, descriptor: u8, text: String) -> Step<Option<String>> {
        if !text.is_empty() {
            self.round.has_progressed = true;
            self.spend_on(text.len());
            return Ok(Some(text));
        }
        if self.is_closed(descriptor) {
            if self.process.is_terminal && *self.task.channel(descriptor) == Channel::ReadEnd(OWN_INPUT) {
                self.hint(say!(
                    "You cannot type to a running command here, so its input was empty. Use a pipe, a file or `<<EOF`."
                ));
            }
            return Ok(None);
        }
        self.process.wants_input |= *self.task.channel(descriptor) == Channel::ReadEnd(OWN_INPUT);
        Err(Stop::Blocked(None))
    }

    pub fn is_output_full(&self) -> bool {
        [STDOUT, STDERR].into_iter().any(|descriptor| {
            let Channel::WriteEnd(id) = *self.task.channel(descriptor) else { return false };
            let is_full = self.process.pipes.iter().any(|pipe| pipe.id == id && pipe.unread().len() >= PIPE_CAPACITY);
            is_full && self.is_open(&Channel::ReadEnd(id))
        })
    }

    pub fn print(&mut self, text: &str) {
        self.spend_on(text.len());
        self.printed.push_str(text);
    }

    pub fn print_line(&mut self, text: &str) {
        self.print(text);
        self.printed.push('\n');
    }

    pub fn flush(&mut self) {
        if !self.printed.is_empty() {
            let text = std::mem::take(&mut self.printed);
            self.write(STDOUT, &text);
        }
    }

    pub fn write(&mut self, descriptor: u8, text: &str) {
        self.flush();
        let channel = self.task.channel(descriptor).clone();
        if let Err(error) = self.write_to(&channel, text) {
            // The complaint must not go to the file that is full.
            self.task.descriptors.push((descriptor, Channel::Null));
            self.complain(&format!("write error: {error}"));
            self.task.descriptors.pop();
            self.has_write_failed = true;
        }
    }

    pub fn write_to(&mut self, channel: &Channel, text: &str) -> Result<(), FileError> {
        self.round.has_progressed = true;
        self.spend_on(text.len());
        match channel {
            Channel::Own(stream) => self.host.print(*stream, text),
            Channel::WriteEnd(id) if !self.is_open(&Channel::ReadEnd(*id)) => self.is_pipe_broken = true,
            Channel::WriteEnd(id) => self.process.pipe(*id).into_iter().for_each(|pipe| pipe.write(text)),
            Channel::File(path) => {
                let size = self.host.metadata(path).map_or(0, |metadata| metadata.size);
                self.spend(1 + size / COPIED_PER_UNIT);
                self.host.write_file(path, text, true)?;
            }
            Channel::Null | Channel::ReadEnd(_) => {}
        }
        Ok(())
    }

    /// `kind` is `Write` or `Append`.
    pub fn open_for_writing(&mut self, name: &str, kind: RedirectKind) -> Result<Channel, FileError> {
        Ok(match self.path(name).as_str() {
            _ if name.is_empty() => return Err(FileError::NotFound),
            "/dev/null" => Channel::Null,
            "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => self.task.channel(STDOUT).clone(),
            "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => self.task.channel(STDERR).clone(),
            "/dev/tty" => Channel::Own(Stream::Out),
            path => {
                self.host.write_file(path, "", kind == RedirectKind::Append)?;
                Channel::File(path.into())
            }
        })
    }

    /// Binds descriptors until the command ends. `targets` are the expanded words.
    pub fn redirect(&mut self, redirects: &[Redirect], targets: Vec<String>) -> Step {
        let is_last = self.is_last_command();
        if !is_last && !redirects.is_empty() {
            self.task.frames.push(Frame::RestoreDescriptors(self.task.descriptors.len()));
        }
        self.bind(redirects, targets)?;
        if is_last {
            self.task.close_hidden_descriptors();
        }
        Ok(())
    }

    pub fn bind(&mut self, redirects: &[Redirect], targets: Vec<String>) -> Step {
        for (redirect, target) in redirects.iter().zip(targets) {
            let channel = self.open(redirect.kind, target).map_err(|message| {
                self.shell_error(&message);
                Stop::Exit(if self.task.dialect == Dialect::Dash { 2 } else { 1 })
            })?;
            self.task.descriptors.push((redirect.descriptor, channel));
        }
        self.reserve(0)
    }

    fn open(&mut self, kind: RedirectKind, target: String) -> Result<Channel, String> {
        let opened = match kind {
            RedirectKind::Text => return Ok(Channel::ReadEnd(self.open_pipe(target))),
            RedirectKind::Duplicate if target == "-" => Ok(Channel::Null),
            RedirectKind::Duplicate => {
                let bound = self.task.descriptors.iter().rfind(|(each, _)| target.parse() == Ok(*each));
                return bound.map(|(_, channel)| channel.clone()).ok_or(format!("{target}: Bad file descriptor"));
            }
            RedirectKind::Read if target == "/dev/stdin" => Ok(self.task.channel(STDIN).clone()),
            RedirectKind::Read => {
                self.read_file(&target).map(|text| Channel::ReadEnd(self.open_pipe(text.to_string())))
            }
            RedirectKind::Write | RedirectKind::Append => self.open_for_writing(&target, kind),
        };
        opened.map_err(|error| {
            let is_missing = error == FileError::NotFound;
            match (self.task.dialect, kind == RedirectKind::Read) {
                (Dialect::Bash, _) => format!("{target}: {error}"),
                (Dialect::Dash, true) if is_missing => format!("cannot open {target}: No such file"),
                (Dialect::Dash, true) => format!("cannot open {target}: {error}"),
                (Dialect::Dash, false) if is_missing => format!("cannot create {target}: Directory nonexistent"),
                (Dialect::Dash, false) => format!("cannot create {target}: {error}"),
                (Dialect::Busybox, true) if is_missing => format!("can't open {target}: no such file"),
                (Dialect::Busybox, true) => format!("can't open {target}: {error}"),
                (Dialect::Busybox, false) if is_missing => format!("can't create {target}: nonexistent directory"),
                (Dialect::Busybox, false) => format!("can't create {target}: {error}"),
            }
        })
    }
}
