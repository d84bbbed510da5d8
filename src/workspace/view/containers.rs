//! A pod's containers up close: what each runs, what its probes found, and the end of its log.

use crate::api::container::{Container, ProbeKind, Role};
use crate::api::{Pod, Time};
use crate::controllers::kubelet::{describe_finding, probe_name};
use crate::node::{Cursor, Instance, Log, Prober};
use crate::phrase::Phrase;
use crate::say;
use crate::sim::World;
use crate::value::Text;

const LOG_LINES: usize = 30;
const LINE_CHARACTERS: usize = 400;

#[derive(PartialEq)]
pub struct ContainerView {
    pub name: Text,
    pub image: Text,
    /// For one that is not a main container.
    pub role: Option<Phrase>,
    pub state: Verdict,
    pub restarts: i64,
    /// What it runs, or what is assumed in the place of that.
    pub command: Option<Phrase>,
    pub probes: Vec<Verdict>,
    /// There is none before its first start, or if nothing runs in it.
    pub log: Option<Text>,
    /// The log of its life before this one.
    pub previous_log: Option<Text>,
}

#[derive(PartialEq)]
pub struct Verdict {
    pub words: Phrase,
    /// `None` while it is too early to say.
    pub is_good: Option<bool>,
}

impl ContainerView {
    pub(super) fn all_of(world: &World, pod: Pod) -> Vec<ContainerView> {
        pod.containers().map(|container| ContainerView::of(world, container)).collect()
    }

    fn of(world: &World, container: Container) -> ContainerView {
        let slot = world.nodes().slot(container.into());
        let instance = slot.and_then(|slot| slot.instance.as_ref());
        let simulated = instance.filter(|instance| !instance.is_assumed);
        let probes = ProbeKind::ALL.into_iter().filter_map(|kind| probe(container, instance?, kind));
        ContainerView {
            name: container.name().into(),
            image: container.image().into(),
            role: match container.role {
                Role::Init => Some(say!("init container")),
                Role::Sidecar => Some(say!("sidecar")),
                Role::Main => None,
            },
            state: state(container),
            restarts: container.status().restarts(),
            command: instance.map(|instance| command(world, container, instance)),
            probes: probes.collect(),
            log: simulated.map(|instance| tail(&instance.log, world.now())),
            previous_log: simulated.and(slot).and_then(|slot| Some(tail(slot.previous_log.as_ref()?, world.now()))),
        }
    }
}

fn state(container: Container) -> Verdict {
    let status = container.status();
    let (words, is_good) = match (status.waiting_reason(), status.exit_code()) {
        (_, Some(code)) => (say!("Exited with code {code}", code), Some(code == 0)),
        ("", _) if status.running_since().is_none() => (say!("Not started"), None),
        ("", _) if status.is_ready() => (say!("Running and ready"), Some(true)),
        ("", _) if container.role == Role::Init => (say!("Running"), None),
        ("", _) => (say!("Running, not ready"), None),
        (reason @ ("ContainerCreating" | "PodInitializing"), _) => (say!("Waiting: {reason}", reason), None),
        (reason, _) => (say!("Waiting: {reason}", reason), Some(false)),
    };
    Verdict { words, is_good }
}

fn command(world: &World, container: Container, instance: &Instance) -> Phrase {
    let image = container.image();
    match world.environment.image_override(image) {
        _ if !instance.is_assumed => say!("It runs {command}.", command = instance.command_line(container)),
        Some(how) => say!("`sim image` has set {image} to {how}, so its command is not run.", image, how = how.name()),
        None if instance.image.is_known() => say!("Its command is not run: it is assumed to work."),
        None => say!("kubestep does not know {image}, and assumes that it works.", image),
    }
}

fn probe(container: Container, instance: &Instance, kind: ProbeKind) -> Option<Verdict> {
    let (spec, probe) = (container.probe(kind).filter(|_| instance.is_alive())?, probe_name(kind));
    let (words, is_good) = match instance.prober(kind) {
        _ if instance.is_assumed || !instance.image.is_known() => (say!("The {probe} is not run here.", probe), None),
        Some(Prober { last: Some(last), streak, .. }) if last.passes() == Some(false) => {
            let (finding, needed) = (describe_finding(last), spec.failure_threshold());
            let words = say!(
                "The {probe} {finding}. Failures in a row: {streak}. Its threshold is {needed}.",
                probe,
                finding,
                streak = *streak,
                needed
            );
            (words, Some(false))
        }
        Some(Prober { last: Some(last), .. }) => {
            (say!("The {probe} {finding}.", probe, finding = describe_finding(last)), last.passes())
        }
        // One that cannot fail is not run again and again, and so has no last answer.
        Some(Prober { due: None, .. }) => (say!("The {probe} passes.", probe), Some(true)),
        _ => (say!("The {probe} has not run yet.", probe), None),
    };
    Some(Verdict { words, is_good })
}

fn tail(log: &Log, now: Time) -> Text {
    let lines = log.read(Cursor::default(), now);
    let shown = lines[lines.len().saturating_sub(LOG_LINES)..].iter().map(|line| {
        let text = line.text.trim_end_matches('\n');
        text.char_indices().nth(LINE_CHARACTERS).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
    });
    shown.collect::<Vec<String>>().join("\n").into()
}
