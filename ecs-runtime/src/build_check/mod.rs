//! The checks that const evaluation runs, so that `cargo check` refuses what needs the closed
//! world. They find faults with [`rules`](crate::rules), and panic with a message.

mod conversion;
mod flatten;
mod lower;
mod text;
mod wording;

pub(crate) use conversion::{verify_conversion, verify_spawn};
pub use flatten::Flattened;

use self::lower::Lowered;
use self::text::{Text, same};
use crate::descriptor::{
    Access, ArchetypeDesc, FieldDesc, ParamDesc, QueryDesc, Span, StepDesc, SystemDesc, TypeDesc,
    WaiverDesc,
};
use crate::rules::{self, Link, Registry, Shape, Verdict};

/// `for`, which const evaluation lacks, over a slice. `$rest` names what comes after the item.
macro_rules! each {
    ($item:pat in $list:expr => $body:expr) => {
        each!($item, rest in $list => $body)
    };
    ($item:pat, $rest:ident in $list:expr => $body:expr) => {{
        let mut list: &[_] = $list;
        while let [$item, $rest @ ..] = list {
            list = $rest;
            $body;
        }
    }};
}
use each;

/// A manifest without its steps. Each step is checked in a const of its own, so that each gets its
/// own error, and an edit to one system leaves the others' results cached.
pub struct ClosedWorld {
    pub name: &'static str,
    pub archetypes: &'static [(&'static ArchetypeDesc, Span)],
    pub fields: &'static [FieldDesc],
    pub waivers: &'static [WaiverDesc],
    pub registry: Registry<'static>,
}

/// A parameter, and the system that has it.
#[derive(Clone, Copy)]
struct At<'a> {
    system: &'a SystemDesc,
    param: &'a ParamDesc,
}

pub const fn shapes<const N: usize>(archetypes: &[(&ArchetypeDesc, Span)]) -> [Shape<'static>; N] {
    let empty = Shape {
        id: 0,
        is_abstract: true,
        lineage: &[],
        members: &[],
    };
    let mut shapes = [empty; N];
    each!((archetype, _), rest in archetypes => shapes[N - 1 - rest.len()] = archetype.shape);
    shapes
}

pub const fn links<const N: usize>(shapes: &[Shape<'_>]) -> [Link; N] {
    let mut links = [Link::EMPTY; N];
    Registry::index(shapes, &mut links);
    links
}

impl ClosedWorld {
    #[track_caller]
    pub const fn verify_lists(&self) {
        let mut text = Text::new();
        each!((archetype, _), rest in self.archetypes => {
            let position = self.archetypes.len() - 1 - rest.len();
            if !matches!(self.registry.position(archetype.ty.key), Some(first) if first == position) {
                self.say_archetype_listed_twice(&mut text, archetype.ty.name);
            }
        });
        each!(first, rest in self.fields => each!(second in rest => {
            if is_same_type(first.resource, second.resource) {
                self.say_resource_listed_twice(&mut text, first, second);
            }
        }));
        text.fail_unless_empty();
    }

    #[track_caller]
    pub const fn verify(&self, step: StepDesc) {
        let mut text = Text::new();
        self.step(&mut text, &step);
        text.fail_unless_empty();
    }

    const fn step(&self, text: &mut Text, step: &StepDesc) {
        match *step {
            StepDesc::System(system) => self.system(text, system),
            StepDesc::Schedule(schedule) => {
                each!(entry in schedule.entries => self.step(text, &entry.step))
            }
            StepDesc::Parallel(group) => each!(system, later in group => {
                self.system(text, system);
                each!(other in later => self.side_by_side(text, system, other));
            }),
        }
    }

    const fn system(&self, text: &mut Text, system: &SystemDesc) {
        each!(phase in system.phases => each!(param, later in phase.params => {
            let at = At { system, param };
            match &param.access {
                Access::Query(query) => self.query(text, at, query),
                Access::Spawner(archetype) if !self.registry.contains(archetype.ty.key) => {
                    self.unregistered(text, at, archetype);
                }
                Access::Resource { ty, optional: false, .. } => self.resource(text, at, ty),
                Access::Row(_) | Access::Commands | Access::Nothing => continue,
                _ => {}
            }
            each!(param in later => self.pair(text, at, At { system, param }, false));
        }));
    }

    const fn side_by_side(&self, text: &mut Text, first: &SystemDesc, second: &SystemDesc) {
        each!(phase in first.phases => each!(param in phase.params => {
            let at = At { system: first, param };
            each!(phase in second.phases => each!(param in phase.params => {
                self.pair(text, at, At { system: second, param }, true);
            }));
        }));
    }

    const fn query(&self, text: &mut Text, at: At<'_>, query: &QueryDesc) {
        let mut lowered = Lowered::EMPTY;
        if !lowered.fill(query) {
            return wording::say_too_many_terms(text, at);
        }
        let pattern = lowered.pattern(query);
        match (rules::verdict(&pattern, &self.registry), query.binding) {
            (Verdict::Unregistered, Some(binding)) => self.unregistered(text, at, binding),
            (Verdict::Undeclared, _) if !waives(at.system.waivers, "undeclared_component") => {
                // An undeclared demand is a trait error at the system already.
                each!(term in pattern.terms => {
                    if !term.kind.demands() && rules::is_undeclared(&pattern, term, &self.registry) {
                        self.say_undeclared(text, at, query, term);
                    }
                });
            }
            (Verdict::Unsatisfiable, binding)
                if !self.is_waived("unsatisfiable_query", at, binding) =>
            {
                self.say_unsatisfiable(text, at, query, &pattern);
            }
            _ => {}
        }
        if let Some(clash) = rules::conflict_within(&pattern, &self.registry) {
            let component = lower::name_of(query, pattern.terms[clash.term].component);
            wording::say_conflict_within(text, at, component, self.name_at(clash.archetype));
        }
    }

    const fn unregistered(&self, text: &mut Text, at: At<'_>, archetype: &ArchetypeDesc) {
        if !self.is_waived("unregistered_archetype", at, Some(archetype)) {
            self.say_unregistered(text, at, archetype.ty.name);
        }
    }

    const fn resource(&self, text: &mut Text, at: At<'_>, resource: &TypeDesc) {
        let mut optional = None;
        each!(field in self.fields => match field.resource.key == resource.key {
            true if field.optional => optional = Some(field),
            true => return,
            false => {}
        });
        self.say_missing_resource(text, at, resource.name, optional);
    }

    const fn pair(&self, text: &mut Text, first: At<'_>, second: At<'_>, parallel: bool) {
        use Access::{Message, Query, Resource, Shared};
        #[rustfmt::skip]
        let (first_writes, contested, archetype) = match (&first.param.access, &second.param.access) {
            (Query(a), Query(b)) => {
                let (mut of_a, mut of_b) = (Lowered::EMPTY, Lowered::EMPTY);
                of_a.fill(a);
                of_b.fill(b);
                let (x, y) = (of_a.pattern(a), of_b.pattern(b));
                let Some(clash) = rules::conflict(&x, &y, &self.registry) else { return };
                let (query, pattern) = if clash.first_writes { (a, x) } else { (b, y) };
                let component = lower::name_of(query, pattern.terms[clash.term].component);
                (clash.first_writes, component, Some(self.name_at(clash.archetype)))
            }
            (Resource { ty: a, writes: x, .. }, Resource { ty: b, writes: y, .. })
                if (*x || *y) && is_same_type(a, b) => (*x, a.name, None),
            (Message { message: a, writes: x }, Message { message: b, writes: y })
                if (*x || *y) && is_same_type(&a.ty, &b.ty) => (*x, a.ty.name, None),
            // Any type can be shared, so there is no key. In one signature, one spelling is one type.
            (Shared(..), Shared(..))
                if !parallel && same(first.param.text, second.param.text) => (true, first.param.text, None),
            _ => return,
        };
        let (writer, other) = if first_writes {
            (first, second)
        } else {
            (second, first)
        };
        wording::say_conflict(text, writer, other, contested, archetype, parallel);
    }

    const fn is_waived(&self, lint: &str, at: At<'_>, archetype: Option<&ArchetypeDesc>) -> bool {
        waives(at.system.waivers, lint)
            || waives(self.waivers, lint)
            || matches!(archetype, Some(archetype) if waives(archetype.waivers, lint))
    }

    const fn name_at(&self, position: usize) -> &'static str {
        self.archetypes[position].0.ty.name
    }
}

const fn waives(waivers: &[WaiverDesc], lint: &str) -> bool {
    each!(waiver in waivers => if same(waiver.lint, lint) {
        return true;
    });
    false
}

const fn is_same_type(a: &TypeDesc, b: &TypeDesc) -> bool {
    a.key == b.key && !a.vague
}
