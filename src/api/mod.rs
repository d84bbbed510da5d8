//! Kubernetes' vocabulary: kinds, keys, selectors, times, and typed views over an object's tree.

pub mod conditions;
pub mod cron;
mod definition;
mod key;
mod key_map;
mod kind;
pub mod node;
mod object;
pub mod pod;
mod resources;
pub mod selector;
pub mod time;
mod vitals;
pub mod workload;

pub use definition::Definition;
pub use key::{Key, KeyRef};
pub(crate) use key_map::KeyMap;
pub use kind::{Kind, Names, Scope, split_api_version};
pub use object::Object;
pub use pod::Pod;
pub use selector::Selector;
pub use time::{Duration, Time};
pub use workload::{Deployment, ReplicaSet};

/// The release of Kubernetes that is simulated.
pub const VERSION: &str = "v1.34.3";
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";
pub const FOREGROUND_FINALIZER: &str = "foregroundDeletion";
pub const ORPHAN_FINALIZER: &str = "orphan";
/// Holds a CustomResourceDefinition until its objects have gone.
pub const CLEANUP_FINALIZER: &str = "customresourcecleanup.apiextensions.k8s.io";
