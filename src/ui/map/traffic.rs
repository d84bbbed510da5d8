//! Requests, which come down the outer edge of the map and turn into the nodes.

use crate::ui::widgets::{colour, each, flag, words};
use crate::workspace::view::map::{Stream, TrafficView};
use yew::prelude::*;

pub(super) fn title(view: &TrafficView) -> Html {
    html! {
        <>
            if let Some(failures) = &view.failures {
                <span class="error">{ words(failures) }</span>{ " · " }
            }
            { words(&view.source) }
        </>
    }
}

pub(super) fn streams(view: &TrafficView, rows: usize) -> Html {
    let stream = |stream: &Stream| {
        html! {
            <div
                class="stream"
                data-row={stream.row.map(|row| (row + 1).to_string())}
                data-colour={stream.colour.map(colour)}
                data-lost={flag(stream.colour.is_none())}
            >
                <i /><i />
            </div>
        }
    };
    html! { <div class="streams" data-rows={rows.to_string()} aria-hidden="true">{ each(&view.streams, &stream) }</div> }
}
