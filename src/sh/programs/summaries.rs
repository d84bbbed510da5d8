//! Programs that need all of their input: wc, tac, base64 and diff.

use super::input::Document;
use crate::sh::machine::{Machine, Step, Stop, failed, misused};
use crate::sh::options::Options;
use crate::value::base64;
use crate::value::text::join;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};
use std::ops::Range;

type Counter = fn(&str) -> usize;

pub fn count(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    const GNU_PIPE_WIDTH: usize = 7;
    const BUSYBOX_WIDTH: usize = 9;
    let mut counters: Vec<(char, Counter)> = vec![
        ('l', |text| text.matches('\n').count()),
        ('w', |text| text.split_whitespace().count()),
        ('m', |text| text.chars().count()),
        ('c', str::len),
    ];
    counters.retain(|(letter, _)| if options.has_any("lwmc") { options.has(*letter) } else { *letter != 'm' });
    let width = match options.operands.len() {
        0 | 1 if counters.len() == 1 => 0,
        _ if machine.is_busybox() => BUSYBOX_WIDTH,
        0 => GNU_PIPE_WIDTH,
        _ => documents.iter().map(|document| document.text.len()).sum::<usize>().to_string().len(),
    };
    let row = |documents: &[Document], name: &str| {
        let total = |counter: Counter| documents.iter().map(|document| counter(&document.text)).sum::<usize>();
        let numbers = join(counters.iter().map(|(_, counter)| format!("{:width$}", total(*counter))), " ");
        if options.operands.is_empty() { numbers } else { format!("{numbers} {name}") }
    };
    documents.chunks(1).for_each(|one| machine.print_line(&row(one, &one[0].name)));
    if options.operands.len() > 1 {
        machine.print_line(&row(documents, "total"));
    }
    Ok(())
}

pub fn tac(machine: &mut Machine, _: &Options, documents: &[Document]) -> Step {
    documents.iter().flat_map(|it| it.text.split_inclusive('\n').rev()).for_each(|line| machine.print(line));
    Ok(())
}

pub fn base64(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    const LINE_LENGTH: usize = 76;
    let Some(Document { text, .. }) = documents.first() else { return Ok(()) };
    if options.has('d') {
        let bytes = base64::decode(text).map_err(|_| failed(machine.wording("invalid input", "truncated input")))?;
        machine.print(&String::from_utf8_lossy(&bytes));
        return Ok(());
    }
    let encoded = base64::encode(text.as_bytes());
    match options.count('w')?.unwrap_or(LINE_LENGTH) {
        0 => machine.print(&encoded),
        width => encoded.as_bytes().chunks(width).for_each(|line| machine.print_line(&String::from_utf8_lossy(line))),
    }
    Ok(())
}

pub fn diff(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    const CONTEXT: usize = 3;
    const MOST_LINES: usize = 20_000;
    let [old, new] = documents else {
        return Err(if machine.outcome() == 0 { misused("give two files") } else { Stop::Exit(2) });
    };
    if old.text == new.text {
        return Ok(());
    }
    if options.has('q') {
        machine.print_line(&format!("Files {} and {} differ", old.name, new.name));
        return Err(Stop::Exit(1));
    }
    let [old_lines, new_lines] =
        [old, new].map(|it| it.text.split_inclusive('\n').take(MOST_LINES).collect::<Vec<_>>());
    if old_lines.len() + new_lines.len() >= MOST_LINES {
        return Err(misused(format!("the two files must have fewer than {MOST_LINES} lines here")));
    }
    machine.spend_on(old_lines.len() * new_lines.len());
    let changes = capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);
    let sides = Sides { old: &old_lines, new: &new_lines };
    if options.has('u') || machine.is_busybox() {
        machine.print_line(&format!("--- {}\n+++ {}", old.name, new.name));
        group_diff_ops(changes, CONTEXT).iter().for_each(|hunk| sides.print_unified(machine, hunk));
    } else {
        changes.iter().for_each(|change| sides.print_normal(machine, change));
    }
    Err(Stop::Exit(1))
}

struct Sides<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
}

fn print_marked(machine: &mut Machine, mark: &str, lines: &[&str]) {
    for line in lines {
        let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        machine.print(&[mark, line, ending].concat());
    }
}

impl Sides<'_> {
    fn print_unified(&self, machine: &mut Machine, hunk: &[DiffOp]) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { return };
        let span = |start: usize, end: usize| match end - start {
            0 => format!("{start},0"),
            1 => end.to_string(),
            length => format!("{},{length}", start + 1),
        };
        let old = span(first.old_range().start, last.old_range().end);
        machine.print_line(&format!("@@ -{old} +{} @@", span(first.new_range().start, last.new_range().end)));
        for (tag, old, new) in hunk.iter().map(DiffOp::as_tag_tuple) {
            print_marked(machine, if tag == DiffTag::Equal { " " } else { "-" }, &self.old[old]);
            print_marked(machine, "+", if tag == DiffTag::Equal { &[] } else { &self.new[new] });
        }
    }

    fn print_normal(&self, machine: &mut Machine, change: &DiffOp) {
        let (tag, old, new) = change.as_tag_tuple();
        let letter = match tag {
            DiffTag::Equal => return,
            DiffTag::Delete => 'd',
            DiffTag::Insert => 'a',
            DiffTag::Replace => 'c',
        };
        let span =
            |it: &Range<usize>| if it.len() > 1 { format!("{},{}", it.start + 1, it.end) } else { it.end.to_string() };
        machine.print_line(&format!("{}{letter}{}", span(&old), span(&new)));
        print_marked(machine, "< ", &self.old[old]);
        machine.print(if tag == DiffTag::Replace { "---\n" } else { "" });
        print_marked(machine, "> ", &self.new[new]);
    }
}
