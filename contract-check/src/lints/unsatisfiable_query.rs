//! No registered archetype can match a query.

use contracts_model::lints::UNSATISFIABLE_QUERY as LINT;
use contracts_model::program::{Mistake, ParamRef};
use contracts_model::rules::Mismatch;

use super::{Cause, Check, Finding, Place, mistakes, unregistered_archetype};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The system would run and see no entity. That happens when a query:

- excludes a component that its archetypes require;
- demands and excludes one component;
- has an `Or` whose members are all excluded;
- demands two states of one group, or excludes them all;
- leaves out every archetype with `Except`;
- demands components that no one archetype has together;
- is bound to an abstract archetype with nothing registered under it.

The finding shows the nearest archetypes and what each lacks. Change the query, or register an
archetype that fits it. To write a system before its archetype, waive the lint on the system, the
binding or the manifest.",
    find: mistakes::nothing_more,
};

/// How many archetypes a finding shows.
const NEAREST: usize = 3;

pub(super) fn describe(
    survey: &Survey<'_>,
    world: &World<'_>,
    mistake: &Mistake<'_>,
    at: ParamRef,
) -> Finding {
    let (program, query) = (survey.program, survey.query_at(at));
    let would_match = |each| survey.mismatch(query, each).is_none();
    let unregistered = unregistered_archetype::as_cause(survey, world, at, would_match);
    let place = Place::of_param(program, at);
    let mut finding =
        Finding::of_mistake(mistake, place, "no registered archetype fits").caused_by(unregistered);
    let cause = |fact: &str, place| {
        let headline = format!("{fact}, so nothing can match in");
        let usage = format!("{} can never match", survey.query(at));
        Cause::new(LINT, headline, place, fact).used_by(survey.phase(at), usage)
    };
    let mut nearest: Vec<_> = (world.archetypes.iter())
        .filter_map(|&archetype| Some((archetype, survey.mismatch(query, archetype)?)))
        .filter(|(_, mismatch)| *mismatch != Mismatch::OutsideBinding)
        .collect();
    nearest.sort_by_cached_key(|&(archetype, _)| survey.lacking(query, archetype).len());
    for &(archetype, mismatch) in nearest.iter().take(NEAREST) {
        let member =
            |term: usize| Place::of_member(program, archetype, query.terms[term].component);
        let (place, rival) = match mismatch {
            Mismatch::RequiresExcluded { term } | Mismatch::NoState { term } => {
                (member(term), None)
            }
            Mismatch::TwoStates { terms } => (member(terms[0]), member(terms[1])),
            _ => (Some(Place::of_archetype(program, archetype)), None),
        };
        let reason = survey.explain(query, archetype, mismatch);
        finding = finding
            .label(place, format!("`{}` {reason}", survey.archetype(archetype)))
            .label(rival, "a state of the same group");
    }

    match nearest.first() {
        None => {
            let binding = query.binding.map(|binding| survey.archetype(binding));
            let binding = binding.unwrap_or("AnyArchetype");
            let lack = format!("`{}` registers no `{binding}`", world.name);
            let place = Place::of_registry(world);
            let finding = finding.caused_by(cause(&lack, place.clone()));
            finding.label(place, lack)
        }
        Some(&(archetype, Mismatch::RequiresExcluded { term })) => {
            let component = query.terms[term].component;
            let name = survey.component(component);
            let fact = format!("`{name}` is required and cannot be excluded");
            let member = Place::of_member(program, archetype, component);
            finding.caused_by(member.map(|member| cause(&fact, member)))
        }
        // The other ways to match nothing are mistakes of one query alone.
        Some(_) => finding,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, check_waivable, findings, read};

    #[test]
    fn each_way_to_match_nothing_is_found() {
        let program = "
            #[archetype(abstract)] trait Lone {}
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[archetype] trait Wreck: Placed { fn scrap(&self) -> &Scrap; }
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[system] fn scan(found: QUERY) {}
            //                       ^ unsatisfiable_query: query `found` of `scan` can never match
            #[manifest(archetypes(Ship, Wreck), systems(fire, scan))] struct Space;
            ";
        for query in [
            "Query<dyn Ship, (), Without<Hull>>",
            "Query<dyn Ship, (), (With<Target>, Without<Target>)>",
            "Query<dyn Ship, (), (Without<Target>, Or<(With<Target>,)>)>",
            "Query<AnyArchetype, (&Hull, &Scrap)>",
            "Query<dyn Placed, (), Exact>",
            "Query<dyn Lone, ()>",
        ] {
            check(&program.replace("QUERY", query));
        }
        // Excluding an optional, or one heir of several, leaves something to match.
        check_silent(&program.replace("QUERY", "Query<dyn Ship, (), Without<Target>>"));
        check_silent(&program.replace("QUERY", "Query<dyn Placed, (), Without<Hull>>"));
    }

    #[test]
    fn it_is_waived_on_the_system_the_binding_or_the_manifest() {
        let program = "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[system] fn sink(ships: Query<dyn Ship, (), Without<Hull>>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unsatisfiable_query:
            // | query `ships` of `sink` can never match
            #[manifest(archetypes(Ship), systems(sink))] struct Space;
            ";
        check_waivable(
            program,
            "unsatisfiable_query",
            &["fn sink", "trait Ship", "struct Space"],
        );
    }

    #[test]
    fn one_missing_heir_or_one_required_member_is_one_finding() {
        check(
            "
            #[archetype(abstract)] trait Lone {}
            #[system] fn drift(all: Query<dyn Lone, ()>) {}
            #[system] fn fire(all: Query<dyn Lone, ()>) {}
            #[manifest(archetypes(), systems(drift, fire))] struct Space;
            //                                                     ^^^^^ unsatisfiable_query:
            // | `Space` registers no `Lone`, so nothing can match in `drift` and `fire`
            ",
        );
        check(
            "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            //                           ^^^^ unsatisfiable_query:
            // | `Hull` is required and cannot be excluded, so nothing can match in `drift` and
            // | `fire`
            #[system] fn drift(ships: Query<dyn Ship, (), Without<Hull>>) {}
            #[system] fn fire(ships: Query<dyn Ship, (), Without<Hull>>) {}
            #[manifest(archetypes(Ship), systems(drift, fire))] struct Space;
            ",
        );
    }

    #[test]
    fn each_query_that_contradicts_itself_is_its_own_finding() {
        check(
            "
            #[archetype] trait Ship {
                fn target(&self) -> Option<&Target>;
            }
            #[system] fn drift(ships: Query<dyn Ship, (), (With<Target>, Without<Target>)>) {}
            //                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            // | unsatisfiable_query: query `ships` of `drift` can never match
            #[system] fn fire(ships: Query<dyn Ship, (), (With<Target>, Without<Target>)>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            // | unsatisfiable_query: query `ships` of `fire` can never match
            #[manifest(archetypes(Ship), systems(drift, fire))] struct Space;
            ",
        );
    }

    #[test]
    fn an_entity_is_in_exactly_one_state() {
        let program = "
            #[archetype] trait Ship {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
            }
            #[system] fn scan(found: Query<dyn Ship, (Option<&Idle>, Option<&Busy>), FILTER>) {}
            //                       ^ unsatisfiable_query: query `found` of `scan` can never match
            #[manifest(archetypes(Ship), systems(scan))] struct Space;
            ";
        for (filter, labelled_lines) in [
            ("(With<Idle>, With<Busy>)", &[3, 4][..]),
            ("(Without<Idle>, Without<Busy>)", &[3]),
            ("(With<Idle>, Or<(With<Busy>,)>)", &[2]),
            ("Except<dyn Ship>", &[2]),
        ] {
            let program = program.replace("FILTER", filter);
            check(&program);
            let labels = findings(&read(&program)).remove(0).labels;
            let lines = Vec::from_iter(labels.iter().map(|label| label.place.span.line));
            assert_eq!(lines, labelled_lines, "{filter}");
        }
    }
}
