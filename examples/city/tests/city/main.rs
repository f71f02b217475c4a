//! The city's rules, on small towns that each test draws.

mod buildings;
mod citizens;
#[cfg(feature = "history")]
mod history;
mod program;
mod town;
mod utilities;
