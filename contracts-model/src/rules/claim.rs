//! What a parameter claims, and the one rule for whether two claims conflict.
//!
//! No match here has a wildcard, so a new kind of access does not compile until it says what it
//! claims, nor a new kind of claim until it says what it conflicts with.

use super::{FlatTerm, Key, Registry, conflict};
use crate::descriptor::{Access, ParamDesc, QueryDesc, TypeDesc};
use crate::limits;
use crate::words::same;

/// What a parameter needs others to keep away from while its system runs.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    /// Components of the entities that match.
    Components(&'a QueryDesc<'a>),
    /// The one value of a type, and whether it is written.
    Value(ValueKind, &'a TypeDesc<'a>, bool),
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueKind {
    Resource,
    /// The queue of a type of message.
    Message,
    /// Each system has its own.
    Shared,
}

impl<'a> Access<'a> {
    pub const fn claim(&'a self) -> Claim<'a> {
        match *self {
            Self::Query(ref query) => Claim::Components(query),
            Self::Resource { ty, writes, .. } => Claim::Value(ValueKind::Resource, ty, writes),
            Self::Message { message, writes } => {
                Claim::Value(ValueKind::Message, &message.ty, writes)
            }
            Self::Shared(ty) => Claim::Value(ValueKind::Shared, ty, true),
            // The query for the rows makes this claim.
            Self::Row(_) => Claim::Nothing,
            // Its fields are judged in its place.
            Self::Group(_) => Claim::Nothing,
            // These change, or read what changes, only between steps.
            Self::Removed(_) | Self::Spawner(_) | Self::Commands | Self::Nothing => Claim::Nothing,
        }
    }
}

/// What two parameters conflict over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contested {
    /// With an archetype on one of whose entities both can reach it.
    Component {
        component: Key,
        archetype: Key,
    },
    Value(ValueKind, Key),
}

/// What one of two parameters writes and the other uses, and whether the first is the writer.
pub const fn contested(
    [first, second]: [&ParamDesc<'_>; 2],
    in_one_system: bool,
    registry: &Registry<'_>,
) -> Option<(Contested, bool)> {
    match (first.access.claim(), second.access.claim()) {
        (Claim::Components(a), Claim::Components(b)) => {
            let mut rooms = (
                [FlatTerm::UNUSED; limits::TERMS],
                [FlatTerm::UNUSED; limits::TERMS],
            );
            // A query with too many terms is refused for that.
            match (a.flatten(&mut rooms.0), b.flatten(&mut rooms.1)) {
                (Some(a), Some(b)) => conflict::between(&a, &b, registry),
                (None, _) | (_, None) => None,
            }
        }
        (Claim::Value(kind, a, a_writes), Claim::Value(other_kind, b, b_writes)) => {
            let is_one_value = kind as u8 == other_kind as u8
                && match kind {
                    ValueKind::Resource | ValueKind::Message => a.is_surely(b),
                    // Its type may have no key, but in one signature one spelling is one type.
                    ValueKind::Shared if a.is_generic => {
                        in_one_system
                            && !first.is_field()
                            && !second.is_field()
                            && same(first.text, second.text)
                    }
                    ValueKind::Shared => in_one_system && a.is_surely(b),
                };
            match is_one_value && (a_writes || b_writes) {
                true => Some((Contested::Value(kind, a.key), a_writes)),
                false => None,
            }
        }
        (Claim::Components(_), Claim::Value(..))
        | (Claim::Value(..), Claim::Components(_))
        | (Claim::Nothing, _)
        | (_, Claim::Nothing) => None,
    }
}
