//! Declarations that must compile, and what they then mean.

mod conditions;
mod fragments;
mod generics;
mod identity;
mod inheritance;
mod members;
mod spelling;
mod waivers;
