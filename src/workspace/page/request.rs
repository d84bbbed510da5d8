//! What to open, and what a file that the user brings is.

use super::State;
use crate::shell::{File, is_manifest};
use crate::value::json;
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

/// What a file was asked for as. It decides only where the file itself does not show what it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilePurpose {
    /// A tab of the editor.
    Tab,
    Lesson,
    Work,
}

/// Work that is cut short is still work, so that the notice says what is wrong with it.
fn is_work(File { name, text }: &File) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_marked = || match json::parse(text) {
        Ok(value) => value.str_at("kubestep") == "work",
        Err(_) => text.split_whitespace().take(4).collect::<String>().starts_with(r#"{"kubestep":"work""#),
    };
    name.ends_with(".kubestep.json") || text.starts_with('{') && is_marked()
}

/// A script, or a manifest under any name.
fn is_for_editor(file: &File) -> bool {
    let is_yaml = is_manifest(&file.name) && !file.name.ends_with(".json");
    file.is_script() || is_yaml || file.text.contains("apiVersion")
}

impl FilePurpose {
    fn of(file: &File, asked_for: FilePurpose) -> FilePurpose {
        if is_work(file) {
            FilePurpose::Work
        } else if file.name.ends_with(".md") {
            FilePurpose::Lesson
        } else if asked_for == FilePurpose::Work && is_for_editor(file) {
            FilePurpose::Tab
        } else {
            asked_for
        }
    }
}

impl State {
    pub(super) fn open_file(&mut self, file: &File, asked_for: FilePurpose) {
        match FilePurpose::of(file, asked_for) {
            FilePurpose::Work => self.start_opening(Request::work(&file.text), None),
            FilePurpose::Lesson => self.start_opening(Request::lesson_text(&file.text), None),
            FilePurpose::Tab => {
                self.playground.add_file(&file.name, &file.text);
                self.close_overlays();
            }
        }
    }
}
