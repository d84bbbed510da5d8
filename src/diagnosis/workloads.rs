//! Why a workload, or a custom object, is not where it should be.

use super::{Diagnosis, controllers, pods, target};
use crate::api::workload::{REVISION_HASH, min_ready};
use crate::api::{Deployment, Job, Key, Kind, Object, Pod, ReplicaSet, StatefulSet, conditions};
use crate::apiserver::{Group, Store};
use crate::controllers::revisions;
use crate::say;
use crate::sim::{Sample, World};

/// Of one holder's pods, no more than this are looked at.
const MOST_PODS: usize = 600;
/// A custom object's Deployment's ReplicaSet is this far down.
const DEEPEST_OWNERSHIP: usize = 2;

/// The workload that a pod belongs to.
pub(super) fn top_owner<'a>(world: &'a World, pod: &Object) -> Option<&'a Object> {
    let owner = |object: &Object| world.store().get(object.built_in_controller()?);
    owner(pod).map(|first| owner(first).unwrap_or(first))
}

/// The object and all below it that can own pods.
fn family(store: &Store, object: &Object, depth: usize) -> Vec<Object> {
    let mut found = vec![object.clone()];
    if depth > 0 && (object.kind().is_custom() || object.kind().intermediary().is_some()) {
        let children = store.members(Group::OwnedBy(object.uid())).filter(|it| it.kind().template_path().is_some());
        children.for_each(|child| found.extend(family(store, child, depth - 1)));
    }
    found
}

fn pods_of<'a>(store: &'a Store, holder: &Object) -> impl Iterator<Item = Pod<'a>> + use<'a> {
    store.members(Group::OwnedBy(holder.uid())).filter(|it| it.kind() == Kind::Pod).take(MOST_PODS).map(Pod)
}

fn waiting_for(world: &World, pod: Pod, workload: &Object) -> Option<Diagnosis> {
    Some(pods::diagnose(world, pod, Some(workload))?.after(say!("Waiting for pod {name}.", name = pod.name())))
}

pub(super) fn diagnose(world: &World, workload: &Object) -> Option<Diagnosis> {
    let store = world.store();
    let family = family(store, workload, DEEPEST_OWNERSHIP);
    let is_ours = |key: &Key| {
        let is_child = |it: &Object| it.kind() == Kind::Pod && family.iter().any(|holder| it.is_controlled_by(holder));
        family.iter().any(|member| member.key() == key) || store.get(key).is_some_and(is_child)
    };
    let found = controllers::stopped(world, &is_ours).or_else(|| match workload.kind() {
        Kind::Deployment => deployment(world, workload, &family[1..]),
        Kind::StatefulSet | Kind::DaemonSet => by_revisions(world, workload),
        Kind::Job => job(world, workload),
        Kind::CronJob => controllers::refusal(world, workload).or_else(|| {
            let latest = family[1..].last()?;
            Some(job(world, latest)?.after(say!("Its latest Job is {name}.", name = latest.name())))
        }),
        Kind::Custom(_) => custom(world, workload),
        _ => holder(world, workload, top_owner(world, workload).unwrap_or(workload)),
    })?;
    if workload.kind() == Kind::Deployment && workload.is_observed() && Deployment(workload).has_timed_out() {
        let cause =
            say!("{cause} The progress deadline has passed, but nothing rolls back by itself.", cause = found.cause);
        return Some(Diagnosis { cause, ..found });
    }
    Some(found)
}

/// The trouble of a pod that `holder` still counts on, or its failure to get one.
fn holder(world: &World, holder: &Object, workload: &Object) -> Option<Diagnosis> {
    let mut wanted = pods_of(world.store(), holder).filter(|pod| pod.is_active());
    wanted.find_map(|pod| waiting_for(world, pod, workload)).or_else(|| controllers::refusal(world, holder))
}

/// A pod that is on its way out, and cannot go.
fn lingering(world: &World, holder: &Object, workload: &Object) -> Option<Diagnosis> {
    pods_of(world.store(), holder).filter(|pod| pod.is_deleting()).find_map(|pod| waiting_for(world, pod, workload))
}

fn deployment(world: &World, deployment: &Object, sets: &[Object]) -> Option<Diagnosis> {
    // The pods of other templates are being replaced, so their troubles hold nothing up.
    let current = Deployment(deployment).current_set(sets);
    let is_recreating = Deployment(deployment).limits().is_none() && !Deployment(deployment).is_complete();
    let in_the_way = || sets.iter().filter(|set| is_recreating && Some(*set) != current);
    let paused = || {
        let cause = say!("It is paused, so changes to its template wait.");
        let command = format!("kubectl rollout resume {}", target(deployment));
        let diagnosis = Diagnosis::new(cause, say!("Resume it to roll them out.")).run_near(deployment, command);
        Deployment(deployment).is_paused().then_some(diagnosis)
    };
    current
        .filter(|set| deployment.replicas() > 0 && set.replicas() > 0)
        .and_then(|set| holder(world, set, deployment))
        .or_else(paused)
        .or_else(|| in_the_way().find_map(|set| lingering(world, set, deployment)))
        .or_else(|| controllers::refusal(world, deployment))
        .or_else(|| too_new(world, current?))
}

fn too_new(world: &World, holder: &Object) -> Option<Diagnosis> {
    let wait = Some(min_ready(holder)).filter(|wait| wait.0 > 0)?;
    let pods = pods_of(world.store(), holder).filter(|pod| pod.is_active());
    let left = pods.filter_map(|pod| pod.available_from(wait)).filter(|from| *from > world.now()).min()? - world.now();
    let cause = say!("A new pod counts as available only after `minReadySeconds`, which is {wait}.", wait);
    Some(Diagnosis::new(cause, say!("The next one gets there in {left}.", left)))
}

/// A StatefulSet or a DaemonSet.
fn by_revisions(world: &World, workload: &Object) -> Option<Diagnosis> {
    let store = world.store();
    let all = store.owned(workload, Kind::ControllerRevision);
    let current = revisions::current_label(&all, workload);
    let is_old = |pod: &Pod| Some(pod.label(REVISION_HASH)) != current;
    let active = || pods_of(store, workload).filter(|pod| pod.is_active());
    let is_ordered = workload.kind() == Kind::StatefulSet && StatefulSet(workload).is_ordered();
    let is_on_delete = workload.str_at("spec.updateStrategy.type") == "OnDelete";
    let delete = |cause, cure, pod: Pod| {
        Diagnosis::new(cause, cure).run_near(workload, format!("kubectl delete pod {} --wait=false", pod.name()))
    };
    let blocked = || {
        let mut old = active().filter(|pod| is_ordered && is_old(pod) && !pod.is_ready());
        let (pod, trouble) = old.find_map(|pod| Some((pod, waiting_for(world, pod, workload)?)))?;
        let cure = say!(
            "The template has changed since, but a StatefulSet replaces no pod until all are ready. Delete that pod."
        );
        Some(delete(trouble.cause, cure, pod))
    };
    let held_back = || {
        let (pod, partition) =
            (active().find(is_old).filter(|_| current.is_some())?, StatefulSet(workload).partition());
        if is_on_delete {
            let cause = say!("With `OnDelete`, pod {name} keeps its old template.", name = pod.name());
            return Some(delete(cause, say!("Delete each pod that should get the new one."), pod));
        }
        let partition =
            partition.filter(|it| *it > 0 && workload.int_at("status.updatedReplicas") >= workload.replicas() - it)?;
        let cause =
            say!("Its `partition` is {partition}, so the pods numbered below that keep their old template.", partition);
        Some(Diagnosis::new(cause, say!("Lower it to go on.")))
    };
    let own = active().filter(|pod| !is_old(pod)).find_map(|pod| waiting_for(world, pod, workload));
    own.or_else(blocked)
        .or_else(|| lingering(world, workload, workload).filter(|_| workload.kind() == Kind::StatefulSet))
        .or_else(|| controllers::refusal(world, workload))
        .or_else(held_back)
        .or_else(|| too_new(world, workload))
}

fn job(world: &World, job: &Object) -> Option<Diagnosis> {
    let last_failure = || {
        let pod = pods_of(world.store(), job).filter(|pod| pod.phase() == "Failed").last()?;
        Some(pods::diagnose(world, pod, None)?.after(say!("Pod {name} has failed.", name = pod.name())))
    };
    if conditions::holds(job, "Failed") {
        let cause = say!("The Job has given up: {why}.", why = conditions::get(job, "Failed").str_at("message"));
        let plain =
            || Diagnosis::new(cause.clone(), say!("A Job never runs again. Delete it, and create a mended one."));
        return Some(last_failure().map_or_else(plain, |failure| failure.after(cause.clone())));
    }
    if Job(job).finished_at().is_some() {
        return None;
    }
    if job.bool_at("spec.suspend") {
        let command = format!(r#"kubectl patch {} -p '{{"spec":{{"suspend":false}}}}'"#, target(job));
        let cause = say!("It is suspended, so it has no pods.");
        return Some(Diagnosis::new(cause, say!("Resume it to let them run.")).run_near(job, command));
    }
    holder(world, job, job).or_else(|| last_failure().filter(|_| job.int_at("status.active") == 0))
}

fn custom(world: &World, object: &Object) -> Option<Diagnosis> {
    let Some(operator) = world.operator_for(object.kind()) else {
        let cause = say!(
            "No controller watches {kind}, so this object is only stored and nothing comes of it.",
            kind = object.kind()
        );
        let diagnosis = Diagnosis::new(cause, say!("Run an operator for it.")).run("sim operator".into());
        return Some(diagnosis).filter(|_| !object.is_deleting());
    };
    controllers::failing_operator(world, operator, object.key()).or_else(|| {
        world.store().members(Group::OwnedBy(object.uid())).take(MOST_PODS).find_map(|child| match child.kind() {
            Kind::Pod if child.is_active() => waiting_for(world, Pod(child), object),
            kind if kind.workload().is_some() => diagnose(world, child),
            _ => None,
        })
    })
}

/// The command that takes a workload back to the latest other revision that still serves, or else to the previous one.
pub(super) fn undo(world: &World, workload: &Object) -> Option<String> {
    let number =
        |it: &Object| if it.kind() == Kind::ReplicaSet { ReplicaSet(it).revision() } else { revisions::number(it) };
    let all = world.store().owned(workload, workload.kind().revision_kind()?);
    let latest = all.iter().map(number).max()?;
    let previous = all.iter().map(number).filter(|number| *number < latest).max()?;
    let bands = Sample::of(world.store(), workload, world.now()).bands;
    let serving = bands.iter().filter(|band| band.ready > 0 && band.revision < latest).map(|band| band.revision).max();
    let choice = serving.filter(|it| *it != previous).map(|it| format!(" --to-revision={it}")).unwrap_or_default();
    (!workload.bool_at("spec.paused")).then(|| format!("kubectl rollout undo {}{choice}", target(workload)))
}
