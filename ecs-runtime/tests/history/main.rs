//! Saves and histories, through the public API.

mod colony;
mod crashes;
mod errors;
mod evolution;
mod exact;
mod forge;
mod forged;
mod linked;
mod mutations;
mod names;
mod nulls;
mod sample;
mod space;
mod stack;
mod support;
mod systems;
mod tables;
mod types;
