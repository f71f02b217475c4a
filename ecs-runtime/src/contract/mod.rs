//! Contracts as the type system sees them.

// The traits here are `unsafe` so that only the macros implement them.
#![allow(unsafe_code)]

mod archetype;
mod bundle;
mod data;
mod manifest;
mod markers;

pub use archetype::{AnyArchetype, Archetype, Concrete, declared};
pub use bundle::{Complete, Distinct, FilledBy, Fits, Parts, Provides};
pub use data::{Component, Member, Message, Resource, ResourceField, Tracked};
pub use manifest::{Listed, Manifest, Registers, Runs, Schedule, Step, System};
pub use markers::{Declares, Extends, Is, Optional, Requires, Row};
