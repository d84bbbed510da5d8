//! Reading a sed script.

use crate::sh::escapes::{Octal, unescape};
use crate::sh::machine::{Machine, Step, Stop, failed, not_simulated};
use crate::sh::regex::{Flavour, Regex, translate};
use std::ops::RangeInclusive;

#[derive(PartialEq)]
pub enum Address {
    Line(usize),
    Last,
    Matching(Regex),
    /// `+N`, as the end of a range.
    Following(usize),
}

#[derive(PartialEq)]
pub enum Piece {
    Text(String),
    Group(usize),
}

#[derive(PartialEq)]
pub enum Action {
    Substitute {
        regex: Regex,
        replacement: Vec<Piece>,
        wanted: RangeInclusive<usize>,
        prints: bool,
    },
    Transliterate(Vec<(char, char)>),
    Delete,
    Print,
    PrintNumber,
    Quit,
    Append(String),
    Insert(String),
    Change(String),
    /// `{`, with the index of the command after its `}`.
    Block(usize),
}

#[derive(PartialEq)]
pub struct Command {
    pub first: Option<Address>,
    pub last: Option<Address>,
    pub is_negated: bool,
    pub action: Action,
}

struct Reader<'a, 'm> {
    machine: &'a mut Machine<'m>,
    rest: &'a str,
    flavour: Flavour,
    /// An empty expression stands for the one before it.
    last_pattern: String,
}

fn invalid(why: &str) -> Stop {
    failed(format!("-e expression #1: {why}"))
}

pub fn parse(machine: &mut Machine, script: &str, flavour: Flavour) -> Step<Vec<Command>> {
    let mut reader = Reader { machine, rest: script, flavour, last_pattern: String::new() };
    let mut commands: Vec<Command> = Vec::new();
    let mut open_blocks = Vec::new();
    loop {
        reader.rest = reader.rest.trim_start_matches([' ', '\t', '\n', ';']);
        if reader.rest.is_empty() {
            return if open_blocks.is_empty() { Ok(commands) } else { Err(invalid("unmatched `{'")) };
        } else if reader.eat('#') {
            reader.rest = reader.rest.trim_start_matches(|letter| letter != '\n');
        } else if reader.eat('}') {
            let start: usize = open_blocks.pop().ok_or(invalid("unexpected `}'"))?;
            commands[start].action = Action::Block(commands.len());
        } else {
            let command = reader.command()?;
            open_blocks.extend(matches!(command.action, Action::Block(_)).then_some(commands.len()));
            commands.push(command);
        }
    }
}

impl Reader<'_, '_> {
    fn next(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }

    fn eat(&mut self, letter: char) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.starts_with(letter) && self.next().is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        crate::sh::options::count(digits).ok()
    }

    /// The text up to `delimiter`, in which a backslash before the delimiter makes it plain.
    fn delimited(&mut self, delimiter: char) -> Step<String> {
        let mut text = String::new();
        loop {
            match self.next().ok_or(invalid("unterminated command"))? {
                letter if letter == delimiter => return Ok(text),
                '\\' => match self.next() {
                    Some(letter) if letter == delimiter && letter != '&' => text.push(letter),
                    letter => text.extend(['\\'].into_iter().chain(letter)),
                },
                letter => text.push(letter),
            }
        }
    }

    fn regex(&mut self, pattern: &str, flags: &str) -> Step<Regex> {
        if !pattern.is_empty() {
            self.last_pattern = translate(pattern, self.flavour)?;
        }
        self.machine.check_work()?;
        Regex::compile(self.machine, &format!("(?{flags}:{})", self.last_pattern))
    }

    fn address(&mut self) -> Step<Option<Address>> {
        let delimiter = if self.eat('\\') { self.next() } else { self.eat('/').then_some('/') };
        if let Some(delimiter) = delimiter {
            let pattern = self.delimited(delimiter)?;
            let flags = if self.eat('I') { "i" } else { "" };
            return Ok(Some(Address::Matching(self.regex(&pattern, flags)?)));
        }
        Ok(if self.eat('$') {
            Some(Address::Last)
        } else if self.eat('+') {
            self.number().map(Address::Following)
        } else {
            self.number().map(Address::Line)
        })
    }

    fn command(&mut self) -> Step<Command> {
        let first = self.address()?;
        let last = if self.eat(',') { Some(self.address()?.ok_or(invalid("unexpected `,'"))?) } else { None };
        let is_negated = self.eat('!');
        self.rest = self.rest.trim_start_matches(' ');
        let action = match self.next().ok_or(invalid("missing command"))? {
            '{' => return Ok(Command { first, last, is_negated, action: Action::Block(0) }),
            's' => self.substitution()?,
            'y' => self.transliteration()?,
            'd' => Action::Delete,
            'p' => Action::Print,
            '=' => Action::PrintNumber,
            'q' => Action::Quit,
            'a' => Action::Append(self.text()),
            'i' => Action::Insert(self.text()),
            'c' => Action::Change(self.text()),
            letter if ":~bDeFgGhHlnNPQrRtTwWxz".contains(letter) => return Err(not_simulated(&format!("`{letter}'"))),
            letter => return Err(invalid(&format!("unknown command: `{letter}'"))),
        };
        match self.rest.trim_start_matches(' ').chars().next() {
            None | Some(';' | '\n' | '}' | '#') => Ok(Command { first, last, is_negated, action }),
            _ => Err(invalid("extra characters after command")),
        }
    }

    /// The rest of the line, and further lines after a backslash.
    fn text(&mut self) -> String {
        if self.eat('\\') {
            self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        }
        let mut text = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with('\n') {
            match self.next() {
                Some('\\') => text.extend(self.next().map(escaped)),
                letter => text.extend(letter),
            }
        }
        text + "\n"
    }

    fn two_parts(&mut self) -> Step<(String, String)> {
        let delimiter = self.next().ok_or(invalid("unterminated command"))?;
        Ok((self.delimited(delimiter)?, self.delimited(delimiter)?))
    }

    fn transliteration(&mut self) -> Step<Action> {
        let (from, to) = self.two_parts()?;
        let [from, to] = [from, to].map(|text| unescape(&text, Octal::Bare).text);
        if from.chars().count() != to.chars().count() {
            return Err(invalid("strings for `y' command are different lengths"));
        }
        Ok(Action::Transliterate(from.chars().zip(to.chars()).collect()))
    }

    fn substitution(&mut self) -> Step<Action> {
        let (pattern, replacement) = self.two_parts()?;
        let (flags, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
        self.rest = rest;
        match flags.chars().find(|flag| !flag.is_ascii_digit() && !"gpiI".contains(*flag)) {
            Some(flag @ ('e' | 'm' | 'M' | 'w')) => return Err(not_simulated(&format!("the flag {flag} of `s'"))),
            Some(_) => return Err(invalid("unknown option to `s'")),
            None => {}
        }
        let first = flags.trim_matches(char::is_alphabetic).parse().unwrap_or(1);
        let regex = self.regex(&pattern, if flags.contains(['i', 'I']) { "i" } else { "" })?;
        let replacement = pieces(&replacement)?;
        if replacement.iter().any(|piece| matches!(piece, Piece::Group(group) if *group > regex.groups())) {
            return Err(invalid("invalid reference on `s' command's RHS"));
        }
        let wanted = first..=if flags.contains('g') { usize::MAX } else { first };
        Ok(Action::Substitute { regex, replacement, wanted, prints: flags.contains('p') })
    }
}

fn escaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        letter => letter,
    }
}

fn pieces(replacement: &str) -> Step<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut letters = replacement.chars();
    while let Some(letter) = letters.next() {
        let plain = match (letter, (letter == '\\').then(|| letters.next()).flatten()) {
            ('&', _) => Err(0),
            (_, Some(digit @ '0'..='9')) => Err(digit as usize - '0' as usize),
            (_, Some(case @ ('U' | 'u' | 'L' | 'l' | 'E'))) => return Err(not_simulated(&format!("\\{case}"))),
            (letter, after) => Ok(after.map_or(letter, escaped)),
        };
        match (plain, pieces.last_mut()) {
            (Ok(letter), Some(Piece::Text(text))) => text.push(letter),
            (Ok(letter), _) => pieces.push(Piece::Text(letter.into())),
            (Err(group), _) => pieces.push(Piece::Group(group)),
        }
    }
    Ok(pieces)
}
