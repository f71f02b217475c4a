//! Saves and histories, through the public API.

mod compile_errors;
mod crashes;
mod evolution;
mod exact;
mod mutations;
mod names;
mod nulls;
mod sample;
mod space;
mod support;
mod systems;
mod tables;
mod types;
