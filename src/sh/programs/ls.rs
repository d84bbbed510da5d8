//! ls. It prints a name on each line, as the real one does into a pipe.

use super::clock::format_time;
use super::find::inside;
use crate::sh::Metadata;
use crate::sh::machine::{Machine, Step, Stop};
use crate::sh::options::Options;
use crate::value::sorted;

const BLOCK_BYTES: usize = 4096;

type Listed = (String, Metadata);

pub fn run(machine: &mut Machine, options: Options) -> Step {
    let mut named = Vec::new();
    let here = [".".into()];
    for name in if options.operands.is_empty() { &here[..] } else { &options.operands } {
        match machine.metadata(name) {
            Ok(metadata) => named.push((name.clone(), metadata)),
            Err(error) if machine.is_busybox() => machine.complain(&format!("{name}: {error}")),
            Err(error) => machine.complain(&format!("cannot access '{name}': {error}")),
        }
    }
    let is_opened = |(_, metadata): &Listed| metadata.is_folder && !options.has('d');
    let (mut folders, files): (Vec<_>, Vec<_>) = in_order(named, &options).into_iter().partition(is_opened);
    print_rows(machine, &options, &files)?;
    let mut needs_gap = !files.is_empty();
    folders.reverse();
    while let Some((folder, _)) = folders.pop() {
        machine.check_work()?;
        if options.operands.len() > 1 || options.has('R') {
            machine.print_line(&format!("{}{folder}:", if needs_gap { "\n" } else { "" }));
        }
        needs_gap = true;
        let contents = list(machine, &options, &folder)?;
        let below = contents.into_iter().rev().filter(|it| options.has('R') && is_opened(it) && !is_dots(&it.0));
        folders.extend(below.map(|(name, metadata)| (inside(&folder, &name), metadata)));
    }
    Err(Stop::Exit(machine.outcome() * if machine.is_busybox() { 1 } else { 2 }))
}

fn is_dots(name: &str) -> bool {
    name == "." || name == ".."
}

fn in_order(entries: Vec<Listed>, options: &Options) -> Vec<Listed> {
    let age = |(_, metadata): &Listed| options.has('t').then_some(std::cmp::Reverse(metadata.modified));
    let mut entries = sorted(entries, &|a, b| age(a).cmp(&age(b)).then(a.0.cmp(&b.0)));
    if options.has('r') {
        entries.reverse();
    }
    entries
}

fn list(machine: &mut Machine, options: &Options, folder: &str) -> Step<Vec<Listed>> {
    let mut names = machine.list_folder(folder).unwrap_or_else(|error| {
        machine.complain(&format!("{} '{folder}': {error}", machine.wording("cannot open directory", "can't open")));
        Vec::new()
    });
    names.retain(|name| options.has_any("aA") || !name.starts_with('.'));
    if options.has('a') {
        names.extend([".".into(), "..".into()]);
    }
    let entries =
        names.iter().filter_map(|name| Some((name.to_string(), machine.metadata(&inside(folder, name)).ok()?)));
    let entries = in_order(entries.collect(), options);
    if options.has('l') {
        let bytes: usize = entries.iter().map(|(_, it)| size_on_disk(it).next_multiple_of(BLOCK_BYTES)).sum();
        machine
            .print_line(&format!("total {}", if options.has('h') { human(bytes) } else { (bytes / 1024).to_string() }));
    }
    print_rows(machine, options, &entries)?;
    Ok(entries)
}

pub fn size_on_disk(metadata: &Metadata) -> usize {
    if metadata.is_folder { BLOCK_BYTES } else { metadata.size }
}

fn human(bytes: usize) -> String {
    let Some((unit, size)) = [('M', 1 << 20), ('K', 1 << 10)].into_iter().find(|(_, size)| bytes >= *size) else {
        return bytes.to_string();
    };
    match (bytes as u64 * 10).div_ceil(size as u64) {
        tenths @ ..100 => format!("{}.{}{unit}", tenths / 10, tenths % 10),
        _ => format!("{}{unit}", bytes.div_ceil(size)),
    }
}

pub fn owner_name(id: i64) -> String {
    if id == 0 { "root".into() } else { id.to_string() }
}

pub fn permissions(metadata: &Metadata) -> String {
    const STICKY: u32 = 0o1000;
    let letter = |(index, letter): (usize, char)| match index {
        8 if metadata.mode & STICKY != 0 => 't',
        _ if metadata.mode & (0o400 >> index) != 0 => letter,
        _ => '-',
    };
    [if metadata.is_folder { 'd' } else { '-' }].into_iter().chain("rwxrwxrwx".char_indices().map(letter)).collect()
}

fn print_rows(machine: &mut Machine, options: &Options, entries: &[Listed]) -> Step {
    if !options.has('l') {
        entries.iter().for_each(|(name, _)| machine.print_line(name));
        return Ok(());
    }
    let size = |it: &Metadata| if options.has('h') { human(size_on_disk(it)) } else { size_on_disk(it).to_string() };
    let cells =
        |it: &Metadata| [(1 + u8::from(it.is_folder)).to_string(), owner_name(it.user), owner_name(it.group), size(it)];
    let mut widths = if machine.is_busybox() { [4, 8, 8, 9] } else { [0; 4] };
    for (_, metadata) in entries {
        widths.iter_mut().zip(cells(metadata)).for_each(|(width, cell)| *width = cell.len().max(*width));
    }
    let [links_width, user_width, group_width, size_width] = widths;
    for (name, metadata) in entries {
        let [links, user, group, size] = cells(metadata);
        machine.print_line(&format!(
            "{} {links:>links_width$} {user:user_width$} {group:group_width$} {size:>size_width$} {} {name}",
            permissions(metadata),
            format_time(metadata.modified, "%b %e %R")?
        ));
    }
    Ok(())
}
