//! The race against the peers.

pub mod chart;
pub mod frames;
mod measure;
pub mod plan;
pub mod tables;

pub use measure::{Outcome, measure};

/// The names under which the plan expects our side and the hand-written one.
pub const OURS: &str = "ours";
pub const LIMIT: &str = "limit";
