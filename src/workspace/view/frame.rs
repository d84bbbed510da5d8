//! The middle of the page, and which parts the page has as a whole.

use super::chart::ChartView;
use super::comparison::ComparisonView;
use super::dock::DockView;
use super::explanation::ExplanationView;
use super::inspector::InspectorView;
use super::lesson::LessonView;
use super::picture::PictureView;
use crate::value::text::join;
use crate::workspace::page::State;
use crate::workspace::panels::Panel;
use std::rc::Rc;

pub struct FrameView {
    pub lesson: Option<Rc<LessonView>>,
    /// It holds the picture and the chart.
    pub has_stage: bool,
    pub picture: Option<Rc<PictureView>>,
    pub chart: Option<Rc<ChartView>>,
    pub comparison: Option<Rc<ComparisonView>>,
    pub inspector: Option<Rc<InspectorView>>,
    pub explanation: Option<Rc<ExplanationView>>,
}

impl FrameView {
    pub fn of(state: &State) -> FrameView {
        let inspector = InspectorView::of(state).map(Rc::new);
        // On a slide, the step's sentence has a place of its own.
        let is_explained = state.shows(Panel::Explanation) && (inspector.is_none() || state.layout.is_presenting);
        let has_stage = state.shows(Panel::Picture) || state.shows(Panel::Chart);
        FrameView {
            lesson: LessonView::of(state).map(Rc::new),
            has_stage,
            picture: state.shows(Panel::Picture).then(|| Rc::new(PictureView::of(&state.playground))),
            chart: has_stage.then(|| ChartView::of(state)).flatten().map(Rc::new),
            comparison: ComparisonView::of(state).map(Rc::new),
            inspector,
            explanation: is_explained.then(|| Rc::new(ExplanationView::of(state))),
        }
    }

    /// Their names, by which the style sheets lay the page out.
    pub fn parts(&self, state: &State) -> String {
        let parts = [
            ("lesson", self.lesson.is_some()),
            ("editor", state.shows(Panel::Editor)),
            ("stage", self.has_stage),
            ("picture", self.picture.is_some()),
            ("cards", self.picture.as_ref().is_some_and(|it| !it.cards.is_empty() || it.strays.is_some())),
            ("comparison", self.comparison.is_some()),
            ("inspector", self.inspector.is_some()),
            ("side", self.inspector.is_some() || self.explanation.is_some()),
            ("tabs", !state.tabs().is_empty()),
            ("dock", !DockView::of(state).is_hidden),
            ("map", state.shows(Panel::Map)),
        ];
        join(parts.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name), " ")
    }
}
