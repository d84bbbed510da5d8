//! The last step, explained, with what comes next and what led up to it.

mod fold;
mod step;

use super::Props;
use super::hooks::{scroll_to_start, use_scrolling};
use super::store::{Store, use_store};
use super::why::cure;
use super::widgets::{aria, badge, each, icon, paragraph, span, words};
use crate::phrase::tr;
use crate::say;
use crate::workspace::page::{Action, LayoutAction, Section, TransportAction};
use crate::workspace::view::explanation::{EarlierStep, ExplanationView, Queued, StoryLine};
use fold::fold;
use step::Step;
use yew::prelude::*;

#[function_component]
pub(super) fn Explanation(Props { view }: &Props<ExplanationView>) -> Html {
    let store = &use_store();
    let node = use_scrolling(view.place, Callback::from(scroll_to_start));
    let story = || html! { <div class="story">{ each(&view.story, &|line| story_line(store, line)) }</div> };
    let open = view.open_sections;
    let next_up = view.queued.first().map(|first| words(&first.controller)).unwrap_or_default();
    html! {
        <aside ref={node} class="explanation" role="region" aria-label={tr("This step")} tabindex="0">
            if let Some(coach) = &view.coach {
                <div class="coach">
                    { coach.context.as_ref().map(paragraph) }
                    <p class="next">{ words(&coach.advice) }</p>
                    { cure(store, coach.command.as_ref()) }
                </div>
            }
            if let Some(view) = view.step.clone() {
                <Step {view} />
            }
            { fold(store, open, Section::Queue, tr("Queued now"), next_up, queue(view)) }
            if !view.story.is_empty() {
                { fold(store, open, Section::Story, tr("Before this"), Html::default(), story()) }
            }
        </aside>
    }
}

fn queue(view: &ExplanationView) -> Html {
    let entry = |queued: &Queued| {
        html! {
            <li>
                { icon("next") }
                { span(&queued.controller) }
                <code>{ queued.name.clone() }</code>
                { queued.is_paused.then(|| badge(&say!("paused"))) }
            </li>
        }
    };
    html! {
        <ul class="queue">
            { each(&view.queued, &entry) }
            if let Some(rest) = &view.queue_rest {
                <li class="muted">{ words(rest) }</li>
            }
        </ul>
    }
}

fn story_line(store: &Store, line: &StoryLine) -> Html {
    match line {
        StoryLine::Step(step) => earlier_step(store, step),
        StoryLine::Folded { is_set_up, latest, count, steps } => {
            let name = if *is_set_up { say!("The set-up") } else { say!("{count:folded step}", count) };
            let is_open = !steps.is_empty();
            let onclick = store.on_click(Action::Layout(LayoutAction::Unfold((!is_open).then_some(*latest))));
            html! {
                <div key={*latest}>
                    <button class="folded" aria-expanded={aria(is_open)} {onclick}>
                        { icon("down") }{ span(&name) }
                    </button>
                    { each(steps, &|step| earlier_step(store, step)) }
                </div>
            }
        }
    }
}

fn earlier_step(store: &Store, EarlierStep { position, actor, headline }: &EarlierStep) -> Html {
    html! {
        <button key={*position} onclick={store.on_click(Action::Transport(TransportAction::Explain(*position)))}>
            <span class="muted">{ *position }</span>
            <span><strong>{ words(actor) }</strong>{ " " }{ words(headline) }</span>
        </button>
    }
}
