//! A learner's way through a lesson.

use super::drafts::Draft;
use super::reader::Staging;
use super::{COURSE, Lesson, Part, Task, View};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;
use crate::sim::Sim;
use crate::value::Text;
use crate::value::text::hash;
use crate::workspace::Playground;
use std::rc::Rc;

/// After a longer jump, or in a larger cluster, only the state at the end of a jump is checked.
const MOST_STEPS_CHECKED: usize = 400;
const MOST_PODS_CHECKED: i64 = 200;

#[derive(Clone)]
pub struct LessonProgress {
    pub lesson: Rc<Lesson>,
    /// The name under which progress is kept.
    pub id: Text,
    /// The Markdown of a lesson that is not one of the course, which is saved with the work.
    pub(super) source: Option<Text>,
    staging: Staging,
    pub(super) drafts: Vec<Draft>,
    pub part: usize,
    /// The parts that have been completed.
    pub done: Vec<usize>,
    /// How many of this part's tasks are done. The next one is the present task.
    pub solved: usize,
    /// The choice that was made in each of them.
    pub answers: Vec<Option<usize>>,
    pub hints_shown: usize,
    /// Whether the present task's check has held, which a question may do before it is answered.
    is_met: bool,
    /// The position up to which the cluster has been checked.
    checked: Option<usize>,
}

impl LessonProgress {
    pub fn check_id(id: &str) -> Result<(), Phrase> {
        let all = COURSE.map(|(name, _)| name);
        if id.is_empty() || all.contains(&id) {
            return Ok(());
        }
        Err(say!("There is no lesson {id}. The lessons are {all}.", id, all = all.join(", ")))
    }

    /// `id` names a lesson of the course, or is empty for any other.
    pub fn new(id: &str, source: &str) -> Result<LessonProgress, Phrase> {
        LessonProgress::check_id(id)?;
        let (lesson, staging) = Lesson::read(source)?;
        Ok(LessonProgress {
            id: if id.is_empty() { format!("{:016x}", hash(&[&lesson.title])).into() } else { id.into() },
            source: id.is_empty().then(|| source.into()),
            answers: vec![None; lesson.parts[0].tasks.len()],
            lesson: Rc::new(lesson),
            staging,
            drafts: Vec::new(),
            part: 0,
            done: Vec::new(),
            solved: 0,
            hints_shown: 0,
            is_met: false,
            checked: None,
        })
    }

    /// Its place in the course, from 1.
    pub fn number(&self) -> Option<usize> {
        COURSE.iter().position(|(id, _)| **id == *self.id).map(|index| index + 1)
    }

    pub fn present_part(&self) -> &Part {
        &self.lesson.parts[self.part]
    }

    pub fn task(&self) -> Option<&Task> {
        self.present_part().tasks.get(self.solved)
    }

    pub fn view(&self) -> &View {
        let part = self.present_part();
        self.task().or(part.tasks.last()).map_or(&part.view, |task| &task.view)
    }

    /// Whether the present task is a question that has not been answered.
    pub fn awaits_answer(&self) -> bool {
        self.task().is_some_and(|task| !task.choices.is_empty() && self.answers[self.solved].is_none())
    }

    pub(in crate::workspace) fn rules(&self) -> Rules {
        self.staging.rules
    }

    pub(super) fn begin_part(&mut self) {
        self.answers = vec![None; self.present_part().tasks.len()];
        self.solved = 0;
        self.hints_shown = 0;
        self.is_met = false;
        self.checked = None;
    }

    /// Moves on from each task that is met in this state.
    fn judge(&mut self, holds: &dyn Fn(&Task) -> bool) {
        while let Some(task) = self.task() {
            self.is_met = self.is_met || holds(task);
            if !self.is_met || self.awaits_answer() {
                return;
            }
            (self.solved, self.hints_shown, self.is_met) = (self.solved + 1, 0, false);
        }
        if let Err(place) = self.done.binary_search(&self.part) {
            self.done.insert(place, self.part);
        }
    }
}

impl Playground {
    /// A new playground at the start of the study's part.
    pub fn studying(mut study: LessonProgress) -> Playground {
        let (mut playground, outcome) = study.lesson.stage(study.part, &study.staging);
        study.begin_part();
        (playground.notice, playground.study) = (outcome.err(), Some(study));
        playground.adopt_view();
        playground.follow_lesson();
        playground
    }

    /// Forgets which parts are done, and goes to the first. The learner's edits stay.
    pub fn clear_lesson_progress(&mut self) {
        if let Some(study) = &mut self.study {
            study.done.clear();
        }
        self.turn_to(0);
    }

    /// The open lesson and the one that Undo reset leads to, if they are of the course.
    pub(in crate::workspace) fn course_lessons(&self) -> Vec<Text> {
        let studies = self.study.iter().chain(self.replaced.iter().flat_map(|earlier| &earlier.study));
        let mut ids: Vec<Text> =
            studies.filter(|study| study.number().is_some()).map(|study| study.id.clone()).collect();
        ids.dedup();
        ids
    }

    /// Puts another language's text in the place of a lesson of the course, also where Reset and Undo reset lead.
    pub fn translate_lesson(&mut self, id: &str, text: &str) -> Result<(), Phrase> {
        let pinned = self.origin.as_mut().filter(|origin| origin.study.is_some());
        let pinned = pinned.and_then(|origin| Rc::make_mut(origin).study.as_mut());
        for study in self.study.iter_mut().chain(pinned).filter(|study| *study.id == *id) {
            *study = LessonProgress::from_value(&study.to_value(), text)?;
        }
        self.replaced.as_mut().map_or(Ok(()), |earlier| earlier.translate_lesson(id, text))
    }

    fn adopt_view(&mut self) {
        if let Some(view) = self.study.as_ref().map(LessonProgress::view) {
            self.fold = view.fold.unwrap_or(self.fold);
            self.open_file = view.file.clone().unwrap_or(self.open_file.clone());
        }
    }

    /// Checks the present task against each state since the last call, so that one passed at speed counts too.
    pub fn follow_lesson(&mut self) {
        let (Some(study), sim, desk) = (&mut self.study, &self.session.sim, &self.session.desk) else { return };
        let (now, solved) = (sim.position(), study.solved);
        // Back can lead to before the part began. What the set-up did there is not the learner's doing.
        let is_set_up = |past: &Sim| {
            let staged = self.origin.as_ref().map(|origin| origin.session.sim.fingerprint_at(past.position()));
            past.position() < self.opening && staged == Some(past.fingerprint())
        };
        let meets = |task: &Task, state: &Sim| {
            task.check.is_empty() || !is_set_up(state) && task.shortfall(state.world(), desk).is_none()
        };
        let passed = study.checked.replace(now).map_or(now, |checked| checked + 1)..now;
        let is_small =
            passed.len() <= MOST_STEPS_CHECKED && sim.world().store().cluster_tally().pods <= MOST_PODS_CHECKED;
        if study.task().is_some() && !passed.is_empty() && is_small {
            let mut past = sim.clone();
            for position in passed {
                past.seek(position);
                study.judge(&|task| meets(task, &past));
            }
        }
        study.judge(&|task| meets(task, sim));
        if study.solved != solved {
            // Playing on would run past what the lesson is about to explain.
            self.is_playing &= self.wait_mode().is_some();
            self.adopt_view();
        }
    }

    /// Answers the present question, once.
    pub fn answer(&mut self, choice: usize) {
        if let Some(study) = self.study.as_mut().filter(|study| study.awaits_answer()) {
            study.answers[study.solved] = Some(choice);
        }
    }

    /// Plays the solution of the present task. If it fails, a notice says so.
    pub fn show_solution(&mut self) {
        let Some(LessonProgress { lesson, part, solved, .. }) = self.study.clone() else { return };
        let Some(task) = lesson.parts[part].tasks.get(solved) else { return };
        if self.session.sim.position() < self.opening {
            self.seek(self.opening);
        }
        // Only on an untouched cluster is a failure the author's, and its details of any use.
        let is_learners = self.journal.has_own_work(&self.session) || self.session.sim.position() > self.opening;
        let advice = say!("The solution does not fit the cluster as it is now. Press Reset, and then Show me.");
        let attempts = self.journal.typed_files(&self.session);
        self.notice = self.play_solution(task, solved).err().map(|why| if is_learners { advice } else { why });
        attempts.iter().for_each(|file| self.keep_overwritten(&file.name, &attempts));
    }

    /// Solves the part's task with this number. Returns how often Step was pressed for it.
    pub(super) fn play_solution(&mut self, task: &Task, number: usize) -> Result<usize, Phrase> {
        task.solve(self, &|now: &mut Playground| {
            now.follow_lesson();
            now.study.as_ref().is_some_and(|study| study.solved > number || study.is_met)
        })
    }
}
