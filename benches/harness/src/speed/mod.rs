//! The race against the peers.

pub mod chart;
pub mod frames;
mod measure;
pub mod plan;
pub mod tables;

pub use measure::{Outcome, measure};

// The names under which the plan expects the contenders that are not peers.
pub const OURS: &str = "ours";
/// Our own library, doing a row's work without the feature that the row measures.
pub const PLAIN: &str = "plain";
/// The work written by hand.
pub const LIMIT: &str = "limit";
