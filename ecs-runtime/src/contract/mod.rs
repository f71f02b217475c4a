//! Contracts as the type system sees them.

// The traits here are `unsafe` so that only the macros implement them.
#![allow(unsafe_code)]

mod archetype;
mod bundle;
mod data;
mod manifest;
mod markers;

pub use archetype::{AnyArchetype, Archetype, Concrete, MemberType, declared};
pub use bundle::{Complete, Distinct, Fits, Provides};
pub use data::{Component, Message, Resource, ResourceField, Tracked};
pub use manifest::{Manifest, NotASystem, Registers, Runs, Schedule, Step, System};
pub use markers::{Declares, Is, Optional, Requires, Row};
