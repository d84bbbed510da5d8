//! The journal as a transcript, which `kubestep replay` and `kubestep check` can run.
//!
//! The writer runs each entry as it writes it. So it knows where a reader will be, and writes the way from there.

use super::{Moment, journal};
use crate::phrase::in_english;
use crate::shell::log::{Action, FileChange, LogEntry};
use crate::shell::transcript::{self, Entry, remarks};
use crate::shell::{Session, heredoc, quote};
use crate::sim::Sim;
use crate::workspace::Playground;

const MOST_STEPS_AT_ONCE: usize = 10_000;

#[derive(Default)]
struct Writer {
    session: Session,
    text: String,
}

impl Writer {
    fn run(&mut self, command: &str, comments: Vec<String>) {
        let before = remarks::arrival(&self.session.sim);
        let mut entry = as_read(command, comments).replay(&mut self.session);
        entry.comments.extend(Some(remarks::arrival(&self.session.sim)).filter(|after| *after != before));
        self.text += &entry.to_string();
    }

    /// What a command would leave, and its status. The user's functions or folder can change what it means.
    fn try_out(&self, command: &str) -> (Session, i32) {
        let mut copy =
            Session { sim: Sim::starting_from(self.session.sim.world().clone()), desk: self.session.desk.clone() };
        let status = copy.exec(&as_read(command, Vec::new()).command).status;
        (copy, status)
    }

    /// Goes as far as commands can. Returns the rest of the way.
    fn go_to(&mut self, moment: &Moment) -> LogEntry {
        let now = self.session.sim.position();
        if now != moment.position && self.try_out("sim back 0").1 == 0 {
            if now > moment.position {
                self.run(&format!("sim back {} > /dev/null", now - moment.position), Vec::new());
            }
            for from in (now..moment.position).step_by(MOST_STEPS_AT_ONCE) {
                let steps = (moment.position - from).min(MOST_STEPS_AT_ONCE);
                self.run(&format!("sim step {steps} > /dev/null"), Vec::new());
            }
        }
        for change in FileChange::between(&self.session.desk.files, &moment.files) {
            self.change_file(&change);
        }
        let rest = bare(moment.since(&Moment::of(&self.session)));
        LogEntry { at: rest.at.filter(|at| *at != self.session.sim.position()), ..rest }
    }

    fn change_file(&mut self, FileChange { name, text }: &FileChange) {
        let command = match text {
            None => format!("rm {}", quote(name)),
            Some(text) if text.is_empty() || text.ends_with('\n') => heredoc(name, text),
            Some(text) => format!("echo -n {} > {}", quote(text), quote(name)),
        };
        if self.try_out(&command).0.desk.file(name).map(|file| &file.text) == text.as_ref() {
            self.run(&command, Vec::new());
        }
    }

    /// Writes a line, and all that was done until no line was waiting any more.
    fn write_line(&mut self, first: &journal::Entry, meanwhile: Vec<LogEntry>) {
        let Some(line) = first.action.line() else { return };
        let is_plain = meanwhile.is_empty() && matches!(first.action, Action::Run { limit: None, .. });
        if is_plain && line.trim().is_empty() {
            return;
        }
        let stop = match first.action {
            Action::Run { limit: Some(0), .. } => vec![Action::Stop],
            Action::Run { limit: Some(steps), .. } => vec![Action::Wait(steps), Action::Stop],
            _ => Vec::new(),
        };
        let stop = stop.into_iter().map(|action| LogEntry { action: Some(action), ..LogEntry::default() });
        // A reader gives the line itself the number 0, whichever terminal it was typed in. XOR keeps the others apart.
        let renumbered = |entry: LogEntry| {
            let job = if entry.action.is_some() { entry.job ^ first.job } else { 0 };
            LogEntry { job, ..entry }
        };
        let meanwhile = meanwhile.into_iter().map(renumbered);
        let turns = stop.chain(meanwhile).map(|entry| remarks::write(remarks::MEANWHILE, &bare(entry)));
        let way = LogEntry { is_offline: first.is_offline, ..self.go_to(&first.start) };
        let comments = remark_before(&way).into_iter().chain(turns).collect();
        self.run(line, comments);
    }
}

/// The entry as a reader gets it, whose lines have lost any carriage return.
fn as_read(command: &str, comments: Vec<String>) -> Entry {
    let written = Entry { comments, command: command.into(), output: Vec::new() };
    transcript::parse(&written.to_string()).pop().unwrap_or(written)
}

fn remark_before(way: &LogEntry) -> Option<String> {
    (*way != LogEntry::default()).then(|| remarks::write(remarks::BEFORE, way))
}

/// Without what only a replay of work needs.
fn bare(entry: LogEntry) -> LogEntry {
    LogEntry { is_settled: false, to: None, cluster: None, ..entry }
}

pub fn transcript(playground: &Playground) -> String {
    let (journal, now) = (&playground.journal, Moment::of(&playground.session));
    let mut writer = Writer::default();
    in_english(|| {
        writer.run(
            &format!("sim rules {}", u32::from(journal.first_rules(&playground.session))),
            vec![remarks::header()],
        );
        for turns in journal.entries.split_inclusive(|entry| entry.is_quiet) {
            let later = turns.windows(2).map(|pair| pair[1].logged_after(&pair[0].end));
            let unfinished = turns.last().filter(|last| !last.is_quiet).map(|last| now.since(&last.end));
            writer.write_line(&turns[0], later.chain(unfinished).collect());
        }
        if let Some(rest) = remark_before(&writer.go_to(&now)) {
            writer.run("# the end", vec![rest]);
        }
    });
    writer.text
}
