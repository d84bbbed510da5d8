//! Scripts as text: cutting one into its commands, and writing a file with one.

use crate::sh::{self, Grammar, Missing, SyntaxError, quote};

/// Without what only an editor or a clipboard has added.
pub(super) fn as_pasted(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// What more lines would have to bring, if the text stops inside a quote, a heredoc, a list or a loop.
pub fn what_is_missing(text: &str) -> Option<Missing> {
    if let Err(SyntaxError::Incomplete(missing)) = sh::check(&as_pasted(text), Grammar::Pasted) {
        Some(missing)
    } else {
        None
    }
}

/// Gathers lines until they are a whole command.
#[derive(Default)]
pub struct Gatherer {
    text: String,
    missing: Option<Missing>,
}

impl Gatherer {
    /// Whether a command has been begun.
    pub fn is_waiting(&self) -> bool {
        self.missing.is_some()
    }

    /// Takes a line without its line break. Returns the command that it completes.
    pub fn add(&mut self, line: &str) -> Option<String> {
        self.text.extend([line, "\n"]);
        // Parsing a long heredoc again after every line would take quadratic time.
        if !matches!(&self.missing, Some(Missing::Line(word)) if line.trim() != word) {
            self.missing = what_is_missing(&self.text);
        }
        (!self.is_waiting()).then(|| std::mem::take(&mut self.text))
    }

    /// The command that the input ended in the middle of.
    pub fn unfinished(self) -> Option<String> {
        self.missing.map(|_| self.text)
    }
}

/// The script's commands, each with its heredoc or further lines. Comments and blank lines are left out.
pub fn commands_in(script: &str) -> Vec<String> {
    let (mut commands, mut gatherer) = (Vec::new(), Gatherer::default());
    for line in script.lines() {
        if gatherer.is_waiting() || !matches!(line.trim().chars().next(), None | Some('#')) {
            commands.extend(gatherer.add(line).map(|command| command.trim_end().into()));
        }
    }
    commands.extend(gatherer.unfinished());
    commands
}

/// The command that writes this text to a file.
pub fn heredoc(path: &str, text: &str) -> String {
    let mut end = String::from("EOF");
    while text.lines().any(|line| line.trim() == end) {
        end.push('_');
    }
    let last_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("cat > {} <<'{end}'\n{text}{last_break}{end}", quote(path))
}
