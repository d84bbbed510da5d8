//! The keys of the store, with the last step's writes first.

use super::MOST_ROWS;
use crate::api::Object;
use crate::shell::etcd_key;
use crate::value::{Text, sorted};
use crate::workspace::page::State;
use crate::workspace::view::Link;

#[derive(PartialEq)]
pub struct EtcdView {
    pub rows: Vec<EtcdRow>,
}

#[derive(PartialEq)]
pub struct EtcdRow {
    pub key: Link,
    /// A key that has just been deleted has none.
    pub revision: Option<Text>,
    pub is_fresh: bool,
}

impl EtcdView {
    pub fn of(state: &State) -> EtcdView {
        let playground = &state.playground;
        let store = playground.session.sim.world().store();
        let row = |object: &Object| EtcdRow {
            key: Link::new(object.key(), &etcd_key(object.key())),
            revision: store.get(object.key()).map(|stored| stored.at("metadata.resourceVersion").text()),
            is_fresh: false,
        };
        let written = playground.fresh.iter().rev().take(MOST_ROWS);
        let written = written.map(|change| EtcdRow { is_fresh: true, ..row(change.object()) });
        let others = store.all().filter(|object| playground.fresh_change(object).is_none()).take(MOST_ROWS).map(row);
        let mut rows = sorted(written.chain(others).collect(), &|a: &EtcdRow, b: &EtcdRow| {
            b.is_fresh.cmp(&a.is_fresh).then_with(|| a.key.text.cmp(&b.key.text))
        });
        rows.dedup();
        EtcdView { rows }
    }
}
