//! Why a file that differs from the cluster should not simply be applied.

use crate::api::{LAST_APPLIED, Object, pod};
use crate::diagnosis::is_bad_image;
use crate::kubectl::Applied;
use crate::phrase::Phrase;
use crate::say;
use crate::sim::World;

fn images(object: &Object) -> Vec<&str> {
    let containers = object.kind().pod_spec_path().map(|path| pod::all_containers(object.at(&path)));
    containers.into_iter().flatten().map(|container| container.str_at("image")).collect()
}

pub(super) fn of(world: &World, Applied { before, after, .. }: &Applied) -> Option<Phrase> {
    let (before, name) = (before.as_ref()?, after.name());
    if let Some(image) = images(after).into_iter().find(|it| is_bad_image(world, it) && !images(before).contains(it)) {
        return Some(say!("The file has the image {image}, which does not work. Change it before you apply.", image));
    }
    let is_unedited = before.annotation(LAST_APPLIED) == after.annotation(LAST_APPLIED);
    (is_unedited && before.spec() != after.spec()).then(|| {
        say!("{name} has been changed since the file was applied. Applying it again would take that back.", name)
    })
}
