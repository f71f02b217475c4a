//! Why a query could not give what was asked of it.

use std::{error, fmt};

use crate::declare::Entity;

/// Why [`single`](crate::Query::single) or [`get_disjoint_mut`](crate::Query::get_disjoint_mut)
/// failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryError {
    /// One entity was expected, and none matches.
    #[non_exhaustive]
    Empty {
        /// The name of the query's binding.
        binding: &'static str,
    },
    /// One entity was expected, and several match.
    #[non_exhaustive]
    Several {
        /// The name of the query's binding.
        binding: &'static str,
    },
    /// The entity does not match, or the handle is stale.
    #[non_exhaustive]
    NoMatch {
        /// The handle.
        entity: Entity,
    },
    /// The entity was given twice.
    #[non_exhaustive]
    Repeated {
        /// The handle.
        entity: Entity,
    },
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty { binding } => write!(f, "expected one matching {binding}, found none"),
            Self::Several { binding } => {
                write!(f, "expected one matching {binding}, found several")
            }
            Self::NoMatch { entity } => {
                write!(f, "{entity:?} is stale or does not match the query")
            }
            Self::Repeated { entity } => write!(f, "{entity:?} cannot be borrowed twice"),
        }
    }
}

impl error::Error for QueryError {}
