//! The state of the page, and what its controls do.

mod commands;
mod editing;
mod exec;
mod files;
mod panes;
mod replacing;
mod stepping;
mod web;

pub use exec::ExecCall;
pub use panes::{Line, Pane};

use super::examples::Example;
use super::lesson::LessonProgress;
use super::review::Review;
use super::saving::Journal;
use crate::api::Key;
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::shell::job::Job;
use crate::shell::{File, Session, ShellState};
use crate::sim::{RunLimit, Sim, Weight, World};
use crate::value::Text;
use replacing::Origin;
use std::rc::Rc;

/// The control that the user most likely wants next.
#[derive(Clone, Copy, PartialEq)]
pub enum Prompt {
    Step,
    Apply,
    Edit,
    /// One of the lesson's own: an answer, or Next.
    Lesson,
}

#[derive(Default)]
pub struct Playground {
    pub session: Session,
    /// All that was done to the session, which is what gets saved.
    pub journal: Journal,
    pub example: Option<&'static Example>,
    pub study: Option<LessonProgress>,
    /// Tells one piece of work from another, so that each is saved in a place of its own.
    pub serial: usize,
    /// The position at which the example was handed over.
    pub opening: usize,
    pub terminal: Vec<Line>,
    second_terminal: Vec<Line>,
    pub is_playing: bool,
    /// Steps that weigh less are passed over.
    pub fold: Weight,
    /// What the last move wrote, the folded steps included.
    pub fresh: Vec<Change>,
    pub open_file: Text,
    pub selected: Option<Key>,
    pub notice: Option<Phrase>,
    /// How many serials have been given out.
    serials: usize,
    /// What was handed over, which Reset returns to.
    pub(super) origin: Option<Rc<Origin>>,
    /// What the last Reset or example replaced.
    pub(super) replaced: Option<Box<Playground>>,
    /// Whether that Reset has been undone, so that `replaced` holds the work since.
    is_undone: bool,
    /// The tab that was closed last.
    pub closed_file: Option<File>,
    closed_earlier: Vec<File>,
    /// The lines that still wait. The last of each pane is its command; `kubectl edit` can wait behind that.
    jobs: Vec<Job>,
    /// The number of the job that had the latest turn.
    last_turn: usize,
    differs_from_saved: bool,
    review: Option<(File, u64, Rc<Review>)>,
}

impl Playground {
    /// A new cluster with an example or, without one, with an empty file.
    pub fn new(example: Option<&'static Example>) -> Playground {
        let mut playground = Playground { example, ..Playground::default() };
        match example {
            Some(example) => example.set_up(&mut playground),
            None => playground.session.desk.write("app.yaml", ""),
        }
        playground.hand_over();
        playground
    }

    /// A new cluster with nothing done to it, not even a set-up.
    pub(in crate::workspace) fn under(rules: Rules) -> Playground {
        let session = Session { sim: Sim::starting_from(World::new(rules)), desk: ShellState::default() };
        Playground { session, ..Playground::default() }
    }

    /// Whether the user has run a command or changed a file, here or in another part of the lesson.
    pub fn has_own_work(&self) -> bool {
        self.journal.has_own_work(&self.session)
            || self.study.iter().any(|study| study.drafted_files().next().is_some())
    }

    /// Whether it was opened from saved work and is not as that was saved. That work must then be left as it is.
    pub fn differs_from_saved(&self) -> bool {
        self.differs_from_saved
    }

    pub(in crate::workspace) fn report_difference(&mut self, notice: Phrase) {
        self.differs_from_saved = true;
        self.notice = Some(notice);
    }

    /// What to call this work.
    pub fn title(&self) -> Option<Phrase> {
        let lesson = self.study.as_ref().map(|study| Phrase::verbatim(&study.lesson.title));
        lesson.or(self.example.map(|example| (example.title)()))
    }

    pub fn prompt(&self) -> Prompt {
        let is_at_work = self.session.sim.world().next_time(RunLimit::SETTLED).is_some();
        let is_worth_applying = self.review().changes_anything && self.review().setback.is_none();
        match () {
            () if self.study.as_ref().is_some_and(|study| study.task().is_none() || study.awaits_answer()) => {
                Prompt::Lesson
            }
            () if !is_at_work && (is_worth_applying || self.is_editing()) => Prompt::Apply,
            () if self.has_story_left() => Prompt::Step,
            () => Prompt::Edit,
        }
    }
}
