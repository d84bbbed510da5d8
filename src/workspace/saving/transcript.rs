//! The journal as a transcript, which `kubestep replay` and `kubestep check` can run.

use super::journal::{Action, Moment};
use crate::phrase::in_english;
use crate::shell::transcript::Entry;
use crate::shell::{Session, heredoc, quote};
use crate::workspace::Playground;

const MOST_STEPS_AT_ONCE: usize = 10_000;

#[derive(Default)]
struct Writer {
    session: Session,
    text: String,
}

impl Writer {
    fn run(&mut self, command: &str) {
        self.text += &Entry { command: command.into(), ..Entry::default() }.replay(&mut self.session).to_string();
    }

    /// A command that was stopped early runs to its end here, so this may have to go back.
    fn go_to(&mut self, moment: &Moment) {
        let now = self.session.sim.position();
        if now > moment.position {
            self.run(&format!("sim back {} > /dev/null", now - moment.position));
        }
        for from in (now..moment.position).step_by(MOST_STEPS_AT_ONCE) {
            self.run(&format!("sim step {} > /dev/null", (moment.position - from).min(MOST_STEPS_AT_ONCE)));
        }
        for file in moment.files.iter().filter(|file| !file.text.is_empty()) {
            if self.session.desk.file(&file.name).is_none_or(|had| had.text.trim_end() != file.text.trim_end()) {
                self.run(&heredoc(&file.name, &file.text));
            }
        }
    }
}

pub fn transcript(playground: &Playground) -> String {
    let mut writer = Writer { text: "## A kubestep transcript, format 1.\n".into(), ..Writer::default() };
    in_english(|| {
        for entry in &playground.journal.entries {
            let command = match &entry.action {
                // There is no editor here, so the saved file is sent instead.
                Action::Save => entry.start.editing.as_ref().map(|file| format!("kubectl replace -f {}", quote(file))),
                Action::Run { line, .. } | Action::Start(line) if entry.end.editing == entry.start.editing => {
                    Some(line.to_string())
                }
                _ => None,
            };
            if let Some(command) = command.filter(|command| !command.trim().is_empty()) {
                writer.go_to(&entry.start);
                writer.run(&command);
            }
        }
        writer.go_to(&Moment::of(&playground.session));
    });
    writer.text
}
