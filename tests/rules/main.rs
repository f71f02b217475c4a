//! The build, the checker's model and the runtime against a brute-force oracle, on seeded random
//! hierarchies, queries and steps.
//!
//! `scenario` and `step` draw a program, and `oracle` says what is wrong with it. `descriptors`,
//! `model` and `build.rs` each translate it for one of the judges. So a new term or parameter needs
//! a way to be drawn, its meaning in the oracle, and the three translations.

mod compiled;
mod descriptors;
mod model;
mod oracle;
mod scenario;
mod step;

use std::collections::BTreeMap;

use ecs_runtime::prelude::*;

use crate::oracle::{CONFLICT, Lints, MISSING, UNDECLARED, UNREGISTERED, UNSATISFIABLE};
use crate::scenario::{Kind, Scenario};

/// Defines a tracked component for each way to store one.
macro_rules! components {
    ($($(#[$option:meta])* $name:ident $fields:tt;)*) => {$(
        #[derive(Component, Default)]
        #[component(tracked)]
        $(#[$option])*
        #[allow(dead_code)]
        pub(crate) struct $name $fields;
    )*};
}

components! {
    C0(u8);
    C1(String);
    C2();
    #[component(sparse)]
    C3(u64);
    C4(f32);
}

fn term_kind(kind: Kind) -> ecs_runtime::__private::rules::TermKind {
    use ecs_runtime::__private::rules::TermKind::*;
    [
        Read,
        Write,
        OptionalRead,
        OptionalWrite,
        Has,
        With,
        Without,
        Added,
        Changed,
    ][kind as usize]
}

fn lints_in(message: &str) -> Lints {
    let all = [UNSATISFIABLE, UNDECLARED, UNREGISTERED, CONFLICT, MISSING].into_iter();
    all.filter(|lint| message.contains(&format!("{lint}: ")))
        .collect()
}

#[test]
fn the_build_and_the_model_agree_with_the_oracle() {
    let mut seen = BTreeMap::new();
    for seed in 0..1000 {
        let scenario = Scenario::new(seed);
        let (build, model) = (
            descriptors::Build::new(&scenario, seed),
            model::Model::new(&scenario),
        );
        let singles = (0..scenario.queries.len()).map(|query| (vec![query], false));
        let pairs = scenario.pairs();
        let pairs = pairs.flat_map(|pair| [false, true].map(|parallel| (pair.to_vec(), parallel)));
        for (queries, parallel) in singles.chain(pairs) {
            let expected = scenario.lints(&queries);
            let context = || format!("seed {seed}, queries {queries:?} of {scenario:#?}");
            let step = step::of_queries(&queries, parallel);
            assert_eq!(model.lints(&step), expected, "{}", context());

            // An undeclared demand is a trait error, which const evaluation does not repeat.
            let mut found = build.lints(&step, 0);
            let is_refused = |&query: &usize| scenario.demands_undeclared(&scenario.queries[query]);
            found.extend(queries.iter().any(is_refused).then_some(UNDECLARED));
            assert_eq!(found, expected, "{}", context());
            *seen.entry((queries.len(), expected)).or_insert(0) += 1;
        }
    }
    for queries in [1, 2] {
        for lints in [
            &[][..],
            &[UNSATISFIABLE],
            &[UNDECLARED],
            &[UNREGISTERED],
            &[CONFLICT],
        ] {
            let count = seen[&(queries, lints.iter().copied().collect())];
            assert!(count >= 300, "only {count} cases of {lints:?}");
        }
    }
}

#[test]
fn they_agree_on_every_kind_of_parameter_across_phases_and_groups() {
    let mut seen = BTreeMap::new();
    for seed in 0..1000 {
        let scenario = Scenario::new(seed);
        let build = descriptors::Build::new(&scenario, seed);
        let model = model::Model::new(&scenario);
        for step in &scenario.steps {
            let expected = scenario.step_lints(step);
            let context = || format!("seed {seed}, {step:?} of {scenario:#?}");
            assert_eq!(model.lints(step), expected, "{}", context());
            for depth in [0, 3] {
                assert_eq!(build.lints(step, depth), expected, "{}", context());
            }
            *seen.entry((step.len() > 1, expected)).or_insert(0) += 1;
        }
    }
    for parallel in [false, true] {
        for lints in [&[][..], &[CONFLICT], &[MISSING]] {
            let count = seen[&(parallel, lints.iter().copied().collect())];
            assert!(count >= 300, "only {count} cases of {lints:?}");
        }
    }
}

#[test]
fn the_model_matches_the_archetypes_that_have_a_matching_entity() {
    for seed in 0..1000 {
        let scenario = Scenario::new(seed);
        let model = model::Model::new(&scenario);
        for (index, query) in scenario.queries.iter().enumerate() {
            let entities = scenario.entities().into_iter();
            let matching = entities.filter(|&entity| scenario.matches(query, entity));
            let mut expected: Vec<_> = matching.map(|entity| entity.0).collect();
            expected.dedup();
            assert_eq!(model.matches(index), expected, "seed {seed}, {query:?}");
        }
    }
}
