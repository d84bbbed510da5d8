//! Checking a task against a cluster, and playing a lesson's set-ups and solutions.

use super::reader::{Staging, at_line};
use super::{Lesson, Part, Task};
use crate::phrase::{Phrase, in_english};
use crate::say;
use crate::shell::job::INTERRUPTED;
use crate::shell::{Download, Execution, Reply, Session, ShellState, transcript};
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

fn run(playground: &mut Playground, command: &str, line: usize) -> Result<(), Phrase> {
    match ExecCall::new(command, playground).limited(Some(MOST_STEPS)).finish(playground) {
        Reply { status: 0, .. } => Ok(()),
        Reply { status: INTERRUPTED, .. } => Err(at_line(
            line,
            say!("{command} takes over {most} steps, which is too long for a lesson.", command, most = MOST_STEPS),
        )),
        Reply { output, .. } => {
            Err(at_line(line, say!("{command} failed: {output}", command, output = output.trim_end())))
        }
    }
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

    /// Runs the solution, and then presses Step until `is_met` says to stop. Returns how often it pressed.
    pub(super) fn solve(
        &self,
        playground: &mut Playground,
        is_met: &dyn Fn(&mut Playground) -> bool,
    ) -> Result<usize, Phrase> {
        playground.fold = self.view.fold.unwrap_or(playground.fold);
        self.solution.iter().try_for_each(|command| run(playground, command, self.line))?;
        for presses in 0..MOST_PRESSES {
            if is_met(playground) {
                return Ok(presses);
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

    pub(super) fn holds(&self, playground: &Playground) -> bool {
        self.shortfall(playground.session.sim.world(), &playground.session.desk).is_none()
    }
}

impl Part {
    fn set_up(&self, playground: &mut Playground, lines: &[usize]) -> Result<(), Phrase> {
        playground.fold = self.view.fold.unwrap_or_default();
        self.files.iter().for_each(|file| playground.session.desk.write(&file.name, &file.text));
        self.setup.iter().zip(lines).try_for_each(|(command, line)| run(playground, command, *line))
    }
}

impl Lesson {
    /// What must be fetched before it opens, because its checks cannot wait.
    pub(crate) fn missing_download(&self) -> Option<Download> {
        let mut checks = self.parts.iter().flat_map(|part| &part.tasks).flat_map(|task| &task.check);
        (!Download::Jq.is_loaded() && checks.any(|check| check.command.contains("jq"))).then_some(Download::Jq)
    }

    /// The cluster that a part starts from. It is the same for everyone, so that the prose can name its pods and steps.
    pub(super) fn stage(&self, part: usize, staging: &Staging) -> (Playground, Result<(), Phrase>) {
        let first = self.parts[..=part].iter().rposition(|each| each.is_fresh).unwrap_or(0);
        let mut playground = Playground::under(staging.rules);
        let outcome = (first..part).try_for_each(|index| {
            let earlier = &self.parts[index];
            earlier.set_up(&mut playground, &staging.setup_lines[index])?;
            earlier.tasks.iter().try_for_each(|task| task.solve(&mut playground, &|now| task.holds(now)).map(drop))
        });
        let outcome = outcome.and_then(|()| self.parts[part].set_up(&mut playground, &staging.setup_lines[part]));
        playground.hand_over();
        (playground, outcome)
    }
}
