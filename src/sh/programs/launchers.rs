//! Programs that run another: env, nohup, timeout, xargs and watch.

use super::input::Input;
use super::{Program, interval, names};
use crate::api::{Duration, Time};
use crate::sh::Signal;
use crate::sh::escapes::{Octal, unescape};
use crate::sh::machine::{Machine, Step, Stop, failed, not_simulated};
use crate::sh::options::Options;
use crate::sh::task::{Channel, Pid, STDIN, bytes_of};

pub fn env(machine: &mut Machine, options: Options) -> Step {
    let scope = &mut machine.task.scope;
    if options.has('i') {
        scope.variables = Default::default();
    }
    options.all('u').for_each(|name| _ = scope.variables.remove(name));
    let mut words = &options.operands[..];
    while let Some((name, value)) = words.first().and_then(|word| word.split_once('=')) {
        scope.export(name, value.into());
        words = &words[1..];
    }
    if words.is_empty() {
        return names::printenv(machine, Options::default());
    }
    machine.replace_with(words);
    Ok(())
}

pub fn nohup(machine: &mut Machine, options: Options) -> Step {
    machine.task.traps.insert(Signal::Hup.name(), "".into());
    machine.replace_with(options.required_operands()?);
    Ok(())
}

#[derive(Clone, PartialEq)]
struct Timeout {
    child: Pid,
    deadline: Option<Time>,
    signal: Signal,
    has_expired: bool,
}

pub fn timeout(machine: &mut Machine, mut options: Options) -> Step {
    let name = options.get('s').unwrap_or("TERM");
    let signal = Signal::named(name).ok_or_else(|| not_simulated(&format!("the signal {name}")))?;
    let length = interval(&options.shift()?)?.filter(|length| *length > Duration::ZERO);
    let child = machine.spawn(options.required_operands()?)?.pid;
    machine.start(Timeout { child, deadline: length.map(|it| machine.host.now() + it), signal, has_expired: false });
    Ok(())
}

impl Program for Timeout {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        const TIMED_OUT: i32 = 124;
        if let Some(status) = machine.reap(self.child) {
            let has_own_status = self.has_expired && !machine.is_busybox() && self.signal != Signal::Kill;
            return Err(Stop::Exit(if has_own_status { TIMED_OUT } else { status }));
        }
        if self.deadline.take_if(|deadline| *deadline <= machine.host.now()).is_none() {
            return Err(Stop::Blocked(self.deadline));
        }
        self.has_expired = true;
        machine.send_to_family(self.child, self.signal);
        Ok(())
    }
}

#[derive(Clone, PartialEq)]
struct Xargs {
    options: Options,
    input: Input,
    /// The most items for one command.
    batch: usize,
    items: Vec<String>,
    lines: usize,
    child: Option<Pid>,
    has_run: bool,
    status: i32,
}

pub fn xargs(machine: &mut Machine, mut options: Options) -> Step {
    if options.operands.is_empty() {
        options.operands.push("echo".into());
    }
    let batch = if options.has('I') { 1 } else { options.count('n')?.unwrap_or(usize::MAX).max(1) };
    let input = Input::of(&[]);
    machine.start(Xargs { options, input, batch, items: Vec::new(), lines: 0, child: None, has_run: false, status: 0 });
    Ok(())
}

/// Splits at blanks, but not inside quotes or after a backslash.
fn words_of(line: &str) -> Step<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\'' | '"' => {
                let (inside, rest) = letters.as_str().split_once(letter).ok_or(failed("unmatched quote"))?;
                word.get_or_insert_default().push_str(inside);
                letters = rest.chars();
            }
            '\\' => word.get_or_insert_default().extend(letters.next()),
            ' ' | '\t' | '\n' => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    Ok(words)
}

impl Xargs {
    /// Returns false at the end of the input.
    fn read_items(&mut self, machine: &mut Machine) -> Step<bool> {
        let Some(delimiter) = self.options.get('d').or(self.options.has('0').then_some("\0")) else {
            let Some(line) = self.input.line(machine)? else { return Ok(false) };
            let words = words_of(&line)?;
            self.lines += usize::from(!words.is_empty());
            let is_one_item = self.options.has('I') && !words.is_empty();
            self.items.extend(if is_one_item { vec![line.trim().into()] } else { words });
            return Ok(true);
        };
        self.input.open_next(machine);
        let text = self.input.rest_of_file(machine)?;
        self.items.extend(text.split_terminator(&unescape(delimiter, Octal::Bare).text).map(String::from));
        Ok(!text.is_empty())
    }

    fn run_batch(&mut self, machine: &mut Machine) -> Step {
        machine.spend_on(self.items.len());
        let items: Vec<String> = self.items.drain(..self.batch.min(self.items.len())).collect();
        let command = &self.options.operands;
        let words = match self.options.get('I') {
            Some(mark) => {
                let marks: usize = command.iter().map(|word| word.matches(mark).count()).sum();
                machine.reserve(marks.saturating_mul(bytes_of(&items)))?;
                command.iter().map(|word| word.replace(mark, &items.concat())).collect()
            }
            None => [command.clone(), items].concat(),
        };
        if self.options.has('t') {
            machine.error_line(&words.join(" "));
        }
        let child = machine.spawn(&words)?;
        child.descriptors.push((STDIN, Channel::Null));
        self.child = Some(child.pid);
        self.has_run = true;
        self.lines = 0;
        Ok(())
    }
}

impl Program for Xargs {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        const SOME_FAILED: i32 = 123;
        if let Some(child) = self.child {
            match machine.reap(child).ok_or(Stop::Blocked(None))? {
                0 => {}
                status @ (126 | 127) => return Err(Stop::Exit(status)),
                _ => self.status = SOME_FAILED,
            }
            self.child = None;
        }
        let is_full =
            self.items.len() >= self.batch || self.options.count('L')?.is_some_and(|it| self.lines >= it.max(1));
        if !is_full && self.read_items(machine)? {
            return Ok(());
        }
        if self.items.is_empty() && (self.has_run || self.options.has_any("rI")) {
            return Err(Stop::Exit(self.status));
        }
        self.run_batch(machine)
    }

    fn bytes(&self) -> usize {
        self.input.bytes() + bytes_of(&self.items)
    }
}

#[derive(Clone, PartialEq)]
struct Watch {
    options: Options,
    period: Duration,
    due: Time,
    child: Option<Pid>,
}

pub fn watch(machine: &mut Machine, options: Options) -> Step {
    const SHORTEST: Duration = Duration(100);
    options.required_operands()?;
    let period = interval(options.get('n').unwrap_or("2"))?.unwrap_or(SHORTEST).max(SHORTEST);
    machine.task.is_in_loop = true;
    machine.start(Watch { options, period, due: machine.host.now(), child: None });
    Ok(())
}

impl Program for Watch {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let now = machine.host.now();
        if let Some(child) = self.child {
            machine.reap(child).ok_or(Stop::Blocked(None))?;
            machine.print_line("");
            self.child = None;
            self.due = now + self.period;
        }
        if now < self.due {
            return Err(Stop::Blocked(Some(self.due)));
        }
        let command = self.options.operands.join(" ");
        if !self.options.has('t') {
            machine.print_line(&format!("Every {:.1}s: {command}\n", self.period.0 as f64 / 1000.0));
        }
        self.child = Some(machine.spawn(&["sh".into(), "-c".into(), command])?.pid);
        Ok(())
    }
}
