//! What the trees of Services and EndpointSlices mean.

use super::view::view;
use super::{Object, Selector};
use crate::value::{Text, Value};

view! {
    pub(crate) Service(Object) {
        /// Without them, its endpoints are written by hand.
        selected_labels: Option<&'a Value> = "spec.selector";
        ports: Vec<ServicePort<'a>> = "spec.ports";
        publishes_unready: bool = "spec.publishNotReadyAddresses";
    }
}

impl Service<'_> {
    pub fn selector(self) -> Option<Selector> {
        self.selected_labels().map(Selector::of_labels)
    }

    pub fn selects(self, labels: &Value) -> bool {
        let is_there = |(key, value): &(Text, Value)| labels.entry(key).is_some_and(|own| own.str() == value.str());
        self.selected_labels().is_some_and(|wanted| wanted.entries().iter().all(is_there))
    }
}

view! {
    pub(crate) ServicePort(Value) {
        name: &'a str = "name";
        protocol: &'a Value = "protocol";
        /// A number, or the name of a container's port.
        target: &'a Value = "targetPort";
    }
}

view! {
    pub(crate) EndpointSlice(Object) {
        endpoints: Vec<Endpoint<'a>> = "endpoints";
    }
}

view! {
    pub(crate) Endpoint(Value) {
        is_ready: bool = "conditions.ready";
    }
}
