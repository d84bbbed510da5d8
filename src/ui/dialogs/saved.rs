//! The work that this browser has stored.

use crate::phrase::{Phrase, tr};
use crate::say;
use crate::ui::store::Store;
use crate::ui::widgets::{badge, button, each, plain, remark};
use crate::value::Text;
use crate::workspace::page::{Action, DialogAction, SavedWork};
use crate::workspace::saving::FileKind;
use yew::prelude::*;

pub(super) fn list(store: &Store, all: &[SavedWork]) -> Html {
    let about =
        say!("Work is saved in this browser as you go. Each tab, link and example that you work on has its own entry.");
    html! {
        <div>
            { remark(&about) }
            <ul class="saved">{ each(all, &|work| entry(store, work)) }</ul>
            <div class="actions">{ button(store, tr("Import a file"), Action::ChooseFiles(Some(FileKind::Work))) }</div>
        </div>
    }
}

fn entry(store: &Store, work: &SavedWork) -> Html {
    let act = |label: Text, action: fn(Text) -> DialogAction, disabled| {
        html! { <button {disabled} onclick={store.on_click(Action::Dialog(action(work.slot.clone())))}>{ label }</button> }
    };
    let about = say!("{when} · step {position}", when = Phrase::verbatim(&work.when), position = work.position);
    html! {
        <li>
            <div>
                <strong>{ work.title.clone() }</strong>
                { work.is_present.then(|| badge(&say!("in this tab"))) }
                if !work.when.is_empty() {
                    <p class="muted">{ plain(&about) }</p>
                }
            </div>
            <div class="actions">
                { act(tr("Open"), DialogAction::OpenSaved, work.is_present) }
                { act(tr("Export"), DialogAction::ExportSaved, false) }
                { act(tr("Delete"), DialogAction::DeleteSaved, work.is_present) }
            </div>
        </li>
    }
}
