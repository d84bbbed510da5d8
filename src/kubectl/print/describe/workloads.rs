//! How kubectl prints each kind that makes pods.

use super::{Page, pod};
use crate::api::{Deployment, Kind, Object, Pod, Time, conditions};
use crate::kubectl::print::cells::computed;
use crate::kubectl::print::{each, labels, or, or_none, plain, selector};
use crate::sim::World;
use crate::value::text::join;

pub struct Printer {
    /// For `kubectl get`, in the notation of `columns::layout`.
    pub columns: &'static str,
    /// Without one, `kubectl describe` lists the fields.
    pub(super) describe: Option<fn(&mut Page, &World, &Object)>,
}

pub fn printer(kind: Kind) -> Option<Printer> {
    const REPLICAS: &str = "NAME,DESIRED=#spec.replicas,CURRENT=#status.replicas,READY=#status.readyReplicas,AGE|CONTAINERS,IMAGES,SELECTOR";
    Some(match kind {
        Kind::Deployment => Printer {
            columns: "NAME,READY,UP-TO-DATE=#status.updatedReplicas,AVAILABLE=#status.availableReplicas,AGE\
                      |CONTAINERS,IMAGES,SELECTOR",
            describe: Some(deployment),
        },
        Kind::ReplicaSet => Printer { columns: REPLICAS, describe: Some(replica_set) },
        Kind::ReplicationController => Printer { columns: REPLICAS, describe: None },
        Kind::StatefulSet => Printer { columns: "NAME,READY,AGE|CONTAINERS,IMAGES", describe: Some(stateful_set) },
        Kind::DaemonSet => Printer {
            columns: "NAME,DESIRED=#status.desiredNumberScheduled,CURRENT=#status.currentNumberScheduled,\
                      READY=#status.numberReady,UP-TO-DATE=#status.updatedNumberScheduled,\
                      AVAILABLE=#status.numberAvailable,NODE SELECTOR,AGE|CONTAINERS,IMAGES,SELECTOR",
            describe: Some(daemon_set),
        },
        Kind::Job => {
            Printer { columns: "NAME,STATUS,COMPLETIONS,DURATION,AGE|CONTAINERS,IMAGES,SELECTOR", describe: Some(job) }
        }
        Kind::CronJob => Printer {
            columns: "NAME,SCHEDULE=spec.schedule,TIMEZONE=?spec.timeZone,SUSPEND,ACTIVE,LAST SCHEDULE,AGE\
                      |CONTAINERS,IMAGES,SELECTOR",
            describe: Some(cron_job),
        },
        _ => return None,
    })
}

fn pod_phases(page: &mut Page, world: &World, owner: &Object) {
    let pods = world.store().owned(owner, Kind::Pod);
    let [running, waiting, succeeded, failed] = ["Running", "Pending", "Succeeded", "Failed"]
        .map(|phase| pods.iter().filter(|pod| Pod(pod).phase() == phase).count());
    page.row(
        "Pods Status",
        &format!("{running} Running / {waiting} Waiting / {succeeded} Succeeded / {failed} Failed"),
    );
}

fn deployment(page: &mut Page, world: &World, object: &Object) {
    page.time("CreationTimestamp", object.at("metadata.creationTimestamp"));
    page.metadata(object);
    page.row("Selector", &selector(object.at("spec.selector")));
    let [updated, total, available, unavailable] =
        ["updatedReplicas", "replicas", "availableReplicas", "unavailableReplicas"]
            .map(|count| object.get("status").int_at(count));
    let desired = object.replicas();
    page.row(
        "Replicas",
        &format!(
            "{desired} desired | {updated} updated | {total} total | {available} available | {unavailable} unavailable"
        ),
    );
    page.value("StrategyType", object.at("spec.strategy.type"));
    page.row("MinReadySeconds", &object.int_at("spec.minReadySeconds").to_string());
    if let Some(rolling) = object.at("spec.strategy").entry("rollingUpdate") {
        page.row(
            "RollingUpdateStrategy",
            &format!("{} max unavailable, {} max surge", rolling.get("maxUnavailable"), rolling.get("maxSurge")),
        );
    }
    pod::template(page, object.template());
    page.conditions(object, "Type\tStatus\tReason");
    let sets = world.store().owned(object, Kind::ReplicaSet);
    let new = Deployment(object).current_set(&sets);
    let summary = |set: &Object| {
        format!("{} ({}/{} replicas created)", set.name(), set.int_at("status.replicas"), set.replicas())
    };
    page.row("OldReplicaSets", &or_none(join(sets.iter().filter(|set| Some(*set) != new).map(summary), ", ")));
    page.row("NewReplicaSet", &or_none(new.map(summary).unwrap_or_default()));
}

fn replica_set(page: &mut Page, world: &World, object: &Object) {
    page.row("Selector", &selector(object.at("spec.selector")));
    page.metadata(object);
    page.controller(object);
    page.row("Replicas", &format!("{} current / {} desired", object.int_at("status.replicas"), object.replicas()));
    pod_phases(page, world, object);
    pod::template(page, object.template());
    page.conditions(object, "Type\tStatus\tReason");
}

fn stateful_set(page: &mut Page, world: &World, object: &Object) {
    page.time("CreationTimestamp", object.at("metadata.creationTimestamp"));
    page.row("Selector", &selector(object.at("spec.selector")));
    page.metadata(object);
    page.row("Replicas", &format!("{} desired | {} total", object.replicas(), object.int_at("status.replicas")));
    page.fields(object.at("spec.updateStrategy"), "Update Strategy=type,  Partition=?rollingUpdate.partition");
    pod_phases(page, world, object);
    pod::template(page, object.template());
    page.line(if object.has("spec.volumeClaimTemplates") { "Volume Claims:" } else { "Volume Claims:\t<none>" });
    for claim in object.items_at("spec.volumeClaimTemplates") {
        page.fields(claim, "  Name=metadata.name,  StorageClass=spec.storageClassName");
        page.labels("  Labels", claim.at("metadata.labels"));
        page.labels("  Annotations", claim.at("metadata.annotations"));
        page.value("  Capacity", claim.at("spec.resources.requests.storage"));
        page.row("  Access Modes", &format!("[{}]", each(claim.at("spec.accessModes"), "").replace(',', " ")));
    }
}

fn daemon_set(page: &mut Page, world: &World, object: &Object) {
    page.row("Selector", &selector(object.at("spec.selector")));
    page.row("Node-Selector", &labels(object.template().at("spec.nodeSelector")));
    page.metadata(object);
    let counts = [
        ("Desired Number of Nodes Scheduled", "desiredNumberScheduled"),
        ("Current Number of Nodes Scheduled", "currentNumberScheduled"),
        ("Number of Nodes Scheduled with Up-to-date Pods", "updatedNumberScheduled"),
        ("Number of Nodes Scheduled with Available Pods", "numberAvailable"),
        ("Number of Nodes Misscheduled", "numberMisscheduled"),
    ];
    counts.iter().for_each(|(label, field)| page.line(&format!("{label}: {}", object.get("status").int_at(field))));
    pod_phases(page, world, object);
    pod::template(page, object.template());
}

fn job(page: &mut Page, world: &World, object: &Object) {
    let (spec, status) = (object.get("spec"), object.get("status"));
    page.row("Selector", &selector(spec.get("selector")));
    page.metadata(object);
    page.controller(object);
    page.value("Parallelism", spec.get("parallelism"));
    page.row("Completions", &or(plain(spec.get("completions")), "<unset>"));
    page.fields(spec, "Completion Mode=completionMode,Suspend=suspend,Backoff Limit=backoffLimit,TTL Seconds After Finished=?ttlSecondsAfterFinished");
    page.time("Start Time", status.get("startTime"));
    page.time("Completed At", status.get("completionTime"));
    if status.has("completionTime") {
        page.row("Duration", &computed(object, "DURATION", world.now()));
    }
    spec.entry("activeDeadlineSeconds")
        .into_iter()
        .for_each(|seconds| page.row("Active Deadline Seconds", &format!("{seconds}s")));
    let [active, ready, succeeded, failed] =
        ["active", "ready", "succeeded", "failed"].map(|count| status.int_at(count));
    page.row("Pods Statuses", &format!("{active} Active ({ready} Ready) / {succeeded} Succeeded / {failed} Failed"));
    if spec.str_at("completionMode") == "Indexed" {
        page.row("Completed Indexes", &or_none(plain(status.get("completedIndexes"))));
    }
    pod::template(page, object.template());
}

fn cron_job(page: &mut Page, _: &World, object: &Object) {
    let (spec, job) = (object.get("spec"), object.at("spec.jobTemplate.spec"));
    let seconds = |value: Option<i64>| value.map(|seconds| format!("{seconds}s"));
    page.metadata(object);
    page.fields(spec, "Schedule=schedule,Concurrency Policy=concurrencyPolicy");
    page.row("Suspend", conditions::truth(spec.bool_at("suspend")));
    page.fields(
        spec,
        "Successful Job History Limit=successfulJobsHistoryLimit,Failed Job History Limit=failedJobsHistoryLimit",
    );
    page.row(
        "Starting Deadline Seconds",
        &seconds(spec.get("startingDeadlineSeconds").int()).unwrap_or("<unset>".into()),
    );
    for (label, field) in [("Selector", "selector"), ("Parallelism", "parallelism"), ("Completions", "completions")] {
        page.row(label, &or(plain(job.get(field)), "<unset>"));
    }
    seconds(job.get("activeDeadlineSeconds").int())
        .iter()
        .for_each(|deadline| page.row("Active Deadline Seconds", deadline));
    pod::template(page, object.template());
    page.row(
        "Last Schedule Time",
        &Time::of(object.at("status.lastScheduleTime")).map_or("<unset>".into(), Time::long),
    );
    page.row("Active Jobs", &or_none(each(object.at("status.active"), "name").replace(',', ", ")));
}
