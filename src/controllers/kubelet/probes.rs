//! Probes: when they run, and what follows from their answers.
//!
//! A probe that passes is not run again until its answer could have changed. Whenever a file or a listener of the pod
//! changes, [`review`] tries each probe on a copy, and only one that would then fail, or change the verdict, gets a timer.

use super::findings::{describe_finding, probe_name};
use super::plan::{MOMENT, Planner, Surroundings, is_fresh};
use super::status::Draft;
use super::transitions::Transition;
use super::{starts, stops};
use crate::api::container::{Container, Probe, ProbeKind};
use crate::api::{Duration, Pod, Time};
use crate::node::{Answer, ContainerId, ContainerRuntime, Finding, Instance, Prober, Stage, StopCause};
use crate::runtime::{Context, Urgency};
use crate::say;
use std::rc::Rc;

/// Sets up the probes of a container that has just started.
pub fn begin(cx: &mut Context, container: Container) {
    let now = cx.now();
    let prober = |kind: ProbeKind| {
        let probe = container.probe(kind)?;
        let usual = if kind == ProbeKind::Readiness { MOMENT } else { probe.period() };
        let first = now + Some(probe.initial_delay()).filter(|delay| *delay > Duration::ZERO).unwrap_or(usual);
        let is_passing = kind == ProbeKind::Liveness;
        Some(Prober {
            kind,
            first,
            due: Some(first),
            is_passing,
            would_pass: is_passing,
            last: None,
            streak: 0,
            foreseen: None,
        })
    };
    let mut probers: Vec<Prober> = ProbeKind::ALL.into_iter().filter_map(prober).collect();
    probers.shrink_to_fit();
    if let Some(awaited) = probers.iter().find(|prober| !prober.is_passing) {
        cx.reason(say!(
            "Its {probe} first runs in {delay}.",
            probe = probe_name(awaited.kind),
            delay = awaited.first - now
        ));
    }
    cx.nodes
        .instance_mut(container.into())
        .into_iter()
        .for_each(|instance| instance.probers = std::mem::take(&mut probers));
    cx.nodes.ask_for_review(&container.pod);
}

/// The startup probe holds the others back, and only the readiness probe outlasts the start of a stop.
fn active(instance: &Instance) -> impl Iterator<Item = &Prober> {
    let is_starting = instance.prober(ProbeKind::Startup).is_some_and(|startup| !startup.is_passing);
    let is_running = instance.stage == Stage::Running;
    instance.probers.iter().filter(move |prober| match prober.kind {
        _ if !instance.is_alive() => false,
        ProbeKind::Startup => is_starting && is_running,
        ProbeKind::Liveness => !is_starting && is_running,
        ProbeKind::Readiness => !is_starting,
    })
}

pub fn review(runtime: &mut ContainerRuntime, pod: Pod) {
    if !runtime.nodes.take_review(&pod) {
        return;
    }
    for container in pod.containers() {
        let (instance, mut last) = (runtime.nodes.instance(container.into()), None::<(Probe, Rc<Answer>)>);
        for kind in instance.into_iter().flat_map(active).map(|prober| prober.kind).collect::<Vec<_>>() {
            let Some(probe) = container.probe(kind) else { continue };
            let answer = match last.take() {
                Some((earlier, answer)) if earlier.asks_the_same_as(probe) => answer,
                _ => Rc::new(runtime.rehearse(|copy| copy.probe(container.into(), probe))),
            };
            last = Some((probe, answer.clone()));
            expect(runtime, container.into(), kind, probe, &answer);
            foresee(runtime, container, kind, probe, answer);
        }
    }
}

/// Keeps a rehearsal's answer for the run that is to come, if that run could neither differ nor leave a trace.
fn foresee(runtime: &mut ContainerRuntime, container: Container, kind: ProbeKind, probe: Probe, answer: Rc<Answer>) {
    let is_certain = probe.calls_its_own_pod() && !answer.is_volatile && answer.finding.passes() == Some(true);
    let version = runtime.nodes.sandbox(&container.pod).map(|sandbox| sandbox.version);
    if let Some(prober) = runtime.nodes.prober_mut(container.into(), kind) {
        prober.foreseen = version.zip(Some(answer)).filter(|_| is_certain && prober.due.is_some());
    }
}

fn ask(runtime: &mut ContainerRuntime, container: Container, kind: ProbeKind, probe: Probe) -> Rc<Answer> {
    let version = runtime.nodes.sandbox(&container.pod).map(|sandbox| sandbox.version);
    match runtime.nodes.prober_mut(container.into(), kind).and_then(|prober| prober.foreseen.take()) {
        Some((seen, answer)) if Some(seen) == version => answer,
        _ => Rc::new(runtime.probe(container.into(), probe)),
    }
}

/// Notes what the probe would find from now on, and gives it a timer unless that is old news.
fn expect(runtime: &mut ContainerRuntime, id: ContainerId, kind: ProbeKind, probe: Probe, answer: &Answer) {
    let now = runtime.now;
    let Some(prober) = runtime.nodes.prober_mut(id, kind) else { return };
    let (passes, next) = (answer.finding.passes(), next_turn(prober, probe.period(), now));
    prober.would_pass = passes.unwrap_or(prober.is_passing);
    let has_doubts = answer.is_volatile || prober.last.as_ref().is_some_and(|last| last.passes() != Some(true));
    let is_settled = passes == Some(true) && prober.is_passing && !has_doubts;
    match (is_settled, prober.due) {
        (true, Some(_)) => {
            prober.due = None;
            runtime.log_probes_from(id, kind, answer, next, probe.period());
        }
        (false, None) => {
            prober.due = Some(next);
            runtime.stop_logging_probes(id, kind);
        }
        (true, None) | (false, Some(_)) => {}
    }
}

/// The first of its regular times that is later than now.
fn next_turn(prober: &Prober, period: Duration, now: Time) -> Time {
    let passed = if now < prober.first { 0 } else { (now - prober.first).0 / period.0 + 1 };
    prober.first + Duration(passed * period.0)
}

pub fn plan(planner: &mut Planner, container: Container, instance: &Instance, around: &Surroundings) {
    let attended_until = around.nodes.sandbox(&container.pod).map_or(around.now, |sandbox| sandbox.attended_until);
    for prober in active(instance) {
        let (Some(due), kind) = (prober.due, prober.kind) else { continue };
        let is_first = prober.last.is_none();
        let while_fresh = |urgency| if is_fresh(container) { urgency } else { Urgency::Endless };
        let (urgency, is_routine) = match (prober.is_passing, prober.would_pass) {
            (_, false) if kind != ProbeKind::Readiness => (while_fresh(Urgency::Later), false),
            (false, false) if is_first => (while_fresh(Urgency::Soon), false),
            (false, false) => (Urgency::Endless, true),
            (true, true) => (if due <= attended_until { while_fresh(Urgency::Later) } else { Urgency::Endless }, true),
            // A verdict that keeps turning must not keep `sim settle` going for ever.
            _ => (if is_first || due <= attended_until { Urgency::Soon } else { Urgency::Later }, false),
        };
        planner.change(container, Transition::Probe { kind, is_routine }, due, urgency);
    }
}

pub fn run(cx: &mut Context, container: Container, draft: &mut Draft, kind: ProbeKind) {
    let (Some(probe), id, now) = (container.probe(kind), ContainerId::from(container), cx.now()) else { return };
    let answer = ask(&mut cx.runtime(), container, kind, probe);
    cx.runtime().log_probe(id, &answer);
    let Some(prober) = cx.nodes.prober_mut(id, kind) else { return };
    let (finding, was_passing) = (answer.finding.clone(), prober.is_passing);
    let is_like_the_last = prober.last.as_ref().is_some_and(|last| last.passes() == finding.passes());
    prober.streak = if is_like_the_last { prober.streak + 1 } else { 1 };
    prober.last = Some(Box::new(finding.clone()));
    prober.due = Some(next_turn(prober, probe.period(), now));
    let needed = if finding.passes() == Some(true) { probe.success_threshold() } else { probe.failure_threshold() };
    let count = Count { kind, finding: &finding, streak: prober.streak, needed };
    if let Some(passes) = finding.passes().filter(|_| count.streak >= needed) {
        prober.is_passing = passes;
    }
    expect(&mut cx.runtime(), id, kind, probe, &answer);
    match finding.passes() {
        Some(true) => count.pass(cx, container, draft, was_passing),
        Some(false) => count.fail(cx, container, draft, was_passing),
        None => {
            let message = format!("{} probe errored and resulted in unknown state: {}", kind.name(), finding.message());
            cx.warn_of(container, "Unhealthy", &message);
            cx.reason(say!("A probe that cannot be run counts neither as a pass nor as a failure."));
            count.tell_progress(cx, container);
        }
    }
}

/// Where a probe stands after an answer.
struct Count<'a> {
    kind: ProbeKind,
    finding: &'a Finding,
    /// How many such answers there have been in a row, and how many make a verdict.
    streak: i64,
    needed: i64,
}

impl Count<'_> {
    fn pass(&self, cx: &mut Context, container: Container, draft: &mut Draft, was_passing: bool) {
        let (probe, finding, name) = (probe_name(self.kind), describe_finding(self.finding), container.pod.name());
        if was_passing {
            return cx.remark(say!("The {probe} of {name} {finding}, so all is well.", probe, name, finding));
        }
        if self.streak < self.needed {
            return self.tell_progress(cx, container);
        }
        if self.kind == ProbeKind::Startup {
            release_others(cx, container, draft);
            return cx.did(say!(
                "The {probe} of {name} {finding}, so the container counts as started.",
                probe,
                name,
                finding
            ));
        }
        draft.set_ready(container, true);
        cx.did(say!("The {probe} of {name} {finding}, so the container is ready.", probe, name, finding));
    }

    fn fail(&self, cx: &mut Context, container: Container, draft: &mut Draft, was_passing: bool) {
        let (probe, finding, name) = (probe_name(self.kind), describe_finding(self.finding), container.pod.name());
        let Count { streak, needed, .. } = *self;
        cx.warn_of(container, "Unhealthy", &format!("{} probe failed: {}", self.kind.name(), self.finding.message()));
        if self.kind == ProbeKind::Readiness && !was_passing {
            cx.reason(say!("A pod that is not ready gets no traffic, and holds up a rollout. Nothing restarts it."));
            let outcome = say!("The {probe} of {name} {finding}, so the pod is still not ready.", probe, name, finding);
            return if streak == 1 { starts::tell(cx, container, outcome) } else { cx.remark(outcome) };
        }
        if streak < needed {
            return self.tell_progress(cx, container);
        }
        if self.kind == ProbeKind::Readiness {
            draft.set_ready(container, false);
            return cx.did(say!(
                "The {probe} of {name} {finding}, {streak:time} of {needed}, so the pod is not ready and leaves its Services.",
                probe, name, finding, streak, needed
            ));
        }
        cx.did(say!(
            "The {probe} of {name} {finding}, {streak:time} of {needed}, so the container must go.",
            probe,
            name,
            finding,
            streak,
            needed
        ));
        stops::begin(cx, container, StopCause::FailedProbe(self.kind));
    }

    fn tell_progress(&self, cx: &mut Context, container: Container) {
        let (probe, finding, name) = (probe_name(self.kind), describe_finding(self.finding), container.pod.name());
        let Count { streak, needed, .. } = *self;
        let outcome = match self.finding.passes() {
            Some(_) => say!(
                "The {probe} of {name} {finding}, {streak:time} of {needed}.",
                probe,
                name,
                finding,
                streak,
                needed
            ),
            None => say!("The {probe} of {name} {finding}.", probe, name, finding),
        };
        if streak == 1 { starts::tell(cx, container, outcome) } else { cx.remark(outcome) }
    }
}

/// Lets the probes run that the startup probe has held back.
fn release_others(cx: &mut Context, container: Container, draft: &mut Draft) {
    let (id, now) = (ContainerId::from(container), cx.now());
    cx.runtime().stop_logging_probes(id, ProbeKind::Startup);
    for kind in [ProbeKind::Liveness, ProbeKind::Readiness] {
        let Some((prober, probe)) = cx.nodes.prober_mut(id, kind).zip(container.probe(kind)) else { continue };
        prober.first = prober.first.max(if kind == ProbeKind::Readiness { now } else { now + probe.period() });
        prober.due = Some(prober.first);
    }
    cx.nodes.ask_for_review(&container.pod);
    draft.set_started(container, true);
    draft.set_ready(container, container.probe(ProbeKind::Readiness).is_none());
}

pub fn assume_passed(cx: &mut Context, container: Container, draft: &mut Draft) {
    draft.set_ready(container, true);
    let name = container.pod.name();
    match container.probe(ProbeKind::Readiness).or(container.probe(ProbeKind::Startup)) {
        Some(_) => cx.did(say!(
            "Container {container} of {name} is taken to pass its probes.",
            container = container.name(),
            name
        )),
        None => cx.did(say!("Container {container} of {name} is ready.", container = container.name(), name)),
    }
}
