//! Two strategies side by side.

use super::Props;
use super::chart::Chart;
use super::picture::{obstacle, rows};
use super::store::{Store, use_store};
use super::widgets::{Select, TextField, button, each, plain, span, switch, words};
use crate::phrase::tr;
use crate::say;
use crate::value::Text;
use crate::workspace::page::{Action, CompareAction};
use crate::workspace::view::comparison::{ComparisonView, Latest, SideView};
use yew::prelude::*;

#[function_component]
pub(super) fn Comparison(Props { view }: &Props<ComparisonView>) -> Html {
    let store = &use_store();
    let on_change = store.callback(|image| Action::Compare(CompareAction::SetImage(image)));
    html! {
        <section class="comparison" role="region" aria-label={tr("Compare")}>
            <div class="head">
                <h2>{ words(&view.title) }</h2>
                <TextField label={tr("Both roll out")} value={view.image.clone()} {on_change} />
                { view.traffic.as_ref().map(|view| switch(store, tr("Traffic"), view)) }
                { button(store, tr("Stop comparing"), Action::Compare(CompareAction::Toggle)) }
            </div>
            { each(&view.sides, &|view| side(store, view)) }
        </section>
    }
}

fn side(store: &Store, view: &SideView) -> Html {
    let card = view.card.as_ref();
    html! {
        <article class="card">
            { strategy(store, view) }
            { latest(view) }
            <div class="revisions">
                { card.and_then(|card| card.obstacle.as_ref()).map(obstacle) }
                <div class="rows" inert=true>{ card.map(|card| rows(&card.rows)) }</div>
            </div>
            <div class="figures">{ each(&view.figures, &span) }</div>
            if let Some(view) = view.chart.clone() {
                <Chart {view} />
            }
        </article>
    }
}

fn strategy(store: &Store, view: &SideView) -> Html {
    let SideView { index: side, letter, types, .. } = *view;
    let set = |field| store.callback(move |text| Action::Compare(CompareAction::Set { side, field, text }));
    let setting = |(name, value): &(&'static str, Text)| {
        html! { <TextField label={*name} value={value.clone()} on_change={set(name)} /> }
    };
    let keep = store.on_click(Action::Compare(CompareAction::Keep(side)));
    html! {
        <div class="actions">
            <h3>{ letter }</h3>
            <Select
                label={plain(&say!("Strategy of {letter}", letter))}
                options={Vec::from(types.map(Text::from))}
                chosen={view.chosen_type}
                on_choose={set("type").reform(move |index: usize| types[index].to_string())}
            />
            { each(&view.settings, &setting) }
            <button disabled={matches!(view.latest, Latest::Refusal(_))} onclick={keep}>
                { plain(&say!("Go on with {letter}", letter)) }
            </button>
        </div>
    }
}

fn latest(view: &SideView) -> Html {
    match &view.latest {
        Latest::Refusal(refusal) => html! { <p class="latest error" role="alert">{ words(refusal) }</p> },
        Latest::Step { actor, headline } => html! {
            <p class="latest" aria-live={if view.is_playing { "off" } else { "polite" }}>
                <strong>{ words(actor) }</strong>{ " " }{ words(headline) }
            </p>
        },
        Latest::Nothing => {
            html! { <p class="latest muted">{ tr("Press Step or Play. Both copies run on one clock.") }</p> }
        }
    }
}
