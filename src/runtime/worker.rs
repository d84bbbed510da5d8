//! One running controller: its queue, timers, cache and memory, and the faults that can be put on it.

use super::crowd::Crowd;
use super::lag::Lag;
use super::memory::Memories;
use super::queue::WorkQueue;
use super::{Context, Controller, Environment, Item, Memory, Pace, Requeue, Rules, Story, Trigger, Urgency, Watch};
use crate::api::{Duration, Key, Time};
use crate::apiserver::{ApiError, ApiServer, Change, Store};
use crate::node::Nodes;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Value;

/// An operator that creates and deletes objects of its own kind fills its queue, and never the store.
const MOST_KEYS_OF_GONE_OBJECTS: usize = 20_000;
const FIRST_RETRY: Duration = Duration(5);
const LONGEST_RETRY: Duration = Duration::from_seconds(1000);
const LONGEST_SETTLING_RETRY: Duration = Duration::from_seconds(2);

#[derive(Clone, PartialEq)]
pub struct Worker {
    pub controller: &'static Controller,
    /// By `sim pause`.
    pub is_paused: bool,
    /// By its own watch: an operator that runs in a pod has no ready one.
    pub is_held: bool,
    /// It will crash when a reconcile attempts its second write.
    pub is_doomed: bool,
    /// How an operator is set up: its script, and the kinds that it watches.
    pub settings: Value,
    /// Those of its world.
    pub(crate) rules: Rules,
    /// The containers that it runs, if it is the kubelet. They outlive a crash.
    pub(crate) nodes: Nodes,
    pub queue: WorkQueue,
    pub timers: WorkQueue,
    memories: Memories,
    lag: Option<Lag>,
}

/// What came of one step of a controller.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub item: Item,
    /// How many further keys were handled in the same way.
    pub others: usize,
    pub story: Story,
    pub error: Option<ApiError>,
    pub has_crashed: bool,
    pub next: Requeue,
}

/// A run that may go on to further keys.
#[derive(Clone)]
pub(crate) struct Batch {
    pub run: Run,
    crowd: Option<Crowd>,
}

impl Worker {
    pub fn new(controller: &'static Controller) -> Worker {
        let queue = if controller.pace == Pace::Last { WorkQueue::of_particular_pods() } else { WorkQueue::default() };
        Worker {
            controller,
            is_paused: false,
            is_held: false,
            is_doomed: false,
            settings: Value::Null,
            rules: Rules::default(),
            nodes: Nodes::default(),
            timers: queue.clone(),
            queue,
            memories: Memories::default(),
            lag: None,
        }
    }

    #[must_use]
    pub(crate) fn under(self, rules: Rules) -> Worker {
        Worker { rules, ..self }
    }

    pub fn memory(&self, key: &Key) -> Memory {
        self.memories.get(key)
    }

    /// Queues the keys whose timers have run out.
    pub fn fire_timers(&mut self, now: Time, sequence: &mut u64) {
        while let Some(mut item) = self.timers.pop_if(|first| first.due <= now) {
            if self.controller.pace != Pace::Last {
                *sequence += 1;
                item.turn = (0, *sequence);
            }
            self.queue.enqueue(item);
        }
    }

    /// Hands changes to its watch, at once or after its delay.
    pub fn hear(&mut self, changes: &[Change], api: &ApiServer, environment: &Environment, sequence: &mut u64) {
        let Some(lag) = &mut self.lag else { return self.notice(changes, None, api, environment, sequence) };
        lag.send(changes, api);
        if lag.is_too_far_behind(api) {
            self.catch_up(Time(i64::MAX), api, environment, sequence);
        }
    }

    /// Runs its watch over `changes`. With a `reason`, they are not real changes but a fresh look at the objects.
    pub fn notice(
        &mut self,
        changes: &[Change],
        reason: Option<&Trigger>,
        api: &ApiServer,
        environment: &Environment,
        sequence: &mut u64,
    ) {
        let (handle, stale) = (self.controller.watch, self.lag.as_ref().map(|lag| lag.cache.clone()));
        let cache = stale.as_ref().unwrap_or(&api.store);
        let Some(change) = changes.first() else { return };
        let mut watch = Watch {
            queue: &mut self.queue,
            timers: &mut self.timers,
            memories: &mut self.memories,
            is_held: &mut self.is_held,
            settings: &self.settings,
            nodes: &mut self.nodes,
            rules: self.rules,
            change,
            reason: None,
            sequence,
            seen: Vec::new(),
            cache,
            environment,
            now: api.now,
        };
        for change in changes {
            watch.change = change;
            watch.reason = reason.cloned();
            handle(&mut watch, change);
        }
        let can_pile_up = self.controller.pace == Pace::Scripted || self.is_stopped();
        if can_pile_up && self.queue.len().max(self.timers.len()) > api.object_count() + MOST_KEYS_OF_GONE_OBJECTS {
            self.forget_gone_objects(api);
        }
    }

    fn forget_gone_objects(&mut self, api: &ApiServer) {
        let keys = self.queue.iter().chain(self.timers.iter()).map(|item| &item.key);
        let gone: Vec<Key> = keys.filter(|key| api.store.get(key).is_none()).cloned().collect();
        for key in gone {
            self.queue.remove(&key);
            self.timers.remove(&key);
            self.memories.set(&key, Memory::default());
        }
    }

    pub(crate) fn cache<'a>(&'a self, api: &'a ApiServer) -> &'a Store {
        self.lag.as_ref().map_or(&api.store, |lag| &lag.cache)
    }

    pub fn delay(&self) -> Duration {
        self.lag.as_ref().map_or(Duration::ZERO, |lag| lag.delay)
    }

    /// Changes that its cache has not seen yet.
    pub fn backlog(&self) -> usize {
        self.lag.as_ref().map_or(0, Lag::backlog)
    }

    pub fn next_delivery(&self) -> Option<Time> {
        self.lag.as_ref()?.next_delivery()
    }

    /// Its queue goes on filling.
    pub fn is_stopped(&self) -> bool {
        self.is_paused || self.is_held
    }

    /// Whether it has neither a queued key nor a timer, as most have most of the time.
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.timers.is_empty()
    }

    /// The time of its next reconcile or delivery.
    pub fn next_due(&self) -> Option<Time> {
        if self.is_stopped() || self.is_idle() {
            return self.next_delivery();
        }
        let own = [self.queue.first(), self.timers.first()].into_iter().flatten().map(|item| item.due);
        own.chain(self.next_delivery()).min()
    }

    pub fn set_delay(&mut self, delay: Duration, api: &ApiServer, environment: &Environment, sequence: &mut u64) {
        if delay == Duration::ZERO {
            self.catch_up(Time(i64::MAX), api, environment, sequence);
            self.lag = None;
        } else {
            self.lag.get_or_insert_with(|| Lag::new(delay, api.store.clone())).delay = delay;
        }
    }

    /// Delivers the delayed changes that are due by `until`, and returns them.
    pub fn catch_up(
        &mut self,
        until: Time,
        api: &ApiServer,
        environment: &Environment,
        sequence: &mut u64,
    ) -> Vec<Change> {
        let Some(lag) = &mut self.lag else { return Vec::new() };
        let arrived = lag.deliver(until);
        self.notice(&arrived, None, api, environment, sequence);
        arrived
    }

    /// Starts again as a new process does: with no memory, a fresh list of everything, and every key queued.
    pub fn restart(&mut self, api: &ApiServer, environment: &Environment, sequence: &mut u64) {
        let (delay, is_paused, is_held) = (self.delay(), self.is_paused, self.is_held);
        *self = Worker {
            is_paused,
            is_held,
            settings: self.settings.clone(),
            nodes: std::mem::take(&mut self.nodes),
            ..Worker::new(self.controller).under(self.rules)
        };
        let everything: Vec<Change> =
            api.store.all().map(|it| Change { before: None, after: Some(it.clone()) }).collect();
        let reason = Trigger::Outside(say!("its restart, after which it lists everything afresh"));
        self.notice(&everything, Some(&reason), api, environment, sequence);
        self.set_delay(delay, api, environment, sequence);
    }

    /// Reconciles the first key in line, and those behind it if they are a crowd.
    pub fn run(&mut self, api: &mut ApiServer, environment: &Environment, sequence: &mut u64) -> Option<Run> {
        let mut batch = self.begin_batch(api, environment, sequence)?;
        while self.extend_batch(&mut batch, api, environment, sequence) {}
        self.notice_stirred(api, environment, sequence);
        Some(batch.run)
    }

    pub(crate) fn is_batched(&self) -> bool {
        matches!(self.controller.pace, Pace::Batched | Pace::Last)
    }

    /// Reconciles the first key in line.
    pub(crate) fn begin_batch(
        &mut self,
        api: &mut ApiServer,
        environment: &Environment,
        sequence: &mut u64,
    ) -> Option<Batch> {
        let crowd = if self.is_batched() { Crowd::at_head_of(&self.queue, &api.store, api.now) } else { None };
        let first = self.queue.pop_if(|_| true)?;
        Some(Batch { run: self.reconcile(first, true, api, environment, sequence), crowd })
    }

    /// Reconciles the next key, if that is of the crowd. Returns whether it was.
    pub(crate) fn extend_batch(
        &mut self,
        Batch { run, crowd }: &mut Batch,
        api: &mut ApiServer,
        environment: &Environment,
        sequence: &mut u64,
    ) -> bool {
        let crowd = crowd.as_ref().filter(|_| run.others + 1 < Crowd::LARGEST && !run.has_crashed);
        let Some(item) = crowd.and_then(|crowd| self.queue.pop_if(|item| crowd.admits(item, &api.store))) else {
            return false;
        };
        let is_heard = self.is_doomed || run.story.deeds.is_empty();
        let (others, next) = (run.others + 1, self.reconcile(item, is_heard, api, environment, sequence));
        if next.has_crashed || run.story.deeds.is_empty() && !next.story.deeds.is_empty() {
            *run = next;
        }
        run.others = others;
        true
    }

    /// Runs its watch over the pods in which something has happened that was not written to the API.
    pub(crate) fn notice_stirred(&mut self, api: &ApiServer, environment: &Environment, sequence: &mut u64) {
        let pods = self.nodes.take_stirred().into_iter().filter_map(|key| api.store.get(&key).cloned());
        let looks: Vec<Change> = pods.map(|pod| Change { before: None, after: Some(pod) }).collect();
        if !looks.is_empty() {
            let reason = Trigger::Outside(say!("what goes on inside the pod"));
            self.notice(&looks, Some(&reason), api, environment, sequence);
        }
    }

    fn reconcile(
        &mut self,
        item: Item,
        is_heard: bool,
        api: &mut ApiServer,
        environment: &Environment,
        sequence: &mut u64,
    ) -> Run {
        let (key, now) = (&item.key, api.now);
        let mut context = Context {
            api,
            stale_cache: self.lag.as_ref().map(|lag| &lag.cache),
            component: self.controller.component,
            writes_left: self.is_doomed.then_some(1),
            has_crashed: false,
            story: Story::default(),
            is_heard,
            rules: self.rules,
            environment,
            memory: self.memory(key),
            settings: self.settings.clone(),
            wake: &item.wake,
            nodes: &mut self.nodes,
        };
        let result = (self.controller.reconcile)(&mut context, key);
        let Context { story, mut memory, has_crashed, .. } = context;
        memory.failures = if result.is_err() { memory.failures + 1 } else { 0 };
        memory.error = result.as_ref().err().cloned().map(Into::into);
        let (next, wake) = match result {
            _ if has_crashed => (Requeue::Done, Trigger::Timer),
            Ok(next) => (next, Trigger::Timer),
            Err(_) => {
                let delay = Duration::backoff(FIRST_RETRY, memory.failures - 1, LONGEST_RETRY);
                let patience = if delay <= LONGEST_SETTLING_RETRY { Urgency::Soon } else { Urgency::Endless };
                (Requeue::At(now + delay, patience), Trigger::Retry(memory.failures))
            }
        };
        self.memories.set(key, memory);
        self.timers.remove(key);
        if let Requeue::At(due, patience) = next {
            // A timer is always in the future, so that no controller can stop the clock with one.
            let due = due.max(now + Duration(1));
            *sequence += 1;
            self.timers
                .insert((due.0, *sequence), Item { key: key.clone(), wake, merged: 0, turn: item.turn, due, patience });
        }
        Run { item, others: 0, story, error: result.err().filter(|_| !has_crashed), has_crashed, next }
    }
}

impl Run {
    /// Why it failed: in the API server's own words, or in the reader's language if a script is to blame.
    pub(crate) fn failure(&self) -> Option<Phrase> {
        let error = self.error.as_ref()?;
        Some(self.story.script_fault.clone().unwrap_or_else(|| Phrase::verbatim(&error.message)))
    }

    pub fn is_retry(&self) -> bool {
        matches!(self.item.wake, Trigger::Retry(_))
    }
}
