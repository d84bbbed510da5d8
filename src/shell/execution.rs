//! Runs a command line. It can stop at a command that waits, so that the page can show the cluster moving meanwhile.

use super::syntax::{self, Command, Condition, Content, Redirect, Script, SyntaxError, Word};
use super::{Reply, Session, tools};
use crate::command::io::{Chunk, Failure, Flow, Io, Outcome, Stream};
use crate::command::wait::{Wait, WaitMode};
use crate::say;
use crate::value::text::join;
use crate::value::yaml::{Limit, MAX_BYTES};
use std::rc::Rc;

const INTERRUPTED: i32 = 130;

pub struct Execution {
    script: Rc<Script>,
    next_statement: usize,
    status: i32,
    terminal: Io,
    blocked: Option<Blocked>,
}

/// A pipeline in which one command is waiting.
struct Blocked {
    wait: Wait,
    stage: Stage,
    /// The index of that command.
    index: usize,
}

#[derive(Clone, PartialEq)]
enum Target {
    Terminal(Stream),
    Pipe,
    File(String),
}

/// One command of a pipeline, and where its output goes.
struct Stage {
    title: String,
    out: Target,
    error: Target,
    piped: String,
}

impl Execution {
    pub fn new(line: &str) -> Execution {
        let mut execution = Execution::of(Rc::default());
        // Room for the largest manifest in a heredoc, so that the limit that is named is the manifest's.
        let parsed = if line.len() > 2 * MAX_BYTES {
            Err(SyntaxError::Invalid(Limit::Bytes.to_string()))
        } else {
            syntax::parse(line)
        };
        match parsed {
            Ok(script) => execution.script = Rc::new(script),
            Err(why) => {
                execution.status = execution.terminal.fail(&Failure::plain(format!("sh: {why}")).status(2));
            }
        }
        execution
    }

    fn of(script: Rc<Script>) -> Execution {
        Execution { script, next_statement: 0, status: 0, terminal: Io::default(), blocked: None }
    }

    pub fn take_output(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.terminal.chunks)
    }

    /// All that it has printed, as the reply of a command that ended with `status`.
    pub fn into_reply(self, status: i32) -> Reply {
        Reply { output: self.terminal.chunks.into_iter().map(|chunk| chunk.text).collect(), status }
    }

    /// How it is waiting, if it is.
    pub fn wait_mode(&self) -> Option<WaitMode> {
        self.blocked.as_ref().map(|blocked| blocked.wait.mode)
    }

    /// The earlier name of [`Execution::wait_mode`].
    #[doc(hidden)]
    pub fn manner(&self) -> Option<WaitMode> {
        self.wait_mode()
    }

    /// Goes as far as it can without stepping the cluster. Returns the exit status once the line is done.
    pub fn poll(&mut self, session: &mut Session) -> Option<i32> {
        let script = self.script.clone();
        loop {
            if let Some(blocked) = self.blocked.take() {
                let index = blocked.index;
                self.resume(session, &script[self.next_statement - 1].pipeline, blocked);
                if self.blocked.as_ref().is_some_and(|still| still.index == index) {
                    return None;
                }
                continue;
            }
            let Some(statement) = script.get(self.next_statement) else { return Some(self.status) };
            self.next_statement += 1;
            let has_succeeded = self.status == 0;
            if statement.condition == Condition::Always
                || (statement.condition == Condition::IfSuccess) == has_succeeded
            {
                self.run_from(session, &statement.pipeline, 0, None);
            }
            if statement.in_background && self.blocked.take().is_some() {
                let failure = Failure::plain("sh: only kubectl proxy can run in the background");
                self.status = self
                    .terminal
                    .fail(&failure.hint(say!("Leave out the `&`. Step and Play work while a command waits.")));
            }
        }
    }

    /// Steps the cluster once for the command that is waiting.
    pub fn push(&mut self, session: &mut Session) {
        if let Some(Blocked { wait, stage, .. }) = &mut self.blocked {
            wait.push(session, &stage.title);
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
        (self.blocked, self.next_statement, self.status) = (None, self.script.len(), INTERRUPTED);
        if let Some(editing) = session.desk.editing.take() {
            session.desk.remove(&editing.file);
        }
    }

    fn run_from(&mut self, session: &mut Session, pipeline: &[Command], first: usize, mut input: Option<String>) {
        for (index, command) in pipeline.iter().enumerate().skip(first) {
            let out = if index + 1 < pipeline.len() { Target::Pipe } else { Target::Terminal(Stream::Out) };
            let mut stage =
                Stage { title: String::new(), out, error: Target::Terminal(Stream::Error), piped: String::new() };
            let mut io = Io { stdin: input, ..Io::default() };
            let outcome = self.start(session, command, &mut stage, &mut io);
            self.status = outcome.as_ref().err().map_or(0, |failure| io.fail(failure));
            self.route(session, &mut stage, io);
            if let Ok(Flow::Wait(wait)) = outcome {
                self.blocked = Some(Blocked { wait, stage, index });
                return;
            }
            input = Some(stage.piped);
        }
    }

    fn resume(&mut self, session: &mut Session, pipeline: &[Command], mut blocked: Blocked) {
        let mut io = Io::default();
        let outcome = (blocked.wait.poll)(session, &mut io, blocked.wait.is_exhausted);
        let status = outcome.as_ref().err().map_or(0, |failure| io.fail(failure));
        self.route(session, &mut blocked.stage, io);
        if !matches!(outcome, Ok(false)) || blocked.wait.is_exhausted {
            self.status = status;
            return self.run_from(session, pipeline, blocked.index + 1, Some(blocked.stage.piped));
        }
        // A watch never ends, so what it has printed goes down the pipe now.
        if blocked.wait.mode == WaitMode::Watching && !blocked.stage.piped.is_empty() {
            self.run_from(session, pipeline, blocked.index + 1, Some(std::mem::take(&mut blocked.stage.piped)));
        }
        self.blocked = Some(blocked);
    }

    fn start(&mut self, session: &mut Session, command: &Command, stage: &mut Stage, io: &mut Io) -> Outcome {
        let mut words = Vec::new();
        for word in &command.words {
            let is_assignment = words.first().is_none_or(|first| first == "export")
                && matches!(&word[0].content, Content::Literal(start) if tools::is_assignment(start));
            let expanded = self.expand(session, word, !is_assignment)?;
            match expanded.first().and_then(|pair| pair.split_once('=')).filter(|_| is_assignment) {
                Some((name, value)) => session.desk.variables.put(name, value.into()),
                None => words.extend(expanded),
            }
        }
        for (redirect, word) in &command.redirects {
            let target = self.expand(session, word, false)?.concat();
            match *redirect {
                Redirect::FromText => io.stdin = Some(target),
                Redirect::FromFile => io.stdin = Some(crate::command::read(&session.desk, "sh", &target)?),
                Redirect::ErrorToOut => stage.error = stage.out.clone(),
                Redirect::OutToError => stage.out = stage.error.clone(),
                Redirect::Out { append } | Redirect::Error { append } => {
                    if target != "/dev/null" {
                        let kept = session.desk.read(&target).filter(|_| append).unwrap_or_default();
                        session.desk.write(&target, &kept);
                    }
                    let slot = if matches!(redirect, Redirect::Out { .. }) { &mut stage.out } else { &mut stage.error };
                    *slot = Target::File(target);
                }
            }
        }
        stage.title = join(words.iter().map(|word| syntax::quote(word)), " ");
        tools::run(session, &words, &stage.title, io)
    }

    /// A word's text. With `splits`, what unquoted variables and substitutions give is split at blanks.
    fn expand(&mut self, session: &mut Session, word: &Word, splits: bool) -> Outcome<Vec<String>> {
        let (mut fields, mut is_open) = (Vec::<String>::new(), false);
        for part in word {
            let (text, is_split) = match &part.content {
                Content::Literal(text) => (text.clone(), false),
                Content::Variable(name) if name == "?" => (self.status.to_string(), false),
                Content::Variable(name) => {
                    let (name, fallback) = name.split_once(":-").unwrap_or((name, ""));
                    (
                        Some(session.desk.variables.get(name).str())
                            .filter(|it| !it.is_empty())
                            .unwrap_or(fallback)
                            .into(),
                        true,
                    )
                }
                Content::Substitution(script) => (self.substitute(session, script), true),
            };
            let is_split = is_split && splits && !part.is_quoted;
            for (index, piece) in text.split(|letter: char| is_split && letter.is_whitespace()).enumerate() {
                is_open &= index == 0;
                match fields.last_mut().filter(|_| is_open) {
                    Some(field) => field.push_str(piece),
                    None if piece.is_empty() && is_split => continue,
                    None => fields.push(piece.into()),
                }
                is_open = true;
            }
            if fields.iter().map(String::len).sum::<usize>() > 2 * MAX_BYTES {
                return Err(Failure::plain(format!("sh: {}", Limit::Bytes)));
            }
        }
        Ok(fields)
    }

    fn substitute(&mut self, session: &mut Session, script: &Rc<Script>) -> String {
        let (mut inner, mut printed) = (Execution::of(script.clone()), String::new());
        inner.finish(session);
        for Chunk { stream, text } in inner.take_output() {
            if stream == Stream::Out { printed.push_str(&text) } else { self.terminal.push(stream, &text) }
        }
        printed.trim_end_matches('\n').into()
    }

    fn route(&mut self, session: &mut Session, stage: &mut Stage, io: Io) {
        for Chunk { stream, text } in io.chunks {
            match (stream, if stream == Stream::Out { &stage.out } else { &stage.error }) {
                (Stream::Hint, Target::File(_)) => {}
                (Stream::Hint, _) => self.terminal.push(stream, &text),
                (_, Target::Terminal(stream)) => self.terminal.push(*stream, &text),
                (_, Target::Pipe) => stage.piped.push_str(&text),
                (_, Target::File(name)) => {
                    let Some(file) = session.desk.file(name) else { continue };
                    if file.text.len() + text.len() > 4 * MAX_BYTES {
                        self.status =
                            self.terminal.fail(&Failure::plain(format!("sh: {name}: a file holds at most 32 MiB")));
                    } else {
                        session.desk.write(name, &format!("{}{text}", file.text));
                    }
                }
            }
        }
    }
}
