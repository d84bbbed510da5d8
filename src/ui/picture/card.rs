//! A workload, with what can be done to it.

use super::row::{name, rows};
use crate::api::Key;
use crate::phrase::{Phrase, tr};
use crate::say;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::why::why_button;
use crate::ui::widgets::{Slider, TextField, control_button, each, icon, plain, span};
use crate::value::Text;
use crate::workspace::page::{Action, Control};
use crate::workspace::view::ControlView;
use crate::workspace::view::picture::{CardView, LoadView, WorkloadButton, WorkloadControls};
use yew::prelude::*;

/// In millicores.
const LOAD_STEP: usize = 50;

#[function_component]
pub(super) fn Card(Props { view }: &Props<CardView>) -> Html {
    let store = &use_store();
    html! {
        <article class="card">
            <div class="head">
                { name(store, &view.name) }
                <div class="figures" title={tr("As its controller last wrote them. They can lag behind the pods.")}>{ each(&view.figures, &span) }</div>
            </div>
            { actions(store, &view.name.key, &view.controls) }
            { view.load.as_ref().map(|slider| load(store, view.name.key.clone(), slider)) }
            { view.obstacle.as_ref().map(obstacle) }
            if let Some((done, wanted)) = view.completions {
                <progress
                    aria-label={tr("Completions")}
                    title={tr("Completions")}
                    max={wanted.to_string()}
                    value={done.to_string()}
                />
            }
            <div class="rows">
                { rows(&view.rows) }
                if let Some(absence) = &view.absence {
                    <p class="none">{ plain(absence) }</p>
                }
            </div>
        </article>
    }
}

/// Why a workload does not get on.
pub(in crate::ui) fn obstacle(why: &Phrase) -> Html {
    html! { <p class="obstacle">{ icon("wait") }{ span(why) }</p> }
}

fn actions(store: &Store, workload: &Key, controls: &WorkloadControls) -> Html {
    let scale = |symbol, label: Text, view: &ControlView| {
        let onclick = store.on_click(Action::Control(view.control.clone()));
        html! {
            <button class="plain" aria-label={label} title={view.command.clone()} disabled={view.command.is_none()} {onclick}>
                { icon(symbol) }
            </button>
        }
    };
    let button = |WorkloadButton { label, full_name, control }: &WorkloadButton| {
        control_button(store, plain(label), full_name.as_ref().map(plain), control)
    };
    let why = why_button(store, workload, None);
    let workload = workload.clone();
    let set_image = store.callback(move |image| Action::Control(Control::SetImage(workload.clone(), image)));
    html! {
        <div class="actions">
            if let Some((down, replicas, up)) = &controls.scale {
                <div class="stepper">
                    { scale("minus", tr("Scale down"), down) }
                    { span(&say!("{replicas:replica}", replicas)) }
                    { scale("plus", tr("Scale up"), up) }
                </div>
            }
            if let Some(image) = &controls.image {
                <TextField label={tr("Image")} value={image.clone()} on_change={set_image} />
            }
            { each(&controls.buttons, &button) }
            { why }
        </div>
    }
}

fn load(store: &Store, workload: Key, view: &LoadView) -> Html {
    let on_release = store.callback(move |load| Action::Control(Control::SetLoad(workload.clone(), load as i64)));
    html! {
        <label class="load">
            <span>{ tr("Load") }</span>
            <Slider max={view.top as usize} step={LOAD_STEP} value={view.load as usize} {on_release} />
            <code>{ &view.reading }</code>
        </label>
    }
}
