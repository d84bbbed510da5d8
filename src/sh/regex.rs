//! POSIX's basic and extended regular expressions, rewritten for `regex-lite`.

use super::machine::{Machine, Step, misused, not_simulated};
use super::pattern::leading_class;
use regex_lite::{Captures, RegexBuilder};
use std::rc::Rc;

const MOST_COMPILED_BYTES: usize = 1 << 20;
/// Bytes of text, times bytes of the expression, that one unit of fuel pays for.
const WORK_PER_UNIT: usize = 256;
const FUEL_PER_MATCH: usize = 8;

#[derive(Clone)]
pub struct Regex(Rc<regex_lite::Regex>);

impl PartialEq for Regex {
    fn eq(&self, other: &Regex) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Fixed,
    /// `(`, `|`, `+` and the like are plain, and special only after a backslash.
    Basic,
    Extended,
    /// Extended, with escapes inside brackets and `\d`, as in awk and Perl.
    Escaped,
}

pub fn translate(pattern: &str, flavour: Flavour) -> Step<String> {
    if flavour == Flavour::Fixed {
        return Ok(regex_lite::escape(pattern));
    }
    let mut translated = String::new();
    let mut letters = pattern.chars();
    let mut is_at_start = true;
    while let Some(first) = letters.next() {
        let escaped = if first == '\\' { Some(letters.next().ok_or(misused("Trailing backslash"))?) } else { None };
        let letter = escaped.unwrap_or(first);
        let rest = letters.as_str();
        let is_basic = flavour == Flavour::Basic;
        let is_special = match letter {
            '1'..='9' if escaped.is_some() => return Err(not_simulated("a back-reference in a pattern")),
            '[' if escaped.is_none() => {
                letters = bracket(rest, flavour, &mut translated)?.chars();
                is_at_start = false;
                continue;
            }
            'w' | 'W' | 's' | 'S' | 'b' | 'B' | 'n' | 't' | 'r' | '<' | '>' | 'd' | 'D' if escaped.is_some() => {
                translated.extend((!matches!(letter, 'd' | 'D') || flavour == Flavour::Escaped).then_some('\\'));
                true
            }
            '{' if !is_basic => escaped.is_none() && !is_at_start && rest.starts_with(|it: char| it.is_ascii_digit()),
            '}' if !is_basic => escaped.is_none(),
            '(' | ')' | '{' | '}' | '|' | '+' | '?' => escaped.is_some() == is_basic,
            _ if escaped.is_some() => false,
            '*' => !is_at_start,
            '^' => is_at_start || !is_basic,
            '$' => !is_basic || rest.is_empty() || rest.starts_with("\\)") || rest.starts_with("\\|"),
            letter => letter == '.',
        };
        is_at_start = is_special && matches!(letter, '(' | '|' | '^');
        if is_special { translated.push(letter) } else { push_plain(letter, &mut translated) }
    }
    Ok(translated)
}

fn push_plain(letter: char, translated: &mut String) {
    translated.push_str(&regex_lite::escape(letter.encode_utf8(&mut [0; 4])));
}

/// Translates what follows a `[`, and returns the rest.
fn bracket<'a>(text: &'a str, flavour: Flavour, translated: &mut String) -> Step<&'a str> {
    let mut rest = text.strip_prefix('^').unwrap_or(text);
    translated.push_str(if rest.len() < text.len() { "[^" } else { "[" });
    let whole = rest.len();
    loop {
        if let Some((_, after)) = leading_class(rest) {
            translated.push_str(&rest[..rest.len() - after.len()]);
            rest = after;
            continue;
        }
        let is_first = rest.len() == whole;
        let mut letters = rest.chars();
        match letters.next().ok_or(misused("Unmatched [, [^, [:, [., or [="))? {
            ']' if !is_first => {
                translated.push(']');
                return Ok(letters.as_str());
            }
            '-' if !is_first && !letters.as_str().starts_with(']') => translated.push('-'),
            '\\' if flavour == Flavour::Escaped || letters.as_str().starts_with(['n', 't']) => match letters.next() {
                Some(class) if class.is_ascii_alphabetic() => translated.extend(['\\', class]),
                letter => push_plain(letter.unwrap_or('\\'), translated),
            },
            letter => push_plain(letter, translated),
        }
        rest = letters.as_str();
    }
}

impl Regex {
    pub fn new(machine: &mut Machine, pattern: &str, flavour: Flavour) -> Step<Regex> {
        Regex::compile(machine, &translate(pattern, flavour)?)
    }

    /// Takes `regex-lite`'s own syntax.
    pub fn compile(machine: &mut Machine, translated: &str) -> Step<Regex> {
        machine.spend(5 + translated.len() / 4);
        let built = RegexBuilder::new(translated).dot_matches_new_line(true).size_limit(MOST_COMPILED_BYTES).build();
        built.map(|regex| Regex(Rc::new(regex))).map_err(|error| misused(format!("bad regular expression: {error}")))
    }

    pub fn groups(&self) -> usize {
        self.0.captures_len() - 1
    }

    fn pay(&self, machine: &mut Machine, bytes: usize) -> Step {
        // Counted repetition makes the compiled form far longer than the text.
        let source = self.0.as_str();
        let size = 8 + source.len() * if source.contains('{') { 8 } else { 1 };
        machine.spend((bytes as u64 * size as u64 / WORK_PER_UNIT as u64).min(i32::MAX as u64) as usize);
        machine.check_work()
    }

    pub fn is_match(&self, machine: &mut Machine, text: &str) -> Step<bool> {
        self.pay(machine, text.len())?;
        Ok(self.0.is_match(text))
    }

    /// Calls `found` for each match until it returns false.
    pub fn each_match(&self, machine: &mut Machine, text: &str, found: &mut Visitor) -> Step {
        self.pay(machine, text.len())?;
        for captures in self.0.captures_iter(text) {
            machine.spend(FUEL_PER_MATCH);
            machine.check_work()?;
            if !found(machine, &captures, captures.get(0).map_or(0..0, |whole| whole.range()))? {
                break;
            }
        }
        Ok(())
    }

    /// Replaces the matches whose numbers, from 1, are in `wanted`. Returns the text, and how many it replaced.
    pub fn replace(
        &self,
        machine: &mut Machine,
        text: &str,
        wanted: std::ops::RangeInclusive<usize>,
        replacement: &Replacement,
    ) -> Step<(String, usize)> {
        let mut replaced = String::new();
        let mut copied = 0;
        let mut seen = 0;
        let memory = machine.process.memory;
        self.each_match(machine, text, &mut |machine, captures, range| {
            seen += 1;
            if wanted.contains(&seen) {
                replaced.push_str(&text[copied..range.start]);
                replacement(captures, &mut |piece| replaced.push_str(if replaced.len() > memory { "" } else { piece }));
                machine.reserve(replaced.len())?;
                copied = range.end;
            }
            Ok(seen < *wanted.end())
        })?;
        machine.spend_on(replaced.len());
        Ok((replaced + &text[copied..], (seen + 1).saturating_sub(*wanted.start())))
    }
}

/// Writes what takes the place of a match.
type Replacement<'a> = dyn Fn(&Captures, &mut dyn FnMut(&str)) + 'a;
type Visitor<'a> = dyn FnMut(&mut Machine, &Captures, std::ops::Range<usize>) -> Step<bool> + 'a;
