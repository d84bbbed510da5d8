//! Everything that the page shows and does, with no browser in it.

pub mod chart;
mod chart_file;
pub mod comparison;
pub mod completion;
pub mod drawing;
pub mod examples;
pub mod lesson;
pub mod page;
pub mod panels;
pub mod picture;
mod playground;
pub mod review;
pub mod saving;
pub mod snippet;
pub mod view;
pub mod waiting;

pub use playground::{ExecCall, Line, Pane, Playground, Prompt};

// The name of earlier releases.
#[doc(hidden)]
pub use ExecCall as Errand;
