//! Programs that change files: cp, mv, rm, mkdir, rmdir, touch and chmod.

use super::find::{inside, walk};
use crate::sh::FileError;
use crate::sh::exec::base_name;
use crate::sh::machine::{Machine, Step, Stop, failed};
use crate::sh::options::Options;

/// Complains, if need be, that it cannot do `deed` to a file. Returns whether all went well.
fn attempt<T>(machine: &mut Machine, deed: &str, name: &str, outcome: Result<T, FileError>) -> Option<T> {
    machine.spend(1);
    let cannot = machine.wording("cannot", "can't");
    outcome.map_err(|error| machine.complain(&format!("{cannot} {deed} '{name}': {error}"))).ok()
}

/// Each source with the path that it goes to.
fn destinations(machine: &mut Machine, options: &Options) -> Step<Vec<(String, String)>> {
    let (target, sources) = options.operands.split_last().ok_or(failed("missing file operand"))?;
    let is_folder = machine.is_folder(target);
    if sources.is_empty() {
        return Err(failed(format!("missing destination file operand after '{target}'")));
    } else if !is_folder && (sources.len() > 1 || target.ends_with('/') && !machine.is_folder(&sources[0])) {
        return Err(failed(format!("target '{target}' is not a directory")));
    }
    let destination = |source: &str| match is_folder {
        true => inside(target, base_name(source.trim_end_matches('/'))),
        false => target.clone(),
    };
    Ok(sources.iter().map(|source| (source.clone(), destination(source))).collect())
}

/// Returns whether all of it was copied.
fn copy_tree(machine: &mut Machine, source: &str, target: &str) -> Step<bool> {
    let found = machine.metadata(source);
    if attempt(machine, "stat", source, found).is_none() {
        return Ok(false);
    }
    if inside(&machine.path(target), "").starts_with(&inside(&machine.path(source), "")) {
        let is_same = machine.path(target) == machine.path(source);
        let relation = if is_same { "are the same file" } else { "are a directory and a place inside it" };
        machine.complain(&format!("'{source}' and '{target}' {relation}"));
        return Ok(false);
    }
    let mut is_whole = true;
    for entry in walk(machine, source)? {
        let name = inside(target, &entry.path[source.len()..]);
        let name = name.trim_end_matches('/');
        let outcome =
            if entry.is_folder { make_folder_if_missing(machine, name) } else { copy_file(machine, &entry.path, name) };
        let deed = if entry.is_folder { "create directory" } else { machine.wording("create regular file", "create") };
        is_whole &= attempt(machine, deed, name, outcome).is_some();
    }
    Ok(is_whole)
}

fn copy_file(machine: &mut Machine, source: &str, target: &str) -> Result<(), FileError> {
    let mode = machine.metadata(source)?.mode;
    let text = machine.read_file(source)?;
    let path = machine.path(target);
    let is_new = machine.metadata(&path).is_err();
    machine.host.write_file(&path, &text, false)?;
    if is_new { machine.host.set_mode(&path, mode) } else { Ok(()) }
}

fn make_folder_if_missing(machine: &mut Machine, name: &str) -> Result<(), FileError> {
    if machine.is_folder(name) { Ok(()) } else { machine.host.make_folder(&machine.path(name)) }
}

fn remove_tree(machine: &mut Machine, root: &str) -> Step {
    for entry in walk(machine, root)?.iter().rev() {
        let outcome = machine.host.remove(&machine.path(&entry.path));
        attempt(machine, "remove", &entry.path, outcome);
    }
    Ok(())
}

pub fn copy(machine: &mut Machine, options: Options) -> Step {
    for (source, target) in destinations(machine, &options)? {
        if machine.is_folder(&source) && !options.has_any("arR") {
            machine.complain(&format!("{}omitting directory '{source}'", machine.wording("-r not specified; ", "")));
        } else {
            copy_tree(machine, &source, &target)?;
        }
    }
    Ok(())
}

pub fn rename(machine: &mut Machine, options: Options) -> Step {
    for (source, target) in destinations(machine, &options)? {
        let found = machine.metadata(&source);
        if attempt(machine, machine.wording("stat", "rename"), &source, found).is_some()
            && copy_tree(machine, &source, &target)?
        {
            remove_tree(machine, &source)?;
        }
    }
    Ok(())
}

pub fn remove(machine: &mut Machine, options: Options) -> Step {
    for name in if options.has('f') { &options.operands } else { options.required_operands()? } {
        match machine.metadata(name) {
            Err(FileError::NotFound) if options.has('f') => {}
            Err(error) => _ = attempt::<()>(machine, "remove", name, Err(error)),
            Ok(file) if file.is_folder && !options.has_any("rR") => machine.complain(&match machine.is_busybox() {
                true => format!("'{name}' is a directory"),
                false => format!("cannot remove '{name}': {}", FileError::IsFolder),
            }),
            Ok(_) if matches!(base_name(name), "." | "..") => {
                machine.complain(&format!("refusing to remove '.' or '..' directory: skipping '{name}'"));
            }
            Ok(_) if machine.path(name) == "/" && !machine.is_busybox() => {
                machine.complain("it is dangerous to operate recursively on '/'");
            }
            Ok(_) => remove_tree(machine, name)?,
        }
    }
    Ok(())
}

pub fn make_folders(machine: &mut Machine, options: Options) -> Step {
    for name in options.required_operands()? {
        let outcome = if options.has('p') {
            let parents = name.match_indices('/').map(|(at, _)| &name[..=at]);
            parents.chain([name.as_str()]).try_for_each(|folder| make_folder_if_missing(machine, folder))
        } else {
            machine.host.make_folder(&machine.path(name))
        };
        attempt(machine, "create directory", name, outcome);
    }
    Ok(())
}

pub fn remove_folders(machine: &mut Machine, options: Options) -> Step {
    for name in options.required_operands()? {
        let outcome = machine.metadata(name).and_then(|file| match file.is_folder {
            true => machine.host.remove(&machine.path(name)),
            false => Err(FileError::NotFolder),
        });
        if let Err(error) = outcome {
            machine.complain(&format!("{}'{name}': {error}", machine.wording("failed to remove ", "")));
        }
    }
    Ok(())
}

pub fn touch(machine: &mut Machine, options: Options) -> Step {
    for name in options.required_operands()? {
        if machine.metadata(name).map_or(options.has('c'), |file| file.is_folder) {
            continue;
        }
        match machine.open_for_writing(name, crate::sh::syntax::tree::RedirectKind::Append) {
            Err(error) if machine.is_busybox() => machine.complain(&format!("{name}: {error}")),
            outcome => _ = attempt(machine, "touch", name, outcome),
        }
    }
    Ok(())
}

/// Applies `755` or `u+x,go-w`.
fn changed_mode(mut mode: u32, change: &str) -> Option<u32> {
    const ALL_BITS: u32 = 0o7777;
    /// With no `u`, `g` or `o`, the usual umask applies.
    const UNMASKED: u32 = 0o755;
    if let Ok(number) = u32::from_str_radix(change, 8) {
        return (number <= ALL_BITS).then_some(number);
    }
    let bits = |letters: &str, names: &str, values: [u32; 4]| {
        letters.chars().try_fold(0, |bits, letter| Some(bits | values[names.find(letter)?]))
    };
    for clause in change.split(',') {
        let (who, rest) = clause.split_at(clause.find(['+', '-', '='])?);
        let who = if who.is_empty() { UNMASKED } else { bits(who, "ugoa", [0o700, 0o070, 0o007, 0o777])? };
        let given = who & bits(&rest[1..], "rwxX", [0o444, 0o222, 0o111, if mode & 0o111 == 0 { 0 } else { 0o111 }])?;
        mode = match &rest[..1] {
            "+" => mode | given,
            "-" => mode & !given,
            _ => mode & !who | given,
        };
    }
    Some(mode)
}

pub fn chmod(machine: &mut Machine, arguments: &[String]) -> Step {
    let is_recursive = arguments.iter().any(|word| word == "-R");
    let mut words = arguments.iter().filter(|word| *word != "-R");
    let change = words.next().ok_or(failed("missing operand"))?;
    for name in words {
        let paths = if is_recursive {
            walk(machine, name)?.into_iter().map(|it| it.path).collect()
        } else {
            vec![name.clone()]
        };
        for path in paths {
            let found = machine.metadata(&path);
            let old = found.map_or(0, |file| file.mode);
            let mode =
                changed_mode(old, change).ok_or_else(|| -> Stop { failed(format!("invalid mode: '{change}'")) })?;
            match found.and_then(|_| machine.host.set_mode(&machine.path(&path), mode)) {
                Err(error) if machine.is_busybox() => machine.complain(&format!("{path}: {error}")),
                outcome => _ = attempt(machine, "access", &path, outcome),
            }
        }
    }
    Ok(())
}
