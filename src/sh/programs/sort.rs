//! sort, in the order of bytes, as under `LC_ALL=C`.

use super::input::Document;
use crate::sh::machine::{Machine, Step, Stop, misused, not_simulated};
use crate::sh::options::Options;
use crate::sh::scope::ENTRY_BYTES;
use crate::value::sorted;
use std::cmp::Ordering;

pub const OPTIONS: &str = "b:ignore-leading-blanks f:ignore-case h:human-numeric-sort k=key n:numeric-sort r:reverse \
    s:stable t=field-separator u:unique V:version-sort";
const MODIFIERS: &str = "bfhnrV";

struct Key {
    /// Fields count from 1.
    first: usize,
    last: Option<usize>,
    modifiers: String,
}

/// The number that a text starts with, or 0, and the rest.
pub fn leading_number(text: &str) -> (f64, &str) {
    let text = text.trim_start();
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(usize::from(text.starts_with(['-', '+'])));
    let (number, rest) = text.split_at(if text[whole..].starts_with('.') { digits(whole + 1) } else { whole });
    (number.parse().unwrap_or(0.0), rest)
}

fn size(text: &str) -> f64 {
    let (number, unit) = leading_number(text);
    let power = unit.chars().next().and_then(|unit| "KMGTPE".find(unit.to_ascii_uppercase()));
    (0..power.map_or(0, |power| power + 1)).fold(number, |size, _| size * 1024.0)
}

fn compare_versions(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run))
    }
    runs(a).cmp(runs(b))
}

impl Key {
    fn read(text: &str, global: &str) -> Step<Key> {
        if text.contains('.') {
            return Err(not_simulated("a key that starts or ends inside a field"));
        }
        let invalid = || -> Stop { misused(format!("invalid field specification '{text}'")) };
        let field = |text: &str| text.trim_end_matches(|it| MODIFIERS.contains(it)).parse().ok().filter(|it| *it > 0);
        let (first, last) = text.split_once(',').map_or((text, None), |(first, last)| (first, Some(last)));
        let own: String = text.chars().filter(char::is_ascii_alphabetic).collect();
        Ok(Key {
            first: field(first).ok_or_else(invalid)?,
            last: last.map(|last| field(last).ok_or_else(invalid)).transpose()?,
            modifiers: if own.is_empty() { global.into() } else { own },
        })
    }

    /// With no separator, a field has the blanks before it.
    fn of<'a>(&self, line: &'a str, separator: Option<&str>) -> &'a str {
        let end_of = |fields: usize| match (fields.checked_sub(1), separator) {
            (None, _) => 0,
            (Some(index), Some(separator)) => line.match_indices(separator).nth(index).map_or(line.len(), |(at, _)| at),
            (Some(index), None) => {
                let is_blank = |at: usize| matches!(line.as_bytes()[at], b' ' | b'\t');
                (1..line.len()).filter(|at| is_blank(*at) && !is_blank(at - 1)).nth(index).unwrap_or(line.len())
            }
        };
        let start = end_of(self.first - 1) + separator.filter(|_| self.first > 1).map_or(0, str::len);
        let key = line.get(start..self.last.map_or(line.len(), end_of)).unwrap_or_default();
        if self.modifiers.contains('b') { key.trim_start() } else { key }
    }

    fn compare(&self, a: &str, b: &str) -> Ordering {
        let by_number = |value: fn(&str) -> f64| value(a).partial_cmp(&value(b)).unwrap_or(Ordering::Equal);
        let order = match self.modifiers.chars().find(|modifier| "nhVf".contains(*modifier)) {
            Some('n') => by_number(|text| leading_number(text).0),
            Some('h') => by_number(size),
            Some('V') => compare_versions(a, b),
            Some(_) => a.to_ascii_uppercase().cmp(&b.to_ascii_uppercase()),
            None => a.cmp(b),
        };
        if self.modifiers.contains('r') { order.reverse() } else { order }
    }
}

pub fn run(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    let global: String = MODIFIERS.chars().filter(|letter| options.has(*letter)).collect();
    let mut keys = options.all('k').map(|key| Key::read(key, &global)).collect::<Step<Vec<_>>>()?;
    if keys.is_empty() {
        keys.push(Key::read("1", &global)?);
    }
    if !options.has_any("su") {
        keys.push(Key::read("1", if options.has('r') { "r" } else { "" })?);
    }
    let all_lines = || documents.iter().flat_map(|document| document.text.split_terminator('\n'));
    let count = all_lines().count();
    machine.reserve(count.saturating_mul(ENTRY_BYTES))?;
    machine.spend(count.saturating_mul(keys.len()));
    machine.check_work()?;
    let separator = options.get('t').filter(|separator| !separator.is_empty());
    let compare = |a: &&str, b: &&str| {
        let mut orders = keys.iter().map(|key| key.compare(key.of(a, separator), key.of(b, separator)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let mut lines = sorted(all_lines().collect(), &compare);
    if options.has('u') {
        lines.dedup_by(|a, b| compare(a, b).is_eq());
    }
    lines.iter().for_each(|line| machine.print_line(line));
    Ok(())
}
