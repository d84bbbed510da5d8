//! The notices that float below the top bar.

use super::Props;
use super::store::{Store, use_store};
use super::widgets::{button, icon_button, plain, span, words};
use crate::phrase::tr;
use crate::say;
use crate::workspace::page::Action;
use crate::workspace::view::header::NoticesView;
use yew::prelude::*;

#[function_component]
pub(super) fn Notices(Props { view }: &Props<NoticesView>) -> Html {
    let store = &use_store();
    let dismiss = |action| icon_button(store, "close", tr("Dismiss"), action);
    let long_run = view.long_run.map(|run| {
        let step = say!("Step {position}", position = run.position);
        progress(store, run.share, html! { <span aria-hidden="true">{ words(&step) }</span> })
    });
    html! {
        <div class="notice" role="status">
            { view.download.as_ref().map(|what| progress(store, None, span(what))) }
            { long_run }
            if let Some(notice) = &view.notice {
                <div>{ span(notice) }{ dismiss(Action::Dismiss) }</div>
            }
            if let Some((offer, label)) = &view.rules_offer {
                <div>
                    { span(offer) }
                    { button(store, plain(label), Action::AdoptLatestRules) }
                    { dismiss(Action::DeclineLatestRules) }
                </div>
            }
        </div>
    }
}

fn progress(store: &Store, share: Option<(usize, usize)>, caption: Html) -> Html {
    let (done, all) = share.map(|(done, all)| (done.to_string(), all.to_string())).unzip();
    html! {
        <div>
            <progress aria-label={tr("Progress")} title={tr("Progress")} max={all} value={done} />
            { caption }
            { button(store, tr("Stop"), Action::Stop) }
        </div>
    }
}
