//! Two copies of the cluster that differ in one workload's update strategy, played on one clock.

use super::Playground;
use crate::api::workload::{REVISION_HASH, RolloutKind};
use crate::api::{Duration, Key, Kind, Object, ReplicaSet};
use crate::apiserver::Store;
use crate::controllers::revisions;
use crate::kubectl::progress;
use crate::map;
use crate::shell::{Session, quote};
use crate::sim::{RunLimit, Sample, Sim};
use crate::value::{NULL, Value, json};

const ROLLING: &str = "RollingUpdate";

pub struct Comparison {
    origin: Session,
    pub workload: Object,
    /// What both copies roll out. It may be the image that the workload has.
    pub image: String,
    pub sides: [Side; 2],
    /// The positions of both before each step.
    trail: Vec<[usize; 2]>,
    pub is_playing: bool,
}

#[derive(Default)]
pub struct Side {
    pub strategy: Value,
    /// Its notice is the API server's refusal of the strategy, if there is one.
    pub playground: Playground,
}

/// How a copy has fared since the fork.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// Not counting terminating ones.
    pub most_pods: i64,
    pub fewest_available: i64,
    /// Until the rollout finished or, if it has not, until the present step.
    pub time: Duration,
    /// As `kubectl rollout status` would judge.
    pub is_finished: bool,
    /// `None` if no traffic goes to its pods.
    pub failed_requests: Option<i64>,
}

fn strategy_field(workload: &Object) -> &'static str {
    rollout(workload).strategy_field
}

fn rollout(subject: &Object) -> &'static RolloutKind {
    subject.kind().rollout().expect("only a workload with rollouts is compared")
}

fn container(workload: &Object) -> &Value {
    workload.template().items_at("spec.containers").first().unwrap_or(NULL)
}

/// `nginx:1.28` becomes `nginx:1.29`.
fn next_version(image: &str) -> String {
    let stem = image.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match image[stem.len()..].parse::<u32>() {
        Ok(number) if stem.contains(':') => format!("{stem}{}", u64::from(number) + 1),
        _ => format!("{image}{}2", if image.contains(':') { '-' } else { ':' }),
    }
}

/// Whether pods of an earlier template are left for a strategy to replace.
fn has_old_pods(store: &Store, workload: &Object) -> bool {
    if workload.kind() == Kind::Deployment {
        let is_old = |set: &Object| set.replicas() > 0 && !ReplicaSet(set).has_template(workload.template());
        return store.owned(workload, Kind::ReplicaSet).iter().any(is_old);
    }
    let all = store.owned(workload, Kind::ControllerRevision);
    let current = revisions::current_label(&all, workload);
    store.owned(workload, Kind::Pod).iter().any(|pod| pod.is_active() && Some(pod.label(REVISION_HASH)) != current)
}

fn origin(Playground { session, .. }: &Playground, workload: &Object) -> Session {
    Session { sim: Sim::following(session.sim.world().clone(), workload.key()), desk: session.desk.clone() }
}

/// Runs the command of a side. One that changes nothing must still be the step at which the new future begins.
fn branch(playground: &mut Playground, command: &str) {
    let fork = playground.session.sim.position();
    playground.run(command);
    if playground.session.sim.position() == fork && playground.notice.is_none() {
        playground.run("sim fork");
    }
}

impl Comparison {
    /// The selected workload, or else the one in the chart, if it has an update strategy.
    pub fn subject(playground: &Playground) -> Option<&Object> {
        let sim = &playground.session.sim;
        // Every draw asks, so a history with no census in it must not be searched.
        let end = if sim.last_sampled().is_some() { sim.position() } else { 0 };
        let latest = (sim.start() + 1..=end).rev().flat_map(|at| sim.summary(at)).flat_map(|summary| &summary.samples);
        let has_strategy = |key: &&Key| key.kind.rollout().is_some();
        let keys = playground.selected.iter().chain(latest.take(50).map(|sample| &sample.workload));
        keys.filter(has_strategy).find_map(|key| sim.world().store().get(key))
    }

    /// Forks at the present step. The second copy starts with a strategy that contrasts with the first's.
    pub fn new(playground: &Playground) -> Option<Comparison> {
        let (workload, world) = (Comparison::subject(playground)?.clone(), playground.session.sim.world());
        let strategy = workload.get("spec").get(strategy_field(&workload)).clone();
        let contrast = match rollout(&workload) {
            _ if strategy.str_at("type") != ROLLING => map! {"type": ROLLING},
            RolloutKind { other_strategy: "Recreate", .. } => map! {"type": "Recreate"},
            RolloutKind { rolling_fields: ["partition"], .. } => {
                strategy.with("rollingUpdate.partition", workload.replicas() / 2)
            }
            _ => strategy.with("rollingUpdate", map! {"maxSurge": 0, "maxUnavailable": "100%"}),
        };
        let image = container(&workload).str_at("image");
        let is_rolling = world.next_time(RunLimit::SETTLED).is_some() && has_old_pods(world.store(), &workload);
        let mut comparison = Comparison {
            origin: origin(playground, &workload),
            image: if is_rolling { image.into() } else { next_version(image) },
            sides: [strategy, contrast].map(|strategy| Side { strategy, ..Side::default() }),
            workload,
            trail: Vec::new(),
            is_playing: false,
        };
        comparison.restart();
        Some(comparison)
    }

    /// Forks again with the same strategies, after a change to the playground.
    pub(crate) fn refork(&mut self, playground: &Playground) {
        self.origin = origin(playground, &self.workload);
        self.restart();
    }

    /// The Services that select the workload's pods.
    pub(crate) fn services(&self) -> Vec<Key> {
        let world = self.origin.sim.world();
        Sample::of(world.store(), &self.workload, world.now()).services
    }

    pub fn types(&self) -> [&'static str; 2] {
        [ROLLING, rollout(&self.workload).other_strategy]
    }

    /// The fields of `rollingUpdate` that this side's strategy has.
    pub fn fields(&self, side: usize) -> &'static [&'static str] {
        if self.sides[side].strategy.str_at("type") == ROLLING { rollout(&self.workload).rolling_fields } else { &[] }
    }

    /// Sets `type` or one of the [`fields`](Self::fields), and goes back to the fork.
    pub fn set(&mut self, side: usize, field: &str, text: &str) {
        let (strategy, text) = (&mut self.sides[side].strategy, text.trim());
        match field {
            "type" => *strategy = map! {"type": text},
            _ => strategy.slot("rollingUpdate").put(field, text.parse::<i64>().map_or(text.into(), Value::from)),
        }
        self.restart();
    }

    /// The command that makes the fork into this side.
    fn command(&self, side: usize) -> String {
        let (workload, mut strategy) = (&self.workload, self.sides[side].strategy.clone());
        // An explicit null removes the field.
        strategy.slot("rollingUpdate");
        let mut patch = map! {}.with(&format!("spec.{}", strategy_field(workload)), strategy);
        let image = map! {"name": container(workload).get("name"), "image": self.image.trim()};
        patch.set("spec.template.spec.containers", vec![image]);
        let (kind, patch) = (workload.kind().name().to_ascii_lowercase(), quote(&json::compact(&patch)));
        format!("kubectl patch {kind}/{} -n {} -p {patch}", workload.name(), workload.namespace())
    }

    pub fn restart(&mut self) {
        (self.trail, self.is_playing) = (Vec::new(), false);
        for index in 0..self.sides.len() {
            let mut playground = Playground::default();
            playground.session = self.origin.clone();
            branch(&mut playground, &self.command(index));
            playground.opening = playground.session.sim.position();
            let side = &mut self.sides[index];
            // The API server fills in the defaults, which the fields then show.
            let stored = playground.session.sim.world().store().get(self.workload.key());
            if let Some(stored) = stored.filter(|_| playground.notice.is_none()) {
                side.strategy = stored.get("spec").get(strategy_field(stored)).clone();
            }
            side.playground = playground;
        }
    }

    pub fn can_step(&self) -> bool {
        self.sides.iter().all(|side| side.playground.notice.is_none())
            && self.sides.iter().any(|side| side.playground.has_story_left())
    }

    pub fn can_go_back(&self) -> bool {
        !self.trail.is_empty()
    }

    /// Steps the copy whose next step comes first, or both if they come at the same time.
    pub fn step(&mut self) {
        if self.can_step() {
            self.trail.push(self.sides.each_ref().map(|side| side.playground.session.sim.position()));
            let due =
                self.sides.each_ref().map(|side| side.playground.session.sim.world().next_time(RunLimit::EVENTFUL));
            let first = due.iter().flatten().min().copied();
            for (side, due) in self.sides.iter_mut().zip(due) {
                if due == first {
                    side.playground.step();
                }
            }
        }
        self.is_playing &= self.can_step();
    }

    pub fn back(&mut self) {
        self.is_playing = false;
        for (side, position) in self.sides.iter_mut().zip(self.trail.pop().into_iter().flatten()) {
            side.playground.seek(position);
        }
    }

    pub fn outcome(&self, side: usize) -> Option<Outcome> {
        let sim = &self.sides[side].playground.session.sim;
        let summaries = sim.summaries().take_while(|(position, _)| *position <= sim.position());
        let samples =
            summaries.flat_map(|(_, summary)| summary.samples.iter().map(move |sample| (summary.time, sample)));
        let samples = samples.filter(|(_, sample)| sample.workload == *self.workload.key());
        let (mut most_pods, mut fewest_available, mut last_change) = (0, i64::MAX, None);
        for (time, sample) in samples {
            let (available, unavailable) = (sample.total(|it| it.available), sample.total(|it| it.unavailable));
            most_pods = most_pods.max(available + unavailable);
            fewest_available = fewest_available.min(available);
            // A rollout does not wait for terminating pods to go.
            if last_change.is_none_or(|(_, counts)| counts != (available, unavailable)) {
                last_change = Some((time, (available, unavailable)));
            }
        }
        let (world, services) = (sim.world(), self.services());
        let is_finished = matches!(world.store().get(self.workload.key()).map(progress), Some(Ok((_, true))));
        let end = last_change.map(|(time, _)| if is_finished { time } else { world.now() })?;
        let has_traffic = services.iter().any(|service| world.flow(service).is_some_and(|flow| flow.rate > 0));
        Some(Outcome {
            most_pods,
            fewest_available,
            time: end - self.origin.sim.world().now(),
            is_finished,
            failed_requests: has_traffic.then(|| sim.requests_between(&services, 0, sim.position()).1),
        })
    }

    /// Carries a side over into the playground that was forked.
    pub fn keep(&self, side: usize, playground: &mut Playground) {
        let kept = &self.sides[side].playground;
        branch(playground, &self.command(side));
        for _ in kept.opening..kept.session.sim.position() {
            playground.session.sim.forward();
        }
        playground.note_arrival();
    }
}
