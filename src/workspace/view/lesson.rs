//! The lesson's column: its prose, its tasks, and the way through its parts.

use super::Shared;
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::shell::commands_in;
use crate::value::Text;
use crate::workspace::lesson::{COURSE, Lesson, LessonProgress, Task};
use crate::workspace::page::{Action, LessonAction, Request, State};
use crate::workspace::panels::Panel;
use crate::workspace::{Line, Pane};
use std::rc::Rc;

#[derive(PartialEq)]
pub struct LessonView {
    pub lesson: Shared<Lesson>,
    pub id: Text,
    pub title: String,
    pub part: usize,
    pub done_parts: Vec<usize>,
    /// Those that are done, and then the present one.
    pub tasks: Vec<Rc<TaskView>>,
    pub last_run: Option<LastRun>,
    pub is_part_done: bool,
    /// The button that leads on.
    pub onward: (Phrase, Action),
    /// An embed can neither leave the lesson nor show the panels that it hides.
    pub is_embedded: bool,
    pub shows_all_panels: bool,
    pub is_presenting: bool,
}

#[derive(PartialEq)]
pub struct TaskView {
    lesson: Shared<Lesson>,
    part: usize,
    pub index: usize,
    pub outcome: Outcome,
    pub label: Phrase,
    pub answer: Option<usize>,
    pub hints_shown: usize,
    /// What to do now that the question is answered.
    pub nudge: Option<Phrase>,
    /// Hint, or Show me.
    pub help: Option<(Phrase, LessonAction)>,
    pub last_run: Option<LastRun>,
}

/// The terminal's last command. A block that holds it shows its output, for where the terminal is out of sight.
#[derive(Clone, PartialEq)]
pub struct LastRun {
    command: Text,
    output: Text,
    pub is_in_terminal: bool,
}

/// What a task points at. It differs from task to task, so that each brings it into view again.
#[derive(PartialEq)]
pub struct Highlight {
    pub name: &'static str,
    /// The work, the part and the task.
    place: (usize, usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Open,
    Done,
    /// It is done, but was answered wrongly.
    Missed,
}

impl LessonView {
    pub fn of(state: &State) -> Option<LessonView> {
        let study = state.playground.study.as_ref().filter(|_| state.comparison.is_none())?;
        let shown_tasks = study.present_part().tasks.len().min(study.solved + 1);
        let last_run = LastRun::of(state);
        Some(LessonView {
            lesson: Shared(study.lesson.clone()),
            id: study.id.clone(),
            title: match study.number() {
                Some(number) => format!("{number} · {}", study.lesson.title),
                None => study.lesson.title.clone(),
            },
            part: study.part,
            done_parts: study.done.clone(),
            tasks: (0..shown_tasks).map(|index| Rc::new(TaskView::of(study, index, last_run.clone()))).collect(),
            last_run,
            is_part_done: study.task().is_none(),
            onward: onward(study),
            is_embedded: state.layout.is_embedded,
            shows_all_panels: state.layout.shows_all,
            is_presenting: state.layout.is_presenting,
        })
    }
}

impl LastRun {
    fn of(state: &State) -> Option<LastRun> {
        let mut printed = Vec::new();
        let command = state.playground.terminal.iter().rev().find_map(|line| match line {
            Line::Command(command) | Line::InContainer { line: command, .. } => Some(command.clone()),
            Line::Output(_, text) => {
                printed.insert(0, &**text);
                None
            }
        })?;
        let output = match printed.concat().trim_end() {
            "" if state.playground.wait_mode_in(Pane::First).is_some() => tr("Running…"),
            "" => tr("Done. It printed nothing."),
            output => output.into(),
        };
        Some(LastRun { command, output, is_in_terminal: state.shows(Panel::Terminal) })
    }

    pub fn output_of(&self, block: &str) -> Option<Text> {
        (commands_in(block).join("\n").trim_end() == &*self.command).then(|| self.output.clone())
    }
}

impl Highlight {
    pub fn of(state: &State) -> Option<Highlight> {
        let study = state.playground.study.as_ref()?;
        Some(Highlight { name: state.highlight()?, place: (state.playground.serial, study.part, study.solved) })
    }
}

fn onward(study: &LessonProgress) -> (Phrase, Action) {
    if study.part + 1 < study.lesson.parts.len() {
        let label = if study.task().is_some() { say!("Skip") } else { say!("Next") };
        return (label, Action::Lesson(LessonAction::TurnTo(study.part + 1)));
    }
    match study.number().and_then(|number| COURSE.get(number)) {
        Some((id, _)) => (say!("Next lesson"), Action::Open(Request::lesson(id), None)),
        None => (say!("Finish"), Action::Lesson(LessonAction::Leave)),
    }
}

impl TaskView {
    fn of(study: &LessonProgress, index: usize, last_run: Option<LastRun>) -> TaskView {
        let (task, answer) = (&study.present_part().tasks[index], study.answers[index]);
        let (is_done, is_question) = (index < study.solved, !task.choices.is_empty());
        let (outcome, label) = match (is_done, is_question) {
            (false, false) => (Outcome::Open, say!("Goal")),
            (false, true) if task.check.is_empty() => (Outcome::Open, say!("Question")),
            (false, true) => (Outcome::Open, say!("Predict")),
            (true, false) => (Outcome::Done, say!("Done")),
            (true, true) if answer == Some(task.answer) => (Outcome::Done, say!("Right")),
            (true, true) => (Outcome::Missed, say!("Not quite")),
        };
        let hints_shown = if is_done { 0 } else { study.hints_shown.min(task.hints.len()) };
        let help = if is_done {
            None
        } else if hints_shown < task.hints.len() {
            Some((say!("Hint"), LessonAction::Hint))
        } else {
            (!study.awaits_answer()).then(|| (say!("Show me"), LessonAction::ShowSolution))
        };
        let nudge = answer.map(|_| {
            if task.solution.is_empty() { say!("Now press Step to find out.") } else { say!("Now try it, and see.") }
        });
        let lesson = Shared(study.lesson.clone());
        TaskView { lesson, part: study.part, index, outcome, label, answer, hints_shown, nudge, help, last_run }
    }

    pub fn task(&self) -> &Task {
        &self.lesson.parts[self.part].tasks[self.index]
    }
}
