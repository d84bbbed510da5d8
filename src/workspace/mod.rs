//! Everything that the page shows and does, with no browser in it.

pub mod chart;
pub mod completion;
pub mod examples;
pub mod picture;
mod playground;
pub mod review;
pub mod waiting;

pub use playground::{Line, Playground, Prompt};
