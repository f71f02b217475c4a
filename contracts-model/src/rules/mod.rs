//! What a query matches, what it may name and what it conflicts with.
//!
//! The rules take archetypes and queries in a flat form, with no inheritance and no nested tuples.
//! Where a generic component leaves something undecided, they let it pass: `World::new` and the
//! checker ask again with a key for each instantiation.

mod claim;
mod conflict;
mod matching;
mod registry;
mod states;
mod verdict;

pub use claim::{Claim, Contested, ValueKind, contested};
pub use conflict::{conflict_within, may_borrow_twice, written_index};
pub use matching::{Mismatch, mismatch};
pub use registry::{Link, Registry};
pub use verdict::{Verdict, is_undeclared, verdict};

use crate::descriptor::{ArchetypeDesc, ComponentDesc, Terms};

/// Stands for a type. In the build it is a hash of the type's definition, and elsewhere the type's
/// index in a [`Program`](crate::program::Program).
pub type Key = u64;

/// How a query names a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TermKind {
    Read,
    Write,
    OptionalRead,
    OptionalWrite,
    Has,
    With,
    Without,
    Added,
    Changed,
}

impl TermKind {
    /// Whether an entity needs the component to match. The other kinds are lenient.
    pub const fn demands(self) -> bool {
        matches!(
            self,
            Self::Read | Self::Write | Self::With | Self::Added | Self::Changed
        )
    }

    pub const fn writes(self) -> bool {
        matches!(self, Self::Write | Self::OptionalWrite)
    }

    /// Whether the query's items hold a reference to the component.
    pub const fn borrows(self) -> bool {
        matches!(
            self,
            Self::Read | Self::Write | Self::OptionalRead | Self::OptionalWrite
        )
    }

    /// Whether the query looks at the component's value or stamps.
    pub const fn touches(self) -> bool {
        !matches!(self, Self::Has | Self::With | Self::Without)
    }
}

#[derive(Clone, Copy)]
pub struct FlatTerm<'a> {
    pub kind: TermKind,
    /// The members of one `Or` are adjacent and share a number. Other terms have 0.
    pub group: u32,
    pub component: &'a ComponentDesc<'a>,
}

#[derive(Clone, Copy)]
pub struct FlatQuery<'a> {
    /// `None` for `AnyArchetype`.
    pub binding: Option<FlatArchetype<'a>>,
    pub exact: bool,
    pub view: bool,
    /// The filter, if there is an `Except` in it.
    pub except: Option<Terms<'a>>,
    pub terms: &'a [FlatTerm<'a>],
}

impl<'a> FlatQuery<'a> {
    /// The archetype of its `n`th `Except`.
    pub const fn excepted(&self, n: usize) -> Option<&'a ArchetypeDesc<'a>> {
        match &self.except {
            Some(filter) => filter.excepted(n),
            None => None,
        }
    }

    /// A component that every matching entity has, if there is one.
    pub const fn first_demand(&self) -> Option<&'a ComponentDesc<'a>> {
        each!(term in self.terms => if term.group == 0 && term.kind.demands() {
            return Some(term.component);
        });
        None
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FlatMember {
    pub component: Key,
    pub kind: MemberKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Required,
    Optional,
    /// With the key of its group, of which an entity has exactly one member.
    State(Key),
}

impl MemberKind {
    /// `==`, which a `const fn` cannot use.
    pub const fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Required, Self::Required) | (Self::Optional, Self::Optional) => true,
            (Self::State(group), Self::State(other)) => group == other,
            _ => false,
        }
    }
}

/// An archetype with all that it inherits.
#[derive(Clone, Copy, Debug)]
pub struct FlatArchetype<'a> {
    pub key: Key,
    pub name: &'a str,
    pub is_abstract: bool,
    /// Its ancestors and itself.
    pub lineage: &'a [Key],
    pub members: &'a [FlatMember],
    /// These two spare most archetypes a search of their members.
    pub has_states: bool,
    pub has_relations: bool,
}

impl FlatArchetype<'_> {
    pub const EMPTY: Self = Self {
        key: 0,
        name: "",
        is_abstract: true,
        lineage: &[],
        members: &[],
        has_states: false,
        has_relations: false,
    };

    /// Whether this archetype is, or extends, the other.
    pub const fn is(&self, archetype: Key) -> bool {
        each!(ancestor in self.lineage => if *ancestor == archetype {
            return true;
        });
        false
    }

    pub const fn member(&self, component: Key) -> Option<&FlatMember> {
        each!(member in self.members => if member.component == component {
            return Some(member);
        });
        None
    }

    pub const fn declares(&self, component: Key) -> bool {
        matches!(self.member(component), Some(FlatMember { .. }))
    }

    pub const fn requires(&self, component: Key) -> bool {
        matches!(
            self.member(component),
            Some(FlatMember {
                kind: MemberKind::Required,
                ..
            })
        )
    }

    /// The group that the component is a state of.
    pub const fn group_of(&self, component: Key) -> Option<Key> {
        each!(member in self.members => if member.component == component
            && let MemberKind::State(group) = member.kind
        {
            return Some(group);
        });
        None
    }
}
