//! The playground, and all else that the page remembers between actions.

use super::Effect;
use super::dialogs::Dialogs;
use super::editor::Editor;
use super::layout::Layout;
use super::lessons::Lessons;
use super::opening::Opening;
use super::step_events::StepReporter;
use super::tasks::Tasks;
use super::terminal::Terminal;
use super::transport::Transport;
use crate::phrase::set_language;
use crate::workspace::comparison::Comparison;
use crate::workspace::examples::EXAMPLES;
use crate::workspace::{Playground, saving};
use serde::{Deserialize, Serialize};

/// What the page must know before it first draws.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// The translations. For English it is empty.
    pub catalogue: String,
    /// It starts with an empty cluster, and not with the first example.
    pub is_blank: bool,
    pub is_embedded: bool,
    pub is_presenting: bool,
    pub panels: String,
    /// The names of the sections of the explanation that were open at the last visit.
    pub open_sections: Option<String>,
}

pub struct State {
    pub playground: Playground,
    /// While there is one, it takes the playground's place.
    pub(crate) comparison: Option<Comparison>,
    pub(crate) layout: Layout,
    pub(crate) transport: Transport,
    pub(crate) editor: Editor,
    pub(crate) terminal: Terminal,
    pub(crate) lessons: Lessons,
    pub(crate) dialogs: Dialogs,
    pub(crate) tasks: Tasks,
    /// The browser refuses to store the work.
    pub(crate) is_unsaved: bool,
    /// The serial of the work whose user wants to keep its earlier rules.
    pub(crate) declined_rules_for: Option<usize>,
    /// Grows with each change of language, after which every word must be drawn again.
    pub(crate) language_changes: usize,
    pub(super) opening: Option<Opening>,
    pub(super) step_reporter: StepReporter,
    /// Real time in milliseconds. It decides only how work is cut into slices, never what comes of it.
    pub(super) clock: Box<dyn Fn() -> f64>,
    /// Those of the action that is being applied.
    pub(super) effects: Vec<Effect>,
}

/// The work, and what the list of saved work shows of it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub serial: usize,
    pub title: String,
    pub position: usize,
    pub has_own_work: bool,
    pub work: String,
}

impl State {
    pub fn new(options: &Options, clock: impl Fn() -> f64 + 'static) -> State {
        set_language(&options.catalogue);
        let mut state = State {
            playground: Playground::new((!options.is_blank).then_some(&EXAMPLES[0])),
            comparison: None,
            layout: Layout::new(options),
            transport: Transport::default(),
            editor: Editor::default(),
            terminal: Terminal::default(),
            lessons: Lessons::default(),
            dialogs: Dialogs::default(),
            tasks: Tasks::default(),
            is_unsaved: false,
            declined_rules_for: None,
            language_changes: 0,
            opening: None,
            step_reporter: StepReporter::default(),
            clock: Box::new(clock),
            effects: Vec::new(),
        };
        state.choose_panels(&options.panels);
        state.catch_up();
        state
    }

    pub fn snapshot(&self) -> Snapshot {
        let playground = &self.playground;
        let file_name = playground.file().map(|file| file.name.to_string());
        Snapshot {
            serial: playground.serial,
            title: playground.title().map(|title| title.to_string()).or(file_name).unwrap_or_default(),
            position: playground.session.sim.position(),
            has_own_work: playground.has_own_work(),
            work: saving::encode(playground),
        }
    }

    /// The effects that are still to be carried out. Apart from [`update`](super::update), only a new state has any.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub(super) fn emit(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    /// Brings up to date all that follows from the cluster and the files.
    pub(super) fn catch_up(&mut self) {
        self.follow_lesson();
        self.follow_edit();
        self.playground.refresh_review();
        self.show_open_file();
        self.report_steps();
    }
}
