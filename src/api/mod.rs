//! Kubernetes' vocabulary: kinds, keys, selectors, times, and typed views over an object's tree.

pub(crate) mod autoscaler;
pub mod conditions;
pub(crate) mod container;
pub mod cron;
mod definition;
mod fields;
mod indexes;
mod key;
mod key_map;
mod kind;
pub(crate) mod limit_range;
pub mod node;
mod object;
pub(crate) mod placement;
pub mod pod;
mod policy;
mod reference;
mod resources;
mod rules;
pub mod selector;
mod service;
mod storage;
pub mod time;
pub(crate) mod view;
mod vitals;
pub mod workload;
pub(crate) mod zone;

pub(crate) use autoscaler::Autoscaler;
pub(crate) use conditions::Condition;
pub use definition::Definition;
pub(crate) use fields::Field;
pub(crate) use indexes::Indexes;
pub use key::{Key, KeyRef};
pub(crate) use key_map::KeyMap;
pub use kind::{Kind, Names, Scope, split_api_version};
pub(crate) use node::Node;
pub use object::Object;
pub use pod::Pod;
pub(crate) use policy::{PriorityClass, ResourceQuota};
pub(crate) use reference::Reference;
pub use rules::Rules;
pub use selector::Selector;
pub(crate) use service::{EndpointSlice, Service, ServicePort};
pub(crate) use storage::{Claim, PersistentVolume, StorageClass};
pub use time::{Duration, Time};
pub(crate) use workload::{ControllerRevision, CronJob, DaemonSet, Job, StatefulSet, Template, Workload};
pub use workload::{Deployment, ReplicaSet};

/// The release of Kubernetes that is simulated.
pub const VERSION: &str = "v1.34.3";
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";
pub const FOREGROUND_FINALIZER: &str = "foregroundDeletion";
pub const ORPHAN_FINALIZER: &str = "orphan";
/// Holds a CustomResourceDefinition until its objects have gone.
pub const CLEANUP_FINALIZER: &str = "customresourcecleanup.apiextensions.k8s.io";
