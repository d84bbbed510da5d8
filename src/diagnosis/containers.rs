//! Why a container does not start, does not turn ready, or keeps ending.

use super::{Diagnosis, workloads};
use crate::api::Object;
use crate::api::container::{Container, ProbeKind, Role};
use crate::controllers::kubelet::{describe_finding, needs, probe_name};
use crate::node::images::{Image, Reference};
use crate::node::{ExitReason, Finding, Instance, Prober};
use crate::phrase::Phrase;
use crate::runtime::ImageBehaviour;
use crate::say;
use crate::sim::World;

fn is_missing(world: &World, image: &str) -> bool {
    match world.environment.image_override(image) {
        Some(behaviour) => behaviour == ImageBehaviour::Missing,
        None => world.rules().runs_containers() && Image::is_missing(&Reference::parse(image)),
    }
}

/// Whether it is known beforehand that no pod with this image will serve.
pub(crate) fn is_bad_image(world: &World, image: &str) -> bool {
    is_missing(world, image) || !matches!(world.environment.image(image), ImageBehaviour::Ok | ImageBehaviour::Forever)
}

/// A ConfigMap, a Secret or one of their keys is not there.
pub(super) fn lacking(why: &str) -> Diagnosis {
    Diagnosis::new(say!("It cannot start: {why}.", why), say!("Create what is missing, or mend the name."))
}

pub(super) fn diagnose(world: &World, container: Container, workload: Option<&Object>) -> Option<Diagnosis> {
    let (status, image) = (container.status(), container.image());
    let instance = world.nodes().instance(container.into()).filter(|instance| *instance.reference == *image);
    let bad_image = |cause: Phrase| match workload.and_then(|it| Some((it, workloads::undo(world, it)?))) {
        Some((workload, undo)) => Diagnosis::new(cause, say!("Change the image, or undo.")).run_near(workload, undo),
        None => Diagnosis::new(cause, say!("Change the image.")),
    };
    let message = status.0.str_at("state.waiting.message");
    match (status.waiting_reason(), world.environment.image(image)) {
        ("ErrImagePull" | "ImagePullBackOff", _) => is_missing(world, image).then(|| {
            let diagnosis = bad_image(say!("Its image {image} does not exist.", image));
            let meant = Image::meant_by(&Reference::parse(image));
            Diagnosis {
                cure: meant.map_or(diagnosis.cure.clone(), |name| say!("Did you mean {name}?", name)),
                ..diagnosis
            }
        }),
        ("InvalidImageName" | "ErrImageNeverPull", _) => {
            Some(bad_image(say!("It cannot start: {why}.", why = message)))
        }
        ("CreateContainerConfigError", _) if message.starts_with("container") => {
            let cause = say!("It cannot start: {why}.", why = message);
            Some(Diagnosis::new(cause, say!("Set a `runAsUser` other than 0, or take out `runAsNonRoot`.")))
        }
        ("CreateContainerConfigError", _) => {
            needs::unset_variable(world.store(), container.pod, container.spec()).map(|why| lacking(&why))
        }
        ("ContainerCreating" | "PodInitializing", _) => None,
        (_, ImageBehaviour::Crash) if status.last_ending().is_map() => {
            Some(bad_image(say!("Its image {image} keeps crashing.", image)))
        }
        (_, ImageBehaviour::Oom) if status.last_ending().is_map() => {
            Some(bad_image(say!("Its image {image} runs out of memory.", image)))
        }
        (_, ImageBehaviour::Unready) if status.running_since().is_some() && container.role != Role::Init => {
            Some(bad_image(say!("Its image {image} runs but never turns ready.", image)))
        }
        _ => {
            let instance = instance.filter(|instance| !instance.is_assumed)?;
            let by_probe = instance.probers.iter().find_map(|prober| failing_probe(world, container, instance, prober));
            by_probe.or_else(|| ended(container, instance)).or_else(|| unfinished(container, instance))
        }
    }
}

fn logs(diagnosis: Diagnosis, container: Container) -> Diagnosis {
    let choice = (container.pod.containers().count() > 1).then(|| format!(" -c {}", container.name()));
    diagnosis.run_near(&container.pod, format!("kubectl logs {}{}", container.pod.name(), choice.unwrap_or_default()))
}

fn failing_probe(world: &World, container: Container, instance: &Instance, prober: &Prober) -> Option<Diagnosis> {
    // After a restart, the probe that brought it about has not run yet.
    let is_suspect = prober.kind == ProbeKind::Liveness && !prober.would_pass && container.status().restarts() > 0;
    let foreseen = || {
        let probe = container.probe(prober.kind).filter(|_| is_suspect && instance.is_alive())?;
        Some(world.inspect(|runtime| runtime.probe(container.into(), probe)).finding)
    };
    let finding =
        &prober.last.as_deref().cloned().or_else(foreseen).filter(|finding| finding.passes() != Some(true))?;
    let has_killed =
        prober.kind != ProbeKind::Readiness && prober.streak >= container.probe(prober.kind)?.failure_threshold();
    if !has_killed && (!instance.is_alive() || prober.would_pass) {
        return None;
    }
    let (probe, found) = (probe_name(prober.kind), describe_finding(finding));
    let cause = match prober.kind {
        ProbeKind::Readiness => say!("Its {probe} {found}, so it is not ready.", probe, found),
        _ if has_killed => say!("Its {probe} {found}, so the kubelet stopped the container.", probe, found),
        _ => say!("Its {probe} {found}. If that goes on, the kubelet stops the container.", probe, found),
    };
    let is_at_work = instance.main().wake.is_some() || !instance.is_alive();
    let cure = match (finding, instance.ports().next().map(i64::from), prober.kind) {
        (Finding::Refused { address, .. }, ..) if instance.keeps_local(address.port()) => {
            say!(
                "The server listens on 127.0.0.1, but the kubelet asks at the pod's address. Let it listen on 0.0.0.0."
            )
        }
        (Finding::Refused { .. }, Some(port), _) => say!("It listens on port {port}. Point the probe there.", port),
        (Finding::Refused { .. }, None, ProbeKind::Liveness) if is_at_work => {
            say!("If it is slow to start, give it a startup probe. Otherwise mend the probe's port.")
        }
        (_, _, ProbeKind::Startup) => {
            say!("If it is slow to start, raise the probe's `failureThreshold`. Otherwise mend the probe.")
        }
        (Finding::Refused { .. }, None, _) if is_at_work => {
            say!("It may still be starting. If so, it only needs time.")
        }
        (Finding::Status { code: 404, .. }, ..) => say!("Point the probe at a path that the server has."),
        _ => say!("Mend the probe, or what it tests."),
    };
    Some(Diagnosis::new(cause, cure).run_near(&container.pod, format!("kubectl describe pod {}", container.pod.name())))
}

fn ended(container: Container, instance: &Instance) -> Option<Diagnosis> {
    let exit = instance.exit.as_deref().filter(|exit| exit.code != 0 || container.restarts_after(0))?;
    let (name, code, command) = (container.name(), exit.code, instance.command_line(container));
    container.status().running_since().is_none().then(|| match exit.reason {
        ExitReason::StartError => {
            let cause = say!("Container {name} cannot run {command}.", name, command);
            Diagnosis::new(cause, say!("The first word of `command` must name a program of the image."))
        }
        ExitReason::OutOfMemory => {
            Diagnosis::new(say!("Container {name} ran out of memory.", name), say!("Let its script hold less."))
        }
        _ if code == 0 => {
            let cause = say!("Container {name} ends with code 0, and is started again each time.", name);
            Diagnosis::new(cause, say!("Give it a command that keeps running, or run it as a Job."))
        }
        _ => {
            let cause = match instance.log.last_line(Default::default()) {
                Some(line) => {
                    say!("Container {name} exited with code {code}, after it logged {line}.", name, code, line)
                }
                None => say!("Container {name} exited with code {code}, and logged nothing.", name, code),
            };
            logs(Diagnosis::new(cause, say!("Read its log, and mend its command or its settings.")), container)
        }
    })
}

/// An init container that loops is most likely waiting for something.
fn unfinished(container: Container, instance: &Instance) -> Option<Diagnosis> {
    instance.main().process().filter(|process| container.role == Role::Init && process.is_looping())?;
    let cause = say!("Its init container {name} has not ended, and holds the others back.", name = container.name());
    Some(logs(Diagnosis::new(cause, say!("Its log may say what it waits for.")), container))
}
