//! What a query matches, what it may name and what it conflicts with.
//!
//! These are `const fn`s over plain numbers, so that the build, the world and the checker run the
//! same code. The build numbers types by hashed key, the other two by index in a `Program`.
//! They loop by slice pattern, which const evaluation runs faster than indexing.

mod conflict;
mod matching;
mod registry;
mod verdict;

pub use conflict::{Clash, conflict, conflict_within};
pub use matching::{Mismatch, mismatch};
pub use registry::{Link, Registry};
pub use verdict::{Verdict, is_undeclared, verdict};

/// How a query names a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub component: u64,
    pub kind: TermKind,
    /// The members of one `Or` are adjacent and share a number. Other terms have 0.
    pub group: u32,
    /// Whether `component` may stand for several types. Rules accept what they cannot decide.
    pub vague: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub component: u64,
    pub required: bool,
}

/// An archetype with its inheritance flattened.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    pub id: u64,
    pub is_abstract: bool,
    /// Its ancestors and itself.
    pub lineage: &'a [u64],
    pub members: &'a [Member],
}

impl Shape<'_> {
    /// Whether this archetype is, or extends, the other.
    pub const fn is(&self, archetype: u64) -> bool {
        let mut lineage = self.lineage;
        while let [ancestor, rest @ ..] = lineage {
            if *ancestor == archetype {
                return true;
            }
            lineage = rest;
        }
        false
    }

    pub const fn member(&self, component: u64) -> Option<&Member> {
        let mut members = self.members;
        while let [member, rest @ ..] = members {
            if member.component == component {
                return Some(member);
            }
            members = rest;
        }
        None
    }

    pub const fn declares(&self, component: u64) -> bool {
        matches!(self.member(component), Some(Member { .. }))
    }

    pub const fn requires(&self, component: u64) -> bool {
        matches!(self.member(component), Some(Member { required: true, .. }))
    }
}

/// A query with its terms flattened.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    /// `None` for `AnyArchetype`.
    pub binding: Option<Shape<'a>>,
    pub exact: bool,
    pub view: bool,
    pub terms: &'a [Term],
}
