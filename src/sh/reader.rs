//! Reading commands a line at a time: from a script, or from standard input.

use super::machine::{Machine, Step};
use super::syntax::{Parser, SyntaxError};
use super::task::{Frame, Script};

/// The bytes of a script that one unit of fuel pays for. Parsing is slower than copying.
const PARSED_PER_UNIT: usize = 16;

impl Machine<'_> {
    pub fn next_line(&mut self, script: Script) {
        let mut parser = Parser::new(&script.text[script.offset..], self.task.grammar(), script.line);
        let parsed = parser.next_line();
        let offset = script.text.len() - parser.rest.len();
        self.spend((offset - script.offset) / PARSED_PER_UNIT);
        match parsed {
            Ok(None) => {}
            Ok(Some(commands)) => {
                if !parser.rest.trim_start().is_empty() {
                    self.task.frames.push(Frame::Script(Script { offset, line: parser.line, ..script.clone() }));
                }
                self.push(&commands, script.is_tested);
            }
            Err(error) => {
                self.task.line = parser.line;
                self.reject(&error);
            }
        }
    }

    fn reject(&mut self, error: &SyntaxError) {
        self.shell_error(&error.message(self.task.dialect));
        self.abort(2);
    }

    pub fn prompt(&mut self, mut text: String) -> Step {
        let wanted_input = self.process.wants_input;
        let is_open = match self.read_line(&mut text) {
            Ok(is_open) => is_open,
            Err(stop) => {
                self.process.is_at_prompt |= !self.is_input_redirected();
                self.process.wants_input = wanted_input;
                self.task.frames.push(Frame::Prompt(text));
                return Err(stop);
            }
        };
        self.spend(text.len() / PARSED_PER_UNIT);
        match Parser::new(&text, self.task.grammar(), self.task.line).next_line() {
            Err(SyntaxError::Incomplete(_)) if is_open => {
                self.task.frames.push(Frame::Prompt(text));
            }
            Err(error) => self.reject(&error),
            Ok(commands) => {
                self.task.frames.push(if is_open { Frame::Prompt(String::new()) } else { Frame::End });
                commands.iter().for_each(|commands| self.push(commands, false));
            }
        }
        Ok(())
    }
}
