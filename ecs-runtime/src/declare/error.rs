//! Why a change to an entity was refused.

use std::{error, fmt};

use super::Entity;

/// Why a change to an entity was refused. The world is as it was before.
///
/// Through a typed handle only [`Stale`](Self::Stale) can happen: the compiler rules out the rest.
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
        }
    }
}

impl error::Error for EntityError {}
