//! The modal dialogs: Share, Embed, Saved, and the two forms.

use super::{Action, Effect, Request, State, TerminalAction};
use crate::operator::scaffold;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::refusal_of_new;
use crate::value::Text;
use crate::workspace::chart::{Chart, chart};
use crate::workspace::panels::{Panel, Panels};
use crate::workspace::saving;
use crate::workspace::snippet::Snippet;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Share,
    Embed,
    Saved,
    NewOperator,
    LessonAddress,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DialogAction {
    Open(Dialog),
    Close,

    /// The address of the site's folder, and the work as it stands in a link.
    Packed {
        site: String,
        code: String,
    },
    Export(Export),
    Copy {
        field: &'static str,
        text: String,
    },
    /// Whether the browser let the field's text be copied.
    Copied(&'static str, bool),
    /// Whether an embed starts by applying the open file, and not at this step.
    StartFromFile(bool),
    ToggleAutoplay,
    TogglePanel(Panel),

    /// The saved work has changed, so a list of it is out of date.
    SavedChanged,
    Listed(Vec<SavedWork>),
    OpenSaved(Text),
    ExportSaved(Text),
    DeleteSaved(Text),

    /// Its group, version and kind.
    CreateOperator(Vec<String>),
    OpenLesson(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Work,
    Transcript,
    Chart,
}

impl Export {
    pub fn file_name(self) -> &'static str {
        match self {
            Export::Work => "work.kubestep.json",
            Export::Transcript => "transcript.txt",
            Export::Chart => "chart.svg",
        }
    }
}

/// An entry of the browser's storage.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedWork {
    pub slot: Text,
    pub title: Text,
    /// Whether it is the work of this tab.
    pub is_present: bool,
    pub position: usize,
    /// When it was saved, in the user's words. Damaged work has no time.
    pub when: Text,
}

pub struct Sharing {
    pub(crate) snippet: Snippet,
    pub(crate) holds_secret: bool,
    /// The field that was copied last, and whether that worked.
    pub(crate) copied: Option<(&'static str, bool)>,
}

#[derive(Default)]
pub(crate) struct Dialogs {
    pub(crate) open: Option<Dialog>,
    /// Share and Embed appear once the work has been packed.
    pub(crate) sharing: Option<Sharing>,
    pub(crate) saved: Vec<SavedWork>,
    /// Why what was entered in a form was not taken.
    pub(crate) refusal: Option<Phrase>,
}

impl State {
    pub(super) fn apply_dialog(&mut self, action: DialogAction) {
        match action {
            DialogAction::Open(dialog) => self.open_dialog(dialog),
            DialogAction::Close => self.dialogs = Dialogs::default(),

            DialogAction::Packed { site, code } => {
                let snippet = Snippet { site, code, file: None, panels: None, autoplays: false };
                let holds_secret = saving::holds_secret(&self.playground);
                self.dialogs.sharing = Some(Sharing { snippet, holds_secret, copied: None });
            }
            DialogAction::Export(export) => self.export(export),
            DialogAction::Copy { field, text } => self.emit(Effect::Copy { field, text }),
            DialogAction::Copied(field, has_worked) => {
                self.dialogs.sharing.iter_mut().for_each(|sharing| sharing.copied = Some((field, has_worked)));
            }
            DialogAction::StartFromFile(starts_from_file) => {
                let file = self.playground.file().filter(|file| starts_from_file && Snippet::can_hold(file)).cloned();
                self.change_snippet(|snippet| snippet.file = file);
            }
            DialogAction::ToggleAutoplay => self.change_snippet(|snippet| snippet.autoplays = !snippet.autoplays),
            DialogAction::TogglePanel(panel) => self.change_snippet(|snippet| {
                snippet.panels = Some(snippet.panels.unwrap_or(Panels::embedded()).toggled(panel));
            }),

            DialogAction::SavedChanged if self.dialogs.open == Some(Dialog::Saved) => self.emit(Effect::ListSaved),
            DialogAction::SavedChanged => {}
            DialogAction::Listed(saved) => self.dialogs.saved = saved,
            DialogAction::OpenSaved(slot) => self.emit(Effect::OpenSaved(slot)),
            DialogAction::ExportSaved(slot) => self.emit(Effect::ExportSaved(slot)),
            DialogAction::DeleteSaved(slot) => self.emit(Effect::DeleteSaved(slot)),

            DialogAction::CreateOperator(names) => self.create_operator(&names),
            DialogAction::OpenLesson(address) => {
                self.dialogs = Dialogs::default();
                self.accept(Action::Open(Request::lesson(&address), None));
            }
        }
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.layout.menu = None;
        self.dialogs = Dialogs { open: Some(dialog), ..Dialogs::default() };
        match dialog {
            Dialog::Share | Dialog::Embed => {
                self.playground.is_playing = false;
                self.emit(Effect::Pack(saving::encode(&self.playground)));
            }
            Dialog::Saved => self.emit(Effect::ListSaved),
            Dialog::NewOperator | Dialog::LessonAddress => {}
        }
    }

    fn create_operator(&mut self, names: &[String]) {
        let [group, version, kind] = names else { return };
        self.dialogs.refusal = refusal_of_new(&self.playground.session, group, version, kind);
        if self.dialogs.refusal.is_some() {
            return;
        }
        self.dialogs = Dialogs::default();
        self.bring_up(Panel::Terminal);
        self.accept(Action::Terminal(TerminalAction::Run(format!("sim operator new {group} {version} {kind}"))));
        if !self.shows(Panel::Terminal) {
            let [script, definition, sample] = scaffold(group, version, kind).map(|(name, _)| name);
            self.playground.notice = Some(say!(
                "There are three new files. Apply {definition}, run {script}, and then apply {sample}.",
                definition,
                script,
                sample
            ));
        }
    }

    fn change_snippet(&mut self, change: impl FnOnce(&mut Snippet)) {
        if let Some(sharing) = &mut self.dialogs.sharing {
            change(&mut sharing.snippet);
            sharing.copied = None;
        }
    }

    /// That of the selected workload, or of the one that changed last.
    pub(crate) fn chart(&self) -> Option<Chart<'_>> {
        chart(&self.playground.session.sim, self.playground.selected.as_ref())
    }

    fn export(&mut self, export: Export) {
        let text = match export {
            Export::Work => saving::encode(&self.playground),
            Export::Transcript => saving::transcript(&self.playground),
            Export::Chart => self.chart().map(Chart::into_svg).unwrap_or_default(),
        };
        self.emit(Effect::SaveFile { name: export.file_name(), text });
    }
}
