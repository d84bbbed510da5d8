//! sed, without its hold space and branches.

mod script;

use super::Program;
use super::input::{Input, without_break};
use crate::sh::machine::{Machine, Step, Stop, failed};
use crate::sh::options::Options;
use crate::sh::regex::Flavour;
use crate::value::text::join;
use script::{Action, Address, Command, Piece};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
struct Sed {
    commands: Rc<Vec<Command>>,
    /// For each command whose range is open, the line that opened it.
    open_ranges: Vec<Option<usize>>,
    input: Input,
    is_quiet: bool,
    line_number: usize,
    /// A line that is read, while it is not known whether it is the last.
    line: Option<String>,
    output: String,
    in_place: Option<InPlace>,
}

#[derive(Clone, PartialEq)]
struct InPlace {
    /// The one that is being edited comes first.
    files: Vec<String>,
    backup_suffix: String,
}

/// What follows the commands for one line.
enum Ending {
    Print,
    Skip,
    Quit,
}

pub fn start(machine: &mut Machine, arguments: &[String]) -> Step {
    let suffix_of = |word: &String| word.strip_prefix("-i").filter(|it| it.starts_with(['.', '~'])).map(String::from);
    let backup_suffix = arguments.iter().find_map(suffix_of).unwrap_or_default();
    let arguments: Vec<String> =
        arguments.iter().map(|word| suffix_of(word).map_or(word.clone(), |_| "-i".into())).collect();
    let spec = "e=expression E:regexp-extended i:in-place n:quiet r u:unbuffered";
    let mut options = Options::parse(machine, spec, &arguments)?;
    let script = if options.has('e') { join(options.all('e'), "\n") } else { options.shift()? };
    let commands =
        script::parse(machine, &script, if options.has_any("Er") { Flavour::Extended } else { Flavour::Basic })?;
    let in_place = options.has('i').then(|| InPlace { files: options.operands.clone(), backup_suffix });
    let files =
        if in_place.is_some() { options.operands.get(..1).ok_or(failed("no input files"))? } else { &options.operands };
    let mut sed = Sed {
        open_ranges: Vec::new(),
        commands: Rc::new(commands),
        input: Input::of(files),
        is_quiet: options.has('n'),
        line_number: 0,
        line: None,
        output: String::new(),
        in_place,
    };
    sed.rewind();
    machine.start(sed);
    Ok(())
}

impl Sed {
    fn rewind(&mut self) {
        self.line_number = 0;
        // `0,/x/` is open before the first line.
        self.open_ranges = self.commands.iter().map(|it| (it.first == Some(Address::Line(0))).then_some(0)).collect();
    }

    fn selects(&mut self, machine: &mut Machine, index: usize, text: &str, is_last: bool) -> Step<bool> {
        let Command { first: Some(first), last, .. } = &self.commands[index] else { return Ok(true) };
        let number = self.line_number;
        let mut is_at = |address: &Address| match address {
            Address::Line(line) => Ok(number == *line),
            Address::Last => Ok(is_last),
            Address::Matching(regex) => regex.is_match(machine, text),
            Address::Following(_) => Ok(false),
        };
        let opened = self.open_ranges[index];
        if opened.is_none() && !is_at(first)? {
            return Ok(false);
        }
        let start = opened.unwrap_or(number);
        let is_closed = match last {
            None => true,
            Some(Address::Line(line)) => number >= *line,
            Some(Address::Following(count)) => number - start >= *count,
            Some(address) => (opened.is_some() || *address == Address::Last) && is_at(address)?,
        };
        self.open_ranges[index] = (!is_closed).then_some(start);
        Ok(true)
    }

    fn edit(&mut self, machine: &mut Machine, text: &mut String, appended: &mut String, is_last: bool) -> Step<Ending> {
        let commands = self.commands.clone();
        let mut next = 0;
        while let Some(command) = commands.get(next) {
            let index = next;
            next += 1;
            machine.spend(1);
            machine.reserve(self.output.len())?;
            if self.selects(machine, index, text, is_last)? == command.is_negated {
                next = if let Action::Block(end) = command.action { end } else { next };
                continue;
            }
            match &command.action {
                Action::Substitute { regex, replacement, wanted, prints } => {
                    let (replaced, count) = regex.replace(machine, text, wanted.clone(), &|captures, add| {
                        for piece in replacement {
                            match piece {
                                Piece::Text(text) => add(text),
                                Piece::Group(group) => add(captures.get(*group).map_or("", |found| found.as_str())),
                            }
                        }
                    })?;
                    *text = replaced;
                    if *prints && count > 0 {
                        self.output.extend([text, "\n"]);
                    }
                }
                Action::Transliterate(pairs) => {
                    machine.spend_on(text.len().saturating_mul(pairs.len()));
                    machine.check_work()?;
                    let replacement = |letter| pairs.iter().find(|(from, _)| *from == letter).map_or(letter, |it| it.1);
                    *text = text.chars().map(replacement).collect();
                }
                Action::Print => self.output.extend([text, "\n"]),
                Action::PrintNumber => self.output.push_str(&format!("{}\n", self.line_number)),
                Action::Append(lines) => appended.push_str(lines),
                Action::Insert(lines) => self.output.push_str(lines),
                Action::Change(lines) => {
                    self.output.push_str(if self.open_ranges[index].is_none() { lines } else { "" });
                    return Ok(Ending::Skip);
                }
                Action::Delete => return Ok(Ending::Skip),
                Action::Quit => return Ok(Ending::Quit),
                Action::Block(_) => {}
            }
        }
        Ok(Ending::Print)
    }

    /// Saves a file that was edited in place, and goes on to the next one or ends.
    fn finish_input(&mut self, machine: &mut Machine) -> Step {
        let done = Stop::Exit(machine.outcome() * if machine.is_busybox() { 1 } else { 2 });
        let Some(InPlace { files, backup_suffix }) = &mut self.in_place else { return Err(done) };
        let name = files.remove(0);
        if let Ok(old) = machine.read_file(&name) {
            let path = machine.path(&name);
            let backup = (!backup_suffix.is_empty()).then(|| (format!("{path}{backup_suffix}"), &*old));
            for (path, text) in backup.into_iter().chain([(path, &*std::mem::take(&mut self.output))]) {
                machine.host.write_file(&path, text, false).map_err(|error| failed(format!("{name}: {error}")))?;
            }
        }
        self.input = Input::of(files.get(..1).ok_or(done)?);
        self.rewind();
        Ok(())
    }
}

impl Program for Sed {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        if self.line.is_none() {
            self.line = self.input.line(machine)?;
        }
        let names_last = |command: &Command| [&command.first, &command.last].contains(&&Some(Address::Last));
        let is_last = self.commands.iter().any(names_last) && self.input.is_at_end(machine)?;
        let Some(line) = self.line.take() else { return self.finish_input(machine) };
        self.line_number += 1;
        let mut text = without_break(&line).to_string();
        let mut appended = String::new();
        let ending = self.edit(machine, &mut text, &mut appended, is_last)?;
        if !self.is_quiet && !matches!(ending, Ending::Skip) {
            self.output.extend([text.as_str(), if line.ends_with('\n') || !appended.is_empty() { "\n" } else { "" }]);
        }
        self.output.push_str(&appended);
        if self.in_place.is_none() {
            machine.print(&std::mem::take(&mut self.output));
        }
        if matches!(ending, Ending::Quit) { self.finish_input(machine) } else { Ok(()) }
    }

    fn bytes(&self) -> usize {
        self.input.bytes() + self.output.len()
    }
}
