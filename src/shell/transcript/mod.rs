//! Transcripts: `## ` starts a comment, `$ ` a command and `> ` a further line of it. Other lines are its output,
//! which `[N]` closes if it exited with N. A backslash comes before output that would be read as something else.

mod playback;
pub(crate) mod remarks;

pub use remarks::VERSION;

use super::log::{Action, LogEntry};
use super::{Reply, Session};
use crate::runtime::Rules;
use crate::sim::World;
use playback::Playback;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub comments: Vec<String>,
    pub command: String,
    pub output: Vec<String>,
}

pub fn parse(text: &str) -> Vec<Entry> {
    let (mut entries, mut comments) = (Vec::<Entry>::new(), Vec::new());
    for line in text.lines() {
        let more = line.strip_prefix("> ").or((line == ">").then_some(""));
        match (line.strip_prefix("$ "), more, entries.last_mut()) {
            _ if line.starts_with("## ") => comments.push(line.into()),
            (Some(command), ..) => entries.push(Entry {
                comments: std::mem::take(&mut comments),
                command: command.into(),
                output: Vec::new(),
            }),
            (_, Some(more), Some(entry)) if entry.output.is_empty() => entry.command.extend(["\n", more]),
            (.., Some(entry)) => entry.output.push(line.into()),
            _ => {}
        }
    }
    entries
}

impl Entry {
    /// The version of the format, which the first entry of an exported transcript names.
    pub fn format(&self) -> Option<u32> {
        self.comments.iter().find_map(|comment| remarks::format_in(comment))
    }

    /// The same command, with what it prints in this session and, if a comment says so, where it ends.
    pub fn replay(&self, session: &mut Session) -> Entry {
        // Format 1 has no `sim rules`: there were only the first.
        if self.format() == Some(1) && session.sim.end() == 0 {
            session.sim.start_again(World::new(Rules::AssumedImages));
        }
        let reply = self.run(session).unwrap_or_else(|error| Reply {
            output: format!("kubestep: a comment before this command is damaged: {error}"),
            status: 2,
        });
        let mut replayed = self.answered(&reply);
        for comment in replayed.comments.iter_mut().filter(|comment| remarks::is_arrival(comment)) {
            *comment = remarks::arrival(&session.sim);
        }
        replayed
    }

    fn run(&self, session: &mut Session) -> serde_json::Result<Reply> {
        let before = remarks::read(remarks::BEFORE, &self.comments)?.pop().unwrap_or_default();
        let meanwhile = remarks::read(remarks::MEANWHILE, &self.comments)?;
        let line = self.command.as_str().into();
        let action = if meanwhile.is_empty() { Action::Run { line, limit: None } } else { Action::Start(line) };
        let mut playback = Playback::new(session);
        playback.play(&LogEntry { action: Some(action), ..before });
        meanwhile.iter().for_each(|entry| playback.play(entry));
        Ok(playback.finish())
    }

    /// The same command, with this reply.
    pub fn answered(&self, reply: &Reply) -> Entry {
        let status = (reply.status != 0).then(|| format!("[{}]", reply.status));
        let lines = reply.output.lines().enumerate().map(|(index, line)| escaped(index, line.trim_end()));
        Entry { output: lines.chain(status).collect(), ..self.clone() }
    }
}

fn escaped(index: usize, line: &str) -> String {
    let continues_command = index == 0 && (line == ">" || line.starts_with("> "));
    if continues_command || line.starts_with("## ") || line.starts_with("$ ") {
        format!("\\{line}")
    } else {
        line.into()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.comments.iter().try_for_each(|comment| writeln!(f, "{comment}"))?;
        for (index, line) in self.command.split('\n').enumerate() {
            writeln!(
                f,
                "{}{line}",
                if index == 0 {
                    "$ "
                } else if line.is_empty() {
                    ">"
                } else {
                    "> "
                }
            )?;
        }
        self.output.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
