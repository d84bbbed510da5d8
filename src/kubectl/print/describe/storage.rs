//! Claims and volumes.

use super::{Page, pod};
use crate::api::{Kind, Object, PersistentVolume};
use crate::kubectl::print::cells::{self, computed};
use crate::kubectl::print::each;
use crate::sim::World;
use crate::value::Value;

const SOURCES: [&str; 4] = ["hostPath", "nfs", "local", "csi"];

fn finalizers(page: &mut Page, object: &Object) {
    page.row("Finalizers", &format!("[{}]", each(object.at("metadata.finalizers"), "").replace(',', " ")));
}

pub(super) fn claim(page: &mut Page, world: &World, claim: &Object) {
    page.value("StorageClass", claim.at("spec.storageClassName"));
    page.row("Status", &cells::status(claim));
    page.value("Volume", claim.at("spec.volumeName"));
    page.metadata(claim);
    finalizers(page, claim);
    page.value("Capacity", claim.at("status.capacity.storage"));
    page.row("Access Modes", &computed(claim, "ACCESS MODES", world.now()));
    page.value("VolumeMode", claim.at("spec.volumeMode"));
    let uses = |pod: &Object| !pod.at("spec.volumes").find("persistentVolumeClaim.claimName", claim.name()).is_null();
    page.list(
        "Used By",
        world
            .store()
            .list(Kind::Pod, claim.namespace())
            .into_iter()
            .filter(uses)
            .map(|pod| pod.name().into())
            .collect(),
    );
}

pub(super) fn volume(page: &mut Page, world: &World, volume: &Object) {
    let spec = volume.spec();
    finalizers(page, volume);
    page.value("StorageClass", spec.get("storageClassName"));
    page.row("Status", &cells::status(volume));
    page.row("Claim", &computed(volume, "CLAIM", world.now()));
    page.value("Reclaim Policy", spec.get("persistentVolumeReclaimPolicy"));
    page.row("Access Modes", &computed(volume, "ACCESS MODES", world.now()));
    page.fields(spec, "VolumeMode=volumeMode,Capacity=capacity.storage");
    let terms = PersistentVolume(volume).node_terms();
    page.line(if terms.is_empty() { "Node Affinity:\t<none>" } else { "Node Affinity:\t\n  Required Terms:\t" });
    let requirement = |it: &Value| {
        let values = it.entry("values").map(|values| format!(" [{}]", each(values, "").replace(',', ", ")));
        format!("{} {}{}", it.get("key"), it.str_at("operator").to_ascii_lowercase(), values.unwrap_or_default())
    };
    for (index, term) in terms.iter().enumerate() {
        page.list(&format!("    Term {index}"), term.items_at("matchExpressions").iter().map(requirement).collect());
    }
    page.value("Message", volume.at("status.message"));
    page.line("Source:");
    SOURCES.iter().filter(|kind| spec.has(kind)).for_each(|kind| pod::source(page, kind, spec.get(kind)));
}
