//! Why a change to an entity was refused.

use std::{error, fmt};

use super::Entity;

/// Why a change to an entity was refused. The world is as it was before.
///
/// Through a typed handle only [`Stale`](Self::Stale) can happen, and for a relation
/// [`TargetGone`](Self::TargetGone) and [`Cycle`](Self::Cycle): the compiler rules out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityError {
    /// The entity is gone, or is no longer of the handle's archetype.
    #[non_exhaustive]
    Stale {
        /// The handle.
        entity: Entity,
    },
    /// The entity's archetype does not declare the component.
    #[non_exhaustive]
    Undeclared {
        /// The entity's archetype.
        archetype: &'static str,
        /// The component to insert or remove.
        component: &'static str,
    },
    /// The component cannot be removed, because the entity's archetype requires it.
    #[non_exhaustive]
    Required {
        /// The entity's archetype.
        archetype: &'static str,
        /// The component to remove.
        component: &'static str,
    },
    /// The target of a `convert` requires a component that the entity neither has nor was given.
    #[non_exhaustive]
    Incomplete {
        /// The target.
        archetype: &'static str,
        /// The missing component.
        component: &'static str,
    },
    /// The manifest lacks the archetype, and a waiver let the system build.
    #[non_exhaustive]
    Unregistered {
        /// The archetype to spawn or convert to.
        archetype: &'static str,
    },
    /// The change would leave the entity in no state of a group, as removing a state would.
    #[non_exhaustive]
    NoState {
        /// The archetype that has the group.
        archetype: &'static str,
        /// The name in its `#[one_of(..)]`.
        group: &'static str,
    },
    /// A `convert` would leave the entity in two states of a group.
    #[non_exhaustive]
    TwoStates {
        /// The archetype that has the group.
        archetype: &'static str,
        /// The name in its `#[one_of(..)]`.
        group: &'static str,
    },
    /// The handle in a relation is stale.
    #[non_exhaustive]
    TargetGone {
        /// The relation.
        component: &'static str,
        /// Its handle.
        target: Entity,
    },
    /// An acyclic relation would lead from the entity back to itself.
    #[non_exhaustive]
    Cycle {
        /// The relation.
        component: &'static str,
        /// Its handle.
        target: Entity,
    },
}

impl fmt::Display for EntityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Stale { entity } => write!(
                f,
                "{entity:?} is stale: it was despawned, or converted to another archetype"
            ),
            Self::Undeclared {
                archetype,
                component,
            } => write!(f, "`{archetype}` does not declare `{component}`"),
            Self::Required {
                archetype,
                component,
            } => write!(
                f,
                "`{archetype}` requires `{component}`, so it cannot be removed"
            ),
            Self::Incomplete {
                archetype,
                component,
            } => write!(
                f,
                "`{archetype}` requires `{component}`, which the entity lacks and was not given"
            ),
            Self::Unregistered { archetype } => {
                write!(f, "`{archetype}` is not among the manifest's archetypes")
            }
            Self::NoState { archetype, group } => write!(
                f,
                "`{archetype}` needs exactly one state of `{group}`, and the entity would have none"
            ),
            Self::TwoStates { archetype, group } => write!(
                f,
                "`{archetype}` needs exactly one state of `{group}`, and the entity would have several"
            ),
            Self::TargetGone { component, target } => write!(
                f,
                "`{component}` leads to {target:?}, which is gone, or is not of the relation's archetype"
            ),
            Self::Cycle { component, target } => write!(
                f,
                "`{component}` is acyclic, and leading to {target:?} would close a cycle"
            ),
        }
    }
}

impl error::Error for EntityError {}
