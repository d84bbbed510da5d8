//! A part of the explanation that unfolds on demand.

use crate::ui::store::Store;
use crate::ui::widgets::icon;
use crate::value::Text;
use crate::workspace::page::{Action, LayoutAction, OpenSections, Section};
use yew::prelude::*;

/// The state says whether it is open, so that it stays as it is from step to step. `gist` shows beside the title.
pub(super) fn fold(
    store: &Store,
    open: OpenSections,
    section: Section,
    title: Text,
    gist: Html,
    content: Html,
) -> Html {
    let onclick = store.callback(move |event: MouseEvent| {
        event.prevent_default();
        Action::Layout(LayoutAction::ToggleSection(section))
    });
    html! {
        <details class="fold" open={open.has(section)}>
            <summary {onclick}>{ icon("down") }<b>{ title }</b><span class="gist">{ gist }</span></summary>
            { content }
        </details>
    }
}
