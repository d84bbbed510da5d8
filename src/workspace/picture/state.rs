//! A pod's state, as the picture shows it.

use crate::api::workload::min_ready;
use crate::api::{Duration, Object, Pod, Time};
use crate::phrase::{Arg, Phrase};
use crate::say;
use crate::sim::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Available,
    /// Ready, but not yet for `minReadySeconds`.
    Ready,
    Unready,
    Starting,
    Pending,
    Failing,
    Completed,
    Terminating,
    /// Removed by the last step, and drawn once more to fade out.
    Gone,
}

impl State {
    const ALL: [State; 8] = [
        Self::Available,
        Self::Ready,
        Self::Unready,
        Self::Starting,
        Self::Pending,
        Self::Failing,
        Self::Completed,
        Self::Terminating,
    ];

    pub fn name(self) -> &'static str {
        ["available", "ready", "unready", "starting", "pending", "failing", "completed", "terminating", "gone"]
            [self as usize]
    }

    pub fn of(world: &World, pod: &Object, holder: Option<&Object>) -> State {
        State::at(world.now(), Pod(pod), holder.map(min_ready).unwrap_or_default())
    }

    pub(super) fn at(now: Time, pod: Pod, min_ready: Duration) -> State {
        match () {
            () if pod.is_deleting() => State::Terminating,
            () if pod.is_available(min_ready, now) => State::Available,
            () if pod.is_ready() => State::Ready,
            () if pod.node().is_empty() => State::Pending,
            () => match pod.cached_summary() {
                "Completed" | "Succeeded" => State::Completed,
                "Running" | "NotReady" => State::Unready,
                "Pending" => State::Pending,
                other if other == "ContainerCreating" || other == "PodInitializing" || other.contains('/') => {
                    State::Starting
                }
                _ => State::Failing,
            },
        }
    }

    /// Adds up the pods in each state that has any.
    pub(super) fn count(pods: &mut dyn Iterator<Item = (State, usize)>) -> Vec<(State, usize)> {
        let mut counts = State::ALL.map(|state| (state, 0)).to_vec();
        pods.for_each(|(state, count)| counts[state as usize].1 += count);
        counts.retain(|(_, count)| *count > 0);
        counts
    }

    /// The words under a pod's name.
    pub fn label(self, pod: Option<&Object>) -> Phrase {
        match (self, pod) {
            (State::Failing, Some(pod)) => say!("{status}", status = Arg::Amount(Pod(pod).summary().into())),
            (State::Pending, Some(pod)) if !Pod(pod).node().is_empty() => say!("Scheduled"),
            (State::Available, _) => say!("Ready"),
            (State::Ready, _) => say!("Ready, too new"),
            (State::Unready, _) => say!("Not ready"),
            (State::Starting, _) => say!("Creating"),
            (State::Pending, _) => say!("Pending"),
            (State::Failing, _) => say!("Failing"),
            (State::Completed, _) => say!("Completed"),
            (State::Terminating, _) => say!("Terminating"),
            (State::Gone, _) => say!("Gone"),
        }
    }
}
