//! Wildcard patterns: `*`, `?` and `[…]`.

use super::machine::{Machine, Step};
use std::ops::RangeInclusive;

/// The comparisons that one unit of fuel pays for.
const WORK_PER_UNIT: usize = 64;

#[derive(Clone, PartialEq)]
enum Token {
    Letter(char),
    Any,
    Star,
    Set { ranges: Vec<RangeInclusive<char>>, is_negated: bool },
}

#[derive(Clone, PartialEq)]
pub struct Pattern(Vec<Token>);

/// The letters of a class such as `[:digit:]`, as pairs of the first and the last.
pub fn class(name: &str) -> Option<Vec<RangeInclusive<char>>> {
    let ends: &[u8] = match name {
        "alnum" => b"09AZaz",
        "alpha" => b"AZaz",
        "blank" => b"\t\t  ",
        "cntrl" => b"\0\x1f\x7f\x7f",
        "digit" => b"09",
        "graph" => b"!~",
        "lower" => b"az",
        "print" => b" ~",
        "punct" => b"!/:@[`{~",
        "space" => b"\t\r  ",
        "upper" => b"AZ",
        "xdigit" => b"09AFaf",
        _ => return None,
    };
    Some(ends.chunks(2).map(|pair| char::from(pair[0])..=char::from(pair[1])).collect())
}

/// Reads a class, if `text` starts with one, and returns the rest.
pub fn leading_class(text: &str) -> Option<(Vec<RangeInclusive<char>>, &str)> {
    let inside = text.strip_prefix("[:")?;
    let (name, rest) = inside.split_at(inside.bytes().take_while(u8::is_ascii_lowercase).count());
    Some((class(name)?, rest.strip_prefix(":]")?))
}

/// `text` as a pattern that matches only itself.
pub fn escape(text: &str, pattern: &mut String) {
    for letter in text.chars() {
        if matches!(letter, '*' | '?' | '[' | ']' | '\\') {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
}

fn next_letter(text: &str) -> Option<(char, &str)> {
    let mut letters = text.strip_prefix('\\').filter(|rest| !rest.is_empty()).unwrap_or(text).chars();
    Some((letters.next()?, letters.as_str()))
}

/// What follows a `[`, if it is closed.
fn set(text: &str) -> Option<(Token, &str)> {
    let is_negated = text.starts_with(['!', '^']);
    let mut rest = &text[usize::from(is_negated)..];
    let mut ranges = Vec::new();
    loop {
        if let Some(after) = rest.strip_prefix(']').filter(|_| !ranges.is_empty()) {
            return Some((Token::Set { ranges, is_negated }, after));
        }
        if let Some((class, after)) = leading_class(rest) {
            ranges.extend(class);
            rest = after;
            continue;
        }
        let (first, after) = next_letter(rest)?;
        let end = after.strip_prefix('-').filter(|end| !end.starts_with(']')).and_then(next_letter);
        let (last, after) = end.unwrap_or((first, after));
        ranges.push(first..=last);
        rest = after;
    }
}

impl Token {
    fn accepts(&self, letter: char) -> bool {
        match self {
            Token::Letter(own) => *own == letter,
            Token::Any | Token::Star => true,
            Token::Set { ranges, is_negated } => ranges.iter().any(|range| range.contains(&letter)) != *is_negated,
        }
    }
}

impl Pattern {
    pub fn new(mut text: &str) -> Pattern {
        let mut tokens = Vec::new();
        let mut may_close = true;
        while let Some((letter, after)) = next_letter(text) {
            let (token, after) = match text.as_bytes()[0] {
                b'*' => (Token::Star, after),
                b'?' => (Token::Any, after),
                b'[' if may_close => set(after).unwrap_or_else(|| {
                    may_close = false;
                    (Token::Letter('['), after)
                }),
                _ => (Token::Letter(letter), after),
            };
            if token != Token::Star || tokens.last() != Some(&Token::Star) {
                tokens.push(token);
            }
            text = after;
        }
        Pattern(tokens)
    }

    /// The only text that it matches, if it has no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.0.iter().map(|token| if let Token::Letter(letter) = token { Some(*letter) } else { None }).collect()
    }

    pub fn matches(&self, machine: &mut Machine, text: &str) -> Step<bool> {
        Ok(self.prefixes(machine, text)?.is_some_and(|lengths| *lengths.end() == text.len()))
    }

    /// The lengths of the shortest and the longest start of `text` that it matches.
    pub fn prefixes(&self, machine: &mut Machine, text: &str) -> Step<Option<RangeInclusive<usize>>> {
        matching_lengths(machine, &self.0, &mut text.chars())
    }

    pub fn suffixes(&self, machine: &mut Machine, text: &str) -> Step<Option<RangeInclusive<usize>>> {
        let backwards: Vec<Token> = self.0.iter().rev().cloned().collect();
        matching_lengths(machine, &backwards, &mut text.chars().rev())
    }
}

/// Follows every way through the tokens at once, so that no pattern takes exponential time.
fn matching_lengths(
    machine: &mut Machine,
    tokens: &[Token],
    letters: &mut dyn Iterator<Item = char>,
) -> Step<Option<RangeInclusive<usize>>> {
    let enter = |places: &mut Vec<usize>, place: usize| {
        let last = place + usize::from(tokens.get(place) == Some(&Token::Star));
        let first = places.last().map_or(place, |known| place.max(known + 1));
        places.extend(first..=last);
    };
    let mut places = Vec::new();
    let mut next_places = Vec::new();
    enter(&mut places, 0);
    let mut found: Option<RangeInclusive<usize>> = None;
    let mut length = 0;
    let mut work = 0;
    while !places.is_empty() {
        if places.last() == Some(&tokens.len()) {
            found = Some(found.map_or(length, |lengths| *lengths.start())..=length);
        }
        let Some(letter) = letters.next() else { break };
        length += letter.len_utf8();
        work += places.len();
        if work > WORK_PER_UNIT {
            machine.spend(std::mem::take(&mut work) / WORK_PER_UNIT);
            machine.check_work()?;
        }
        for place in places.drain(..).filter(|place| tokens.get(*place).is_some_and(|it| it.accepts(letter))) {
            enter(&mut next_places, place + usize::from(tokens[place] != Token::Star));
        }
        std::mem::swap(&mut places, &mut next_places);
    }
    Ok(found)
}
