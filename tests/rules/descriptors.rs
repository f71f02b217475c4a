//! A scenario as descriptors, for the `const fn`s that the build evaluates. Here they run at run
//! time, where their panic can be caught.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use ecs_runtime::__private::rules::{FlatArchetype, Link, Registry};
use ecs_runtime::__private::*;
use ecs_runtime::{Archetype, Component};

use crate::oracle::Lints;
use crate::scenario::{self, COMPONENTS, Scenario, elements};
use crate::step::{self, Field, Param, Step, Written, random_groups};
use crate::{C0, C1, C2, C3, C4, lints_in, term_kind};

const DESCRIPTORS: [&ComponentDesc; COMPONENTS] =
    [C0::__DESC, C1::__DESC, C2::__DESC, C3::__DESC, C4::__DESC];

pub struct Build {
    world: ClosedWorld<'static>,
    queries: Vec<QueryDesc>,
    grouping: RefCell<fastrand::Rng>,
}

impl Build {
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let mut keys = fastrand::Rng::with_seed(seed);
        let mut archetypes = Vec::new();
        for own in &scenario.archetypes {
            archetypes.push(archetype(own, keys.u64(..), &archetypes));
        }
        let listed = scenario.registered.iter();
        let queries = scenario.queries.iter();
        let fields = scenario.fields.into_iter().enumerate();
        let fields = fields.filter(|&(_, field)| field != Field::Missing);
        let fields = leak(fields.map(|(value, field)| FieldDesc {
            name: "field",
            span: 0,
            offset: 0,
            resource: leak_one(value_type(value)),
            optional: field == Field::Optional,
        }));
        Self {
            world: closed_world(leak(listed.map(|&it| (archetypes[it], 0))), fields),
            queries: queries.map(|it| query(it, &archetypes)).collect(),
            grouping: RefCell::new(keys),
        }
    }

    /// With the parameters in random groups, nested up to `depth` deep.
    pub fn lints(&self, step: &Step, depth: usize) -> Lints {
        let step = match leak(step.iter().map(|system| self.system(system, depth))) {
            [only] => StepDesc::System(only),
            members => StepDesc::Parallel(members),
        };
        verify(&self.world, step)
    }

    fn system(&self, phases: &step::System, depth: usize) -> &'static SystemDesc {
        let phase = |params: &step::Phase| {
            let written = random_groups(&mut self.grouping.borrow_mut(), params, depth);
            PhaseDesc {
                name: "",
                params: self.params(&written, "param"),
            }
        };
        leak_one(SystemDesc {
            phases: leak(phases.iter().map(phase)),
            ..*<ui_tests::keep_score as System>::__DESC
        })
    }

    fn params(&self, written: &[Written], name: &'static str) -> &'static [ParamDesc] {
        leak(written.iter().map(|written| match written {
            Written::Plain(param) => self.param(*param, name),
            Written::Group(fields) => ParamDesc {
                name,
                text: "Group",
                span: 0,
                access: Access::Group(self.params(fields, ".field")),
            },
        }))
    }

    fn param(&self, param: Param, name: &'static str) -> ParamDesc {
        let mut text = "Param";
        let access = match param {
            Param::Query(query) => Access::Query(self.queries[query]),
            Param::Resource {
                value,
                writes,
                optional,
            } => Access::Resource {
                ty: leak_one(value_type(value)),
                writes,
                optional,
            },
            Param::Message { value, writes } => Access::Message {
                message: leak_one(MessageDesc {
                    ty: value_type(value),
                    waivers: &[],
                    runtime: &(),
                }),
                writes,
            },
            // A shared type has no key, so the build tells two apart by their spelling.
            Param::Shared { value } => {
                text = format!("Shared<V{value}>").leak();
                Access::Shared(leak_one(TypeDesc {
                    is_generic: true,
                    ..value_type(0)
                }))
            }
        };
        ParamDesc {
            name,
            text,
            span: 0,
            access,
        }
    }
}

fn value_type(value: usize) -> TypeDesc {
    TypeDesc::of::<()>("Value", Site::NOWHERE, value as u64, false)
}

pub fn closed_world(
    listed: &'static [(&'static ArchetypeDesc, Span)],
    fields: &'static [FieldDesc],
) -> ClosedWorld<'static> {
    let archetypes = leak(listed.iter().map(|(archetype, _)| archetype.flat));
    let links = vec![Link::EMPTY; Registry::links_for(archetypes)].leak();
    Registry::index(archetypes, links);
    ClosedWorld {
        name: "Game",
        module: "",
        listed,
        fields,
        waivers: &[],
        registry: Registry { archetypes, links },
    }
}

pub fn verify(world: &ClosedWorld<'static>, step: StepDesc) -> Lints {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_EXPECTED.get() {
                report(panic);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| world.verify(step)));
    IS_EXPECTED.set(false);
    let Err(payload) = result else {
        return Lints::new();
    };
    let message = payload.downcast::<String>().unwrap();
    assert!(!lints_in(&message).is_empty(), "{message}");
    lints_in(&message)
}

fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

fn leak_one<T>(item: T) -> &'static T {
    Box::leak(Box::new(item))
}

fn archetype(
    own: &scenario::Archetype,
    key: u64,
    earlier: &[&'static ArchetypeDesc],
) -> &'static ArchetypeDesc {
    let model = declared(<dyn ui_tests::Ship>::__DESC);
    let members = own.members().map(|(component, group)| MemberDesc {
        one_of: group.unwrap_or_default().leak(),
        component: DESCRIPTORS[component],
        required: own.required >> component & 1 == 1,
        ..model.members[0]
    });
    let parents = leak(elements(own.parents).map(|parent| earlier[parent]));
    let flat = Inheritance::new(TypeDesc { key, ..model.ty }, parents, leak(members));
    let (lineage, members) = (flat.lineage::<8>(), flat.members::<COMPONENTS>());
    leak_one(ArchetypeDesc {
        provided: &[],
        ty: flat.ty,
        parents,
        members: flat.own,
        flat: FlatArchetype {
            key,
            name: model.ty.name,
            is_abstract: own.is_abstract,
            lineage: lineage[..flat.lineage_len].to_vec().leak(),
            members: members[..flat.members_len].to_vec().leak(),
            has_states: flat.has_states,
            has_relations: flat.has_relations,
        },
        ..*model
    })
}

fn query(query: &scenario::Query, archetypes: &[&'static ArchetypeDesc]) -> QueryDesc {
    let one = |&(kind, it): &scenario::Term| Terms::One(term_kind(kind), DESCRIPTORS[it]);
    let data = query.terms.iter().map(one);
    let ors = query
        .ors
        .iter()
        .map(|or| Terms::Or(leak(or.iter().map(one))));
    let except = elements(query.except).map(|it| Terms::Except(archetypes[it]));
    let filter = ors.chain(except).chain(query.exact.then_some(Terms::Exact));
    QueryDesc {
        binding: query.binding.map(|binding| archetypes[binding]),
        data: Terms::All(leak(data.chain(query.view.then_some(Terms::View)))),
        filter: Terms::All(leak(filter)),
        role: Default::default(),
    }
}
