//! The few words and numbers beside an object in the picture.

use crate::api::cron::Schedule;
use crate::api::{Definition, Kind, Object};
use crate::kubectl::manifests::is_simulated;
use crate::kubectl::print::{columns, or};
use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::sim::World;
use crate::value::Value;

/// The numbers beside a workload's name.
pub(super) fn figures(world: &World, workload: &Object) -> Vec<Phrase> {
    let count = |field: &str| workload.get("status").int_at(field);
    let rollout = |desired: i64, updated: &str, available: &str| {
        vec![
            say!("{desired} desired", desired),
            say!("{count} up to date", count = count(updated)),
            say!("{count} available", count = count(available)),
        ]
    };
    match workload.kind() {
        Kind::Deployment | Kind::StatefulSet => rollout(workload.replicas(), "updatedReplicas", "availableReplicas"),
        Kind::DaemonSet => rollout(count("desiredNumberScheduled"), "updatedNumberScheduled", "numberAvailable"),
        Kind::Job => vec![
            say!("{status}", status = Arg::Amount(columns::status(workload).into())),
            say!(
                "{done} succeeded",
                done = Arg::Amount(columns::computed(workload, "COMPLETIONS", world.now()).into())
            ),
            say!("{count} failed", count = count("failed")),
        ],
        Kind::Custom(_) => {
            let columns = world.store().definition(workload.kind()).map_or(&[][..], Definition::printer_columns);
            let figure = |column: &Value| {
                let value = Arg::Amount(or(columns::printer_column(column, workload, world.now()).1, "–").into());
                say!("{name} {value}", name = column.str_at("name"), value)
            };
            columns.iter().take(4).map(figure).collect()
        }
        Kind::CronJob => {
            let schedule = workload.str_at("spec.schedule");
            let next = Schedule::parse(schedule)
                .ok()
                .and_then(|it| it.next(world.now()))
                .filter(|_| !workload.bool_at("spec.suspend"));
            vec![
                say!("{schedule}", schedule),
                next.map_or(say!("suspended"), |next| say!("next run in {wait}", wait = next - world.now())),
            ]
        }
        _ => vec![
            say!("{desired} desired", desired = workload.replicas()),
            say!("{count} available", count = count("availableReplicas")),
        ],
    }
}

/// A few words on the state of an object that makes no pods.
pub fn gist(world: &World, object: &Object) -> Option<Phrase> {
    let cell = |header| Arg::Amount(columns::computed(object, header, world.now()).into());
    Some(match object.kind() {
        Kind::Service => {
            let slices = world.store().owned(object, Kind::EndpointSlice);
            let endpoints = slices.iter().flat_map(|slice| slice.items_at("endpoints"));
            say!("{ready:ready endpoint}", ready = endpoints.filter(|it| it.bool_at("conditions.ready")).count())
        }
        Kind::PodDisruptionBudget => {
            say!("{count:eviction} allowed", count = object.int_at("status.disruptionsAllowed"))
        }
        Kind::PersistentVolumeClaim => say!("{status}", status = cell("STATUS")),
        Kind::ResourceQuota => say!("{status}", status = cell("REQUEST")),
        kind if !is_simulated(kind) => say!("not simulated"),
        _ => return None,
    })
}
