//! Starting a container: its image, its command and its `postStart` hook.

use super::status::Draft;
use super::transitions::pull_backoff;
use super::{assumed, exits, probes, stops};
use crate::api::Duration;
use crate::api::container::{Container, Hook, ProbeKind, Role};
use crate::node::images::{Image, Reference};
use crate::node::{ContainerId, ExitReason, Instance, Purpose, Stage, StopCause};
use crate::phrase::Phrase;
use crate::runtime::{Context, ImageBehaviour};
use crate::value::Value;
use crate::{map, say};

const RESTARTS_TO_LONGEST_WAIT: i64 = 6;

/// A failure that has come round before is no longer a key step.
pub fn tell(cx: &mut Context, container: Container, outcome: Phrase) {
    // A real exit stays news while the wait after it grows.
    let is_real = cx.live().rules.runs_containers() && cx.environment.image_override(container.image()).is_none();
    let told_restarts = if is_real { RESTARTS_TO_LONGEST_WAIT } else { 1 };
    let is_repeat = cx.memory.notes.int_at("pulls") > 1 || container.status().restarts() > told_restarts;
    if is_repeat { cx.remark(outcome) } else { cx.did(outcome) }
}

pub fn block(cx: &mut Context, container: Container, draft: &mut Draft, reason: &str, message: &str) {
    let pod = container.pod;
    draft.wait(container, reason, message);
    if reason == "ErrImageNeverPull" {
        cx.warn_of(container, reason, message);
        cx.warn_of(container, "Failed", "Error: ErrImageNeverPull");
    } else if reason == "InvalidImageName" {
        cx.warn_of(container, "InspectFailed", message);
        cx.warn_of(container, "Failed", "Error: InvalidImageName");
    } else {
        pull(cx, container);
        cx.warn_of(container, "Failed", &format!("Error: {message}"));
    }
    tell(cx, container, say!("Pod {name} cannot start: {why}.", name = pod.name(), why = message));
}

fn pull_failure(image: &str) -> String {
    let whole = Reference::parse(image);
    format!(
        "rpc error: code = NotFound desc = failed to pull and unpack image \"{whole}\": failed to resolve reference \
         \"{whole}\": {whole}: not found"
    )
}

pub fn fail_to_pull(cx: &mut Context, container: Container, draft: &mut Draft) {
    let (pod, image, now) = (container.pod, container.image(), cx.now());
    let why = pull_failure(image);
    draft.wait(container, "ErrImagePull", &why);
    let pulls = cx.memory.notes.int_at("pulls") + i64::from(cx.memory.notes.int_at("tried") != now.0);
    cx.memory.notes = map! {"pulls": pulls, "tried": now.0};
    cx.event_of(container, "Pulling", &format!("Pulling image \"{image}\""));
    cx.warn_of(container, "Failed", &format!("Failed to pull image \"{image}\": {why}"));
    cx.warn_of(container, "Failed", "Error: ErrImagePull");
    if let Some(name) = Image::meant_by(&Reference::parse(image)) {
        cx.reason(say!("Did you mean {name}?", name));
    }
    tell(cx, container, say!("Could not pull {image} for {name}: there is no such image.", image, name = pod.name()));
}

pub fn back_off_pull(cx: &mut Context, container: Container, draft: &mut Draft) {
    let image = container.image();
    let message = format!("Back-off pulling image \"{image}\"");
    draft.wait(container, "ImagePullBackOff", &format!("{message}: ErrImagePull: {}", pull_failure(image)));
    cx.event_of(container, "BackOff", &message);
    cx.warn_of(container, "Failed", "Error: ImagePullBackOff");
    cx.reason(say!("The wait doubles after each failure, from 10 seconds up to 5 minutes."));
    tell(
        cx,
        container,
        say!("Will try to pull {image} again in {delay}.", image, delay = pull_backoff(&cx.memory.notes)),
    );
}

fn pull(cx: &mut Context, container: Container) {
    let (pod, image, policy) = (container.pod, container.image(), container.pull_policy());
    let is_new = cx.nodes.note_pull(pod.node(), image);
    if policy == "Never" || !is_new && policy != "Always" {
        return cx.event_of(container, "Pulled", &format!("Container image \"{image}\" already present on machine"));
    }
    let bytes = container.listing().image.bytes;
    cx.event_of(container, "Pulling", &format!("Pulling image \"{image}\""));
    let pulled =
        format!("Successfully pulled image \"{image}\" in 1s (1s including waiting). Image size: {bytes} bytes.");
    cx.event_of(container, "Pulled", &pulled);
}

pub fn start(cx: &mut Context, container: Container, draft: &mut Draft) {
    let (pod, id) = (container.pod, ContainerId::from(container));
    cx.memory.notes = Value::Null;
    pull(cx, container);
    cx.event_of(container, "Created", &format!("Created container: {}", container.name()));
    if cx.nodes.sandbox(&pod).is_some_and(|sandbox| sandbox.refresh_at.is_some()) {
        cx.runtime().refresh_volumes(pod);
    }
    match assumed::behaviour(container, cx.environment, cx.rules) {
        Some(_) => cx.runtime().start_assumed(container),
        None => cx.runtime().start(container),
    }
    draft.create(container);
    let Some(instance) = cx.nodes.instance(id) else { return };
    if let Some(exit) = instance.exit.as_ref().filter(|exit| exit.reason == ExitReason::StartError) {
        cx.warn_of(container, "Failed", &format!("Error: {}", exit.message));
        return exits::report(cx, container, draft);
    }
    let runs_hooks = instance.is_alive() && !instance.is_assumed;
    cx.event_of(container, "Started", &format!("Started container {}", container.name()));
    if !(runs_hooks && cx.runtime().start_hook(id, Hook::PostStart)) {
        return mark_running(cx, container, draft);
    }
    if hook_result(cx, id).is_some() {
        return finish_post_start(cx, container, draft);
    }
    cx.nodes.instance_mut(id).into_iter().for_each(|instance| instance.stage = Stage::Starting);
    draft.wait(container, "ContainerCreating", "");
    cx.reason(say!("The container is not reported as running until the hook has ended."));
    cx.did(say!(
        "Started container {container} of {name}, and its `postStart` hook.",
        container = container.name(),
        name = pod.name()
    ));
}

fn hook_result(cx: &Context, id: ContainerId) -> Option<i32> {
    Some(cx.nodes.instance(id)?.task(Purpose::Hook(Hook::PostStart))?.exit?.0)
}

pub fn finish_post_start(cx: &mut Context, container: Container, draft: &mut Draft) {
    let id = ContainerId::from(container);
    cx.nodes.instance_mut(id).into_iter().for_each(|instance| instance.stage = Stage::Running);
    match hook_result(cx, id).filter(|code| *code != 0) {
        Some(code) => {
            draft.run(container, cx.nodes.instance(id).map_or(cx.now(), |instance| instance.started));
            cx.warn_of(container, "FailedPostStartHook", "PostStartHook failed");
            cx.reason(say!("Its `postStart` hook exited with code {code}.", code = i64::from(code)));
            stops::begin(cx, container, StopCause::FailedPostStart);
        }
        None => mark_running(cx, container, draft),
    }
}

fn mark_running(cx: &mut Context, container: Container, draft: &mut Draft) {
    let Some(instance) = cx.nodes.instance(container.into()) else { return };
    draft.run(container, instance.started);
    let behaviour = assumed::behaviour(container, cx.environment, cx.rules);
    let (note, is_alive) =
        (cx.is_heard.then(|| assumption(container, instance, behaviour, cx)).flatten(), instance.is_alive());
    let has_probes = [ProbeKind::Startup, ProbeKind::Readiness].into_iter().any(|kind| container.probe(kind).is_some());
    let is_ready = if instance.is_assumed || !instance.image.is_known() {
        is_alive && assume_started(cx, container, draft, behaviour.unwrap_or(ImageBehaviour::Ok))
    } else {
        probes::begin(cx, container);
        draft.set_started(container, container.probe(ProbeKind::Startup).is_none());
        is_alive && !has_probes && container.role != Role::Init
    };
    draft.set_ready(container, is_ready);
    note.into_iter().for_each(|note| cx.reason(note));
    let is_gated = cx.rules.runs_containers() && container.pod.closed_gate().is_some();
    if is_ready && !is_gated {
        cx.reason(say!("It has no readiness probe, so running counts as ready."));
    }
    let (name, is_restart) = (container.pod.name(), container.status().has_ever_run());
    let is_alone =
        container.role == Role::Main && container.pod.containers().filter(|it| it.role == Role::Main).count() == 1;
    let (whole, container) = (container, container.name());
    match (is_ready, is_restart) {
        (true, _) if is_alone && !is_gated && (!is_restart || !cx.rules.runs_containers()) => {
            cx.did(say!("Pod {name} is running and ready.", name))
        }
        (true, true) => cx.did(say!("Restarted container {container} of {name}.", container, name)),
        (false, true) => tell(cx, whole, say!("Restarted container {container} of {name}.", container, name)),
        (false, false) if has_probes || behaviour.is_some() => {
            tell(cx, whole, say!("Started container {container} of {name}. It is not ready yet.", container, name));
        }
        (_, false) => cx.did(say!("Started container {container} of {name}.", container, name)),
    }
}

/// What is run, or what is taken for granted in its place.
fn assumption(
    container: Container,
    instance: &Instance,
    behaviour: Option<ImageBehaviour>,
    cx: &Context,
) -> Option<Phrase> {
    let image = container.image();
    match behaviour {
        Some(_) if !cx.rules.runs_containers() => None,
        Some(behaviour) => Some(say!(
            "`sim image` has set {image} to {how}, so its command is not run.",
            image,
            how = behaviour.name()
        )),
        None if instance.is_assumed => Some(say!("kubestep does not know {image}, and assumes that it works.", image)),
        None if !instance.image.is_known() => {
            Some(say!("kubestep does not know {image}. It runs the command, and assumes that the probes pass.", image))
        }
        None => Some(say!("It runs {command}.", command = instance.command_line(container))),
    }
}

/// Returns whether it is ready.
fn assume_started(cx: &mut Context, container: Container, draft: &mut Draft, behaviour: ImageBehaviour) -> bool {
    draft.set_started(container, true);
    let delay = assumed::probe_delay(container);
    if behaviour == ImageBehaviour::Unready {
        if container.probe(ProbeKind::Readiness).is_some() {
            cx.warn_of(container, "Unhealthy", "Readiness probe failed");
        }
        cx.reason(say!("{image} is set to run but never turn ready.", image = container.image()));
    } else if delay > Duration::ZERO {
        cx.reason(say!("It has a probe, which will first pass in {delay}.", delay));
    }
    assumed::is_ready_at_once(container, behaviour)
}
