//! `read`.

use crate::api::Time;
use crate::sh::Signal;
use crate::sh::expansion::DEFAULT_SEPARATORS;
use crate::sh::machine::{Machine, Step, Stop, failed};
use crate::sh::options::Options;
use crate::sh::programs::{Program, interval};
use crate::sh::syntax::tree::is_name;
use crate::sh::task::STDERR;

#[derive(Clone, PartialEq)]
struct Read {
    options: Options,
    deadline: Option<Time>,
    line: String,
}

pub fn read(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+ p= r s t=", arguments)?;
    if let Some(name) = options.operands.iter().find(|name| !is_name(name)) {
        return Err(failed(format!("`{name}': not a valid identifier")));
    }
    if let Some(prompt) = options.get('p').filter(|_| machine.process.is_interactive && !machine.is_input_redirected())
    {
        machine.write(STDERR, prompt);
    }
    let timeout = options.get('t').map(interval).transpose()?.flatten();
    machine.start(Read { options, deadline: timeout.map(|timeout| machine.host.now() + timeout), line: String::new() });
    Ok(0)
}

impl Program for Read {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        machine.yield_to_trap()?;
        let is_whole = match machine.read_line(&mut self.line) {
            Err(_) if self.deadline.is_some_and(|deadline| deadline <= machine.host.now()) => {
                // The status after SIGALRM, which comes just before SIGTERM.
                return Err(Stop::Exit(if machine.is_busybox() { 1 } else { Signal::Term.status() - 1 }));
            }
            outcome => outcome.map_err(|_| Stop::Blocked(self.deadline))?,
        };
        if is_whole {
            self.line.pop();
        }
        let backslashes = self.line.len() - self.line.trim_end_matches('\\').len();
        if is_whole && !self.options.has('r') && backslashes % 2 == 1 {
            self.line.pop();
            return Ok(());
        }
        self.assign_fields(machine)?;
        Err(Stop::Exit((!is_whole).into()))
    }

    fn bytes(&self) -> usize {
        self.line.len()
    }
}

impl Read {
    fn assign_fields(&self, machine: &mut Machine) -> Step {
        if self.options.operands.is_empty() {
            return machine.assign("REPLY", self.field(&self.line, "").0.into());
        }
        let separators = machine.parameter("IFS").unwrap_or_default();
        let is_blank = |letter: char| separators.contains(letter) && DEFAULT_SEPARATORS.contains(letter);
        let mut rest = self.line.trim_matches(is_blank);
        for (index, name) in self.options.operands.iter().enumerate() {
            let is_last = index + 1 == self.options.operands.len();
            let (field, after) = self.field(rest, if is_last { "" } else { &separators });
            let after = after.trim_start_matches(is_blank);
            rest =
                after.strip_prefix(|letter| separators.contains(letter)).unwrap_or(after).trim_start_matches(is_blank);
            machine.assign(name, field.into())?;
        }
        Ok(())
    }

    /// The text up to the first separator that has no backslash before it, and the rest.
    fn field<'a>(&self, text: &'a str, separators: &str) -> (String, &'a str) {
        let is_raw = self.options.has('r');
        let mut field = String::new();
        let mut letters = text.char_indices();
        while let Some((at, letter)) = letters.next() {
            match letter {
                '\\' if !is_raw => field.extend(letters.next().map(|(_, letter)| letter)),
                _ if separators.contains(letter) => return (field, &text[at..]),
                _ => field.push(letter),
            }
        }
        (field, "")
    }
}
