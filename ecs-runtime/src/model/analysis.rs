//! Puts a [`Program`] in the form that the rules take.

use std::collections::BTreeSet;

use super::{Entry, Manifest, Member, Program, Query, Step};
use crate::rules::{self, Link, Pattern, Registry, Shape};

/// A program with its inheritance flattened. Every index in the program must be in range.
#[derive(Debug)]
pub struct Analysis<'p> {
    pub program: &'p Program,
    flattened: Vec<(Vec<u64>, Vec<rules::Member>)>,
}

impl<'p> Analysis<'p> {
    pub fn new(program: &'p Program) -> Self {
        let flatten = |archetype| {
            let lineage = program.lineage(archetype);
            let members = program.members(archetype).into_iter();
            let members = members.map(|(_, member)| rules::Member {
                component: member.component as u64,
                required: member.required,
            });
            let lineage = lineage.into_iter().map(|ancestor| ancestor as u64);
            (lineage.collect(), members.collect())
        };
        Self {
            program,
            flattened: (0..program.archetypes.len()).map(flatten).collect(),
        }
    }

    pub fn shape(&self, archetype: usize) -> Shape<'_> {
        let (lineage, members) = &self.flattened[archetype];
        Shape {
            id: archetype as u64,
            is_abstract: self.program.archetypes[archetype].is_abstract,
            lineage,
            members,
        }
    }

    pub fn lower(&self, query: &Query) -> LoweredQuery<'_> {
        let terms = query.terms.iter().map(|term| rules::Term {
            component: term.component as u64,
            kind: term.kind,
            group: term.group,
            vague: false,
        });
        LoweredQuery {
            binding: query.binding.map(|binding| self.shape(binding)),
            exact: query.exact,
            view: query.view,
            terms: terms.collect(),
        }
    }

    pub fn registered(&self, manifest: &Manifest) -> Registered<'_> {
        let listed = manifest.archetypes.iter();
        let shapes: Vec<_> = listed.map(|listed| self.shape(listed.index)).collect();
        let mut links = vec![Link::EMPTY; Registry::links_for(&shapes)];
        Registry::index(&shapes, &mut links);
        Registered { shapes, links }
    }
}

/// Owns what a [`Pattern`] borrows.
#[derive(Debug)]
pub struct LoweredQuery<'a> {
    binding: Option<Shape<'a>>,
    exact: bool,
    view: bool,
    terms: Vec<rules::Term>,
}

impl LoweredQuery<'_> {
    pub fn pattern(&self) -> Pattern<'_> {
        Pattern {
            binding: self.binding,
            exact: self.exact,
            view: self.view,
            terms: &self.terms,
        }
    }
}

/// Owns what a [`Registry`] borrows.
#[derive(Debug)]
pub struct Registered<'a> {
    shapes: Vec<Shape<'a>>,
    links: Vec<Link>,
}

impl Registered<'_> {
    pub fn registry(&self) -> Registry<'_> {
        Registry {
            shapes: &self.shapes,
            links: &self.links,
        }
    }

    /// The positions in the manifest of the archetypes that the query can match, in order.
    pub fn matches(&self, query: &LoweredQuery<'_>) -> Vec<usize> {
        let query = query.pattern();
        let mut candidates = self.registry().candidates(&query);
        let mut positions: Vec<_> = std::iter::from_fn(|| candidates.advance())
            .filter(|&position| rules::mismatch(&query, &self.shapes[position]).is_none())
            .collect();
        positions.dedup();
        positions
    }
}

impl Program {
    /// The archetype's ancestors, each once and before its heirs, and then itself.
    pub fn lineage(&self, archetype: usize) -> Vec<usize> {
        let mut lineage = Vec::new();
        let mut seen = BTreeSet::from([archetype]);
        let mut path = vec![(archetype, self.archetypes[archetype].parents.iter())];
        while let Some((current, parents)) = path.last_mut() {
            if let Some(&parent) = parents.find(|&&parent| seen.insert(parent)) {
                path.push((parent, self.archetypes[parent].parents.iter()));
            } else {
                lineage.push(*current);
                path.pop();
            }
        }
        lineage
    }

    /// Every declaration in the archetype's lineage, with the archetype that makes it.
    pub fn members(&self, archetype: usize) -> Vec<(usize, &Member)> {
        let declared_by = |owner: usize| {
            let members = self.archetypes[owner].members.iter();
            members.map(move |member| (owner, member))
        };
        let lineage = self.lineage(archetype).into_iter();
        lineage.flat_map(declared_by).collect()
    }

    /// The system and parallel entries that a manifest can run, each with the schedule that
    /// lists it, or `None` for the manifest. A schedule that is listed again is not repeated.
    pub fn entries<'a>(&'a self, manifest: &'a Manifest) -> Vec<(Option<usize>, &'a Entry)> {
        let mut found = Vec::new();
        let mut seen = BTreeSet::new();
        let mut others = manifest.schedules.iter().map(|listed| listed.index);
        let open = |index: usize| (Some(index), self.schedules[index].entries.iter());
        let mut path = vec![(None, manifest.systems.iter())];
        while let Some((owner, entries)) = path.last_mut() {
            match entries.next() {
                Some(entry) => match entry.step {
                    Step::Schedule(index) if seen.insert(index) => path.push(open(index)),
                    Step::Schedule(_) => {}
                    _ => found.push((*owner, entry)),
                },
                None => {
                    path.pop();
                    if path.is_empty() {
                        path.extend(others.find(|&index| seen.insert(index)).map(open));
                    }
                }
            }
        }
        found
    }

    /// The systems that a manifest can run, each once, in order of first mention.
    pub fn scheduled(&self, manifest: &Manifest) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let entries = self.entries(manifest).into_iter();
        let systems = entries.flat_map(|(_, entry)| entry.step.systems()).copied();
        systems.filter(|&system| seen.insert(system)).collect()
    }
}

impl Step {
    /// The systems that the step names itself.
    pub fn systems(&self) -> &[usize] {
        match self {
            Self::System(system) => std::slice::from_ref(system),
            Self::Parallel(systems) => systems,
            Self::Schedule(_) => &[],
        }
    }
}
