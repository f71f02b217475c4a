//! No reachable code enters a state, or attaches an optional that a query demands.

use std::collections::BTreeSet;

use contracts_model::lints::NEVER_ATTACHED as LINT;
use contracts_model::program::{Query, TermKind};
use contracts_model::rules::{self, FlatQuery};

use super::population::{Population, judge_queries};
use super::unentered::{self, UNENTERED};
use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, SurveyedQuery};
use crate::wording::list;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The query is valid, and still matches nothing: no code that `main` can reach spawns its archetypes
with that optional, inserts it, or converts an entity that has it. Inserts through a handle to an
ancestor or an erased handle count, and so do chains of conversions. A `Lookup` demands its key.

A state that no such code enters is reported even if no query demands it. A query also matches
nothing if it excludes every state that is entered.

It is judged only where the whole program is known: in a debug build of the binaries that make the
world. A save that they load is taken to hold only what they can make. Attach the component
somewhere, or remove the system. It can be waived on the member, an archetype that the query matches,
the system or the manifest. For a state that no query demands, waive it on the member, the archetype
that declares it, or the manifest.",
    find,
};

const UNATTACHED: &str = "optional, and never attached";

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let mut findings = judge_queries(survey, judge);
    let labels = findings.iter().flat_map(|finding| &finding.labels);
    let shown = BTreeSet::from_iter(labels.map(|label| label.place.clone()));
    findings.extend(unentered::findings(survey, &shown));
    findings
}

/// The components that would help an entity of the archetype to match: those that the query
/// demands, and the rest of a group if it excludes all the states that are `possible`.
fn wanted(
    survey: &Survey<'_>,
    query: &Query,
    archetype: usize,
    possible: &BTreeSet<usize>,
) -> Vec<usize> {
    let demands = query.terms.iter().filter(|term| term.kind.demands());
    let mut wanted = Vec::from_iter(demands.map(|term| term.component));
    let is_excluded = |component| {
        let mut terms = query.terms.iter();
        terms.any(|term| term.kind == TermKind::Without && term.component == component)
    };
    for owner in survey.program.lineage(archetype) {
        for group in survey.program.groups(owner).into_values() {
            let states = group.iter().map(|state| state.component);
            let (excluded, left): (Vec<_>, Vec<_>) = states.partition(|&it| is_excluded(it));
            if !excluded.is_empty() && !left.iter().any(|state| possible.contains(state)) {
                wanted.extend(left);
            }
        }
    }
    wanted
}

fn judge(
    survey: &Survey<'_>,
    surveyed: &SurveyedQuery<'_>,
    population: &Population,
) -> Option<Finding> {
    let (program, query, at) = (survey.program, surveyed.query, surveyed.at);
    let mut missing = BTreeSet::new();
    for &archetype in &surveyed.matches {
        let Some(possible) = population.get(&archetype) else {
            continue;
        };
        // The archetype as it would be if it did not declare what it never gets.
        let mut actual = survey.analysis.flat(archetype);
        let mut members = actual.members.to_vec();
        members.retain(|member| possible.contains(&(member.component as usize)));
        actual.members = &members;
        // If the query matches even so, there is nothing to report.
        let mismatch = |query: &FlatQuery<'_>| rules::mismatch(query, &actual);
        survey.analysis.with_flat(query, mismatch)?;
        for component in wanted(survey, query, archetype, possible) {
            if survey.declares(archetype, component) && !possible.contains(&component) {
                missing.insert((archetype, component));
            }
        }
    }
    // With nothing spawned at all, `never_spawned` speaks.
    let &(holder, first) = missing.first()?;
    let names = BTreeSet::from_iter(missing.iter().map(|pair| survey.component(pair.1)));
    let (names, query) = (list(names, "or"), survey.query(at));
    let label = |archetype, component| match survey.is_state(archetype, component) {
        true => UNENTERED,
        false => UNATTACHED,
    };
    let lack = match missing
        .iter()
        .all(|&(archetype, it)| survey.is_state(archetype, it))
    {
        true => format!("no code enters the state {names}"),
        false => format!("no code attaches {names}"),
    };
    let headline = format!("{lack}, so nothing matches in");
    let member = Place::of_member(program, holder, first)?;
    let cause = Cause::new(LINT, headline, member, label(holder, first))
        .used_by(survey.phase(at), format!("{query} demands it"));
    let message = format!("{query} matches nothing: {lack}");
    let help =
        format!("give an entity {names} in a `spawn`, `insert` or `convert`, or remove the query");
    let place = Place::of_term(program, at, first);
    let mut finding = Finding::new(LINT, message, place, "demanded here").help(help);
    for (archetype, component) in missing {
        finding = finding.label(
            Place::of_member(program, archetype, component),
            label(archetype, component),
        );
        for (owner, member) in program.members(archetype) {
            if member.component == component {
                finding = finding.waivable_on(&program.archetypes[owner].item, &member.waivers);
            }
        }
    }
    Some(finding.caused_by(cause))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, check_waivable};

    #[test]
    fn a_demanded_optional_must_be_attached_where_the_program_is_known() {
        let program = "
            #[archetype] trait Ship {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^ never_attached:
            // | query `ships` of `fire` matches nothing: no code attaches `Target`
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(Hull); }
            ";
        check_waivable(program, "never_attached", &["fn target"]);
        check_silent(&program.replace("spawn(Hull)", "spawn((Hull, Target))"));
        for lenient in ["Option<&Target>", "(), Or<(With<Target>, With<Hull>)>"] {
            check_silent(&program.replace("Ship, &Target", &format!("Ship, {lenient}")));
        }
        // Loading a save attaches nothing.
        check(&program.replace("World::new(Space)", "World::<Space>::load(path)"));
        let (without_main, _) = program.split_once("fn main").unwrap();
        check_silent(without_main);
    }

    #[test]
    fn an_insert_counts_through_any_handle_that_may_be_the_archetypes() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed { fn target(&self) -> Option<&Target>; }
            #[archetype] trait Wreck: Placed {}
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^ never_attached:
            // | query `ships` of `fire` matches nothing: no code attaches `Target`
            #[manifest(archetypes(Ship, Wreck), systems(fire))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            fn aim(entity: Entity<dyn Wreck>) { world.insert(entity, Target); }
            ";
        check(program);
        for archetype in ["dyn Ship", "dyn Placed", "AnyArchetype"] {
            check_silent(&program.replace("dyn Wreck", archetype));
        }
    }

    #[test]
    fn conversions_carry_it_only_through_archetypes_that_declare_it() {
        let program = "
            #[archetype] trait Egg { fn target(&self) -> &Target; }
            #[archetype] trait Larva {}
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^ never_attached:
            // | query `ships` of `fire` matches nothing: no code attaches `Target`
            #[manifest(archetypes(Egg, Larva, Ship), systems(fire))] struct Space;
            fn main() {
                let mut world = World::new(Space);
                let egg = world.spawner::<dyn Egg>().spawn(Target);
                let larva = world.spawner::<dyn Larva>().convert(egg, ());
                world.spawner::<dyn Ship>().convert(larva, ());
            }
            ";
        check(program);
        let larva = "Larva { #[contract(allow(dead_optional))] fn it(&self) -> Option<&Target>; }";
        check_silent(&program.replace("Larva {}", larva));
    }

    #[test]
    fn one_optional_is_one_finding() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            //                           ^^^^^^ never_attached:
            // | no code attaches `Target`, so nothing matches in `fire` and `hit`
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[system] fn hit(ships: Query<dyn Ship, (), With<Target>>) {}
            #[manifest(archetypes(Ship), systems(fire, hit))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ",
        );
    }

    #[test]
    fn a_waiver_on_one_system_leaves_the_others() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^ never_attached:
            // | query `ships` of `fire` matches nothing: no code attaches `Target`
            #[contract(allow(never_attached))]
            #[system] fn hit(ships: Query<dyn Ship, (), With<Target>>) {}
            #[manifest(archetypes(Ship), systems(fire, hit))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ",
        );
    }

    #[test]
    fn a_state_must_be_entered() {
        let program = "
            #[archetype] trait Ship {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
                //                 ^^^^ never_attached: no code enters the state `Busy` of `Ship`
            }
            #[system] fn scan(ships: Query<dyn Ship, (&Idle, Option<&Busy>)>) {}
            #[manifest(archetypes(Ship), systems(scan))] struct Space;
            fn main() { let ship = World::new(Space).spawner::<dyn Ship>().spawn(Idle); }
            ";
        check_waivable(
            program,
            "never_attached",
            &["fn busy", "trait Ship", "struct Space"],
        );
        check_silent(&format!(
            "{program} fn work() {{ world.insert(ship, Busy); }}"
        ));
        // A world that is not wholly known may enter it.
        check_silent(&format!(
            "{program} #[manifest(archetypes(Ship))] struct Unseen;"
        ));
    }

    #[test]
    fn a_query_that_needs_such_a_state_has_the_only_finding() {
        let program = "
            #[archetype] trait Ship {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
            }
            #[system] fn scan(ships: Query<dyn Ship, (Option<&Idle>, Option<&Busy>), FILTER>) {}
            //                       ^ never_attached:
            // | query `ships` of `scan` matches nothing: no code enters the state `Busy`
            #[manifest(archetypes(Ship), systems(scan))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(Idle); }
            ";
        for filter in ["With<Busy>", "Without<Idle>"] {
            check(&program.replace("FILTER", filter));
        }
    }

    #[test]
    fn a_conversion_carries_a_state_only_within_its_group() {
        let program = "
            #[archetype(abstract)] trait Crewed {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
            }
            #[archetype] trait Hulk { fn busy(&self) -> &Busy; }
            #[archetype] trait Ship: Crewed {}
            #[system] fn work(ships: Query<dyn Ship, (&Busy, Option<&Idle>)>) {}
            //                       ^ never_attached:
            // | query `ships` of `work` matches nothing: no code enters the state `Busy`
            #[manifest(archetypes(Hulk, Ship), systems(work))] struct Space;
            fn main() {
                let hulk = World::new(Space).spawner::<dyn Hulk>().spawn(Busy);
                world.spawner::<dyn Ship>().convert(hulk, Idle);
                world.spawner::<dyn Ship>().spawn(Idle);
            }
            ";
        check(program);
        let crewed = program.replace("Hulk { fn busy(&self) -> &Busy; }", "Hulk: Crewed {}");
        check_silent(&crewed.replace("hulk, Idle", "hulk, ()"));
    }

    #[test]
    fn a_lookup_demands_its_key() {
        check(
            "
            #[component(indexed)] struct Cell;
            #[archetype] trait Ship { fn cell(&self) -> Option<&Cell>; }
            #[system] fn scan(ships: Lookup<dyn Ship, Cell>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^ never_attached:
            // | lookup `ships` of `scan` matches nothing: no code attaches `Cell`
            #[manifest(archetypes(Ship), systems(scan))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ",
        );
    }
}
