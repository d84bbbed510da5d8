//! The way through a lesson, and the progress that the browser remembers.

use super::{Action, Effect, Section, State, TerminalAction};
use crate::phrase::Phrase;
use crate::shell::commands_in;
use crate::value::{Text, Value, json};
use crate::workspace::Playground;
use crate::workspace::lesson::COURSE;
use crate::workspace::panels::Panel;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum LessonAction {
    TurnTo(usize),
    /// A choice in the task at this index of the part.
    Answer {
        task: usize,
        choice: usize,
    },
    Hint,
    ShowSolution,
    /// Runs a block of commands from the prose in the terminal.
    Run(Text),
    /// Forgets which parts are done.
    ClearProgress,
    Leave,
    /// The Markdown of the lesson with this name or address, or why there is none.
    Fetched(Text, Result<String, Phrase>),
    /// The stored progress of this lesson, as JSON.
    ProgressRead(Text, String),
}

#[derive(Default)]
pub(crate) struct Lessons {
    /// By lesson, as it was last read.
    pub(crate) progress: BTreeMap<Text, Value>,
    /// The lesson, the progress and the task for which the page was last arranged.
    arranged: Option<(Text, Value, usize)>,
}

impl State {
    pub(super) fn apply_lesson(&mut self, action: LessonAction) {
        match action {
            LessonAction::TurnTo(part) => {
                self.run_whole(Action::Lesson(action), &|playground| playground.turn_to(part))
            }
            LessonAction::Answer { task, choice } => {
                if self.playground.study.as_ref().is_some_and(|study| study.solved == task) {
                    self.playground.answer(choice);
                }
            }
            LessonAction::Hint => self.playground.study.iter_mut().for_each(|study| study.hints_shown += 1),
            LessonAction::ShowSolution => self.run_whole(Action::Lesson(action), &Playground::show_solution),
            LessonAction::Run(block) => {
                self.bring_up(Panel::Terminal);
                self.accept(Action::Terminal(TerminalAction::Run(commands_in(&block).join("\n"))));
            }
            LessonAction::ClearProgress => {
                self.effects
                    .extend(self.playground.study.as_ref().map(|study| Effect::ClearProgress(study.id.clone())));
                self.run_whole(Action::Lesson(action), &Playground::clear_lesson_progress);
            }
            LessonAction::Leave => self.playground.leave_lesson(),
            LessonAction::Fetched(name, text) if self.is_opening_lesson(&name) => self.open_fetched_lesson(text),
            LessonAction::Fetched(name, text) => self.adopt_translation(&name, text),
            LessonAction::ProgressRead(id, text) => {
                let progress = json::parse(&text).unwrap_or_default();
                self.open_recalled_lesson(&id, &progress);
                self.lessons.progress.insert(id, progress);
            }
        }
    }

    pub(super) fn read_course_progress(&mut self) {
        self.effects.extend(COURSE.map(|(id, _)| Effect::ReadProgress(id.into())));
    }

    /// Checks the present task. When that changes, remembers the progress and brings up what the lesson points at.
    pub(super) fn follow_lesson(&mut self) {
        self.playground.follow_lesson();
        let Some(study) = &self.playground.study else { return };
        let place = Some((study.id.clone(), study.progress(), study.solved));
        if self.lessons.arranged == place {
            return;
        }
        self.lessons.arranged = place;
        self.effects.push(Effect::WriteProgress(study.id.clone(), json::compact(&study.progress())));
        match self.highlight() {
            Some("explanation") => self.layout.open_sections.set(Section::Reasoning, true),
            Some("queued") => self.layout.open_sections.set(Section::Queue, true),
            _ => {}
        }
        self.bring_up_highlight();
    }

    pub(super) fn bring_up_highlight(&mut self) {
        let study = self.playground.study.as_ref().filter(|_| self.comparison.is_none());
        if let Some(panel) = study.and_then(|study| study.view().highlighted_panel()) {
            self.bring_up(panel);
        }
    }

    /// Asks for the lessons of the course that are open, or that Undo reset would open, in the present language.
    pub(super) fn translate_lesson(&mut self) {
        self.effects.extend(self.playground.course_lessons().into_iter().map(Effect::FetchLesson));
    }

    fn adopt_translation(&mut self, id: &str, text: Result<String, Phrase>) {
        // It can also be the late answer for a lesson that has been given up.
        if !self.playground.course_lessons().iter().any(|wanted| **wanted == *id) {
            return;
        }
        if let Err(why) = text.and_then(|text| self.playground.translate_lesson(id, &text)) {
            self.playground.notice = Some(why);
        }
    }
}
