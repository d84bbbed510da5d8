//! The images in use, and how each behaves.

use super::MOST_ROWS;
use crate::api::{Kind, Object, pod};
use crate::node::images::{Image, Reference};
use crate::phrase::Phrase;
use crate::runtime::ImageBehaviour;
use crate::say;
use crate::sim::World;
use crate::value::{Text, sorted};
use crate::workspace::page::State;

#[derive(PartialEq)]
pub struct ImagesView {
    pub images: Vec<ImageView>,
}

#[derive(PartialEq)]
pub struct ImageView {
    pub image: Text,
    /// What it does unless it is overridden.
    pub nature: Phrase,
    pub behaviour: Option<ImageBehaviour>,
}

impl ImagesView {
    pub fn of(state: &State) -> ImagesView {
        let world = state.playground.session.sim.world();
        let workloads = world
            .store()
            .all()
            .filter(|object| object.kind().template_path().is_some() || is_lone_pod(object))
            .take(MOST_ROWS);
        let containers =
            workloads.filter_map(|it| Some(it.at(&it.kind().pod_spec_path()?))).flat_map(pod::all_containers);
        let used = containers.map(|container| container.str_at("image"));
        let broken = world.environment.images.iter().map(|(image, _)| &**image);
        let mut names = sorted(used.chain(broken).collect(), &Ord::cmp);
        names.dedup();
        ImagesView { images: names.into_iter().map(|image| ImageView::of(world, image)).collect() }
    }
}

fn is_lone_pod(object: &Object) -> bool {
    object.kind() == Kind::Pod && object.controller().is_null()
}

impl ImageView {
    pub(in crate::workspace::view) fn of(world: &World, image: &str) -> ImageView {
        let reference = Reference::parse(image);
        let nature = match Image::of(&reference) {
            _ if !world.rules().runs_containers() => say!("is assumed to work"),
            _ if Image::is_missing(&reference) => say!("is in no registry"),
            known if known.is_known() => say!("runs its command"),
            _ => say!("is unknown, and assumed to work"),
        };
        ImageView { image: image.into(), nature, behaviour: world.environment.image_override(image) }
    }
}
