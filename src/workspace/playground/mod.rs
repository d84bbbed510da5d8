//! The state of the page, and what its controls do.

mod commands;
mod files;
mod stepping;

pub use commands::{ExecCall, Line};

use super::examples::Example;
use super::lesson::LessonProgress;
use super::review::Review;
use super::saving::{Action, Journal, Moment};
use crate::api::Key;
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::{Execution, File, Session};
use crate::sim::{RunLimit, Weight};
use crate::value::Text;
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
    origin: Option<Rc<(Session, Journal)>>,
    /// What the last Reset or example replaced.
    replaced: Option<Box<Playground>>,
    /// Whether that Reset has been undone, so that `replaced` holds the work since.
    is_undone: bool,
    /// The tab that was closed last.
    pub closed_file: Option<File>,
    execution: Option<Execution>,
    paused_turn: Option<commands::Turn>,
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

    /// Ends the set-up: what follows is the user's own doing.
    pub fn hand_over(&mut self) {
        self.interrupt();
        self.journal.record(Moment::of(&self.session), Action::HandOver, &mut self.session);
        (self.opening, self.notice) = (self.session.sim.position(), None);
        self.origin = Some(Rc::new((self.session.clone(), self.journal.clone())));
        self.terminal.clear();
        self.note_arrival();
    }

    pub fn open(&mut self, example: Option<&'static Example>) {
        self.replace(Playground { fold: self.fold, ..Playground::new(example) });
    }

    /// Starts again from what was handed over, or from the beginning of the lesson's present part.
    pub fn reset(&mut self) {
        if let Some(study) = &self.study {
            return self.turn_to(study.part);
        }
        let Some((session, journal)) = self.origin.as_deref().cloned() else { return self.open(self.example) };
        let (example, fold, opening, origin) = (self.example, self.fold, session.sim.position(), self.origin.clone());
        self.replace(Playground { session, journal, example, fold, opening, origin, ..Playground::default() });
        self.note_arrival();
    }

    /// Opens other work, in a way that can be undone.
    pub fn replace(&mut self, other: Playground) {
        self.serials += 1;
        self.swap(Playground { serial: self.serials, ..other });
    }

    /// What to call this work.
    pub fn title(&self) -> Option<Phrase> {
        let lesson = self.study.as_ref().map(|study| Phrase::verbatim(&study.lesson.title));
        lesson.or(self.example.map(|example| (example.title)()))
    }

    /// For the first work of a visit, which replaces nothing that the user has seen.
    pub fn forget_replaced(&mut self) {
        self.replaced = None;
    }

    /// The name of the button that trades the present work for what the last Reset replaced.
    pub fn undo_label(&self) -> Option<Phrase> {
        self.replaced.as_ref().map(|_| if self.is_undone { say!("Redo reset") } else { say!("Undo reset") })
    }

    /// Whether there is something of the user's own to bring back.
    pub fn replaced_own_work(&self) -> bool {
        self.replaced.as_ref().is_some_and(|earlier| earlier.journal.has_own_work(&earlier.session))
    }

    pub fn undo_reset(&mut self) {
        if let Some(earlier) = self.replaced.take() {
            self.swap(Playground { is_undone: !self.is_undone, ..*earlier });
        }
    }

    fn swap(&mut self, other: Playground) {
        self.interrupt();
        (self.is_playing, self.replaced) = (false, None);
        let earlier = std::mem::replace(self, Playground { serials: self.serials, ..other });
        self.replaced = Some(Box::new(earlier));
    }

    pub fn prompt(&self) -> Prompt {
        let is_at_work = self.session.sim.world().next_time(RunLimit::SETTLED).is_some();
        match () {
            () if self.study.as_ref().is_some_and(|study| study.task().is_none() || study.awaits_answer()) => {
                Prompt::Lesson
            }
            () if !is_at_work && (self.review().changes_anything || self.is_editing()) => Prompt::Apply,
            () if self.has_story_left() => Prompt::Step,
            () => Prompt::Edit,
        }
    }
}
