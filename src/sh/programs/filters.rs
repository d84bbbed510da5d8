//! Small programs that print as they go: cat, tee, cut, rev, uniq, seq and yes.

use super::Program;
use super::input::{Input, without_break};
use crate::sh::machine::{Machine, Step, Stop, failed, not_simulated};
use crate::sh::options::Options;
use crate::sh::syntax::tree::RedirectKind;
use crate::sh::task::Channel;
use crate::value::text::join;
use std::ops::RangeInclusive;

/// Copies its input to its output, and to tee's files.
#[derive(Clone, PartialEq)]
struct Copier {
    input: Input,
    copies: Vec<Channel>,
}

pub fn cat(machine: &mut Machine, options: Options) -> Step {
    let input = Input::of(&options.operands);
    match options.has('n') {
        true => machine.start(LineFilter { input, edit: Edit::Number(0) }),
        false => machine.start(Copier { input, copies: Vec::new() }),
    }
    Ok(())
}

pub fn tee(machine: &mut Machine, options: Options) -> Step {
    let kind = if options.has('a') { RedirectKind::Append } else { RedirectKind::Write };
    let mut copies = Vec::new();
    for name in &options.operands {
        match machine.open_for_writing(name, kind) {
            Ok(channel) => copies.push(channel),
            Err(error) => machine.complain(&format!("{name}: {error}")),
        }
    }
    machine.start(Copier { input: Input::of(&[]), copies });
    Ok(())
}

impl Program for Copier {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let text = self.input.piece(machine)?;
        machine.print(&text);
        for copy in &self.copies {
            machine.write_to(copy, &text).map_err(|error| failed(format!("write error: {error}")))?;
        }
        Ok(())
    }
}

#[derive(Clone, PartialEq)]
enum Edit {
    /// With the number of lines so far.
    Number(usize),
    Reverse,
    Letters(Vec<RangeInclusive<usize>>),
    Bytes(Vec<RangeInclusive<usize>>),
    Fields {
        ranges: Vec<RangeInclusive<usize>>,
        delimiter: String,
        drops_undivided: bool,
    },
}

#[derive(Clone, PartialEq)]
struct LineFilter {
    input: Input,
    edit: Edit,
}

pub fn rev(machine: &mut Machine, options: Options) -> Step {
    machine.start(LineFilter { input: Input::of(&options.operands), edit: Edit::Reverse });
    Ok(())
}

pub fn cut(machine: &mut Machine, options: Options) -> Step {
    let list = "fcb".chars().find_map(|letter| options.get(letter));
    let list = list.ok_or(failed("you must specify a list of bytes, characters, or fields"))?;
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let bound =
            |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok().filter(|it| *it > 0) };
        Some(bound(first, 1)?..=bound(last, usize::MAX)?)
    };
    let ranges = list.split(',').map(range).collect::<Option<_>>().ok_or(failed(format!("invalid list '{list}'")))?;
    let delimiter = options.get('d').unwrap_or("\t");
    let edit = match options.has('f') {
        true if delimiter.chars().count() != 1 => return Err(failed("the delimiter must be a single character")),
        true => Edit::Fields { ranges, delimiter: delimiter.into(), drops_undivided: options.has('s') },
        false if options.has('c') => Edit::Letters(ranges),
        false => Edit::Bytes(ranges),
    };
    machine.start(LineFilter { input: Input::of(&options.operands), edit });
    Ok(())
}

fn picked<T>(items: impl Iterator<Item = T>, ranges: &[RangeInclusive<usize>]) -> impl Iterator<Item = T> {
    (1..).zip(items).filter(|(number, _)| ranges.iter().any(|range| range.contains(number))).map(|(_, item)| item)
}

impl Program for LineFilter {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let line = self.input.line(machine)?.ok_or(Stop::Exit(machine.outcome()))?;
        let line = without_break(&line);
        machine.print_line(&match &mut self.edit {
            Edit::Number(count) => {
                *count += 1;
                format!("{count:6}\t{line}")
            }
            Edit::Reverse => line.chars().rev().collect(),
            Edit::Letters(ranges) => picked(line.chars(), ranges).collect(),
            Edit::Bytes(ranges) => String::from_utf8_lossy(&picked(line.bytes(), ranges).collect::<Vec<_>>()).into(),
            Edit::Fields { ranges, delimiter, .. } if line.contains(&**delimiter) => {
                join(picked(line.split(&**delimiter), ranges), delimiter)
            }
            Edit::Fields { drops_undivided: true, .. } => return Ok(()),
            Edit::Fields { .. } => line.into(),
        });
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.input.bytes()
    }
}

#[derive(Clone, PartialEq)]
struct Uniq {
    input: Input,
    options: Options,
    last: String,
    count: usize,
}

pub fn uniq(machine: &mut Machine, options: Options) -> Step {
    if options.operands.len() > 1 {
        return Err(not_simulated("an output file"));
    }
    machine.start(Uniq { input: Input::of(&options.operands), options, last: String::new(), count: 0 });
    Ok(())
}

impl Program for Uniq {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let line = self.input.line(machine)?;
        let line = line.as_deref().map(without_break);
        let is_same = |line: &str| line == self.last || self.options.has('i') && line.eq_ignore_ascii_case(&self.last);
        if self.count > 0 && line.is_some_and(is_same) {
            self.count += 1;
            return Ok(());
        }
        let needs_count = self.options.has_any("cdu");
        if needs_count && self.count > 0 && !self.options.has(if self.count == 1 { 'd' } else { 'u' }) {
            let count = if self.options.has('c') { format!("{:7} ", self.count) } else { String::new() };
            machine.print_line(&format!("{count}{}", self.last));
        }
        self.last = line.ok_or(Stop::Exit(machine.outcome()))?.into();
        self.count = 1;
        if !needs_count {
            machine.print_line(&self.last);
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.input.bytes() + self.last.len()
    }
}

#[derive(Clone, PartialEq)]
struct Sequence {
    first: f64,
    step: f64,
    last: f64,
    printed: u64,
    decimals: usize,
    width: usize,
    separator: String,
}

pub fn seq(machine: &mut Machine, arguments: &[String]) -> Step {
    const MOST_DECIMALS: usize = 20;
    let is_negative = |word: &String| word.starts_with('-') && word.parse::<f64>().is_ok();
    let (leading, rest) = arguments.split_at(arguments.iter().position(is_negative).unwrap_or(arguments.len()));
    let mut options = Options::parse(machine, "+ s=separator w:equal-width", leading)?;
    options.operands.extend_from_slice(rest);
    let [first, step, last] = match options.required_operands()? {
        [last] => ["1", "1", last],
        [first, last] => [first, "1", last],
        [first, step, last] => [first, step, last].map(String::as_str),
        _ => return Err(failed("extra operand")),
    };
    let number = |text: &str| {
        let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
        number.ok_or_else(|| failed(format!("invalid floating point argument: '{text}'")))
    };
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, digits)| digits.len().min(MOST_DECIMALS));
    let decimals = decimals(first).max(decimals(step));
    let (first, step, last) = (number(first)?, number(step)?, number(last)?);
    let width = |number: f64| if options.has('w') { format!("{number:.decimals$}").len() } else { 0 };
    let separator = options.get('s').unwrap_or("\n").into();
    if step == 0.0 {
        return Err(failed("invalid Zero increment value: '0'"));
    }
    machine.start(Sequence {
        first,
        step,
        last,
        printed: 0,
        decimals,
        width: width(first).max(width(last)),
        separator,
    });
    Ok(())
}

impl Sequence {
    fn value(&self) -> Option<f64> {
        /// 0.1 + 0.2 must not count as past 0.3.
        const ROUNDING: f64 = 1e-9;
        let value = self.first + self.step * self.printed as f64;
        ((value - self.last) / self.step <= ROUNDING).then_some(value)
    }
}

impl Program for Sequence {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let value = self.value().ok_or(Stop::Exit(0))?;
        self.printed += 1;
        let Sequence { width, decimals, .. } = *self;
        let ending = if self.value().is_some() { &self.separator } else { "\n" };
        machine.print(&match decimals {
            0 => format!("{:0width$}{ending}", value as i64),
            _ => format!("{value:0width$.decimals$}{ending}"),
        });
        Ok(())
    }
}

#[derive(Clone, PartialEq)]
struct Yes(String);

pub fn yes(machine: &mut Machine, words: &[String]) -> Step {
    const BYTES_AT_ONCE: usize = 64;
    let line = if words.is_empty() { "y".into() } else { words.join(" ") } + "\n";
    machine.start(Yes(line.repeat(BYTES_AT_ONCE.div_ceil(line.len()))));
    Ok(())
}

impl Program for Yes {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        machine.print(&self.0);
        Ok(())
    }
}
