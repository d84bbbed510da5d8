//! Opening saved work, a lesson or an example. It is built beside the present work, which stays if that fails.

use super::dialogs::Dialogs;
use super::set_up::SetUp;
use super::stages::{self, Extent, Next, Stage, Start, build, course_id, first_stage, lesson, ready};
use super::{Action, CallId, Effect, Request, State};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Download;
use crate::value::Value;
use crate::workspace::Playground;
use crate::workspace::examples::Example;
use crate::workspace::saving::Replay;

pub(super) struct Opening {
    request: Request,
    call: Option<CallId>,
    pub(super) stage: Stage,
    /// The commands and `exec` calls that have come meanwhile, and are meant for the new work.
    pub(super) later: Vec<Action>,
}

impl State {
    pub(super) fn start_opening(&mut self, request: Request, call: Option<CallId>) {
        self.begin(first_stage(&request), request, call);
    }

    pub(super) fn reopen_under_latest_rules(&mut self) {
        let replay = Box::new(Replay::under_latest_rules(&self.playground));
        self.begin(Next::Stage(Stage::Replaying(replay)), Request::default(), None);
    }

    fn begin(&mut self, next: Next, request: Request, call: Option<CallId>) {
        let mut later = Vec::new();
        if let Some(overtaken) = self.opening.take() {
            self.effects.extend(overtaken.call.map(|call| Effect::Opened(call, false)));
            later = overtaken.later;
        }
        if let Next::Stage(Stage::FetchingLesson(name, _)) = &next {
            self.emit(Effect::FetchLesson(name.clone()));
        }
        self.go_on(next, request, call, later);
    }

    pub(super) fn is_opening_lesson(&self, name: &str) -> bool {
        matches!(&self.opening, Some(Opening { stage: Stage::FetchingLesson(wanted, _), .. }) if **wanted == *name)
    }

    pub(crate) fn is_fetching_lesson(&self) -> bool {
        matches!(&self.opening, Some(Opening { stage: Stage::FetchingLesson(..), .. }))
    }

    /// A lesson that comes late must not replace what the user has begun since.
    pub(super) fn give_up_fetching_lesson(&mut self) {
        if self.is_fetching_lesson() {
            self.move_opening(|_| Next::Failed(say!("You went on with other work before it came.")));
        }
    }

    pub(super) fn open_fetched_lesson(&mut self, text: Result<String, Phrase>) {
        self.move_opening(|stage| match stage {
            Stage::FetchingLesson(_, Some(mut replay)) => {
                replay.take_up_lesson(&text.unwrap_or_default());
                Next::Stage(Stage::Replaying(replay))
            }
            Stage::FetchingLesson(name, None) => text.map_or_else(Next::Failed, |text| lesson(course_id(&name), &text)),
            other => Next::Stage(other),
        });
    }

    pub(super) fn open_recalled_lesson(&mut self, id: &str, progress: &Value) {
        if matches!(&self.opening, Some(Opening { stage: Stage::ReadingProgress(study), .. }) if *study.id == *id) {
            self.move_opening(|stage| match stage {
                Stage::ReadingProgress(mut study) => {
                    study.recall(progress);
                    build(Start::Lesson(study))
                }
                other => Next::Stage(other),
            });
        }
    }

    pub(super) fn advance_opening(&mut self) {
        self.move_opening(stages::advance);
    }

    pub(super) fn resume_opening(&mut self, download: Download) {
        if self.opening.as_ref().is_some_and(|opening| opening.stage.awaited_download() == Some(download)) {
            self.move_opening(|stage| stages::resume(stage, download));
        }
    }

    pub(super) fn stop_opening(&mut self) {
        self.move_opening(stages::stop);
    }

    fn move_opening(&mut self, step: impl FnOnce(Stage) -> Next) {
        if let Some(Opening { request, call, stage, later }) = self.opening.take() {
            self.go_on(step(stage), request, call, later);
        }
    }

    fn go_on(&mut self, next: Next, request: Request, call: Option<CallId>, later: Vec<Action>) {
        let is_whole = match next {
            Next::Stage(stage) => {
                if let Stage::ReadingProgress(study) = &stage {
                    self.emit(Effect::ReadProgress(study.id.clone()));
                }
                self.opening = Some(Opening { request, call, stage, later });
                return;
            }
            Next::Built(playground) if playground.differs_from_saved() => {
                return self.go_on(ready(playground, Extent::Partial), request, call, later);
            }
            Next::Built(playground) if SetUp::is_asked_by(&request) => {
                let set_up = Box::new(SetUp::new(playground, &request));
                return self.go_on(Next::Stage(Stage::SettingUp(set_up)), request, call, later);
            }
            Next::Built(playground) => return self.go_on(ready(playground, Extent::Whole), request, call, later),
            Next::Done(playground, extent) => {
                self.replace_work(playground, &request);
                extent == Extent::Whole
            }
            Next::Failed(why) => {
                self.playground.notice = Some(refusal(&request, why));
                false
            }
        };
        self.close_overlays();
        self.effects.extend(call.map(|call| Effect::Opened(call, is_whole)));
        self.tasks.queue_first(later);
    }

    fn replace_work(&mut self, mut playground: Playground, request: &Request) {
        if request.is_first {
            playground.notice = playground.notice.or(self.playground.notice.take());
        }
        if self.layout.is_embedded && request.work.is_some() {
            playground.pin_start();
        }
        self.playground.replace(playground);
        if request.is_first {
            self.playground.forget_replaced();
        }
        self.remember_commands();
        self.comparison = None;
    }

    pub(super) fn close_overlays(&mut self) {
        self.dialogs = Dialogs::default();
        self.layout.menu = None;
    }
}

fn refusal(request: &Request, why: Phrase) -> Phrase {
    if request.lesson.is_some() || request.lesson_text.is_some() {
        say!("This lesson could not be opened. {why}", why)
    } else if request.work.is_none() && request.example.as_deref().is_some_and(|id| Example::named(id).is_none()) {
        why
    } else {
        say!("This work could not be opened. {why}", why)
    }
}
