//! The editor's tabs, and Apply with what it would do.

use crate::kubectl::advice::with_line;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::File;
use crate::value::Text;
use crate::workspace::page::State;
use crate::workspace::panels::Panel;
use crate::workspace::review::{Level, Review};
use crate::workspace::{Playground, Prompt};
use std::rc::Rc;

const MOST_EFFECTS: usize = 2;

#[derive(PartialEq)]
pub struct EditorView {
    pub is_shown: bool,
    pub files: Vec<Text>,
    pub open_file: Option<Text>,
    pub closed_file: Option<Text>,
    /// The open file, until CodeMirror has come.
    pub plain_text: Option<Text>,
    pub apply: Rc<ApplyView>,
}

#[derive(PartialEq)]
pub struct ApplyView {
    pub label: Phrase,
    pub is_next: bool,
    pub is_possible: bool,
    pub verdict: Verdict,
}

#[derive(PartialEq)]
pub enum Verdict {
    /// The first error, with its index among the findings if it has a fix.
    Error {
        advice: Phrase,
        line: usize,
        fix: Option<usize>,
    },
    NoEffect(Phrase),
    Effects(Vec<Phrase>),
}

impl EditorView {
    pub fn of(state: &State) -> EditorView {
        let playground = &state.playground;
        let text = || playground.file().map(|file| file.text.clone()).unwrap_or_default();
        EditorView {
            is_shown: state.shows(Panel::Editor),
            files: playground.session.desk.files.iter().map(|file| file.name.clone()).collect(),
            open_file: playground.file().map(|file| file.name.clone()),
            closed_file: playground.closed_file.as_ref().map(|file| file.name.clone()),
            plain_text: (!state.editor.is_loaded).then(text),
            apply: Rc::new(ApplyView::of(playground)),
        }
    }
}

impl ApplyView {
    fn of(playground: &Playground) -> ApplyView {
        let review = playground.review();
        let label = if playground.is_editing() {
            say!("Save")
        } else if playground.file().is_some_and(File::is_script) {
            say!("Run")
        } else {
            say!("Apply")
        };
        let is_next = playground.prompt() == Prompt::Apply;
        ApplyView { label, is_next, is_possible: review.object_count > 0, verdict: verdict(&review) }
    }
}

fn verdict(review: &Review) -> Verdict {
    if let Some(index) = review.findings.iter().position(|finding| finding.level == Level::Error) {
        let note = &review.findings[index].note;
        return Verdict::Error {
            advice: with_line(note),
            line: note.line,
            fix: (!note.fix.is_empty()).then_some(index),
        };
    }
    match review.effects.len() {
        0 if review.object_count == 0 => Verdict::NoEffect(say!("Paste a Deployment here, or drop a file.")),
        0 => Verdict::NoEffect(say!("Changes nothing: the cluster has this already.")),
        count => {
            let more = (count > MOST_EFFECTS).then(|| say!("And {count:more change}.", count = count - MOST_EFFECTS));
            Verdict::Effects(review.effects.iter().take(MOST_EFFECTS).cloned().chain(more).collect())
        }
    }
}
