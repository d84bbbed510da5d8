//! All that the page asks of the browser.

use super::{CallId, EditorFile, StepEvent};
use crate::shell::{Download, Reply};
use crate::value::Text;
use crate::workspace::Pane;
use crate::workspace::saving::FileKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timer {
    /// The next step of Play.
    Play,
    /// The next slice of what runs at full speed.
    Slice,
}

/// An effect that finds something out names the action that brings it back.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Draw,
    /// After the present task, so that a caller gets its answer first and the commands of one go share a draw.
    DrawSoon,
    /// Brings `Action::Timer` after this many milliseconds.
    SetTimer(Timer, u32),

    Reply(CallId, Reply),
    /// Whether all of it has opened as it was saved.
    Opened(CallId, bool),
    /// For the page that embeds this one.
    ReportStep(StepEvent),

    /// Brings `Action::Fetched`.
    Fetch(Download),
    /// The address as it was typed, and where to read it. Brings `Action::Answered`.
    FetchAddress {
        address: Text,
        source: String,
    },
    /// A lesson of the course, or an address. Brings `LessonAction::Fetched`.
    FetchLesson(Text),
    /// Brings `LessonAction::ProgressRead`.
    ReadProgress(Text),
    /// The lesson, and its progress as JSON.
    WriteProgress(Text, String),
    ClearProgress(Text),

    /// Brings `DialogAction::Listed`.
    ListSaved,
    OpenSaved(Text),
    ExportSaved(Text),
    DeleteSaved(Text),
    /// Compresses work for a link. Brings `DialogAction::Packed`.
    Pack(String),
    OpenFullPage(String),
    /// Brings `Action::OpenFile` for each.
    ChooseFiles(Option<FileKind>),
    SaveFile {
        name: &'static str,
        text: String,
    },
    /// Puts the text of a field on the clipboard. Brings `DialogAction::Copied`.
    Copy {
        field: &'static str,
        text: String,
    },

    ShowFile(EditorFile),
    GoToLine(usize),
    /// The fix of the finding at this index.
    ApplyFix(usize),
    /// Replaces what is typed at the prompt, with the caret between the two parts.
    FillPrompt {
        pane: Pane,
        before: String,
        after: String,
    },
    FocusPrompt(Pane),

    /// The names of the explanation's open sections, for the next visit.
    RememberSections(String),
    /// Whether a reload should return to presenter mode.
    RememberPresenting(bool),
    ToggleTheme,
    /// Brings `Action::SetLanguage`.
    SwitchLanguage,
}
