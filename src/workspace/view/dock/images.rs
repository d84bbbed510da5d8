//! The images in use, and how each behaves.

use super::MOST_ROWS;
use crate::api::pod;
use crate::runtime::ImageBehaviour;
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
    pub behaviour: ImageBehaviour,
}

impl ImagesView {
    pub fn of(state: &State) -> ImagesView {
        let world = state.playground.session.sim.world();
        let workloads = world.store().all().filter(|object| object.kind().template_path().is_some()).take(MOST_ROWS);
        let containers = workloads.flat_map(|workload| pod::all_containers(workload.template().get("spec")));
        let used = containers.map(|container| container.str_at("image"));
        let broken = world.environment.images.iter().map(|(image, _)| &**image);
        let mut names = sorted(used.chain(broken).collect(), &Ord::cmp);
        names.dedup();
        ImagesView { images: names.into_iter().map(|image| ImageView::of(world, image)).collect() }
    }
}

impl ImageView {
    pub(in crate::workspace::view) fn of(world: &World, image: &str) -> ImageView {
        ImageView { image: image.into(), behaviour: world.environment.image(image) }
    }
}
