//! Puts a [`Program`] in the flat form that the rules take.

use std::collections::BTreeSet;

use super::judge::{indexed, map};
use super::{Item, Manifest, Program, Query};
use crate::descriptor::ComponentDesc;
use crate::rules::{self, FlatArchetype, FlatMember, FlatQuery, FlatTerm, Key, Link, Registry};
use crate::verify::Violation;

/// A program with its inheritance flattened. Every index in the program must be in range.
pub struct Analysis<'p> {
    pub program: &'p Program,
    pub(super) components: Vec<ComponentDesc<'p>>,
    /// For each archetype, its lineage and all its members.
    inherited: Vec<(Vec<Key>, Vec<FlatMember>)>,
    /// The paths of the items whose short name would be unclear.
    ambiguous: BTreeSet<&'p str>,
}

impl<'p> Analysis<'p> {
    /// Messages will name an item by its path if that is among `ambiguous`.
    pub fn new(program: &'p Program, ambiguous: BTreeSet<&'p str>) -> Self {
        let inherit = |archetype| {
            let members = map(&program.members(archetype), |(_, member)| FlatMember {
                component: member.component as Key,
                required: member.required,
            });
            (
                map(&program.lineage(archetype), |&ancestor| ancestor as Key),
                members,
            )
        };
        let components = program.components.iter().enumerate();
        let components = components.map(|(index, component)| ComponentDesc {
            ty: indexed(index, component.item.shown(&ambiguous)),
            tracked: component.tracked,
            sparse: component.sparse,
            runtime: &(),
        });
        Self {
            program,
            components: components.collect(),
            inherited: (0..program.archetypes.len()).map(inherit).collect(),
            ambiguous,
        }
    }

    /// The short name, unless that would be unclear.
    pub fn name(&self, item: &'p Item) -> &'p str {
        item.shown(&self.ambiguous)
    }

    /// The names of a system and of one of its phases. Those of a function are equal.
    pub fn phase_names(&self, system: usize, phase: usize) -> (&'p str, &'p str) {
        let system = &self.program.systems[system];
        let (name, phase) = (self.name(&system.item), &system.phases[phase].name);
        (
            name,
            if *phase == system.item.name {
                name
            } else {
                phase
            },
        )
    }

    pub fn flat(&self, archetype: usize) -> FlatArchetype<'_> {
        let (own, (lineage, members)) = (
            &self.program.archetypes[archetype],
            &self.inherited[archetype],
        );
        FlatArchetype {
            key: archetype as Key,
            name: self.name(&own.item),
            is_abstract: own.is_abstract,
            lineage,
            members,
        }
    }

    /// Calls `read` with the query as the rules take it.
    pub fn with_flat<R>(&self, query: &Query, read: impl FnOnce(&FlatQuery<'_>) -> R) -> R {
        read(&FlatQuery {
            binding: query.binding.map(|binding| self.flat(binding)),
            exact: query.exact,
            view: query.view,
            terms: &map(&query.terms, |term| FlatTerm {
                kind: term.kind,
                group: term.group,
                component: &self.components[term.component],
            }),
        })
    }

    pub fn registered(&self, manifest: &Manifest) -> Registered<'_> {
        let archetypes = map(&manifest.archetypes, |listed| self.flat(listed.index));
        let mut links = vec![Link::EMPTY; Registry::links_for(&archetypes)];
        Registry::index(&archetypes, &mut links);
        Registered { archetypes, links }
    }

    /// The components that the archetype has both as required and as optional.
    pub(super) fn contradictions(&self, archetype: usize) -> impl Iterator<Item = Violation> {
        let flat = self.flat(archetype);
        let members = flat.members.iter();
        members
            .filter(move |member| flat.requires(member.component) != member.required)
            .map(move |member| Violation::RequiredAndOptional {
                archetype: flat.key,
                component: member.component,
            })
    }
}

impl Item {
    /// Its path if that is among `ambiguous`, and else its name.
    pub fn shown(&self, ambiguous: &BTreeSet<&str>) -> &str {
        if ambiguous.contains(self.path.as_str()) {
            &self.path
        } else {
            &self.name
        }
    }
}

/// Owns what a [`Registry`] borrows.
pub struct Registered<'a> {
    archetypes: Vec<FlatArchetype<'a>>,
    links: Vec<Link>,
}

impl Registered<'_> {
    pub fn registry(&self) -> Registry<'_> {
        Registry {
            archetypes: &self.archetypes,
            links: &self.links,
        }
    }

    /// The positions in the manifest of the archetypes that the query can match, in order.
    pub fn matches(&self, query: &FlatQuery<'_>) -> Vec<usize> {
        let (mut candidates, mut positions) = (self.registry().candidates(query), Vec::new());
        while let Some(archetype) = candidates.advance() {
            if rules::mismatch(query, archetype).is_none() {
                positions.push(candidates.position);
            }
        }
        // An archetype whose index is also that of one of its components comes twice.
        positions.dedup();
        positions
    }
}
