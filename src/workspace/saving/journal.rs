//! The record of what the user did, in order.

use crate::map;
use crate::shell::{File, Session, ShellState};
use crate::sim::RunLimit;
use crate::value::{Text, Value};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A command line, to its end or until it was stopped after `limit` steps.
    Run {
        line: Text,
        limit: Option<usize>,
    },
    /// A line in the terminal that still waits while other things are done. The next three concern it.
    Start(Text),
    /// It takes this many steps. With none, it only looks at the cluster.
    Wait(usize),
    Save,
    Stop,
    /// The set-up ends here.
    HandOver,
}

/// What an action starts from, or leaves behind.
#[derive(Clone)]
pub struct Moment {
    pub position: usize,
    is_settled: bool,
    pub(super) files: Vec<File>,
    /// The file that `kubectl edit` waits for.
    pub(super) editing: Option<Text>,
    settings: Value,
}

impl Moment {
    pub fn of(Session { sim, desk }: &Session) -> Moment {
        let is_settled = sim.world().next_time(RunLimit::SETTLED).is_none();
        let editing = desk.editing.as_ref().map(|editing| editing.file.clone());
        Moment { position: sim.position(), is_settled, files: desk.files.clone(), editing, settings: desk.settings() }
    }

    fn is_same_as(&self, other: &Moment) -> bool {
        let is_same = |(a, b): (&File, &File)| Rc::ptr_eq(&a.text, &b.text) || a == b;
        self.position == other.position
            && self.files.len() == other.files.len()
            && self.files.iter().zip(&other.files).all(is_same)
    }

    /// What must be done to get here. It counts steps from the last command, and not from the start, so that it still
    /// means the same if a later release takes more or fewer steps for an earlier command.
    fn since(&self, earlier: &Moment) -> Value {
        let steps = self.position as i64 - earlier.position as i64;
        let removed = earlier.files.iter().filter(|file| self.files.iter().all(|each| each.name != file.name));
        let written = self.files.iter().filter(|file| !earlier.files.contains(file));
        let files = (removed.map(|file| map! {"name": &file.name}))
            .chain(written.map(|file| map! {"name": &file.name, "text": &file.text}));
        map! {
            "steps": Value::from(steps).nonzero(),
            "settled": (steps > 0 && self.is_settled).then_some(true),
            "files": Value::list(files).nonzero(),
            "shell": (self.settings != earlier.settings).then_some(&self.settings),
        }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub start: Moment,
    pub action: Action,
    pub end: Moment,
    /// Whether it replaced the future that lay after its start.
    has_forked: bool,
}

#[derive(Clone, Default)]
pub struct Journal {
    pub(super) entries: Vec<Entry>,
}

impl Journal {
    /// Notes an action that has just led from `start` to the present state of the session.
    pub fn record(&mut self, start: Moment, action: Action, session: &mut Session) {
        let (has_forked, end) = (session.sim.take_fork() == Some(start.position), Moment::of(session));
        if let Some(last) = self.entries.last_mut().filter(|last| last.end.is_same_as(&start))
            && let (Action::Wait(steps @ 1..), Action::Wait(1)) = (&mut last.action, &action)
        {
            *steps += 1;
            last.end = end;
            return;
        }
        if let Some(limit) = self.steps_of_open_command().filter(|_| action == Action::Stop) {
            return self.close_command(Some(limit));
        }
        self.entries.push(Entry { start, action, end, has_forked });
        self.drop_abandoned();
    }

    /// How many steps the terminal's command has taken, unless anything else was done since it started.
    fn steps_of_open_command(&self) -> Option<usize> {
        match &self.entries[..] {
            [.., Entry { action: Action::Start(_), .. }] => Some(0),
            [
                ..,
                Entry { action: Action::Start(_), end, .. },
                Entry { action: Action::Wait(steps @ 1..), start, .. },
            ] => end.is_same_as(start).then_some(*steps),
            _ => None,
        }
    }

    /// Makes one entry of the terminal's command, which has just ended, if nothing came between its start and its end.
    pub fn close_command(&mut self, limit: Option<usize>) {
        let Some(steps) = self.steps_of_open_command() else { return };
        let wait = self.entries.pop_if(|_| steps > 0);
        let Some(entry) = self.entries.last_mut() else { return };
        if let Action::Start(line) = &entry.action {
            entry.action = Action::Run { line: line.clone(), limit };
        }
        if let Some(wait) = wait {
            entry.has_forked |= wait.has_forked && wait.start.position == entry.start.position;
            entry.end = wait.end;
        }
        self.drop_abandoned();
    }

    /// Forgets the commands of a future that the last one has replaced, so that a link does not carry them.
    fn drop_abandoned(&mut self) {
        let is_plain =
            |entry: &Entry| matches!(entry.action, Action::Run { .. }) && entry.end.position >= entry.start.position;
        let Some(last) = self.entries.pop_if(|last| last.has_forked && is_plain(last)) else { return };
        let plain_from = self.entries.iter().rposition(|entry| !is_plain(entry)).map_or(0, |index| index + 1);
        let (fork, mut plain) = (last.start.position, self.entries.split_off(plain_from));
        plain.retain(|entry| entry.start.position < fork || entry.end.position == fork);
        self.entries.extend(plain.into_iter().chain([last]));
    }

    /// Whether the user has run a command or changed a file since the set-up.
    pub fn has_own_work(&self, session: &Session) -> bool {
        self.entries.last().is_none_or(|last| last.action != Action::HandOver || last.end.files != session.desk.files)
    }

    /// The entries, and after them the way to the end of the timeline and back to the present.
    pub(super) fn to_value(&self, session: &Session) -> Value {
        let settings = ShellState::default().settings();
        let blank = Moment { position: 0, is_settled: true, files: Vec::new(), editing: None, settings };
        let (mut log, mut reached) = (Vec::new(), &blank);
        for Entry { start, action, end, .. } in &self.entries {
            let step = start.since(reached);
            log.push(match action {
                Action::Run { line, limit } => step.with("run", line).with("limit", *limit),
                Action::Start(line) => step.with("start", line),
                Action::Wait(steps) => step.with("wait", *steps),
                Action::Save => step.with("save", true),
                Action::Stop => step.with("stop", true),
                Action::HandOver => step.with("handOver", true),
            });
            reached = end;
        }
        let now = Moment::of(session);
        let is_settled = now.is_settled && now.position == session.sim.end();
        let last = Moment { position: session.sim.end(), is_settled, ..now.clone() };
        log.extend([last.since(reached), now.since(&last)].into_iter().filter(|step| !step.is_zero()));
        log.into()
    }
}
