//! The CronJob controller makes a Job for each scheduled time, and clears old ones away.

use crate::api::cron::Schedule;
use crate::api::zone::Zone;
use crate::api::{CronJob, Job, Key, Kind, Object, Reference, Time, conditions};
use crate::apiserver::{ApiResult, Reason};
use crate::runtime::{Context, Controller, Pace, Requeue};
use crate::value::Value;
use crate::{map, say};

pub const CONTROLLER: Controller = Controller {
    name: "cronjob",
    title: || say!("CronJob controller"),
    component: "cronjob-controller",
    pace: Pace::Single,
    watch: |watch, change| {
        watch.own(change, Kind::CronJob);
        if change.kind() == Kind::Job && change.alters(Object::conditions) {
            change.object().controller_key(Kind::CronJob).iter().for_each(|owner| watch.wake(owner));
        }
    },
    reconcile,
};

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(cron) = cx.get(key).filter(|cron| !cron.is_deleting()) else { return cx.gone(key) };
    let cron = CronJob(&cron);
    let jobs = cx.cache().owned(&cron, Kind::Job);
    let mut changed = cron.value().clone();
    let active = note_finished(cx, cron, &jobs, &mut changed);
    cx.actual(say!(
        "{active:Job} running, {kept} kept",
        active = active.len(),
        kept = jobs.len() - active.len().min(jobs.len())
    ));
    cx.desired(say!("A Job at each time of {schedule}", schedule = cron.schedule()));
    changed.set("status.active", Value::list(active.iter().map(Object::reference)).nonzero());
    trim_history(cx, cron, &jobs)?;
    let zone = zone_of(cx, cron);
    let schedule = Schedule::parse(cron.schedule()).ok().filter(|_| !cron.is_suspended());
    let next = schedule.and_then(|schedule| schedule.next_in(zone, cx.now()));
    if zone != Zone::default() {
        cx.actual(say!("In {name} it is {time}", name = cron.time_zone(), time = zone.timestamp(cx.now())));
    }
    cx.remark(match next {
        Some(next) => say!("Nothing is due. The next run is at {next}, in {wait}.", next, wait = next - cx.now()),
        None if schedule.is_some() => say!("The schedule names no time that will ever come."),
        None => say!("The CronJob is suspended, so it starts no Job."),
    });
    if let Some(due) = schedule.and_then(|schedule| latest_unmet(cx, cron, schedule, zone)) {
        run(cx, cron, due, &active, &mut changed)?;
    }
    cx.update_status(&cron, &changed)?;
    Ok(Requeue::at(next))
}

fn zone_of(cx: &Context, cron: CronJob) -> Zone {
    let is_named = cx.rules.enforces_policies() && !cron.time_zone().is_empty();
    is_named.then(|| Zone::named(cron.time_zone())).flatten().unwrap_or_default()
}

/// Returns the Jobs in `status.active` that are still running. One made by hand from the CronJob is never among them.
fn note_finished(cx: &mut Context, cron: CronJob, jobs: &[Object], changed: &mut Value) -> Vec<Object> {
    let mut active = Vec::new();
    for name in cron.active().into_iter().map(|reference| reference.name()) {
        match cx.live().store.find(Kind::Job, cron.namespace(), name).cloned() {
            None => cx.event(&cron, "MissingJob", &format!("Active job went missing: {name}")),
            Some(job) if Job(&job).finished_at().is_none() => active.push(job),
            Some(job) => {
                let end = if conditions::holds(&job, "Complete") { "Complete" } else { "Failed" };
                cx.event(&cron, "SawCompletedJob", &format!("Saw completed job: {name}, condition: {end}"));
            }
        }
    }
    let successes = jobs.iter().map(|job| Job(job).completed()).chain([cron.last_success()]);
    changed.set("status.lastSuccessfulTime", successes.flatten().max());
    active
}

fn trim_history(cx: &mut Context, cron: CronJob, jobs: &[Object]) -> ApiResult<()> {
    for (end, field, limit) in [
        ("Complete", "successfulJobsHistoryLimit", cron.successes_kept()),
        ("Failed", "failedJobsHistoryLimit", cron.failures_kept()),
    ] {
        let ended: Vec<&Object> = jobs.iter().filter(|job| conditions::holds(job, end) && !job.is_deleting()).collect();

        for job in &ended[..ended.len().saturating_sub(limit as usize)] {
            cx.reason(say!(
                "{count:Job} {count|is|are} {end}, and {field} is {limit}.",
                count = ended.len(),
                end,
                field,
                limit
            ));
            delete(cx, cron, job)?;
        }
    }
    Ok(())
}

fn delete(cx: &mut Context, cron: CronJob, job: &Object) -> ApiResult<()> {
    if cx.delete(job)? {
        cx.event(&cron, "SuccessfulDelete", &format!("Deleted job {}", job.name()));
        cx.did(say!("Deleted Job {name}.", name = job.name()));
    }
    Ok(())
}

/// The latest scheduled time that has had no Job and may still get one. Earlier missed times are not made up for.
fn latest_unmet(cx: &mut Context, cron: CronJob, schedule: Schedule, zone: Zone) -> Option<Time> {
    let last = cron.last_scheduled().unwrap_or(cron.created());
    let times = std::iter::successors(schedule.next_in(zone, last), |time| schedule.next_in(zone, *time));
    let (count, due) = (1i64..).zip(times.take_while(|time| *time <= cx.now())).last()?;
    if count > 1 {
        cx.reason(say!("{count} scheduled times have passed. Only the latest gets a Job.", count));
    }
    let (late, allowed) = (cx.now() - due, cron.starting_deadline());
    if let Some(allowed) = allowed.filter(|allowed| late > *allowed) {
        cx.remark(say!(
            "The run for {due} is {late} late, and `startingDeadlineSeconds` allows {allowed}, so it is missed.",
            due,
            late,
            allowed
        ));
        return None;
    }
    cx.reason(say!("The run for {due} has no Job yet.", due));
    Some(due)
}

fn run(cx: &mut Context, cron: CronJob, due: Time, active: &[Object], changed: &mut Value) -> ApiResult<()> {
    match (cron.concurrency_policy(), active.first()) {
        ("Forbid", Some(running)) => {
            cx.event(
                &cron,
                "JobAlreadyActive",
                "Not starting job because prior execution is running and concurrency policy is Forbid",
            );
            cx.did(say!(
                "Held back the run for {due}: {name} is still going, and the policy is `Forbid`.",
                due,
                name = running.name()
            ));
            return Ok(());
        }
        ("Replace", Some(_)) => {
            cx.reason(say!("The policy is `Replace`, so the Job that is still going must make way."));
            active.iter().try_for_each(|job| delete(cx, cron, job))?;
            changed.remove("status.active");
        }
        _ => {}
    }
    // The name comes from the time, so a controller that crashes and tries again cannot run it twice.
    let name = format!("{}-{}", cron.name(), due.0 / 60_000);
    let template = cron.job_template();
    let mut metadata = map! {
        "name": name.as_str(),
        "namespace": cron.namespace(),
        "labels": template.labels(),
        "annotations": template.annotations(),
        "ownerReferences": vec![cron.as_controller()],
    };
    metadata
        .slot("annotations")
        .put("batch.kubernetes.io/cronjob-scheduled-timestamp", zone_of(cx, cron).timestamp(due).into());
    let job = match cx.create(Kind::Job, map! {"metadata": metadata, "spec": template.spec()}) {
        Err(error) if error.reason == Reason::AlreadyExists => cx.live().get(&cron.key().sibling(Kind::Job, &name))?,
        Err(error) => {
            cx.warn(&cron, "FailedCreate", &format!("Error creating job: {error}"));
            return Err(error);
        }
        Ok(job) => {
            cx.event(&cron, "SuccessfulCreate", &format!("Created job {name}"));
            cx.did(say!("Created Job {name} for {due}.", name, due));
            job
        }
    };
    let listed = changed.slot_at("status.active").items_mut();
    if listed.iter().all(|reference| Reference(reference).uid() != job.uid()) {
        listed.push(job.reference());
    }
    changed.set("status.lastScheduleTime", due);
    Ok(())
}
