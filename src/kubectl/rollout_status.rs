//! `kubectl rollout status`.

use super::Kubectl;
use super::rollout::require_rollouts;
use crate::api::workload::REVISION;
use crate::api::{Deployment, Kind, Object, StatefulSet};
use crate::command::io::{Failure, Flow, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::say;
use crate::sim::RunLimit;

/// What `rollout status` says of a workload now, and whether that is its last word.
pub fn progress(workload: &Object) -> Result<(String, bool), String> {
    let (name, count) = (workload.name(), |field: &str| workload.get("status").int_at(field));
    let waiting = |text: String| Ok((format!("Waiting for {text}..."), false));
    if workload.kind() != Kind::Deployment && workload.str_at("spec.updateStrategy.type") != "RollingUpdate" {
        return Err("rollout status is only available for RollingUpdate strategy type".into());
    }
    let noun = if workload.kind() == Kind::DaemonSet {
        "daemon set".into()
    } else {
        workload.kind().name().to_ascii_lowercase()
    };
    if !workload.is_observed() {
        return waiting(format!("{noun} spec update to be observed"));
    }
    let unfinished = |text: String| waiting(format!("{noun} \"{name}\" rollout to finish: {text}"));
    let finished = Ok((format!("{noun} \"{name}\" successfully rolled out"), true));
    let Some(paths) = workload.kind().count_paths() else { return finished };
    let (wanted, available) = (workload.int_at(paths.desired), workload.int_at(paths.available));
    let updated = paths.updated.map_or(wanted, |path| workload.int_at(path));
    let partition = StatefulSet(workload).partition();
    match workload.kind() {
        Kind::Deployment if Deployment(workload).has_timed_out() => {
            Err(format!("deployment \"{name}\" exceeded its progress deadline"))
        }
        Kind::Deployment if updated < wanted => {
            unfinished(format!("{updated} out of {wanted} new replicas have been updated"))
        }
        Kind::Deployment if count("replicas") > updated => {
            unfinished(format!("{} old replicas are pending termination", count("replicas") - updated))
        }
        Kind::Deployment if available < updated => {
            unfinished(format!("{available} of {updated} updated replicas are available"))
        }
        Kind::Deployment => finished,
        Kind::StatefulSet => {
            let revision = workload.str_at("status.updateRevision");
            match partition.map(|partition| wanted - partition) {
                _ if count("readyReplicas") < wanted => {
                    waiting(format!("{} pods to be ready", wanted - count("readyReplicas")))
                }
                Some(goal) if updated < goal => waiting(format!(
                    "partitioned roll out to finish: {updated} out of {goal} new pods have been updated"
                )),
                Some(_) => {
                    Ok((format!("partitioned roll out complete: {updated} new pods have been updated..."), true))
                }
                None if revision != workload.str_at("status.currentRevision") => Ok((
                    format!(
                        "waiting for statefulset rolling update to complete {updated} pods at revision {revision}..."
                    ),
                    false,
                )),
                None => Ok((
                    format!(
                        "statefulset rolling update complete {} pods at revision {revision}...",
                        count("currentReplicas")
                    ),
                    true,
                )),
            }
        }
        _ if updated < wanted => unfinished(format!("{updated} out of {wanted} new pods have been updated")),
        _ if available < wanted => unfinished(format!("{available} of {wanted} updated pods are available")),
        _ => finished,
    }
}

pub(super) fn status(kubectl: &mut Kubectl) -> Outcome {
    let (pinned, mut pending) = (kubectl.revision()?, kubectl.workloads()?);
    pending.iter().try_for_each(|workload| require_rollouts("status viewer", workload))?;
    pending.reverse();
    let (follows, mut said) = (kubectl.args.get("watch") != Some("false"), String::new());
    Ok(Flow::Wait(Wait::new(WaitMode::Paced, kubectl.deadline(), move |session, io, is_over| {
        while let Some(started) = pending.last() {
            let workload = session
                .sim
                .world()
                .store()
                .get(started.key())
                .ok_or_else(|| Failure::error("object has been deleted"))?;
            let running = workload.annotation(REVISION);
            if pinned > 0 && workload.kind() == Kind::Deployment && running != pinned.to_string() {
                return Err(Failure::error(format!(
                    "desired revision ({pinned}) is different from the running revision ({running})"
                )));
            }
            let (line, is_done) = progress(workload).map_err(Failure::error)?;
            // A real controller has seen the change long before kubectl starts, so this line is for when it is stopped.
            let world = session.sim.world();
            let is_about_to_look =
                !workload.is_observed() && follows && world.next_time(RunLimit::Time(world.now())).is_some();
            if line != said && !is_about_to_look {
                io.line(&line);
                said = line;
            }
            if !is_done && follows {
                let stuck = Failure::error("timed out waiting for the condition");
                let hint = if workload.bool_at("spec.paused") {
                    say!("The rollout is paused.")
                } else {
                    say!("`kubectl get pods` shows what it waits for.")
                };
                return if is_over { Err(stuck.hint(hint)) } else { Ok(false) };
            }
            pending.pop();
        }
        Ok(true)
    })))
}
