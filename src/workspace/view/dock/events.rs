//! The latest events.

use super::MOST_ROWS;
use crate::api::Time;
use crate::apiserver::Event;
use crate::kubectl::print::describe::event_age;
use crate::value::Text;
use crate::workspace::page::State;
use crate::workspace::view::Link;

#[derive(PartialEq)]
pub struct EventsView {
    /// Latest first.
    pub events: Vec<EventView>,
}

#[derive(PartialEq)]
pub struct EventView {
    pub age: String,
    pub severity: &'static str,
    pub reason: Text,
    pub about: Link,
    pub message: Text,
}

impl EventsView {
    pub fn of(state: &State) -> EventsView {
        let world = state.playground.session.sim.world();
        let latest = world.api.events.latest(MOST_ROWS, world.now());
        EventsView { events: latest.into_iter().rev().map(|event| EventView::of(event, world.now())).collect() }
    }
}

impl EventView {
    pub(in crate::workspace::view) fn of(event: &Event, now: Time) -> EventView {
        let about = &event.about;
        EventView {
            age: event_age(event, now),
            severity: event.severity_name(),
            reason: Text::from(&*event.reason),
            about: Link::new(about, &format!("{}/{}", about.kind.name().to_ascii_lowercase(), about.name)),
            message: Text::from(&*event.message),
        }
    }
}
