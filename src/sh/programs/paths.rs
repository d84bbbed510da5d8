//! Programs that tell of a path, or make one up: stat, realpath, readlink and mktemp.

use super::ls::{owner_name, permissions, size_on_disk};
use crate::sh::machine::{Machine, Step, Stop, failed, not_simulated};
use crate::sh::options::Options;

pub fn stat(machine: &mut Machine, options: Options) -> Step {
    let template = options.get('c').ok_or_else(|| not_simulated("stat without -c FORMAT"))?;
    for name in options.required_operands()? {
        let file = match machine.metadata(name) {
            Ok(file) => file,
            Err(error) => {
                machine.complain(&format!("{} '{name}': {error}", machine.wording("cannot statx", "can't stat")));
                continue;
            }
        };
        let (mut line, mut letters) = (String::new(), template.chars());
        while let Some(letter) = letters.next() {
            line += &match (letter == '%').then(|| letters.next()).flatten() {
                None | Some('%') => letter.to_string(),
                Some('a') => format!("{:o}", file.mode),
                Some('A') => permissions(&file),
                Some('F') if file.is_folder => "directory".into(),
                Some('F') => if file.size == 0 { "regular empty file" } else { "regular file" }.into(),
                Some('g') => file.group.to_string(),
                Some('G') => owner_name(file.group),
                Some('n') => name.clone(),
                Some('s') => size_on_disk(&file).to_string(),
                Some('u') => file.user.to_string(),
                Some('U') => owner_name(file.user),
                Some('Y') => super::clock::format_time(file.modified, "%s")?,
                Some(other) => return Err(not_simulated(&format!("%{other}"))),
            };
            machine.reserve(line.len())?;
        }
        machine.print_line(&line);
    }
    Ok(())
}

/// There are no links, so a whole path is the real one.
pub fn realpath(machine: &mut Machine, options: Options) -> Step {
    if *machine.command == *"readlink" && !options.has('f') {
        return Err(Stop::Exit(1));
    }
    options.required_operands()?.iter().for_each(|name| machine.print_line(&machine.path(name)));
    Ok(())
}

pub fn make_temporary(machine: &mut Machine, options: Options) -> Step {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let template = options.operands.first().map_or(machine.wording("/tmp/tmp.XXXXXXXXXX", "/tmp/tmp.XXXXXX"), |it| it);
    let mut name = String::from(template.trim_end_matches('X'));
    if template.len() - name.len() < 3 {
        return Err(failed(format!("too few X's in template '{template}'")));
    }
    while name.len() < template.len() {
        name.push(LETTERS[(machine.host.random() % LETTERS.len() as u64) as usize].into());
    }
    let path = machine.path(&name);
    let made =
        if options.has('d') { machine.host.make_folder(&path) } else { machine.host.write_file(&path, "", false) };
    made.map_err(|error| failed(format!("{template}: {error}")))?;
    machine.print_line(&name);
    Ok(())
}
