//! The mistakes that fail the build, and which waivers cover each.

use super::Scope;
use crate::descriptor::{Access, ArchetypeDesc, MemberDesc, WaiverDesc};
use crate::lints::{self, Lint, Waivable};
use crate::rules::{Contested, Key};
use crate::words::same;

/// Names one parameter, by positions. The fields of a group count in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParamRef {
    pub system: usize,
    pub phase: usize,
    pub param: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation {
    Unregistered {
        at: ParamRef,
        archetype: Key,
    },
    Undeclared {
        at: ParamRef,
        component: Key,
        is_demand: bool,
    },
    Unsatisfiable {
        at: ParamRef,
    },
    MissingResource {
        at: ParamRef,
        resource: Key,
    },
    /// Within one query, `writer` and `other` are equal.
    Conflict {
        writer: ParamRef,
        other: ParamRef,
        over: Contested,
        /// Whether they are in different members of a `parallel` group.
        parallel: bool,
    },
    /// A query writes an indexed component in place.
    WritesIndexed {
        at: ParamRef,
        component: Key,
    },
    TooManyTerms {
        at: ParamRef,
    },
    /// No archetype of the manifest can be the target of a relation that one of them declares.
    UnregisteredTarget {
        /// That of the declaring archetype, in the manifest.
        position: usize,
        relation: Key,
    },
    /// `position` is that of the repeat among the manifest's archetypes.
    ArchetypeListedTwice {
        position: usize,
    },
    /// The positions of the two among the manifest's fields.
    ResourceListedTwice {
        fields: [usize; 2],
    },
    /// An archetype has a component as two of required, optional and a state, or twice as a state.
    /// The build finds this where the archetype is declared, unless the component is generic.
    DeclaredTwoWays {
        archetype: Key,
        component: Key,
    },
}

impl Violation {
    pub const fn lint(self) -> &'static Lint {
        match self {
            Self::Unregistered { .. } | Self::UnregisteredTarget { .. } => {
                lints::UNREGISTERED_ARCHETYPE
            }
            Self::Undeclared { .. } => lints::UNDECLARED_COMPONENT,
            Self::Unsatisfiable { .. } => lints::UNSATISFIABLE_QUERY,
            Self::MissingResource { .. } => lints::MISSING_RESOURCE,
            Self::Conflict { .. } | Self::WritesIndexed { .. } => lints::CONFLICTING_ACCESS,
            Self::TooManyTerms { .. }
            | Self::ArchetypeListedTwice { .. }
            | Self::ResourceListedTwice { .. }
            | Self::DeclaredTwoWays { .. } => lints::INVALID_CONTRACT,
        }
    }

    /// The parameter that is at fault, if it is one.
    pub const fn param(self) -> Option<ParamRef> {
        match self {
            Self::Unregistered { at, .. }
            | Self::Undeclared { at, .. }
            | Self::Unsatisfiable { at }
            | Self::MissingResource { at, .. }
            | Self::WritesIndexed { at, .. }
            | Self::TooManyTerms { at }
            | Self::Conflict { writer: at, .. } => Some(at),
            Self::UnregisteredTarget { .. }
            | Self::ArchetypeListedTwice { .. }
            | Self::ResourceListedTwice { .. }
            | Self::DeclaredTwoWays { .. } => None,
        }
    }
}

impl<'a> Scope<'a> {
    /// The archetype that a parameter is bound to, or spawns.
    pub(crate) const fn archetype_of(&self, at: ParamRef) -> Option<&'a ArchetypeDesc<'a>> {
        match self.param(at).access {
            Access::Query(query) => query.binding,
            Access::Spawner(archetype) => Some(archetype),
            _ => None,
        }
    }

    /// The member by which the manifest's archetype at `position` declares the relation.
    pub(crate) const fn relation(&self, position: usize, relation: Key) -> &'a MemberDesc<'a> {
        self.world.listed[position]
            .0
            .member(relation)
            .expect("it declares the relation")
    }

    /// The waivers that would cover the violation if they named its lint: those on its system or
    /// member, on its archetype, and on the manifest.
    pub(crate) const fn waivers_over(&self, violation: Violation) -> [&'a [WaiverDesc<'a>]; 3] {
        if let Violation::UnregisteredTarget { position, relation } = violation {
            let archetype = self.world.listed[position].0;
            return [
                self.relation(position, relation).waivers,
                archetype.waivers,
                self.world.waivers,
            ];
        }
        let Some(at) = violation.param() else {
            return [&[]; 3];
        };
        let on_system = self.systems[at.system].waivers;
        match (violation.lint().waivable, self.archetype_of(at)) {
            (Waivable::Never(_), _) => [&[]; 3],
            (Waivable::OnSystem, _) => [on_system, &[], &[]],
            (Waivable::Anywhere, None) => [on_system, &[], self.world.waivers],
            (Waivable::Anywhere, Some(archetype)) => {
                [on_system, archetype.waivers, self.world.waivers]
            }
        }
    }

    pub(super) const fn is_waived(&self, violation: Violation) -> bool {
        let lists = self.waivers_over(violation);
        each!(waivers in &lists => each!(waiver in waivers => {
            if same(waiver.lint, violation.lint().name) {
                return true;
            }
        }));
        false
    }
}
