//! Puts a [`Program`] in the flat form that the rules take.

use std::collections::BTreeSet;

use super::descriptors::indexed;
use super::lists::{list, map, tabulate};
use super::{Item, Manifest, Program, Query};
use crate::descriptor::{ArchetypeDesc, ComponentDesc, Indexing, RelationDesc, Terms};
use crate::rules::{
    self, FlatArchetype, FlatMember, FlatQuery, FlatTerm, Key, Link, MemberKind, Registry,
};
use crate::verify::Violation;
use crate::words::is_function;

/// A program with its inheritance flattened. Every index in the program must be in range.
pub struct Analysis<'p> {
    pub program: &'p Program,
    pub(super) components: Vec<ComponentDesc<'p>>,
    /// One for each archetype.
    inherited: Vec<Inherited>,
    /// The paths of the items whose short name would be unclear.
    ambiguous: BTreeSet<&'p str>,
}

/// Owns what a [`FlatArchetype`] borrows.
struct Inherited {
    lineage: Vec<Key>,
    members: Vec<FlatMember>,
    has_states: bool,
    has_relations: bool,
}

impl<'p> Analysis<'p> {
    /// Messages will name an item by its path if that is among `ambiguous`.
    pub fn new(program: &'p Program, ambiguous: BTreeSet<&'p str>) -> Self {
        let inherit = |archetype| {
            let members = program.members(archetype);
            let flat = map(&members, |&(owner, member)| FlatMember {
                component: member.component as Key,
                kind: match &member.one_of {
                    None if member.required => MemberKind::Required,
                    None => MemberKind::Optional,
                    // A group's key is the position of its first state.
                    group => {
                        let earlier = members
                            .iter()
                            .take_while(|(by, other)| (*by, &other.one_of) != (owner, group));
                        MemberKind::State(earlier.count() as Key)
                    }
                },
            });
            Inherited {
                lineage: map(&program.lineage(archetype), |&ancestor| ancestor as Key),
                members: flat,
                has_states: members.iter().any(|(_, member)| member.one_of.is_some()),
                has_relations: members
                    .iter()
                    .any(|(_, member)| program.components[member.component].relation.is_some()),
            }
        };
        let target = |index: usize| {
            (
                index as Key,
                program.archetypes[index].item.shown(&ambiguous),
            )
        };
        let components = program.components.iter().enumerate();
        let components = components.map(|(index, component)| ComponentDesc {
            ty: indexed(index, component.item.shown(&ambiguous)),
            tracked: component.tracked,
            sparse: component.sparse,
            indexing: match component.relation {
                Some(relation) => Indexing::Relation(RelationDesc {
                    target: relation.target.map(target),
                    describe_target: || None,
                    cascade: relation.cascade,
                    acyclic: relation.acyclic,
                }),
                None if component.indexed => Indexing::ByValue,
                None => Indexing::None,
            },
            runtime: &(),
        });
        Self {
            program,
            components: list(components),
            inherited: tabulate(program.archetypes.len(), inherit),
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
            if is_function(&system.item.name, phase) {
                name
            } else {
                phase
            },
        )
    }

    pub fn flat(&self, archetype: usize) -> FlatArchetype<'_> {
        let (own, inherited) = (
            &self.program.archetypes[archetype],
            &self.inherited[archetype],
        );
        FlatArchetype {
            key: archetype as Key,
            name: self.name(&own.item),
            is_abstract: own.is_abstract,
            lineage: &inherited.lineage,
            members: &inherited.members,
            has_states: inherited.has_states,
            has_relations: inherited.has_relations,
        }
    }

    /// A descriptor with no more than the archetype's flat form.
    pub(super) fn describe(&self, archetype: usize) -> ArchetypeDesc<'_> {
        let flat = self.flat(archetype);
        ArchetypeDesc {
            ty: indexed(archetype, flat.name),
            parents: &[],
            members: &[],
            provided: &[],
            waivers: &[],
            flat,
            packed: None,
            runtime: &(),
        }
    }

    /// Calls `read` with the query as the rules take it.
    pub fn with_flat<R>(&self, query: &Query, read: impl FnOnce(&FlatQuery<'_>) -> R) -> R {
        let excepted = map(&query.except, |&archetype| self.describe(archetype));
        let except = map(&excepted, Terms::Except);
        read(&FlatQuery {
            except: (!except.is_empty()).then_some(Terms::All(&except)),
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

    /// The components that the archetype declares in ways that cannot both hold.
    pub(super) fn contradictions(&self, archetype: usize) -> impl Iterator<Item = Violation> {
        let members = self.flat(archetype).members.iter();
        let (mut seen, mut repeats) = (BTreeSet::new(), BTreeSet::new());
        members
            .map(|member| member.component)
            .filter(move |&component| {
                !seen.insert(component as usize) && repeats.insert(component as usize)
            })
            .filter(move |&component| {
                self.program
                    .contradiction(archetype, component as usize)
                    .is_some()
            })
            .map(move |component| Violation::DeclaredTwoWays {
                archetype: archetype as Key,
                component,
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
