//! What a workload or a pod is waiting for, and the cure, as one phrase.

use crate::api::{Object, Pod};
use crate::diagnosis::diagnose;
use crate::phrase::Phrase;
use crate::sim::World;

/// It finds the objects that own the workload's pods by itself.
pub fn obstacle(world: &World, workload: &Object, _holders: &[Object]) -> Option<Phrase> {
    diagnose(world, workload).map(|diagnosis| diagnosis.in_full())
}

pub fn pod_trouble(world: &World, pod: Pod) -> Option<Phrase> {
    obstacle(world, &pod, &[])
}
