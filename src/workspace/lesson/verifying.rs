//! What `kubestep check` asks of a lesson: that its solutions work, and that a learner could do the same.

use super::markdown::{Form, Node};
use super::reader::at_line;
use super::{Part, Task, View};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::ShellState;
use crate::workspace::Playground;
use crate::workspace::panels::Panel;

const ROLES: [&str; 4] = ["check", "setup", "solution", "settings"];

impl Playground {
    /// Takes the open lesson as a learner would, with its solutions. Returns how many tasks it has.
    pub fn verify_lesson(&mut self) -> Result<usize, Phrase> {
        let Some(lesson) = self.study.as_ref().map(|study| study.lesson.clone()) else { return Ok(0) };
        lesson.parts.iter().try_for_each(verify_blocks)?;
        for (index, part) in lesson.parts.iter().enumerate() {
            self.turn_to(index);
            self.notice.take().map_or(Ok(()), Err)?;
            if part.tasks.is_empty() {
                self.verify_view(&part.view).map_err(|why| at_line(part.line, why))?;
            }
            part.tasks.iter().enumerate().try_for_each(|(number, task)| self.verify_task(number, task))?;
        }
        Ok(lesson.parts.iter().map(|part| part.tasks.len()).sum())
    }

    fn verify_task(&mut self, number: usize, task: &Task) -> Result<(), Phrase> {
        self.verify_view(&task.view).map_err(|why| at_line(task.line, why))?;
        let is_solved = self.study.as_ref().is_some_and(|study| study.solved > number);
        if is_solved || !task.check.is_empty() && task.holds(self) {
            return Err(at_line(task.line, say!("The check is met before the solution has been played.")));
        }
        self.answer(task.answer);
        let presses = self.play_solution(task, number)?;
        if presses > 0 && !task.view.shows(Panel::Controls) && !task.view.shows(Panel::Terminal) {
            let why = say!("The task needs steps, but its `panels` have neither `controls` nor `terminal`.");
            return Err(at_line(task.line, why));
        }
        Ok(())
    }

    fn verify_view(&self, view: &View) -> Result<(), Phrase> {
        if let Some((highlight, panel)) = view.highlight.zip(view.highlighted_panel())
            && !view.shows(panel)
        {
            return Err(say!("The highlight {highlight} needs the panel {panel}.", highlight, panel = panel.name()));
        }
        let open = self.file().map(|file| &file.name).filter(|_| view.lines.is_some());
        view.file.as_ref().or(open).map_or(Ok(()), |name| verify_file(&self.session.desk, name, view))
    }
}

fn verify_file(desk: &ShellState, name: &str, view: &View) -> Result<(), Phrase> {
    let file = desk.file(name).ok_or_else(|| say!("There is no file {file}.", file = name))?;
    let length = file.text.lines().count() as i64;
    match view.lines {
        Some((_, last)) if last > length => {
            Err(say!("`lines` goes to {last}, but {name} ends at {length}.", last, name, length))
        }
        _ => Ok(()),
    }
}

/// The first word after a fence is its language, so a role in that place makes a plain block of code.
pub(super) fn verify_blocks(part: &Part) -> Result<(), Phrase> {
    let of_tasks = part.tasks.iter().flat_map(|task| task.prose.iter().chain(&task.afterword));
    part.prose.iter().chain(of_tasks).try_for_each(|Node { form, line, .. }| match form {
        Form::Fence(role) if ROLES.contains(&role.trim()) || role.starts_with("file=") => {
            Err(at_line(*line, say!("Put a language before {role}, as in `console check` or `sh setup`.", role)))
        }
        _ => Ok(()),
    })
}
