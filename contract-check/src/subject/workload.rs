//! Refuses a manifest whose parts are each within their limits, and multiply past any real size.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use contracts_model::limits::STATE_TRIES;
use contracts_model::program::{Manifest, Param, Program, Query, Step};

use super::validate::at_most;
use crate::type_names::{arguments_of, split_generic};

/// Steps, and pairs of parameters that could conflict, over all manifests.
const COMPARISONS: usize = 2_000_000;
/// Queries and relations times archetypes, over all manifests.
const MATCHES: usize = 100_000_000;
/// Choices of a state that the rules may try for `Or`s, over all manifests.
const TRIES: usize = 10_000_000;
/// Work on the instantiations that `unscheduled_instance` may try, over all manifests.
const INSTANTIATIONS: usize = 100_000_000;

pub fn check(program: &Program) -> Result<()> {
    let pairs = |params: usize| params.saturating_mul(params + 1) / 2;
    let (mut comparisons, mut matches, mut tries) = (0_usize, 0_usize, 0_usize);
    let mut instantiations = 0_usize;
    for manifest in &program.manifests {
        let mut compare = |more: usize| {
            comparisons = comparisons.saturating_add(more);
            let what = "or more pairs of parameters to compare";
            at_most(comparisons, COMPARISONS, what)
        };
        let mut match_archetypes = |times: usize| {
            matches = matches.saturating_add(times.saturating_mul(manifest.archetypes.len()));
            at_most(
                matches,
                MATCHES,
                "or more pairs of a query and an archetype",
            )
        };
        compare(pairs(manifest.fields.len()))?;
        // `never_run` walks through each listed schedule, and `show` and `graph` through the steps
        // under each condition, with all that is nested in them.
        let walk = |entries| -> usize {
            let entries = program.entries_under(entries).into_iter();
            entries.map(|entry| entry.step.systems().len().max(1)).sum()
        };
        for listed in &manifest.schedules {
            compare(walk(&program.schedules[listed.index].entries))?;
        }
        for (_, entry) in program.entries(manifest) {
            compare(walk(entry.step.guarded()))?;
            let params = |&system: &usize| program.params(system).count().max(1);
            compare(match &entry.step {
                Step::Parallel(group) => pairs(group.iter().map(params).sum()),
                _ => 1,
            })?;
        }
        for system in program.scheduled(manifest) {
            let phases = program.systems[system].phases.iter();
            compare(phases.map(|phase| pairs(phase.params.len()).max(1)).sum())?;
            // The rules find each `Except` by counting from the first.
            let weights = program
                .queries(system)
                .map(|(_, it)| 1 + pairs(it.except.len()));
            match_archetypes(weights.sum())?;
        }
        let census = Census::new(program, manifest);
        // The lock lists the archetypes that each relation can lead to.
        match_archetypes(census.relations)?;
        for system in program.scheduled(manifest) {
            instantiations =
                instantiations.saturating_add(census.instantiations(program, manifest, system));
            let what = "or more steps of work on the instantiations of its generic systems";
            at_most(instantiations, INSTANTIATIONS, what)?;
        }
        tries = tries.saturating_add(census.tries(program, manifest));
        at_most(
            tries,
            TRIES,
            "or more choices of a state to try for its `Or`s",
        )?;
    }
    Ok(())
}

/// What the archetypes of one manifest have that makes work.
struct Census<'a> {
    /// For each component, in how many of them it is a state.
    states: BTreeMap<usize, usize>,
    relations: usize,
    /// For each generic type, those of its instantiations that they declare.
    generic_types: BTreeMap<&'a str, BTreeSet<usize>>,
}

/// The search for states that meet a query's `Or`s.
#[derive(Clone, Copy)]
struct Search {
    /// In how many ways a state can be picked from each `Or`.
    choices: usize,
    /// The most archetypes that it is made for.
    archetypes: usize,
}

impl<'a> Census<'a> {
    fn new(program: &'a Program, manifest: &Manifest) -> Self {
        let (mut states, mut relations) = (BTreeMap::new(), 0);
        let mut generic_types = BTreeMap::<_, BTreeSet<_>>::new();
        for (_, member) in manifest
            .archetypes
            .iter()
            .flat_map(|it| program.members(it.index))
        {
            if member.one_of.is_some() {
                *states.entry(member.component).or_default() += 1;
            }
            relations += usize::from(program.components[member.component].relation.is_some());
            let (name, arguments) = split_generic(&program.components[member.component].item.path);
            if !arguments.is_empty() {
                generic_types
                    .entry(name)
                    .or_default()
                    .insert(member.component);
            }
        }
        Self {
            states,
            relations,
            generic_types,
        }
    }

    /// For each term of an instantiation, `unscheduled_instance` reads the source once for each
    /// argument. For each other instantiation of the term's type it may match all the terms again.
    fn instantiations(&self, program: &Program, manifest: &Manifest, system: usize) -> usize {
        let path = &program.systems[system].item.path;
        let arguments = arguments_of(path).len();
        if arguments == 0 {
            return 0;
        }
        let terms = || program.queries(system).flat_map(|(_, query)| &query.terms);
        let paths = || terms().map(|term| &program.components[term.component].item.path);
        let others = paths().filter_map(|path| self.generic_types.get(split_generic(path).0));
        let others: usize = others.map(BTreeSet::len).sum();
        // A step is about as much as reading 16 bytes.
        let names = (path.len() + paths().map(String::len).sum::<usize>()) / 16;
        let source = program.params(system).map(|(_, it)| 1 + it.text.len() / 16);
        let reading = (terms().count() * arguments).saturating_mul(names + source.sum::<usize>());
        let excepts = program
            .queries(system)
            .map(|(_, it)| 1 + it.except.len().pow(2));
        let matching =
            (terms().count() + excepts.sum::<usize>()).saturating_mul(manifest.archetypes.len());
        reading.saturating_add(others.saturating_mul(names.saturating_add(matching)))
    }

    fn search(&self, query: &Query) -> Search {
        let (mut choices, mut archetypes) = (1, 0);
        let runs = query.terms.chunk_by(|a, b| a.group == b.group);
        for or in runs.filter(|run| run[0].group != 0) {
            let holders = or
                .iter()
                .filter_map(|term| self.states.get(&term.component));
            choices = STATE_TRIES.min(choices * holders.clone().count().max(1));
            archetypes += holders.sum::<usize>();
        }
        Search {
            choices,
            archetypes,
        }
    }

    /// For each query of the manifest, and each pair of them that could conflict.
    fn tries(&self, program: &Program, manifest: &Manifest) -> usize {
        let cost = |a: Search, b: Search| {
            let archetypes = manifest.archetypes.len().min(a.archetypes + b.archetypes);
            STATE_TRIES.min(a.choices * b.choices) * archetypes
        };
        let together = |params: Vec<&Param>| {
            let queries = params.into_iter().filter_map(Param::query);
            let queries = Vec::from_iter(queries.map(|query| (query, self.search(query))));
            let mut tries = 0_usize;
            for (position, &(query, search)) in queries.iter().enumerate() {
                tries = tries.saturating_add(cost(
                    search,
                    Search {
                        choices: 1,
                        archetypes: 0,
                    },
                ));
                for &(other, others) in &queries[..=position] {
                    let cost = cost(search, others);
                    if cost > 0 && (writes_for(query, other) || writes_for(other, query)) {
                        tries = tries.saturating_add(cost);
                    }
                }
            }
            tries
        };
        let systems = program.scheduled(manifest).into_iter();
        let phases = systems.flat_map(|system| &program.systems[system].phases);
        let phases = phases.map(|phase| phase.params.iter().collect());
        let steps = program
            .entries(manifest)
            .into_iter()
            .map(|(_, it)| &it.step);
        let groups = steps
            .filter(|step| matches!(step, Step::Parallel(_)))
            .map(|step| {
                let params = step.systems().iter().flat_map(|&it| program.params(it));
                params.map(|(_, param)| param).collect()
            });
        phases
            .chain(groups)
            .map(together)
            .fold(0, usize::saturating_add)
    }
}

/// Whether the first writes something that the second may use.
fn writes_for(first: &Query, second: &Query) -> bool {
    let mut written = first.terms.iter().filter(|term| term.kind.writes());
    written.any(|term| second.view || second.terms.iter().any(|it| it.component == term.component))
}

#[cfg(test)]
mod tests {
    use crate::testing::{SIEGE, SPACE, read};

    #[test]
    fn a_small_file_cannot_ask_for_endless_work() {
        let check = |size| {
            let group = format!("parallel({}), fire", "hit,".repeat(size));
            super::check(&read(&SPACE.replace("drift, fire", &group)).program)
        };
        assert!(check(500).is_ok());
        assert!(
            check(1000)
                .unwrap_err()
                .to_string()
                .ends_with("the limit is 2000000")
        );
    }

    #[test]
    fn ors_of_states_are_counted_by_their_choices() {
        let check = |ors: usize, data: &str| {
            let filter = "Or<(With<Idle>, With<Aiming>)>,".repeat(ors);
            let params = format!("idle: Query<dyn Turret, {data}, ({filter})>,").repeat(100);
            let program = SIEGE.replace("idle: Query<dyn Turret, (), With<Idle>>,", &params);
            super::check(&read(&program).program)
        };
        assert!(check(2, "&mut Target").is_ok());
        assert!(check(12, "&Target").is_ok(), "readers are not compared");
        let error = check(12, "&mut Target").unwrap_err().to_string();
        assert!(error.contains("choices of a state"), "{error}");
    }

    #[test]
    fn excepts_are_counted() {
        let check = |excepts| {
            let filter = format!("({})", "Except<dyn Base>,".repeat(excepts));
            let program = SIEGE.replace("Except<dyn Base>", &filter);
            let listed = format!("archetypes({}", "Crew,".repeat(500));
            super::check(&read(&program.replace("archetypes(", &listed)).program)
        };
        assert!(check(10).is_ok() && check(1000).is_err());
    }

    #[test]
    fn instantiations_are_counted_against_each_other() {
        let check = |count: usize| {
            let each = |text: &str| {
                String::from_iter((0..count).map(|n| text.replace('@', &n.to_string())))
            };
            let program = format!(
                "{} #[system] fn cool<T>(all: Query<AnyArchetype, &mut Cooldown<T>>) {{}}
                #[manifest(archetypes({}), systems({}))] struct Space;",
                each("#[archetype] trait A@ { fn it(&self) -> &Cooldown<T@>; }\n"),
                each("A@,"),
                each("cool::<T@>,"),
            );
            super::check(&read(&program).program)
        };
        assert!(check(200).is_ok());
        assert!(
            check(400)
                .unwrap_err()
                .to_string()
                .contains("instantiations")
        );
    }

    #[test]
    fn a_schedule_counts_again_under_each_condition() {
        let check = |count: usize| {
            let program = format!(
                "#[system] fn ready() -> bool {{}} #[system] fn a() {{}}
                #[schedule({})] struct Long; #[manifest(systems({}))] struct Space;",
                "a,".repeat(2000),
                "when(ready, Long),".repeat(count),
            );
            super::check(&read(&program).program)
        };
        assert!(check(10).is_ok() && check(1000).is_err());
    }
}
