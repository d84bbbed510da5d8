//! head and tail.

use super::Program;
use super::input::{Input, STANDARD_INPUT};
use crate::sh::machine::{Machine, Step, Stop, failed};
use crate::sh::options::{Options, count};

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Lines,
    Bytes,
}

impl Unit {
    fn count(self, text: &str) -> usize {
        if self == Unit::Bytes { text.len() } else { text.split_inclusive('\n').count() }
    }

    /// Where the first `count` of them end.
    fn offset(self, text: &str, count: usize) -> usize {
        match self {
            Unit::Lines => text.split_inclusive('\n').take(count).map(str::len).sum(),
            Unit::Bytes => (0..=count.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    First,
    AllButFirst,
    Last,
    AllButLast,
}

/// A file that `tail -f` has printed up to `length`.
#[derive(Clone, PartialEq)]
struct Followed {
    name: String,
    length: usize,
}

#[derive(Clone, PartialEq)]
struct Excerpt {
    options: Options,
    input: Input,
    part: Part,
    unit: Unit,
    count: usize,
    /// While a file is being read, how many of its first lines or bytes are still to come.
    left: Option<usize>,
    /// The end of what has come, for `Last` and `AllButLast`.
    held: String,
    followed: Vec<Followed>,
    /// The file that it printed from last.
    heading: Option<String>,
}

pub fn head(machine: &mut Machine, options: Options) -> Step {
    start(machine, options, |amount| if amount.starts_with('-') { Part::AllButLast } else { Part::First })
}

pub fn tail(machine: &mut Machine, mut options: Options) -> Step {
    if options.operands.first().is_some_and(|first| first.starts_with('+') && count(first).is_ok()) {
        let amount = options.shift()?;
        options.set('n', amount);
    }
    start(machine, options, |amount| if amount.starts_with('+') { Part::AllButFirst } else { Part::Last })
}

fn start(machine: &mut Machine, options: Options, part: fn(&str) -> Part) -> Step {
    let amount = options.get('c').or(options.get('n')).unwrap_or("10");
    let part = part(amount);
    let count = count(amount.trim_start_matches('-'))?.saturating_sub(usize::from(part == Part::AllButFirst));
    let unit = if options.has('c') { Unit::Bytes } else { Unit::Lines };
    let is_followed = |name: &&String| {
        *name != STANDARD_INPUT && (options.has('F') || options.has('f') && machine.metadata(name).is_ok())
    };
    let followed = options.operands.iter().filter(is_followed).map(|name| Followed { name: name.clone(), length: 0 });
    let followed = followed.collect();
    let input = Input::of(&options.operands);
    machine.start(Excerpt {
        options,
        input,
        part,
        unit,
        count,
        left: None,
        held: String::new(),
        followed,
        heading: None,
    });
    Ok(())
}

impl Excerpt {
    fn print_heading(&mut self, machine: &mut Machine, name: &str) {
        let gap = if self.heading.replace(name.into()).is_some() { "\n" } else { "" };
        if self.options.operands.len() > 1 && !self.options.has('q') {
            let name = if name == STANDARD_INPUT { "standard input" } else { name };
            machine.print_line(&format!("{gap}==> {name} <=="));
        }
    }

    /// Prints what it can of a piece, and returns how many of the first lines or bytes are then left.
    fn pass(&mut self, machine: &mut Machine, piece: &str, left: usize) -> usize {
        if matches!(self.part, Part::First | Part::AllButFirst) {
            let (first, rest) = piece.split_at(self.unit.offset(piece, left));
            machine.print(if self.part == Part::First { first } else { rest });
            let is_mid_line = self.unit == Unit::Lines && !first.is_empty() && !first.ends_with('\n');
            return if rest.is_empty() { left - self.unit.count(first) + usize::from(is_mid_line) } else { 0 };
        }
        self.held.push_str(piece);
        machine.spend_on(self.held.len());
        let spare = self.unit.offset(&self.held, self.unit.count(&self.held).saturating_sub(self.count));
        let passed = self.held.drain(..spare);
        if self.part == Part::AllButLast {
            machine.print(passed.as_str());
        }
        left
    }

    fn follow(&mut self, machine: &mut Machine) -> Step {
        for index in 0..self.followed.len() {
            let Followed { name, length } = self.followed[index].clone();
            if !machine.metadata(&name).is_ok_and(|file| file.size != length) {
                continue;
            }
            let Ok(text) = machine.read_file(&name) else { continue };
            if text.len() != length {
                if self.heading.as_ref() != Some(&name) {
                    self.print_heading(machine, &name);
                }
                machine.print(text.get(length..).unwrap_or(&text));
                self.followed[index].length = text.len();
            }
        }
        Err(Stop::Blocked(None))
    }
}

impl Program for Excerpt {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let Some(left) = self.left else {
            if self.input.open_next(machine) {
                let name = self.input.name.clone();
                let length = self.input.bytes();
                self.followed.iter_mut().filter(|file| file.name == name).for_each(|file| file.length = length);
                self.print_heading(machine, &name);
                self.left = Some(self.count);
                return Ok(());
            }
            let is_tail = matches!(self.part, Part::Last | Part::AllButFirst);
            return match self.followed.is_empty() {
                false => self.follow(machine),
                true if is_tail && self.heading.is_none() && (self.options.has('f') || machine.is_busybox()) => {
                    Err(failed(machine.wording("no files remaining", "no files")))
                }
                true => Err(Stop::Exit(machine.outcome())),
            };
        };
        let is_done = self.part == Part::First && left == 0;
        let piece = if is_done { None } else { self.input.piece_of_file(machine)? };
        self.left = piece.map(|piece| self.pass(machine, &piece, left));
        if self.left.is_none() {
            let held = std::mem::take(&mut self.held);
            machine.print(if self.part == Part::Last { &held } else { "" });
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.held.len()
    }
}
