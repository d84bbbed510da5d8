//! The state of the page, and what its controls do.

use super::examples::Example;
use super::review::{self, Review};
use crate::api::{Key, Object};
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::{Chunk, File, Job, Manner, Reply, Session, Stream, quote};
use crate::sim::{Horizon, Weight};
use crate::value::Text;
use std::rc::Rc;

const MOST_LINES: usize = 400;
const LONGEST_OUTPUT: usize = 200_000;
/// One press of Step folds no more than this, so that it always answers at once.
const MOST_FOLDED: usize = 300;
/// Above this size a file is reviewed when it changes, and not after every step.
const LARGE_FILE: usize = 50_000;

/// A piece of the terminal's scrollback.
#[derive(Clone, PartialEq)]
pub enum Line {
    Command(Text),
    Output(Stream, Text),
}

/// The control that the user most likely wants next.
#[derive(Clone, Copy, PartialEq)]
pub enum Prompt {
    Step,
    Apply,
    Edit,
}

#[derive(Default)]
pub struct Playground {
    pub session: Session,
    pub example: Option<&'static Example>,
    /// The position at which the example was handed over.
    pub opening: usize,
    pub terminal: Vec<Line>,
    pub is_playing: bool,
    /// Steps that weigh less are passed over.
    pub fold: Weight,
    /// What the last move wrote, the folded steps included.
    pub fresh: Vec<Change>,
    pub open_file: Text,
    pub selected: Option<Key>,
    pub notice: Option<Phrase>,
    /// What the last Reset or example replaced.
    replaced: Option<Box<(Session, Option<&'static Example>, usize)>>,
    /// Whether that Reset has been undone, so that `replaced` holds the work since.
    is_undone: bool,
    /// The tab that was closed last.
    pub closed_file: Option<File>,
    job: Option<Job>,
    review: Option<(File, u64, Rc<Review>)>,
}

impl Playground {
    /// A new cluster with an example or, without one, with an empty file.
    pub fn new(example: Option<&'static Example>) -> Playground {
        let mut playground = Playground::default();
        playground.open(example);
        playground.replaced = None;
        playground
    }

    pub fn open(&mut self, example: Option<&'static Example>) {
        let mut session = example.map(Example::session).unwrap_or_default();
        if session.desk.files.is_empty() {
            session.desk.write("app.yaml", "");
        }
        let opening = session.sim.position();
        self.replace((session, example, opening));
        self.is_undone = false;
    }

    pub fn reset(&mut self) {
        self.open(self.example);
    }

    /// The name of the button that trades the present work for what the last Reset replaced.
    pub fn undo_label(&self) -> Option<Phrase> {
        self.replaced.as_ref().map(|_| if self.is_undone { say!("Redo reset") } else { say!("Undo reset") })
    }

    pub fn undo_reset(&mut self) {
        if let Some(earlier) = self.replaced.take() {
            self.replace(*earlier);
            self.is_undone ^= true;
        }
    }

    fn replace(&mut self, (session, example, opening): (Session, Option<&'static Example>, usize)) {
        self.interrupt();
        self.replaced = Some(Box::new((std::mem::replace(&mut self.session, session), self.example, self.opening)));
        (self.example, self.opening, self.selected, self.is_playing, self.review) =
            (example, opening, None, false, None);
        (self.open_file, self.notice) = (Text::default(), None);
        self.note_arrival();
    }

    /// Whether a step is waiting that is more than a retry.
    pub fn has_story_left(&self) -> bool {
        let sim = &self.session.sim;
        sim.position() < sim.end() || sim.world().next_time(Horizon::EVENTFUL).is_some()
    }

    pub fn can_step(&self) -> bool {
        self.has_story_left() || self.session.sim.world().next_time(Horizon::ANY).is_some()
    }

    /// Goes on to the next step that is not folded. Returns whether it moved.
    pub fn step(&mut self) -> bool {
        let (start, mut writes) = (self.session.sim.position(), Vec::new());
        for _ in 0..MOST_FOLDED {
            let before = self.session.sim.position();
            match self
                .job
                .as_mut()
                .filter(|job| job.manner() == Some(Manner::Paced) && before == self.session.sim.end())
            {
                Some(job) => job.push(&mut self.session),
                None => _ = self.session.sim.forward(),
            }
            let moved = self.session.sim.trace().filter(|_| self.session.sim.position() > before).cloned();
            writes.extend(moved.iter().flat_map(|trace| trace.writes.iter().cloned()));
            self.poll_job();
            if moved.is_none_or(|trace| trace.weight() >= self.fold)
                || !self.has_story_left()
                || writes.len() > MOST_FOLDED
            {
                break;
            }
        }
        let has_moved = self.session.sim.position() > start;
        if has_moved {
            (self.fresh, self.notice) = (writes, None);
        }
        has_moved
    }

    pub fn back(&mut self) {
        let sim = &self.session.sim;
        let is_shown = |position: &usize| sim.beat(*position).is_none_or(|beat| beat.weight >= self.fold);
        self.seek((sim.start()..sim.position()).rev().find(is_shown).unwrap_or(0));
    }

    pub fn seek(&mut self, position: usize) {
        self.is_playing = false;
        if self.manner().is_some_and(|manner| manner != Manner::Watching) {
            self.interrupt();
        }
        self.session.sim.seek(position);
        self.poll_job();
        self.note_arrival();
    }

    /// One beat of Play. It stops by itself when only retries are left, unless a command is waiting.
    pub fn play_once(&mut self) {
        let is_awaited = self.manner() == Some(Manner::Paced);
        let has_moved = self.step();
        self.is_playing &= if is_awaited { self.job.is_some() } else { has_moved && self.has_story_left() };
    }

    fn note_arrival(&mut self) {
        self.fresh = self.session.sim.trace().map(|trace| trace.writes.clone()).unwrap_or_default();
    }

    /// How the terminal's command is waiting, if there is one.
    pub fn manner(&self) -> Option<Manner> {
        self.job.as_ref()?.manner()
    }

    /// Starts a command line that the user typed.
    pub fn submit(&mut self, line: &str) {
        self.interrupt();
        self.echo(line);
        self.job = Some(Job::new(line));
        self.notice = None;
        self.poll_job();
        self.note_arrival();
    }

    /// One step of a command that runs at full speed. Returns whether there is more.
    pub fn hurry(&mut self) -> bool {
        if let Some(job) = self.job.as_mut().filter(|job| job.manner() == Some(Manner::Hurried)) {
            job.push(&mut self.session);
            self.poll_job();
        }
        let has_more = self.manner() == Some(Manner::Hurried);
        if !has_more {
            self.note_arrival();
        }
        has_more
    }

    pub fn interrupt(&mut self) {
        if let Some(mut job) = self.job.take() {
            job.interrupt(&mut self.session);
            self.is_playing = false;
            self.print(vec![Chunk { stream: Stream::Out, text: "^C\n".into() }]);
        }
    }

    fn poll_job(&mut self) {
        let Some(mut job) = self.job.take() else { return };
        let was = job.manner();
        let is_done = job.poll(&mut self.session).is_some();
        self.print(job.take_output());
        if job.manner() != was && job.manner() == Some(Manner::Paced) {
            self.is_playing = true;
        }
        if let Some(editing) = self.session.desk.editing.as_ref().filter(|_| job.manner() != was) {
            self.open_file = editing.file.clone();
        }
        self.job = (!is_done).then_some(job);
    }

    /// Runs the command behind a button, to its end, and shows it in the terminal.
    pub fn run(&mut self, line: &str) {
        let mut job = Job::new(line);
        let status = job.finish(&mut self.session);
        let reply = self.conclude(line, job, status);
        self.selected = self.selected.take().filter(|_| status != 0);
        self.notice = (status != 0).then(|| say!("{error}", error = reply.output.lines().next().unwrap_or_default()));
    }

    /// Shows a command that has run outside the terminal, and returns what it printed.
    pub fn conclude(&mut self, line: &str, mut job: Job, status: i32) -> Reply {
        let chunks = job.take_output();
        let output = chunks.iter().map(|chunk| chunk.text.as_str()).collect();
        self.echo(line);
        self.print(chunks);
        self.poll_job();
        self.note_arrival();
        Reply { output, status }
    }

    pub fn echo(&mut self, line: &str) {
        self.terminal.push(Line::Command(shortened(line)));
    }

    pub fn print(&mut self, chunks: Vec<Chunk>) {
        self.open_file = self.session.desk.wants_open.take().unwrap_or(self.open_file.clone());
        self.terminal.extend(chunks.iter().map(|chunk| Line::Output(chunk.stream, shortened(&chunk.text))));
        let surplus = if std::mem::take(&mut self.session.desk.wants_clear) { 0 } else { MOST_LINES };
        self.terminal.drain(..self.terminal.len().saturating_sub(surplus));
    }

    /// The file in the editor.
    pub fn file(&self) -> Option<&File> {
        let desk = &self.session.desk;
        desk.file(&self.open_file).or(desk.files.first())
    }

    /// Adds a file as a new tab. One of the same name is never overwritten.
    pub fn add_file(&mut self, name: &str, text: &str) {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "yaml"));
        let mut names = [name.to_string()].into_iter().chain((2..).map(|number| format!("{stem}-{number}.{ending}")));
        self.open_file = names.find(|name| self.session.desk.file(name).is_none()).unwrap_or_default().into();
        self.session.desk.write(&self.open_file, text);
    }

    /// Closes a tab, in a way that can be undone.
    pub fn close_file(&mut self, name: &str) {
        self.closed_file = self.session.desk.file(name).filter(|file| !file.text.trim().is_empty()).cloned();
        self.session.desk.remove(name);
        self.poll_job();
    }

    pub fn reopen_file(&mut self) {
        if let Some(File { name, text }) = self.closed_file.take() {
            self.add_file(&name, &text);
        }
    }

    /// Whether the open file is one that `kubectl edit` waits for.
    pub fn is_editing(&self) -> bool {
        self.session.desk.editing.as_ref().zip(self.file()).is_some_and(|(editing, file)| editing.file == file.name)
    }

    /// Brings the review of the open file up to date.
    pub fn refresh_review(&mut self) {
        let (Some(file), world) = (self.file(), self.session.sim.world()) else { return self.review = None };
        let revision =
            if file.text.len() > LARGE_FILE { self.session.sim.last_command() as u64 } else { world.api.revision() };
        if self.review.as_ref().is_none_or(|(reviewed, at, _)| reviewed != file || *at != revision) {
            self.review =
                Some((file.clone(), revision, Rc::new(review::review(world, file, &self.session.desk.namespace))));
        }
    }

    pub fn forget_review(&mut self) {
        self.review = None;
    }

    pub fn review(&self) -> Rc<Review> {
        self.review.as_ref().map(|(_, _, review)| review.clone()).unwrap_or_default()
    }

    /// Applies the open file. If any of it would be refused, none of it is applied.
    pub fn apply(&mut self) {
        self.refresh_review();
        let Some(command) = self.file().map(|file| format!("kubectl apply -f {}", quote(&file.name))) else { return };
        if self.is_editing() {
            self.session.desk.editing.iter_mut().for_each(|editing| editing.is_saved = true);
            self.poll_job();
            self.note_arrival();
        } else if let Some(script) = self.file().filter(|file| file.is_script()) {
            self.run(&format!("sim operator run {}", quote(&script.name)));
        } else if self.review().first_error().is_some() {
            self.run(&format!("{command} --dry-run=server"));
            self.notice = Some(say!("Nothing was applied, because the file has an error."));
        } else {
            self.run(&command);
        }
    }

    pub fn prompt(&self) -> Prompt {
        let is_at_work = self.session.sim.world().next_time(Horizon::SETTLED).is_some();
        match () {
            () if !is_at_work && (self.review().changes_anything || self.is_editing()) => Prompt::Apply,
            () if self.has_story_left() => Prompt::Step,
            () => Prompt::Edit,
        }
    }

    /// What the last move did to this object, if anything.
    pub fn fresh_change(&self, object: &Object) -> Option<&Change> {
        self.fresh.iter().take(MOST_FOLDED).find(|change| change.object().born() == object.born())
    }
}

fn shortened(text: &str) -> Text {
    match text.char_indices().nth(LONGEST_OUTPUT) {
        Some((end, _)) => {
            format!("{}\n(cut here; pipe long output to head or grep, or into a file)\n", &text[..end]).into()
        }
        None => text.into(),
    }
}
