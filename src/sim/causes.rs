//! Which step led to which.
//!
//! A controller acts on a state, and not on the event that woke it, which is mostly some status. So the cause of its step
//! is the latest earlier one that changed what its object asks for, or took away something that the object had.

use super::{Sim, StepSummary, Trace, Weight, World};
use crate::api::{Key, Kind, Object, Pod};
use crate::apiserver::Change;
use crate::controllers::{autoscaler, garbage, kubelet, scheduler};
use crate::value::sorted;
use crate::value::text::hash;

/// Controllers that fight over an object make a chain with no end.
const MOST_LINKS: usize = 40;
/// Of a pod's steps on its node, a chain has the latest few.
const MOST_KUBELET_STEPS: usize = 2;

/// What a step did to one object.
#[derive(Clone)]
pub(super) struct Mark {
    key: Key,
    effect: Effect,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Created,
    /// What it asks for.
    Changed,
    Scheduled,
    /// By its kubelet.
    Moved,
    /// Deleted, failed or relabelled. It carries the [`identity`] of its controller and of its node.
    Lost {
        owner: u64,
        node: u64,
    },
}

fn identity(kind: &str, name: &str) -> u64 {
    hash(&[kind, name])
}

impl Mark {
    pub fn all_of(trace: &Trace) -> Vec<Mark> {
        let is_kubelet = trace.controller() == Some(&kubelet::CONTROLLER);
        let (is_command, is_move) = (trace.controller().is_none(), is_kubelet && trace.weight() == Weight::Key);
        let mark = |write: &Change| {
            let effect = effect(write, is_command).or(is_move.then_some(Effect::Moved))?;
            Some(Mark { key: write.object().key().clone(), effect })
        };
        trace.writes.iter().filter_map(mark).collect()
    }

    /// The marks of a command that has changed something outside the API: a machine, or the load.
    pub fn of_faults(before: &World, after: &World) -> Vec<Mark> {
        let (old, new) = (&before.environment, &after.environment);
        let switched = old.silent_nodes.iter().chain(&new.silent_nodes).map(|(name, _)| name);
        let switched = switched.filter(|name| old.silent_since(name) != new.silent_since(name));
        let has_new_rate = |namespace: &str| {
            let mut flows = after.traffic().iter().filter(|flow| *flow.service.namespace == *namespace);
            flows.any(|flow| before.flow(&flow.service).map(|it| it.rate) != Some(flow.rate))
        };
        let loaded = after.store().each(Kind::HorizontalPodAutoscaler, "").filter(|it| {
            autoscaler::target(it).is_some_and(|it| old.load(&it) != new.load(&it)) || has_new_rate(it.namespace())
        });
        let keys = switched.map(|name| Key::new(Kind::Node, "", name)).chain(loaded.map(|it| it.key().clone()));
        keys.map(|key| Mark { key, effect: Effect::Changed }).collect()
    }

    fn is_loss(&self) -> bool {
        matches!(self.effect, Effect::Lost { .. })
    }

    /// Whether it changed what should be, and not only how far that has come.
    fn is_decision(&self) -> bool {
        !matches!(self.effect, Effect::Scheduled | Effect::Moved)
    }
}

fn effect(write: &Change, is_command: bool) -> Option<Effect> {
    let Some(before) = &write.before else { return Some(Effect::Created) };
    let lost = || {
        let owner = identity(before.controller().str_at("kind"), before.controller().str_at("name"));
        Some(Effect::Lost { owner, node: identity("Node", Pod(before).node()) })
    };
    let Some(after) = write.after.as_ref().filter(|after| !after.is_deleting()) else {
        return if before.is_deleting() { None } else { lost() };
    };
    if after.kind() != Kind::Pod {
        let has_spec = after.spec().is_map();
        return (!has_spec || write.alters(Object::spec)).then_some(Effect::Changed);
    }
    let has_failed = after.is_finished() && !before.is_finished() && Pod(after).phase() == "Failed";
    match () {
        () if has_failed || is_command && write.alters(Object::labels) => lost(),
        () if is_command => Some(Effect::Changed),
        () => (Pod(before).node().is_empty() && !Pod(after).node().is_empty()).then_some(Effect::Scheduled),
    }
}

type Test<'a> = &'a dyn Fn(&StepSummary, &Mark) -> bool;

impl Sim {
    /// The steps up to `end` that made the object what it is, in order, from the user's command on.
    pub(crate) fn causes(&self, key: &Key, end: usize) -> Vec<usize> {
        let decided = self.last_marked(end, &|step, mark| {
            mark.key == *key && mark.is_decision() && (mark.is_loss() || step.key.as_ref() != Some(key))
        });
        let Some((decided, _)) = decided else { return Vec::new() };
        let mut chain = self.ancestry(decided, key);
        if key.kind == Kind::Pod {
            let birth = self.last_marked(end, &|_, mark| mark.key == *key && mark.effect == Effect::Created);
            let birth = birth.map_or(decided, |(position, _)| position);
            chain.extend(self.ancestry(birth, key));
            chain.extend(self.progress(key, birth, end));
        } else {
            self.add_consequences(&mut chain, decided, key.clone(), end);
        }
        let mut chain = sorted(chain, &Ord::cmp);
        chain.dedup();
        chain
    }

    /// The latest step up to `end` with a mark that passes the test.
    fn last_marked(&self, end: usize, test: Test) -> Option<(usize, &Mark)> {
        (self.start() + 1..=end).rev().find_map(|position| {
            let step = self.summary(position)?;
            Some((position, step.marks.iter().find(|mark| test(step, mark))?))
        })
    }

    /// The step at `position`, which marked `object`, and those that led to it.
    fn ancestry(&self, position: usize, object: &Key) -> Vec<usize> {
        let links = std::iter::successors(Some((position, object)), |(position, object)| {
            self.cause(*position, object).map(|(position, mark)| (position, &mark.key))
        });
        links.take(MOST_LINKS).map(|(position, _)| position).collect()
    }

    fn cause(&self, position: usize, object: &Key) -> Option<(usize, &Mark)> {
        let step = self.summary(position)?;
        let (subject, controller) = (step.key.as_ref()?, step.controller?);
        let effect = step.marks.iter().find(|mark| mark.key == *object)?.effect;
        let named = |mark: &Mark| identity(mark.key.kind.name(), &mark.key.name);
        let is_near = |mark: &Mark| mark.key.namespace == subject.namespace || mark.key.kind == Kind::Node;
        // A step of a crowd names only the first of its pods. The scheduler's concerns the pod that it makes room for.
        let is_own = subject.kind == object.kind && *controller != scheduler::CONTROLLER;
        let subject = if is_own && subject.kind == Kind::Pod { object } else { subject };
        self.last_marked(position - 1, &|earlier, mark| {
            let is_news = mark.is_decision() && is_near(mark);
            let is_by_another = || (earlier.controller, earlier.key.as_ref()) != (Some(controller), Some(subject));
            match (effect, mark.effect) {
                _ if !is_news => false,
                _ if mark.key == *subject => is_by_another(),
                // An object is removed because its owner has gone, or its node is in trouble.
                (Effect::Lost { owner, node }, _) if is_own && *controller != kubelet::CONTROLLER => {
                    named(mark) == node || mark.is_loss() && named(mark) == owner
                }
                (Effect::Created, Effect::Lost { owner, .. }) if subject.kind != Kind::CronJob => {
                    // What the garbage collector removes belonged to an earlier object of that name.
                    let is_collected = earlier.controller == Some(&garbage::CONTROLLER);
                    owner == identity(subject.kind.name(), &subject.name) && is_by_another() && !is_collected
                }
                _ => subject.kind == Kind::DaemonSet && mark.key.kind == Kind::Node,
            }
        })
    }

    /// The scheduler's step for a pod, and its kubelet's latest, between two positions.
    fn progress(&self, pod: &Key, start: usize, end: usize) -> Vec<usize> {
        let marked = |effect: Effect| {
            let has_mark = move |step: &StepSummary| step.marks.iter().any(|it| it.effect == effect && it.key == *pod);
            (start..=end).rev().filter(move |position| self.summary(*position).is_some_and(has_mark))
        };
        marked(Effect::Scheduled).take(1).chain(marked(Effect::Moved).take(MOST_KUBELET_STEPS)).collect()
    }

    /// Follows a change to an object down through what it owns, as far as one pod.
    fn add_consequences(&self, chain: &mut Vec<usize>, origin: usize, mut key: Key, end: usize) {
        let mut reached = origin;
        while key.kind != Kind::Pod && chain.len() < MOST_LINKS {
            let next = (reached + 1..=end).find_map(|position| {
                let step = self.summary(position).filter(|step| step.key.as_ref() == Some(&key))?;
                let deeds = || step.marks.iter().filter(|it| it.key != key && it.key.kind != Kind::ControllerRevision);
                Some((position, deeds().find(|mark| mark.key.kind == Kind::Pod).or(deeds().next())?))
            });
            let Some((position, mark)) = next else { return };
            let ancestry = self.ancestry(position, &mark.key);
            if !ancestry.contains(&origin) {
                return;
            }
            chain.extend(ancestry);
            (reached, key) = (position, mark.key.clone());
        }
        chain.extend(self.progress(&key, reached, end));
    }
}
