//! The one modal dialog, and what it can hold.

mod forms;
mod saved;
mod sharing;

use super::Props;
use super::hooks::{find, focus};
use super::store::use_store;
use super::widgets::icon_button;
use crate::phrase::tr;
use crate::workspace::page::{Action, DialogAction};
use crate::workspace::view::dialogs::DialogView;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

/// The element stays on the page while it is closed, so that the browser gives the focus back to what opened it.
#[function_component]
pub(super) fn Modal(Props { view }: &Props<DialogView>) -> Html {
    let (store, node) = (&use_store(), use_node_ref());
    let (title, content) = match &**view {
        DialogView::Closed => None,
        DialogView::Share(view) => Some((tr("Share this step"), sharing::share(store, view))),
        DialogView::Embed(view) => Some((tr("Embed in your page"), sharing::embed(store, view))),
        DialogView::Saved(all) => Some((tr("Saved work"), saved::list(store, all))),
        DialogView::NewOperator(refusal) => Some((tr("New operator"), forms::new_operator(store, refusal.clone()))),
        DialogView::LessonAddress => Some((tr("Open a lesson"), forms::lesson_address(store))),
    }
    .unzip();
    use_effect_with((node.clone(), title.is_some()), |(node, is_open)| {
        let Some(dialog) = node.cast::<HtmlDialogElement>() else { return };
        if *is_open {
            _ = dialog.show_modal();
            focus(find(&dialog, "input, [data-primary]"));
        } else {
            dialog.close();
        }
    });
    let close = || Action::Dialog(DialogAction::Close);
    html! {
        <dialog ref={node} aria-label={title.clone()} oncancel={store.callback(move |_| close())}>
            if let Some(title) = title {
                <div class="head"><h2>{ title }</h2>{ icon_button(store, "close", tr("Close"), close()) }</div>
            }
            { content }
        </dialog>
    }
}
