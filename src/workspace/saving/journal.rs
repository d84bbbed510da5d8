//! The record of what the user did, in order.
//!
//! It holds every turn of every command line, each with the position, files and settings that it started from. Between
//! turns, the timeline can only grow by steps that follow from the cluster. So the same turns give the same timeline.

use super::Moment;
use super::work::last_written;
use crate::runtime::Rules;
use crate::shell::job::Job;
use crate::shell::log::{Action, LogEntry};
use crate::shell::{Download, File, Session, ShellState};
use crate::sim::{Fingerprint, Footprint};
use crate::value::Text;
use std::collections::BTreeMap;

#[derive(Clone)]
pub(super) struct Entry {
    pub start: Moment,
    pub job: usize,
    pub action: Action,
    /// At how many further positions, one after the other, the line looked at the cluster.
    repeats: usize,
    pub end: Moment,
    pub footprint: Footprint,
    pub is_offline: bool,
    /// Whether no line waits after it.
    pub is_quiet: bool,
}

impl Entry {
    fn ending_now(job: usize, start: Moment, action: Action, session: &mut Session) -> Entry {
        let footprint = session.sim.take_footprint();
        Entry {
            start,
            job,
            action,
            repeats: 0,
            end: Moment::of(session),
            footprint,
            is_offline: false,
            is_quiet: false,
        }
    }

    fn absorb(&mut self, later: Entry) {
        self.footprint.extend(later.footprint);
        self.end = later.end;
        self.is_offline = later.is_offline;
        self.is_quiet = later.is_quiet;
    }

    /// Whether it is the same line's next turn, with nothing in between but so many steps.
    fn follows(&self, earlier: &Entry, steps: usize) -> bool {
        self.job == earlier.job
            && !self.is_offline
            && !earlier.is_offline
            && self.start.is_steps_after(steps, &earlier.end)
    }

    pub fn logged_after(&self, earlier: &Moment) -> LogEntry {
        LogEntry {
            job: self.job,
            action: Some(self.action.clone()),
            is_offline: self.is_offline,
            repeats: self.repeats,
            to: Some(self.end.position).filter(|end| *end != self.start.position),
            cluster: Some(self.end.fingerprint),
            ..self.start.since(earlier)
        }
    }
}

#[derive(Clone, Default)]
pub struct Journal {
    pub(super) entries: Vec<Entry>,
    /// The numbers and lines of the jobs that have started and not ended.
    waiting: BTreeMap<usize, Text>,
}

impl Journal {
    /// Gives a job a turn, and notes it. Returns the exit status once the job has ended.
    pub(in crate::workspace) fn turn(&mut self, job: &mut Job, action: Action, session: &mut Session) -> Option<i32> {
        let has_download_come =
            action == Action::Wait(0) && session.desk.awaited_download.is_some_and(Download::is_loaded);
        // A turn that had to wait for a download is noted as if it had not.
        let paused = self.entries.pop_if(|last| has_download_come && last.job == job.number && last.is_offline);
        let start = Moment::of(session);
        let missed_earlier = session.desk.missed_download.take();
        session.sim.take_footprint();
        let status = job.turn(&action, session);
        let mut entry = Entry::ending_now(job.number, start, action, session);
        entry.is_offline = session.desk.awaited_download.or(session.desk.missed_download).is_some();
        session.desk.missed_download = session.desk.missed_download.or(missed_earlier);
        match paused {
            Some(mut paused) => {
                paused.absorb(entry);
                self.note(paused);
            }
            None => self.note(entry),
        }
        if status.is_some() {
            self.close(job.number);
        }
        status
    }

    /// Notes an action that has just led from `start` to the present state of the session.
    pub fn record(&mut self, start: Moment, action: Action, session: &mut Session) {
        let is_stop = action == Action::Stop;
        self.note(Entry::ending_now(0, start, action, session));
        if is_stop {
            self.close(0);
        }
    }

    /// Notes that the line whose start was [recorded](Journal::record) has ended, or was stopped after `limit` steps.
    pub fn close_command(&mut self, limit: Option<usize>) {
        self.close(0);
        if let Some(Entry { action: Action::Run { limit: noted @ None, .. }, .. }) = self.entries.last_mut() {
            *noted = limit;
        }
    }

    pub(in crate::workspace) fn free_number(&self, first: usize) -> usize {
        (first..).find(|number| !self.waiting.contains_key(number)).unwrap_or_default()
    }

    /// Whether the job was started in this very work, and has not ended.
    pub(in crate::workspace) fn awaits(&self, job: &Job) -> bool {
        self.waiting.get(&job.number) == Some(&job.line)
    }

    fn note(&mut self, mut entry: Entry) {
        match &entry.action {
            Action::Start(line) => _ = self.waiting.insert(entry.job, line.clone()),
            Action::HandOver => self.waiting.clear(),
            _ => {}
        }
        entry.is_quiet = self.waiting.is_empty();
        let Some(last) = self.entries.last_mut() else { return self.entries.push(entry) };
        match (&last.action, &entry.action) {
            (Action::Wait(steps @ 1..), Action::Wait(1)) if entry.follows(last, 0) => {
                last.action = Action::Wait(steps + 1);
                last.absorb(entry);
            }
            (Action::Wait(0), Action::Wait(0)) if entry.follows(last, 1) => {
                last.repeats += 1;
                last.absorb(entry);
            }
            _ => self.entries.push(entry),
        }
    }

    /// Makes one entry of a job that has just ended, if nothing came between its start and its end.
    fn close(&mut self, job: usize) {
        self.waiting.remove(&job);
        let Some(last) = self.entries.last_mut() else { return };
        last.is_quiet = self.waiting.is_empty();
        let is_start = |entry: &Entry| entry.job == job && matches!(entry.action, Action::Start(_));
        let Some(first) = self.entries.iter().rposition(is_start) else { return };
        let turns = &self.entries[first..];
        if !turns.windows(2).all(|pair| pair[1].follows(&pair[0], 0)) {
            return;
        }
        let (line, limit) = match turns.iter().map(|entry| &entry.action).collect::<Vec<_>>()[..] {
            [Action::Start(line)] | [Action::Start(line), Action::Wait(1..)] => (line.clone(), None),
            [Action::Start(line), Action::Stop] => (line.clone(), Some(0)),
            [Action::Start(line), Action::Wait(steps @ 1..), Action::Stop] => (line.clone(), Some(*steps)),
            _ => return,
        };
        for later in self.entries.split_off(first + 1) {
            self.entries[first].absorb(later);
        }
        self.entries[first].action = Action::Run { line, limit };
    }

    /// Forgets the commands of a future that the last one has replaced, so that a link does not carry them. It never
    /// saw that future, so it does the same without it.
    pub(in crate::workspace) fn drop_abandoned(&mut self) {
        let is_whole_line = |entry: &Entry| matches!(entry.action, Action::Run { .. });
        let Some(last) = self.entries.pop_if(|last| is_whole_line(last) && last.footprint.first_written.is_some())
        else {
            return;
        };
        let seen = last.footprint.last_read;
        let is_needed =
            |entry: &Entry| !is_whole_line(entry) || entry.footprint.first_written.is_some_and(|at| at <= seen);
        let mut rest = self.entries.split_off(self.entries.iter().rposition(is_needed).map_or(0, |index| index + 1));
        rest.retain(|entry| entry.footprint.first_written.is_none() && entry.footprint.last_read <= seen);
        self.entries.extend(rest);
        self.entries.push(last);
    }

    /// Whether the user has run a command or changed a file since the set-up.
    pub fn has_own_work(&self, session: &Session) -> bool {
        self.entries.last().is_none_or(|last| last.action != Action::HandOver || last.end.files != session.desk.files)
    }

    /// The command lines since the set-up.
    pub(in crate::workspace) fn own_lines(&self) -> impl Iterator<Item = &Text> {
        let own = self.entries.rsplit(|entry| entry.action == Action::HandOver).next().unwrap_or_default();
        own.iter().filter_map(|entry| entry.action.line())
    }

    /// The files that were last changed in the editor, since the set-up.
    pub(in crate::workspace) fn typed_files(&self, session: &Session) -> Vec<File> {
        let log = self.to_log(session);
        let own = log.rsplit(|entry| entry.action == Some(Action::HandOver)).next().unwrap_or_default();
        let is_typed = |file: &&File| last_written(&file.name, own.iter()) == Some(&file.text);
        session.desk.files.iter().filter(is_typed).cloned().collect()
    }

    /// The rules that the cluster had when it was new.
    pub(super) fn first_rules(&self, session: &Session) -> Rules {
        self.entries.first().map_or(session.sim.world().rules(), |first| first.start.rules)
    }

    /// The entries, and after them the way to the end of the timeline and back to the present.
    pub(super) fn to_log(&self, session: &Session) -> Vec<LogEntry> {
        let (sim, now) = (&session.sim, Moment::of(session));
        let blank =
            Moment { position: 0, files: Vec::new(), settings: ShellState::default().settings(), ..now.clone() };
        let (mut log, mut reached) = (Vec::new(), &blank);
        for entry in &self.entries {
            log.push(entry.logged_after(reached));
            reached = &entry.end;
        }
        let arrival = |way: LogEntry, cluster: Fingerprint| LogEntry { cluster: Some(cluster), ..way };
        let end = Moment { position: sim.end(), is_settled: false, ..reached.clone() };
        if now.position < end.position {
            log.push(arrival(end.since(reached), sim.fingerprint_at(end.position)));
            reached = &end;
        }
        if !now.is_steps_after(0, reached) {
            log.push(arrival(now.since(reached), now.fingerprint));
        }
        log
    }
}
