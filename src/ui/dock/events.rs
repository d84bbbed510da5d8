//! The latest events.

use crate::phrase::tr;
use crate::ui::Props;
use crate::ui::store::use_store;
use crate::ui::widgets::{each, link, table};
use crate::workspace::view::dock::{EventView, EventsView};
use yew::prelude::*;

#[function_component]
pub(super) fn Events(Props { view }: &Props<EventsView>) -> Html {
    let store = &use_store();
    let row = |event: &EventView| {
        html! {
            <tr data-severity={event.severity}>
                <td>{ &event.age }</td>
                <td>{ event.severity }</td>
                <td>{ event.reason.clone() }</td>
                <td>{ link(store, &event.about) }</td>
                <td>{ event.message.clone() }</td>
            </tr>
        }
    };
    table(&[tr("Last seen"), tr("Type"), tr("Reason"), tr("Object"), tr("Message")], each(&view.events, &row))
}
