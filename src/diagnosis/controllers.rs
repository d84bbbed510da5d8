//! Controllers that are stopped, or that keep failing.

use super::Diagnosis;
use crate::api::{Key, Kind, Object};
use crate::apiserver::Reason;
use crate::controllers::pods::from_template;
use crate::phrase::Phrase;
use crate::runtime::{Pace, Trigger, Urgency, Worker};
use crate::say;
use crate::sim::World;

/// How far into a queue to look.
const MOST_KEYS: usize = 200;

/// A controller that does not run, although it has work on a key that `is_ours`.
pub(super) fn stopped(world: &World, is_ours: &dyn Fn(&Key) -> bool) -> Option<Diagnosis> {
    let has_work = |worker: &&Worker| {
        let due =
            worker.timers.iter().take(MOST_KEYS).filter(|it| it.patience == Urgency::Soon || it.due <= world.now());
        worker.queue.iter().take(MOST_KEYS).chain(due).any(|item| is_ours(&item.key))
    };
    let worker = world.workers().iter().filter(|worker| worker.is_stopped()).find(has_work)?;
    if !worker.is_paused {
        let command = format!("kubectl get pods -n {}", worker.settings.str_at("home"));
        let cure = say!("An operator runs only while its own pod does.");
        return Some(Diagnosis::new(say!("Waiting for its operator, whose pod is not ready."), cure).run(command));
    }
    let cause = say!("Waiting for the {title}, which you have paused.", title = worker.controller.title());
    let cure = say!("Resume it, and it works through its queue.");
    Some(Diagnosis::new(cause, cure).run(format!("sim resume {}", worker.controller.name)))
}

pub(super) fn any_failing_operator(world: &World) -> Option<Diagnosis> {
    world.workers().iter().filter(|worker| worker.controller.pace == Pace::Scripted).find_map(|worker| {
        let mut retries = worker.timers.iter().take(MOST_KEYS).filter(|item| matches!(item.wake, Trigger::Retry(_)));
        retries.find_map(|item| failing_operator(world, worker, &item.key))
    })
}

pub(super) fn failing_operator(world: &World, operator: &Worker, key: &Key) -> Option<Diagnosis> {
    let memory = operator.memory(key);
    let cause = say!(
        "{title} has failed on {name} {count:time}: {why}",
        title = operator.controller.title(),
        name = key.name,
        count = memory.failures,
        why = memory.error.as_ref()?.message,
    );
    let cure = say!("Mend the script and run it again, or mend the object.");
    Some(Diagnosis::new(cause, say!("{first} {second}", first = cure, second = next_try(world, operator, key))))
}

fn next_try(world: &World, worker: &Worker, key: &Key) -> Phrase {
    match worker.timers.get(key).filter(|timer| worker.queue.get(key).is_none() && timer.due > world.now()) {
        Some(timer) => say!("Its next try is in {wait}.", wait = timer.due - world.now()),
        None => say!("It is about to try again."),
    }
}

/// The API server's refusal of what the holder's controller last tried to make.
pub(super) fn refusal(world: &World, holder: &Object) -> Option<Diagnosis> {
    let (worker, error) = world.workers().iter().find_map(|it| Some((it, it.memory(holder.key()).error?)))?;
    let (why, is_of_a_pod) = (&error.message, error.message.starts_with("pods ") || error.message.starts_with("Pod "));
    if !matches!(error.reason, Reason::Forbidden | Reason::Invalid) {
        return None;
    }
    if is_of_a_pod && world.api.clone().create(Kind::Pod, from_template(holder, holder.template())).is_ok() {
        let cause = say!("The API server refused its pods, and would now accept one.");
        let due = worker.timers.get(holder.key()).filter(|_| worker.queue.get(holder.key()).is_none())?.due;
        let command = format!("sim wait {}s", (due - world.now()).seconds() + 1);
        return Some(Diagnosis::new(cause, next_try(world, worker, holder.key())).run(command));
    }
    let cause = match is_of_a_pod {
        true => say!("The API server refuses its pods: {why}", why),
        false => say!("The API server refuses what it needs: {why}", why),
    };
    let quota = || "kubectl describe quota".to_string();
    Some(match () {
        () if why.contains("exceeded quota") => {
            let cure = say!("Raise the quota, or ask for less. A rollout needs room for its surge too.");
            Diagnosis::new(cause, cure).run_near(holder, quota())
        }
        () if why.contains("failed quota") => {
            let cure = say!("Give every container the requests and limits that the quota counts.");
            Diagnosis::new(cause, cure).run_near(holder, quota())
        }
        () => Diagnosis::new(cause, say!("Mend the template, or create what it names.")),
    })
}
