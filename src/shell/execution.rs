//! Runs a command line. It can stop at a command that waits, so that the page can show the cluster moving meanwhile.
//!
//! A pasted block is taken a command at a time, since any of them may enter a container, where the next ones then run.

use super::host::Terminal;
use super::program::{Programs, Running};
use super::script::as_pasted;
use super::{Reply, Session};
use crate::api::Time;
use crate::command::io::{Chunk, Failure, Io};
use crate::command::wait::WaitMode;
use crate::kubectl::containers;
use crate::phrase::Phrase;
use crate::say;
use crate::sh::{self, LoginShell, MOST_TASKS, Process, Signal, Status};
use crate::value::Text;
use crate::value::yaml::{Limit, MAX_BYTES};

/// The work that a command may do before the page gets a turn. One unit is about one step of the shell's.
const FUEL_PER_TURN: usize = 50_000;
const MOST_FUEL: usize = 20_000_000;
/// Of the variables, pipes and arguments together, and again of the output that nobody has taken.
const MOST_BYTES: usize = 128 << 20;

pub struct Execution {
    text: String,
    /// Where the next command starts.
    offset: usize,
    process: Process,
    programs: Programs,
    state: State,
    status: i32,
    screen: Io,
    /// It is refilled only by a push or a new command, so that a wait for a download does not change the turns.
    fuel: usize,
    /// By the present command.
    spent: usize,
    /// The shell as the present command found it.
    before: LoginShell,
    has_started: bool,
    has_exited: bool,
}

enum State {
    BetweenCommands,
    /// The shell has used up its fuel.
    Busy,
    /// The shell waits for its programs, or for this time.
    Blocked(Option<Time>),
    /// The command was typed into a container.
    Inside(Running),
    Done,
}

impl Execution {
    pub fn new(line: &str) -> Execution {
        let mut execution = Execution {
            text: String::new(),
            offset: 0,
            process: Process::terminal(MOST_BYTES),
            programs: Programs::default(),
            state: State::BetweenCommands,
            status: 0,
            screen: Io::default(),
            fuel: 0,
            spent: 0,
            before: LoginShell::default(),
            has_started: false,
            has_exited: false,
        };
        // Room for the largest manifest in a heredoc, so that the limit that is named is the manifest's.
        if line.len() > 2 * MAX_BYTES {
            execution.status = execution.screen.fail(&Failure::plain(format!("sh: {}", Limit::Bytes)).status(2));
            execution.state = State::Done;
        } else {
            execution.text = as_pasted(line);
        }
        execution
    }

    pub fn take_output(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.screen.chunks)
    }

    /// All that it has printed, as the reply of a command that ended with `status`.
    pub fn into_reply(self, status: i32) -> Reply {
        Reply { output: self.screen.chunks.into_iter().map(|chunk| chunk.text).collect(), status }
    }

    /// Whether it has ended the shell, as `exit` does.
    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    /// How it is waiting, if it is.
    pub fn wait_mode(&self) -> Option<WaitMode> {
        let has = |mode| self.programs.has_mode(mode);
        Some(match &self.state {
            State::BetweenCommands | State::Done => return None,
            State::Inside(running) => running.wait.as_ref()?.mode,
            State::Busy => WaitMode::Hurried,
            State::Blocked(_) if self.programs.waits_outside() => WaitMode::Hurried,
            State::Blocked(_) if has(WaitMode::Editing) => WaitMode::Editing,
            State::Blocked(_) if has(WaitMode::Paced) => WaitMode::Paced,
            State::Blocked(None) if has(WaitMode::Watching) && !has(WaitMode::Hurried) => WaitMode::Watching,
            // A loop that sleeps is there to be watched, and at full speed it would run through days.
            State::Blocked(_) if self.process.is_looping() => WaitMode::Paced,
            State::Blocked(_) => WaitMode::Hurried,
        })
    }

    /// The earlier name of [`Execution::wait_mode`].
    #[doc(hidden)]
    pub fn manner(&self) -> Option<WaitMode> {
        self.wait_mode()
    }

    /// The address on the web that it waits for. A push makes it do without.
    pub(crate) fn awaited_address(&self) -> Option<&Text> {
        self.programs.awaited_address()
    }

    /// Goes as far as it can without stepping the cluster. Returns the exit status once the line is done.
    pub fn poll(&mut self, session: &mut Session) -> Option<i32> {
        loop {
            match &mut self.state {
                State::Done => return Some(self.status),
                State::BetweenCommands => self.start_command(session),
                State::Inside(running) => {
                    self.status = running.poll(session, &mut self.screen)?;
                    self.state = State::BetweenCommands;
                }
                State::Busy | State::Blocked(_) => {
                    self.run_shell(session);
                    if matches!(self.state, State::Busy | State::Blocked(_)) {
                        return None;
                    }
                }
            }
        }
    }

    /// Steps the cluster once for the command that is waiting, or lets a busy shell go on.
    pub fn push(&mut self, session: &mut Session) {
        self.fuel = FUEL_PER_TURN;
        match &mut self.state {
            State::Blocked(alarm) => self.programs.push(session, *alarm),
            State::Inside(running) => running.push(session),
            State::BetweenCommands | State::Busy | State::Done => {}
        }
    }

    pub fn finish(&mut self, session: &mut Session) -> i32 {
        loop {
            match self.poll(session) {
                Some(status) => return status,
                None => self.push(session),
            }
        }
    }

    /// Ctrl-C: ends the waiting command and drops the rest of the line.
    pub fn interrupt(&mut self, session: &mut Session) {
        match &mut self.state {
            State::Inside(running) => running.interrupt(session, &mut self.screen),
            State::Busy | State::Blocked(_) => {
                self.programs.pass_on_interrupt(session, &mut self.screen);
                self.process.load(&session.desk.shell);
                let mut host = Terminal::new(session, &mut self.screen, &mut self.programs);
                self.process.cancel_command(&mut host);
                self.process.run(&mut host, &mut FUEL_PER_TURN.clone());
                self.process.store(&mut session.desk.shell);
                session.desk.shell.status = Signal::Int.status();
            }
            State::BetweenCommands | State::Done => {}
        }
        self.status = Signal::Int.status();
        self.end(session);
    }

    fn start_command(&mut self, session: &mut Session) {
        let rest = &self.text[self.offset..];
        let place = sh::first_command(rest);
        let command = &rest[place.clone()];
        let is_attached = session.desk.connections.attachment.is_some();
        // An empty line is input too, for a program in a container.
        let is_empty_line = !std::mem::replace(&mut self.has_started, true) && self.text.trim().is_empty();
        if command.is_empty() && !(is_attached && is_empty_line) {
            if self.process.has_background_jobs() {
                self.screen.hint(&say!(
                    "A job in the background ends with its command line. Add `wait` to the line, or leave out the `&`: Step and Play work while a command waits."
                ));
            }
            return self.end(session);
        }
        if is_attached && !stays_in_terminal(command) {
            let outcome = containers::type_line(session, command);
            self.state = State::Inside(Running::new(command.into(), outcome, &mut self.screen));
        } else {
            self.process.enter(command, session.desk.shell.status);
            self.before = session.desk.shell.clone();
            (self.state, self.fuel, self.spent) = (State::Busy, FUEL_PER_TURN, 0);
        }
        self.offset += place.end;
    }

    fn run_shell(&mut self, session: &mut Session) {
        let fuel = self.fuel;
        self.process.load(&session.desk.shell);
        let outcome =
            self.process.run(&mut Terminal::new(session, &mut self.screen, &mut self.programs), &mut self.fuel);
        self.process.store(&mut session.desk.shell);
        self.spent += fuel - self.fuel;
        let unread: usize = self.screen.chunks.iter().map(|chunk| chunk.text.len()).sum();
        match (outcome, self.process.command_status()) {
            (Status::Exited(status), _) => {
                (self.status, self.has_exited, session.desk.shell.status) = (status, true, status);
                self.end(session);
            }
            (Status::OutOfMemory, _) => {
                session.desk.shell = self.before.clone();
                let hint = say!(
                    "Its variables, pipes and arguments may hold {size} MiB, and {count} programs may run at once.",
                    size = MOST_BYTES >> 20,
                    count = MOST_TASKS
                );
                self.give_up(session, "the command is over kubestep's limit on memory", hint);
            }
            (Status::Waiting(_), Some(status)) => {
                (self.status, session.desk.shell.status) = (status, status);
                self.state = State::BetweenCommands;
            }
            _ if self.spent > MOST_FUEL || self.process.is_overworked => {
                let hint = say!(
                    "Is it a loop that never ends, or a huge text? The cluster moves only while a command waits, as `sleep` does."
                );
                self.give_up(session, "the command is over kubestep's limit on work", hint);
            }
            (Status::Busy, _) if unread > MOST_BYTES && self.process.command_status().is_none() => {
                let hint = say!("It has printed over {size} MiB.", size = MOST_BYTES >> 20);
                self.give_up(session, "the command is over kubestep's limit on output", hint);
            }
            (Status::Busy, _) => self.state = State::Busy,
            (Status::Waiting(None), None) if !self.programs.has_waiting() => {
                let hint = say!("Each of its parts waits for another, or for ever.");
                self.give_up(session, "the command can never end", hint);
            }
            (Status::Waiting(alarm), None) => self.state = State::Blocked(alarm),
        }
    }

    fn give_up(&mut self, session: &mut Session, why: &str, hint: Phrase) {
        self.status = self.screen.fail(&Failure::plain(format!("sh: {why}")).hint(hint));
        if self.process.command_status().is_none() && !self.process.has_ended() {
            self.process.cancel_command(&mut Terminal::new(session, &mut self.screen, &mut self.programs));
            self.process.store(&mut session.desk.shell);
        }
        session.desk.shell.status = self.status;
        self.end(session);
    }

    fn end(&mut self, session: &mut Session) {
        self.process.kill(&mut Terminal::new(session, &mut self.screen, &mut self.programs));
        self.state = State::Done;
    }
}

/// No container has these, so they work as in a second window. The page's buttons rely on that.
pub fn stays_in_terminal(command: &str) -> bool {
    matches!(command.split_whitespace().next(), Some("kubectl" | "k" | "sim" | "clear"))
}
