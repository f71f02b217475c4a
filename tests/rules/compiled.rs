//! The scenarios that the build script writes with the macros. That they compile shows that the
//! build accepts what the oracle accepts.

// A manifest that skips the build's checks is the only way to show `World::new` a faulty system.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use ecs_runtime::__private::{Access, AsStep, EntryDesc, ManifestDesc, StepDesc};
use ecs_runtime::prelude::*;
use ecs_runtime::{Except, Manifest};

use crate::descriptors::{closed_world, verify};
use crate::oracle::{CONFLICT, Lints, MISSING};
use crate::scenario::{COMPILED, Scenario};
use crate::{C0, C1, C2, C3, C4, lints_in};

type Ids = Vec<u64>;
/// Spawns the oracle's entities, and returns their ids and what was visited.
type Run<Visits> = fn() -> (Ids, Visits);
/// Makes a world with one step, and returns what was wrong with it.
type TryNew = fn() -> Lints;

/// What the first query of each system visited.
#[derive(Resource, Default)]
struct Log(Vec<Ids>);

/// Defines the types that serve as resources, messages and shared values.
macro_rules! values {
    ($($name:ident)*) => {$(
        #[derive(Resource, Message, Default)]
        struct $name;
    )*};
}

values!(V0 V1 V2);

pub struct Compiled {
    manifest: &'static ManifestDesc,
    /// Without waivers, and not in the manifest.
    systems: &'static [Listing],
    /// The scenario's steps, each with what `World::try_new` finds in it.
    steps: &'static [(StepDesc, TryNew)],
    /// Runs the manifest, which has a system for each query and pair that has no conflict.
    tick: Run<Vec<Ids>>,
}

struct Listing {
    queries: &'static [usize],
    step: StepDesc,
    try_new: TryNew,
    on_host: Option<Run<Ids>>,
}

impl Listing {
    const fn new<M: Manifest + Default, S: AsStep + 'static>(
        queries: &'static [usize],
        on_host: Option<Run<Ids>>,
    ) -> Self {
        Self {
            queries,
            step: S::__STEP,
            try_new: try_new::<M, S>,
            on_host,
        }
    }
}

fn try_new<M: Manifest + Default, S: AsStep + 'static>() -> Lints {
    match World::try_new(Unchecked::<M, S>(M::default(), PhantomData)) {
        Ok(_) => Lints::new(),
        Err(error) => lints_in(&error.to_string()),
    }
}

/// The manifest `M`, with `S` as its one step.
#[repr(transparent)]
struct Unchecked<M, S>(M, PhantomData<S>);

// SAFETY: its fields are where those of `M` are.
unsafe impl<M: Manifest, S: AsStep + 'static> Manifest for Unchecked<M, S> {
    type __Archetypes = M::__Archetypes;
    const __DESC: &'static ManifestDesc = &ManifestDesc {
        systems: &[EntryDesc {
            step: S::__STEP,
            span: 0,
        }],
        ..*M::__DESC
    };
}

include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

fn scenarios() -> impl Iterator<Item = (Scenario, &'static Compiled)> {
    COMPILED.map(Scenario::new).zip(ALL)
}

fn expected_visits(scenario: &Scenario, query: usize, ids: &[u64]) -> Ids {
    let entities = scenario.entities().into_iter().zip(ids);
    let matching =
        entities.filter(|&(entity, _)| scenario.matches(&scenario.queries[query], entity));
    matching.map(|(_, &id)| id).collect()
}

#[test]
fn the_scenarios_have_inherited_groups_several_groups_and_except() {
    let (mut inherited, mut several, mut except) = (false, false, false);
    for (scenario, _) in scenarios() {
        for &archetype in &scenario.registered {
            inherited |= scenario.archetypes[archetype].first_group > 0;
            several |= scenario.groups(archetype).len() > 1;
        }
        except |= scenario.queries.iter().any(|query| query.except != 0);
    }
    assert_eq!([inherited, several, except], [true; 3]);
}

#[test]
fn the_steps_have_tuples_structs_and_groups_in_groups() {
    let (mut tuples, mut structs, mut nested) = (0, 0, 0);
    let steps = ALL.iter().flat_map(|compiled| compiled.steps);
    let systems = steps.flat_map(|(step, _)| step.parts().1[0].step.parts().0);
    for param in systems.flat_map(|it| it.phases).flat_map(|it| it.params) {
        if let Access::Group(fields @ [_, ..]) = param.access {
            tuples += usize::from(param.text.starts_with('('));
            structs += usize::from(!param.text.starts_with('('));
            nested += usize::from(matches!(fields[0].access, Access::Group(_)));
        }
    }
    assert!(
        tuples.min(structs).min(nested) >= 10,
        "{tuples} {structs} {nested}"
    );
}

#[test]
fn the_build_and_a_new_world_find_the_same_faults() {
    let mut seen = Lints::new();
    for (
        scenario,
        Compiled {
            manifest, systems, ..
        },
    ) in scenarios()
    {
        let world = closed_world(manifest.archetypes, manifest.fields);
        for system in *systems {
            let (queries, expected) = (system.queries, scenario.lints(system.queries));
            assert_eq!(
                verify(&world, system.step),
                expected,
                "{queries:?} of {scenario:#?}"
            );
            assert_eq!((system.try_new)(), expected, "{queries:?} of {scenario:#?}");
            seen.extend(expected);
        }
    }
    assert_eq!(seen.len(), 4, "the scenarios have only {seen:?}");
}

#[test]
fn they_find_the_same_faults_across_phases_and_groups() {
    let mut seen = Lints::new();
    for (scenario, compiled) in scenarios() {
        let world = closed_world(compiled.manifest.archetypes, compiled.manifest.fields);
        assert_eq!(scenario.steps.len(), compiled.steps.len());
        for (step, &(descriptor, try_new)) in scenario.steps.iter().zip(compiled.steps) {
            let expected = scenario.step_lints(step);
            assert_eq!(
                verify(&world, descriptor),
                expected,
                "{step:?} of {scenario:#?}"
            );
            assert_eq!(try_new(), expected, "{step:?} of {scenario:#?}");
            seen.extend(expected);
        }
    }
    assert!(
        seen.contains(CONFLICT) && seen.contains(MISSING),
        "the steps have only {seen:?}"
    );
}

#[test]
fn systems_visit_the_matching_entities_in_order() {
    let mut visited = 0;
    for (scenario, compiled) in scenarios() {
        let (ids, log) = (compiled.tick)();
        let singles = (0..scenario.queries.len()).map(|query| vec![query]);
        let systems = singles.chain(scenario.pairs().map(Vec::from));
        let listed = systems.filter(|queries| !scenario.lints(queries).contains(CONFLICT));
        let expected = listed.map(|queries| expected_visits(&scenario, queries[0], &ids));
        assert_eq!(log, expected.collect::<Vec<_>>(), "{scenario:#?}");
        visited += log.concat().len();
    }
    assert!(visited > 200, "only {visited} visits");
}

#[test]
fn the_host_visits_them_too() {
    let mut visited = 0;
    for (scenario, compiled) in scenarios() {
        for system in compiled.systems {
            let Some(on_host) = system.on_host else {
                continue;
            };
            let ((ids, visits), query) = (on_host(), system.queries[0]);
            assert_eq!(
                visits,
                expected_visits(&scenario, query, &ids),
                "{query} of {scenario:#?}"
            );
            visited += visits.len();
        }
    }
    assert!(visited > 100, "only {visited} visits");
}
