//! A Kubernetes control plane that can be stepped through. `docs/architecture.md` is the map.
//!
//! Each module below uses only those above it.

#![forbid(unsafe_code)]

pub mod phrase;

pub mod value;

pub mod schema;

pub mod api;

pub mod apiserver;

mod sh;

mod args;

mod node;

pub mod runtime;

pub mod controllers;

pub mod operator;

pub mod sim;

mod command;

mod diagnosis;

pub mod kubectl;

pub mod shell;

pub mod workspace;

#[cfg(target_arch = "wasm32")]
pub mod ui;
