//! The subcommands of `kubectl create` for settings, access and routing. Those for workloads are in `generate`.

pub(super) mod access;
pub(super) mod data;
pub(super) mod ingress;
pub(super) mod token;
