//! What each frame and each compound command does in one step.

use super::builtins::test;
use super::expansion::Expansion;
use super::machine::{Machine, Step, Stop};
use super::pattern::Pattern;
use super::scope::{Function, PIPEFAIL};
use super::syntax::tree::{Command, Condition, Node, Word};
use super::task::*;
use super::{Dialect, arithmetic};

impl Machine<'_> {
    /// Takes a step for a frame that has been popped. One that has more to do pushes itself again.
    pub fn resume(&mut self, frame: Frame) -> Step {
        match frame {
            Frame::Command(command) => return self.command(command),
            Frame::While(command) => self.repeat(command),
            Frame::For(command, items, bytes) => return self.next_item(command, items, bytes),
            Frame::Script(script) => self.next_line(script),
            Frame::Prompt(text) => return self.prompt(text),
            Frame::AwaitCommand => return self.await_command(),
            Frame::Children(children) => return self.await_children(children),
            Frame::Capture(child, text) => return self.capture(child, text),
            Frame::Exec => return self.exec(),
            Frame::Program(name, program) => return self.resume_program(name, program),
            Frame::Hosted(program) => return self.resume_hosted(program),
            Frame::RestoreStatus(status) => self.task.status = status,
            Frame::ExitOnFailure if self.task.status != 0 && self.task.scope.is_on('e') => {
                self.task.exit(self.task.status)
            }
            frame => self.task.leave(frame),
        }
        Ok(())
    }

    pub fn push(&mut self, node: &Node, is_tested: bool) {
        self.task.frames.push(Frame::Command(Activation::of(node, is_tested)));
    }

    fn come_back(&mut self, command: Activation, stage: usize) {
        self.task.frames.push(Frame::Command(Activation { stage, ..command }));
    }

    /// Whether the shell has nothing to do after the present command, which may therefore replace it.
    pub fn is_last_command(&self) -> bool {
        self.task.frames.is_empty() && self.task.traps.entries().iter().all(|(_, action)| action.is_empty())
    }

    pub fn check_status_afterwards(&mut self, is_tested: bool) {
        if !is_tested && self.task.scope.is_on('e') && !self.task.frames.is_empty() {
            self.task.frames.push(Frame::ExitOnFailure);
        }
    }

    /// Expands a command's words. If that needs a `$(…)`, the command is put back to wait for it.
    pub fn expand<T>(&mut self, command: &mut Activation, work: impl FnOnce(&mut Expansion) -> Step<T>) -> Step<T> {
        let outcome = work(&mut Expansion::new(self, &mut command.answers));
        if let Err(Stop::Substitute(_)) = outcome {
            self.task.frames.push(Frame::Command(command.clone()));
        }
        outcome
    }

    fn command(&mut self, mut command: Activation) -> Step {
        let Activation { stage, is_tested, .. } = command;
        match &*command.node.clone() {
            Command::Simple(simple) => return self.simple(simple, command),
            Command::List(items) => self.list(items, command),
            Command::Not(inner) if stage == 0 => {
                self.come_back(command, 1);
                self.push(inner, true);
            }
            Command::Not(_) => self.task.status = i32::from(self.task.status == 0),
            Command::Pipeline(stages) => return self.pipeline(stages, is_tested),
            Command::Subshell(inner) => return self.pipeline(std::slice::from_ref(inner), is_tested),
            Command::Background(inner) => return self.background(inner),
            Command::Redirected(inner, redirects) => {
                let targets = self.expand(&mut command, |expansion| expansion.targets(redirects))?;
                self.redirect(redirects, targets)?;
                self.push(inner, is_tested);
            }
            Command::If(branches) => self.branch(branches, command),
            Command::While { condition, .. } if stage == 0 => {
                self.come_back(command, 1);
                self.push(condition, true);
            }
            Command::While { body, .. } if self.task.status == 0 => {
                self.task.frames.push(Frame::While(command));
                self.push(body, is_tested);
            }
            // The stage carries the status of the body's last pass.
            Command::While { .. } => self.task.status = stage as i32 - 1,
            Command::For { words, .. } => {
                let items = self.expand(&mut command, |expansion| expansion.fields(words))?;
                let bytes = bytes_of(&items);
                self.task.status = if items.is_empty() { 0 } else { self.task.status };
                self.task.frames.push(Frame::For(Activation::of(&command.node, is_tested), items.into(), bytes));
            }
            Command::Case { subject, arms } => {
                match self.expand(&mut command, |expansion| matching_arm(expansion, subject, arms))? {
                    Some(body) => self.push(body, is_tested),
                    None => self.task.status = 0,
                }
            }
            Command::Function { name, body, source } => {
                self.task.scope.functions.insert(name, Function { body: body.clone(), source: source.clone() });
                self.task.status = 0;
            }
            Command::Arithmetic(word) => {
                let expression = self.expand(&mut command, |expansion| expansion.text(word))?;
                self.check_status_afterwards(is_tested);
                self.task.status = i32::from(arithmetic::evaluate(self, &expression)? == 0);
            }
            Command::Conditional(inner) => {
                self.check_status_afterwards(is_tested);
                self.push(inner, true);
            }
            Command::Comparison(words) => {
                let operands = self.expand(&mut command, |expansion| expansion.operands(words))?;
                self.command = "[[".into();
                self.task.status = i32::from(!test::compare_extended(self, &operands)?);
            }
        }
        Ok(())
    }

    fn list(&mut self, items: &[(Condition, Node)], command: Activation) {
        let has_succeeded = self.task.status == 0;
        let is_due =
            |at: &usize| items[*at].0 == Condition::Always || (items[*at].0 == Condition::IfSuccess) == has_succeeded;
        let Some(at) = (command.stage..items.len()).find(is_due) else {
            self.task.status = if items.is_empty() { 0 } else { self.task.status };
            return;
        };
        let next = items.get(at + 1);
        let is_tested = command.is_tested || next.is_some_and(|(condition, _)| *condition != Condition::Always);
        if next.is_some() {
            self.come_back(command, at + 1);
        }
        self.push(&items[at].1, is_tested);
    }

    /// The stage is the number of conditions that have run.
    fn branch(&mut self, branches: &[(Node, Node)], command: Activation) {
        let stage = command.stage;
        if stage > 0 && self.task.status == 0 {
            return self.push(&branches[stage - 1].1, command.is_tested);
        }
        match branches.get(stage) {
            Some((condition, body)) if matches!(&**condition, Command::List(items) if items.is_empty()) => {
                self.push(body, command.is_tested);
            }
            Some((condition, _)) => {
                self.come_back(command, stage + 1);
                self.push(condition, true);
            }
            None => self.task.status = 0,
        }
    }

    /// After the body of a `while` loop.
    fn repeat(&mut self, command: Activation) {
        let Command::While { condition, step, .. } = &*command.node.clone() else { return };
        self.come_back(command, self.task.status as usize + 1);
        self.push(condition, true);
        step.iter().for_each(|step| self.push(step, true));
    }

    fn next_item(&mut self, command: Activation, items: Words, bytes: usize) -> Step {
        let node = command.node.clone();
        let (Command::For { name, body, .. }, Some(item)) = (&*node, items.get(command.stage)) else { return Ok(()) };
        self.assign(name, item.as_str().into())?;
        let is_tested = command.is_tested;
        self.task.frames.push(Frame::For(Activation { stage: command.stage + 1, ..command }, items, bytes));
        self.push(body, is_tested);
        Ok(())
    }

    fn pipeline(&mut self, stages: &[Node], is_tested: bool) -> Step {
        let mut children = Vec::new();
        let mut input = None;
        for (index, stage) in stages.iter().enumerate() {
            let output = (index + 1 < stages.len()).then(|| self.open_pipe(String::new()));
            let child = self.fork(Frame::Command(Activation::of(stage, is_tested)))?;
            child.descriptors.extend(input.map(|pipe| (STDIN, Channel::ReadEnd(pipe))));
            child.descriptors.extend(output.map(|pipe| (STDOUT, Channel::WriteEnd(pipe))));
            child.close_hidden_descriptors();
            children.push(child.pid);
            input = output;
        }
        self.check_status_afterwards(is_tested);
        self.task.frames.push(Frame::Children(children));
        Ok(())
    }

    fn background(&mut self, job: &Node) -> Step {
        let child = self.fork(Frame::Command(Activation::of(job, false)))?;
        child.is_background = true;
        child.descriptors.push((STDIN, Channel::Null));
        child.close_hidden_descriptors();
        self.task.last_job = Some(child.pid);
        self.task.status = 0;
        // The job starts before the next command does.
        self.is_turn_over = true;
        Ok(())
    }

    fn await_children(&mut self, children: Vec<Pid>) -> Step {
        if children.iter().any(|child| self.is_running(*child)) {
            self.task.frames.push(Frame::Children(children));
            return Err(Stop::Blocked(None));
        }
        self.task.status = 0;
        for child in children {
            let status = self.reap(child).unwrap_or(0);
            if status != 0 || !self.task.scope.is_on(PIPEFAIL) {
                self.task.status = status;
            }
        }
        Ok(())
    }

    pub fn start_substitution(&mut self, commands: &Node) -> Step {
        let pipe = self.open_pipe(String::new());
        let child = self.fork(Frame::Command(Activation::of(commands, false)))?;
        child.descriptors.push((STDOUT, Channel::WriteEnd(pipe)));
        child.close_hidden_descriptors();
        if child.dialect == Dialect::Bash {
            child.scope.options.retain(|option| option != 'e');
        }
        let frame = Frame::Capture(child.pid, String::new());
        self.task.frames.push(frame);
        self.task.descriptors.push((CAPTURE, Channel::ReadEnd(pipe)));
        Ok(())
    }

    fn capture(&mut self, child: Pid, mut text: String) -> Step {
        let outcome = match self.read(CAPTURE) {
            Ok(Some(more)) => {
                text.push_str(&more);
                Ok(())
            }
            Ok(None) if !self.is_running(child) => {
                self.task.substitution_status = self.reap(child);
                self.task.leave(Frame::Capture(child, String::new()));
                if let Some(Frame::Command(command)) = self.task.frames.last_mut() {
                    command.answers.push(Some(text.trim_end_matches('\n').into()));
                }
                return Ok(());
            }
            _ => Err(Stop::Blocked(None)),
        };
        self.task.frames.push(Frame::Capture(child, text));
        outcome
    }
}

fn matching_arm<'a>(
    expansion: &mut Expansion,
    subject: &Word,
    arms: &'a [(Vec<Word>, Node)],
) -> Step<Option<&'a Node>> {
    let subject = expansion.text(subject)?;
    for (patterns, body) in arms {
        for pattern in patterns {
            let pattern = Pattern::new(&expansion.pattern(pattern)?);
            if pattern.matches(expansion.machine, &subject)? {
                return Ok(Some(body));
            }
        }
    }
    Ok(None)
}
