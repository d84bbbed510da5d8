//! The lesson's column: its prose, its tasks, and the way through its parts.

mod highlight;
mod markdown;
mod task;

pub(super) use highlight::use_highlight;

use super::hooks::{find, reveal, scroll_to_start, use_scrolling};
use super::store::{Store, use_store};
use super::widgets::{aria, checkbox, each, flag, icon_button, plain, primary_button};
use super::{Props, browser};
use crate::phrase::tr;
use crate::say;
use crate::value::Text;
use crate::workspace::page::{Action, LayoutAction, LessonAction};
use crate::workspace::view::lesson::LessonView;
use markdown::prose;
use task::Task;
use web_sys::Element;
use yew::prelude::*;

#[function_component]
pub(super) fn Lesson(Props { view }: &Props<LessonView>) -> Html {
    let store = &use_store();
    let reading = use_reading(view);
    let part = &view.lesson.parts[view.part];
    let previous = store.on_click(Action::Lesson(LessonAction::TurnTo(view.part.saturating_sub(1))));
    let (onward_label, onward) = &view.onward;
    html! {
        <section class="lesson" role="region" aria-label={tr("Lesson")}>
            <div class="head">
                <span>{ &view.title }</span>
                if !view.is_embedded {
                    if !view.done_parts.is_empty() {
                        { icon_button(store, "reset", tr("Clear progress"), Action::Lesson(LessonAction::ClearProgress)) }
                    }
                    { icon_button(store, "close", tr("Leave the lesson"), Action::Lesson(LessonAction::Leave)) }
                }
            </div>
            { parts(store, view) }
            <div ref={reading} class="reading" tabindex="0">
                <h2>{ &part.title }</h2>
                { prose(store, view.last_run.as_ref(), &part.prose) }
                <div aria-live="polite">{ each(&view.tasks, &|task| html! { <Task view={task.clone()} /> }) }</div>
            </div>
            <div class="foot">
                <button disabled={view.part == 0} onclick={previous}>{ tr("Previous") }</button>
                if !view.is_embedded {
                    { checkbox(store, tr("All panels"), view.shows_all_panels, Action::Layout(LayoutAction::ToggleAllPanels)) }
                }
                { primary_button(store, plain(onward_label), onward.clone(), view.is_part_done) }
            </div>
        </section>
    }
}

fn parts(store: &Store, view: &LessonView) -> Html {
    let stops = view.lesson.parts.iter().enumerate().map(|(index, part)| {
        let is_done = view.done_parts.contains(&index);
        let name = if is_done { format!("{} ({})", part.title, tr("Done")) } else { part.title.clone() };
        html! {
            <button
                aria-label={name.clone()}
                title={name}
                aria-current={aria(index == view.part)}
                data-done={flag(is_done)}
                onclick={store.on_click(Action::Lesson(LessonAction::TurnTo(index)))}
            />
        }
    });
    let name = plain(&say!("Part {number} of {count}", number = view.part + 1, count = view.lesson.parts.len()));
    html! { <div class="parts" role="group" aria-label={name.clone()} title={name}>{ for stops }</div> }
}

/// How far the reader has got.
#[derive(Clone, PartialEq)]
struct Place {
    lesson: Text,
    part: usize,
    tasks: usize,
}

/// Shows a new part from its top, and after that what each task adds.
#[hook]
fn use_reading(view: &LessonView) -> NodeRef {
    let place = Place { lesson: view.id.clone(), part: view.part, tasks: view.tasks.len() };
    let last_place = use_mut_ref(|| None::<Place>);
    let progress = view.tasks.last().map(|task| (task.outcome, task.answer, task.hints_shown));
    // Presenter mode's larger text would push the task out of view.
    let watched = (place.clone(), progress, view.is_presenting);
    let follow = Callback::from(move |reading: Element| {
        let last = last_place.replace(Some(place.clone()));
        let Some(last) = last.filter(|last| last.lesson == place.lesson && last.part == place.part) else {
            // On a narrow page the column has no scroll bar of its own, and is at the top.
            browser::window().scroll_to_with_x_and_y(0.0, 0.0);
            return scroll_to_start(reading);
        };
        let reveal_end = |task| find(&reading, task).inspect(|end| reveal(&reading, end));
        reveal_end(".task:last-child > :last-child");
        // The verdict on the task just done comes before the next task.
        if last.tasks != place.tasks {
            reveal_end(".task:nth-last-child(2) > :last-child");
        }
    });
    use_scrolling(watched, follow)
}
