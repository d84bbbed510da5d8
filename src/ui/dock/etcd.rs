//! The keys of the store.

use crate::phrase::tr;
use crate::ui::Props;
use crate::ui::store::use_store;
use crate::ui::widgets::{each, flag, link, table};
use crate::workspace::view::dock::{EtcdRow, EtcdView};
use yew::prelude::*;

#[function_component]
pub(super) fn Etcd(Props { view }: &Props<EtcdView>) -> Html {
    let store = &use_store();
    let row = |row: &EtcdRow| {
        html! {
            <tr data-fresh={flag(row.is_fresh)}>
                <td>{ link(store, &row.key) }</td>
                <td>{ row.revision.clone().unwrap_or_else(|| tr("deleted")) }</td>
            </tr>
        }
    };
    table(&[tr("Key (this step's writes first)"), tr("Revision")], each(&view.rows, &row))
}
