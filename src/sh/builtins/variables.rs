//! The builtins for variables, arguments and the shell's options.

use super::number;
use crate::sh::machine::{Machine, Step, Stop, failed, misused, not_simulated};
use crate::sh::options::Options;
use crate::sh::scope::{OPTIONS, Variable};
use crate::sh::syntax::tree::is_name;
use crate::sh::syntax::{quote, single_quoted};
use crate::sh::task::Frame;
use crate::sh::{Dialect, arithmetic};

/// Options that change nothing without job control or inherited traps.
const WITHOUT_EFFECT: &str = "mEh";

/// Assigns each `name=value`, and then changes the variable's attributes.
fn declare_all(machine: &mut Machine, words: &[String], change: &dyn Fn(&mut Variable)) -> Step<i32> {
    for word in words {
        let (name, value) = word.split_once('=').map_or((&**word, None), |(name, value)| (name, Some(value)));
        if !is_name(name) {
            return Err(match machine.task.dialect {
                Dialect::Bash => failed(format!("`{word}': not a valid identifier")),
                Dialect::Dash | Dialect::Busybox => misused(format!("{name}: bad variable name")),
            });
        }
        value.into_iter().try_for_each(|value| machine.assign(name, value.into()))?;
        let mut variable = machine.task.scope.variable(name);
        change(&mut variable);
        machine.task.scope.variables.insert(name, variable);
    }
    Ok(0)
}

pub fn export(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+ n p", arguments)?;
    for (name, value) in machine.task.scope.environment().iter().filter(|_| options.operands.is_empty()) {
        machine.print_line(&match machine.task.dialect {
            Dialect::Bash => format!("declare -x {name}=\"{}\"", value.replace('"', "\\\"")),
            Dialect::Dash | Dialect::Busybox => format!("export {name}={}", single_quoted(value)),
        });
    }
    declare_all(machine, &options.operands, &|variable| variable.is_exported = !options.has('n'))
}

pub fn read_only(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+", arguments)?;
    declare_all(machine, &options.operands, &|variable| variable.is_read_only = true)
}

pub fn local(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let is_in_function = machine.task.frames.iter().any(|frame| matches!(frame, Frame::Call(..)));
    // A subshell inside a function has none of its frames.
    if !is_in_function && machine.task.pid == machine.task.shell_pid {
        let is_bash = machine.task.dialect == Dialect::Bash;
        return Err(if is_bash { failed("can only be used in a function") } else { misused("not in a function") });
    }
    declare(machine, arguments)
}

/// Inside a function, its variables are local.
pub fn declare(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+ g r x", arguments)?;
    let task = &mut *machine.task;
    let call = task.frames.iter_mut().rfind(|frame| matches!(frame, Frame::Call(..)));
    if let Some(Frame::Call(_, hidden)) = call.filter(|_| !options.has('g')) {
        for name in options.operands.iter().filter_map(|word| word.split('=').next()) {
            if hidden.iter().all(|(known, _)| **known != *name) {
                let outer = task.scope.variables.remove(name);
                let is_exported = outer.as_ref().is_some_and(|variable| variable.is_exported);
                task.scope.variables.insert(name, Variable { is_exported, ..Variable::default() });
                hidden.push((name.into(), outer));
            }
        }
    }
    declare_all(machine, &options.operands, &|variable| {
        variable.is_exported |= options.has('x');
        variable.is_read_only |= options.has('r');
    })
}

pub fn unset(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "+ f v", arguments)?;
    let scope = &mut machine.task.scope;
    for name in &options.operands {
        if options.has('f') {
            scope.functions.remove(name);
        } else if scope.variable(name).is_read_only {
            return Err(failed(format!("{name}: cannot unset: readonly variable")));
        } else {
            scope.variables.remove(name);
        }
    }
    Ok(0)
}

/// Applies the leading `-e`, `+x` and `-o name`. Returns those of `own_letters` that it met, and the other words.
pub fn set_options<'a>(
    machine: &mut Machine,
    mut words: &'a [String],
    own_letters: &str,
) -> Step<(String, &'a [String])> {
    let mut met = String::new();
    while let Some((word, rest)) = words.split_first().filter(|(word, _)| word.starts_with(['-', '+'])) {
        words = rest;
        if word == "--" || word == "-" {
            break;
        } else if word.starts_with("--") {
            return Err(not_simulated(&format!("the option {word}")));
        }
        for letter in word[1..].chars() {
            if own_letters.contains(letter) || WITHOUT_EFFECT.contains(letter) {
                met.push(letter);
                continue;
            }
            let name = if letter == 'o' { words.split_off_first().map_or("", |name| name) } else { "" };
            let known = OPTIONS.into_iter().find(|(each, long_name)| *each == letter || *long_name == name);
            let (option, _) = known.ok_or_else(|| not_simulated(format!("the option -{letter} {name}").trim_end()))?;
            if name == "pipefail" && machine.task.dialect == Dialect::Dash {
                return Err(Stop::Fatal(format!("{}: Illegal option -o pipefail", machine.command)));
            }
            let options = &mut machine.task.scope.options;
            options.retain(|each| each != option);
            options.extend(word.starts_with('-').then_some(option));
        }
    }
    Ok((met, words))
}

pub fn set(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let variables = machine.task.scope.variables.clone();
    let shown = if machine.task.dialect == Dialect::Bash { quote } else { single_quoted };
    for (name, variable) in variables.entries().iter().filter(|_| arguments.is_empty()) {
        variable.value.iter().for_each(|value| machine.print_line(&format!("{name}={}", shown(value))));
    }
    let (_, operands) = set_options(machine, arguments, "")?;
    if !operands.is_empty() || arguments.last().is_some_and(|last| last == "--") {
        machine.task.arguments = operands.into();
    }
    Ok(0)
}

pub fn shift(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let count = usize::try_from(number(machine, arguments)?.unwrap_or(1)).ok();
    match count.and_then(|count| machine.task.arguments.get(count..)) {
        Some(rest) => machine.task.arguments = rest.into(),
        None if machine.task.dialect == Dialect::Dash => {
            return Err(Stop::Fatal("shift: can't shift that many".into()));
        }
        None => return Ok(1),
    }
    machine.spend(machine.task.arguments.len() / 16);
    Ok(0)
}

/// `let`.
pub fn calculate(machine: &mut Machine, expressions: &[String]) -> Step<i32> {
    let mut value = 0;
    for expression in expressions {
        value = arithmetic::evaluate(machine, expression)?;
    }
    Ok((value == 0).into())
}
