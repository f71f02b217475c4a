//! No reachable code makes an entity that a query could match.

use contracts_model::lints::NEVER_SPAWNED as LINT;

use super::population::{Population, judge_queries};
use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, SurveyedQuery};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The query is valid, and still matches nothing: no code that `main` can reach spawns, or converts to,
any archetype that it matches. Holding a `Spawner` is not enough. A `Lookup`, an `Entered` and a
`Left` are judged like queries.

It is judged only where the whole program is known: in a debug build of the binaries that make the
world. A save that they load is taken to hold only what they can make, under the same names in any of
their manifests. Spawn one of the archetypes, or remove the system. It can be waived on an archetype
that the query matches, the system or the manifest.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    judge_queries(survey, judge)
}

fn judge(
    survey: &Survey<'_>,
    surveyed: &SurveyedQuery<'_>,
    population: &Population,
) -> Option<Finding> {
    let (program, matches, at) = (survey.program, &surveyed.matches, surveyed.at);
    if matches.iter().any(|each| population.contains_key(each)) {
        return None;
    }
    let (names, query) = (survey.archetypes(matches, "or"), survey.query(at));
    let headline = format!("no code spawns {names}, so nothing matches in");
    let first = Place::of_archetype(program, *matches.first()?);
    let cause = Cause::new(LINT, headline, first, "never spawned")
        .used_by(survey.phase(at), format!("{query} never sees an entity"));
    let message = format!("{query} matches nothing: no code spawns {names}");
    let place = Place::of_param(program, at);
    let mut finding = Finding::new(LINT, message, place, "never sees an entity")
        .help(format!("spawn or convert to {names}, or remove the query"));
    for &archetype in matches.iter().take(3) {
        finding = finding.label(Place::of_archetype(program, archetype), "never spawned");
    }
    Some(finding.caused_by(cause))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, check_waivable, messages, read};

    #[test]
    fn a_spawn_or_a_conversion_is_needed_of_one_archetype_that_matches() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck: Placed {}
            #[system] fn drift(all: Query<dyn Placed, ()>) {}
            #[system] fn salvage(wrecks: Query<dyn Wreck, ()>) {}
            //                           ^^^^^^^^^^^^^^^^^^^^ never_spawned:
            // | query `wrecks` of `salvage` matches nothing: no code spawns `Wreck`
            #[manifest(archetypes(Ship, Wreck), systems(drift, salvage))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ";
        check_waivable(program, "never_spawned", &["trait Wreck"]);
        let sink =
            "fn sink(ship: Entity<dyn Ship>) { world.spawner::<dyn Wreck>().convert(ship, ()); }";
        check_silent(&format!("{program}{sink}"));
    }

    #[test]
    fn one_archetype_is_one_finding_and_hides_never_attached() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            //                 ^^^^ never_spawned:
            // | no code spawns `Ship`, so nothing matches in `fire` and `hit`
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(fire, hit))] struct Space;
            fn main() { World::new(Space); }
            ",
        );
    }

    #[test]
    fn watching_for_an_archetype_does_not_spawn_it() {
        let program = "
            #[archetype] trait Ship {}
            #[archetype] trait Wreck {}
            //                 ^^^^^ never_spawned:
            // | no code spawns `Wreck`, so nothing matches in `count`
            #[system] fn count(new: Entered<dyn Wreck>, old: Left<dyn Wreck>) {}
            #[manifest(archetypes(Ship, Wreck), systems(count))] struct Space;
            fn main() { let ship = World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ";
        check(program);
        check_silent(&format!(
            "{program} fn sink() {{ world.spawner::<dyn Wreck>().convert(ship, ()); }}"
        ));
    }

    #[test]
    fn a_save_can_come_from_another_manifests_archetype_of_the_same_name() {
        let program = "
            #[archetype] trait Old { fn fuse(&self) -> &Fuse; }
            #[archetype] trait Bomb { fn fuse(&self) -> Option<&Fuse>; }
            #[system] fn burn(bombs: Query<dyn Bomb, &Fuse>) {}
            #[manifest(archetypes(Old))] struct First;
            #[manifest(archetypes(Bomb), systems(burn))] struct Second;
            fn main() { World::<Second>::load(path).spawner::<dyn Old>().spawn(Fuse); }
            ";
        let count = |program: &str, old_name: &str| {
            let mut subject = read(program);
            subject.program.archetypes[0].item.name = old_name.into();
            messages(&subject).len()
        };
        assert_eq!(count(program, "Bomb"), 0);
        assert_eq!(count(program, "Mine"), 1);
        assert_eq!(
            count(
                &program.replace("::<Second>::load(path)", "::new(Second)"),
                "Bomb"
            ),
            1
        );
    }
}
