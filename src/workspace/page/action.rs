//! All that can happen to the page.

use super::{
    CompareAction, Control, DialogAction, EditorAction, LayoutAction, LessonAction, Request, TerminalAction, Timer,
    TransportAction,
};
use crate::phrase::Phrase;
use crate::shell::{Download, File, WebAnswer};
use crate::workspace::saving::FileKind;

/// Pairs a call from JavaScript with the effect that answers it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Transport(TransportAction),
    Editor(EditorAction),
    Terminal(TerminalAction),
    SecondTerminal(TerminalAction),
    Lesson(LessonAction),
    Compare(CompareAction),
    Dialog(DialogAction),
    Layout(LayoutAction),
    /// A button or field that stands for a command.
    Control(Control),

    /// Runs a command line at full speed, after those before it. It is answered by [`Effect::Reply`](super::Effect).
    Exec(CallId, String),
    /// Replaces the work. With a call, it is answered by [`Effect::Opened`](super::Effect).
    Open(Request, Option<CallId>),
    /// Asks the user for a lesson, for work, or for any files.
    ChooseFiles(Option<FileKind>),
    OpenFile(File, Option<FileKind>),
    /// Runs work from an earlier release again under the latest rules.
    AdoptLatestRules,
    DeclineLatestRules,
    /// Ends the long run or the download whose progress is shown.
    Stop,

    Notify(Phrase),
    /// Removes the notice if it still reads like this.
    Withdraw(String),
    Dismiss,
    ToggleTheme,
    SwitchLanguage,
    /// The catalogue of the new language has come. That of English is empty.
    SetLanguage(String),
    /// From an embed, opens its work on the whole site.
    OpenFullPage,

    Timer(Timer),
    /// A download has come, or has failed.
    Fetched(Download),
    /// What came of an address that a command named.
    Answered(crate::value::Text, WebAnswer),
    /// Whether the browser stores the work.
    SetSaved(bool),
}

impl Action {
    /// Whether the user does something by it that they would not want to lose.
    pub(super) fn is_own_work(&self) -> bool {
        match self {
            Action::Control(_) => true,
            Action::Terminal(action) | Action::SecondTerminal(action) => matches!(action, TerminalAction::Run(_)),
            Action::Editor(action) => {
                matches!(action, EditorAction::Write { .. } | EditorAction::New | EditorAction::Apply)
            }
            _ => false,
        }
    }

    /// Whether it reads or changes the cluster or the files, and so must not overtake a command that is under way.
    pub(super) fn takes_turns(&self) -> bool {
        match self {
            Action::Control(_) | Action::Exec(..) | Action::Open(..) | Action::OpenFile(..) => true,
            Action::AdoptLatestRules => true,
            Action::Transport(action) => !matches!(action, TransportAction::SetSpeed(_)),
            Action::Editor(action) => action.changes_files(),
            Action::Terminal(action) | Action::SecondTerminal(action) => {
                matches!(action, TerminalAction::Run(_) | TerminalAction::ToggleSplit)
            }
            Action::Lesson(action) => {
                matches!(action, LessonAction::TurnTo(_) | LessonAction::ShowSolution | LessonAction::ClearProgress)
            }
            Action::Compare(action) => matches!(action, CompareAction::Toggle | CompareAction::Keep(_)),
            _ => false,
        }
    }
}
