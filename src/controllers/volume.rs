//! The volume controller binds each claim to a volume, and has one provisioned if the claim's storage class can.

use crate::api::{Key, Kind, Object, Pod};
use crate::apiserver::{ApiResult, Change, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::value::quantity::Quantity;
use crate::{map, say};

const PROTECTION: &str = "kubernetes.io/pvc-protection";

pub const CONTROLLER: Controller = Controller {
    name: "persistentvolume-binder",
    title: || say!("Volume controller"),
    component: "persistentvolume-controller",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    let is_unsettled = |claim: &&Object| claim.is_deleting() || claim.str_at("status.phase") != "Bound";
    match (object.kind(), &change.after) {
        (Kind::PersistentVolumeClaim, Some(claim)) if is_unsettled(&claim) => watch.wake(claim.key()),
        (Kind::PersistentVolumeClaim, None) if object.has("spec.volumeName") => {
            watch.wake(&Key::new(Kind::PersistentVolume, "", object.str_at("spec.volumeName")));
        }
        (Kind::PersistentVolume | Kind::StorageClass, Some(_))
            if change.before.is_none() && !object.has("spec.claimRef") =>
        {
            if object.kind() == Kind::PersistentVolume {
                watch.wake(object.key());
            }
            cache
                .list(Kind::PersistentVolumeClaim, "")
                .iter()
                .filter(is_unsettled)
                .for_each(|claim| watch.wake(claim.key()));
        }
        (Kind::Pod, None) => {
            let claims = Pod(object)
                .claim_names()
                .filter_map(|name| cache.find(Kind::PersistentVolumeClaim, object.namespace(), name));
            claims.filter(|claim| claim.is_deleting()).for_each(|claim| watch.wake(claim.key()));
        }
        _ => {}
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(object) = cx.get(key) else { return cx.gone(key) };
    match key.kind {
        Kind::PersistentVolume => reclaim(cx, &object),
        _ if object.is_deleting() => let_go(cx, &object),
        _ if object.str_at("status.phase") == "Bound" => cx.rest(say!("Claim {name} has its volume.", name = key.name)),
        _ => bind(cx, &object),
    }
}

fn suitable_volume(store: &Store, claim: &Object) -> Option<Object> {
    let size = |volume: &Object| Quantity::of(volume.at("spec.capacity.storage")).units();
    let suits = |volume: &Object| match volume.at("spec.claimRef") {
        reserved if reserved.is_map() => reserved.str_at("uid") == claim.uid(),
        _ if claim.has("spec.volumeName") => claim.str_at("spec.volumeName") == volume.name(),
        _ => {
            volume.str_at("spec.storageClassName") == claim.str_at("spec.storageClassName")
                && size(volume) >= Quantity::of(claim.at("spec.resources.requests.storage")).units()
                && claim.items_at("spec.accessModes").iter().all(|mode| volume.at("spec.accessModes").holds(mode.str()))
        }
    };
    store
        .list(Kind::PersistentVolume, "")
        .into_iter()
        .filter(suits)
        .min_by_key(|volume| (!volume.has("spec.claimRef"), size(volume)))
}

fn bind(cx: &mut Context, claim: &Object) -> ApiResult<Requeue> {
    let (name, class_name, size) =
        (claim.name(), claim.str_at("spec.storageClassName"), claim.at("spec.resources.requests.storage"));
    cx.actual(say!("Claim {name} has no volume", name));
    cx.desired(say!("A volume of {size}", size = size.str()));
    let class = cx
        .cache()
        .find(Kind::StorageClass, "", class_name)
        .filter(|it| it.str_at("provisioner") != "kubernetes.io/no-provisioner");
    let volume = match (suitable_volume(cx.cache(), claim), class.cloned()) {
        (Some(volume), _) => cx.update(&volume, volume.with("spec.claimRef", claim.reference()))?,
        (None, Some(class)) => {
            cx.reason(say!("No free volume suits it, so storage class {class_name} provisions one.", class_name));
            let volume_name = format!("pvc-{}", claim.uid());
            let spec = map! {
                "capacity": map! {"storage": size},
                "accessModes": claim.at("spec.accessModes"),
                "claimRef": claim.reference(),
                "storageClassName": class_name,
                "persistentVolumeReclaimPolicy": class.get("reclaimPolicy"),
                "volumeMode": claim.at("spec.volumeMode"),
                "hostPath": map! {"path": format!("/var/lib/volumes/{volume_name}")},
            };
            cx.event(claim, "ProvisioningSucceeded", &format!("Successfully provisioned volume {volume_name}"));
            cx.create(Kind::PersistentVolume, map! {"metadata": map! {"name": volume_name}, "spec": spec})?
        }
        (None, None) => {
            match class_name {
                "" => cx.event(
                    claim,
                    "FailedBinding",
                    "no persistent volumes available for this claim and no storage class is set",
                ),
                _ => cx.warn(
                    claim,
                    "ProvisioningFailed",
                    &format!("storageclass.storage.k8s.io \"{class_name}\" not found"),
                ),
            }
            cx.did(say!("Claim {name} stays Pending: no volume suits it, and no storage class will make one.", name));
            return Ok(Requeue::Done);
        }
    };
    cx.update_status(&volume, &volume.with("status.phase", "Bound"))?;
    let claim = cx.update(claim, claim.with("spec.volumeName", volume.name()))?;
    let status =
        map! {"phase": "Bound", "accessModes": volume.at("spec.accessModes"), "capacity": volume.at("spec.capacity")};
    cx.update_status(&claim, &claim.with("status", status))?;
    cx.did(say!("Bound claim {name} to a volume.", name));
    Ok(Requeue::Done)
}

/// A claim that is being deleted stays for as long as a pod uses it.
fn let_go(cx: &mut Context, claim: &Object) -> ApiResult<Requeue> {
    let name = claim.name();
    let uses = |pod: &Object| !Pod(pod).node().is_empty() && Pod(pod).claim_names().any(|used| used == name);
    if let Some(user) = cx.cache().list(Kind::Pod, claim.namespace()).into_iter().find(uses) {
        return cx.rest(say!("Claim {name} cannot go while pod {pod} uses it.", name, pod = user.name()));
    }
    cx.update(claim, claim.without_finalizer(PROTECTION))?;
    cx.did(say!("No pod uses claim {name}, so its finalizer was removed.", name));
    Ok(Requeue::Done)
}

fn reclaim(cx: &mut Context, volume: &Object) -> ApiResult<Requeue> {
    let (name, reference) = (volume.name(), volume.at("spec.claimRef"));
    let claim = cx.cache().find(Kind::PersistentVolumeClaim, reference.str_at("namespace"), reference.str_at("name"));
    let phase = match claim {
        _ if !reference.has("uid") => "Available",
        Some(claim) if claim.uid() == reference.str_at("uid") => "Bound",
        _ => "Released",
    };
    if phase == "Released" && volume.str_at("spec.persistentVolumeReclaimPolicy") == "Delete" {
        cx.delete(volume)?;
        cx.did(say!("Deleted volume {name}: its claim is gone, and its policy is `Delete`.", name));
        return Ok(Requeue::Done);
    }
    cx.update_status(volume, &volume.with("status.phase", Value::from(phase)))?;
    cx.rest(say!("Volume {name} is {phase}.", name, phase))
}
