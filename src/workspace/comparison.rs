//! Two copies of the cluster that differ in one workload's update strategy, played on one clock.

use super::Playground;
use crate::api::workload::RolloutKind;
use crate::api::{Duration, Key, Object};
use crate::map;
use crate::shell::{Session, quote};
use crate::sim::{RunLimit, Sim};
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
    /// Until the last change to its pods.
    pub time: Duration,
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
        let (image, is_at_rest) = (container(&workload).str_at("image"), world.next_time(RunLimit::SETTLED).is_none());
        let mut comparison = Comparison {
            origin: Session { sim: Sim::starting_from(world.clone()), desk: playground.session.desk.clone() },
            image: if is_at_rest { next_version(image) } else { image.into() },
            sides: [strategy, contrast].map(|strategy| Side { strategy, ..Side::default() }),
            workload,
            trail: Vec::new(),
            is_playing: false,
        };
        comparison.restart();
        Some(comparison)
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
            playground.run(&self.command(index));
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
        samples.filter(|(_, sample)| sample.workload == *self.workload.key()).fold(None, |so_far, (time, sample)| {
            let (pods, available) = (sample.total(|it| it.available + it.unavailable), sample.total(|it| it.available));
            let (most, fewest) = so_far.map_or((pods, available), |it: Outcome| (it.most_pods, it.fewest_available));
            let time = time - self.origin.sim.world().now();
            Some(Outcome { most_pods: most.max(pods), fewest_available: fewest.min(available), time })
        })
    }

    /// Carries a side over into the playground that was forked.
    pub fn keep(&self, side: usize, playground: &mut Playground) {
        let (kept, fork) = (&self.sides[side].playground, playground.session.sim.position());
        playground.run(&self.command(side));
        // A patch that changes nothing leaves the recorded future in place, whose commands must not come back.
        let sim = &mut playground.session.sim;
        for _ in sim.position() - fork..kept.session.sim.position() {
            if sim.summary(sim.position() + 1).is_none_or(|summary| summary.controller.is_some()) {
                sim.forward();
            }
        }
        playground.note_arrival();
    }
}
