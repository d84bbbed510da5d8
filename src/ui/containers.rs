//! A pod's containers, in its inspector.

use super::widgets::{badge, each, flag, remark, words};
use crate::phrase::tr;
use crate::say;
use crate::value::Text;
use crate::workspace::view::containers::{ContainerView, Verdict};
use yew::prelude::*;

pub(super) fn containers(views: &[ContainerView]) -> Html {
    html! { <ul class="containers">{ each(views, &container) }</ul> }
}

fn container(view: &ContainerView) -> Html {
    let restarts = (view.restarts > 0).then(|| say!("{restarts:restart}", restarts = view.restarts));
    html! {
        <li>
            <div class="head">
                <strong>{ view.name.clone() }</strong>
                <code>{ view.image.clone() }</code>
                { view.role.as_ref().map(badge) }
                { restarts.as_ref().map(badge) }
            </div>
            { verdict(&view.state) }
            { each(&view.probes, &verdict) }
            { view.command.as_ref().map(remark) }
            { view.log.as_ref().map(|text| log(tr("Log"), text, true)) }
            { view.previous_log.as_ref().map(|text| log(tr("Log before the last restart"), text, false)) }
        </li>
    }
}

fn verdict(Verdict { words: phrase, is_good }: &Verdict) -> Html {
    let (is_good, is_bad) = (*is_good == Some(true), *is_good == Some(false));
    html! { <p class="finding" data-good={flag(is_good)} data-bad={flag(is_bad)}><span>{ words(phrase) }</span></p> }
}

fn log(title: Text, text: &Text, open: bool) -> Html {
    html! {
        <details {open}>
            <summary>{ title }</summary>
            if text.is_empty() {
                { remark(&say!("It has printed nothing.")) }
            } else {
                <div class="container-log" tabindex="0"><pre>{ text.clone() }</pre></div>
            }
        </details>
    }
}
