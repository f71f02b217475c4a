//! The city's rules, on small towns that each test draws.

mod buildings;
mod citizens;
mod program;
mod town;
mod utilities;
