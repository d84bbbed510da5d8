//! grep, egrep and fgrep.

use super::Program;
use super::find::walk;
use super::input::{Input, STANDARD_INPUT, without_break};
use crate::sh::machine::{Machine, Step, Stop, misused};
use crate::sh::options::Options;
use crate::sh::regex::{Flavour, Regex, translate};
use crate::sh::task::bytes_of;
use crate::value::text::join;
use std::collections::VecDeque;

pub const OPTIONS: &str = "a:text A=after-context B=before-context c:count C=context e=regexp E:extended-regexp \
    F:fixed-strings h:no-filename H:with-filename i:ignore-case l:files-with-matches m=max-count n:line-number \
    o:only-matching P:perl-regexp q:quiet r:recursive R s:no-messages v:invert-match w:word-regexp x:line-regexp \
    _:color _:line-buffered";

#[derive(Clone, PartialEq)]
struct Grep {
    options: Options,
    input: Input,
    regex: Regex,
    shows_names: bool,
    before: usize,
    after: usize,
    most: usize,
    has_matched: bool,
    has_printed: bool,
    file: Option<Search>,
}

/// How far the search of one file has come.
#[derive(Clone, Default, PartialEq)]
struct Search {
    matches: usize,
    earlier: VecDeque<String>,
    /// Lines of context that are still to follow a match.
    owed: usize,
    last_printed: Option<usize>,
}

fn compile(machine: &mut Machine, options: &Options) -> Step<Regex> {
    let flavour = match &*machine.command {
        name if name == "fgrep" || options.has('F') => Flavour::Fixed,
        name if name == "egrep" || options.has('E') => Flavour::Extended,
        _ if options.has('P') => Flavour::Escaped,
        _ => Flavour::Basic,
    };
    let patterns = options.all('e').flat_map(|patterns| patterns.split('\n'));
    let translated =
        patterns.map(|it| if flavour == Flavour::Escaped { Ok(it.into()) } else { translate(it, flavour) });
    let any = join(translated.collect::<Step<Vec<_>>>()?, "|");
    let flags = if options.has('i') { "i" } else { "" };
    let (start, end) = match (options.has('x'), options.has('w')) {
        (true, _) => ("^", "$"),
        (_, true) => (r"\b{start-half}", r"\b{end-half}"),
        _ => ("", ""),
    };
    Regex::compile(machine, &format!("{start}(?{flags}:{any}){end}"))
}

pub fn start(machine: &mut Machine, mut options: Options) -> Step {
    if !options.has('e') {
        let pattern = options.shift().map_err(|_| misused("give a pattern"))?;
        options.set('e', pattern);
    }
    let mut names = std::mem::take(&mut options.operands);
    let mut shows_names = names.len() > 1;
    if options.has_any("rR") {
        let roots = if names.is_empty() { vec![".".into()] } else { std::mem::take(&mut names) };
        for root in roots {
            shows_names |= machine.is_folder(&root);
            names.extend(walk(machine, &root)?.into_iter().filter(|it| !it.is_folder).map(|entry| entry.path));
        }
    }
    let named = names.len();
    names.retain(|name| !options.has('s') || name == STANDARD_INPUT || machine.metadata(name).is_ok());
    machine.task.has_complained = names.len() < named;
    if names.is_empty() && (named > 0 || options.has_any("rR")) {
        return Err(Stop::Exit(1 + machine.outcome()));
    }
    let context = options.count('C')?;
    let grep = Grep {
        input: Input::of(&names),
        regex: compile(machine, &options)?,
        shows_names: (shows_names || options.has('H')) && !options.has('h'),
        before: options.count('B')?.or(context).unwrap_or(0),
        after: options.count('A')?.or(context).unwrap_or(0),
        most: if options.has('l') { 1 } else { options.count('m')?.unwrap_or(usize::MAX) },
        has_matched: false,
        has_printed: false,
        file: None,
        options,
    };
    machine.start(grep);
    Ok(())
}

impl Grep {
    fn name(&self) -> &str {
        if self.input.name == STANDARD_INPUT { "(standard input)" } else { &self.input.name }
    }

    fn prefix(&self, number: Option<usize>, sign: char) -> String {
        let name = self.shows_names.then(|| format!("{}{sign}", self.name()));
        name.into_iter()
            .chain(number.filter(|_| self.options.has('n')).map(|number| format!("{number}{sign}")))
            .collect()
    }

    fn show(&mut self, machine: &mut Machine, search: &mut Search, number: usize, sign: char, line: &str) {
        if self.before + self.after > 0 && self.has_printed && search.last_printed != Some(number - 1) {
            machine.print_line("--");
        }
        self.has_printed = true;
        search.last_printed = Some(number);
        machine.print_line(&(self.prefix(Some(number), sign) + line));
    }

    fn examine(&mut self, machine: &mut Machine, search: &mut Search, line: &str) -> Step {
        let number = self.input.line_number;
        let is_hit = search.matches < self.most && self.regex.is_match(machine, line)? != self.options.has('v');
        search.matches += usize::from(is_hit);
        self.has_matched |= is_hit;
        if is_hit && self.options.has('q') {
            return Err(Stop::Exit(0));
        } else if self.options.has_any("cl") {
            return Ok(());
        }
        if is_hit && self.options.has('o') {
            let prefix = self.prefix(Some(number), ':');
            self.regex.each_match(machine, line, &mut |machine, _, range| {
                if !range.is_empty() {
                    machine.print_line(&[&prefix, &line[range]].concat());
                }
                machine.reserve(0).map(|()| true)
            })?;
        } else if is_hit {
            while let Some(earlier) = search.earlier.pop_front() {
                self.show(machine, search, number - search.earlier.len() - 1, '-', &earlier);
            }
            self.show(machine, search, number, ':', line);
            search.owed = self.after;
        } else if search.owed > 0 {
            search.owed -= 1;
            self.show(machine, search, number, '-', line);
        } else if self.before > 0 {
            search.earlier.push_back(line.into());
            search.earlier.drain(..search.earlier.len().saturating_sub(self.before));
        }
        Ok(())
    }
}

impl Program for Grep {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let Some(search) = &self.file else {
            if !self.input.open_next(machine) {
                return Err(Stop::Exit(if machine.outcome() != 0 { 2 } else { (!self.has_matched).into() }));
            }
            self.file = Some(Search::default());
            return Ok(());
        };
        let is_done = search.matches >= self.most && search.owed == 0;
        let line = if is_done { None } else { self.input.line_of_file(machine)? };
        let mut search = self.file.take().unwrap_or_default();
        match line {
            Some(line) => {
                self.examine(machine, &mut search, without_break(&line))?;
                self.file = Some(search);
            }
            None if self.options.has('l') && search.matches > 0 => machine.print_line(self.name()),
            None if self.options.has('c') => {
                machine.print_line(&format!("{}{}", self.prefix(None, ':'), search.matches))
            }
            None => {}
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        let earlier = self.file.as_ref().map(|search| search.earlier.as_slices());
        self.input.bytes() + earlier.map_or(0, |(front, back)| bytes_of(front) + bytes_of(back))
    }
}
