//! Moving back and forth. A step is a function of the world, so a few copies of the world are enough to find any other.

use super::ahead::StepAhead;
use super::causes::Mark;
use super::series::Series;
use super::{Act, Fingerprint, Flow, Footprint, RunLimit, Sample, Trace, Weight, World, census};
use crate::api::{Duration, Key, Kind, Object, ReplicaSet, Time};
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::runtime::Controller;
use crate::say;
use crate::value::Text;
use std::rc::Rc;

/// The work, in steps and writes, between two checkpoints to begin with. It doubles whenever there are too many.
const FIRST_SPACING: usize = 64;
const MOST_CHECKPOINTS: usize = 400;
const MOST_KEPT_DELETIONS: usize = 100;
/// Beyond any of these, the oldest steps are forgotten. Checkpoints keep old versions of objects alive, and that of a
/// command cannot be thinned out.
const MOST_STEPS: usize = 150_000;
const MOST_WRITES: u64 = 400_000;
const MOST_BYTES_RECEIVED: u64 = 512 << 20;
const MOST_COMMANDS: usize = 10_000;

/// What the timeline keeps of each step.
#[derive(Clone)]
pub struct StepSummary {
    pub time: Time,
    /// `None` for the user's own commands.
    pub controller: Option<&'static Controller>,
    pub weight: Weight,
    pub headline: Phrase,
    pub samples: Box<[Sample]>,
    pub resizes: Box<[Resize]>,
    /// What the controller reconciled.
    pub(super) key: Option<Key>,
    pub(super) marks: Box<[Mark]>,
    /// As it stood after the step.
    pub(crate) traffic: Rc<Vec<Flow>>,
    /// The store's revision after it.
    revision: u64,
    fingerprint: Fingerprint,
}

/// A change to the size of one of a Deployment's ReplicaSets.
#[derive(Clone)]
pub struct Resize {
    pub deployment: Text,
    pub revision: i64,
    pub from: i64,
    pub to: i64,
}

#[derive(Clone)]
struct Checkpoint {
    position: usize,
    world: Rc<World>,
    /// Without it, this position itself is found by replaying from the checkpoint before.
    trace: Option<Rc<Trace>>,
    /// A command cannot be replayed, so the world after it is never thinned out.
    is_command: bool,
}

/// A world with its past and, after going back, its future. Position N is the state after N steps and commands.
#[derive(Clone)]
pub struct Sim {
    world: World,
    position: usize,
    /// What led to this position.
    trace: Option<Rc<Trace>>,
    /// What led to the position that the last move left, if that move went back.
    undone: Option<Rc<Trace>>,
    /// The first of them is the one after the first checkpoint.
    summaries: Vec<StepSummary>,
    series: Series,
    checkpoints: Vec<Checkpoint>,
    spacing: usize,
    work_since_checkpoint: usize,
    /// The earliest position whose recorded future was replaced, since [`Sim::take_fork`].
    fork: Option<usize>,
    footprint: Footprint,
    /// That of the first checkpoint.
    first_fingerprint: Fingerprint,
    /// A workload whose census the next step takes, whatever that step does.
    unsampled: Option<Key>,
    ahead: Option<Box<StepAhead>>,
}

impl Default for Sim {
    fn default() -> Sim {
        Sim::starting_from(World::default())
    }
}

impl Sim {
    pub fn starting_from(world: World) -> Sim {
        let checkpoints =
            vec![Checkpoint { position: 0, world: Rc::new(world.clone()), trace: None, is_command: true }];
        Sim {
            world,
            position: 0,
            trace: None,
            undone: None,
            summaries: Vec::new(),
            series: Series::default(),
            checkpoints,
            spacing: FIRST_SPACING,
            work_since_checkpoint: 0,
            fork: None,
            footprint: Footprint::default(),
            first_fingerprint: Fingerprint::default(),
            unsampled: None,
            ahead: None,
        }
    }

    /// A history whose first step gives this workload a chart.
    pub(crate) fn following(world: World, workload: &Key) -> Sim {
        Sim { unsampled: Some(workload.clone()), ..Sim::starting_from(world) }
    }

    /// Takes a step that changes nothing, and so replaces any recorded future.
    pub(crate) fn fork(&mut self, command: &str) {
        self.act(command, |world| world.adjustments += 1);
    }

    /// Replaces the whole timeline, position 0 included.
    pub(crate) fn start_again(&mut self, world: World) {
        let mut footprint = self.footprint;
        footprint.first_written = Some(0);
        *self = Sim { footprint, ..Sim::starting_from(world) };
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_at(self.position)
    }

    pub(crate) fn fingerprint_at(&self, position: usize) -> Fingerprint {
        self.summary(position).map_or(self.first_fingerprint, |summary| summary.fingerprint)
    }

    /// What has been read and written since the last call.
    pub(crate) fn take_footprint(&mut self) -> Footprint {
        std::mem::replace(&mut self.footprint, Footprint::reading(self.position))
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn trace(&self) -> Option<&Rc<Trace>> {
        self.trace.as_ref()
    }

    pub(crate) fn undone(&self) -> Option<&Rc<Trace>> {
        self.undone.as_ref()
    }

    /// The earliest position that is still remembered.
    pub fn start(&self) -> usize {
        self.checkpoints[0].position
    }

    /// The world at that position.
    pub fn first_world(&self) -> &World {
        &self.checkpoints[0].world
    }

    /// The latest position that has been reached.
    pub fn end(&self) -> usize {
        self.start() + self.summaries.len()
    }

    /// The position of the latest command up to here.
    pub fn last_command(&self) -> usize {
        self.checkpoints
            .iter()
            .rfind(|each| each.is_command && each.position <= self.position)
            .map_or(0, |each| each.position)
    }

    /// The step that leads to `position`.
    pub fn summary(&self, position: usize) -> Option<&StepSummary> {
        self.summaries.get(position.checked_sub(self.start() + 1)?)
    }

    /// Every remembered step, with the position that it leads to.
    pub fn summaries(&self) -> impl DoubleEndedIterator<Item = (usize, &StepSummary)> {
        self.summaries.iter().enumerate().map(|(index, summary)| (self.start() + index + 1, summary))
    }

    /// The earlier name of [`Sim::summary`].
    #[doc(hidden)]
    pub fn beat(&self, position: usize) -> Option<&StepSummary> {
        self.summary(position)
    }

    /// The earlier name of [`Sim::summaries`].
    #[doc(hidden)]
    pub fn beats(&self) -> impl DoubleEndedIterator<Item = (usize, &StepSummary)> {
        self.summaries()
    }

    /// The positions at which a workload's census changed, in order.
    pub fn changes_of(&self, workload: &Key) -> &[usize] {
        self.series.of(workload)
    }

    /// The census that the step to `position` took of a workload.
    pub fn sample(&self, position: usize, workload: &Key) -> Option<&Sample> {
        self.summary(position)?.samples.iter().find(|sample| sample.workload == *workload)
    }

    /// The workload whose census was taken last, up to here.
    pub fn last_sampled(&self) -> Option<&Key> {
        let past = if self.series.is_empty() { &[] } else { &self.summaries[..self.position - self.start()] };
        past.iter().rev().find_map(|summary| summary.samples.last()).map(|sample| &sample.workload)
    }

    /// The position at which an object first existed, unless it is older than the history.
    pub fn birth_of(&self, object: &Object) -> Option<usize> {
        let index = self.summaries.partition_point(|summary| summary.revision < object.born());
        (object.born() > self.first_world().api.revision() && index < self.summaries.len())
            .then(|| self.start() + index + 1)
    }

    /// Goes one position on. After going back, that retraces the recorded future, commands included.
    pub fn forward(&mut self) -> bool {
        if self.position == self.end() {
            return self.step(RunLimit::ANY);
        }
        self.seek(self.position + 1);
        true
    }

    /// Takes a new step, if one is due within the limit. It replaces any recorded future.
    pub fn step(&mut self, limit: RunLimit) -> bool {
        let trace = match self.ahead.take_if(|_| self.world.next_time(limit).is_some()) {
            Some(ahead) => {
                self.world = ahead.world;
                Some(self.world.finish_step(ahead.step))
            }
            None => self.world.step(limit),
        };
        trace.map(|trace| self.record(trace, Vec::new())).is_some()
    }

    /// Does a piece of the next step if that is large, and returns whether it did. It only makes that step quicker.
    pub fn work_ahead(&mut self) -> bool {
        if let Some(ahead) = &mut self.ahead {
            return ahead.advance();
        }
        if self.position == self.end() && self.world.is_large_crowd_due() {
            self.ahead = StepAhead::of(&self.world).map(Box::new);
        }
        self.is_working_ahead()
    }

    pub(crate) fn is_working_ahead(&self) -> bool {
        self.ahead.as_ref().is_some_and(|ahead| ahead.has_keys_left)
    }

    /// Lets a command work on the world. If it changes anything, that becomes a step and replaces any recorded future.
    pub fn act<T>(&mut self, command: &str, action: impl FnOnce(&mut World) -> T) -> T {
        let before = self.world.clone();
        let result = action(&mut self.world);
        if self.world.differs_from(&before) {
            let (time, jumped) = (self.world.now(), (self.world.now() - before.now()).max(Duration::ZERO));
            let (writes, woken) = self.world.deliver(None);
            self.record(
                Trace { time, jumped, act: Act::Command(command.into()), writes, woken },
                Mark::of_faults(&before, &self.world),
            );
        } else {
            self.world = before;
        }
        result
    }

    pub fn seek(&mut self, position: usize) {
        let position = position.clamp(self.start(), self.end());
        self.footprint.extend(Footprint::reading(position));
        if position != self.position {
            self.ahead = None;
            self.undone = self.trace.clone().filter(|_| position < self.position);
        }
        let serves = |each: &Checkpoint| each.position < position || each.position == position && each.trace.is_some();
        let nearest = &self.checkpoints[self.checkpoints.partition_point(serves).max(1) - 1];
        if !(nearest.position..=position).contains(&self.position) {
            (self.world, self.trace, self.position) =
                ((*nearest.world).clone(), nearest.trace.clone(), nearest.position);
        }
        while self.position < position {
            self.trace = self.world.step(RunLimit::ANY).map(Rc::new);
            self.position += 1;
        }
    }

    /// Shows each world after the position `from`, up to the present one, with the writes that led to it.
    pub(crate) fn retrace(&self, from: usize, visit: &mut dyn FnMut(&World, &[Change])) {
        if let Some(trace) = self.trace.as_ref().filter(|_| from + 1 == self.position) {
            return visit(&self.world, &trace.writes);
        }
        let (earlier, later) = self.checkpoints.split_at(self.checkpoints.partition_point(|it| it.position <= from));
        let Some(first) = earlier.last() else { return };
        let mut world = (*first.world).clone();
        let mut commands = later.iter().filter(|checkpoint| checkpoint.is_command).peekable();
        for position in first.position + 1..=self.position {
            let trace = match commands.next_if(|command| command.position == position) {
                Some(command) => {
                    world = (*command.world).clone();
                    command.trace.clone()
                }
                None => world.step(RunLimit::ANY).map(Rc::new),
            };
            if let Some(trace) = trace.filter(|_| position > from) {
                visit(&world, &trace.writes);
            }
        }
    }

    /// The earliest position whose recorded future has been replaced since the last call.
    pub fn take_fork(&mut self) -> Option<usize> {
        self.fork.take()
    }

    /// `marks` are those that its writes do not show.
    fn record(&mut self, trace: Trace, mut marks: Vec<Mark>) {
        self.ahead = None;
        if self.position < self.end() {
            self.fork = Some(self.position.min(self.fork.unwrap_or(usize::MAX)));
            self.summaries.truncate(self.position - self.start());
            self.checkpoints.retain(|checkpoint| checkpoint.position <= self.position);
            self.series.keep_only(0..=self.position);
        }
        self.footprint.extend(Footprint::writing(self.position + 1, &trace));
        let mut samples = census::after(self.world.store(), &trace.writes, trace.time);
        let unsampled =
            self.unsampled.take().filter(|_| samples.is_empty()).and_then(|key| self.world.store().get(&key));
        samples.extend(unsampled.map(|workload| Sample::of(self.world.store(), workload, trace.time)));
        for sample in &samples {
            let previous = self.changes_of(&sample.workload).last().and_then(|at| self.sample(*at, &sample.workload));
            if previous != Some(sample) {
                self.series.push(&sample.workload, self.position + 1);
            }
        }
        marks.extend(Mark::all_of(&trace));
        self.summaries.push(StepSummary {
            time: trace.time,
            controller: trace.controller(),
            weight: trace.weight(),
            headline: trace.headline(),
            samples: samples.into(),
            resizes: trace.writes.iter().filter_map(Resize::of).collect(),
            key: trace.run().map(|run| run.item.key.clone()),
            marks: marks.into(),
            traffic: self.world.traffic.clone(),
            revision: self.world.api.revision(),
            fingerprint: self.fingerprint().after(&trace),
        });
        let is_command = trace.controller().is_none();
        self.position += 1;
        self.work_since_checkpoint += 1 + trace.writes.len();
        (self.trace, self.undone) = (Some(Rc::new(trace)), None);
        if is_command || self.work_since_checkpoint >= self.spacing {
            // The last versions of a crowd that has gone would live on for the trace's sake alone.
            let is_light =
                |trace: &Rc<Trace>| trace.writes.iter().filter(|it| it.after.is_none()).count() <= MOST_KEPT_DELETIONS;
            let trace = self.trace.clone().filter(|trace| is_command || is_light(trace));
            let (position, world) = (self.position, Rc::new(self.world.clone()));
            self.checkpoints.push(Checkpoint { position, world, trace, is_command });
            self.work_since_checkpoint = 0;
            self.economise();
        }
    }

    fn economise(&mut self) {
        let mut commands = self.checkpoints.iter().filter(|checkpoint| checkpoint.is_command).count();
        // Whether the history from this checkpoint on fills no more than so many quarters of each limit.
        let fits = |first: &Checkpoint, commands: usize, quarters: usize| {
            self.position - first.position <= MOST_STEPS / 4 * quarters
                && self.world.api.revision() - first.world.api.revision() <= MOST_WRITES / 4 * quarters as u64
                && self.world.api.bytes_received() - first.world.api.bytes_received()
                    <= MOST_BYTES_RECEIVED / 4 * quarters as u64
                && commands <= MOST_COMMANDS / 4 * quarters
        };
        if !fits(&self.checkpoints[0], commands, 4) {
            let mut kept = 0;
            while !fits(&self.checkpoints[kept], commands, 3) {
                commands -= usize::from(self.checkpoints[kept].is_command);
                kept += 1;
            }
            self.first_fingerprint = self.fingerprint_at(self.checkpoints[kept].position);
            self.summaries.drain(..self.checkpoints[kept].position - self.start());
            self.checkpoints.drain(..kept);
            self.checkpoints[0].is_command = true;
            self.series.keep_only(self.start() + 1..=self.position);
        }
        if self.checkpoints.len() - commands > MOST_CHECKPOINTS {
            let mut keeps = false;
            self.checkpoints.retain(|checkpoint| {
                keeps ^= !checkpoint.is_command;
                keeps || checkpoint.is_command
            });
            self.spacing *= 2;
        }
    }
}

impl StepSummary {
    /// Who took the step.
    pub(crate) fn actor(&self) -> Phrase {
        self.controller.map_or(say!("You"), Controller::title)
    }
}

impl Resize {
    fn of(write: &Change) -> Option<Resize> {
        let set = write.after.as_ref().filter(|set| set.kind() == Kind::ReplicaSet)?;
        let (from, to) = (write.before.as_ref().map_or(0, Object::replicas), set.replicas());
        let deployment = set.owner_references().first().filter(|_| from != to)?.get("name").text();
        Some(Resize { deployment, revision: ReplicaSet(set).revision(), from, to }).filter(|resize| resize.revision > 0)
    }
}
