//! Transcripts: `## ` starts a comment, `$ ` a command and `> ` a further line of it. Other lines are its output,
//! which `[N]` closes if it exited with N.

use super::{Reply, Session};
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
    /// The same command, with what it prints in this session.
    pub fn replay(&self, session: &mut Session) -> Entry {
        self.answered(&session.exec(&self.command))
    }

    /// The same command, with this reply.
    pub fn answered(&self, reply: &Reply) -> Entry {
        let status = (reply.status != 0).then(|| format!("[{}]", reply.status));
        Entry {
            output: reply.output.lines().map(|line| line.trim_end().into()).chain(status).collect(),
            ..self.clone()
        }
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
