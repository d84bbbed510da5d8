//! A Service with the switch for its traffic, and a lane for each revision that answers and each way of failing.

use super::row::name;
use crate::phrase::tr;
use crate::ui::store::Store;
use crate::ui::widgets::{colour, each, flag, span, switch, words};
use crate::workspace::view::picture::{Lane, ServiceView};
use yew::prelude::*;

pub(super) fn service(store: &Store, view: &ServiceView) -> Html {
    html! {
        <div key={view.name.born} class="service" data-flowing={flag(view.traffic.is_on)}>
            <div class="head">
                { name(store, &view.name) }
                { switch(store, tr("Traffic"), &view.traffic) }
                <div class="counts">
                    { each(&view.figures, &span) }
                    if let Some(failures) = &view.failures {
                        <span class="error">{ words(failures) }</span>
                    }
                </div>
            </div>
            { each(&view.lanes, &lane) }
        </div>
    }
}

fn lane(lane: &Lane) -> Html {
    html! {
        <p class="share" data-colour={lane.colour.map(colour)} data-lost={flag(lane.colour.is_none())}>
            <span class="belt" data-quarters={lane.percent.div_ceil(25).to_string()} />
            <span><b>{ format!("{}% ", lane.percent) }</b>{ words(&lane.destination) }</span>
        </p>
    }
}
