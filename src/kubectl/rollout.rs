//! `kubectl rollout`, for Deployments, StatefulSets and DaemonSets.

use super::{DryRun, Kubectl};
use crate::api::workload::is_private_annotation;
use crate::api::{CHANGE_CAUSE, Deployment, Kind, Object, ReplicaSet};
use crate::command::io::{Failure, Outcome};
use crate::controllers::revisions;
use crate::kubectl::print::table::align;
use crate::kubectl::print::{Format, describe, or_none};
use crate::sim::World;
use crate::value::{Value, patch, sorted};
use crate::{map, say};

/// One entry of a workload's history.
struct Revision {
    number: i64,
    template: Value,
    /// The ReplicaSet or ControllerRevision that holds it.
    holder: Object,
}

fn revisions_of(world: &World, workload: &Object) -> Vec<Revision> {
    let revision = |holder: Object| match holder.kind() {
        Kind::ReplicaSet => {
            Revision { number: ReplicaSet(&holder).revision(), template: holder.template().clone(), holder }
        }
        _ => Revision { number: revisions::number(&holder), template: revisions::template(&holder), holder },
    };
    let holders = workload.kind().revision_kind().map(|kind| world.store().owned(workload, kind)).unwrap_or_default();
    sorted(holders.into_iter().map(revision).collect(), &|a, b| a.number.cmp(&b.number))
}

impl Kubectl<'_> {
    pub(super) fn workloads(&mut self) -> Outcome<Vec<Object>> {
        if self.args.positional.is_empty() && self.args.get("filename").is_none() {
            return Err(Failure::error("required resource not specified"));
        }
        let query = self.query(&self.args.positional.clone())?;
        let objects = self.fetch(&query)?;
        if let Some(kind) = objects.iter().map(Object::kind).find(|kind| kind.is_custom()) {
            let (name, version) = (kind.name(), kind.api_version());
            let failure = Failure::error(format!(
                "no kind \"{name}\" is registered for version \"{version}\" in scheme \"pkg/scheme/scheme.go:28\""
            ));
            return Err(failure.hint(say!("`kubectl rollout` knows only the built-in workloads.")));
        }
        let says_so = matches!(self.verb.name, "rollout status" | "rollout restart");
        if says_so && objects.is_empty() && self.failures.is_empty() {
            self.io.error(&format!("No resources found in {} namespace.", self.namespace));
        }
        Ok(objects)
    }

    /// The number after `--revision`, or 0.
    pub(super) fn revision(&self) -> Outcome<i64> {
        match self.args.int("revision").unwrap_or(0) {
            number @ ..0 => Err(Failure::error(format!("revision must be a positive integer: {number}"))),
            number => Ok(number),
        }
    }
}

/// Fails for a kind that has no rollouts. `what` is the part of kubectl that its message names.
pub(super) fn require_rollouts(what: &str, object: &Object) -> Outcome<()> {
    let kind = object.kind();
    if kind.rollout().is_some() {
        return Ok(());
    }
    let (group, name, qualified) = (kind.group(), kind.name(), kind.qualify(kind.name()));
    Err(Failure::error(match what {
        "status viewer" => format!("no {what} has been implemented for {qualified}"),
        _ if kind.pod_spec_path().is_some() => format!("no {what} has been implemented for \"{qualified}\""),
        _ => format!(
            "error retrieving {} for \"{qualified}\", no visitor method exists for {{{group} {name}}}",
            what.trim_end_matches(" viewer")
        ),
    }))
}

pub(super) fn history(kubectl: &mut Kubectl) -> Outcome {
    let (wanted, workloads) = (kubectl.revision()?, kubectl.workloads()?);
    kubectl.for_each(&workloads, &mut |kubectl, workload| {
        require_rollouts("history viewer", workload)?;
        let mut all = revisions_of(kubectl.world, workload);
        all.retain(|revision| wanted == 0 || revision.number == wanted);
        if all.is_empty() && wanted != 0 {
            return Err(Failure::error("unable to find the specified revision"));
        }
        if !matches!(kubectl.format, Format::Table { .. }) {
            return all.iter().try_for_each(|Revision { template, holder, .. }| match holder.kind() {
                Kind::ReplicaSet => kubectl.report(holder.key(), holder, ""),
                _ => kubectl.report(workload.key(), &workload.with("spec.template", template), ""),
            });
        }
        let text = match &all[..] {
            [] => "\nNo rollout history found.".into(),
            [Revision { template, holder, .. }] if wanted != 0 => {
                let mut template = template.clone();
                if let Some(cause) =
                    holder.annotations().entry(CHANGE_CAUSE).filter(|_| holder.kind() == Kind::ReplicaSet)
                {
                    template.slot_at("metadata.annotations").put(CHANGE_CAUSE, cause.clone());
                }
                format!(" with revision #{wanted}\n{}", describe::template(&template))
            }
            _ => {
                let row = |revision: &Revision| {
                    format!("{}\t{}\n", revision.number, or_none(revision.holder.annotation(CHANGE_CAUSE).into()))
                };
                format!(
                    "\n{}",
                    align(&format!("REVISION\tCHANGE-CAUSE\n{}", all.iter().map(row).collect::<String>()), 2)
                )
            }
        };
        kubectl.io.line(&format!("{}{text}", workload.key()));
        Ok(())
    })
}

pub(super) fn undo(kubectl: &mut Kubectl) -> Outcome {
    let (workloads, wanted) = (kubectl.workloads()?, kubectl.args.int("to-revision").unwrap_or(0));
    kubectl.for_each(&workloads, &mut |kubectl, workload| {
        require_rollouts("rollbacker", workload)?;
        let (all, is_deployment) = (revisions_of(kubectl.world, workload), workload.kind() == Kind::Deployment);
        let found =
            if wanted == 0 { all.iter().nth_back(1) } else { all.iter().find(|revision| revision.number == wanted) };
        let Revision { number, template, holder } = found.ok_or_else(|| {
            Failure::error(match wanted {
                0 if is_deployment => format!("no rollout history found for deployment \"{}\"", workload.name()),
                0 => "no last revision to roll back to".into(),
                _ => format!("unable to find specified revision {wanted} in history"),
            })
        })?;
        if kubectl.dry_run == DryRun::Client {
            let lead = if is_deployment { "" } else { "will roll back to " };
            return kubectl.report(workload.key(), workload, &format!("{lead}{}", describe::template(template)));
        }
        if workload.bool_at("spec.paused") {
            return Err(Failure::error(
                "you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again",
            ));
        }
        let template = if is_deployment { ReplicaSet(holder).template_without_hash() } else { template.clone() };
        if template == *workload.template() {
            let number = if is_deployment { *number } else { wanted };
            return kubectl.report(
                workload.key(),
                workload,
                &format!("skipped rollback (current template already matches revision {number})"),
            );
        }
        let mut changed = workload.with("spec.template", template);
        if is_deployment {
            let own = workload.annotations().entries().iter().filter(|(key, _)| is_private_annotation(key));
            let restored = holder.annotations().entries().iter().filter(|(key, _)| !is_private_annotation(key));
            changed.set("metadata.annotations", Value::from_entries(own.chain(restored).cloned().collect()));
        }
        kubectl.send_and_report(workload, changed, "rolled back")
    })
}

/// Unlike other failures, each of these keeps its `error: ` when it is one of several.
fn refuse(kubectl: &mut Kubectl, workload: &Object, why: &str) -> Outcome<()> {
    let failure = Failure::error(format!("{} \"{}\" {why}", workload.kind().resource(), workload.name()));
    let among_others = Some(failure.message.clone());
    kubectl.failures.push((failure, among_others));
    Ok(())
}

/// `pause` and `resume`.
pub(super) fn pause(kubectl: &mut Kubectl) -> Outcome {
    let (workloads, pauses) = (kubectl.workloads()?, kubectl.verb.name == "rollout pause");
    let (doing, pointless, done) =
        if pauses { ("pausing", "is already paused", "paused") } else { ("resuming", "is not paused", "resumed") };
    kubectl.for_each(&workloads, &mut |kubectl, workload| match workload.kind() {
        Kind::Deployment if Deployment(workload).is_paused() == pauses => refuse(kubectl, workload, pointless),
        Kind::Deployment => kubectl.send_and_report(workload, workload.with("spec.paused", pauses), done),
        _ => refuse(kubectl, workload, &format!("{doing} is not supported")),
    })
}

pub(super) fn restart(kubectl: &mut Kubectl) -> Outcome {
    let workloads = kubectl.workloads()?;
    kubectl.for_each(&workloads, &mut |kubectl, workload| {
        if workload.kind().rollout().is_none() {
            return refuse(kubectl, workload, "restarting is not supported");
        }
        if workload.bool_at("spec.paused") {
            return refuse(kubectl, workload, "can't restart paused deployment (run rollout resume first)");
        }
        let stamp = map! {"metadata": map! {"annotations": map! {"kubectl.kubernetes.io/restartedAt": kubectl.world.now()}}};
        let template = patch::merge(workload.template(), &stamp);
        if template == *workload.template() {
            let why = "if restart has already been triggered within the past second, please wait before attempting to trigger another";
            return Err(Failure::error(format!("failed to create patch for {}: {why}", workload.name())).hint(say!("Step first, or `sim wait 1s`.")));
        }
        kubectl.send_and_report(workload, workload.with("spec.template", template), "restarted")
    })
}
