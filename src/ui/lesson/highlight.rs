//! Brings what a lesson points at into view. `static/styles/lesson.css` draws the frame around it.

use crate::ui::hooks::{find, reveal, use_scrolling};
use crate::workspace::view::lesson::Highlight;
use std::iter::successors;
use web_sys::Element;
use yew::prelude::*;

/// For the parts that lie in a panel that scrolls. A whole panel is always in view.
fn selector(name: &str) -> Option<&'static str> {
    Some(match name {
        "loop" => ".loop",
        "queued" => ".queue",
        "figures" => ".figures",
        "actions" => ".picture .actions",
        "revisions" => ".picture .row",
        "pods" => ".picture .pods",
        _ => return None,
    })
}

/// For the element that holds all panels. It scrolls them, and never the page, on which the lesson is being read.
#[hook]
pub(in crate::ui) fn use_highlight(highlight: Option<Highlight>) -> NodeRef {
    let wanted = highlight.as_ref().and_then(|highlight| selector(highlight.name));
    let show = Callback::from(move |frame: Element| {
        let Some(part) = wanted.and_then(|selector| find(&frame, selector)) else { return };
        let panels =
            successors(part.parent_element(), |part| part.parent_element()).take_while(|panel| *panel != frame);
        panels.for_each(|panel| reveal(&panel, &part));
    });
    use_scrolling(highlight, show)
}
