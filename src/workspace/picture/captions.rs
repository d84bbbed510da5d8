//! The few words and numbers beside an object in the picture.

use crate::api::cron::Schedule;
use crate::api::{Definition, Job, Kind, Object};
use crate::kubectl::manifests::is_simulated;
use crate::kubectl::print::{columns, or};
use crate::node::network::ready_endpoints;
use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::sim::World;
use crate::value::Value;

/// Of a generated name, only the part that tells a pod from its siblings.
pub(crate) fn short_name(pod: &Object) -> &str {
    let is_generated = pod.has("metadata.generateName") && !pod.has("spec.hostname");
    if is_generated { pod.name().rsplit('-').next().unwrap_or_default() } else { pod.name() }
}

/// The numbers beside a workload's name.
pub(super) fn figures(world: &World, workload: &Object) -> Vec<Phrase> {
    match workload.kind() {
        Kind::Job => vec![
            say!("{status}", status = Arg::Amount(columns::status(workload).into())),
            say!(
                "{done} succeeded",
                done = Arg::Amount(columns::computed(workload, "COMPLETIONS", world.now()).into())
            ),
            say!("{count} failed", count = Job(workload).failed()),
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
        kind => {
            let Some(paths) = kind.count_paths() else { return Vec::new() };
            let desired = say!("{desired} desired", desired = workload.int_at(paths.desired));
            let updated = paths.updated.map(|path| say!("{count} up to date", count = workload.int_at(path)));
            let available = say!("{count} available", count = workload.int_at(paths.available));
            [desired].into_iter().chain(updated).chain([available]).collect()
        }
    }
}

/// A few words on the state of an object that makes no pods.
pub fn gist(world: &World, object: &Object) -> Option<Phrase> {
    let cell = |header| Arg::Amount(columns::computed(object, header, world.now()).into());
    Some(match object.kind() {
        Kind::Service => {
            say!("{ready:ready endpoint}", ready = ready_endpoints(world.store(), object).count())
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
