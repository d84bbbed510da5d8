//! Scripts as text: cutting one into its commands, and writing a file with one.

use super::syntax::{Missing, quote, what_is_missing};

/// The script's commands, each with its heredoc or further lines. Comments and blank lines are left out.
pub fn commands_in(script: &str) -> Vec<String> {
    let (mut commands, mut pending, mut missing) = (Vec::new(), String::new(), None);
    for line in script.lines() {
        if missing.is_none() && matches!(line.trim().chars().next(), None | Some('#')) {
            continue;
        }
        pending.extend([line, "\n"]);
        // Parsing a long heredoc again after every line would take quadratic time.
        if !matches!(&missing, Some(Missing::Line(word)) if line.trim() != word) {
            missing = what_is_missing(&pending);
        }
        if missing.is_none() {
            commands.push(std::mem::take(&mut pending).trim_end().into());
        }
    }
    commands.extend((!pending.is_empty()).then_some(pending));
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
