//! The stages through which work goes while it is being opened.

use super::set_up::SetUp;
use super::{LongRun, Request};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Download;
use crate::value::Text;
use crate::value::text::join;
use crate::workspace::Playground;
use crate::workspace::examples::{EXAMPLES, Example};
use crate::workspace::lesson::LessonProgress;
use crate::workspace::saving::Replay;

pub(super) enum Stage {
    /// With the saved work that is in this lesson, if it is for that.
    FetchingLesson(Text, Option<Box<Replay>>),
    ReadingProgress(LessonProgress),
    /// Its set-up needs this download, and is run again once that has come.
    Fetching(Download, Start),
    Replaying(Box<Replay>),
    SettingUp(Box<SetUp>),
    /// It takes over once all that was asked of the present work has been done.
    Ready(Box<Playground>, Extent),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    /// It was stopped early, or is not as it was saved.
    Partial,
}

/// Work that is made in one go.
#[derive(Clone)]
pub(super) enum Start {
    Example(Option<&'static Example>),
    Lesson(LessonProgress),
}

impl Start {
    fn build(self) -> Playground {
        match self {
            Start::Example(example) => Playground::new(example),
            Start::Lesson(study) => Playground::studying(study),
        }
    }
}

/// What comes of a stage.
pub(super) enum Next {
    Stage(Stage),
    /// The work, before an embed's set-up.
    Built(Playground),
    Done(Playground, Extent),
    Failed(Phrase),
}

pub(super) fn ready(playground: Playground, extent: Extent) -> Next {
    Next::Stage(Stage::Ready(Box::new(playground), extent))
}

impl Stage {
    /// Whether the new work waits for nothing from outside, and so is about to take over.
    pub(super) fn is_under_way(&self) -> bool {
        matches!(self, Stage::Replaying(_) | Stage::SettingUp(_) | Stage::Ready(..))
    }

    pub(super) fn awaited_download(&self) -> Option<Download> {
        match self {
            Stage::Fetching(download, _) => Some(*download),
            Stage::Replaying(replay) => replay.awaited_download(),
            Stage::SettingUp(set_up) => set_up.playground.session.desk.awaited_download,
            Stage::FetchingLesson(..) | Stage::ReadingProgress(_) | Stage::Ready(..) => None,
        }
    }

    pub(super) fn can_advance(&self) -> bool {
        matches!(self, Stage::Replaying(_) | Stage::SettingUp(_) | Stage::Ready(..))
            && self.awaited_download().is_none()
    }

    pub(super) fn progress(&self) -> LongRun {
        match self {
            Stage::Replaying(replay) => {
                let (done, all, position) = replay.progress();
                LongRun { position, share: Some((done, all)) }
            }
            Stage::SettingUp(set_up) => LongRun { position: set_up.playground.session.sim.position(), share: None },
            _ => LongRun { position: 0, share: None },
        }
    }
}

pub(super) fn first_stage(request: &Request) -> Next {
    if let Some(work) = &request.work {
        return match Replay::new(work).map(Box::new) {
            Ok(replay) if replay.course_lesson().is_empty() => Next::Stage(Stage::Replaying(replay)),
            Ok(replay) => Next::Stage(Stage::FetchingLesson(replay.course_lesson().into(), Some(replay))),
            Err(why) => Next::Failed(why),
        };
    }
    match (request.lesson.as_deref(), &request.lesson_text) {
        (None, None) => example(request.example.as_deref().unwrap_or_default()),
        (None | Some(""), text) => lesson("", text.as_deref().unwrap_or_default()),
        (Some(name), _) => match LessonProgress::check_id(course_id(name)) {
            Ok(()) => Next::Stage(Stage::FetchingLesson(name.into(), None)),
            Err(why) => Next::Failed(why),
        },
    }
}

/// The name of a lesson of the course, or `""` for an address.
pub(super) fn course_id(name: &str) -> &str {
    if name.contains(['.', '/']) { "" } else { name }
}

fn example(id: &str) -> Next {
    let example = Example::named(id);
    if example.is_none() && !id.is_empty() {
        let all = join(EXAMPLES.iter().map(|example| example.id), ", ");
        return Next::Failed(say!("There is no example {id}. The examples are {all}.", id, all));
    }
    build(Start::Example(example))
}

pub(super) fn lesson(id: &str, text: &str) -> Next {
    LessonProgress::new(id, text).map_or_else(Next::Failed, |study| Next::Stage(Stage::ReadingProgress(study)))
}

pub(super) fn build(start: Start) -> Next {
    if let Start::Lesson(study) = &start
        && let Some(download) = study.lesson.missing_download()
    {
        return Next::Stage(Stage::Fetching(download, start));
    }
    let playground = start.clone().build();
    match playground.session.desk.missed_download {
        Some(download) => Next::Stage(Stage::Fetching(download, start)),
        None => Next::Built(playground),
    }
}

pub(super) fn advance(stage: Stage) -> Next {
    match stage {
        Stage::Replaying(mut replay) => {
            if replay.advance() {
                Next::Stage(Stage::Replaying(replay))
            } else {
                Next::Built(replay.finish())
            }
        }
        Stage::SettingUp(mut set_up) => {
            if set_up.advance() {
                Next::Stage(Stage::SettingUp(set_up))
            } else {
                ready(set_up.finish(), Extent::Whole)
            }
        }
        Stage::Ready(playground, extent) => Next::Done(*playground, extent),
        waiting => Next::Stage(waiting),
    }
}

pub(super) fn resume(stage: Stage, download: Download) -> Next {
    match stage {
        // Without the descriptions, `kubectl explain` prints less, but the cluster is the same.
        _ if download == Download::Interpreter && !download.is_loaded() => {
            Next::Failed(say!("It needs the interpreter for operators, which could not be fetched."))
        }
        _ if download == Download::Jq && !download.is_loaded() => {
            Next::Failed(say!("It needs jq, which could not be fetched."))
        }
        Stage::Fetching(_, start) if download.is_loaded() => build(start),
        Stage::Fetching(_, start) => Next::Built(start.build()),
        running => advance(running),
    }
}

pub(super) fn stop(stage: Stage) -> Next {
    match stage {
        Stage::Replaying(replay) => ready(replay.finish(), Extent::Partial),
        Stage::SettingUp(set_up) => ready(set_up.finish(), Extent::Whole),
        Stage::Ready(..) => Next::Stage(stage),
        _ => Next::Failed(say!("You stopped it.")),
    }
}
