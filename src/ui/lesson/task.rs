//! A goal or a question, with its hints and its verdict.

use super::markdown::{markdown, prose};
use crate::phrase::tr;
use crate::ui::Props;
use crate::ui::store::use_store;
use crate::ui::widgets::{aria, button, flag, icon, plain};
use crate::workspace::page::{Action, LessonAction};
use crate::workspace::view::lesson::{Outcome, TaskView};
use yew::prelude::*;

#[function_component]
pub(super) fn Task(Props { view }: &Props<TaskView>) -> Html {
    let (store, task) = (&use_store(), view.task());
    let last_run = view.last_run.as_ref();
    let is_done = view.outcome != Outcome::Open;
    let (state, symbol) = match view.outcome {
        Outcome::Open => ("open", "flag"),
        Outcome::Done => ("done", "check"),
        Outcome::Missed => ("missed", "flag"),
    };
    let choices = task.choices.iter().enumerate().map(|(choice, words)| {
        let is_right = is_done && choice == task.answer;
        html! {
            <button
                aria-pressed={aria(view.answer == Some(choice))}
                aria-disabled={aria(view.answer.is_some())}
                data-right={flag(is_right)}
                onclick={store.on_click(Action::Lesson(LessonAction::Answer { task: view.index, choice }))}
            >
                <span>{ markdown(store, None, words) }</span>
                if is_right {
                    <span class="unseen">{ tr("The right answer") }</span>
                }
            </button>
        }
    });
    html! {
        <section class="task" data-state={state}>
            <p class="state">{ icon(symbol) }{ plain(&view.label) }</p>
            <h3>{ markdown(store, None, &task.title) }</h3>
            { prose(store, last_run, &task.prose) }
            <div class="answers">{ for choices }</div>
            { prose(store, last_run, &task.hints[..view.hints_shown]) }
            if let Some((label, action)) = &view.help {
                <div class="actions">
                    if let Some(nudge) = &view.nudge {
                        <span class="next">{ plain(nudge) }</span>
                    }
                    { button(store, plain(label), Action::Lesson(action.clone())) }
                </div>
            }
            { is_done.then(|| prose(store, last_run, &task.afterword)) }
        </section>
    }
}
