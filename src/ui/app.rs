//! The root component. It alone reads the state, and hands each part of the page its view model.

use super::chart::Chart;
use super::comparison::Comparison;
use super::dialogs::Modal;
use super::editor::Editor;
use super::explanation::Explanation;
use super::exports::Page;
use super::header::{CompactHeader, Header};
use super::inspector::Inspector;
use super::keys::use_shortcuts;
use super::lesson::{Lesson, use_highlight};
use super::map::Map;
use super::notices::Notices;
use super::picture::Picture;
use super::store::{PageContext, Store};
use super::transport::Transport;
use super::widgets::flag;
use super::{browser, dock, effects};
use crate::phrase::tr;
use crate::workspace::page::State;
use crate::workspace::panels::Panel;
use crate::workspace::view::dialogs::DialogView;
use crate::workspace::view::editor::EditorView;
use crate::workspace::view::explanation::announcement;
use crate::workspace::view::frame::FrameView;
use crate::workspace::view::header::{CompactHeaderView, HeaderView, NoticesView};
use crate::workspace::view::lesson::Highlight;
use crate::workspace::view::map::MapView;
use crate::workspace::view::transport::TransportView;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub(super) struct AppProps {
    pub(super) store: Store,
}

#[function_component]
pub(super) fn App(AppProps { store }: &AppProps) -> Html {
    let redraw = use_force_update();
    use_effect_with(store.clone(), move |store| {
        store.attach(Callback::from(move |()| redraw.force_update()));
        browser::receive_dropped_files(effects::file_receiver(store, None));
        browser::connect(Page::of(store).into());
    });
    let drawn = store.clone();
    use_effect(move || drawn.finish_draw());
    use_shortcuts(store.clone());

    let state = store.state();
    let is_presenting = state.layout.is_presenting;
    let view = FrameView::of(&state);
    let frame = use_highlight(Highlight::of(&state));
    let context = PageContext { store: store.clone(), language_changes: state.language_changes };
    let announcement = announcement(&state).map(|words| words.to_string()).unwrap_or_default();
    html! {
        <ContextProvider<PageContext> {context}>
            <div
                ref={frame}
                class="frame"
                data-parts={view.parts(&state)}
                data-highlight={state.highlight().unwrap_or_default()}
                data-presenting={flag(is_presenting)}
            >
                // First, so that Tab reaches Step at once.
                <Transport view={Rc::new(TransportView::of(&state))} />
                if state.layout.is_embedded || is_presenting {
                    <CompactHeader view={Rc::new(CompactHeaderView::of(&state))} />
                } else {
                    <Header view={Rc::new(HeaderView::of(&state))} />
                }
                { main(&state, view) }
                <div class="lower">
                    { dock::with_panels(&state) }
                if state.shows(Panel::Map) {
                    <Map view={Rc::new(MapView::of(&state))} />
                }
                </div>
                <Notices view={Rc::new(NoticesView::of(&state))} />
                <Modal view={Rc::new(DialogView::of(&state))} />
                // It is always there, since a live region that has just appeared is not read.
                <p class="unseen announcement" role="status">{ announcement }</p>
            </div>
        </ContextProvider<PageContext>>
    }
}

fn main(state: &State, view: FrameView) -> Html {
    html! {
        <main>
            if let Some(view) = view.lesson {
                <Lesson {view} />
            }
            <Editor view={Rc::new(EditorView::of(state))} />
            if view.has_stage {
                <section class="stage" role="region" aria-label={tr("Cluster")}>
                    if let Some(view) = view.picture {
                        <Picture {view} />
                    }
                    if let Some(view) = view.chart {
                        <Chart {view} />
                    }
                </section>
            }
            if let Some(view) = view.comparison {
                <Comparison {view} />
            }
            if let Some(view) = view.inspector {
                <Inspector {view} />
            }
            if let Some(view) = view.explanation {
                <Explanation {view} />
            }
        </main>
    }
}
