//! Programs that print a name or a variable: basename, dirname, which and printenv.

use crate::sh::exec::base_name;
use crate::sh::machine::{Machine, Step};
use crate::sh::options::Options;

pub fn basename(machine: &mut Machine, mut options: Options) -> Step {
    let path = options.shift()?;
    let name = Some(base_name(path.trim_end_matches('/'))).filter(|name| !name.is_empty());
    let name = name.unwrap_or(path.get(..1).unwrap_or_default());
    machine.print_line(name.strip_suffix(&options.operands.concat()).filter(|stem| !stem.is_empty()).unwrap_or(name));
    Ok(())
}

pub fn dirname(machine: &mut Machine, options: Options) -> Step {
    for path in options.required_operands()? {
        let folder = path.trim_end_matches('/').rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/'));
        machine.print_line(folder.filter(|it| !it.is_empty()).unwrap_or(if path.starts_with('/') { "/" } else { "." }));
    }
    Ok(())
}

fn print_or_fail(machine: &mut Machine, found: Option<&str>) {
    match found {
        Some(text) => machine.print_line(text),
        None => machine.task.has_complained = true,
    }
}

pub fn which(machine: &mut Machine, options: Options) -> Step {
    for name in options.required_operands()? {
        let path = machine.program_path(name);
        print_or_fail(machine, path.as_deref());
    }
    Ok(())
}

pub fn printenv(machine: &mut Machine, options: Options) -> Step {
    let environment = machine.task.scope.environment();
    if options.operands.is_empty() {
        environment.iter().for_each(|(name, value)| machine.print_line(&format!("{name}={value}")));
    }
    for name in &options.operands {
        print_or_fail(machine, environment.iter().find(|(each, _)| **each == **name).map(|(_, value)| &**value));
    }
    Ok(())
}
