//! Checking a task against a cluster, and playing a lesson's set-ups and solutions.

use super::reader::at_line;
use super::{Lesson, Part, Task};
use crate::phrase::{Phrase, in_english};
use crate::runtime::Rules;
use crate::say;
use crate::shell::{Execution, Reply, Session, ShellState, transcript};
use crate::sim::{Sim, World};
use crate::workspace::{ExecCall, Playground};

/// A solution's commands are followed by at most this many presses of Step.
const MOST_PRESSES: usize = 1000;
/// The page does not answer while a lesson's command runs.
const MOST_STEPS: usize = 20_000;

fn words(lines: &[String]) -> Vec<Vec<&str>> {
    let kept = lines.iter().filter(|line| !line.trim().is_empty() && !line.starts_with("hint: "));
    kept.map(|line| line.split_whitespace().collect()).collect()
}

fn run_all(playground: &mut Playground, commands: &[String], line: usize) -> Result<(), Phrase> {
    commands.iter().try_for_each(|command| {
        match ExecCall::new(command, playground).limited(Some(MOST_STEPS)).finish(playground) {
            Reply { status: 0, .. } => Ok(()),
            Reply { status: 130, .. } => Err(at_line(
                line,
                say!("{command} takes over {most} steps, which is too long for a lesson.", command, most = MOST_STEPS),
            )),
            Reply { output, .. } => {
                Err(at_line(line, say!("{command} failed: {output}", command, output = output.trim_end())))
            }
        }
    })
}

impl Task {
    /// The first of the check's commands that prints something else than it should, with what that is.
    /// They run on a copy of the cluster, and one that would have to wait has no answer.
    pub(super) fn shortfall(&self, world: &World, desk: &ShellState) -> Option<transcript::Entry> {
        let mut copy = Session { sim: Sim::starting_from(world.clone()), desk: desk.clone() };
        self.check.iter().find_map(|wanted| {
            let mut execution = Execution::new(&wanted.command);
            let status = in_english(|| execution.poll(&mut copy)).unwrap_or(1);
            Some(wanted.answered(&execution.into_reply(status)))
                .filter(|got| words(&got.output) != words(&wanted.output))
        })
    }

    /// Runs the solution, and then presses Step until `is_met` says to stop.
    pub(super) fn solve(
        &self,
        playground: &mut Playground,
        is_met: &dyn Fn(&mut Playground) -> bool,
    ) -> Result<(), Phrase> {
        playground.fold = self.view.fold.unwrap_or(playground.fold);
        run_all(playground, &self.solution, self.line)?;
        for _ in 0..MOST_PRESSES {
            if is_met(playground) {
                return Ok(());
            }
            if !playground.step() {
                break;
            }
        }
        let got = self.shortfall(playground.session.sim.world(), &playground.session.desk).unwrap_or_default();
        Err(at_line(
            self.line,
            say!("The solution does not meet the check, which ends as: {got}", got = format!("\n{got}").trim_end()),
        ))
    }

    fn holds(&self, playground: &Playground) -> bool {
        self.shortfall(playground.session.sim.world(), &playground.session.desk).is_none()
    }
}

impl Part {
    fn set_up(&self, playground: &mut Playground) -> Result<(), Phrase> {
        playground.fold = self.view.fold.unwrap_or_default();
        self.files.iter().for_each(|file| playground.session.desk.write(&file.name, &file.text));
        run_all(playground, &self.setup, self.line)
    }
}

impl Lesson {
    /// The cluster that a part starts from. It is the same for everyone, so that the prose can name its pods and steps.
    pub(super) fn stage(&self, part: usize, rules: Rules) -> (Playground, Result<(), Phrase>) {
        let first = self.parts[..=part].iter().rposition(|each| each.is_fresh).unwrap_or(0);
        let mut playground = Playground::under(rules);
        let outcome = self.parts[first..part].iter().try_for_each(|earlier| {
            earlier.set_up(&mut playground)?;
            earlier.tasks.iter().try_for_each(|task| task.solve(&mut playground, &|now| task.holds(now)))
        });
        let outcome = outcome.and_then(|()| self.parts[part].set_up(&mut playground));
        playground.hand_over();
        (playground, outcome)
    }
}

impl Playground {
    /// Takes the open lesson as a learner would, with its solutions. Returns how many tasks it has.
    pub fn verify_lesson(&mut self) -> Result<usize, Phrase> {
        let Some(lesson) = self.study.as_ref().map(|study| study.lesson.clone()) else { return Ok(0) };
        let solved = |playground: &Playground| playground.study.as_ref().map_or(0, |study| study.solved);
        for (index, part) in lesson.parts.iter().enumerate() {
            self.turn_to(index);
            self.notice.take().map_or(Ok(()), Err)?;
            for (number, task) in part.tasks.iter().enumerate() {
                if let Some(file) = task.view.file.as_ref().filter(|file| self.session.desk.file(file).is_none()) {
                    return Err(at_line(task.line, say!("There is no file {file}.", file)));
                }
                if solved(self) > number || !task.check.is_empty() && task.holds(self) {
                    return Err(at_line(task.line, say!("The check is met before the solution has been played.")));
                }
                self.answer(task.answer);
                self.show_solution();
                self.notice.take().map_or(Ok(()), Err)?;
            }
        }

        Ok(lesson.parts.iter().map(|part| part.tasks.len()).sum())
    }
}
