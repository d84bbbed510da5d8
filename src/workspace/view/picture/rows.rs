//! A row of a card: a revision or a Job, and its pods.

use super::NameView;
use crate::api::{Key, Kind, Object, Pod};
use crate::kubectl::print::columns;
use crate::phrase::Phrase;
use crate::value::Text;
use crate::workspace::Playground;
use crate::workspace::picture::{Row, State, short_name};
use std::rc::Rc;

/// In a row with more pods, each is only its glyph.
const MOST_CAPTIONED: usize = 16;
const MOST_CLAIMS: usize = 2;

#[derive(PartialEq)]
pub struct RowView {
    pub head: Option<RowHead>,
    pub colour: i64,
    /// The last step made it.
    pub is_new: bool,
    /// An old revision with no pods.
    pub is_idle: bool,
    pub pods: Option<PodsView>,
}

#[derive(PartialEq)]
pub struct RowHead {
    pub revision: Option<i64>,
    pub name: NameView,
    pub images: String,
    pub size: Option<Size>,
}

#[derive(PartialEq)]
pub enum Size {
    /// With what it was, if the last step changed it.
    Replicas {
        was: Option<i64>,
        now: i64,
    },
    JobStatus(String),
}

#[derive(PartialEq)]
pub struct PodsView {
    pub pods: Vec<Rc<PodView>>,
    /// In the place of `pods`, when there are too many.
    pub counts: Vec<(State, usize)>,
    pub is_dense: bool,
}

#[derive(PartialEq)]
pub struct PodView {
    pub key: Key,
    pub born: u64,
    pub state: State,
    pub status: Phrase,
    pub is_fresh: bool,
    pub is_new: bool,
    pub is_selected: bool,
    pub caption: Option<Caption>,
}

#[derive(PartialEq)]
pub struct Caption {
    pub short_name: Text,
    pub node: Text,
    pub claims: Vec<Text>,
}

fn is_new(playground: &Playground, object: &Object) -> bool {
    playground.fresh_change(object).is_some_and(|change| change.before.is_none())
}

impl RowView {
    pub(super) fn of(playground: &Playground, row: &Row) -> RowView {
        let has_pods = !row.pods.is_empty() || !row.counts.is_empty();
        let head = |object| RowHead {
            revision: (row.revision > 0).then_some(row.revision),
            name: NameView::of(playground, object),
            images: row.images.clone(),
            size: size(playground, object),
        };
        RowView {
            head: row.object.as_ref().map(head),
            colour: row.colour,
            is_new: row.object.as_ref().is_some_and(|object| is_new(playground, object)),
            is_idle: !has_pods && !row.is_current,
            pods: has_pods.then(|| PodsView::of(playground, row)),
        }
    }
}

fn size(playground: &Playground, object: &Object) -> Option<Size> {
    match object.kind() {
        Kind::ReplicaSet => {
            let was = playground.fresh_change(object).map(|change| change.before.as_ref().map_or(0, Object::replicas));
            Some(Size::Replicas { was: was.filter(|was| *was != object.replicas()), now: object.replicas() })
        }
        Kind::Job => Some(Size::JobStatus(columns::status(object))),
        _ => None,
    }
}

impl PodsView {
    pub(super) fn of(playground: &Playground, row: &Row) -> PodsView {
        let is_dense = row.pods.len() > MOST_CAPTIONED;
        let pods = row.pods.iter().map(|(pod, state)| PodView {
            key: pod.key().clone(),
            born: pod.born(),
            state: *state,
            status: state.label(Some(pod)),
            is_fresh: playground.fresh_change(pod).is_some(),
            is_new: is_new(playground, pod),
            is_selected: playground.selected.as_ref() == Some(pod.key()),
            caption: (!is_dense).then(|| Caption::of(Pod(pod))),
        });
        PodsView { pods: pods.map(Rc::new).collect(), counts: row.counts.clone(), is_dense }
    }
}

impl Caption {
    fn of(pod: Pod) -> Caption {
        let claims = pod.claim_names().take(MOST_CLAIMS).map(Text::from).collect();
        Caption { short_name: short_name(pod.0).into(), node: pod.node().into(), claims }
    }
}
