//! Saying, when an image first enters the cluster, that kubestep only assumes what it does.

use crate::api::{Key, Kind, pod};
use crate::kubectl::Kubectl;
use crate::node::images::{Image, Reference};
use crate::say;
use crate::value::Value;

impl Kubectl<'_> {
    pub(in crate::kubectl) fn mention_assumed_images(&mut self, key: &Key, object: &Value) {
        let Some(path) = key.kind.pod_spec_path().filter(|_| self.world.rules().runs_containers()) else { return };
        for image in pod::all_containers(object.at(&path)).map(|container| container.str_at("image")) {
            let reference = Reference::parse(image);
            let is_accounted_for = Image::of(&reference).is_known()
                || Image::is_missing(&reference)
                || self.world.environment.image_override(image).is_some()
                // Each Job has an outcome of its own, which would be believed.
                || key.kind != Kind::Job && self.world.nodes().has_pulled_anywhere(image);
            if !is_accounted_for {
                self.mention(say!(
                    "kubestep does not know {image}, and assumes that it works. `sim image` can make it fail.",
                    image
                ));
            }
        }
    }
}
