//! Doing saved work again, a step at a time, so that the page can show progress.

use super::{Action, VERSION, fold_named};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Download;
use crate::sim::RunLimit;
use crate::value::text::join;
use crate::value::{Text, Value, json};
use crate::workspace::examples::Example;
use crate::workspace::lesson::LessonProgress;
use crate::workspace::{ExecCall, Playground};

/// One entry of the log: steps forward or back, changes to the desk, and then an action.
#[derive(Default)]
struct Stage {
    steps: i64,
    is_settled: bool,
    /// Without a text, the file is removed.
    files: Vec<(Text, Option<Text>)>,
    settings: Option<Value>,
    action: Option<Action>,
}

pub struct Replay {
    playground: Playground,
    /// Those that are still to do, the next one last.
    stages: Vec<Stage>,
    call: Option<ExecCall>,
    total: usize,
    open_file: Text,
    lesson: Value,
    study: Option<Result<LessonProgress, Phrase>>,
}

impl Stage {
    fn read(entry: &Value) -> Option<Stage> {
        let (mut stage, count) =
            (Stage::default(), |value: &Value| u32::try_from(value.int()?).ok().map(|it| it as usize));
        let text = |value: &Value| value.is_str().then(|| value.text());
        for (key, value) in entry.is_map().then(|| entry.entries())? {
            match &**key {
                "steps" => stage.steps = i32::try_from(value.int()?).ok()?.into(),
                "settled" => stage.is_settled = !value.is_zero(),
                "files" if value.is_list() => {
                    for file in value.items() {
                        let content = if file.has("text") { Some(text(file.get("text"))?) } else { None };
                        stage.files.push((text(file.get("name"))?, content));
                    }
                }
                "shell" if value.is_map() => stage.settings = Some(value.clone()),
                "limit" => _ = count(value)?,
                "run" => stage.action = Some(Action::Run { line: text(value)?, limit: count(entry.get("limit")) }),
                "start" => stage.action = Some(Action::Start(text(value)?)),
                "wait" => stage.action = Some(Action::Wait(count(value)?)),
                "save" => stage.action = Some(Action::Save),
                "stop" => stage.action = Some(Action::Stop),
                "handOver" => stage.action = Some(Action::HandOver),
                _ => return None,
            }
        }
        Some(stage)
    }

    fn arrange_desk(&mut self, playground: &mut Playground) {
        let desk = &mut playground.session.desk;
        for (name, text) in std::mem::take(&mut self.files) {
            match text {
                Some(text) => desk.write(&name, &text),
                None => _ = desk.remove(&name),
            }
        }
        if let Some(settings) = self.settings.take() {
            desk.restore_settings(&settings);
        }
    }
}

impl Replay {
    pub fn new(text: &str) -> Result<Replay, Phrase> {
        let work = json::parse(text.trim_start_matches('\u{feff}'))
            .map_err(|error| say!("It is damaged or cut short: {error}.", error = error.to_string()))?;
        match work.get("version").int().filter(|_| work.str_at("kubestep") == "work" && work.get("log").is_list()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(say!("It is from a newer kubestep (format {version}). Reload to get the latest.", version));
            }
            _ => return Err(say!("It is not kubestep's saved work.")),
        }
        let read = |(index, entry): (usize, &Value)| {
            Stage::read(entry).ok_or_else(|| say!("Entry {number} of its log is damaged.", number = index + 1))
        };
        let stages: Vec<Stage> = work.items_at("log").iter().enumerate().rev().map(read).collect::<Result<_, _>>()?;
        let mut playground = Playground::default();
        playground.example = Example::named(work.str_at("example"));
        playground.fold = fold_named(work.str_at("steps")).unwrap_or_default();
        let (open_file, lesson) = (work.get("file").text(), work.get("lesson").clone());
        let mut replay = Replay { playground, total: stages.len(), stages, call: None, open_file, lesson, study: None };
        replay.take_up_lesson("");
        Ok(replay)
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
        let lines = self.stages.iter().filter_map(|stage| match &stage.action {
            Some(Action::Run { line, .. } | Action::Start(line)) => Some(&**line),
            _ => None,
        });
        let lesson = self.study.iter().flatten().map(|study| study.lesson.commands());
        lesson.chain([join(lines, "\n")]).collect()
    }

    /// How many entries of the log are done, how many there are, and the position that has been reached.
    pub fn progress(&self) -> (usize, usize, usize) {
        (self.total - self.stages.len(), self.total, self.playground.session.sim.position())
    }

    /// What should be fetched before the next call of [`Replay::advance`], which otherwise does without.
    pub fn awaited_download(&self) -> Option<Download> {
        self.playground.session.desk.awaited_download
    }

    /// Takes one step or action. Returns whether there is more.
    pub fn advance(&mut self) -> bool {
        let playground = &mut self.playground;
        if playground.session.desk.awaited_download.is_some() && self.call.is_none() {
            playground.resume_command();
            return true;
        }
        if let Some(call) = &mut self.call {
            if call.advance(playground).is_some() {
                self.call = None;
            }
            return true;
        }
        let Some(stage) = self.stages.last_mut() else { return false };
        let sim = &mut playground.session.sim;
        if stage.steps < 0 {
            sim.seek(sim.position().saturating_sub(std::mem::take(&mut stage.steps).unsigned_abs() as usize));
        } else if stage.steps > 0 {
            stage.steps = if sim.forward() { stage.steps - 1 } else { 0 };
        } else if stage.is_settled {
            stage.is_settled = sim.position() == sim.end() && sim.step(RunLimit::SETTLED);
        } else {
            stage.arrange_desk(playground);
            match stage.action.take() {
                Some(Action::Run { line, limit }) => self.call = Some(ExecCall::new(&line, playground).limited(limit)),
                Some(Action::Start(line)) => playground.submit(&line),
                Some(Action::Wait(0)) => playground.poll_command(),
                Some(Action::Wait(steps)) => {
                    playground.push_command();
                    stage.action = (steps > 1 && playground.wait_mode().is_some()).then_some(Action::Wait(steps - 1));
                }
                Some(Action::Save) => playground.save_edit(),
                Some(Action::Stop) => playground.interrupt(),
                Some(Action::HandOver) => playground.hand_over(),
                None => _ = self.stages.pop(),
            }
        }
        true
    }

    /// The work as far as it has come. Its files are the last ones even if it was stopped early.
    pub fn finish(mut self) -> Playground {
        if let Some(call) = self.call.take() {
            call.limited(Some(0)).finish(&mut self.playground);
        }
        self.stages.iter_mut().rev().for_each(|stage| stage.arrange_desk(&mut self.playground));
        let Replay { mut playground, study, open_file, .. } = self;
        (playground.open_file, playground.is_playing) = (open_file, false);
        match study.transpose() {
            Ok(study) => playground.study = study,
            Err(why) => playground.notice = Some(say!("The work is open, but its lesson is not. {why}", why)),
        }
        playground.note_arrival();
        playground
    }

    pub fn run(mut self) -> Playground {
        while self.advance() {}
        self.finish()
    }
}
