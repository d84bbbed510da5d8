//! The editor's tabs, Apply, and what CodeMirror is given to show.

use super::{Action, Effect, State};
use crate::operator::sentence;
use crate::shell::{Download, File};
use crate::value::Text;
use crate::workspace::Playground;
use crate::workspace::review::{Finding, Level};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq)]
pub enum EditorAction {
    /// With no name, it writes to the open file, or starts one.
    Write {
        name: Text,
        text: Text,
    },
    Select(Text),
    New,
    Close(Text),
    Reopen,
    Apply,
    GoToLine(usize),
    /// Applies the fix of the finding at this index.
    Fix(usize),
    /// CodeMirror has come, and replaces the plain text area.
    Loaded,
}

impl EditorAction {
    pub(super) fn changes_files(&self) -> bool {
        !matches!(self, EditorAction::GoToLine(_) | EditorAction::Fix(_) | EditorAction::Loaded)
    }
}

#[derive(Default)]
pub(crate) struct Editor {
    pub(crate) is_loaded: bool,
    shown: Option<EditorFile>,
}

/// The open file with its marks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EditorFile {
    /// The serial of the work. Each has undo histories of its own.
    pub work: usize,
    pub name: Text,
    pub text: Text,
    findings: Vec<Mark>,
    /// The first and last of the lines that a lesson points at.
    pointed: Option<(i64, i64)>,
    /// The comments of a bundled script in the page's language, by line. They are shown, but are no part of the file.
    pub glosses: Vec<(usize, String)>,
}

fn glosses(script: &str) -> Vec<(usize, String)> {
    let gloss = |(number, line): (usize, &str)| {
        let comment = line.trim().strip_prefix("// ")?;
        Some((number, sentence(comment).to_string())).filter(|(_, translation)| translation != comment)
    };
    (1..).zip(script.lines()).filter_map(gloss).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Mark {
    line: usize,
    severity: &'static str,
    advice: String,
    message: String,
    /// Lines with their new text, or with none if they are to be deleted.
    fix: Vec<(usize, Option<String>)>,
}

impl Mark {
    fn of(Finding { level, note, message }: &Finding) -> Mark {
        let severity = match level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::NotSimulated => "hint",
        };
        Mark {
            line: note.line,
            severity,
            advice: note.advice.to_string(),
            message: message.clone(),
            fix: note.fix.clone(),
        }
    }
}

impl State {
    pub(super) fn apply_editor(&mut self, action: EditorAction) {
        let playground = &mut self.playground;
        match action {
            EditorAction::Write { name, text } => {
                let open = playground.file().map_or("app.yaml".into(), |file| file.name.clone());
                playground.session.desk.write(if name.is_empty() { &open } else { &name }, &text);
            }
            EditorAction::Select(name) => playground.open_file = name,
            EditorAction::New => playground.add_file("new.yaml", ""),
            EditorAction::Close(name) => playground.close_file(&name),
            EditorAction::Reopen => playground.reopen_file(),
            EditorAction::Apply
                if playground.file().is_some_and(File::is_script) && !Download::Interpreter.is_loaded() =>
            {
                self.run_whole(Action::Editor(action), &Playground::apply);
            }
            EditorAction::Apply => playground.apply(),
            EditorAction::GoToLine(line) => self.emit(Effect::GoToLine(line)),
            EditorAction::Fix(index) => self.emit(Effect::ApplyFix(index)),
            EditorAction::Loaded => self.editor.is_loaded = true,
        }
    }

    /// Gives the editor the open file and its findings, if they are not what it has.
    pub(super) fn show_open_file(&mut self) {
        // The editor is then ahead of the file, and must keep what was typed.
        if self.tasks.has_queued_edit() {
            return;
        }
        let playground = &self.playground;
        let file = playground.file().cloned().unwrap_or(File { name: "".into(), text: "".into() });
        let lesson = playground.study.as_ref().map(|study| study.view());
        let lesson = lesson.filter(|view| view.file.as_ref().is_none_or(|name| *name == file.name));
        let needs_interpreter = file.is_script() && !Download::Interpreter.is_loaded();
        let wanted = EditorFile {
            work: playground.serial,
            glosses: if file.is_script() { glosses(&file.text) } else { Vec::new() },
            name: file.name,
            text: file.text,
            findings: playground.review().findings.iter().map(Mark::of).collect(),
            pointed: lesson.and_then(|view| view.lines),
        };
        if self.editor.shown.as_ref() == Some(&wanted) {
            return;
        }
        if needs_interpreter {
            self.fetch(Download::Interpreter);
        }
        self.editor.shown = Some(wanted.clone());
        self.emit(Effect::ShowFile(wanted));
    }
}
