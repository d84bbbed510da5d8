//! A learner's way through a lesson.

use super::{COURSE, Lesson, Part, Task, View};
use crate::phrase::Phrase;
use crate::value::text::hash;
use crate::value::{Text, Value};
use crate::workspace::Playground;
use crate::{map, say};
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
    source: Option<Text>,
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
        let lesson = Rc::new(Lesson::parse(source)?);
        Ok(LessonProgress {
            id: if id.is_empty() { format!("{:016x}", hash(&[&lesson.title])).into() } else { id.into() },
            source: id.is_empty().then(|| source.into()),
            answers: vec![None; lesson.parts[0].tasks.len()],
            lesson,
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

    /// What is remembered of a lesson apart from any work.
    pub fn progress(&self) -> Value {
        map! {"version": 1, "part": self.part, "parts": self.lesson.parts.len(), "done": Value::list(self.done.clone())}
    }

    /// Takes up remembered progress, as far as it fits a lesson that may have changed since.
    pub fn recall(&mut self, progress: &Value) {
        let count = self.lesson.parts.len();
        self.part = progress.int_at("part").clamp(0, count as i64 - 1) as usize;
        self.done = (0..count).filter(|part| progress.items_at("done").contains(&Value::from(*part))).collect();
        self.begin_part();
    }

    fn begin_part(&mut self) {
        self.answers = vec![None; self.present_part().tasks.len()];
        (self.solved, self.hints_shown, self.is_met, self.checked) = (0, 0, false, None);
    }

    pub fn to_value(&self) -> Value {
        let answers = self.answers.iter().map(|answer| answer.map_or(-1, |choice| choice as i64));
        let mut value = self.progress().with("solved", self.solved).with("answers", Value::list(answers));
        value.set("id", self.source.is_none().then_some(&self.id));
        value.with("source", self.source.clone())
    }

    /// `course_text` is the Markdown of the lesson that `saved` names, if it names one of the course.
    pub fn from_value(saved: &Value, course_text: &str) -> Result<LessonProgress, Phrase> {
        let mut study = LessonProgress::new(saved.str_at("id"), saved.entry("source").map_or(course_text, Value::str))?;
        study.recall(saved);
        study.solved = saved.int_at("solved").clamp(0, study.answers.len() as i64) as usize;
        for (answer, choice) in study.answers.iter_mut().zip(saved.items_at("answers")) {
            *answer = choice.int().and_then(|choice| usize::try_from(choice).ok());
        }
        Ok(study)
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
        if !self.done.contains(&self.part) {
            self.done.push(self.part);
        }
    }
}

impl Playground {
    /// A new playground at the start of the study's part.
    pub fn studying(mut study: LessonProgress) -> Playground {
        let (mut playground, outcome) = study.lesson.stage(study.part);
        study.begin_part();
        (playground.notice, playground.study) = (outcome.err(), Some(study));
        playground.adopt_view();
        playground.follow_lesson();
        playground
    }

    /// Goes to the start of another part of the lesson.
    pub fn turn_to(&mut self, part: usize) {
        if let Some(study) = self.study.clone().filter(|study| part < study.lesson.parts.len()) {
            let serial = self.serial;
            self.replace(Playground::studying(LessonProgress { part, ..study }));
            self.serial = serial;
        }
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
        let passed = study.checked.replace(now).map_or(now, |checked| checked + 1)..now;
        let is_small =
            passed.len() <= MOST_STEPS_CHECKED && sim.world().store().cluster_tally().pods <= MOST_PODS_CHECKED;
        if study.task().is_some() && !passed.is_empty() && is_small {
            let mut past = sim.clone();
            for position in passed {
                past.seek(position);
                study.judge(&|task| task.shortfall(past.world(), desk).is_none());
            }
        }
        study.judge(&|task| task.shortfall(sim.world(), desk).is_none());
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

    /// Plays the solution of the present task. If it fails, a notice says why.
    pub fn show_solution(&mut self) {
        let Some(LessonProgress { lesson, part, solved, .. }) = self.study.clone() else { return };
        let is_met = |now: &mut Playground| {
            now.follow_lesson();
            now.study.as_ref().is_some_and(|study| study.solved > solved || study.is_met)
        };
        self.notice = lesson.parts[part].tasks.get(solved).and_then(|task| task.solve(self, &is_met).err());
    }
}
