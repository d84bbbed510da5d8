//! `trap`, `kill`, `wait` and `jobs`.

use crate::sh::machine::{Machine, Step, Stop, failed, misused, not_simulated};
use crate::sh::options::Options;
use crate::sh::programs::Program;
use crate::sh::signals::EXIT;
use crate::sh::syntax::single_quoted;
use crate::sh::task::{Pid, Task};
use crate::sh::{Dialect, Signal};

/// Signals that nothing here sends, so a trap on one rightly never runs.
const NEVER_SENT: [&str; 9] = ["ABRT", "ALRM", "CONT", "SEGV", "STOP", "TSTP", "TTIN", "TTOU", "WINCH"];
const NO_SUCH_CHILD: i32 = 127;

pub fn trap(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let arguments = arguments.strip_prefix(&["--".to_string()]).unwrap_or(arguments);
    let (action, conditions) = match arguments {
        [action, conditions @ ..] if !conditions.is_empty() => (action.as_str(), conditions),
        [] => return list_traps(machine),
        [flag] if flag == "-p" => return list_traps(machine),
        conditions => ("-", conditions),
    };
    for condition in conditions {
        let upper = condition.to_ascii_uppercase();
        let name = match (Signal::named(condition), upper.trim_start_matches("SIG")) {
            (Some(signal), _) => signal.name(),
            (None, "0" | EXIT) => EXIT,
            (None, name) if NEVER_SENT.contains(&name) || name.parse::<u8>().is_ok() => continue,
            (None, name @ ("ERR" | "DEBUG" | "RETURN" | "CHLD" | "PIPE")) => {
                return Err(not_simulated(&format!("a trap on {name}")));
            }
            (None, _) => return Err(failed(format!("{condition}: invalid signal specification"))),
        };
        match action {
            "-" => _ = machine.task.traps.remove(name),
            _ => machine.task.traps.insert(name, action.into()),
        }
    }
    Ok(0)
}

fn list_traps(machine: &mut Machine) -> Step<i32> {
    for (name, action) in machine.task.traps.clone().entries() {
        let prefix = if machine.task.dialect == Dialect::Bash && **name != *EXIT { "SIG" } else { "" };
        machine.print_line(&format!("trap -- {} {prefix}{name}", single_quoted(action)));
    }
    Ok(0)
}

fn jobs<'a>(machine: &'a Machine) -> impl Iterator<Item = &'a Task> {
    machine.process.tasks.iter().filter(|task| task.parent == machine.task.pid)
}

/// The ids and commands of the jobs that `%1` and `jobs` count.
fn numbered_jobs(machine: &Machine) -> Vec<(Pid, String)> {
    machine.host.lasting_jobs().into_iter().chain(jobs(machine).map(|job| (job.pid, job.words.join(" ")))).collect()
}

/// Reads `123`, `%1` or `%%`.
fn pid_of(machine: &Machine, word: &str) -> Step<Pid> {
    let pid = match word.strip_prefix('%') {
        Some("" | "%" | "+") => numbered_jobs(machine).last().map(|(pid, _)| *pid),
        Some(number) => {
            (1..).zip(numbered_jobs(machine)).find(|(each, _)| number.parse() == Ok(*each)).map(|(_, (pid, _))| pid)
        }
        None => return word.parse().map_err(|_| misused(format!("{word}: arguments must be process or job IDs"))),
    };
    pid.ok_or_else(|| failed(format!("{word}: no such job")))
}

pub fn list(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "p", arguments)?;
    let line = |(number, (pid, command)): (usize, (Pid, String))| match options.has('p') {
        true => format!("{pid}\n"),
        false => format!("[{number}]   Running                 {command} &\n"),
    };
    let lines: String = (1..).zip(numbered_jobs(machine)).map(line).collect();
    machine.print(&lines);
    Ok(0)
}

pub fn kill(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let (name, targets) = match arguments {
        [flag, name, targets @ ..] if flag == "-s" || flag == "-n" => (name.as_str(), targets),
        [flag, targets @ ..] if flag.starts_with('-') => (&flag[1..], targets),
        targets => ("TERM", targets),
    };
    let signal = Signal::named(name);
    if signal.is_none() && name != "0" {
        return Err(not_simulated(&format!("-{name}")));
    } else if targets.is_empty() {
        return Err(misused("usage: kill [-s sigspec | -sigspec] pid | jobspec ..."));
    }
    for target in targets {
        let pid = pid_of(machine, target)?;
        let is_own = pid == machine.task.pid;
        let exists = match signal {
            Some(signal) if is_own && pid != 1 && (signal == Signal::Kill || !machine.task.handles(signal)) => {
                machine.send(pid, signal);
                return Ok(signal.status());
            }
            Some(signal) => machine.send(pid, signal) || machine.host.signal_other(pid, signal),
            None => {
                is_own
                    || pid == 1
                    || machine.is_running(pid)
                    || machine.host.lasting_jobs().iter().any(|(each, _)| *each == pid)
            }
        };
        if !exists {
            machine.complain(&match machine.task.dialect {
                Dialect::Busybox => format!("can't kill pid {pid}: No such process"),
                Dialect::Bash | Dialect::Dash => format!("({pid}) - No such process"),
            });
        }
    }
    Ok(machine.outcome())
}

#[derive(Clone, PartialEq)]
struct Wait {
    /// With none, it waits for every child.
    children: Vec<Pid>,
}

pub fn wait(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let options = Options::parse(machine, "", arguments)?;
    let children = options.operands.iter().map(|word| pid_of(machine, word)).collect::<Step<_>>()?;
    machine.start(Wait { children });
    Ok(0)
}

impl Program for Wait {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        machine.yield_to_trap()?;
        if jobs(machine).any(|job| self.children.is_empty() || self.children.contains(&job.pid)) {
            return Err(Stop::Blocked(None));
        }
        if self.children.is_empty() {
            machine.task.ended.clear();
        }
        Err(Stop::Exit(self.children.iter().fold(0, |_, child| machine.reap(*child).unwrap_or(NO_SUCH_CHILD))))
    }
}
