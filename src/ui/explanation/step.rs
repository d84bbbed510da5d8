//! One step: who ran, why, and what it wrote.

use super::fold::fold;
use crate::phrase::tr;
use crate::runtime::LoopLine;
use crate::say;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{badge, bullets, each, flag, link, muted, paragraph, plain, remark, section, words};
use crate::workspace::page::Section;
use crate::workspace::view::explanation::{FieldView, Headline, ReasoningView, StepView, WriteView};
use yew::prelude::*;

#[function_component]
pub(super) fn Step(Props { view }: &Props<StepView>) -> Html {
    let store = &use_store();
    let headline = match &view.headline {
        Headline::Command(command) => html! { <pre class="command">{ command.clone() }</pre> },
        Headline::Deed(deed) => html! { <p class="headline">{ words(deed) }</p> },
    };
    let more = (view.more_writes > 0).then(|| remark(&say!("And {count:more object}.", count = view.more_writes)));
    let writes = || html! { <div>{ each(&view.writes, &|view| write(store, view)) }{ more }</div> };
    let count = view.writes.len() + view.more_writes;
    let place = if view.is_set_up { say!("The set-up") } else { say!("Step {position}", position = view.position) };
    let open = view.open_sections;
    html! {
        <div class="step" data-set-up={flag(view.is_set_up)}>
            <div class="head">
                <h2>{ words(&view.actor) }</h2>
                { view.jumped.map(|time| badge(&say!("clock +{time}", time))) }
                <span class="muted">{ plain(&place) }</span>
            </div>
            { headline }
            { each(&view.requests, &|(line, is_loss)| html! { <p class="requests" data-lost={flag(*is_loss)}>{ words(line) }</p> }) }
            if let Some(view) = &view.reasoning {
                { comparison(view) }
                { fold(store, open, Section::Reasoning, tr("Reasoning"), Html::default(), reasoning(view)) }
            }
            if count > 0 {
                { fold(store, open, Section::Writes, tr("Wrote"), words(&say!("{count:object}", count)), writes()) }
            }
        </div>
    }
}

fn reasoning(view: &ReasoningView) -> Html {
    html! {
        <div>
            { section(tr("Woken by"), paragraph(&view.woken_by)) }
            { (!view.thoughts.is_empty()).then(|| section(tr("So"), bullets(&view.thoughts))) }
        </div>
    }
}

/// Desired against Actual, and how far round the loop that led.
fn comparison(view: &ReasoningView) -> Html {
    let loop_line = |line: &LoopLine| {
        html! {
            <li data-passed={flag(*line < view.ended_on)} data-ended={flag(*line == view.ended_on)}>
                { words(&line.label()) }
            </li>
        }
    };
    let loop_name = tr("The line of the control loop that it ended on");
    html! {
        <div class="compared">
            if !view.actual.is_empty() {
                <div class="states">
                    { section(tr("Desired"), bullets(&view.desired)) }
                    { section(tr("Actual"), bullets(&view.actual)) }
                </div>
            }
            <ol class="loop" aria-label={loop_name.clone()} title={loop_name}>{ each(&LoopLine::ALL, &loop_line) }</ol>
            { view.error.clone().map(|error| section(tr("Error"), html! { <p class="error">{ error }</p> })) }
        </div>
    }
}

fn write(store: &Store, view: &WriteView) -> Html {
    html! {
        <div class="diff">
            <div class="title">{ link(store, &view.object) }{ muted(&view.verb) }</div>
            { each(&view.fields, &field) }
            { (view.more_fields > 0).then(|| muted(&say!("and {rest:more field}", rest = view.more_fields))) }
        </div>
    }
}

fn field(FieldView { path, before, after }: &FieldView) -> Html {
    html! {
        <div class="field">
            <span>{ path.clone() }</span>
            <span>
                if let Some(before) = before {
                    <del>{ before }</del>
                }
                { if before.is_some() && after.is_some() { " → " } else { "" } }
                if let Some(after) = after {
                    <ins>{ after }</ins>
                }
            </span>
        </div>
    }
}
