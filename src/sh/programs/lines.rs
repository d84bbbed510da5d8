//! Programs that rearrange or sum up whole texts: nl, paste, shuf, cmp, md5sum and sha256sum.

use super::input::Document;
use crate::sh::machine::{Machine, Step, Stop, failed, misused};
use crate::sh::options::{Options, count};
use crate::value::text::join;

fn lines_of(documents: &[Document]) -> impl Iterator<Item = &str> {
    documents.iter().flat_map(|document| document.text.lines())
}

pub fn number(machine: &mut Machine, _: &Options, documents: &[Document]) -> Step {
    let mut number = 0;
    for line in lines_of(documents) {
        number += usize::from(!line.is_empty());
        machine.print_line(&if line.is_empty() { " ".repeat(7) } else { format!("{number:6}\t{line}") });
    }
    Ok(())
}

pub fn paste(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    let delimiters: Vec<char> =
        options.get('d').unwrap_or("\t").replace("\\t", "\t").replace("\\n", "\n").chars().collect();
    let print_row = |machine: &mut Machine, cells: &mut dyn Iterator<Item = &str>| {
        let mut row = String::from(cells.next().unwrap_or_default());
        let mut between = delimiters.iter().cycle();
        for cell in cells {
            row.extend(between.next());
            row.push_str(cell);
        }
        machine.print_line(&row);
    };
    if options.has('s') {
        documents.iter().for_each(|document| print_row(machine, &mut document.text.lines()));
        return Ok(());
    }
    let mut sources: Vec<_> = documents.iter().map(|document| document.text.lines().peekable()).collect();
    // Each `-` takes the next line of the one standard input.
    let source_of = |column: usize| match &*documents[column].name {
        "-" => documents.iter().position(|document| document.name == "-").unwrap_or(column),
        _ => column,
    };
    let columns: Vec<usize> = (0..documents.len()).map(source_of).collect();
    while sources.iter_mut().any(|lines| lines.peek().is_some()) {
        machine.check_work()?;
        print_row(machine, &mut columns.iter().map(|source| sources[*source].next().unwrap_or_default()));
    }
    Ok(())
}

pub fn shuffle(machine: &mut Machine, options: Options) -> Step {
    let lines = if let Some(range) = options.get('i') {
        let (first, last) = range.split_once('-').ok_or_else(|| failed(format!("bad range '{range}'")))?;
        let numbers = count(first)?..count(last)?.saturating_add(1);
        if options.count('n')? == Some(1) && !numbers.is_empty() {
            let drawn = numbers.start + (machine.host.random() % numbers.len() as u64) as usize;
            machine.print_line(&drawn.to_string());
            return Ok(());
        }
        machine.reserve(numbers.len().saturating_mul(size_of::<u128>()))?;
        numbers.map(|number| number.to_string()).collect()
    } else if options.has('e') {
        options.operands.clone()
    } else {
        machine.start(super::Whole::new(options, |machine, options, documents| {
            print_shuffled(machine, options, lines_of(documents).map(String::from).collect())
        }));
        return Ok(());
    };
    print_shuffled(machine, &options, lines)
}

fn print_shuffled(machine: &mut Machine, options: &Options, mut lines: Vec<String>) -> Step {
    machine.spend_on(lines.len());
    for _ in 0..options.count('n')?.unwrap_or(usize::MAX).min(lines.len()) {
        let drawn = (machine.host.random() % lines.len() as u64) as usize;
        machine.print_line(&lines.swap_remove(drawn));
    }
    Ok(())
}

pub fn compare(machine: &mut Machine, options: &Options, documents: &[Document]) -> Step {
    let [first, second] = documents else {
        return Err(if machine.outcome() == 0 { misused("give two files") } else { Stop::Exit(2) });
    };
    if first.text == second.text {
        return Ok(());
    }
    let shared = first.text.bytes().zip(second.text.bytes()).take_while(|(a, b)| a == b).count();
    let line = 1 + first.text.bytes().take(shared).filter(|byte| *byte == b'\n').count();
    match [first, second].into_iter().find(|document| document.text.len() == shared) {
        _ if options.has('s') => {}
        Some(shorter) => machine.complain(&format!("EOF on {}", shorter.name)),
        None => {
            let unit = machine.wording("byte", "char");
            machine.print_line(&format!("{} {} differ: {unit} {}, line {line}", first.name, second.name, shared + 1));
        }
    }
    Err(Stop::Exit(1))
}

pub fn checksum(machine: &mut Machine, _: &Options, documents: &[Document]) -> Step {
    for Document { name, text } in documents {
        let digest = match &*machine.command {
            "md5sum" => md5::compute(text.as_bytes()).to_vec(),
            _ => hmac_sha256::Hash::hash(text.as_bytes()).to_vec(),
        };
        machine.print_line(&format!("{}  {name}", join(digest.iter().map(|byte| format!("{byte:02x}")), "")));
    }
    Ok(())
}
