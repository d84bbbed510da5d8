//! Counts of pods that the store keeps up to date, so that nobody has to go through them all.

use crate::api::{Field, Kind, Object, Pod};

/// Running totals over the unfinished pods of one owner, one node or the cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub pods: i64,
    pub terminating: i64,
    /// Ready and not terminating.
    pub ready: i64,
    pub milli_cpu: i64,
    pub memory: i64,
    /// Those that keep other pods away by anti-affinity.
    pub repelling: i64,
    /// Those that the scheduler has found no node for.
    pub unschedulable: i64,
    /// The finished pods, which are in no other total.
    pub finished: i64,
    /// The birth of the owner that controls each pod and whose template has just their labels, if there is one.
    maker: Option<u64>,
}

impl Tally {
    pub(super) fn of(pod: &Object) -> Tally {
        if pod.kind() != Kind::Pod || pod.is_finished() {
            return Tally { finished: pod.is_finished().into(), ..Tally::default() };
        }
        let demands = Pod(pod).demands();
        Tally {
            pods: 1,
            terminating: pod.is_deleting().into(),
            ready: (pod.is_ready() && !pod.is_deleting()).into(),
            milli_cpu: demands.milli_cpu,
            memory: demands.memory,
            repelling: demands.repels.into(),
            unschedulable: (Pod(pod).node().is_empty() && !pod.field(Field::Conditions).is_null()).into(),
            finished: 0,
            maker: None,
        }
    }

    /// Whether each pod is unfinished, is controlled by `owner`, and has just the labels of its template.
    pub fn are_all_as_made_by(&self, owner: &Object) -> bool {
        self.finished == 0 && (self.pods == 0 || self.maker == Some(owner.born()))
    }

    pub(super) fn made_by(self, maker: Option<&Object>) -> Tally {
        Tally { maker: maker.map(Object::born), ..self }
    }

    /// Wraps, so that absurd requests still cancel out when their pod goes.
    pub(super) fn plus(self, other: Tally, sign: i64) -> Tally {
        Tally {
            pods: self.pods + other.pods * sign,
            terminating: self.terminating + other.terminating * sign,
            ready: self.ready + other.ready * sign,
            milli_cpu: self.milli_cpu.wrapping_add(other.milli_cpu.wrapping_mul(sign)),
            memory: self.memory.wrapping_add(other.memory.wrapping_mul(sign)),
            repelling: self.repelling + other.repelling * sign,
            unschedulable: self.unschedulable + other.unschedulable * sign,
            finished: self.finished + other.finished * sign,
            maker: None,
        }
    }
}
