//! The one walk over a manifest's systems that finds what is wrong with them.
//!
//! `cargo check` runs it from the consts that `#[manifest]` writes, and there a mistake is a panic.
//! `World::new` and the checker run it through [`program::judge`](crate::program::judge).

mod bundles;
mod host;
mod violation;

pub use bundles::{has_one_state_each, verify_conversion, verify_spawn};
pub use host::{verify_host_query, verify_host_write};
pub use violation::{ParamRef, Violation};

use crate::descriptor::{
    Access, ArchetypeDesc, FieldDesc, Indexing, LeftOut, ParamDesc, QueryDesc, Span, StepDesc,
    SystemDesc, WaiverDesc, nth_param,
};
use crate::limits;
use crate::rules::{self, Claim, FlatArchetype, FlatTerm, Link, Registry, Verdict};
use crate::words::{self, Text};

/// A manifest without its steps. The build judges each step in a const of its own, so that each
/// gets its own error, and an edit to one system leaves the others' results cached.
pub struct ClosedWorld<'a> {
    pub name: &'a str,
    /// The path of the module that has the manifest.
    pub module: &'a str,
    pub listed: &'a [(&'a ArchetypeDesc<'a>, Span)],
    pub fields: &'a [FieldDesc<'a>],
    pub waivers: &'a [WaiverDesc<'a>],
    pub registry: Registry<'a>,
}

/// The archetypes of a manifest, for its [`Registry`].
pub const fn flat_archetypes<'a, const N: usize>(
    listed: &[(&ArchetypeDesc<'a>, Span)],
) -> [FlatArchetype<'a>; N] {
    let mut all = [FlatArchetype::EMPTY; N];
    each!((archetype, _), rest in listed => all[N - 1 - rest.len()] = archetype.flat);
    all
}

/// The index of a manifest's [`Registry`].
pub const fn links<const N: usize>(archetypes: &[FlatArchetype<'_>]) -> [Link; N] {
    let mut links = [Link::EMPTY; N];
    Registry::index(archetypes, &mut links);
    links
}

impl<'a> ClosedWorld<'a> {
    /// Panics if the manifest lists an archetype or a resource twice, or lacks a relation's target.
    #[track_caller]
    pub const fn verify_lists(&self) {
        let mut text = Text::new();
        Scope {
            world: self,
            systems: &[],
            library: None,
        }
        .judge_lists(&mut Findings::Text(&mut text));
        text.fail_unless_empty();
    }

    /// Panics if a system of the step has a mistake that is not waived.
    #[track_caller]
    pub const fn verify(&self, step: StepDesc<'a>) {
        let mut text = Text::new();
        self.judge_step(&step, LeftOut::NONE, None, &mut Findings::Text(&mut text));
        text.fail_unless_empty();
    }

    const fn judge_step(
        &self,
        step: &StepDesc<'a>,
        left_out: &LeftOut<'_>,
        mut library: Option<&'a str>,
        found: &mut Findings<'_>,
    ) {
        if left_out.has_whole(step) {
            return;
        }
        let (systems, nested) = step.parts();
        let scope = Scope {
            world: self,
            systems,
            library,
        };
        let mut later = 0;
        while later < systems.len() {
            if !left_out.has(systems[later].name) {
                scope.judge_system(later, found);
                let mut earlier = 0;
                while earlier < later {
                    if !left_out.has(systems[earlier].name) {
                        scope.judge_side_by_side([earlier, later], found);
                    }
                    earlier += 1;
                }
            }
            later += 1;
        }
        if nested.is_empty() {
            return;
        }
        if let (None, Some(schedule)) = (library, step.schedule())
            && !is_one_crate(schedule.site.module, self.module)
        {
            library = Some(schedule.name);
        }
        let left_out = &left_out.within(step);
        each!(entry in nested => self.judge_step(&entry.step, left_out, library, found));
    }
}

/// Whether two paths start with the same crate's name.
pub(crate) const fn is_one_crate(first: &str, second: &str) -> bool {
    let (mut first, mut second) = (first.as_bytes(), second.as_bytes());
    loop {
        match (first, second) {
            ([] | [b':', ..], [] | [b':', ..]) => return true,
            ([a, rest @ ..], [b, other_rest @ ..]) if *a == *b => {
                (first, second) = (rest, other_rest)
            }
            _ => return false,
        }
    }
}

/// Where violations go. A `const fn` can neither call a closure nor push to a `Vec`.
pub(crate) enum Findings<'r> {
    /// The build's message, for those that are not waived.
    Text(&'r mut Text),
    /// Counts them all, and keeps as many as there is room for.
    List(&'r mut [Option<Violation>], &'r mut usize),
}

/// Some systems, and the manifest that they are judged in. A [`ParamRef`] counts in these systems.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub world: &'a ClosedWorld<'a>,
    pub systems: &'a [&'a SystemDesc<'a>],
    /// The name of the outermost schedule of another crate that the systems are in.
    pub library: Option<&'a str>,
}

/// Runs the body for each parameter of a system, with the parameters after it in the same phase.
macro_rules! each_param {
    ($at:ident, $param:ident, $later:ident in $scope:ident[$system:expr] => $body:expr) => {{
        let mut $at = ParamRef { system: $system, phase: 0, param: 0 };
        each!(phase in $scope.systems[$system].phases => {
            each_field!($param, $later in (phase.params, 0) => {
                $body;
                $at.param += 1;
            });
            ($at.phase, $at.param) = ($at.phase + 1, 0);
        });
    }};
}

impl<'a> Scope<'a> {
    pub const fn param(&self, at: ParamRef) -> &'a ParamDesc<'a> {
        let params = self.systems[at.system].phases[at.phase].params;
        nth_param(params, &mut { at.param }).expect("it is there").1
    }

    const fn report(&self, violation: Violation, found: &mut Findings<'_>) {
        match found {
            Findings::Text(text) => {
                // A demand that is not declared is a trait error at the system already.
                let is_reported = matches!(
                    violation,
                    Violation::Undeclared {
                        is_demand: true,
                        ..
                    }
                );
                if !is_reported && !self.is_waived(violation) {
                    words::violation(text.begin(), self, violation);
                    if let (Some(schedule), Some(at)) = (self.library, violation.param()) {
                        let system = self.systems[at.system].name;
                        words::way_out(text, schedule, system, violation.lint());
                    }
                }
            }
            Findings::List(room, count) => {
                if **count < room.len() {
                    room[**count] = Some(violation);
                }
                **count += 1;
            }
        }
    }

    pub const fn judge_lists(&self, found: &mut Findings<'_>) {
        let ClosedWorld {
            fields, registry, ..
        } = *self.world;
        each!(archetype, rest in registry.archetypes => {
            let position = registry.archetypes.len() - 1 - rest.len();
            if !matches!(registry.position(archetype.key), Some(first) if first == position) {
                self.report(Violation::ArchetypeListedTwice { position }, found);
            } else if archetype.has_relations {
                self.judge_relations(position, found);
            }
        });
        each!(first, later in fields => each!(second, rest in later => {
            if first.resource.is_surely(second.resource) {
                let fields = [fields.len() - 1 - later.len(), fields.len() - 1 - rest.len()];
                self.report(Violation::ResourceListedTwice { fields }, found);
                break;
            }
        }));
    }

    const fn judge_relations(&self, position: usize, found: &mut Findings<'_>) {
        let archetype = self.world.listed[position].0;
        each!(member in archetype.flat.members => {
            if let Some(declared) = archetype.member(member.component)
                && let Indexing::Relation(relation) = declared.component.indexing
                && let Some((target, _)) = relation.target
                && !self.world.registry.has_any(target)
            {
                let relation = member.component;
                self.report(Violation::UnregisteredTarget { position, relation }, found);
            }
        });
    }

    /// Judges each parameter, and each pair in one phase.
    pub const fn judge_system(&self, system: usize, found: &mut Findings<'_>) {
        each_param!(at, param, later in self[system] => {
            match param.access {
                Access::Query(ref query) => self.judge_query(at, query, found),
                Access::Spawner(archetype) => self.need_table(at, archetype, found),
                Access::Resource { ty, optional: false, .. } => self.need_field(at, ty.key, found),
                Access::Resource { optional: true, .. } | Access::Message { .. } | Access::Removed(_)
                | Access::Shared(_) | Access::Row(_) | Access::Group(_) | Access::Commands | Access::Nothing => {}
            }
            if !later.0.is_empty() && !matches!(param.access.claim(), Claim::Nothing) {
                let mut other_at = at;
                each_field!(other, _later in later => {
                    other_at.param += 1;
                    self.judge_pair([at, other_at], [param, other], false, found);
                });
            }
        });
    }

    /// Judges each parameter of one member of a parallel group against each of another.
    pub const fn judge_side_by_side(&self, [first, second]: [usize; 2], found: &mut Findings<'_>) {
        each_param!(at, param, _later in self[first] => {
            each_param!(other_at, other, _later in self[second] => {
                self.judge_pair([at, other_at], [param, other], true, found)
            })
        });
    }

    const fn judge_pair(
        &self,
        [first, second]: [ParamRef; 2],
        params: [&ParamDesc<'_>; 2],
        parallel: bool,
        found: &mut Findings<'_>,
    ) {
        if let Some((over, first_writes)) =
            rules::contested(params, !parallel, &self.world.registry)
        {
            let (writer, other) = if first_writes {
                (first, second)
            } else {
                (second, first)
            };
            self.report(
                Violation::Conflict {
                    writer,
                    other,
                    over,
                    parallel,
                },
                found,
            );
        }
    }

    const fn judge_query(&self, at: ParamRef, query: &QueryDesc<'a>, found: &mut Findings<'_>) {
        let (registry, room) = (&self.world.registry, &mut [FlatTerm::UNUSED; limits::TERMS]);
        let Some(flat) = query.flatten(room) else {
            return self.report(Violation::TooManyTerms { at }, found);
        };
        let verdict = rules::verdict(&flat, registry);
        if let (Verdict::Unregistered, Some(binding)) = (verdict, query.binding) {
            self.need_table(at, binding, found);
        }
        match verdict {
            Verdict::Sound => {}
            Verdict::Unsatisfiable => self.report(Violation::Unsatisfiable { at }, found),
            // Registering the binding may mend a lenient term, but never a demand.
            Verdict::Undeclared | Verdict::Unregistered => each!(term in flat.terms => {
                let (component, is_demand) = (term.component.ty.key, term.kind.demands());
                if (is_demand || matches!(verdict, Verdict::Undeclared))
                    && rules::is_undeclared(&flat, term, registry)
                {
                    self.report(Violation::Undeclared { at, component, is_demand }, found);
                }
            }),
        }
        if let Some(component) = rules::written_index(&flat) {
            let component = component.ty.key;
            self.report(Violation::WritesIndexed { at, component }, found);
        } else if let Some(over) = rules::conflict_within(&flat, registry) {
            self.report(
                Violation::Conflict {
                    writer: at,
                    other: at,
                    over,
                    parallel: false,
                },
                found,
            );
        }
    }

    const fn need_table(
        &self,
        at: ParamRef,
        archetype: &ArchetypeDesc<'_>,
        found: &mut Findings<'_>,
    ) {
        let archetype = archetype.ty.key;
        if self.world.registry.position(archetype).is_none() {
            self.report(Violation::Unregistered { at, archetype }, found);
        }
    }

    const fn need_field(&self, at: ParamRef, resource: rules::Key, found: &mut Findings<'_>) {
        each!(field in self.world.fields => if field.resource.key == resource && !field.optional {
            return;
        });
        self.report(Violation::MissingResource { at, resource }, found);
    }
}
