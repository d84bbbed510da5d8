//! The builtins that decide what runs next.

use super::number;
use crate::sh::Dialect;
use crate::sh::machine::{Machine, Step, Stop, failed, misused};
use crate::sh::syntax::tree::Command;
use crate::sh::task::{Frame, Hidden, Script};

fn given_status(machine: &Machine, arguments: &[String]) -> Step<i32> {
    Ok(number(machine, arguments)?.map_or(machine.task.status, |status| (status as u8).into()))
}

pub fn exit(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let status = given_status(machine, arguments);
    machine.task.unwind_to(0);
    status
}

pub fn leave_function(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let status = given_status(machine, arguments)?;
    let call = machine.task.frames.iter().rposition(|frame| matches!(frame, Frame::Call(..)));
    if call.is_none() && machine.task.dialect == Dialect::Bash && machine.task.pid == machine.task.shell_pid {
        return Err(misused("can only `return' from a function or sourced script"));
    }
    machine.task.unwind_to(call.unwrap_or(0));
    Ok(status)
}

/// The index of the frame of the loop that `break N` means.
fn enclosing_loop(machine: &Machine, arguments: &[String]) -> Step<Option<usize>> {
    let levels = number(machine, arguments)?.unwrap_or(1).clamp(1, i32::MAX.into()) as usize;
    let is_loop = |frame: &Frame| match frame {
        Frame::Command(command) => matches!(*command.node, Command::While { .. }),
        frame => matches!(frame, Frame::While(_) | Frame::For(..)),
    };
    let frames = machine.task.frames.iter().enumerate().rev();
    let own_frames = frames.take_while(|(_, frame)| !matches!(frame, Frame::Call(..)));
    Ok(own_frames.filter(|(_, frame)| is_loop(frame)).take(levels).last().map(|(index, _)| index))
}

pub fn break_loop(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    if let Some(index) = enclosing_loop(machine, arguments)? {
        machine.task.unwind_to(index);
    }
    Ok(0)
}

pub fn continue_loop(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    if let Some(index) = enclosing_loop(machine, arguments)? {
        machine.task.unwind_to(index + 1);
    }
    Ok(0)
}

/// The status that a script starts with, which is also its own if it is empty.
fn status_before(machine: &Machine, script: &str) -> i32 {
    if script.trim().is_empty() { 0 } else { machine.task.status }
}

pub fn eval(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let text = arguments.join(" ");
    machine.evaluate(text.as_str().into(), machine.is_tested);
    Ok(status_before(machine, &text))
}

pub fn source(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let (path, rest) = arguments.split_first().ok_or(misused("filename argument required"))?;
    let text = machine.read_file(path).map_err(|error| match machine.task.dialect {
        Dialect::Bash => failed(format!("{path}: {error}")),
        Dialect::Dash => Stop::Fatal(format!(".: cannot open {path}: No such file")),
        Dialect::Busybox => Stop::Fatal(format!(".: can't open '{path}': {error}")),
    })?;
    let status = status_before(machine, &text);
    let outer = (!rest.is_empty()).then(|| std::mem::replace(&mut machine.task.arguments, rest.into()));
    let script = Script { is_tested: machine.is_tested, ..Script::of(text) };
    machine.task.frames.extend([Frame::Call(outer, Hidden::new()), Frame::Script(script)]);
    Ok(status)
}

pub fn exec(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    machine.replace_with(arguments.strip_prefix(&["--".to_string()]).unwrap_or(arguments));
    Ok(0)
}
