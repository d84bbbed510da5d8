//! The controllers. Each reads its cache and writes through the API server, and none calls another.

pub mod autoscaler;
mod cronjob;
mod daemonset;
mod definition;
mod deployment;
mod disruption;
mod endpoints;
mod eviction;
pub(crate) mod garbage;
mod job;
pub mod kubelet;
pub(crate) mod metrics;
mod mirroring;
mod muster;
mod namespace;
mod node;
mod ownership;
pub(crate) mod pods;
pub(crate) mod proxy;
mod quota;
mod replicaset;
pub mod revisions;
pub mod scheduler;
mod statefulset;
mod ttl;
mod volume;

use crate::runtime::Controller;

/// A change reaches them in this order, which breaks ties between controllers that it wakes together.
pub const ALL: &[&Controller] = &[
    &scheduler::CONTROLLER,
    &replicaset::CONTROLLER,
    &deployment::CONTROLLER,
    &statefulset::CONTROLLER,
    &daemonset::CONTROLLER,
    &job::CONTROLLER,
    &cronjob::CONTROLLER,
    &autoscaler::CONTROLLER,
    &endpoints::CONTROLLER,
    &mirroring::CONTROLLER,
    &proxy::CONTROLLER,
    &disruption::CONTROLLER,
    &quota::CONTROLLER,
    &volume::CONTROLLER,
    &node::CONTROLLER,
    &eviction::CONTROLLER,
    &garbage::CONTROLLER,
    &ttl::CONTROLLER,
    &namespace::CONTROLLER,
    &definition::CONTROLLER,
    &kubelet::CONTROLLER,
];
