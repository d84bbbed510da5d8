//! The top bar, its menus, and the notices below it.

use super::dock::TabView;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Download;
use crate::workspace::comparison::Comparison;
use crate::workspace::lesson::COURSE;
use crate::workspace::page::{LongRun, Menu, State};

#[derive(PartialEq)]
pub struct HeaderView {
    pub menu: Option<Menu>,
    /// Empty unless its menu is open.
    pub course: Vec<CourseEntry>,
    pub example: Option<Phrase>,
    pub undo: Option<Phrase>,
    pub can_compare: bool,
    pub is_comparing: bool,
    pub is_unsaved: bool,
}

#[derive(PartialEq)]
pub struct CourseEntry {
    pub id: &'static str,
    pub title: Phrase,
    pub progress: Option<Phrase>,
    pub is_done: bool,
}

fn undo_label(state: &State) -> Option<Phrase> {
    let playground = &state.playground;
    // Turning a lesson's page or resetting an embed replaces work too, but seldom any that the user misses.
    let is_routine = state.layout.is_embedded || playground.study.is_some();
    playground.undo_label().filter(|_| state.comparison.is_none() && (!is_routine || playground.replaced_own_work()))
}

impl HeaderView {
    pub fn of(state: &State) -> HeaderView {
        let playground = &state.playground;
        HeaderView {
            menu: state.layout.menu,
            course: if state.layout.menu == Some(Menu::Lessons) { course(state) } else { Vec::new() },
            example: playground.title().filter(|_| playground.study.is_none()),
            undo: undo_label(state),
            can_compare: Comparison::subject(playground).is_some(),
            is_comparing: state.comparison.is_some(),
            is_unsaved: state.is_unsaved,
        }
    }
}

fn course(state: &State) -> Vec<CourseEntry> {
    let entries = COURSE.iter().map(|&(id, title)| {
        let stored = state.lessons.progress.get(id).cloned().unwrap_or_default();
        let (done, parts) = (stored.items_at("done").len() as i64, stored.int_at("parts"));
        let is_done = done >= parts;
        let progress = if is_done { say!("Done") } else { say!("{done} of {parts}", done, parts) };
        CourseEntry { id, title: title(), progress: (done > 0).then_some(progress), is_done }
    });
    entries.collect()
}

/// That of an embed, or of presenter mode.
#[derive(PartialEq)]
pub struct CompactHeaderView {
    pub is_embedded: bool,
    pub tabs: Vec<TabView>,
    pub undo: Option<Phrase>,
}

impl CompactHeaderView {
    pub fn of(state: &State) -> CompactHeaderView {
        CompactHeaderView { is_embedded: state.layout.is_embedded, tabs: TabView::all(state), undo: undo_label(state) }
    }
}

#[derive(PartialEq)]
pub struct NoticesView {
    /// What the page is fetching for a command that waits, or for work that is being opened.
    pub download: Option<Phrase>,
    pub long_run: Option<LongRun>,
    pub notice: Option<Phrase>,
    /// For work from an earlier release: what it lacks, and the name of the button that mends that.
    pub rules_offer: Option<(Phrase, Phrase)>,
}

impl NoticesView {
    pub fn of(state: &State) -> NoticesView {
        let download = state.awaited_download().map(|download| match download {
            Download::Interpreter => say!("Loading the interpreter…"),
            Download::Jq => say!("Loading jq…"),
            Download::Descriptions => say!("Loading the descriptions of the fields…"),
        });
        let download = download.or(state.is_fetching_lesson().then(|| say!("Loading the lesson…")));
        let long_run = state.tasks.long_run.filter(|_| download.is_none());
        // The reader of an embed should see what its author saw.
        let may_offer = !state.layout.is_embedded && state.declined_rules_for != Some(state.playground.serial);
        let rules_offer = state.playground.rules_offer().filter(|_| may_offer);
        NoticesView { download, long_run, notice: state.playground.notice.clone(), rules_offer }
    }
}
