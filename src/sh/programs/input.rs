//! A program's input: the files that it names, or else standard input.

use super::Program;
use crate::sh::FileError;
use crate::sh::machine::{Machine, Step, Stop};
use crate::sh::options::Options;
use crate::sh::task::STDIN;

pub const STANDARD_INPUT: &str = "-";

#[derive(Clone, PartialEq)]
pub struct Input {
    /// Those that are not opened yet, the next one last.
    names: Vec<String>,
    /// The one that is being read.
    pub name: String,
    /// The lines that it has given.
    pub line_number: usize,
    buffer: String,
    offset: usize,
    /// The unread part has no line break before here.
    searched: usize,
    /// More may come on standard input.
    is_open: bool,
}

/// Says why a file cannot be read, in the words of the program that tried.
pub fn report_unreadable(machine: &mut Machine, name: &str, error: FileError) {
    machine.complain(&match (&*machine.command, machine.is_busybox()) {
        ("cat", true) if error == FileError::IsFolder => format!("read error: {error}"),
        ("cat" | "tail", true) => format!("can't open '{name}': {error}"),
        ("head" | "tail", false) => format!("cannot open '{name}' for reading: {error}"),
        ("sed", false) => format!("can't read {name}: {error}"),
        ("sort", false) => format!("cannot read: {name}: {error}"),
        _ => format!("{name}: {error}"),
    });
}

impl Input {
    pub fn of(operands: &[String]) -> Input {
        let names =
            if operands.is_empty() { vec![STANDARD_INPUT.into()] } else { operands.iter().rev().cloned().collect() };
        Input {
            names,
            name: String::new(),
            line_number: 0,
            buffer: String::new(),
            offset: 0,
            searched: 0,
            is_open: false,
        }
    }

    pub fn bytes(&self) -> usize {
        self.buffer.len() - self.offset
    }

    /// Goes on to the next file that can be read. Returns whether there is one.
    pub fn open_next(&mut self, machine: &mut Machine) -> bool {
        while let Some(name) = self.names.pop() {
            let is_open = name == STANDARD_INPUT || name == "/dev/stdin";
            match if is_open { Ok("".into()) } else { machine.read_file(&name) } {
                Ok(text) => {
                    let names = std::mem::take(&mut self.names);
                    *self = Input {
                        names,
                        name,
                        line_number: 0,
                        buffer: text.to_string(),
                        offset: 0,
                        searched: 0,
                        is_open,
                    };
                    return true;
                }
                Err(error) => report_unreadable(machine, &name, error),
            }
        }
        false
    }

    /// Adds what has come on standard input. Returns false at the end of the present file.
    fn fill(&mut self, machine: &mut Machine) -> Step<bool> {
        if let Some(more) = if self.is_open { machine.read(STDIN)? } else { None } {
            self.buffer.drain(..self.offset);
            self.searched -= std::mem::take(&mut self.offset);
            self.buffer.push_str(&more);
        } else {
            self.is_open = false;
        }
        Ok(self.is_open)
    }

    fn take_to(&mut self, end: usize) -> Option<String> {
        let taken = &self.buffer[std::mem::replace(&mut self.offset, end)..end];
        self.searched = end;
        (!taken.is_empty()).then(|| taken.into())
    }

    /// The next line of the present file, with its line break if it has one.
    pub fn line_of_file(&mut self, machine: &mut Machine) -> Step<Option<String>> {
        let end = loop {
            if let Some(at) = self.buffer[self.searched..].find('\n') {
                break self.searched + at + 1;
            }
            self.searched = self.buffer.len();
            if !self.fill(machine)? {
                break self.buffer.len();
            }
        };
        machine.spend_on(end - self.offset);
        self.line_number += usize::from(end > self.offset);
        Ok(self.take_to(end))
    }

    /// The next line of any of the files.
    pub fn line(&mut self, machine: &mut Machine) -> Step<Option<String>> {
        loop {
            let line = self.line_of_file(machine)?;
            if line.is_some() || !self.open_next(machine) {
                return Ok(line);
            }
        }
    }

    /// All that has come of the present file.
    pub fn piece_of_file(&mut self, machine: &mut Machine) -> Step<Option<String>> {
        if self.bytes() == 0 {
            self.fill(machine)?;
        }
        Ok(self.take_to(self.buffer.len()))
    }

    /// All that has come of any of the files. At the end, the program ends.
    pub fn piece(&mut self, machine: &mut Machine) -> Step<String> {
        loop {
            match self.piece_of_file(machine)? {
                Some(piece) => return Ok(piece),
                None if self.open_next(machine) => {}
                None => return Err(Stop::Exit(machine.outcome())),
            }
        }
    }

    /// The rest of the present file, once all of it has come.
    pub fn rest_of_file(&mut self, machine: &mut Machine) -> Step<String> {
        while self.fill(machine)? {}
        Ok(self.take_to(self.buffer.len()).unwrap_or_default())
    }

    /// Whether no line follows. It waits until it can tell.
    pub fn is_at_end(&mut self, machine: &mut Machine) -> Step<bool> {
        while self.bytes() == 0 && !self.fill(machine)? {
            if !self.open_next(machine) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub fn without_break(line: &str) -> &str {
    line.strip_suffix('\n').unwrap_or(line)
}

#[derive(Clone, PartialEq)]
pub struct Document {
    pub name: String,
    pub text: String,
}

type Run = fn(&mut Machine, &Options, &[Document]) -> Step;

/// Gathers every file, and then runs a program on them.
#[derive(Clone)]
pub struct Whole {
    options: Options,
    input: Input,
    is_reading: bool,
    documents: Vec<Document>,
    run: Run,
}

impl Whole {
    pub fn new(options: Options, run: Run) -> Whole {
        Whole { input: Input::of(&options.operands), options, is_reading: false, documents: Vec::new(), run }
    }
}

/// The name in its frame tells which function it runs.
impl PartialEq for Whole {
    fn eq(&self, other: &Whole) -> bool {
        self.options == other.options && self.input == other.input && self.documents == other.documents
    }
}

impl Program for Whole {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        self.is_reading = self.is_reading || self.input.open_next(machine);
        if !self.is_reading {
            (self.run)(machine, &self.options, &self.documents)?;
            return Err(Stop::Exit(machine.outcome()));
        }
        let text = self.input.rest_of_file(machine)?;
        self.documents.push(Document { name: self.input.name.clone(), text });
        self.is_reading = false;
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.input.bytes() + self.documents.iter().map(|document| document.text.len()).sum::<usize>()
    }
}
