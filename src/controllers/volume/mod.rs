//! The volume controller binds each claim to a volume, and has one provisioned if the claim's storage class can.

use crate::api::{Claim, Key, Kind, Object, PersistentVolume, Pod, Reference, StorageClass};
use crate::apiserver::index::{Class, Query, Scope, Term};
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
    let is_unsettled = |claim: &&Object| claim.is_deleting() || !Claim(claim).is_bound();
    match (object.kind(), &change.after) {
        (Kind::PersistentVolumeClaim, Some(claim)) if is_unsettled(&claim) => watch.wake(claim.key()),
        (Kind::PersistentVolumeClaim, None) => {
            if let Some(volume) = Claim(object).volume_name() {
                watch.wake(&Key::new(Kind::PersistentVolume, "", volume));
            }
        }
        (Kind::PersistentVolume | Kind::StorageClass, Some(_))
            if change.before.is_none() && PersistentVolume(object).claim().is_none() =>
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
        _ if Claim(&object).is_bound() => cx.rest(say!("Claim {name} has its volume.", name = key.name)),
        _ => bind(cx, Claim(&object)),
    }
}

fn suitable_volume(store: &Store, claim: Claim) -> Option<Object> {
    let size = |volume: PersistentVolume| Quantity::of(volume.size()).units();
    let suits = |volume: &PersistentVolume| match (volume.claim(), claim.volume_name()) {
        (Some(reserved), _) => reserved.uid() == claim.uid(),
        (None, Some(wanted)) => wanted == volume.name(),
        (None, None) => {
            volume.class_name() == claim.class_name()
                && size(*volume) >= Quantity::of(claim.size()).units()
                && claim.access_modes().items().iter().all(|mode| volume.access_modes().holds(mode.str()))
        }
    };
    let file = |volume: &Object| {
        let holder = PersistentVolume(volume).claim().map_or(Term::None, |claim| claim.uid().into());
        vec![Class::of("claim", holder).at(&volume.key().name)]
    };
    let index = store.index(Scope::All(Kind::PersistentVolume, ""), Query::new("claims", &[]), &file);
    let volumes = index.members(&Class::of("claim", claim.uid())).chain(index.members(&Class::named("claim")));
    let suitable = volumes.map(PersistentVolume).filter(suits);
    suitable.min_by_key(|volume| (volume.claim().is_none(), size(*volume))).map(|volume| volume.0.clone())
}

fn bind(cx: &mut Context, claim: Claim) -> ApiResult<Requeue> {
    let (name, class_name, size) = (claim.name(), claim.class_name(), claim.size());
    cx.actual(say!("Claim {name} has no volume", name));
    cx.desired(say!("A volume of {size}", size = size.str()));
    let class = cx
        .cache()
        .find(Kind::StorageClass, "", class_name)
        .filter(|it| StorageClass(it).provisioner() != "kubernetes.io/no-provisioner");
    let volume = match (suitable_volume(cx.cache(), claim), class.cloned()) {
        (Some(volume), _) => cx.update(&volume, volume.with("spec.claimRef", claim.reference()))?,
        (None, Some(class)) => {
            cx.reason(say!("No free volume suits it, so storage class {class_name} provisions one.", class_name));
            let volume_name = format!("pvc-{}", claim.uid());
            let spec = map! {
                "capacity": map! {"storage": size},
                "accessModes": claim.access_modes(),
                "claimRef": claim.reference(),
                "storageClassName": class_name,
                "persistentVolumeReclaimPolicy": StorageClass(&class).reclaim_policy(),
                "volumeMode": claim.volume_mode(),
                "hostPath": map! {"path": format!("/var/lib/volumes/{volume_name}")},
            };
            cx.event(&claim, "ProvisioningSucceeded", &format!("Successfully provisioned volume {volume_name}"));
            cx.create(Kind::PersistentVolume, map! {"metadata": map! {"name": volume_name}, "spec": spec})?
        }
        (None, None) => {
            match class_name {
                "" => cx.event(
                    &claim,
                    "FailedBinding",
                    "no persistent volumes available for this claim and no storage class is set",
                ),
                _ => cx.warn(
                    &claim,
                    "ProvisioningFailed",
                    &format!("storageclass.storage.k8s.io \"{class_name}\" not found"),
                ),
            }
            cx.did(say!("Claim {name} stays Pending: no volume suits it, and no storage class will make one.", name));
            return Ok(Requeue::Done);
        }
    };
    cx.update_status(&volume, &volume.with("status.phase", "Bound"))?;
    let claim = cx.update(&claim, claim.with("spec.volumeName", volume.name()))?;
    let volume = PersistentVolume(&volume);
    let status = map! {"phase": "Bound", "accessModes": volume.access_modes(), "capacity": volume.capacity()};
    cx.update_status(&claim, &claim.with("status", status))?;
    cx.did(say!("Bound claim {name} to a volume.", name));
    Ok(Requeue::Done)
}

/// A claim that is being deleted stays for as long as a pod uses it.
fn let_go(cx: &mut Context, claim: &Object) -> ApiResult<Requeue> {
    let name = claim.name();
    let file = |pod: &Object| {
        let used = Pod(pod).claim_names().filter(|_| !Pod(pod).node().is_empty());
        used.map(|claim| Class::of("claim", claim).at(&pod.key().name)).collect()
    };
    let users = cx.cache().index(Scope::All(Kind::Pod, claim.namespace()), Query::new("claims", &[]), &file);
    let first_user = users.members(&Class::of("claim", name)).next().cloned();
    if let Some(user) = first_user {
        return cx.rest(say!("Claim {name} cannot go while pod {pod} uses it.", name, pod = user.name()));
    }
    cx.update(claim, claim.without_finalizer(PROTECTION))?;
    cx.did(say!("No pod uses claim {name}, so its finalizer was removed.", name));
    Ok(Requeue::Done)
}

fn reclaim(cx: &mut Context, volume: &Object) -> ApiResult<Requeue> {
    let name = volume.name();
    let exists = |claim: Reference| {
        let found = cx.cache().find(Kind::PersistentVolumeClaim, claim.namespace(), claim.name());
        found.is_some_and(|found| found.uid() == claim.uid())
    };
    let phase = match PersistentVolume(volume).claim().filter(|claim| !claim.uid().is_empty()) {
        None => "Available",
        Some(claim) if exists(claim) => "Bound",
        Some(_) => "Released",
    };
    if phase == "Released" && PersistentVolume(volume).reclaim_policy() == "Delete" {
        cx.delete(volume)?;
        cx.did(say!("Deleted volume {name}: its claim is gone, and its policy is `Delete`.", name));
        return Ok(Requeue::Done);
    }
    cx.update_status(volume, &volume.with("status.phase", Value::from(phase)))?;
    cx.rest(say!("Volume {name} is {phase}.", name, phase))
}
