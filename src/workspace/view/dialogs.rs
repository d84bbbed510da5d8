//! What the open dialog shows.

use crate::phrase::Phrase;
use crate::say;
use crate::value::Text;
use crate::workspace::page::{Dialog, SavedWork, Sharing, State};
use crate::workspace::panels::Panels;
use crate::workspace::snippet::Snippet;
use std::rc::Rc;

/// Chat and mail programs cut links that are much longer than this.
const LONG_LINK: usize = 8000;

#[derive(PartialEq)]
pub enum DialogView {
    Closed,
    Share(Rc<ShareView>),
    Embed(Rc<EmbedView>),
    Saved(Rc<Vec<SavedWork>>),
    /// With why its last entry was refused.
    NewOperator(Option<Phrase>),
    LessonAddress,
}

#[derive(PartialEq)]
pub struct ShareView {
    pub position: usize,
    pub warnings: Vec<Phrase>,
    pub link: Rc<CopyableView>,
    pub has_chart: bool,
}

#[derive(PartialEq)]
pub struct EmbedView {
    pub warning: Option<Phrase>,
    /// The open file, if an embed can start by applying it.
    pub file: Option<Text>,
    pub starts_from_file: bool,
    pub autoplays: bool,
    pub panels: Panels,
    pub element: Rc<CopyableView>,
    pub frame: Rc<CopyableView>,
}

/// Text with a Copy button.
#[derive(PartialEq)]
pub struct CopyableView {
    pub field: &'static str,
    pub label: Phrase,
    pub text: Text,
    pub is_primary: bool,
    /// Whether the last try to copy it has worked.
    pub copied: Option<bool>,
}

impl DialogView {
    pub fn of(state: &State) -> DialogView {
        match (state.dialogs.open, &state.dialogs.sharing) {
            (Some(Dialog::Share), Some(sharing)) => DialogView::Share(Rc::new(ShareView::of(state, sharing))),
            (Some(Dialog::Embed), Some(sharing)) => DialogView::Embed(Rc::new(EmbedView::of(state, sharing))),
            (None | Some(Dialog::Share | Dialog::Embed), _) => DialogView::Closed,
            (Some(Dialog::Saved), _) => DialogView::Saved(Rc::new(state.dialogs.saved.clone())),
            (Some(Dialog::NewOperator), _) => DialogView::NewOperator(state.dialogs.refusal.clone()),
            (Some(Dialog::LessonAddress), _) => DialogView::LessonAddress,
        }
    }
}

fn secret_warning(sharing: &Sharing) -> Option<Phrase> {
    sharing.holds_secret.then(|| {
        say!("This work holds a Secret. Anyone who gets it can read the Secret, even one that you have since deleted.")
    })
}

fn copyable(sharing: &Sharing, field: &'static str, label: Phrase, text: &str) -> CopyableView {
    let copied = sharing.copied.filter(|(copied, _)| *copied == field).map(|(_, has_worked)| has_worked);
    CopyableView { field, label, text: text.into(), is_primary: true, copied }
}

impl ShareView {
    fn of(state: &State, sharing: &Sharing) -> ShareView {
        let link = sharing.snippet.link();
        let count = link.len();
        let too_long = (count > LONG_LINK)
            .then(|| say!("At {count} characters, some programs will cut this link. A file is safer.", count));
        ShareView {
            position: state.playground.session.sim.position(),
            warnings: secret_warning(sharing).into_iter().chain(too_long).collect(),
            link: Rc::new(copyable(sharing, "link", say!("Link"), &link)),
            has_chart: state.chart().is_some(),
        }
    }
}

impl EmbedView {
    fn of(state: &State, sharing: &Sharing) -> EmbedView {
        let snippet = &sharing.snippet;
        let frame = copyable(sharing, "frame", Phrase::verbatim("iframe"), &snippet.frame());
        EmbedView {
            warning: secret_warning(sharing),
            file: state.playground.file().filter(|file| Snippet::can_hold(file)).map(|file| file.name.clone()),
            starts_from_file: snippet.file.is_some(),
            autoplays: snippet.autoplays,
            panels: snippet.panels.unwrap_or(Panels::embedded()),
            element: Rc::new(copyable(sharing, "element", say!("One tag"), &snippet.element())),
            frame: Rc::new(CopyableView { is_primary: false, ..frame }),
        }
    }
}
