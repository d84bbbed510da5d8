//! Which panels are on the page, which of those that take turns is in front, and what is open or selected.

use super::{Effect, OpenSections, Options, Section, State};
use crate::api::Key;
use crate::say;
use crate::shell::{Chunk, Stream, WaitMode};
use crate::workspace::Pane;
use crate::workspace::panels::{Panel, Panels};
use crate::workspace::view::map::Component;

#[derive(Clone, Debug, PartialEq)]
pub enum LayoutAction {
    /// In presenter mode, it puts away a panel that is up already.
    BringUp(Panel),
    ToggleDock,
    /// Shows or hides the panels that the lesson leaves out.
    ToggleAllPanels,
    /// Their names, as an embed gives them. With none, the usual ones are shown.
    ChoosePanels(String),
    ToggleMenu(Menu),
    CloseMenu,
    /// Opens the inspector.
    Select(Key),
    /// Opens the inspector with the steps that led to the object or, if it shows them, puts them away.
    AskWhy(Key),
    /// Says what a component of the map does, or stops saying so.
    Describe(Option<Component>),
    /// Closes the inspector, the menu and the description.
    Deselect,
    /// Closes whatever is on top: the inspector and the menu, then a panel that was called up, then presenter mode.
    Escape,
    SetPresenting(bool),
    ToggleSection(Section),
    /// Lists the run of folded steps that holds this one, or none.
    Unfold(Option<usize>),
    SetOnScreen(bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Menu {
    Lessons,
    Examples,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) is_embedded: bool,
    pub(crate) is_presenting: bool,
    pub(crate) open_sections: OpenSections,
    pub(crate) shows_all: bool,
    pub(crate) is_dock_closed: bool,
    pub(crate) menu: Option<Menu>,
    /// The one that the map describes.
    pub(crate) component: Option<Component>,
    pub(crate) unfolded: Option<usize>,
    /// The object that "Why?" was asked of, and at which step.
    pub(crate) why: Option<(Key, usize)>,
    pub(super) is_off_screen: bool,
    /// What an embed or the address asks for. It overrides a lesson.
    chosen: Option<Panels>,
    front: Option<Panel>,
    /// In presenter mode, the panels that take turns stay away until one is called up.
    called_up: Option<Panel>,
    /// Whether a command was waiting for the editor at the last look.
    was_editing: bool,
}

impl Layout {
    pub(super) fn new(options: &Options) -> Layout {
        Layout {
            is_embedded: options.is_embedded,
            is_presenting: options.is_presenting,
            open_sections: options.open_sections.as_deref().map(OpenSections::parse).unwrap_or_default(),
            ..Layout::default()
        }
    }
}

impl State {
    pub(super) fn apply_layout(&mut self, action: LayoutAction) {
        let layout = &mut self.layout;
        match action {
            LayoutAction::BringUp(panel) if layout.called_up == Some(panel) && self.playground.selected.is_none() => {
                layout.called_up = None
            }
            LayoutAction::BringUp(panel) => {
                self.bring_up(panel);
                if self.layout.called_up == Some(Panel::Terminal) {
                    self.emit(Effect::FocusPrompt(Pane::First));
                }
            }
            LayoutAction::ToggleDock => layout.is_dock_closed = !layout.is_dock_closed,
            LayoutAction::ToggleAllPanels => layout.shows_all = !layout.shows_all,
            LayoutAction::ChoosePanels(names) => self.choose_panels(&names),
            LayoutAction::ToggleMenu(menu) => {
                layout.menu = (layout.menu != Some(menu)).then_some(menu);
                if layout.menu == Some(Menu::Lessons) {
                    self.read_course_progress();
                }
            }
            LayoutAction::CloseMenu => layout.menu = None,
            LayoutAction::Select(key) => {
                self.playground.selected = Some(key);
                layout.why = None;
            }
            LayoutAction::AskWhy(key) => {
                let was_selected = self.playground.selected.replace(key.clone()).as_ref() == Some(&key);
                let is_open = was_selected && layout.why.is_some();
                layout.why = (!is_open).then(|| (key, self.playground.session.sim.position()));
            }
            LayoutAction::Describe(component) => layout.component = component,
            LayoutAction::Deselect => {
                layout.component = None;
                self.playground.selected = None;
                layout.menu = None;
            }
            LayoutAction::Escape => self.escape(),
            LayoutAction::SetPresenting(is_presenting) => self.set_presenting(is_presenting),
            LayoutAction::ToggleSection(section) => {
                layout.open_sections.set(section, !layout.open_sections.has(section));
                // An embed starts as its author saw it.
                self.effects
                    .extend((!layout.is_embedded).then(|| Effect::RememberSections(layout.open_sections.names())));
            }
            LayoutAction::Unfold(position) => layout.unfolded = position,
            LayoutAction::SetOnScreen(is_on_screen) => layout.is_off_screen = !is_on_screen,
        }
    }

    fn escape(&mut self) {
        let has_closed = self.playground.selected.take().is_some()
            | self.layout.menu.take().is_some()
            | self.layout.component.take().is_some();
        // An embed presents for as long as its author says.
        if !has_closed && self.layout.called_up.take().is_none() && !self.layout.is_embedded {
            self.set_presenting(false);
        }
    }

    fn set_presenting(&mut self, is_presenting: bool) {
        if std::mem::replace(&mut self.layout.is_presenting, is_presenting) != is_presenting {
            (self.layout.called_up, self.layout.menu) = (None, None);
            self.bring_up_highlight();
            self.emit(Effect::RememberPresenting(is_presenting));
        }
    }

    pub(super) fn choose_panels(&mut self, names: &str) {
        match (!names.is_empty()).then(|| Panels::parse(names)).transpose() {
            Ok(panels) => self.layout.chosen = panels,
            Err(why) => self.playground.notice = Some(why),
        }
    }

    /// Whether the panel is on the page, in front or not.
    fn offers(&self, panel: Panel) -> bool {
        if self.comparison.is_some() {
            return panel == Panel::Controls;
        }
        self.asked_panels().unwrap_or_else(|| self.usual_panels()).has(panel)
    }

    /// Those that the address, an embed or the lesson asks for.
    fn asked_panels(&self) -> Option<Panels> {
        let lesson = self.playground.study.as_ref().and_then(|study| study.view().panels);
        self.layout.chosen.or(lesson.filter(|_| !self.layout.shows_all))
    }

    fn usual_panels(&self) -> Panels {
        match self.layout {
            Layout { is_presenting: true, .. } => Panels::presented(),
            Layout { is_embedded: true, .. } => Panels::embedded(),
            _ => Panels::ALL,
        }
    }

    /// Where there is less room, more panels take turns with the docked ones.
    fn tabbed_panels(&self) -> impl Iterator<Item = Panel> + use<> {
        let beside: &[Panel] = match self.layout {
            Layout { is_presenting: true, .. } => &[Panel::Editor],
            Layout { is_embedded: true, .. } => &[Panel::Explanation, Panel::Editor],
            _ => &[],
        };
        beside.iter().copied().chain(Panel::DOCKED)
    }

    /// The panels on the page that take turns.
    pub(crate) fn tabs(&self) -> Vec<Panel> {
        self.tabbed_panels().filter(|panel| self.offers(*panel)).collect()
    }

    pub(crate) fn front_tab(&self) -> Option<Panel> {
        if self.layout.is_presenting {
            return self.layout.called_up.filter(|panel| self.offers(*panel) && self.playground.selected.is_none());
        }
        let is_covered = self.layout.is_dock_closed || self.layout.is_embedded && self.playground.selected.is_some();
        let tabs = self.tabs();
        self.layout.front.filter(|front| tabs.contains(front)).or(tabs.first().copied()).filter(|_| !is_covered)
    }

    pub fn shows(&self, panel: Panel) -> bool {
        if self.tabbed_panels().any(|each| each == panel) {
            self.front_tab() == Some(panel)
        } else {
            self.offers(panel)
        }
    }

    pub(super) fn bring_up(&mut self, panel: Panel) {
        if self.tabbed_panels().any(|each| each == panel) {
            self.layout.front = Some(panel);
            self.layout.is_dock_closed = false;
            self.layout.called_up = self.layout.is_presenting.then_some(panel);
            self.playground.selected.take_if(|_| self.layout.is_embedded || self.layout.is_presenting);
        }
    }

    /// Brings the editor forward for a command that has begun to wait for it, and the terminal back for its answer.
    pub(super) fn follow_edit(&mut self) {
        let is_editing = self.playground.is_editing();
        if std::mem::replace(&mut self.layout.was_editing, is_editing) == is_editing {
            return;
        }
        let is_waiting = |pane: &Pane| self.playground.wait_mode_in(*pane) == Some(WaitMode::Editing);
        match Pane::BOTH.into_iter().find(is_waiting) {
            Some(pane) if is_editing => self.call_for_editor(pane),
            None if self.front_tab() == Some(Panel::Editor) && self.offers(Panel::Terminal) => {
                self.bring_up(Panel::Terminal)
            }
            _ => {}
        }
    }

    fn call_for_editor(&mut self, pane: Pane) {
        self.layout.shows_all |= !self.layout.is_embedded && !self.offers(Panel::Editor);
        if self.offers(Panel::Editor) {
            return self.bring_up(Panel::Editor);
        }
        self.playground.interrupt_in(pane);
        self.layout.was_editing = false;
        let hint = say!("This playground has no editor. Change objects with `kubectl patch` or `kubectl set`.");
        self.playground.print_in(pane, vec![Chunk { stream: Stream::Hint, text: format!("hint: {hint}\n") }]);
    }

    /// The name of what the lesson points at.
    pub(crate) fn highlight(&self) -> Option<&'static str> {
        self.playground.study.as_ref().filter(|_| self.comparison.is_none())?.view().highlight
    }
}
