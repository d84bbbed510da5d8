//! The ownership tree.

mod controls;
mod rows;
mod services;

pub use controls::{LoadView, WorkloadButton, WorkloadControls};
pub use rows::{Caption, PodView, PodsView, RowHead, RowView, Size};
pub use services::{Lane, ServiceView};

use crate::api::{Key, Kind, Object};
use crate::phrase::Phrase;
use crate::say;
use crate::workspace::Playground;
use crate::workspace::picture::{self, Card};
use std::rc::Rc;

#[derive(PartialEq)]
pub struct PictureView {
    pub cards: Vec<Rc<CardView>>,
    pub hidden_cards: usize,
    /// Pods that no workload on a card controls.
    pub strays: Option<PodsView>,
    /// Those that lead to pods.
    pub services: Vec<ServiceView>,
    /// ConfigMaps and the like.
    pub others: Vec<NameView>,
    /// The present step, and the last one.
    pub place: (usize, usize),
}

#[derive(PartialEq)]
pub struct CardView {
    pub name: NameView,
    pub figures: Vec<Phrase>,
    pub controls: WorkloadControls,
    pub load: Option<LoadView>,
    pub obstacle: Option<Phrase>,
    /// How many of a Job's completions have succeeded, and how many it wants.
    pub completions: Option<(i64, i64)>,
    pub rows: Vec<Rc<RowView>>,
    /// What to say if there are no rows.
    pub absence: Option<Phrase>,
}

/// An object's name, which opens it in the inspector.
#[derive(PartialEq)]
pub struct NameView {
    pub key: Key,
    /// Tells it from an earlier object of the same name.
    pub born: u64,
    pub is_fresh: bool,
    pub is_selected: bool,
    pub is_deleting: bool,
    pub gist: Option<Phrase>,
}

impl NameView {
    fn of(playground: &Playground, object: &Object) -> NameView {
        NameView {
            key: object.key().clone(),
            born: object.born(),
            is_fresh: playground.fresh_change(object).is_some(),
            is_selected: playground.selected.as_ref() == Some(object.key()),
            is_deleting: object.is_deleting(),
            gist: None,
        }
    }
}

impl PictureView {
    pub fn of(playground: &Playground) -> PictureView {
        let sim = &playground.session.sim;
        let picture = picture::draw(sim.world(), &playground.fresh);
        let other = |object| NameView { gist: picture::gist(sim.world(), object), ..NameView::of(playground, object) };
        let (services, others): (Vec<&Object>, Vec<&Object>) =
            picture.others.iter().partition(|object| ServiceView::suits(sim.world(), object));
        PictureView {
            cards: picture.cards.iter().map(|card| Rc::new(CardView::of(playground, card))).collect(),
            hidden_cards: picture.hidden_cards,
            strays: picture.strays.as_ref().map(|row| PodsView::of(playground, row)),
            services: services.into_iter().map(|service| ServiceView::of(playground, service)).collect(),
            others: others.into_iter().map(other).collect(),
            place: (sim.position(), sim.end()),
        }
    }
}

impl CardView {
    pub(super) fn of(playground: &Playground, card: &Card) -> CardView {
        let (session, workload) = (&playground.session, &card.workload);
        let absence = || match workload.kind() {
            Kind::Deployment => say!("No ReplicaSet yet"),
            Kind::CronJob => say!("No Job yet"),
            Kind::Custom(_) => say!("It owns no workload or pod"),
            _ => say!("No revision yet"),
        };
        let completions = workload.at("spec.completions").int();
        CardView {
            name: NameView::of(playground, workload),
            figures: card.figures.clone(),
            controls: WorkloadControls::of(session, workload),
            load: card.autoscaler.as_ref().map(|autoscaler| LoadView::of(session, workload, autoscaler)),
            obstacle: card.obstacle.clone(),
            completions: completions.map(|wanted| (workload.int_at("status.succeeded"), wanted.max(1))),
            rows: card.rows.iter().map(|row| Rc::new(RowView::of(playground, row))).collect(),
            absence: card.rows.is_empty().then(absence),
        }
    }
}
