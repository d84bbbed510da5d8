//! Reset, Back, Step and Play, and the timeline.

use super::Props;
use super::store::use_store;
use super::widgets::{Select, Slider, each, flag, icon};
use crate::phrase::tr;
use crate::sim::Weight;
use crate::value::Text;
use crate::workspace::page::{Action, Speed, TransportAction};
use crate::workspace::view::transport::{ControlsView, LANE_HEIGHT, Lane, TimelineView, TransportView, WIDTH};
use yew::prelude::*;

const FOLDS: [Weight; 3] = [Weight::Quiet, Weight::Bookkeeping, Weight::Key];

#[function_component]
pub(super) fn Transport(Props { view }: &Props<TransportView>) -> Html {
    use_store();
    let is_empty = view.controls.is_none() && view.timeline.is_none();
    html! {
        <section class="transport" role="region" aria-label={tr("Controls")} hidden={is_empty}>
            if let Some(view) = view.controls.clone() {
                <Controls {view} />
            }
            if let Some(view) = view.timeline.clone() {
                <Timeline {view} />
            }
            if let Some(clock) = &view.clock {
                <div class="clock" data-opening-step={flag(clock.is_at_opening)}>
                    <b>{ &clock.time }</b>
                    <span>{ format!("{} / {}", clock.position, clock.end) }</span>
                </div>
            }
        </section>
    }
}

#[function_component]
fn Controls(Props { view }: &Props<ControlsView>) -> Html {
    let store = use_store();
    let control = |action: TransportAction, symbol, name: Text, keys: Text, is_possible: bool| {
        let is_step = action == TransportAction::Step;
        html! {
            <button
                title={keys}
                data-primary={flag(is_step && view.is_step_next)}
                data-inviting={flag(is_step && view.is_inviting)}
                disabled={!is_possible}
                onclick={store.on_click(Action::Transport(action))}
            >
                { icon(symbol) }<span>{ name }</span>
            </button>
        }
    };
    let (play_symbol, play_name) = if view.is_playing { ("pause", tr("Pause")) } else { ("play", tr("Play")) };
    let can_play = view.can_step || view.is_playing;
    html! {
        <>
            <div class="buttons">
                { control(TransportAction::Reset, "reset", tr("Reset"), tr("Start again"), true) }
                { control(TransportAction::Back, "back", tr("Back"), tr("Left arrow or Page Up"), view.can_go_back) }
                { control(TransportAction::Step, "step", tr("Step"), tr("Right arrow or Page Down"), view.can_step) }
                { control(TransportAction::TogglePlay, play_symbol, play_name, tr("Space"), can_play) }
            </div>
            <div class="choices">
                <Select
                    label={tr("Speed")}
                    options={Vec::from(Speed::ALL.map(speed_name))}
                    chosen={view.speed as usize}
                    on_choose={store.callback(|index: usize| Action::Transport(TransportAction::SetSpeed(Speed::ALL[index])))}
                />
                if let Some(fold) = view.fold {
                    <Select
                        label={tr("Which steps to stop at")}
                        options={vec![tr("Every step"), tr("Every write"), tr("Key steps")]}
                        chosen={fold as usize}
                        on_choose={store.callback(|index: usize| Action::Transport(TransportAction::SetFold(FOLDS[index])))}
                    />
                }
            </div>
        </>
    }
}

fn speed_name(speed: Speed) -> Text {
    match speed {
        Speed::Half => "0.5×".into(),
        Speed::Normal => "1×".into(),
        Speed::Double => "2×".into(),
        Speed::Fivefold => "5×".into(),
        Speed::Max => tr("Max"),
    }
}

#[function_component]
fn Timeline(Props { view }: &Props<TimelineView>) -> Html {
    let on_move = use_store().callback(|position| Action::Transport(TransportAction::Seek(position)));
    let name = |lane: &Lane| html! { <span>{ lane.controller.map_or(tr("you"), Text::from) }</span> };
    let marks = |lane: &Lane| {
        html! { <><path class="minor" d={lane.minor_outline.clone()} /><path d={lane.key_outline.clone()} /></> }
    };
    let view_box = format!("0 0 {WIDTH} {}", view.lanes.len().max(1) * LANE_HEIGHT);
    html! {
        <div class="timeline">
            <div class="lanes" aria-hidden="true">{ each(&view.lanes, &name) }</div>
            <div class="track">
                <svg viewBox={view_box} preserveAspectRatio="none" aria-hidden="true">
                    <rect width={view.set_up_width.to_string()} height="100%" />
                    { each(&view.lanes, &marks) }
                </svg>
                if view.set_up_width > WIDTH / 4 {
                    <span aria-hidden="true">{ tr("The set-up") }</span>
                }
                <Slider label={tr("Timeline")} min={view.start} max={view.end} value={view.position} {on_move} />
            </div>
        </div>
    }
}
