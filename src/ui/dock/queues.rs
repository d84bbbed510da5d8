//! What waits for each controller, and the ways to break it.

use crate::phrase::tr;
use crate::say;
use crate::ui::Props;
use crate::ui::store::use_store;
use crate::ui::widgets::{badge, each, link, muted, span, switch, table, words};
use crate::workspace::view::dock::{QueueView, QueuesView};
use yew::prelude::*;

#[function_component]
pub(super) fn Queues(Props { view }: &Props<QueuesView>) -> Html {
    let store = &use_store();
    let row = |queue: &QueueView| {
        html! {
            <tr>
                <td>{ words(&queue.controller) }</td>
                <td class="keys">
                    { each(&queue.keys, &|key| link(store, key)) }
                    { queue.more_keys.as_ref().map(muted) }
                    { (queue.backlog > 0).then(|| badge(&say!("{count:change} not seen yet", count = queue.backlog))) }
                </td>
                <td>{ queue.next_timer.as_ref().map(span) }</td>
                <td class="actions">
                    { switch(store, tr("Pause"), &queue.pause) }
                    { switch(store, tr("Delay cache"), &queue.delay) }
                    { switch(store, tr("Crash mid-write"), &queue.crash) }
                </td>
            </tr>
        }
    };
    table(&[tr("Controller"), tr("Queued"), tr("Next timer"), tr("Break it")], each(&view.queues, &row))
}
