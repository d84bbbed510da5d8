//! Simple commands: assignments, aliases, functions, builtins and programs.

use super::machine::{Machine, Step, Stop};
use super::scope::Variable;
use super::syntax::quote;
use super::syntax::tree::{Simple, bare};
use super::task::{Activation, Frame, Hidden, Script};
use super::{Dialect, builtins};
use crate::value::Text;
use crate::value::text::join;

struct Expanded {
    words: Vec<String>,
    targets: Vec<String>,
    values: Vec<(Text, Text)>,
}

impl Machine<'_> {
    pub fn simple(&mut self, simple: &Simple, mut command: Activation) -> Step {
        self.task.line = simple.line;
        if command.answers.is_empty() {
            self.task.substitution_status = None;
        }
        let Expanded { words, targets, values } = self.expand(&mut command, |expansion| {
            let words = expansion.command_words(&simple.words)?;
            let targets = expansion.targets(&simple.redirects)?;
            let assignments = &simple.assignments;
            let values =
                if words.is_empty() { expansion.assign(assignments)? } else { expansion.values(assignments)? };
            Ok(Expanded { words, targets, values })
        })?;
        self.trace(&values, &words);
        self.check_status_afterwards(command.is_tested);
        if words == ["exec"] {
            self.task.status = 0;
            return self.bind(&simple.redirects, targets);
        }
        self.redirect(&simple.redirects, targets)?;
        if words.is_empty() {
            self.task.status = self.task.substitution_status.unwrap_or(0);
            return Ok(());
        }
        self.export_for_command(values);
        if let Some(alias) = simple.words.first().and_then(|word| bare(word)).and_then(|name| self.alias(name)) {
            let text = format!("{alias} {}", join(words[1..].iter().map(|word| quote(word)), " "));
            self.task.frames.push(Frame::Alias(words[0].as_str().into()));
            self.evaluate(text.into(), command.is_tested);
        } else if let Some(function) = self.task.scope.functions.get(&words[0]).cloned() {
            let arguments = std::mem::replace(&mut self.task.arguments, words[1..].into());
            self.task.frames.push(Frame::Call(Some(arguments), Hidden::new()));
            self.push(&function.body, command.is_tested);
        } else {
            self.is_tested = command.is_tested;
            return self.run_builtin_or_program(&words);
        }
        Ok(())
    }

    pub fn run_builtin_or_program(&mut self, words: &[String]) -> Step {
        if let Some(builtin) = builtins::named(&words[0], self.task.dialect) {
            self.command = words[0].as_str().into();
            self.task.has_complained = false;
            self.task.status = builtin(self, &words[1..])?;
        } else if self.is_last_command() {
            self.replace_with(words);
        } else {
            let child = self.spawn(words)?.pid;
            self.task.frames.push(Frame::Children(vec![child]));
        }
        Ok(())
    }

    /// As `exec` does. Redirections and assignments stay as they are.
    pub fn replace_with(&mut self, words: &[String]) {
        self.task.words = words.into();
        self.task.frames = vec![Frame::Exec];
    }

    pub fn evaluate(&mut self, text: Text, is_tested: bool) {
        self.task.frames.push(Frame::Script(Script { is_tested, line: self.task.line, ..Script::of(text) }));
    }

    fn alias(&self, name: &str) -> Option<Text> {
        let is_in_use = |frame: &Frame| matches!(frame, Frame::Alias(running) if **running == *name);
        let alias = self.task.scope.aliases.get(name)?;
        // A subshell has none of its parent's frames, so `alias ls='ls | sort'` would never end there.
        (!self.task.frames.iter().any(is_in_use)).then(|| {
            let rest = alias.strip_prefix(name).filter(|rest| rest.starts_with([' ', '|', ';']));
            rest.map_or(alias.clone(), |rest| format!("\\{name}{rest}").into())
        })
    }

    pub fn assign(&mut self, name: &str, value: Text) -> Step {
        let scope = &mut self.task.scope;
        let old = scope.variable(name);
        if old.is_read_only {
            let is_bash = self.task.dialect == Dialect::Bash;
            return Err(Stop::Fatal(format!("{name}: {}", if is_bash { "readonly variable" } else { "is read only" })));
        }
        let is_exported = old.is_exported || scope.is_on('a');
        scope.variables.insert(name, Variable { value: Some(value), is_exported, is_read_only: false });
        self.spend(self.task.scope.variables.entries().len() / 1024);
        Ok(())
    }

    fn export_for_command(&mut self, values: Vec<(Text, Text)>) {
        if !values.is_empty() && !self.is_last_command() {
            let variables = &self.task.scope.variables;
            let hidden = values.iter().map(|(name, _)| (name.clone(), variables.get(name).cloned())).collect();
            self.task.frames.push(Frame::RestoreVariables(hidden));
        }
        values.into_iter().for_each(|(name, value)| self.task.scope.export(&name, value));
    }

    /// For `set -x`.
    fn trace(&mut self, values: &[(Text, Text)], words: &[String]) {
        if self.task.scope.is_on('x') {
            let shown = |word: &str| if self.task.dialect == Dialect::Dash { word.into() } else { quote(word) };
            let assignments = values.iter().map(|(name, value)| format!("{name}={}", shown(value)));
            let line = join(assignments.chain(words.iter().map(|word| shown(word))), " ");
            self.error_line(&format!("+ {line}"));
        }
    }
}
