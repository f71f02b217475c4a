//! A scenario as descriptors, for the `const fn`s that the build evaluates. Here they run at run
//! time, where their panic can be caught.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use ecs_runtime::__private::rules::{FlatArchetype, Link, Registry};
use ecs_runtime::__private::*;
use ecs_runtime::{Archetype, Component};

use crate::oracle::Lints;
use crate::scenario::{self, COMPONENTS, Scenario, elements};
use crate::{C0, C1, C2, C3, C4, lints_in, term_kind};

const DESCRIPTORS: [&ComponentDesc; COMPONENTS] =
    [C0::__DESC, C1::__DESC, C2::__DESC, C3::__DESC, C4::__DESC];

pub struct Build {
    world: ClosedWorld<'static>,
    queries: Vec<QueryDesc>,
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
        Self {
            world: closed_world(leak(listed.map(|&it| (archetypes[it], [0; 4]))), &[]),
            queries: queries.map(|it| query(it, &archetypes)).collect(),
        }
    }

    /// The queries are in one system, or each in a member of a parallel group.
    pub fn lints(&self, queries: &[usize], parallel: bool) -> Lints {
        let step = match parallel {
            true => StepDesc::Parallel(leak(queries.chunks(1).map(|query| self.system(query)))),
            false => StepDesc::System(self.system(queries)),
        };
        verify(&self.world, step)
    }

    fn system(&self, queries: &[usize]) -> &'static SystemDesc {
        let params = leak(queries.iter().map(|&query| ParamDesc {
            name: "query",
            text: "Query",
            span: [0; 4],
            access: Access::Query(self.queries[query]),
        }));
        Box::leak(Box::new(SystemDesc {
            phases: leak([PhaseDesc { name: "", params }]),
            ..*<ui_tests::keep_score as System>::__DESC
        }))
    }
}

pub fn closed_world(
    archetypes: &'static [(&'static ArchetypeDesc, Span)],
    fields: &'static [FieldDesc],
) -> ClosedWorld<'static> {
    let archetypes = leak(archetypes.iter().map(|(archetype, _)| archetype.flat));
    let links = vec![Link::EMPTY; Registry::links_for(archetypes)].leak();
    Registry::index(archetypes, links);
    ClosedWorld {
        name: "Game",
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

fn archetype(
    own: &scenario::Archetype,
    key: u64,
    earlier: &[&'static ArchetypeDesc],
) -> &'static ArchetypeDesc {
    let model = declared(<dyn ui_tests::Ship>::__DESC);
    let members = elements(own.required | own.optional).map(|component| MemberDesc {
        component: DESCRIPTORS[component],
        required: own.required >> component & 1 == 1,
        ..model.members[0]
    });
    let parents = leak(elements(own.parents).map(|parent| earlier[parent]));
    let flat = Inheritance::new(TypeDesc { key, ..model.ty }, parents, leak(members));
    let (lineage, members) = (flat.lineage::<8>(), flat.members::<COMPONENTS>());
    Box::leak(Box::new(ArchetypeDesc {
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
        },
        ..*model
    }))
}

fn query(query: &scenario::Query, archetypes: &[&'static ArchetypeDesc]) -> QueryDesc {
    let one = |&(kind, it): &scenario::Term| Terms::One(term_kind(kind), DESCRIPTORS[it]);
    let data = query.terms.iter().map(one);
    let ors = query
        .ors
        .iter()
        .map(|or| Terms::Or(leak(or.iter().map(one))));
    QueryDesc {
        binding: query.binding.map(|binding| archetypes[binding]),
        data: Terms::All(leak(data.chain(query.view.then_some(Terms::View)))),
        filter: Terms::All(leak(ors.chain(query.exact.then_some(Terms::Exact)))),
    }
}
