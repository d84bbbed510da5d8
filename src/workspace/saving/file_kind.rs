//! What a file that was dropped on the page, or chosen in it, is to be opened as.

use super::work::is_work;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::{is_manifest, transcript};
use crate::workspace::lesson::Lesson;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Work,
    Lesson,
    /// A manifest, a script or any other text, for the editor.
    Tab,
}

/// Tells by a file's content and, where that is damaged, by its name. `wanted` is what the user asked to open, which
/// counts only for a file that could be anything.
pub fn identify(name: &str, text: &str, wanted: Option<FileKind>) -> Result<FileKind, Phrase> {
    let found = kind_of(&name.to_ascii_lowercase(), text.trim_start_matches('\u{feff}').trim_start());
    let is_for_editor = name.ends_with(".rhai") || is_manifest(name) && text.contains("apiVersion");
    match wanted {
        None | Some(FileKind::Tab) => Ok(found),
        _ if found != FileKind::Tab || is_for_editor => Ok(found),
        _ if transcript::parse(text).first().is_some_and(|first| first.format().is_some()) => {
            Err(say!("{name} is a transcript, which `kubestep replay` runs. The page opens exported work.", name))
        }
        // Its reader says what is wrong with it.
        Some(FileKind::Lesson) => Ok(FileKind::Lesson),
        Some(FileKind::Work) => {
            Err(say!("{name} is not kubestep's saved work, which Share exports as work.kubestep.json.", name))
        }
    }
}

fn kind_of(name: &str, text: &str) -> FileKind {
    let is_markdown = name.ends_with(".md") || name.ends_with(".markdown");
    let has_tasks = |lesson: Lesson| lesson.parts.iter().any(|part| !part.tasks.is_empty());
    if name.ends_with(".kubestep.json") || text.starts_with('{') && (is_work(text) || is_cut_work(text)) {
        FileKind::Work
    } else if is_markdown || !is_manifest(name) && Lesson::parse(text).is_ok_and(has_tasks) {
        FileKind::Lesson
    } else {
        FileKind::Tab
    }
}

/// Work that is no longer valid JSON still has its mark.
fn is_cut_work(text: &str) -> bool {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    !is_json && text.replace(char::is_whitespace, "").contains(r#""kubestep":"work""#)
}
