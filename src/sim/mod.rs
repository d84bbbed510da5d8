//! The simulation: a world that takes one step at a time, and a history to move about in.

mod ahead;
mod causes;
mod census;
mod containers;
mod explain;
mod faults;
mod fingerprint;
mod footprint;
mod history;
mod nodes;
mod series;
mod step;
mod trace;
mod traffic;
mod world;

pub(crate) use crate::node::network::{Flow, Loss, Route};
pub use census::{Band, Sample};
pub use explain::{Write, describe_wake, writes};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use footprint::Footprint;
pub use history::{Resize, Sim, StepSummary};
pub use nodes::MOST_NODES;
pub use trace::{Act, Trace, Weight};
pub use world::{RunLimit, World};

// The names of earlier releases.
#[doc(hidden)]
pub use {RunLimit as Horizon, StepSummary as Beat};
