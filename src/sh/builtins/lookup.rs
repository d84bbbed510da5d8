//! The builtins for the working folder, and for what a name stands for.

use crate::sh::machine::{Machine, Step, failed, misused};
use crate::sh::options::Options;
use crate::sh::syntax::single_quoted;
use crate::sh::{Dialect, FileError};

pub fn pwd(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    Options::parse(machine, "L P", arguments)?;
    machine.print_line(&machine.task.scope.folder.clone());
    Ok(0)
}

pub fn cd(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "L P", arguments)?;
    let given = options.operands.first().map(String::as_str);
    let name = match given {
        None => machine.parameter("HOME").unwrap_or("/".into()),
        Some("-") => machine.parameter("OLDPWD").ok_or(failed("OLDPWD not set"))?,
        Some("") => ".".into(),
        Some(name) => name.into(),
    };
    let found = machine.metadata(&name).and_then(|it| if it.is_folder { Ok(()) } else { Err(FileError::NotFolder) });
    found.map_err(|error| match machine.task.dialect {
        Dialect::Bash => failed(format!("{name}: {error}")),
        Dialect::Dash => misused(format!("can't cd to {name}")),
        Dialect::Busybox => misused(format!("can't cd to {name}: {error}")),
    })?;
    let folder = machine.path(&name).into();
    let old = std::mem::replace(&mut machine.task.scope.folder, folder);
    machine.assign("OLDPWD", old)?;
    if machine.task.scope.get("PWD").is_some() {
        machine.assign("PWD", machine.task.scope.folder.clone())?;
    }
    if given == Some("-") { pwd(machine, &[]) } else { Ok(0) }
}

pub fn alias(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let all: Vec<String> = machine.task.scope.aliases.entries().iter().map(|(name, _)| name.to_string()).collect();
    for word in if arguments.is_empty() { &all } else { arguments } {
        let prefix = if machine.task.dialect == Dialect::Bash { "alias " } else { "" };
        match (word.split_once('='), machine.task.scope.aliases.get(word)) {
            (Some((name, text)), _) => machine.task.scope.aliases.insert(name, text.into()),
            (None, Some(text)) => machine.print_line(&format!("{prefix}{word}={}", single_quoted(text))),
            (None, None) => machine.complain(&format!("{word}: not found")),
        }
    }
    Ok(machine.outcome())
}

pub fn unalias(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "a", arguments)?;
    if options.has('a') {
        machine.task.scope.aliases = Default::default();
    }
    for name in &options.operands {
        if machine.task.scope.aliases.remove(name).is_none() {
            machine.complain(&format!("{name}: not found"));
        }
    }
    Ok(machine.outcome())
}

/// What `type` says that a name is.
fn meaning(machine: &mut Machine, name: &str) -> Option<String> {
    let scope = &machine.task.scope;
    if let Some(text) = scope.aliases.get(name) {
        let is_bash = machine.task.dialect == Dialect::Bash;
        Some(if is_bash { format!("aliased to `{text}'") } else { format!("an alias for {text}") })
    } else if scope.functions.get(name).is_some() {
        Some("a function".into())
    } else if super::named(name, machine.task.dialect).is_some() {
        Some("a shell builtin".into())
    } else {
        machine.program_path(name)
    }
}

pub fn describe(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    for name in &Options::parse(machine, "", arguments)?.operands {
        match meaning(machine, name) {
            Some(meaning) => machine.print_line(&format!("{name} is {meaning}")),
            None => machine.complain(&format!("{name}: not found")),
        }
    }
    Ok(machine.outcome())
}

pub fn command(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+ p v V", arguments)?;
    let Some(name) = options.operands.first() else { return Ok(0) };
    if options.has('V') {
        return describe(machine, &options.operands);
    }
    if options.has('v') {
        let Some(meaning) = meaning(machine, name) else {
            return Ok(if machine.task.dialect == Dialect::Bash { 1 } else { 127 });
        };
        machine.print_line(if meaning.starts_with('/') { &meaning } else { name });
        return Ok(0);
    }
    let words = &options.operands;
    match &words[words.iter().take_while(|word| *word == "command").count()..] {
        [] => Ok(0),
        [flag, ..] if flag.starts_with('-') => Err(misused(format!("{flag}: invalid option"))),
        words => machine.run_builtin_or_program(words).map(|()| machine.task.status),
    }
}
