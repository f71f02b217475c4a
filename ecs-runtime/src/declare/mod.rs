//! What users declare, as the type system sees it: components, archetypes, handles and manifests.

// The traits here are `unsafe` so that only the macros implement them.
#![allow(unsafe_code)]

mod archetype;
mod bundle;
mod data;
mod definition;
#[allow(missing_docs)]
pub mod descriptor;
mod entity;
mod error;
pub mod evidence;
mod indexed;
mod manifest;
mod markers;
mod spawned;

pub use archetype::{AnyArchetype, Archetype, Concrete, declared};
pub use bundle::{
    Complete, Distinct, FieldDemands, Fields, FieldsFit, FieldsOnceIn, FilledBy, Fits, HoldsOne,
    Known, Parts, Proves, Provides, ProvidesState,
};
pub use data::{Component, IsCopy, Message, NotCopy, Resource, ResourceField, Tracked};
pub use definition::Definition;
pub use descriptor::*;
pub use entity::Entity;
pub use error::EntityError;
pub(crate) use indexed::KeyKind;
pub use indexed::{Acyclic, IndexData, Indexed, KeyValue, RelationField};
pub use manifest::{Listed, Manifest, Registers, Runs, Schedule};
pub use markers::{Declares, Demand, Extends, Is, Met, Optional, Requires, Seal};
pub use spawned::Spawned;
