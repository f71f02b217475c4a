//! Declarations that must compile, and what they then mean.

mod bounds;
mod conditions;
mod fragments;
mod generic_keys;
mod generic_states;
mod generics;
mod identity;
mod inheritance;
mod members;
mod spelling;
mod states;
mod waivers;
