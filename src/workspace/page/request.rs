//! What to open, and what a file that the user brings is.

use super::State;
use crate::shell::File;
use crate::workspace::saving::{FileKind, identify};
use serde::Deserialize;

/// With none of `work`, `lesson`, `lesson_text` and `example`, it is an empty cluster.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// Saved work, as JSON.
    pub work: Option<String>,
    /// The name of a lesson of the course, or an address.
    pub lesson: Option<String>,
    pub lesson_text: Option<String>,
    pub example: Option<String>,
    /// Written, and applied if they are manifests.
    pub files: Option<Vec<RequestedFile>>,
    /// Commands.
    pub setup: Option<String>,
    /// How often to press Step, or `end`.
    pub step: Option<String>,
    /// There is no earlier work to go back to.
    pub is_first: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct RequestedFile {
    pub name: String,
    pub text: String,
}

impl Request {
    pub fn work(text: &str) -> Request {
        Request { work: Some(text.into()), ..Request::default() }
    }

    pub fn lesson(name: &str) -> Request {
        Request { lesson: Some(name.into()), ..Request::default() }
    }

    pub fn lesson_text(text: &str) -> Request {
        Request { lesson_text: Some(text.into()), ..Request::default() }
    }

    /// With an empty name, an empty cluster.
    pub fn example(id: &str) -> Request {
        Request { example: Some(id.into()), ..Request::default() }
    }
}

impl State {
    /// Opens a file as what it is. What it was `wanted` as counts only for one that could be anything.
    pub(super) fn open_file(&mut self, file: &File, wanted: Option<FileKind>) {
        self.close_overlays();
        match identify(&file.name, &file.text, wanted) {
            Ok(FileKind::Work) => self.start_opening(Request::work(&file.text), None),
            Ok(FileKind::Lesson) => self.start_opening(Request::lesson_text(&file.text), None),
            Ok(FileKind::Tab) => self.playground.add_file(&file.name, &file.text),
            Err(why) => self.playground.notice = Some(why),
        }
    }
}
