//! Saves and histories, through the public API.

mod changes;
mod colony;
mod crashes;
mod errors;
mod evolution;
mod exact;
mod export;
mod forge;
mod forged;
mod heap;
mod linked;
mod memory;
mod mutations;
mod names;
mod nulls;
mod portable;
mod sample;
mod space;
mod stack;
mod support;
mod systems;
mod tables;
mod types;
mod untidy;
