//! Pods by revision over time.

use super::Props;
use super::store::use_store;
use super::widgets::{Slider, colour, each, plain};
use crate::phrase::{Phrase, tr};
use crate::workspace::page::{Action, TransportAction};
use crate::workspace::view::chart::{ChartView, Path};
use yew::prelude::*;

#[function_component]
pub(super) fn Chart(Props { view }: &Props<ChartView>) -> Html {
    let seek = {
        let view = view.clone();
        use_store().callback(move |column: usize| {
            Action::Transport(TransportAction::Seek(view.positions[column.min(view.positions.len() - 1)]))
        })
    };
    let strip = |(label, paths): &(Phrase, Vec<Path>)| {
        html! {
            <div class="traffic">
                <span>{ plain(label) }</span>
                <svg viewBox={view.view_box.clone()} preserveAspectRatio="none" aria-hidden="true">
                    { each(paths, &path) }
                </svg>
            </div>
        }
    };
    let slider_name = tr("Go to a column of the chart");
    html! {
        <figure class="chart">
            <figcaption>
                <strong>{ plain(&view.title) }</strong>
                { each(&view.legend, &|(style, words)| html! { <span><i class={*style} />{ words }</span> }) }
            </figcaption>
            <div class="scale"><span>{ view.top }</span><span>{ "0" }</span></div>
            <div class="columns">
                <svg
                    class="plot"
                    viewBox={view.view_box.clone()}
                    preserveAspectRatio="none"
                    role="img"
                    aria-label={plain(&view.summary)}
                >
                    { each(&view.plot, &path) }
                </svg>
                // One invisible slider takes the place of an element for each column.
                if !view.positions.is_empty() {
                    <Slider
                        label={slider_name.clone()}
                        tooltip={slider_name}
                        max={view.slots - 1}
                        value={view.present_column}
                        on_move={seek}
                    />
                }
            </div>
            { each(&view.strips, &strip) }
            <div class="times">{ each(&view.times, &|time| html! { <span>{ time }</span> }) }</div>
        </figure>
    }
}

fn path(path: &Path) -> Html {
    html! { <path class={path.style} data-colour={path.colour.map(colour)} d={path.outline.clone()} /> }
}
