//! What components need of the document beyond drawing: a field's value, listeners on the window, and scrolling.

use super::browser;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

/// The room that is left around what has been scrolled into view, in pixels.
const SCROLL_MARGIN: f64 = 8.0;

/// The value of the input, select or text area that an event came from.
pub(super) fn value_of(event: &Event) -> String {
    event.target_dyn_into::<Element>().map(|field| value(&field)).unwrap_or_default()
}

fn value(field: &Element) -> String {
    let of_input = field.dyn_ref().map(HtmlInputElement::value);
    let of_select = || field.dyn_ref().map(HtmlSelectElement::value);
    of_input.or_else(of_select).or_else(|| field.dyn_ref().map(HtmlTextAreaElement::value)).unwrap_or_default()
}

fn set_value(field: &Element, text: &str) {
    if let Some(input) = field.dyn_ref::<HtmlInputElement>() {
        input.set_value(text);
    } else if let Some(select) = field.dyn_ref::<HtmlSelectElement>() {
        select.set_value(text);
    } else if let Some(area) = field.dyn_ref::<HtmlTextAreaElement>() {
        area.set_value(text);
    }
}

/// Gives a field the page's value when that or `round` changes. Yew's `value` would undo typing at every draw.
#[hook]
pub(super) fn use_value(text: AttrValue, round: usize) -> NodeRef {
    let node = use_node_ref();
    use_effect_with((node.clone(), text, round), |(node, text, _)| {
        if let Some(field) = node.cast::<Element>().filter(|field| value(field) != **text) {
            set_value(&field, text);
        }
    });
    node
}

/// A field, and its listener. If the page does not take what the user has entered, the page's value comes back.
#[hook]
pub(super) fn use_field(text: AttrValue, on_value: Callback<String>) -> (NodeRef, Callback<Event>) {
    let entries = use_state(|| 0_usize);
    let node = use_value(text, *entries);
    let listener = Callback::from(move |event: Event| {
        on_value.emit(value_of(&event));
        entries.set(*entries + 1);
    });
    (node, listener)
}

/// Listens on the window for as long as the component is on the page.
#[hook]
pub(super) fn use_window_event(name: &'static str, listener: Callback<Event>) {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(listener);
    use_effect_with(name, move |name| {
        let options = EventListenerOptions::enable_prevent_default();
        let listening = EventListener::new_with_options(&browser::window(), *name, options, move |event| {
            let listener = latest.borrow().clone();
            listener.emit(event.clone());
        });
        move || drop(listening)
    });
}

/// Scrolls an element when `place` has changed. That needs the layout, so it waits for the frame that has it anyway.
#[hook]
pub(super) fn use_scrolling<T: PartialEq + 'static>(place: T, scroll: Callback<Element>) -> NodeRef {
    let node = use_node_ref();
    let scrolled = node.clone();
    use_effect_with(place, move |_| {
        let frame = gloo_render::request_animation_frame(move |_| {
            if let Some(element) = scrolled.cast() {
                scroll.emit(element);
            }
        });
        move || drop(frame)
    });
    node
}

pub(super) fn scroll_to_start(panel: Element) {
    panel.scroll_to_with_x_and_y(0.0, 0.0);
}

/// Scrolls the panel, and never the page, by as little as shows the element or its top.
pub(super) fn reveal(panel: &Element, element: &Element) {
    let (view, wanted) = (panel.get_bounding_client_rect(), element.get_bounding_client_rect());
    let to_top = wanted.top() - view.top() - SCROLL_MARGIN;
    let to_bottom = (wanted.bottom() - view.bottom() + SCROLL_MARGIN).max(0.0);
    panel.scroll_by_with_x_and_y(0.0, to_top.min(to_bottom));
}

pub(super) fn find(parent: &Element, selector: &str) -> Option<Element> {
    parent.query_selector(selector).ok().flatten()
}

pub(super) fn closest(element: &Element, selector: &str) -> Option<Element> {
    element.closest(selector).ok().flatten()
}

pub(super) fn focus(element: Option<Element>) {
    if let Some(element) = element.and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok()) {
        _ = element.focus();
    }
}
