//! Filters for text: grep, head, tail, wc, sort, uniq, cut, sed and base64.

use super::Call;
use crate::command::io::{Failure, Outcome};
use crate::value::text::join;
use crate::value::{self, sorted};
use regex_lite::{Regex, RegexBuilder};

pub const GREP_FLAGS: &str = "ignore-case,i invert-match,v count,c only-matching,o extended-regexp,E fixed-strings,F \
    word-regexp,w line-number,n quiet,q regexp,e= max-count,m# after-context,A# before-context,B# context,C# color?";

/// In a basic expression `(`, `|`, `+` and the like are plain, and special only after a backslash.
fn from_basic(pattern: &str) -> String {
    let (mut extended, mut letters) = (String::new(), pattern.chars());
    while let Some(letter) = letters.next() {
        let escaped = (letter == '\\').then(|| letters.next()).flatten();
        let letter = escaped.unwrap_or(letter);
        if escaped.is_some() != "(){}|+?".contains(letter) {
            extended.push('\\');
        }
        extended.push(letter);
    }
    extended
}

fn compile(call: &Call, pattern: &str, ignores_case: bool) -> Outcome<Regex> {
    RegexBuilder::new(pattern)
        .case_insensitive(ignores_case)
        .build()
        .map_err(|why| call.fail(&why.to_string()).status(2))
}

pub fn grep(call: &mut Call) -> Outcome<()> {
    let args = call.args.clone();
    let given = Some(args.all("regexp")).filter(|patterns| !patterns.is_empty());
    let first_file = usize::from(given.is_none());
    let patterns = given
        .or(args.words().first().map(|first| vec![*first]))
        .ok_or_else(|| call.fail("give a pattern").status(2))?;
    let translate = |pattern: &str| match () {
        () if args.is("fixed-strings") => regex_lite::escape(pattern),
        () if args.is("extended-regexp") => pattern.into(),
        () => from_basic(pattern),
    };
    let edge = if args.is("word-regexp") { r"\b" } else { "" };
    let regex = compile(
        call,
        &format!("{edge}(?:{}){edge}", join(patterns.into_iter().map(translate), "|")),
        args.is("ignore-case"),
    )?;
    let text = call.input(first_file)?;
    let lines: Vec<&str> = text.lines().collect();
    let size = |name: &str| args.int(name).map(|number| number.clamp(0, 1 << 30) as usize);
    let matching = (0..lines.len()).filter(|at| regex.is_match(lines[*at]) != args.is("invert-match"));
    let hits: Vec<usize> = matching.take(size("max-count").unwrap_or(usize::MAX)).collect();
    let [before, after] = ["before-context", "after-context"].map(|name| size(name).or(size("context")).unwrap_or(0));
    let mut next_unprinted = 0;
    for &hit in hits.iter().filter(|_| !args.is("count") && !args.is("quiet")) {
        if args.is("only-matching") {
            regex
                .find_iter(lines[hit])
                .filter(|found| !found.is_empty())
                .for_each(|found| call.io.line(found.as_str()));
            continue;
        }
        let first = hit.saturating_sub(before).max(next_unprinted);
        if before + after > 0 && next_unprinted > 0 && first > next_unprinted {
            call.io.line("--");
        }
        next_unprinted = (hit + after + 1).min(lines.len());
        for (at, line) in lines.iter().enumerate().take(next_unprinted).skip(first) {
            if args.is("line-number") {
                call.io.print(&format!("{}{}", at + 1, if hits.binary_search(&at).is_ok() { ':' } else { '-' }));
            }
            call.io.line(line);
        }
    }
    if args.is("count") {
        call.io.line(&hits.len().to_string());
    }
    if hits.is_empty() { Err(Failure::silent()) } else { Ok(()) }
}

/// Prints the lines that `range` picks, given their number, the sign before `-n`'s value, and that value.
fn slice(call: &mut Call, range: fn(usize, &str, usize) -> std::ops::Range<usize>) -> Outcome<()> {
    let text = call.input(0)?;
    let given = call.args.get("lines").unwrap_or("10");
    let digits = given.trim_start_matches(['+', '-']);
    let count: u32 = digits.parse().map_err(|_| call.fail(&format!("invalid number of lines: '{given}'")))?;
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let picked = range(lines.len(), &given[..given.len() - digits.len()], count as usize);
    call.io.print(&lines[picked].concat());
    Ok(())
}

pub fn head(call: &mut Call) -> Outcome<()> {
    slice(call, |all, sign, count| 0..if sign == "-" { all.saturating_sub(count) } else { count.min(all) })
}

pub fn tail(call: &mut Call) -> Outcome<()> {
    slice(call, |all, sign, count| {
        (if sign == "+" { count.saturating_sub(1).min(all) } else { all.saturating_sub(count) })..all
    })
}

pub fn count(call: &mut Call) -> Outcome<()> {
    let text = call.input(0)?;
    let all =
        [("lines", text.matches('\n').count()), ("words", text.split_whitespace().count()), ("bytes", text.len())];
    let wanted: Vec<usize> =
        all.iter().filter(|(flag, _)| call.args.flags.is_empty() || call.args.is(flag)).map(|each| each.1).collect();
    let width = if wanted.len() > 1 { 7 } else { 0 };
    let numbers = wanted.iter().map(|number| format!("{number:width$}"));
    call.io.line(&join(numbers.chain(call.args.positional.iter().cloned()), " "));
    Ok(())
}

pub fn sort(call: &mut Call) -> Outcome<()> {
    let text = call.input(0)?;
    let skipped = call.args.int("key").unwrap_or(1).clamp(1, 1000) as usize - 1;
    let is_numeric = call.args.is("numeric-sort");
    let key = |line: &'_ str| {
        let field = if skipped == 0 { line.to_string() } else { join(line.split_whitespace().skip(skipped), " ") };
        let digits = field.trim_start().split(|letter: char| !letter.is_ascii_digit() && letter != '-').next();
        (digits.filter(|_| is_numeric).and_then(|digits| digits.parse::<i64>().ok()).unwrap_or(0), field)
    };
    let mut lines = sorted(text.lines().map(|line| (key(line), line)).collect(), &Ord::cmp);
    if call.args.is("unique") {
        lines.dedup_by(|a, b| a.0 == b.0);
    }
    if call.args.is("reverse") {
        lines.reverse();
    }
    lines.iter().for_each(|(_, line)| call.io.line(line));
    Ok(())
}

pub fn uniq(call: &mut Call) -> Outcome<()> {
    let text = call.input(0)?;
    for run in text.lines().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
        call.io.line(&if call.args.is("count") { format!("{:7} {}", run.len(), run[0]) } else { run[0].into() });
    }
    Ok(())
}

pub fn cut(call: &mut Call) -> Outcome<()> {
    let text = call.input(0)?;
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse::<usize>().ok() };
        Some(bound(first, 1)?..=bound(last, usize::MAX)?)
    };
    let ranges: Option<Vec<_>> = call.args.list("fields").into_iter().map(range).collect();
    let ranges = ranges
        .filter(|ranges| !ranges.is_empty())
        .ok_or_else(|| call.fail("give a list of fields, such as -f 1,3-4"))?;
    let delimiter = call.args.get("delimiter").filter(|given| !given.is_empty()).unwrap_or("\t");
    for line in text.lines() {
        let is_picked = |(number, _): &(usize, &str)| {
            !line.contains(delimiter) || ranges.iter().any(|range| range.contains(number))
        };
        call.io.line(&join((1..).zip(line.split(delimiter)).filter(is_picked).map(|(_, field)| field), delimiter));
    }
    Ok(())
}

/// Only the `s` command, which is how tutorials change a file.
pub fn sed(call: &mut Call) -> Outcome<()> {
    let args = call.args.clone();
    let given = Some(args.all("expression")).filter(|scripts| !scripts.is_empty());
    let first_file = usize::from(given.is_none());
    let mut text = call.input(first_file)?;
    for script in given.unwrap_or_else(|| vec![args.words().first().copied().unwrap_or_default()]) {
        let delimiter = script.strip_prefix('s').and_then(|rest| rest.chars().next()).unwrap_or('/');
        let script = script.replace(&format!("\\{delimiter}"), "\0");
        let parts: Vec<String> =
            script.split(delimiter).map(|part| part.replace('\0', &delimiter.to_string())).collect();
        let ["s", pattern, replacement, flags @ ("" | "g")] = parts.iter().map(String::as_str).collect::<Vec<_>>()[..]
        else {
            return Err(call.fail("only s/PATTERN/TEXT/ and s/PATTERN/TEXT/g are supported here"));
        };
        let is_extended = args.is("regexp-extended") || args.is("extended");
        let regex = compile(call, &if is_extended { pattern.into() } else { from_basic(pattern) }, false)?;
        let replacement = replacement
            .replace('$', "$$")
            .replace("\\&", "\0")
            .replace('&', "${0}")
            .replace('\0', "&")
            .replace("\\n", "\n");
        let replacement =
            (1..=9).fold(replacement, |text, group| text.replace(&format!("\\{group}"), &format!("${{{group}}}")));
        text =
            join(text.split('\n').map(|line| regex.replacen(line, usize::from(flags.is_empty()), &replacement)), "\n");
    }
    match args.words().get(first_file..) {
        Some([path]) if args.is("in-place") => call.session.desk.write(path, &text),
        _ if args.is("in-place") => return Err(call.fail("-i takes one file here")),
        _ => call.io.print(&text),
    }
    Ok(())
}

pub fn base64(call: &mut Call) -> Outcome<()> {
    let text = call.input(0)?;
    if call.args.is("decode") {
        let bytes = value::base64::decode(&text).map_err(|_| call.fail("invalid input"))?;
        call.io.print(&String::from_utf8_lossy(&bytes));
        return Ok(());
    }
    let encoded = value::base64::encode(text.as_bytes());
    match call.args.int("wrap").unwrap_or(76) {
        ..=0 => call.io.print(&encoded),
        width => encoded
            .as_bytes()
            .chunks(width.min(1 << 30) as usize)
            .for_each(|line| call.io.line(&String::from_utf8_lossy(line))),
    }
    Ok(())
}
