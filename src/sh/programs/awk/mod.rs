//! awk, without functions of the user's own, `getline`, `system` and pipes.

mod evaluate;
mod expressions;
mod functions;
mod memory;
mod statements;
mod tree;
mod value;

use super::Program;
use super::input::{Input, report_unreadable, without_break};
use crate::sh::escapes::{Octal, unescape};
use crate::sh::machine::{Machine, Step, Stop, misused, not_simulated};
use crate::sh::options::Options;
use crate::value::Text;
use evaluate::Evaluator;
use memory::{Memory, Slot};
use std::rc::Rc;
use tree::{Jump, Script};
use value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Begin,
    Records,
    End,
}

#[derive(Clone, PartialEq)]
struct Awk {
    script: Rc<Script>,
    phase: Phase,
    input: Input,
    memory: Memory,
    /// For each rule, whether its range is open.
    open_ranges: Vec<bool>,
    opened: Vec<Text>,
    status: i32,
}

pub fn start(machine: &mut Machine, mut options: Options) -> Step {
    let text = match options.get('f') {
        Some(name) => machine.read_file(name).map_err(|error| {
            report_unreadable(machine, name, error);
            Stop::Exit(2)
        })?,
        None => options.shift()?.into(),
    };
    let script = statements::parse(machine, &text)?;
    let mut memory = Memory::new();
    for (name, value) in machine.task.scope.environment() {
        memory.set(machine, &Slot::element("ENVIRON", &name), Value::Input(value))?;
    }
    let separator = options.get('F').map(|separator| format!("FS={separator}"));
    for assignment in separator.as_deref().into_iter().chain(options.all('v')) {
        let (name, value) =
            assignment.split_once('=').ok_or(misused(format!("improper assignment: -v {assignment}")))?;
        memory.set(machine, &Slot::Named(name.into()), Value::Input(unescape(value, Octal::Bare).text.into()))?;
    }
    if options.operands.iter().any(|operand| operand.contains('=')) {
        return Err(not_simulated("an assignment among the files, unlike -v NAME=VALUE,"));
    }
    machine.start(Awk {
        open_ranges: vec![false; script.rules.len()],
        script: Rc::new(script),
        phase: Phase::Begin,
        input: Input::of(&options.operands),
        memory,
        opened: Vec::new(),
        status: 0,
    });
    Ok(())
}

impl Awk {
    /// Returns whether there is another record.
    fn read_record(&mut self, machine: &mut Machine) -> Step<bool> {
        if &*self.memory.variable("RS").text() != "\n" {
            return Err(not_simulated("a change of RS"));
        }
        let Some(line) = self.input.line(machine)? else { return Ok(false) };
        let number = self.memory.variable("NR").number() + 1.0;
        self.memory.variables.insert("NR", Value::Number(number));
        self.memory.variables.insert("FNR", self.input.line_number.into());
        self.memory.variables.insert("FILENAME", self.input.name.clone().into());
        self.memory.set(machine, &Slot::Field(0), Value::Input(without_break(&line).into())).map(|()| true)
    }
}

fn apply_rules(evaluator: &mut Evaluator, script: &Script, open_ranges: &mut [bool]) -> Step<Option<Jump>> {
    for (rule, is_open) in script.rules.iter().zip(open_ranges) {
        if !*is_open && !rule.pattern.as_ref().map_or(Ok(true), |pattern| evaluator.is_true(pattern))? {
            continue;
        }
        *is_open = !rule.until.as_ref().map_or(Ok(true), |until| evaluator.is_true(until))?;
        if let Some(jump) = evaluator.run(&rule.action)? {
            return Ok(Some(jump));
        }
    }
    Ok(None)
}

impl Program for Awk {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        let needs_input = !self.script.rules.is_empty() || !self.script.end.is_empty();
        if self.phase == Phase::Records && !(needs_input && self.read_record(machine)?) {
            self.phase = Phase::End;
        }
        let Awk { script, memory, opened, status, .. } = self;
        let mut evaluator = Evaluator { machine, memory, opened, status, nodes: 0 };
        let jump = match self.phase {
            Phase::Begin => evaluator.run_all(&script.begin)?,
            Phase::Records => apply_rules(&mut evaluator, script, &mut self.open_ranges)?,
            Phase::End => {
                evaluator.run_all(&script.end)?;
                return Err(Stop::Exit(if machine.outcome() == 0 { self.status } else { 2 }));
            }
        };
        self.phase = if jump == Some(Jump::Exit) { Phase::End } else { Phase::Records };
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.input.bytes() + self.memory.bytes()
    }
}
