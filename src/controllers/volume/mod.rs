//! The volume controller binds each claim to a volume, and has one provisioned if the claim's storage class can.

pub(crate) mod matching;

use crate::api::{Claim, Key, Kind, Object, PersistentVolume, Pod, Reference, StorageClass};
use crate::apiserver::index::{Class, Query, Scope};
use crate::apiserver::{ApiResult, Change};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::{map, say};

const PROTECTION: &str = "kubernetes.io/pvc-protection";
const BOUND_BY_CONTROLLER: &str = "pv.kubernetes.io/bound-by-controller";

pub const CONTROLLER: Controller = Controller {
    name: "persistentvolume-binder",
    title: || say!("Volume controller"),
    component: "persistentvolume-controller",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn is_unsettled(claim: &&Object) -> bool {
    claim.is_deleting() || !Claim(claim).is_bound()
}

fn wake_unsettled(watch: &mut Watch) {
    let claims = watch.cache.list(Kind::PersistentVolumeClaim, "");
    claims.iter().filter(is_unsettled).for_each(|claim| watch.wake(claim.key()));
}

fn follow_volume(watch: &mut Watch, change: &Change, volume: &Object) {
    if volume.is_deleting() {
        watch.wake(volume.key());
    }
    if !change.touches("spec.claimRef") {
        return;
    }
    let Some(holder) = PersistentVolume(volume).holder() else {
        watch.wake(volume.key());
        return wake_unsettled(watch);
    };
    let claim = watch.cache.find(Kind::PersistentVolumeClaim, holder.namespace(), holder.name());
    claim.filter(is_unsettled).into_iter().for_each(|claim| watch.wake(claim.key()));
}

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    match (object.kind(), &change.after) {
        (Kind::PersistentVolumeClaim, Some(claim)) if is_unsettled(&claim) => watch.wake(claim.key()),
        (Kind::PersistentVolumeClaim, None) => {
            if let Some(volume) = Claim(object).volume_name() {
                watch.wake(&Key::new(Kind::PersistentVolume, "", volume));
            }
        }
        (Kind::StorageClass, Some(_)) if change.before.is_none() => wake_unsettled(watch),
        (Kind::PersistentVolume, Some(volume)) if watch.rules.enforces_policies() => {
            follow_volume(watch, change, volume)
        }
        (Kind::PersistentVolume, Some(volume))
            if change.before.is_none() && PersistentVolume(volume).claim().is_none() =>
        {
            watch.wake(volume.key());
            wake_unsettled(watch);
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

fn bind(cx: &mut Context, claim: Claim) -> ApiResult<Requeue> {
    let (name, class_name, size) = (claim.name(), claim.class_name(), claim.size());
    cx.actual(say!("Claim {name} has no volume", name));
    cx.desired(say!("A volume of {size}", size = size.str()));
    let store = cx.cache();
    let (class, waits) =
        (store.class_of(claim).map(|it| it.0.clone()), matching::waits_for_pod(store, claim, cx.rules));
    let is_allowed = |volume: PersistentVolume| !waits || volume.claim().is_some();
    let found = matching::best_volume(store, claim, cx.rules, &is_allowed).map(|it| it.0.clone());
    let volume = match (
        found.as_ref().map(PersistentVolume),
        class.as_ref().map(StorageClass).filter(|it| it.can_provision()),
    ) {
        (Some(volume), _) => cx.update(&volume, matching::given_to(volume, claim))?,
        (None, _) if waits && claim.annotation(matching::SELECTED_NODE).is_empty() => {
            cx.event(&claim, "WaitForFirstConsumer", "waiting for first consumer to be created before binding");
            cx.reason(say!("With `WaitForFirstConsumer`, the scheduler chooses the volume together with the node."));
            cx.did(say!("Claim {name} stays Pending until a pod that uses it is scheduled.", name));
            return Ok(Requeue::Done);
        }
        (None, Some(class)) => {
            cx.reason(say!("No free volume suits it, so storage class {class_name} provisions one.", class_name));
            let volume_name = format!("pvc-{}", claim.uid());
            let spec = map! {
                "capacity": map! {"storage": size},
                "accessModes": claim.access_modes(),
                "claimRef": claim.reference(),
                "storageClassName": class_name,
                "persistentVolumeReclaimPolicy": class.reclaim_policy(),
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
                _ if class.is_some() => {
                    cx.warn(&claim, "ProvisioningFailed", "no volume plugin matched name: kubernetes.io/no-provisioner")
                }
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
    let mut bound = claim.with("spec.volumeName", volume.name());
    let annotations = bound.slot_at("metadata.annotations");
    annotations.put("pv.kubernetes.io/bind-completed", "yes".into());
    if claim.volume_name().is_none() {
        annotations.put(BOUND_BY_CONTROLLER, "yes".into());
    }
    let claim = cx.update(&claim, bound)?;
    let volume = PersistentVolume(&volume);
    let status = map! {"phase": "Bound", "accessModes": volume.access_modes(), "capacity": volume.capacity()};
    cx.update_status(&claim, &claim.with("status", status))?;
    cx.did(match found {
        Some(_) => say!("Bound claim {name} to volume {volume}.", name, volume = volume.name()),
        None => say!("Bound claim {name} to a new volume.", name),
    });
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
    let phase = match PersistentVolume(volume).holder() {
        None => "Available",
        Some(claim) if exists(claim) => "Bound",
        Some(_) => "Released",
    };
    let unprotected = volume.without_finalizer(PersistentVolume::PROTECTION);
    if volume.is_deleting() && phase == "Bound" {
        return cx.rest(say!("Volume {name} cannot go while a claim holds it.", name));
    }
    if volume.is_deleting() && volume.has_finalizer(PersistentVolume::PROTECTION) {
        cx.update(volume, unprotected)?;
        cx.did(say!("No claim holds volume {name}, so its finalizer was removed.", name));
        return Ok(Requeue::Done);
    }
    if phase == "Released" && PersistentVolume(volume).reclaim_policy() == "Delete" {
        let volume = cx.update(volume, unprotected)?;
        cx.delete(&volume)?;
        cx.did(say!("Deleted volume {name}: its claim is gone, and its policy is `Delete`.", name));
        return Ok(Requeue::Done);
    }
    cx.update_status(volume, &volume.with("status.phase", Value::from(phase)))?;
    cx.rest(say!("Volume {name} is {phase}.", name, phase))
}
