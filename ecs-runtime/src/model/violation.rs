//! Finds, in a [`Program`], everything that also fails the build.

use std::collections::BTreeSet;

use super::{Access, Analysis, Manifest, Param, Program, Query, Step, Waiver};
use crate::rules::{self, Registry, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParamRef {
    pub system: usize,
    pub phase: usize,
    pub param: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contested {
    Component { component: usize, archetype: usize },
    Resource(usize),
    Message(usize),
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation {
    Unregistered {
        at: ParamRef,
        archetype: usize,
    },
    /// `term` is the first that names the component.
    Undeclared {
        at: ParamRef,
        term: usize,
    },
    Unsatisfiable {
        at: ParamRef,
    },
    MissingResource {
        at: ParamRef,
        resource: usize,
    },
    /// Within one query, `first` and `second` are equal.
    Conflict {
        first: ParamRef,
        second: ParamRef,
        over: Contested,
        /// Whether they are in different members of a `parallel` group.
        parallel: bool,
    },
    // The rest are no lints. They reach this far only through generic types or an edited file.
    RequiredAndOptional {
        archetype: usize,
        component: usize,
    },
    ArchetypeListedTwice {
        archetype: usize,
    },
    ResourceListedTwice {
        resource: usize,
    },
}

impl Violation {
    pub fn lint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Unregistered { .. } => "unregistered_archetype",
            Self::Undeclared { .. } => "undeclared_component",
            Self::Unsatisfiable { .. } => "unsatisfiable_query",
            Self::MissingResource { .. } => "missing_resource",
            Self::Conflict { .. } => "conflicting_access",
            _ => return None,
        })
    }
}

impl Program {
    pub fn param(&self, at: ParamRef) -> &Param {
        &self.systems[at.system].phases[at.phase].params[at.param]
    }

    /// Every parameter of every phase of a system.
    pub fn params(&self, system: usize) -> impl Iterator<Item = (ParamRef, &Param)> + Clone {
        let phases = self.systems[system].phases.iter().enumerate();
        phases.flat_map(move |(phase, of_phase)| {
            let at = move |param| ParamRef {
                system,
                phase,
                param,
            };
            let params = of_phase.params.iter().enumerate();
            params.map(move |(index, param)| (at(index), param))
        })
    }

    /// The waivers that cover a violation: on its system, its archetype or its manifest.
    pub fn waivers<'a>(&'a self, manifest: &'a Manifest, violation: &Violation) -> Vec<&'a Waiver> {
        let (at, archetype, on_manifest) = match *violation {
            Violation::Undeclared { at, .. } => (at, None, &[][..]),
            Violation::Unregistered { at, archetype } => {
                (at, Some(archetype), &manifest.waivers[..])
            }
            Violation::Unsatisfiable { at } => match &self.param(at).access {
                Access::Query(query) => (at, query.binding, &manifest.waivers[..]),
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let on_archetype = archetype.map_or(&[][..], |index| &self.archetypes[index].waivers);
        let on_system = &self.systems[at.system].waivers;
        let waivers = on_system.iter().chain(on_archetype).chain(on_manifest);
        waivers
            .filter(|waiver| Some(waiver.lint.as_str()) == violation.lint())
            .collect()
    }
}

impl Analysis<'_> {
    /// Everything that is wrong with a manifest, waived or not, each once.
    pub fn violations(&self, manifest: &Manifest) -> Vec<Violation> {
        let program = self.program;
        let registered = self.registered(manifest);
        let registry = registered.registry();
        let mut found = self.faults_of_lists(manifest);
        for system in program.scheduled(manifest) {
            for (at, _) in program.params(system) {
                self.judge_param(at, manifest, &registry, &mut found);
                let earlier = (0..at.param).map(|param| ParamRef { param, ..at });
                found
                    .extend(earlier.filter_map(|first| self.conflict(first, at, false, &registry)));
            }
        }
        for (_, entry) in program.entries(manifest) {
            if let Step::Parallel(systems) = &entry.step {
                self.judge_group(systems, &registry, &mut found);
            }
        }
        let mut seen = BTreeSet::new();
        found.retain(|violation| seen.insert(*violation));
        found
    }

    /// The demanding terms that a query's binding does not declare. These need no manifest.
    pub fn undeclared_demands(&self, at: ParamRef, query: &Query) -> Vec<Violation> {
        let Some(binding) = query.binding.map(|binding| self.shape(binding)) else {
            return Vec::new();
        };
        undeclared(at, query, |term| {
            let term = &query.terms[term];
            term.kind.demands() && !binding.declares(term.component as u64)
        })
    }

    fn faults_of_lists(&self, manifest: &Manifest) -> Vec<Violation> {
        let mut found = Vec::new();
        let mut seen = BTreeSet::new();
        for archetype in manifest.archetypes.iter().map(|listed| listed.index) {
            if !seen.insert(archetype) {
                found.push(Violation::ArchetypeListedTwice { archetype });
            }
            let shape = self.shape(archetype);
            for member in shape.members {
                if shape.requires(member.component) != member.required {
                    found.push(Violation::RequiredAndOptional {
                        archetype,
                        component: member.component as usize,
                    });
                }
            }
        }
        seen.clear();
        let resources = manifest.fields.iter().map(|field| field.resource);
        let repeated = resources.filter(|&resource| !seen.insert(resource));
        found.extend(repeated.map(|resource| Violation::ResourceListedTwice { resource }));
        found
    }

    fn judge_param(
        &self,
        at: ParamRef,
        manifest: &Manifest,
        registry: &Registry<'_>,
        found: &mut Vec<Violation>,
    ) {
        match self.program.param(at).access {
            Access::Query(ref query) => self.judge_query(at, query, registry, found),
            Access::Spawner { archetype } if !registry.contains(archetype as u64) => {
                found.push(Violation::Unregistered { at, archetype });
            }
            Access::Resource {
                resource,
                optional: false,
                ..
            } => {
                let mut fields = manifest.fields.iter();
                if !fields.any(|field| field.resource == resource && !field.optional) {
                    found.push(Violation::MissingResource { at, resource });
                }
            }
            _ => {}
        }
    }

    fn judge_query(
        &self,
        at: ParamRef,
        query: &Query,
        registry: &Registry<'_>,
        found: &mut Vec<Violation>,
    ) {
        let lowered = self.lower(query);
        let pattern = lowered.pattern();
        match rules::verdict(&pattern, registry) {
            Verdict::Unregistered => {
                let binding = query.binding.into_iter();
                found.extend(binding.map(|archetype| Violation::Unregistered { at, archetype }));
                found.extend(self.undeclared_demands(at, query));
            }
            Verdict::Undeclared => found.extend(undeclared(at, query, |term| {
                rules::is_undeclared(&pattern, &pattern.terms[term], registry)
            })),
            Verdict::Unsatisfiable => found.push(Violation::Unsatisfiable { at }),
            Verdict::Sound => {}
        }
        if let Some(clash) = rules::conflict_within(&pattern, registry) {
            found.push(Violation::Conflict {
                first: at,
                second: at,
                over: contested(query, clash, registry),
                parallel: false,
            });
        }
    }

    fn judge_group(&self, systems: &[usize], registry: &Registry<'_>, found: &mut Vec<Violation>) {
        let params = |&system: &usize| self.program.params(system).map(|(at, _)| at);
        for (position, later) in systems.iter().enumerate() {
            for first in systems[..position].iter().flat_map(params) {
                let seconds = params(later);
                found.extend(
                    seconds.filter_map(|second| self.conflict(first, second, true, registry)),
                );
            }
        }
    }

    fn conflict(
        &self,
        first: ParamRef,
        second: ParamRef,
        parallel: bool,
        registry: &Registry<'_>,
    ) -> Option<Violation> {
        use Access::{Message, Query, Resource, Shared};
        let access = |at| &self.program.param(at).access;
        #[rustfmt::skip]
        let over = match (access(first), access(second)) {
            (Query(a), Query(b)) => {
                let clash = rules::conflict(&self.lower(a).pattern(), &self.lower(b).pattern(), registry)?;
                contested(if clash.first_writes { a } else { b }, clash, registry)
            }
            (Resource { resource: a, writes: x, .. }, Resource { resource: b, writes: y, .. })
                if a == b && (*x || *y) => Contested::Resource(*a),
            (Message { message: a, writes: x }, Message { message: b, writes: y })
                if a == b && (*x || *y) => Contested::Message(*a),
            (Shared { slot: a, .. }, Shared { slot: b, .. })
                if a == b && !parallel => Contested::Shared,
            _ => return None,
        };
        Some(Violation::Conflict {
            first,
            second,
            over,
            parallel,
        })
    }
}

fn undeclared(at: ParamRef, query: &Query, is_faulty: impl Fn(usize) -> bool) -> Vec<Violation> {
    let mut seen = BTreeSet::new();
    (0..query.terms.len())
        .filter(|&term| is_faulty(term) && seen.insert(query.terms[term].component))
        .map(|term| Violation::Undeclared { at, term })
        .collect()
}

fn contested(writer: &Query, clash: rules::Clash, registry: &Registry<'_>) -> Contested {
    Contested::Component {
        component: writer.terms[clash.term].component,
        archetype: registry.shapes[clash.archetype].id as usize,
    }
}
