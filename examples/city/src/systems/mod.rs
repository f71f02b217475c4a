//! The rules. [`City`](crate::City) lists them in the order in which they run.

pub mod buildings;
pub mod citizens;
pub mod utilities;
