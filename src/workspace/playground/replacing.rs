//! Reset, and opening other work. Both can be undone.

use super::{Line, Playground};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;
use crate::shell::Session;
use crate::shell::log::Action;
use crate::value::Text;
use crate::workspace::examples::Example;
use crate::workspace::lesson::LessonProgress;
use crate::workspace::saving::{Journal, Moment, Replay};
use std::rc::Rc;

/// What Reset returns to.
#[derive(Clone)]
pub(in crate::workspace) struct Origin {
    pub session: Session,
    journal: Journal,
    terminal: Vec<Line>,
    open_file: Text,
    /// Only if it is a step within a lesson's part.
    pub study: Option<LessonProgress>,
}

impl Playground {
    /// Ends the set-up: what follows is the user's own doing.
    pub fn hand_over(&mut self) {
        self.interrupt_unless(&[]);
        self.terminal.clear();
        self.end_set_up();
    }

    pub(in crate::workspace) fn end_set_up(&mut self) {
        self.jobs.clear();
        self.session.desk.editing = None;
        let origin = self.as_origin();
        self.journal = origin.journal.clone();
        self.origin = Some(Rc::new(origin));
        self.opening = self.session.sim.position();
        self.notice = None;
        self.note_arrival();
    }

    /// Makes Reset return to the present, and changes nothing else. It is for an embed that starts at its author's step.
    pub fn pin_start(&mut self) {
        self.origin = Some(Rc::new(Origin { study: self.study.clone(), ..self.as_origin() }));
    }

    fn as_origin(&self) -> Origin {
        let (mut session, mut journal) = (self.session.clone(), self.journal.clone());
        session.desk.editing = None;
        journal.record(Moment::of(&session), Action::HandOver, &mut session);
        Origin { session, journal, terminal: self.terminal.clone(), open_file: self.open_file.clone(), study: None }
    }

    pub fn open(&mut self, example: Option<&'static Example>) {
        self.replace(Playground { fold: self.fold, ..Playground::new(example) });
    }

    /// Starts again from what was handed over, or from the beginning of the lesson's present part.
    pub fn reset(&mut self) {
        let Some(origin) = self.origin.clone() else { return self.open(self.example) };
        if let Some(study) = self.study.clone().filter(|_| origin.study.is_none()) {
            return self.replace(Playground::studying(study));
        }
        let Origin { session, journal, terminal, open_file, study } = (*origin).clone();
        self.replace(Playground {
            // A lesson's part begins where it did, wherever its embed starts.
            opening: if study.is_some() { self.opening } else { session.sim.position() },
            session,
            journal,
            terminal,
            open_file,
            study,
            example: self.example,
            fold: self.fold,
            origin: Some(origin),
            ..Playground::default()
        });
        self.note_arrival();
    }

    /// Opens other work, in a way that can be undone.
    pub fn replace(&mut self, other: Playground) {
        // What nobody has touched is not worth the place of what it replaced: a second Reset changes nothing.
        let worth_more = self.is_untouched().then(|| self.replaced.take()).flatten();
        self.serials += 1;
        self.swap(Playground { serial: self.serials, ..other });
        self.replaced = worth_more.or(self.replaced.take());
    }

    fn is_untouched(&self) -> bool {
        let sim = &self.session.sim;
        let is_at_origin = |origin: &Origin| origin.session.sim.position() == sim.position();
        !self.journal.has_own_work(&self.session) && !self.is_undone && self.origin.as_deref().is_some_and(is_at_origin)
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
        if let Some(mut earlier) = self.replaced.take() {
            self.hand_drafts_to(&mut earlier);
            self.swap(Playground { is_undone: !self.is_undone, ..*earlier });
        }
    }

    fn swap(&mut self, other: Playground) {
        self.interrupt_unless(&[]);
        self.is_playing = false;
        self.replaced = None;
        let earlier = std::mem::replace(self, Playground { serials: self.serials, ..other });
        self.replaced = Some(Box::new(earlier));
    }

    /// For work that was made under earlier rules: a notice, and the name of its button.
    pub fn rules_offer(&self) -> Option<(Phrase, Phrase)> {
        // The next part of an older lesson would go back to the lesson's rules.
        let latest_possible = self.study.as_ref().map_or(Rules::default(), LessonProgress::rules);
        (self.session.sim.world().rules() < latest_possible).then(|| {
            let words = say!("This work is from an earlier kubestep, so its containers do not run their commands.");
            (words, say!("Start again with running containers"))
        })
    }

    /// Runs the same files and commands under the latest rules, in a way that can be undone.
    pub fn adopt_latest_rules(&mut self) {
        self.replace(Replay::under_latest_rules(self).run());
    }
}
