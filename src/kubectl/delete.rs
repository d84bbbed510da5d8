//! `kubectl delete`.

use super::request_log::{object_path, status_of};
use super::{DryRun, Kubectl};
use crate::api::{Duration, Kind, Object};
use crate::apiserver::{DeleteOptions, Propagation};
use crate::command::io::{Failure, Flow, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::kubectl::print::Format;
use crate::phrase::Phrase;
use crate::say;
use crate::sim::RunLimit;

pub const FLAGS: &str = "now ignore-not-found output,o= dry-run? raw=";

impl Kubectl<'_> {
    /// The end of `--timeout`, unless it is absent or zero.
    pub(super) fn deadline(&self) -> Option<RunLimit> {
        self.args
            .duration("timeout")
            .filter(|time| *time > Duration::ZERO)
            .map(|time| RunLimit::Time(self.world.now() + time))
    }
}

pub(super) fn delete(kubectl: &mut Kubectl) -> Outcome {
    if kubectl.args.get("raw").is_some() {
        return super::rest::raw(kubectl, "DELETE");
    }
    options(kubectl)?;
    if !matches!(kubectl.format, Format::Table { wide: false } | Format::Name) {
        return Err(Failure::error(format!(
            "unexpected -o output mode: {}. We only support '-o name'",
            kubectl.args.text("output")
        )));
    }
    let objects = kubectl.named_targets()?;
    if objects.is_empty() && kubectl.failures.is_empty() && !kubectl.args.is("ignore-not-found") {
        kubectl.io.line("No resources found");
    }
    let wait = remove_all(kubectl, &objects)?;
    let waits = kubectl.args.get("wait") != Some("false") && kubectl.dry_run == DryRun::No;
    Ok(if waits { Flow::Wait(wait) } else { Flow::Done })
}

fn options(kubectl: &Kubectl) -> Outcome<DeleteOptions> {
    let args = &kubectl.args;
    let propagation = match args.text("cascade") {
        "" | "true" | "background" => Propagation::Background,
        "foreground" => Propagation::Foreground,
        "orphan" | "false" => Propagation::Orphan,
        other => {
            return Err(Failure::error(format!(
                "invalid cascade value ({other}). Must be \"background\", \"foreground\", or \"orphan\""
            )));
        }
    };
    let is_forced = args.is("force") && kubectl.verb.name == "delete";
    let grace_seconds = match args.int("grace-period").filter(|seconds| *seconds >= 0) {
        None | Some(0) if is_forced => Some(0),
        _ if args.is("now") => Some(1),
        given => given.map(|seconds| seconds.max(1)),
    };
    Ok(DeleteOptions { propagation, grace_seconds })
}

/// Deletes the objects, and returns the wait for them to be gone.
pub(super) fn remove_all(kubectl: &mut Kubectl, objects: &[Object]) -> Outcome<Wait> {
    let (options, mut going) = (options(kubectl)?, Vec::new());
    let is_immediate = options.grace_seconds == Some(0);
    if is_immediate {
        kubectl.io.error(
            "Warning: Immediate deletion does not wait for confirmation that the running resource has been terminated. \
             The resource may continue to run on the cluster indefinitely.",
        );
    }
    kubectl.for_each(objects, &mut |kubectl, object| {
        if object.kind() == Kind::Event {
            return Err(Failure::error("deleting events is not simulated"));
        }
        let deleted = kubectl.world.api.delete(object.key(), options);
        kubectl.log("DELETE", &object_path(object.key()), status_of(&deleted));
        deleted?;
        going.push(object.clone());
        let (force, kind, name) = (if is_immediate { "force " } else { "" }, object.kind().singular(), object.name());
        let from = if object.namespace().is_empty() {
            String::new()
        } else {
            format!(" from {} namespace", object.namespace())
        };
        kubectl.io.line(&match kubectl.format {
            Format::Name => object.key().to_string(),
            _ => format!("{kind} \"{name}\" {force}deleted{from}{}", kubectl.dry_run_note()),
        });
        Ok(())
    })?;
    Ok(Wait::new(WaitMode::Paced, kubectl.deadline(), move |session, _, is_over| {
        let world = session.sim.world();
        while going.last().is_some_and(|object| world.store().latest(object).is_none()) {
            going.pop();
        }
        match going.last().and_then(|object| world.store().latest(object)) {
            Some(object) if is_over => Err(Failure::error(timed_out(object)).hint(what_holds(object))),
            left => Ok(left.is_none()),
        }
    }))
}

pub(super) fn timed_out(object: &Object) -> String {
    format!("timed out waiting for the condition on {}/{}", object.kind().plural(), object.name())
}

fn what_holds(object: &Object) -> Phrase {
    match object.items_at("metadata.finalizers").first() {
        Some(finalizer) => say!("It stays until its finalizer {name} is removed.", name = finalizer.str()),
        None if object.kind() == Kind::Pod => {
            say!("It stays until its kubelet has stopped it. Is the kubelet paused, or the node down?")
        }
        None => say!("It stays until everything in it has gone."),
    }
}
