//! Doing saved work again, a step at a time, so that the page can show progress.

use super::work::{self, Stage, Work};
use super::{fold_named, work_of};
use crate::phrase::Phrase;
use crate::runtime::Rules;
use crate::say;
use crate::shell::log::{Action, LogEntry};
use crate::shell::{Download, File};
use crate::sim::RunLimit;
use crate::value::text::join;
use crate::value::{Text, Value};
use crate::workspace::Playground;
use crate::workspace::examples::Example;
use crate::workspace::lesson::LessonProgress;

/// A notice quotes this many characters of a command.
const LONGEST_QUOTE: usize = 80;

/// It goes from the end of one entry to the start of the next by their distance, and then checks where it is. So once
/// it differs from what was saved, each later command still comes after the one before it.
pub struct Replay {
    playground: Playground,
    /// Those that are still to do, the next one last.
    stages: Vec<Stage>,
    total: usize,
    /// What is left of the present stage's action, the next turn last.
    turns: Vec<Action>,
    last_line: Text,
    /// From where on it differs from what was saved.
    difference: Option<Phrase>,
    /// Whether the cluster may be another than the one that the commands were run on.
    is_adrift: bool,
    last_files: Vec<File>,
    open_file: Text,
    lesson: Value,
    study: Option<Result<LessonProgress, Phrase>>,
}

impl Replay {
    pub fn new(text: &str) -> Result<Replay, Phrase> {
        let work = Work::read(text)?;
        let rules = work.rules()?;
        Ok(Replay::of(work, rules))
    }

    /// The same files and commands, in a new cluster that has the latest rules.
    pub fn under_latest_rules(playground: &Playground) -> Replay {
        let mut work = work_of(playground);
        let unchecked = work.log.drain(..).map(|entry| LogEntry { cluster: None, ..entry }).collect();
        let mut replay = Replay::of(work.with_log(work::stages(unchecked)), Rules::default());
        replay.is_adrift = true;
        replay.study = playground.study.clone().map(Ok);
        replay
    }

    fn of(work: Work<Stage>, rules: Rules) -> Replay {
        let mut playground = Playground::under(rules);
        playground.example = work.example.as_deref().and_then(Example::named);
        playground.fold = work.steps.as_deref().and_then(fold_named).unwrap_or_default();
        let mut replay = Replay {
            playground,
            last_files: work.last_files(),
            total: work.log.len(),
            stages: work.log.into_iter().rev().collect(),
            turns: Vec::new(),
            last_line: Text::default(),
            difference: None,
            is_adrift: false,
            open_file: work.file.unwrap_or_default(),
            lesson: work.lesson,
            study: None,
        };
        replay.take_up_lesson("");
        replay
    }

    /// The name of the course's lesson that the work is in, or `""`.
    pub fn course_lesson(&self) -> &str {
        Some(self.lesson.str_at("id")).filter(|id| LessonProgress::check_id(id).is_ok()).unwrap_or_default()
    }

    /// Work holds only the name of a lesson of the course, so its Markdown must be given.
    pub fn take_up_lesson(&mut self, course_text: &str) {
        self.study = (!self.lesson.is_null()).then(|| LessonProgress::from_value(&self.lesson, course_text));
    }

    /// All of its commands and its lesson's, to tell what the page must load for it.
    pub fn commands(&self) -> String {
        let lines = self.stages.iter().filter_map(|stage| stage.entry.action.as_ref()?.line());
        let lesson = self.study.iter().flatten().map(|study| study.lesson.commands());
        lesson.chain([join(lines, "\n")]).collect()
    }

    /// How many entries of the log are done, how many there are, and the position that has been reached.
    pub fn progress(&self) -> (usize, usize, usize) {
        (self.total - self.stages.len(), self.total, self.playground.session.sim.position())
    }

    /// What should be fetched before the next call of [`Replay::advance`], which otherwise does without.
    pub fn awaited_download(&self) -> Option<Download> {
        let for_lesson = || self.study.as_ref()?.as_ref().ok()?.lesson.missing_download();
        self.playground.session.desk.awaited_download.or_else(for_lesson)
    }

    /// Takes one step or turn. Returns whether there is more.
    pub fn advance(&mut self) -> bool {
        let Some(Stage { steps, entry }) = self.stages.last_mut() else { return false };
        let (job, session) = (entry.job, &mut self.playground.session);
        if session.desk.awaited_download.is_some() {
            self.playground.give_turn(job, Action::Wait(0));
        } else if *steps < 0 {
            let back = usize::try_from(std::mem::take(steps).unsigned_abs()).unwrap_or(usize::MAX);
            session.sim.seek(session.sim.position().saturating_sub(back));
        } else if *steps > 0 {
            *steps = if session.sim.forward() { *steps - 1 } else { 0 };
        } else if entry.is_settled {
            entry.is_settled = session.sim.position() == session.sim.end() && session.sim.step(RunLimit::SETTLED);
        } else if let Some(action) = self.turns.pop() {
            if entry.is_offline {
                Download::withheld(|| self.take_turn(job, action));
                self.playground.session.desk.awaited_download = None;
            } else {
                self.take_turn(job, action);
            }
        } else if let Some(action) = entry.action.take() {
            entry.arrange(&mut session.desk);
            entry.files.clear();
            entry.settings = Value::Null;
            self.turns = vec![action];
        } else if entry.repeats > 0 && session.sim.forward() {
            entry.repeats -= 1;
            self.turns = vec![Action::Wait(0)];
        } else if let Some(Stage { entry, .. }) = self.stages.pop() {
            entry.arrange(&mut session.desk);
            self.check(&entry);
        }
        true
    }

    fn take_turn(&mut self, job: usize, action: Action) {
        match action {
            Action::Run { line, limit } => {
                let wait = Some(limit.unwrap_or(usize::MAX)).filter(|steps| *steps > 0).map(Action::Wait);
                self.turns = [Action::Stop].into_iter().chain(wait).chain([Action::Start(line)]).collect();
            }
            Action::Start(line) => {
                // Only in a replay that differs, and in version 1, can the number still be taken.
                self.playground.give_turn(job, Action::Stop);
                self.playground.start_job(job, &line);
                self.playground.give_turn(job, Action::Start(line.clone()));
                self.last_line = line;
            }
            Action::Wait(steps @ 1..) => {
                if self.playground.give_turn(job, Action::Wait(1)) && steps > 1 {
                    self.turns.push(Action::Wait(steps - 1));
                }
            }
            Action::HandOver => {
                let shown = std::mem::take(&mut self.playground.terminal);
                self.playground.end_set_up();
                // The command that the notice names must stay in view.
                if self.difference.is_some() {
                    self.playground.terminal = shown;
                }
            }
            Action::Save if self.is_adrift => {
                self.playground.rebase_edits(job);
                self.playground.give_turn(job, action);
            }
            Action::Wait(0) | Action::Save | Action::Stop => _ = self.playground.give_turn(job, action),
        }
    }

    fn check(&mut self, entry: &LogEntry) {
        let sim = &self.playground.session.sim;
        let Some((position, cluster)) = entry.to.or(entry.at).zip(entry.cluster) else { return };
        if self.difference.is_none() && (position, cluster) != (sim.position(), sim.fingerprint()) {
            let quote = self.last_line.trim().lines().next().unwrap_or_default().chars().take(LONGEST_QUOTE);
            self.is_adrift = true;
            self.difference = Some(say!(
                "From {command} on, this work does not go as it did when it was saved, so the cluster differs. All its files and commands are here, and the original is unchanged.",
                command = quote.collect::<String>()
            ));
        }
    }

    /// The work as far as it has come. Its files are the last ones even if it was stopped early.
    pub fn finish(self) -> Playground {
        let Replay { mut playground, stages, turns, difference, last_files, open_file, study, .. } = self;
        if !turns.is_empty() || playground.session.desk.awaited_download.is_some() {
            playground.interrupt();
        }
        let desk = &mut playground.session.desk;
        stages.iter().rev().for_each(|stage| stage.entry.arrange(desk));
        last_files.iter().for_each(|file| desk.write(&file.name, &file.text));
        playground.forbid_fetching();
        playground.open_file = open_file;
        playground.is_playing = false;
        match study.transpose() {
            Ok(study) => playground.study = study,
            Err(why) => playground.report_difference(say!("The work is open, but its lesson is not. {why}", why)),
        }
        if let Some(difference) = difference {
            playground.report_difference(difference);
        }
        playground.note_arrival();
        playground
    }

    pub fn run(mut self) -> Playground {
        while self.advance() {}
        self.finish()
    }
}
